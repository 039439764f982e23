//! The parameters of `goppa_kem`. `hw/kem-designs.json` names the designs that are measured.

use std::collections::BTreeMap;

use crate::{
    code::{SIZES, Size},
    model::Model,
};

/// A value for each parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct Design(BTreeMap<String, usize>);

impl Design {
    /// A design of `kem-designs.json`, with all three operations.
    pub fn named(name: &str) -> Self {
        let text = include_str!("../../../kem-designs.json");
        let mut all: BTreeMap<String, _> = serde_json::from_str(text).unwrap();
        let parameters = all.remove(name);
        let design = Self(parameters.unwrap_or_else(|| panic!("no design is named {name}")));
        design.with("Encap", 1).with("Decap", 1).with("Export", 0)
    }

    /// The same design with one parameter changed.
    pub fn with(mut self, name: &str, value: usize) -> Self {
        self.0.insert(name.to_owned(), value);
        self
    }

    /// The same design with the commands that export.
    pub fn exporting(self) -> Self {
        self.with("Export", 1)
    }

    /// Key generation alone, with this systemizer.
    pub fn generator(self, systemizer: usize) -> Self {
        let design = self.with("Encap", 0).with("Decap", 0);
        design.with("Systemizer", systemizer)
    }

    /// A parameter's value.
    pub fn get(&self, name: &str) -> usize {
        self.0[name]
    }

    /// The code's dimensions.
    pub fn size(&self) -> Size {
        let is_ours = |size: &Size| size.number() == self.get("Size");
        SIZES.into_iter().find(is_ours).unwrap()
    }

    /// The parameters, as Verilator's helpers take them.
    pub fn parameters(&self) -> Vec<(&str, usize)> {
        let pairs = self.0.iter();
        pairs.map(|(name, &value)| (name.as_str(), value)).collect()
    }

    /// Builds the design.
    pub fn build(self) -> Built {
        Built {
            model: Model::build("goppa_kem", &self.parameters()),
            design: self,
        }
    }
}

/// A design and its model.
pub struct Built {
    /// Its parameters.
    pub design: Design,
    /// What Verilator made of it.
    pub model: Model,
}
