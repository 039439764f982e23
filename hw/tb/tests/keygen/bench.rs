//! `goppa_keygen`, with its parent's memories and hash played in Rust. So a test can plant in an
//! expansion the failures that no known seed gives. The real hash can be wired in instead.

use fastrand::Rng;
use goppa_hardware::{
    code::{Code, Size},
    simulation::Simulation,
    systemizer::assemble,
    vectors::shake256,
};

use crate::{
    plain::{Failure, Key, cuts},
    reset_and_scrub,
};

const HANDSHAKES: [&str; 11] = [
    "idle_o",
    "retry_o",
    "done_o",
    "has_seed_o",
    "seed_ready_o",
    "hash_clear_o",
    "absorb_valid_o",
    "squeeze_ready_o",
    "key_write_o",
    "s_write_o",
    "public_valid_o",
];

/// The expansion of `seed`, changed so that the attempt fails if a failure is `planted`.
pub fn expand(size: Size, seed: &[u8], planted: Option<&Failure>) -> Vec<u8> {
    let [words, b, next, end] = cuts(size);
    let mut expansion = shake256(&[&[0x40], seed], end);
    match planted {
        Some(Failure::Duplicate) => expansion.copy_within(words..words + 4, b - 4),
        Some(Failure::ShortPolynomial) => expansion[b + 2..next].fill(0),
        Some(Failure::Singular) => panic!("a singular matrix cannot be planted"),
        None => {}
    }
    expansion
}

pub struct Bench {
    pub core: Simulation,
    /// A `goppa_shake256`, in place of the played hash.
    pub hash: Option<Simulation>,
    /// Failures for the first attempts.
    pub planted: Vec<Failure>,
    /// Every port stalls in this many cycles out of four, as `random` chooses.
    pub stalls: u8,
    pub random: Rng,
    /// Since the start: each cycle's handshakes and addresses, the failed attempts, and the cycles
    /// until g_0 was first written, which ends an attempt's secret half.
    pub trace: Vec<[u16; 4]>,
    pub retries: usize,
    pub code_cycles: Option<usize>,
    size: Size,
    seed: Vec<u8>,
    message: Vec<u8>,
    /// The hash's words to come, last first.
    squeezed: Vec<u32>,
    key: Vec<u16>,
    s: Vec<[u8; 4]>,
    public: Vec<Vec<u8>>,
}

impl Bench {
    pub fn new(size: Size, systemizer: usize, block_bits: usize, lanes: usize) -> Self {
        let mut parameters = size.parameters();
        parameters.extend([
            ("Systemizer", systemizer),
            ("BlockBits", block_bits),
            ("PolynomialLanes", lanes),
        ]);
        let mut core = Simulation::new("goppa_keygen", &parameters);
        reset_and_scrub(&mut core);
        Self {
            core,
            hash: None,
            planted: Vec::new(),
            stalls: 0,
            random: Rng::with_seed(1),
            trace: Vec::new(),
            retries: 0,
            code_cycles: None,
            size,
            seed: Vec::new(),
            message: Vec::new(),
            squeezed: Vec::new(),
            key: vec![0; size.n + size.t],
            s: vec![[0; 4]; size.n.div_ceil(32)],
            public: Vec::new(),
        }
    }

    fn goes(&mut self) -> bool {
        self.random.u8(..4) >= self.stalls
    }

    /// Sets a stream's inputs. Its data is noise while it is not valid.
    fn offer(&mut self, valid: &str, data: &str, word: Option<u32>) -> bool {
        let (goes, noise) = (self.goes(), self.random.u32(..));
        let word = word.filter(|_| goes);
        self.core.set(valid, word.is_some());
        self.core.set(data, word.unwrap_or(noise));
        word.is_some()
    }

    fn tick_hash(core: &mut Simulation, hash: &mut Simulation) {
        for name in ["absorb_ready", "squeeze_valid", "squeeze"] {
            core.set(&format!("{name}_i"), hash.get(&format!("{name}_o")));
        }
        for name in ["absorb_valid", "absorb", "absorb_last", "squeeze_ready"] {
            hash.set(&format!("{name}_i"), core.get(&format!("{name}_o")));
        }
        hash.set("clear_i", core.is("hash_clear_o"));
        hash.tick();
    }

    fn play_hash(&mut self) {
        let (absorbs, word) = (self.goes(), self.squeezed.last().copied());
        let squeezes = self.offer("squeeze_valid_i", "squeeze_i", word);
        self.core.set("absorb_ready_i", absorbs);
        let core = &self.core;
        if core.is("hash_clear_o") {
            self.message.clear();
            self.squeezed.clear();
        } else if absorbs && core.is("absorb_valid_o") {
            self.message.extend(core.bytes("absorb_o"));
            if core.is("absorb_last_o") {
                assert_eq!((self.message[0], self.message.len()), (0x40, 33));
                let bytes = expand(
                    self.size,
                    &self.message[1..],
                    self.planted.get(self.retries),
                );
                let word = |bytes: &[u8]| bytes.iter().rfold(!0, |x, &y| x << 8 | u32::from(y));
                self.squeezed = bytes.chunks(4).rev().map(word).collect();
            }
        } else if squeezes && core.is("squeeze_ready_o") {
            self.squeezed.pop();
        }
    }

    /// One cycle of a key generation.
    pub fn tick(&mut self) {
        let seed_word = self.seed.first_chunk().copied().map(u32::from_le_bytes);
        let seeds = self.offer("seed_valid_i", "seed_i", seed_word);
        let drains = self.goes();
        self.core.set("public_ready_i", drains);
        match &mut self.hash {
            Some(hash) => Self::tick_hash(&mut self.core, hash),
            None => self.play_hash(),
        }

        let core = &mut self.core;
        assert!(!core.is("export_valid_o") && !core.is("export_o"));
        let flag = |flags, port: &&str| flags << 1 | core.element(port);
        let flags = HANDSHAKES.iter().fold(0, flag);
        let [read, written, s] = ["key_read_address_o", "key_write_address_o", "s_address_o"]
            .map(|port| core.element(port));
        self.trace.push([flags, read, written, s]);
        self.retries += usize::from(core.is("retry_o"));

        let word = self.key[usize::from(read)];
        if core.is("key_write_o") {
            self.key[usize::from(written)] = core.element("key_write_data_o");
            if usize::from(written) == self.size.n {
                self.code_cycles.get_or_insert(self.trace.len());
            }
        }
        if core.is("s_write_o") {
            self.s[usize::from(s)].copy_from_slice(core.bytes("s_data_o"));
        }
        if seeds && core.is("seed_ready_o") {
            self.seed.drain(..4);
        }
        if drains && core.is("public_valid_o") {
            self.public.push(core.bytes("public_o").to_vec());
            let blocks = (self.size.n - self.size.r()).div_ceil(core.width("public_o"));
            assert_eq!(
                core.is("public_last_o"),
                self.public.len() == blocks * self.size.r()
            );
        }
        core.tick();
        core.set("key_read_data_i", word);
    }

    fn pulse(&mut self, port: &str) {
        self.core.set(port, true);
        self.core.tick();
        self.core.set(port, false);
    }

    pub fn start(&mut self, seed: &[u8]) {
        assert!(self.core.is("idle_o"));
        (self.seed, self.retries, self.code_cycles) = (seed.to_vec(), 0, None);
        self.trace.clear();
        self.public.clear();
        self.pulse("start_i");
    }

    /// Sets to 0 the inputs that carry data or noise, which are part of the model's state.
    pub fn rest(&mut self) {
        for stream in ["seed", "squeeze"] {
            self.core.set(&format!("{stream}_valid_i"), false);
            self.core.set(&format!("{stream}_i"), 0u8);
        }
        for port in [
            "absorb_ready_i",
            "public_ready_i",
            "export_ready_i",
            "key_read_data_i",
        ] {
            self.core.set(port, 0u8);
        }
    }

    /// The kept seed, or nothing if the request is ignored.
    pub fn export(&mut self) -> Vec<u8> {
        self.pulse("export_i");
        let (mut seed, deadline) = (Vec::new(), self.core.cycle + 1000);
        while !self.core.is("idle_o") {
            assert!(self.core.cycle < deadline, "the export does not end");
            let ready = self.goes();
            self.core.set("export_ready_i", ready);
            if ready && self.core.is("export_valid_o") {
                seed.extend(self.core.bytes("export_o"));
                assert_eq!(self.core.is("export_last_o"), seed.len() == 32);
            }
            self.core.tick();
        }
        self.rest();
        seed
    }

    /// A whole key generation, and an export.
    pub fn generate(&mut self, seed: &[u8]) -> Key {
        self.start(seed);
        while !self.core.is("done_o") {
            assert!(self.trace.len() < 50_000_000, "the core hangs");
            assert!(!self.core.is("idle_o") && !self.core.is("has_seed_o"));
            self.tick();
        }
        self.tick();
        assert!(self.core.is("idle_o") && self.core.is("has_seed_o"));
        assert!(self.message.is_empty(), "the hash was not cleared");

        let size = self.size;
        let (support, goppa) = self.key.split_at(size.n);
        let (support, goppa) = (support.to_vec(), [goppa, &[1]].concat());
        let mut s = self.s.concat();
        assert!(s.drain(size.n / 8..).all(|byte| byte == 0));
        Key {
            seed: self.export(),
            s,
            code: Code {
                size,
                goppa,
                support,
            },
            public: assemble(size, self.core.width("public_o"), &self.public),
        }
    }
}
