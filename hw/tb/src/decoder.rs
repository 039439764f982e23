//! Driving `goppa_decoder`: its key memory, its streams, and the cycles that they take.

use crate::{
    code::{Code, Size},
    field::{to_bits, to_bytes},
    simulation::Simulation,
};

/// The decoder's parameters.
#[derive(Clone, Copy, Debug)]
pub struct Configuration {
    /// `M`, `N` and `T`.
    pub size: Size,
    /// `BlockLen`
    pub block_len: usize,
    /// `CosetBits`. `Fast` is set unless it is 0.
    pub coset_bits: usize,
    /// `Lanes`
    pub lanes: usize,
    /// `SyndromeBits`
    pub syndrome_bits: usize,
}

impl Configuration {
    /// The architecture and the parallelism of Fallnich et al.
    pub const fn paper(size: Size) -> Self {
        Self::new(size, 20, 0, 1)
    }

    /// The defaults of `Fast`, at two bits of the syndrome a cycle.
    pub const fn fast(size: Size) -> Self {
        Self::new(size, 40, 4, 16).with_syndrome_bits(2)
    }

    /// Any other.
    pub const fn new(size: Size, block_len: usize, coset_bits: usize, lanes: usize) -> Self {
        Self {
            size,
            block_len,
            coset_bits,
            lanes,
            syndrome_bits: 1,
        }
    }

    /// The same with another `SyndromeBits`.
    pub const fn with_syndrome_bits(mut self, bits: usize) -> Self {
        self.syndrome_bits = bits;
        self
    }

    /// `Fast`
    pub fn is_fast(self) -> bool {
        self.coset_bits > 0
    }

    /// By their names.
    pub fn parameters(self) -> Vec<(&'static str, usize)> {
        let mut parameters = self.size.parameters();
        parameters.extend([
            ("Fast", usize::from(self.is_fast())),
            ("BlockLen", self.block_len),
            ("CosetBits", self.coset_bits),
            ("Lanes", self.lanes),
            ("SyndromeBits", self.syndrome_bits),
        ]);
        parameters
    }
}

/// Cycles from raising `syndrome_valid_i` to the end of each event.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timeline {
    /// The first bit of the syndrome is taken.
    pub first_syndrome: usize,
    /// Its last bit is taken.
    pub last_syndrome: usize,
    /// The first beat of the error leaves.
    pub first_error: usize,
    /// Its last beat leaves.
    pub last_error: usize,
    /// The verdict leaves.
    pub verdict: usize,
    /// The wipe is over.
    pub idle: usize,
}

/// What one syndrome gave.
pub struct Decoding {
    /// The error vector, if the verdict was 1.
    pub error: Option<Vec<bool>>,
    /// When.
    pub timeline: Timeline,
}

/// A decoder and its key memory.
pub struct Decoder {
    /// The module.
    pub simulation: Simulation,
    /// If set, it draws the pauses of all three streams.
    pub stalls: Option<fastrand::Rng>,
    configuration: Configuration,
    key: Vec<Vec<u8>>,
}

/// No wait in any configuration is longer.
const PATIENCE: usize = 200_000;

impl Decoder {
    /// A decoder that has been reset, and is idle.
    pub fn new(configuration: Configuration) -> Self {
        let mut decoder = Self {
            simulation: Simulation::new("goppa_decoder", &configuration.parameters()),
            stalls: None,
            configuration,
            key: Vec::new(),
        };
        decoder.reset();
        decoder
    }

    fn tick(&mut self) {
        let address = self.simulation.get("key_address_o") as usize;
        self.simulation.tick();
        let word = self.key.get(address).map_or(&[][..], Vec::as_slice);
        self.simulation.set_bytes("key_data_i", word);
    }

    fn wait_until_idle(&mut self) -> usize {
        let mut cycles = 0;
        while !self.simulation.is("idle_o") {
            assert!(cycles < PATIENCE, "the decoder hangs");
            self.tick();
            cycles += 1;
        }
        cycles
    }

    /// Resets it for one cycle, and returns the cycles of the wipe.
    pub fn reset(&mut self) -> usize {
        for input in ["syndrome_valid_i", "syndrome_i", "error_ready_i"] {
            self.simulation.set(input, false);
        }
        self.simulation.set("verdict_ready_i", false);
        self.simulation.reset();
        self.wait_until_idle()
    }

    /// Fills the key memory, and returns the cycles spent preparing that key.
    pub fn load(&mut self, code: &Code) -> usize {
        let elements = [&code.support, &code.goppa[..code.size.t]].concat();
        let words = elements.chunks(self.configuration.lanes);
        self.key = words.map(|word| code.size.field().pack(word)).collect();
        if !self.configuration.is_fast() {
            return 0;
        }
        self.simulation.set("prepare_i", true);
        self.tick();
        self.simulation.set("prepare_i", false);
        1 + self.wait_until_idle()
    }

    /// The whole state, as it is with an empty key memory outside.
    pub fn state(&mut self) -> Vec<u8> {
        let key = std::mem::take(&mut self.key);
        self.simulation.set("syndrome_i", false);
        self.tick();
        self.key = key;
        self.simulation.state()
    }

    /// Decodes `syndrome`, and waits until the decoder is idle again.
    pub fn decode(&mut self, syndrome: &[bool]) -> Decoding {
        let decoding = self.decode_within(syndrome, PATIENCE);
        decoding.expect("the decoder hangs")
    }

    /// The same, but gives up after `cycles` without a verdict.
    pub fn decode_within(&mut self, syndrome: &[bool], cycles: usize) -> Option<Decoding> {
        let Configuration { size, lanes, .. } = self.configuration;
        let (mut timeline, mut error) = (Timeline::default(), Vec::new());
        // A bit beyond the last must be ignored.
        let padded = [syndrome, &[true]].concat();
        let beats = Vec::from_iter(padded.chunks_exact(self.configuration.syndrome_bits));
        let beats = &beats[..size.r().div_ceil(self.configuration.syndrome_bits)];
        let (mut sent, mut is_offered) = (0, false);
        for cycle in 1..=cycles {
            // Ready comes in bursts, so that the buffer both fills and runs dry.
            let odds = if cycle & 0x100 == 0 { 230 } else { 40 };
            let mut goes = || self.stalls.as_mut().is_none_or(|draw| draw.u8(..) < odds);
            is_offered = sent < beats.len() && (is_offered || goes());
            let (takes_error, takes_verdict) = (goes(), goes());

            let decoder = &mut self.simulation;
            decoder.set("syndrome_valid_i", is_offered);
            decoder.set_bytes("syndrome_i", &to_bytes(beats[sent.min(beats.len() - 1)]));
            decoder.set("error_ready_i", takes_error);
            decoder.set("verdict_ready_i", takes_verdict);
            if is_offered && decoder.is("syndrome_ready_o") {
                if sent == 0 {
                    timeline.first_syndrome = cycle;
                }
                (sent, is_offered, timeline.last_syndrome) = (sent + 1, false, cycle);
            }
            if takes_error && decoder.is("error_valid_o") {
                if error.is_empty() {
                    timeline.first_error = cycle;
                }
                error.extend(to_bits(decoder.bytes("error_o"), lanes));
                assert_eq!(decoder.is("error_last_o"), error.len() == size.n);
                timeline.last_error = cycle;
            }
            let verdict = takes_verdict && decoder.is("verdict_valid_o");
            let is_decoded = decoder.is("decoded_o");
            self.tick();
            if verdict {
                assert_eq!((sent, error.len()), (beats.len(), size.n));
                timeline.verdict = cycle;
                timeline.idle = cycle + self.wait_until_idle();
                let error = is_decoded.then_some(error);
                return Some(Decoding { error, timeline });
            }
        }
        None
    }
}

/// Runs `goppa_berlekamp_massey`. Returns lambda, whether its length is t, and the cycles from the
/// first syndrome until lambda is complete.
pub fn berlekamp_massey(unit: &mut Simulation, syndromes: &[u16]) -> (Vec<u16>, bool, usize) {
    let (mut lambda, mut sent, mut start) = (Vec::new(), 0, 0);
    for _ in 0..PATIENCE {
        unit.set("syndrome_valid_i", sent < syndromes.len());
        unit.set("syndrome_i", *syndromes.get(sent).unwrap_or(&0));
        if unit.is("syndrome_ready_o") {
            if sent == 0 {
                start = unit.cycle;
            }
            sent += 1;
        }
        unit.tick();
        if unit.is("locator_valid_o") {
            lambda.push(unit.element("locator_o"));
        }
        if unit.is("locator_last_o") {
            let cycles = unit.cycle - start - lambda.len();
            return (lambda, unit.is("full_length_o"), cycles);
        }
    }
    panic!("Berlekamp-Massey hangs");
}
