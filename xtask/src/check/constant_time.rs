//! No branch or address depends on a secret: Memcheck where it runs, and traces where it does not.

use std::{env, process::Command};

use anyhow::{Result, ensure};

use super::{
    Part, QUICK_SETS, aarch64, cortex_m4, interop, is_native, lwe, native_backends, program_for,
    require_x86_linux, run_parts,
};
use crate::shell::{self, Run};
use crate::{arm::Arm, command::Words};

/// Beside the release profile's 3.
pub const OTHER_LEVELS: [&str; 3] = ["1", "2", "s"];

/// Valgrind's exit status after a finding, unlike that of a panic.
const FINDING: i32 = 99;

/// Takes back what `target-cpu` may have enabled and Valgrind cannot run.
const BEYOND_VALGRIND: &str = "-Ctarget-feature=-avx512f,-gfni,-vaes,-vpclmulqdq,-avxvnni,-sha";

/// Both generators, with and without the salt.
const QUICK_FRODO_SETS: [&str; 2] = ["FrodoKEM-640-AES", "eFrodoKEM-640-SHAKE"];

/// The quick tier is the first three. In CI, other areas run most of the next four.
const PARTS: [Part; 8] = [
    ("memcheck", memcheck),
    ("traces", traces),
    ("divisions", divisions),
    ("key-files", |full| {
        interop::check(full, &["key-traces".into()])
    }),
    ("aarch64", |full| {
        aarch64::all_traces(&QUICK_SETS, full)?;
        lwe::arm_traces(&Arm::v8()?, full)
    }),
    ("armv7", armv7),
    ("cortex-m4", cortex_m4::traces),
    ("timing", timing),
];

/// Runs the parts named, or else the tier's. The whole slow tier goes on to the other optimisation
/// levels.
pub fn check(full: bool, only: &[String]) -> Result<()> {
    let is_quick = !full && only.is_empty();
    run_parts(if is_quick { &PARTS[..3] } else { &PARTS }, full, only)?;
    if full && only.is_empty() {
        let names = PARTS.map(|(name, _)| name).into_iter();
        let names = names.filter(|name| !["divisions", "timing"].contains(name));
        let parts: Vec<String> = names.map(|name| format!("--part={name}")).collect();
        for level in OTHER_LEVELS {
            println!("==== opt-level {level}");
            Command::new(env::current_exe()?)
                .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", level)
                .words("check constant-time")
                .args(&parts)
                .run()?;
        }
    }
    Ok(())
}

pub fn tracer(backend: &str, arguments: &[&str]) -> Result<Command> {
    println!("Traces on {backend}:");
    let mut traces = program_for(backend, "traces")?;
    traces.args(arguments);
    Ok(traces)
}

/// At opt-level z a division by a constant stays a division, as it may on another CPU. The x86-64
/// back ends run the generic code in words and in vectors, which all the others share.
fn divisions(_full: bool) -> Result<()> {
    for backend in native_backends() {
        tracer(backend, &[QUICK_SETS, QUICK_FRODO_SETS].concat())?
            .arg("--divisions")
            .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "z")
            .run()?;
    }
    Ok(())
}

/// Valgrind hides some of the CPU's features from AVX2 too. It runs all of the portable back end.
fn traces(full: bool) -> Result<()> {
    for backend in ["avx2", "avx512", "gfni"] {
        let is_native = is_native(backend);
        if backend == "avx512" && !is_native && !full {
            println!("avx512: not run; emulating it is in the --full tier");
            continue;
        }
        // Under Bochs, one set of FrodoKEM takes seven minutes.
        let frodo = &QUICK_FRODO_SETS[..if full { 2 } else { usize::from(is_native) }];
        tracer(backend, &[&QUICK_SETS, frodo].concat())?
            .args(full.then_some("--full"))
            .args((full || is_native).then_some("--every-call"))
            .run()?;
    }
    let sets: &[&str] = if full {
        &["mceliece348864", "mceliece460896f"]
    } else {
        &["mceliece348864f"]
    };
    for backend in ["avx512", "gfni"] {
        if is_native(backend) {
            tracer(backend, sets)?.arg("--key-generation").run()?;
        } else {
            println!(
                "A whole key generation on {backend}: not run, since it is too long to emulate"
            );
        }
    }
    Ok(())
}

/// Classic McEliece runs there in 32-bit words, and FrodoKEM with NEON.
fn armv7(full: bool) -> Result<()> {
    let armv7 = Arm::v7()?;
    let sets = if full {
        &QUICK_SETS[..]
    } else {
        &["mceliece348864f"]
    };
    armv7.traces("secrets", "portable", sets, full)?;
    lwe::arm_traces(&armv7, full)
}

fn timing(_full: bool) -> Result<()> {
    for &backend in native_backends() {
        let sets: &[&str] = match backend {
            "portable" => &["mceliece348864f"],
            _ => &[QUICK_SETS[0], QUICK_SETS[1], QUICK_FRODO_SETS[0]],
        };
        program_for(backend, "timing")?.args(sets).run()?;
    }
    Ok(())
}

pub fn memcheck(full: bool) -> Result<()> {
    require_x86_linux()?;
    shell::require("valgrind", &["valgrind"])?;
    let programs = "--features=memcheck --bin=memcheck --bin=memcheck-lwe";
    let mut cargo = shell::cargo("checks");
    if env::var_os("RUSTFLAGS").is_some() {
        cargo.env("RUSTFLAGS", shell::rustflags_with(BEYOND_VALGRIND));
    }
    cargo.release("build").words(programs).run()?;

    for backend in ["portable", "avx2"] {
        println!("Memcheck on {backend}:");
        for set in ["mceliece348864f", QUICK_FRODO_SETS[0]] {
            catch_planted_leaks("memcheck", &[backend, set], 3)?;
        }
        catch_planted_leaks("memcheck-lwe", &[backend], 5)?;
        println!("caught a planted branch and index after each operation");
        let quick_sets = [QUICK_SETS, QUICK_FRODO_SETS].concat();
        let sets: &[&str] = if full { &["all"] } else { &quick_sets };
        valgrind("memcheck").arg(backend).args(sets).run()?;
        valgrind("memcheck-lwe")
            .arg(backend)
            .args(full.then_some("--full"))
            .run()?;
    }
    Ok(())
}

fn valgrind(program: &str) -> Command {
    let mut valgrind = Command::new("valgrind");
    // Neither Valgrind's own suppressions nor any in the user's settings.
    valgrind.words("--command-line-only=yes --default-suppressions=no --quiet");
    valgrind.arg(format!("--error-exitcode={FINDING}"));
    valgrind.arg(shell::target("checks").join("release").join(program));
    valgrind
}

/// The program leaks the outputs of `count` operations when asked to.
fn catch_planted_leaks(program: &str, arguments: &[&str], count: usize) -> Result<()> {
    for (plant, message) in [
        ("branch", "Conditional jump"),
        ("index", "Use of uninitialised value"),
    ] {
        let output = valgrind(program)
            .args(arguments)
            .arg(format!("--plant-{plant}"))
            .output()?;
        let log = String::from_utf8_lossy(&output.stderr);
        let in_plant = log.matches(&format!("plant::{plant}")).count();
        let caught =
            output.status.code() == Some(FINDING) && log.contains(message) && in_plant == count;
        ensure!(
            caught,
            "{program} {arguments:?}: Memcheck did not report {count} planted leaks by {plant}:\n{log}"
        );
    }
    Ok(())
}
