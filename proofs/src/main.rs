//! Proves the kernels for all inputs, and shows that each proof can fail. See `docs/proofs.md`.
//!
//!     goppa-proofs quick|full FOLDER [WORD]
//!
//! The folder has the RISC-V program `kernels` and the RTL's `netlists.json`. A word chooses the
//! proofs with it in their names.

mod circuit;
mod faults;
mod machines;
mod provers;
mod theorems;
mod words;

#[allow(dead_code)]
#[path = "../../crates/goppa-arch/build/cortex_m4/mod.rs"]
mod cortex_m4;
#[path = "../../crates/goppa-arch/build/rho.rs"]
mod rho;

use std::{env, fs, path::Path, process::ExitCode, sync::Mutex, thread, time::Instant};

use goppa_arch::Cpu;
use serde_json::Value;

use faults::Fault::{self, *};
use machines::Machine;
use provers::Verdict;
use theorems::{decoding, fields, frodo, networks, primitives};

struct Proof<'a> {
    name: String,
    /// What is planted in it. Code that only moves bits gets a swap instead.
    fault: Fault,
    run: Box<dyn Fn() -> Verdict + Send + 'a>,
}

fn proofs<'a>(is_full: bool, program: &'a [u8], netlists: &'a [Value]) -> Vec<Proof<'a>> {
    let (mut all, riscv) = (Vec::new(), Machine::compiled(program));
    macro_rules! prove {
        ($($fault:ident $name:literal: $proof:expr;)*) => {{$(
            let run = Box::new(move || $proof);
            all.push(Proof { name: format!($name), fault: $fault, run });
        )*}};
    }
    let codes = [(12, 64), (13, 119), (13, 96), (13, 128)];

    for on @ Machine { name, bits, .. } in [riscv].into_iter().chain(Machine::GENERIC) {
        for m in [12, 13] {
            prove! {
                DroppedTerm "{name}: products, m = {m}": fields::products(on, m);
                DroppedTerm "{name}: inverses, m = {m}": fields::inverses(on, m);
                DroppedTerm "{name}: transpositions, m = {m}": fields::transpositions(on, m);
            }
        }
        // In the quick tier, two machines take the large kernels in the larger field too.
        let has_both = ["Cortex-M4", "256-bit shuffles"].contains(&name);
        let codes = &codes[..if is_full {
            4
        } else {
            1 + usize::from(has_both)
        }];
        for &(m, t) in codes {
            prove! {
                WrongConstant "{name}: FFT, t = {t}": fields::fft(on, m, t + 1, false);
                WrongConstant "{name}: transposed FFT, t = {t}": fields::fft(on, m, 2 * t, true);
            }
        }
        if name != "Cortex-M4" {
            prove! { DroppedTerm "{name}: matrix product": fields::matrix_product(on); }
        }
        // Its compiled exchanges hide from the solver that they only move bits.
        if name == riscv.name {
            continue;
        }
        for &(m, _) in codes.iter().take(2) {
            prove! {
                Swap "{name}: Benes forward, m = {m}": networks::benes(on, m, false);
                Swap "{name}: Benes backward, m = {m}": networks::benes(on, m, true);
            }
        }
        let longest = if is_full { 128 } else { 64 };
        for (len, sides) in [(longest, 1), (16, 1 + usize::from(bits > 32))] {
            prove! {
                Swap "{name}: sorting {len} keys": networks::sort(on, len, 1, sides);
                Swap "{name}: sorting {len} pairs": networks::sort(on, len, 2, sides);
            }
        }
    }

    for &(m, t) in &codes[..if is_full { 4 } else { 1 }] {
        prove! {
            WrongConstant "RISC-V: transposed FFT of {t} sums": fields::fft(riscv, m, t, true);
            DroppedTerm "RISC-V: validity test, t = {t}": decoding::validity(riscv, m, t);
        }
    }
    // The first and the last step, and those at which a row ends in a new block.
    let steps = [(64, 0), (16, 17), (119, 32), (119, 120), (119, 237)];
    for &(t, i) in &steps[..if is_full { 5 } else { 2 }] {
        let m = if t == 64 { 12 } else { 13 };
        prove! {
            DroppedTerm "RISC-V: Berlekamp-Massey's step {i}, t = {t}": decoding::step(riscv, [m, t, i], true);
            DroppedTerm "RISC-V: that step {i} without division": decoding::step(riscv, [m, t, i], false);
        }
    }
    for (m, modules) in [12, 13].into_iter().zip(netlists.chunks(4)) {
        prove! {
            DroppedTerm "RISC-V: scalars, m = {m}": fields::scalars(riscv, m);
            DroppedTerm "RTL: multiplier, m = {m}": fields::hardware(modules, 0);
            DroppedTerm "RTL: squarer, m = {m}": fields::hardware(modules, 1);
            DroppedTerm "RTL: inverter, m = {m}": fields::hardware(modules, 2);
            DroppedTerm "RTL: squaring inverter, m = {m}": fields::hardware(modules, 3);
        }
    }
    prove! {
        WrongConstant "RISC-V: weight": decoding::weight(riscv, 8);
        WrongConstant "RISC-V: masks": decoding::masks(riscv);
        DroppedTerm "RISC-V: primitives": primitives::compiled(riscv);
    }
    for (size, n) in [640, 976, 1344].into_iter().enumerate() {
        prove! {
            DroppedTerm "RISC-V: FrodoKEM-{n}'s sampler": frodo::sampler(riscv, size);
            DroppedTerm "RISC-V: FrodoKEM-{n}'s encoding": frodo::encoding(riscv, size);
        }
    }
    let packing = move |size| frodo::packing(riscv, size);
    prove! { WrongConstant "RISC-V: FrodoKEM's packing": (0..3).try_for_each(packing); }
    for (cpu, name) in Cpu::all().map(|cpu| (cpu, cpu.backend())) {
        prove! { Swap "{name:?}: primitives, tested on this CPU": cpu.run(primitives::Native); }
    }
    all
}

impl Proof<'_> {
    /// Proves it, and then breaks it.
    fn check(&self) -> Result<String, String> {
        let attempt = |fault| {
            circuit::clear();
            faults::planting(fault, &self.run)
        };
        let (verdict, sites) = attempt(None);
        verdict.map_err(|ones| format!("it is false with only these inputs at 1: {ones:?}"))?;
        let has_site = sites[self.fault as usize] > 0;
        let fault = if has_site { self.fault } else { Swap };
        // A site may be one whose result is never used.
        let mut places = (1..=64).map(|i| sites[fault as usize] * (i * 43 % 101) / 101);
        let refuted = |site: usize| attempt(Some((fault, site))).0.err();
        let mut ones = places
            .find_map(refuted)
            .ok_or(format!("no {fault:?} breaks it"))?;
        let more = ones.drain(ones.len().min(4)..).count();
        Ok(format!(
            "{fault:?} breaks it with the inputs {ones:?} and {more} more at 1"
        ))
    }
}

fn main() -> ExitCode {
    let arguments = Vec::from_iter(env::args().skip(1));
    let [tier, folder, word @ ..] = &arguments[..] else {
        eprintln!("usage: goppa-proofs quick|full FOLDER [WORD]");
        return ExitCode::from(2);
    };
    let read = |name: &str| fs::read(Path::new(folder).join(name)).expect(name);
    let (program, netlists) = (read("kernels"), read("netlists.json"));
    let netlists: Vec<Value> = serde_json::from_slice(&netlists).unwrap();
    let mut chosen = proofs(tier == "full", &program, &netlists);
    chosen.retain(|proof| word.iter().all(|word| proof.name.contains(word)));
    let (count, queue) = (chosen.len(), Mutex::new(chosen.into_iter()));

    let next = || queue.lock().unwrap().next();
    let holds = |proof: &Proof| {
        let (start, outcome) = (Instant::now(), proof.check());
        let (name, seconds) = (&proof.name, start.elapsed().as_secs_f32());
        match &outcome {
            Ok(fault) => println!("{name}: holds ({seconds:.1} s). {fault}"),
            Err(error) => println!("{name}: FAILED: {error}"),
        }
        outcome.is_ok()
    };
    let work = || std::iter::from_fn(next).filter(holds).count();
    let held = thread::scope(|scope| {
        let other = scope.spawn(work);
        work() + other.join().unwrap()
    });
    println!("{held} of {count} hold");
    ExitCode::from(u8::from(held != count || count == 0))
}
