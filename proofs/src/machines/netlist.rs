//! Reads a module of the RTL as Yosys's gates.

use std::collections::HashMap;

use serde_json::Value;

use crate::circuit::{Bit, ONE, ZERO, inputs};
use crate::words::Word;

pub struct Netlist<'a> {
    ports: &'a Value,
    drivers: HashMap<u64, &'a Value>,
    /// By net, and by cycles before the result.
    values: HashMap<(u64, usize), Bit>,
}

impl<'a> Netlist<'a> {
    /// The one module in what `write_json` wrote.
    pub fn new(json: &'a Value) -> Self {
        let members = |object: &'a Value| object.as_object().unwrap().values();
        let module = members(&json["modules"]).next().unwrap();
        let output = |pins: &Value| pins.get("Y").unwrap_or(&pins["Q"])[0].as_u64().unwrap();
        let cells = members(&module["cells"]);
        Self {
            ports: &module["ports"],
            drivers: cells.map(|it| (output(&it["connections"]), it)).collect(),
            values: HashMap::new(),
        }
    }

    /// A port as it was some cycles ago. An input has a free value in every cycle.
    pub fn port(&mut self, name: &str, age: usize) -> Word {
        let nets = self.ports[name]["bits"].as_array().expect(name);
        nets.iter().map(|net| self.value(net, age)).collect()
    }

    fn value(&mut self, net: &Value, age: usize) -> Bit {
        let Some(net) = net.as_u64() else {
            return [ZERO, ONE][net.as_str().unwrap().parse::<usize>().unwrap()];
        };
        if let Some(&bit) = self.values.get(&(net, age)) {
            return bit;
        }
        let cell = self.drivers.get(&net).copied().unwrap_or(&Value::Null);
        let mut pin = |name: &str, age| self.value(&cell["connections"][name][0], age);
        let bit = match cell["type"].as_str() {
            None => inputs(1)[0],
            Some("$_NOT_") => !pin("A", age),
            Some("$_AND_") => pin("A", age) & pin("B", age),
            Some("$_XOR_") => pin("A", age) ^ pin("B", age),
            Some("$_DFF_P_") => pin("D", age + 1),
            Some(other) => panic!("no meaning is known for {other}"),
        };
        self.values.insert((net, age), bit);
        bit
    }
}
