//! A program that uses a binding, and wipes its own buffers, ends with no secret in its memory or
//! its registers. `checks/src/bin/scan` does the search.

use std::{ffi::OsStr, process::Command};

use anyhow::Result;

use crate::check::{is_native, native_backends};
use crate::cli;
use crate::command::{Words, build_shared};
use crate::shell::{self, Run};

pub const MCELIECE: &str = "mceliece348864f";
/// Without the salt, which is randomness that becomes public.
pub const BOTH_SCHEMES: [&str; 2] = [MCELIECE, "eFrodoKEM-640-AES"];

/// What every binding does.
pub const OPERATIONS: [&str; 6] = [
    "generate",
    "seeded",
    "rebuild",
    "encapsulate",
    "decapsulate",
    "errors",
];

/// The sets inside age identities, and what is done with one.
pub const AGE_SETS: [&str; 2] = ["mceliece6688128f", "FrodoKEM-976-SHAKE"];
pub const AGE_OPERATIONS: [&str; 3] = ["age-identity", "age-encrypt", "age-decrypt"];

/// With AVX-512, glibc copies in 256 bits on some CPUs and in 512 on others. The two leave different
/// bytes in the registers.
const MEMCPYS: [&str; 2] = [
    "glibc.cpu.hwcaps=Prefer_No_AVX512",
    "glibc.cpu.hwcaps=-Prefer_No_AVX512",
];

/// Searches after each of `operations`, on each back end of this CPU. Of `subject`, the program,
/// the arguments and the environment count.
pub fn scan(subject: &Command, sets: &[&str], operations: &[&str]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let library = folder.path().join("dump.so");
    build_shared("checks/c/dump.c", "-Wl,-z,now", &library)?;
    let mut cargo = shell::cargo("checks");
    cargo.release("build").arg("--bin=scan").run()?;

    let option = |name: &str, value: &OsStr| format!("--{name}={}", value.display());
    let mut options = vec![option("command", subject.get_program())];
    options.extend(subject.get_args().map(|word| option("command", word)));
    options.extend(operations.iter().map(|name| format!("--operation={name}")));
    options.push(option("preload", library.as_ref()));
    let copies = if is_native("avx512") {
        &MEMCPYS[..]
    } else {
        &[""]
    };
    for backend in native_backends() {
        for tunables in copies {
            let environment = subject.get_envs();
            Command::new(shell::target("checks").join("release/scan"))
                .envs(environment.filter_map(|(name, value)| Some((name, value?))))
                .env("GLIBC_TUNABLES", tunables)
                .arg(backend)
                .args(sets)
                .args(&options)
                .run()?;
        }
    }
    Ok(())
}

/// The command and the plugin. The parts `c` and `python` search after their libraries.
pub fn check(_full: bool) -> Result<()> {
    let mut script = Command::new("sh");
    script.arg(shell::root().join("checks/wiping.sh"));
    script.arg(cli::build()?);
    let operations = [&OPERATIONS[..], &["files"]].concat();
    scan(&script, &BOTH_SCHEMES, &operations)?;
    scan(&script, &BOTH_SCHEMES[1..], &["lock", "unlock"])?;
    let plugin = ["age-plugin-wrap", "age-plugin-unwrap"];
    let operations = [&AGE_OPERATIONS[..], &plugin].concat();
    scan(&script, &AGE_SETS, &operations)
}
