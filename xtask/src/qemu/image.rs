//! A guest program's functions and code.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use object::{Object, ObjectKind, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};

pub struct Image {
    /// Addresses and names, in order.
    functions: Vec<(u64, String)>,
    /// The address and the bytes of each section of code.
    sections: Vec<(u64, Vec<u8>)>,
}

impl Image {
    pub fn read(program: &Path) -> Result<Self> {
        let name = program.display();
        let bytes = fs::read(program).with_context(|| format!("cannot read {name}"))?;
        let file = object::File::parse(&*bytes).with_context(|| format!("cannot parse {name}"))?;
        ensure!(
            file.kind() == ObjectKind::Executable,
            "{name} has no fixed address: link it statically"
        );
        let mut functions: Vec<(u64, String)> = file
            .symbols()
            .filter(|symbol| symbol.kind() == SymbolKind::Text)
            // The low bit marks Thumb code.
            .filter_map(|symbol| Some((symbol.address() & !1, symbol.name().ok()?.to_owned())))
            .collect();
        functions.sort();
        let sections = file
            .sections()
            .filter(|section| section.kind() == SectionKind::Text)
            .map(|section| Ok((section.address(), section.data()?.to_vec())))
            .collect::<Result<_>>()?;
        Ok(Self {
            functions,
            sections,
        })
    }

    pub fn address_of(&self, function: &str) -> Result<u64> {
        let found = self.functions.iter().find(|(_, name)| name == function);
        Ok(found.with_context(|| format!("no function {function}"))?.0)
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        let demangled = |(_, name): &(u64, String)| format!("{:#}", rustc_demangle::demangle(name));
        self.functions.iter().map(demangled)
    }

    /// The first address and the name of the function that holds `address`.
    pub fn function_at(&self, address: u64) -> (u64, String) {
        let after = self
            .functions
            .partition_point(|(start, _)| *start <= address);
        match self.functions[..after].last() {
            Some((start, name)) => (*start, format!("{:#}", rustc_demangle::demangle(name))),
            None => (0, "?".to_owned()),
        }
    }

    /// The bytes at `address`, if they are code.
    pub fn code(&self, address: u64, len: usize) -> Option<&[u8]> {
        self.sections.iter().find_map(|(start, bytes)| {
            let offset = usize::try_from(address.checked_sub(*start)?).ok()?;
            bytes.get(offset..)?.get(..len)
        })
    }
}
