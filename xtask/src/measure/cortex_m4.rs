//! Instructions, RAM and code size on an emulated Cortex-M4, beside Chen and Chou's, and on the other
//! microcontrollers.

use std::fs;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::{Figures, Report, add_recorded, passes, under};
use crate::cross::Toolchain;
use crate::firmware::cpu::{Cpu, TUNED};
use crate::firmware::harness::{Call, Harness, Operation, Outcome};
use crate::firmware::{Library, answers::Answers, prefix, thumb};
use crate::qemu::{self, Detail};
use crate::sets::{self, SIZES};
use crate::shell;

/// Chen and Chou's code at each size, built by gcc 12 at -O3 and run on the same emulated board with
/// the key in RAM.
#[rustfmt::skip]
const CHEN_CHOU: [(&str, [u64; 5]); 7] = [
    ("keygen.instructions", [850_136_552, 2_706_915_530, 5_096_443_911, 5_985_886_169, 5_859_623_140]),
    ("encap.instructions", [341_920, 617_864, 2_043_459, 2_150_521, 2_585_957]),
    ("decap.instructions", [1_813_746, 4_417_086, 5_121_569, 4_927_673, 5_176_646]),
    ("keygen.ram_bytes", [169_780, 398_832, 580_680, 510_280, 587_512]),
    ("encap.ram_bytes", [1_416, 2_000, 3_992, 3_944, 4_112]),
    ("decap.ram_bytes", [18_496, 34_952, 35_712, 35_760, 36_088]),
    ("all.code_bytes", [101_464, 78_496, 90_528, 76_704, 90_528]),
];

#[derive(clap::Args)]
pub struct Options {
    /// Measure only the sets whose names contain this (may be repeated)
    #[arg(long)]
    size: Vec<String>,
    /// Measure only this CPU (may be repeated)
    #[arg(long)]
    cpu: Vec<String>,
    /// Measure only this (may be repeated)
    #[arg(long)]
    operation: Vec<Subject>,
    /// Also list instructions by function, and the stack used apart from the wipe
    #[arg(long, conflicts_with = "json")]
    profile: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Subject {
    Keygen,
    Encap,
    Decap,
    /// Key generation into flash
    KeygenFlash,
    /// Encapsulation through the flash driver's `read`
    EncapFlash,
    /// Encapsulation from a stream
    EncapStream,
    /// FrodoKEM's decapsulation in its largest workspace
    DecapFastest,
}

impl Subject {
    /// Its name in the figures' keys, and the harness's call.
    fn parts(self) -> (&'static str, Operation) {
        match self {
            Self::Keygen => ("keygen", Operation::Keygen),
            Self::Encap => ("encap", Operation::Encap),
            Self::Decap => ("decap", Operation::Decap),
            Self::KeygenFlash => ("keygen_flash", Operation::KeygenToFlash),
            Self::EncapFlash => ("encap_flash", Operation::EncapFromFlash),
            Self::EncapStream => ("encap_stream", Operation::EncapFromStream),
            Self::DecapFastest => ("decap_fastest", Operation::DecapFastest),
        }
    }

    fn applies(self, cpu: Cpu, set: &str) -> bool {
        match self {
            Self::Keygen | Self::Encap | Self::Decap => true,
            _ => cpu.name == TUNED && (self == Self::DecapFastest) == set.contains("Frodo"),
        }
    }
}

/// The sampling attempts of an encapsulation at each size. Chen and Chou's figure is a median, so ours
/// has the median number, as the chance of success gives it: 0.56, 0.36, 0.29, 0.36 and 0.37.
const MEDIAN_ATTEMPTS: [usize; 5] = [1, 2, 2, 2, 2];

pub fn measure(options: &Options) -> Result<Report> {
    let mut figures = Figures::new();
    let cpus = options.cpu.iter().map(|name| Ok(Cpu::named(name)?.name));
    let cpus = cpus.collect::<Result<Vec<_>>>()?;
    for cpu in Cpu::all().filter(|cpu| passes(&cpus, &cpu.name)) {
        let (mceliece, frodo) = match cpu.name {
            TUNED => (&SIZES[..], &[640, 976, 1344][..]),
            _ => (&SIZES[..1], &[640][..]),
        };
        let mut all = [
            sets::names(mceliece, &["pcf"]),
            sets::frodo_names(&[""], frodo),
        ]
        .concat();
        all.retain(|set| options.size.is_empty() || options.size.iter().any(|it| set.contains(it)));
        for set in &all {
            // A library of one set, as Chen and Chou's is, has less code.
            let library = Library::build(cpu, "release", set)?;
            let found = under(
                set,
                measure_set(&library, set, options).context(set.clone())?,
            );
            figures.extend(if cpu.name == TUNED {
                found
            } else {
                under(cpu.name, found)
            });
        }
    }
    for (key, by_size) in CHEN_CHOU {
        for (size, theirs) in SIZES.iter().zip(by_size) {
            let key = format!("mceliece{size}pcf.{key}");
            add_recorded(&mut figures, &key, "chen_chou", theirs as f64);
        }
    }
    let rustc = Toolchain::for_target(Cpu::named(TUNED)?.target)?.version()?;
    let nature = format!("Emulated counts, built by {rustc}. A ratio is theirs over ours.");
    Ok(Report(figures, nature))
}

fn measure_set(library: &Library, set: &str, options: &Options) -> Result<Figures> {
    let (answers, harness) = (Answers::for_set(set)?, Harness::new(library, set)?);
    let (mut figures, cpu) = (Figures::new(), library.cpu);
    let mut record =
        |name: &str, unit: &str, value: f64| figures.insert(format!("{name}.{unit}"), value);
    let functions =
        ["generate", "encapsulate", "decapsulate"].map(|name| format!("{}_{name}", prefix(set)));
    let functions = functions.each_ref().map(String::as_str);
    let code_bytes = |functions: &[&str]| {
        library
            .footprint(functions)
            .map(|it| it.code_and_tables as f64)
    };
    record("all", "code_bytes", code_bytes(&functions)?);
    if cpu.name == TUNED {
        for (name, function) in ["keygen", "encap", "decap"].iter().zip(functions) {
            record(name, "code_bytes", code_bytes(&[function])?);
        }
    }

    let size = SIZES.iter().position(|size| set.contains(size));
    let attempts = size.map_or(1, |size| MEDIAN_ATTEMPTS[size]);
    let mut in_ram = None;
    for subject in Subject::value_variants() {
        if !passes(&options.operation, subject) || !subject.applies(cpu, set) {
            continue;
        }
        let (name, operation) = subject.parts();
        let (call, outcome) = run(&harness, operation, &answers, attempts).context(name)?;
        let profile = qemu::profile(&outcome.region, &harness.image).into_iter();
        let own = profile.filter(|(_, _, function)| !function.starts_with("driver_"));
        let count = own.map(|(count, ..)| count as f64).sum();
        record(name, "instructions", count);
        record(name, "ram_bytes", outcome.stack.len() as f64);
        if options.profile {
            print_profile(&harness, &format!("{set}.{name}"), &call, &outcome)?;
        }
        match (subject, in_ram) {
            _ if cpu.name != TUNED => continue,
            (Subject::Encap, _) if size.is_some() => {
                let (_, longer) = run(&harness, operation, &answers, attempts + 1)?;
                record(name, "attempts", attempts as f64);
                record(
                    name,
                    "attempt_instructions",
                    longer.region.instructions as f64 - count,
                );
                in_ram = Some(count);
            }
            (Subject::EncapFlash | Subject::EncapStream, Some(in_ram)) => {
                record(name, "over_ram", count / in_ram);
                continue;
            }
            _ => {}
        }
        let mix = thumb::mix(&outcome.region, &harness.image)?;
        for (unit, value) in [
            ("taken_branches", outcome.region.taken_branches),
            ("loads", mix.loads),
            ("stores", mix.stores),
            ("words_loaded", mix.words_loaded),
            ("words_stored", mix.words_stored),
        ] {
            record(name, unit, value as f64);
        }
    }
    Ok(figures)
}

/// Makes the call that measures `operation`, and holds its result to the host's.
fn run<'a>(
    harness: &Harness,
    operation: Operation,
    answers: &'a Answers,
    attempts: usize,
) -> Result<(Call<'a>, Outcome)> {
    let (key, sent) = (&answers.keys[0], &answers.encapsulations[0]);
    let call = match operation {
        Operation::Keygen | Operation::KeygenToFlash => operation.with_seed(&key.seed),
        Operation::Decap | Operation::DecapFastest => {
            operation.with_ciphertext(&key.secret, &sent.ciphertext)
        }
        _ => {
            let failed = answers
                .encapsulations
                .iter()
                .flat_map(|each| each.attempts.iter().rev().skip(1));
            let tape = failed
                .take(attempts - 1)
                .chain(sent.attempts.last())
                .cloned();
            operation.with_attempts(&key.public, &Vec::from_iter(tape))
        }
    };
    let outcome = harness
        .run(std::slice::from_ref(&call), Detail::Blocks)?
        .remove(0);
    ensure!(
        outcome.tape_used == call.tape.len(),
        "another number of attempts was made"
    );
    match operation {
        Operation::Keygen | Operation::KeygenToFlash => outcome.expect_key(key)?,
        _ => outcome.expect_encapsulation(sent)?,
    }
    Ok((call, outcome))
}

fn print_profile(harness: &Harness, title: &str, call: &Call, outcome: &Outcome) -> Result<()> {
    let kept = shell::target("firmware").join(format!("{title}.elf"));
    fs::copy(harness.program(), &kept)?;
    let total = outcome.region.instructions;
    println!("{title}: {total} instructions, in {}", kept.display());
    for (count, address, function) in qemu::profile(&outcome.region, &harness.image) {
        let share = 100.0 * count as f64 / total as f64;
        println!("{count:>12} {share:>5.1}% {address:#07x} {function}");
    }
    let unwiped = &harness.run_unwiped(std::slice::from_ref(call))?[0];
    println!(
        "stack with the workspace: {} bytes, or {} without the wipe\n",
        outcome.stack.len(),
        unwiped.stack.len()
    );
    Ok(())
}
