//! A `randombytes` of another type never reaches the NIST library, and a faulty one gives no key.

use anyhow::{Result, ensure};

use crate::firmware::Library;
use crate::shell::Run;

const RIGHT: &str = "-DRESULT=int -DLENGTH=size_t -DENDING=return(0)";
const FAILING: &str = "-DRESULT=int -DLENGTH=size_t -DENDING=return(1)";
const VOID: &str = "-DRESULT=void -DLENGTH=size_t -DENDING=return";
const WIDE: &str = "-DRESULT=int -DLENGTH=uint64_t -DENDING=return(0)";

const UNCHECKED: &str = "-DUNCHECKED";
/// What the manual offers for a definition that cannot include `api.h`.
const VOUCHED_FOR: &str = "-DUNCHECKED -Wl,--defsym=goppa_randombytes=randombytes";

const CONFLICT: &str = "conflicting types for 'randombytes'";
const UNDEFINED: &str = "undefined reference to `goppa_randombytes'";

/// Two lots of options for `generators.c`, and what the program prints or the compiler says.
const CASES: [(&str, &str, Result<&str, &str>); 8] = [
    (RIGHT, "", Ok("succeeds, succeeds")),
    (RIGHT, VOUCHED_FOR, Ok("succeeds, succeeds")),
    (RIGHT, "-DIDLE", Ok("fails, fails")),
    (FAILING, "", Ok("fails, fails")),
    (VOID, "", Err(CONFLICT)),
    (WIDE, "", Err(CONFLICT)),
    (VOID, UNCHECKED, Err(UNDEFINED)),
    (WIDE, UNCHECKED, Err(UNDEFINED)),
];

/// The library's set must have no padding bits.
pub fn check(nist: &Library) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let program = folder.path().join("generators");
    for (form, options, expected) in CASES {
        let built = nist
            .linker("harness/generators.c", &program)?
            .args(form.split(' ').chain(options.split_whitespace()))
            .env("LC_ALL", "C")
            .output()?;
        let found = if built.status.success() {
            Ok(nist.cpu.qemu()?.arg("-kernel").arg(&program).read()?)
        } else {
            Err(String::from_utf8(built.stderr)?)
        };
        let is_expected = match (&found, expected) {
            (Ok(printed), Ok(expected)) => printed == expected,
            (Err(errors), Err(expected)) => errors.contains(expected),
            _ => false,
        };
        ensure!(
            is_expected,
            "a generator with {form} {options} gave {found:?}, not {expected:?}"
        );
    }
    println!("Generators of another type do not build, and failing or idle ones give no key");
    Ok(())
}
