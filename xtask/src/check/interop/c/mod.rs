//! The two C libraries, installed outside the checkout and used as their manuals say.

mod answers;
mod cmake;
mod library;
mod manual;
mod prefix;
mod stand_in;
mod wiping;

use anyhow::Result;

use prefix::Prefix;

pub fn check(full: bool) -> Result<()> {
    let prefix = Prefix::new()?;
    library::check(&prefix, full)?;
    cmake::check(&prefix, full)?;
    let python = stand_in::check(&prefix)?;
    wiping::check(&prefix)?;
    for page in ["c.md", "migration.md"] {
        manual::check(&prefix, &python, page)?;
    }
    Ok(())
}
