//! A running model: ports by name, a clock, and its whole state.
//!
//! A bench sets inputs, reads outputs and calls [`Simulation::tick`]. Outputs always reflect the
//! inputs as last set.

use std::{cell::Cell, ffi::c_void, ptr, slice};

use libloading::Library;

use crate::model::{Model, Parameters};

type Handle = *mut c_void;

struct Port {
    name: String,
    bits: usize,
    address: *mut u8,
}

/// One instance of a module. Its registers and memories start with random bits, its inputs at 0.
pub struct Simulation {
    handle: Handle,
    evaluate: unsafe extern "C" fn(Handle) -> bool,
    ports: Vec<Port>,
    is_settled: Cell<bool>,
    /// Rising clock edges so far.
    pub cycle: usize,
    library: &'static Library,
}

impl Simulation {
    /// Builds and starts `module`.
    pub fn new(module: &str, parameters: Parameters) -> Self {
        Self::of(&Model::build(module, parameters), 1)
    }

    /// Starts `model`. `seed`, which is not 0, chooses its state at power-on.
    pub fn of(model: &Model, seed: i32) -> Self {
        let mut addresses = vec![ptr::null_mut(); model.ports.len()];
        // SAFETY: the library is `bridge.cpp`, whose functions have these types, and `find_ports`
        // writes one address for each of `model.ports`. It stays loaded, for its thread-locals.
        let (library, handle, evaluate) = unsafe {
            let library: &Library = Box::leak(Box::new(Library::new(&model.library).unwrap()));
            let create = library.get::<unsafe extern "C" fn(i32) -> Handle>(b"create");
            let handle = create.unwrap()(seed);
            let find = library.get::<unsafe extern "C" fn(Handle, *mut *mut u8)>(b"find_ports");
            find.unwrap()(handle, addresses.as_mut_ptr());
            (library, handle, *library.get(b"evaluate").unwrap())
        };
        let ports = model.ports.iter().cloned().zip(addresses);
        let mut simulation = Self {
            handle,
            evaluate,
            ports: ports
                .map(|((name, bits), address)| Port {
                    name,
                    bits,
                    address,
                })
                .collect(),
            is_settled: Cell::new(false),
            cycle: 0,
            library,
        };
        for (name, _) in &model.ports {
            if name.ends_with("_i") || name.ends_with("_ni") {
                simulation.set_bytes(name, &[]);
            }
        }
        simulation
    }

    fn port(&self, name: &str) -> &Port {
        let port = self.ports.iter().find(|port| port.name == name);
        port.unwrap_or_else(|| panic!("no port is named {name}"))
    }

    fn settle(&self) {
        if !self.is_settled.replace(true) {
            // SAFETY: the handle lives as long as `self`.
            let held = unsafe { (self.evaluate)(self.handle) };
            assert!(held, "an assertion failed in cycle {}", self.cycle);
        }
    }

    /// The bits in a port.
    pub fn width(&self, name: &str) -> usize {
        self.port(name).bits
    }

    /// Sets an input from little-endian bytes, cut or filled with zeros to its width.
    pub fn set_bytes(&mut self, name: &str, bytes: &[u8]) {
        let &Port { bits, address, .. } = self.port(name);
        // Verilator keeps a port in 1, 2, 4 or 8 bytes, or else in 32-bit words.
        let len = match bits {
            ..=64 => bits.div_ceil(8).next_power_of_two(),
            _ => bits.div_ceil(32) * 4,
        };
        // SAFETY: that many bytes are the port's, and the model is not running.
        let stored = unsafe { slice::from_raw_parts_mut(address, len) };
        for (index, stored) in stored.iter_mut().enumerate() {
            let mask = (1u16 << bits.saturating_sub(8 * index).min(8)) - 1;
            *stored = bytes.get(index).unwrap_or(&0) & mask as u8;
        }
        self.is_settled.set(false);
    }

    /// Sets an input of at most 64 bits.
    pub fn set(&mut self, name: &str, value: impl Into<u64>) {
        self.set_bytes(name, &value.into().to_le_bytes());
    }

    /// A port's bits, as little-endian bytes.
    pub fn bytes(&self, name: &str) -> &[u8] {
        self.settle();
        let port = self.port(name);
        // SAFETY: the bytes are the port's, and change only after a call that takes `&mut self`.
        unsafe { slice::from_raw_parts(port.address, port.bits.div_ceil(8)) }
    }

    /// A port of at most 64 bits.
    pub fn get(&self, name: &str) -> u64 {
        let (mut value, bytes) = ([0; 8], self.bytes(name));
        value[..bytes.len()].copy_from_slice(bytes);
        u64::from_le_bytes(value)
    }

    /// A port that holds a field element.
    pub fn element(&self, name: &str) -> u16 {
        self.get(name).try_into().unwrap()
    }

    /// Whether a port is not 0.
    pub fn is(&self, name: &str) -> bool {
        self.get(name) != 0
    }

    /// A rising edge of `clk_i`.
    pub fn tick(&mut self) {
        self.settle();
        self.set("clk_i", true);
        self.settle();
        self.set("clk_i", false);
        self.cycle += 1;
    }

    /// One cycle with `rst_ni` low.
    pub fn reset(&mut self) {
        self.set("rst_ni", false);
        self.tick();
        self.set("rst_ni", true);
    }

    /// Every register, memory and port. It holds addresses too, so compare only one instance's.
    pub fn state(&self) -> Vec<u8> {
        self.settle();
        let mut len = 0;
        // SAFETY: the bridge returns the model's own object and its size.
        unsafe {
            type Find = unsafe extern "C" fn(Handle, *mut usize) -> *const u8;
            let start = self.library.get::<Find>(b"find_state").unwrap()(self.handle, &mut len);
            slice::from_raw_parts(start, len).to_vec()
        }
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        // SAFETY: the handle came from this library's `create`, and is not used again.
        unsafe {
            let destroy = self.library.get::<unsafe extern "C" fn(Handle)>(b"destroy");
            destroy.unwrap()(self.handle);
        }
    }
}
