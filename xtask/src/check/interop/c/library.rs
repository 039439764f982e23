//! `goppa.h`, through the programs in `checks/c/`.

use anyhow::{Result, ensure};

use super::{
    answers,
    prefix::{Linking, Prefix},
};
use crate::command::Words;
use crate::shell::{self, Run};
use crate::vectors::samples;

pub fn check(prefix: &Prefix, full: bool) -> Result<()> {
    shell::require("valgrind", &["valgrind"])?;
    prefix.install("c")?;
    for file in ["bin", "include/mceliece.h", "lib/libmceliece.so.1"] {
        ensure!(!prefix.path(file).exists(), "{file} came unasked");
    }
    let count = prefix.check_exports("goppa")?;
    println!("libgoppa exports the {count} functions of goppa.h, and nothing else");
    let build = |name, linking| prefix.test(name, &["goppa"], linking);

    println!("Every call on a 128 KiB stack, linked statically");
    prefix.command(build("calls", Linking::Static)?).run()?;
    answers::check(prefix)?;
    println!("Key files, and the caller's generator");
    let mut key_files = prefix.command(build("key_files", Linking::Shared)?);
    key_files.args(samples()).run()?;
    for (name, shows) in [
        ("errors", "Bad input gets its status"),
        ("shortage", "So does a lack of memory or randomness"),
        (
            "concurrency",
            "Threads share keys; after fork both sides finish and differ",
        ),
    ] {
        prefix.command(build(name, Linking::Shared)?).run()?;
        println!("{shows}");
    }

    println!("No leak or stray access under Memcheck");
    let memcheck = |name| -> Result<_> {
        let mut valgrind = prefix.command("valgrind");
        valgrind.words("--quiet --error-exitcode=1 --leak-check=full");
        valgrind.arg(build(name, Linking::Shared)?);
        Ok(valgrind)
    };
    memcheck("calls")?.arg("mceliece348864f").run()?;
    if full {
        memcheck("calls")?.arg("FrodoKEM-640-AES").run()?;
        memcheck("errors")?.run()?;
        memcheck("key_files")?.args(samples()).run()?;
        memcheck("concurrency")?.run()?;
    }
    Ok(())
}
