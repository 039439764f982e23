//! The other end of every port of `goppa_kem`: an AXI4-Lite manager, two sources and a sink.

use std::{collections::VecDeque, mem};

use fastrand::Rng;

use crate::simulation::Simulation;

/// AXI's answer to a bad access.
#[derive(Debug, PartialEq)]
pub struct SlaveError;

/// Every output that does not carry data.
const OBSERVED: [&str; 11] = [
    "idle_o",
    "axil_awready_o",
    "axil_wready_o",
    "axil_bvalid_o",
    "axil_arready_o",
    "axil_rvalid_o",
    "in_tready_o",
    "out_tvalid_o",
    "out_tkeep_o",
    "out_tlast_o",
    "entropy_tready_o",
];

/// What an observer sees in one cycle: those outputs, and the register that is being read.
pub type Observation = [u32; OBSERVED.len() + 1];

struct Beat {
    bytes: Vec<u8>,
    is_last: bool,
}

/// A core with its ports driven. Every method that waits keeps all the streams moving.
pub struct Bus {
    /// The core.
    pub core: Simulation,
    /// Samples that the core has yet to take.
    pub entropy: VecDeque<u16>,
    /// Whole packets that the core has sent.
    pub packets: Vec<Vec<u8>>,
    /// The beats so far of a packet that it is sending.
    pub partial: Vec<u8>,
    /// Each cycle's observation, while this is `Some`.
    pub trace: Option<Vec<Observation>>,
    /// Whether the sink takes nothing.
    pub is_blocked: bool,
    beats: VecDeque<Beat>,
    offers_beat: bool,
    offers_sample: bool,
    /// Chooses the stalls and what undriven wires carry. Without it nothing stalls.
    random: Option<Rng>,
    /// How many cycles in 16 stall. It changes now and then, which makes bursts.
    stall_rate: u8,
}

impl Bus {
    /// Connects to `core`. Its ports stall at random if `stalls` gives a seed.
    pub fn new(core: Simulation, stalls: Option<u64>) -> Self {
        Self {
            core,
            entropy: VecDeque::new(),
            packets: Vec::new(),
            partial: Vec::new(),
            trace: None,
            is_blocked: false,
            beats: VecDeque::new(),
            offers_beat: false,
            offers_sample: false,
            random: stalls.map(Rng::with_seed),
            stall_rate: 0,
        }
    }

    /// Queues a packet for the input stream. An empty one is a beat without bytes.
    pub fn send(&mut self, packet: &[u8]) {
        let lanes = self.core.width("in_tkeep_i");
        let count = packet.len().div_ceil(lanes).max(1);
        self.beats.extend((0..count).map(|index| Beat {
            bytes: packet[index * lanes..packet.len().min((index + 1) * lanes)].to_vec(),
            is_last: index + 1 == count,
        }));
    }

    /// Beats that the core has yet to take.
    pub fn unsent(&self) -> usize {
        self.beats.len()
    }

    /// Forgets the samples that the core did not take.
    pub fn drop_entropy(&mut self) {
        self.entropy.clear();
        self.offers_sample = false;
    }

    /// Sets the streams' inputs to 0, so that the core's state can be compared.
    pub fn release_streams(&mut self) {
        let inputs = ["in_tdata_i", "in_tkeep_i", "in_tlast_i", "entropy_tdata_i"];
        for name in inputs.into_iter().chain(["out_tready_i"]) {
            self.core.set_bytes(name, &[]);
        }
        self.core.tick();
    }

    fn stalls(&mut self) -> bool {
        let rate = self.stall_rate;
        self.random.as_mut().is_some_and(|it| it.u8(..16) < rate)
    }

    fn noise(&mut self) -> [u8; 32] {
        let mut bytes = [0; 32];
        if let Some(random) = &mut self.random {
            random.fill(&mut bytes);
        }
        bytes
    }

    fn drive_input(&mut self) {
        if self.offers_beat {
            return;
        }
        self.offers_beat = !self.beats.is_empty() && !self.stalls();
        self.core.set("in_tvalid_i", self.offers_beat);
        if !self.beats.is_empty() {
            let mut data = self.noise();
            let (mut keep, mut is_last) = (u64::from(data[0]), data[1] & 1 == 1);
            if self.offers_beat {
                let beat = &self.beats[0];
                data[..beat.bytes.len()].copy_from_slice(&beat.bytes);
                (keep, is_last) = ((1 << beat.bytes.len()) - 1, beat.is_last);
            }
            self.core.set_bytes("in_tdata_i", &data);
            self.core.set("in_tkeep_i", keep);
            self.core.set("in_tlast_i", is_last);
        }
    }

    fn drive_entropy(&mut self) {
        if self.offers_sample {
            return;
        }
        self.offers_sample = !self.entropy.is_empty() && !self.stalls();
        self.core.set("entropy_tvalid_i", self.offers_sample);
        if self.offers_sample {
            self.core.set("entropy_tdata_i", self.entropy[0]);
        } else if !self.entropy.is_empty() {
            let noise = self.noise();
            self.core.set_bytes("entropy_tdata_i", &noise);
        }
    }

    fn receive(&mut self, is_ready: bool) {
        let (keep, data) = (self.core.get("out_tkeep_o"), self.core.bytes("out_tdata_o"));
        let (kept, rest) = data.split_at(keep.trailing_ones() as usize);
        assert!(keep & (keep + 1) == 0, "TKEEP has a gap");
        assert!(rest.iter().all(|&byte| byte == 0), "TDATA shows a stray");
        if is_ready && self.core.is("out_tvalid_o") {
            self.partial.extend(kept);
            if self.core.is("out_tlast_o") {
                self.packets.push(mem::take(&mut self.partial));
            } else {
                assert!(rest.is_empty(), "a beat inside a packet is not full");
            }
        }
    }

    /// One clock cycle.
    pub fn cycle(&mut self) {
        if let Some(random) = &mut self.random
            && random.u8(..64) == 0
        {
            self.stall_rate = random.choice([0, 0, 2, 4, 8, 15]).unwrap();
        }
        self.drive_input();
        self.drive_entropy();
        let is_ready = !self.stalls() && !self.is_blocked;
        self.core.set("out_tready_i", is_ready);

        if self.offers_beat && self.core.is("in_tready_o") {
            self.beats.pop_front();
            self.offers_beat = false;
        }
        if self.offers_sample && self.core.is("entropy_tready_o") {
            self.entropy.pop_front();
            self.offers_sample = false;
        }
        self.receive(is_ready);
        if let Some(trace) = &mut self.trace {
            let get = |name| self.core.get(name) as u32;
            let mut observation = [get("axil_rvalid_o") * get("axil_rdata_o"); _];
            observation[1..].copy_from_slice(&OBSERVED.map(get));
            trace.push(observation);
        }
        self.core.tick();
    }

    /// Raises each pair's input after a stall, and lowers it after a cycle with its output high.
    /// Returns `answers` as they were in the cycle of the last handshake.
    fn shake_hands<const N: usize>(
        &mut self,
        pairs: &[(&str, &str)],
        answers: [&str; N],
    ) -> [u64; N] {
        let mut waiting = pairs.to_vec();
        for _ in 0..1000 {
            for (ours, _) in &waiting {
                if !self.stalls() {
                    self.core.set(ours, true);
                }
            }
            // No output of the register port depends on an input in the same cycle.
            let is_done =
                |(ours, theirs): &mut (&str, &str)| self.core.is(ours) && self.core.is(theirs);
            let done: Vec<_> = waiting.extract_if(.., is_done).collect();
            let answers = answers.map(|name| self.core.get(name));
            self.cycle();
            done.iter().for_each(|(ours, _)| self.core.set(ours, false));
            if waiting.is_empty() {
                return answers;
            }
        }
        panic!("the register port does not answer on {waiting:?}");
    }

    /// Writes the bytes of a register that `strobes` selects.
    pub fn write(&mut self, address: u8, value: u32, strobes: u8) -> Result<(), SlaveError> {
        self.core.set("axil_awaddr_i", address);
        self.core.set("axil_wdata_i", value);
        self.core.set("axil_wstrb_i", strobes);
        let address = ("axil_awvalid_i", "axil_awready_o");
        self.shake_hands(&[address, ("axil_wvalid_i", "axil_wready_o")], []);
        let [response] = self.shake_hands(&[("axil_bready_i", "axil_bvalid_o")], ["axil_bresp_o"]);
        outcome(response)
    }

    /// Reads a register.
    pub fn read(&mut self, address: u8) -> Result<u32, SlaveError> {
        self.core.set("axil_araddr_i", address);
        self.shake_hands(&[("axil_arvalid_i", "axil_arready_o")], []);
        let answers = ["axil_rresp_o", "axil_rdata_o"];
        let [response, value] = self.shake_hands(&[("axil_rready_i", "axil_rvalid_o")], answers);
        outcome(response).map(|()| value as u32)
    }
}

fn outcome(response: u64) -> Result<(), SlaveError> {
    match response {
        0 => Ok(()),
        2 => Err(SlaveError),
        _ => panic!("the response {response} is neither OKAY nor SLVERR"),
    }
}
