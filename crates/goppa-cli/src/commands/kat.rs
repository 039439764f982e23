//! `goppa kat`.

use goppa::{Backend, kat};

use crate::{args::Kat, failure::Result, stdio};

pub fn print_records(args: &Kat, backend: Backend) -> Result<()> {
    let records = kat::records(args.set.with_backend(backend)?);
    for (index, record) in records.take(args.count).enumerate() {
        if index > 0 {
            stdio::print("\n")?;
        }
        stdio::print(&record?)?;
    }
    Ok(())
}
