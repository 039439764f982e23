//! The two back ends with AVX-512 give the right bytes, whether or not this CPU can run them.

use anyhow::Result;

use super::{cargo_for, program_for};
use crate::command::Words;
use crate::shell::Run;

pub fn check(full: bool) -> Result<()> {
    for (backend, quick) in [
        // Its source is that of AVX2, which `cargo test` runs at every size.
        ("avx512", "mceliece348864pcf"),
        (
            "gfni",
            "mceliece348864 mceliece348864pcf mceliece6960119pcf",
        ),
    ] {
        let sets = if full { "mceliece" } else { quick };
        program_for(backend, "vectors")?.words(sets).run()?;
    }
    if full {
        // These hold each kernel to its plain twin, on every back end that they find.
        let tests = "--lib --package=goppa-arch --package=goppa-mceliece";
        cargo_for("gfni", ".", "test")?.words(tests).run()?;
    }
    Ok(())
}
