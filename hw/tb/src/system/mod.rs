//! The reference system's host. It loads the firmware, and has it make one call after another.

pub mod exchange;
pub mod firmware;

use std::{ops::Range, path::Path, process::Command};

use fastrand::Rng;

use crate::{
    model::{Model, hardware, run},
    simulation::Simulation,
};

/// Where the firmware's stack lies, for calls to the driver.
pub const STACK: Range<usize> = 0xf_c000..0x10_0000;

/// Bytes between buffers, which no call may change. They also leave the buffers unaligned.
const FENCE: [u8; 13] = *b"fence of 13 B";

/// As in `hw/system/firmware/main.c`.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Call {
    Keypair,
    Enc,
    Dec,
    WaitBy,
    Generate,
    Lock,
    Load,
    LoadExpanded,
    Encapsulate,
    Decapsulate,
}

/// A running system.
pub struct System {
    /// Its ports.
    pub simulation: Simulation,
    /// What the entropy port gives. Without it the port stalls.
    pub entropy: Option<Rng>,
    /// The last call's cycles, by the firmware's own count.
    pub cycles: usize,
}

impl System {
    /// The system with the core and its driver, or else with the software in the folder `library`.
    pub fn new(library: Option<&Path>) -> Self {
        let script = "import pythondata_cpu_vexriscv as cpu; print(cpu.data_location)";
        let cpus = run(Command::new("python3").args(["-c", script]));
        let files = [
            hardware().join("system/cpu.vlt"),
            Path::new(cpus.trim()).join("VexRiscv_IMAC.v"),
        ];
        let parameters = [("HasCore", usize::from(library.is_none()))];
        let model = Model::build_with("goppa_system", &parameters, &files);
        let mut system = Self {
            simulation: Simulation::of(&model, 1),
            entropy: Some(Rng::with_seed(1)),
            cycles: 0,
        };
        system.write(0, &firmware::image(library));
        system.simulation.set("rst_ni", true);
        system.run_until_called();
        system
    }

    fn run_until_called(&mut self) {
        let simulation = &mut self.simulation;
        let deadline = simulation.cycle + u32::MAX as usize;
        simulation.set("entropy_tvalid_i", self.entropy.is_some());
        let mut is_taken = true;
        loop {
            if let Some(entropy) = self.entropy.as_mut().filter(|_| is_taken) {
                simulation.set("entropy_tdata_i", entropy.u16(..));
            }
            if simulation.is("calling_o") {
                return;
            }
            assert!(simulation.cycle < deadline, "the firmware hangs");
            is_taken = simulation.is("entropy_tready_o");
            simulation.tick();
        }
    }

    fn write(&mut self, address: usize, bytes: &[u8]) {
        for (index, word) in bytes.chunks(4).enumerate() {
            let simulation = &mut self.simulation;
            simulation.set("host_address_i", (address + 4 * index) as u64);
            simulation.set("host_write_i", (1u8 << word.len()) - 1);
            simulation.set_bytes("host_data_i", word);
            simulation.tick();
        }
        self.simulation.set("host_write_i", 0u8);
    }

    /// A part of the RAM.
    pub fn read(&mut self, range: Range<usize>) -> Vec<u8> {
        let mut bytes = Vec::new();
        for address in range.clone().step_by(4) {
            self.simulation.set("host_address_i", address as u64);
            self.simulation.tick();
            bytes.extend(self.simulation.bytes("host_data_o"));
        }
        bytes.truncate(range.len());
        bytes
    }

    /// Makes a call, whose buffers are outputs of these lengths and then the inputs.
    /// Returns its result and the outputs.
    pub fn try_call<const OUT: usize>(
        &mut self,
        call: Call,
        number: u32,
        lengths: [usize; OUT],
        inputs: &[&[u8]],
    ) -> (u32, [Vec<u8>; OUT]) {
        let mailbox = self.simulation.get("message_o") as usize;
        let (mut request, mut end) = (vec![call as u32, number], STACK.end);
        let mut place = |system: &mut Self, len: usize| {
            let start = end + FENCE.len();
            system.write(end, &FENCE);
            end = start + len;
            system.write(end, &FENCE);
            request.push(start as u32);
            start..end
        };
        let outputs = lengths.map(|len| place(self, len));
        for input in inputs {
            let start = place(self, input.len()).start;
            self.write(start, input);
        }
        let request = Vec::from_iter(request.into_iter().flat_map(u32::to_le_bytes));
        self.write(mailbox + 8, &request);

        self.simulation.set("resume_i", true);
        self.simulation.tick();
        self.simulation.set("resume_i", false);
        self.run_until_called();

        let answer = self.read(mailbox..mailbox + 8);
        let [result, cycles] = [0, 1].map(|it| u32::from_le_bytes(answer.as_chunks().0[it]));
        self.cycles = cycles as usize;
        let outputs = outputs.map(|range| {
            let bytes = self.read(range.start - FENCE.len()..range.end + FENCE.len());
            let inside = bytes
                .strip_prefix(&FENCE)
                .and_then(|it| it.strip_suffix(&FENCE));
            inside.expect("the call wrote outside a buffer").to_vec()
        });
        (result, outputs)
    }

    /// Likewise, for a call that must succeed.
    pub fn call<const OUT: usize>(
        &mut self,
        call: Call,
        number: u32,
        lengths: [usize; OUT],
        inputs: &[&[u8]],
    ) -> [Vec<u8>; OUT] {
        let (result, outputs) = self.try_call(call, number, lengths, inputs);
        assert_eq!(result, 0, "{call:?} failed");
        outputs
    }
}
