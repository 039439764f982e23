//! A driver for `goppa_kem`, which uses nothing but its bus ports. It follows `docs/kem-core.md`.

pub mod bus;
pub mod design;
pub mod inputs;

use std::mem;

use goppa::SecretKey;

use crate::{code::Size, simulation::Simulation, systemizer::assemble};
use bus::Bus;
use design::Built;
use inputs::KeyPair;

/// The registers' addresses.
#[allow(missing_docs)]
pub mod register {
    pub const COMMAND: u8 = 0x00;
    pub const STATUS: u8 = 0x04;
    pub const RETRIES: u8 = 0x08;
    pub const SIZE: u8 = 0x0c;
    pub const FEATURES: u8 = 0x10;
}

/// The commands, and the flags for the `pc` and `f` sets.
#[allow(missing_docs)]
pub mod command {
    pub const GENERATE: u32 = 1;
    pub const ENCAPSULATE: u32 = 2;
    pub const DECAPSULATE: u32 = 3;
    pub const LOAD_KEY: u32 = 4;
    pub const EXPORT_SEED: u32 = 5;
    pub const WIPE: u32 = 6;
    pub const EXPORT_KEY: u32 = 7;
    pub const LOCK: u32 = 8;
    pub const CONFIRM: u32 = 0x100;
    pub const MOVE_PIVOTS: u32 = 0x200;
}

/// The bits of the status register.
#[allow(missing_docs)]
pub mod status {
    pub const BUSY: u32 = 1 << 0;
    pub const HAS_KEY: u32 = 1 << 1;
    pub const HAS_SEED: u32 = 1 << 2;
    pub const LOCKED: u32 = 1 << 3;
    pub const INPUT_CUT: u32 = 1 << 4;
    pub const OUTPUT_CUT: u32 = 1 << 5;
    pub const UNKNOWN_COMMAND: u32 = 1 << 8;
    pub const WAS_BUSY: u32 = 1 << 9;
    pub const NO_KEY: u32 = 1 << 10;
    pub const SHORT_INPUT: u32 = 1 << 11;
    pub const LONG_INPUT: u32 = 1 << 12;
    pub const PADDING: u32 = 1 << 13;
    pub const ENTROPY_STUCK: u32 = 1 << 14;
    pub const BLANK_KEY: u32 = 1 << 15;
    pub const EXPORT_LOCKED: u32 = 1 << 16;
    pub const ERRORS: u32 = 0x1ff << 8;
}

/// More cycles than any command of the tests takes.
const PATIENCE: usize = 40_000_000;

/// The packets that a command gave, or the status register's error bits.
pub type Outcome = Result<Vec<Vec<u8>>, u32>;

/// One core.
pub struct Core {
    /// Its ports.
    pub bus: Bus,
    /// Its code's dimensions.
    pub size: Size,
    /// Cycles from the start of the last command's write until the core was idle.
    pub cycles: usize,
    started: usize,
}

impl Core {
    /// Powers a core on with random contents, resets it, and waits until it is idle.
    pub fn new(built: &Built, stalls: Option<u64>) -> Self {
        Self::powered_on(built, 1, stalls)
    }

    /// Likewise, with the contents that `seed` gives.
    pub fn powered_on(built: &Built, seed: i32, stalls: Option<u64>) -> Self {
        let mut simulation = Simulation::of(&built.model, seed);
        simulation.reset();
        let mut core = Self {
            bus: Bus::new(simulation, stalls),
            size: built.design.size(),
            cycles: 0,
            started: 0,
        };
        assert_eq!(core.finish(), Ok(vec![]));
        core
    }

    /// The status register.
    pub fn status(&mut self) -> u32 {
        self.bus.read(register::STATUS).unwrap()
    }

    /// The failed attempts of the last command.
    pub fn retries(&mut self) -> usize {
        self.bus.read(register::RETRIES).unwrap() as usize
    }

    /// Writes a command, and does not wait.
    pub fn start(&mut self, command: u32) {
        self.started = self.bus.core.cycle;
        self.bus.write(register::COMMAND, command, 0xf).unwrap();
    }

    /// Runs until `is_done`, and returns the cycles since the start. While a trace is being taken it
    /// reads the registers all the time, so that they are in the trace.
    pub fn run_until(&mut self, is_done: impl Fn(&Bus) -> bool) -> usize {
        while !is_done(&self.bus) {
            if self.bus.trace.is_some() {
                self.status();
                self.retries();
            } else {
                self.bus.cycle();
            }
            assert!(self.bus.core.cycle - self.started < PATIENCE, "it hangs");
        }
        self.bus.core.cycle - self.started
    }

    /// Waits for the end of a command. One that fails must have sent nothing.
    pub fn finish(&mut self) -> Outcome {
        self.cycles = self.run_until(|bus| bus.core.is("idle_o"));
        let status = self.status();
        assert_eq!(status & status::BUSY, 0);
        assert!(self.bus.partial.is_empty(), "a packet is unfinished");
        let packets = mem::take(&mut self.bus.packets);
        match status & status::ERRORS {
            0 => Ok(packets),
            errors if packets.is_empty() => Err(errors),
            errors => panic!("there is output beside the errors {errors:#x}"),
        }
    }

    /// Runs a command that takes a packet. It must take all of it, even if it fails.
    pub fn run(&mut self, command: u32, input: &[u8]) -> Outcome {
        self.bus.send(input);
        self.start(command);
        let outcome = self.finish();
        assert_eq!(self.bus.unsent(), 0, "input is left after {outcome:x?}");
        outcome
    }

    /// Runs a command without a packet.
    pub fn order(&mut self, command: u32) -> Outcome {
        self.start(command);
        self.finish()
    }

    /// Starts to generate `pair` from its seed.
    pub fn start_generating(&mut self, pair: &KeyPair) {
        self.bus.send(&pair.seed);
        self.start(command::GENERATE | (u32::from(pair.is_f) * command::MOVE_PIVOTS));
    }

    /// Generates `pair` from its seed. The public key and the failed attempts must be its own.
    pub fn generate(&mut self, pair: &KeyPair) {
        self.start_generating(pair);
        assert!(self.finish_generating() == pair.public, "a wrong key");
        assert_eq!(self.retries(), pair.retries);
    }

    /// Waits for the end of a key generation, and returns the raw public key.
    pub fn finish_generating(&mut self) -> Vec<u8> {
        let [blocks] = packets(self.finish());
        let bits = self.bus.core.width("out_tdata_o");
        let words: Vec<&[u8]> = blocks.chunks(bits / 8).collect();
        assemble(self.size, bits, &words)
    }

    /// The seed of the attempt that succeeded.
    pub fn export_seed(&mut self) -> Vec<u8> {
        let [seed] = packets(self.order(command::EXPORT_SEED));
        seed
    }

    /// The raw secret key.
    pub fn export_key(&mut self) -> Vec<u8> {
        let [key] = packets(self.order(command::EXPORT_KEY));
        key
    }

    /// Loads a secret key of the library.
    pub fn load(&mut self, secret: &SecretKey) {
        let expanded = secret.expand_for_hardware().unwrap();
        let [] = packets(self.run(command::LOAD_KEY, expanded.as_bytes()));
    }

    /// The ciphertext and the shared secret. The core must use up `entropy` exactly.
    pub fn encapsulate(&mut self, public: &[u8], entropy: &[u16], confirm: bool) -> [Vec<u8>; 2] {
        self.bus.entropy.extend(entropy);
        let outcome = self.run(flagged(command::ENCAPSULATE, confirm), public);
        assert!(self.bus.entropy.is_empty(), "entropy is left");
        packets(outcome)
    }

    /// The shared secret.
    pub fn decapsulate(&mut self, ciphertext: &[u8], confirm: bool) -> Vec<u8> {
        let [shared] = packets(self.run(flagged(command::DECAPSULATE, confirm), ciphertext));
        shared
    }

    /// Abandons whatever runs, and wipes the core. Both streams go on until their packets end.
    pub fn wipe(&mut self) {
        self.start(command::WIPE);
        self.cycles = self.run_until(|bus| bus.core.is("idle_o"));
        self.bus.is_blocked = false;
        self.run_until(|bus| bus.unsent() == 0 && !bus.core.is("out_tvalid_o"));
        assert!(self.bus.partial.is_empty(), "a packet has no TLAST");
        assert_eq!(self.status() & !status::LOCKED, 0);
        self.bus.packets.clear();
        self.bus.drop_entropy();
    }
}

/// `command`, for a `pc` set if `confirm`.
pub fn flagged(command: u32, confirm: bool) -> u32 {
    command | (u32::from(confirm) * command::CONFIRM)
}

fn packets<const N: usize>(outcome: Outcome) -> [Vec<u8>; N] {
    let packets = outcome.unwrap_or_else(|errors| panic!("the status has errors {errors:#x}"));
    let count = packets.len();
    (packets.try_into()).unwrap_or_else(|_| panic!("{count} packets came, not {N}"))
}
