//! Writes Keccak-f[1600] on two states, with AArch64's SHA-3 instructions.
//!
//! A round takes all 32 vector registers, and the compiler would spill. Between rounds lane i is in
//! register i. The text is an `asm!` template, whose operands `src/backend/neon/mod.rs` gives.

use crate::rho::rho;

/// The registers of theta's column parities, and of what theta adds to each column. In this order each
/// of the latter takes a register that is no longer read.
const PARITY: [usize; 5] = [25, 26, 27, 28, 29];
const THETA: [(usize, usize); 5] = [(1, 30), (3, 27), (0, 29), (2, 26), (4, 25)];
/// The two that theta leaves free.
const SPARE: [usize; 2] = [28, 31];

pub fn permute() -> String {
    let each_lane = |operation: &str| {
        let access = |i| format!("{operation} q{i}, [{{state}}, #{}]", 16 * i);
        Vec::from_iter((0..25).map(access))
    };
    let repeat = ["cmp {constant}, {end}", "b.ne 2b"].map(String::from);
    let mut code = each_lane("ldr");
    code.push("2:".into());
    code.extend(
        [
            theta(),
            rho_and_pi(),
            chi_and_iota(),
            repeat.into(),
            each_lane("str"),
        ]
        .concat(),
    );
    code.join("\n")
}

/// An instruction on whole registers.
fn logic(name: &str, registers: &[usize]) -> String {
    let operands = Vec::from_iter(registers.iter().map(|number| format!("v{number}.16b")));
    format!("{name} {}", operands.join(", "))
}

fn theta() -> Vec<String> {
    let mut code = Vec::new();
    code.extend((0..5).map(|x| logic("eor3", &[PARITY[x], x, x + 5, x + 10])));
    code.extend((0..5).map(|x| logic("eor3", &[PARITY[x], PARITY[x], x + 15, x + 20])));
    for (x, to) in THETA {
        let (left, right) = (PARITY[(x + 4) % 5], PARITY[(x + 1) % 5]);
        code.push(format!("rax1 v{to}.2d, v{left}.2d, v{right}.2d"));
    }
    code
}

/// Where chi finds its input (x, y). It can overwrite the last three of a row, but needs the first two
/// until the end. So those wait in the next row's registers, and the last row's in the spare ones.
fn place(x: usize, y: usize) -> usize {
    match (x, y) {
        (0 | 1, 4) => SPARE[x],
        (0 | 1, _) => x + 5 * (y + 1),
        _ => x + 5 * y,
    }
}

/// Adds theta's sums, rotates each lane, and moves it. A lane goes once its place has been vacated.
fn rho_and_pi() -> Vec<String> {
    let (mut code, mut waiting) = (Vec::new(), Vec::from_iter(0..25));
    let target = |lane: usize| place(lane / 5, (2 * (lane % 5) + 3 * (lane / 5)) % 5);
    while !waiting.is_empty() {
        let is_ready = |&lane: &usize| target(lane) == lane || !waiting.contains(&target(lane));
        let ready = waiting.iter().position(is_ready);
        let lane = waiting.remove(ready.expect("no lanes wait for each other in a ring"));
        let to = target(lane);
        let (_, sum) = THETA.into_iter().find(|&(x, _)| x == lane % 5).unwrap();
        let right = (64 - rho(lane)) % 64;
        code.push(format!("xar v{to}.2d, v{lane}.2d, v{sum}.2d, #{right}"));
    }
    code
}

fn chi_and_iota() -> Vec<String> {
    let mut code = vec![format!(
        "ld1r {{{{v{}.2d}}}}, [{{constant}}], #8",
        PARITY[0]
    )];
    for (y, x) in (0..25).map(|lane| (lane / 5, lane % 5)) {
        let [own, next, last] = [0, 1, 2].map(|ahead| place((x + ahead) % 5, y));
        code.push(logic("bcax", &[x + 5 * y, own, last, next]));
    }
    code.push(logic("eor", &[0, 0, PARITY[0]]));
    code
}
