//! Keccak-f[1600] on bit-interleaved lanes, with lazy rotations (Adomnicai, 2023).
//!
//! A lane is two words, its even and its odd bits, so rotating it rotates each word. No rotation is
//! ever done by itself: a word is stored short of a known *pending* rotation, which the next
//! instruction that reads it applies for free. Rounds go back and forth between two states.

use std::iter::successors;

use crate::rho::rho;

/// Three of theta's ten words, then the next round constant's address and the last one's.
pub const LOCALS: usize = 5;
const CONSTANT: usize = 12;
const STATE_LEN: isize = 200;
/// Theta's words are made in r1 to r10. These five hold a row for chi, and displace three of them.
const ROW: [&str; 5] = ["r8", "r9", "r10", "r11", "r12"];

/// What FIPS 202's iota adds in `round`: seven bits from a shift register.
fn iota(round: usize) -> u64 {
    let states = successors(Some(1_u64), |state| {
        Some((state << 1) ^ ((state >> 7) * 0x171))
    });
    let bits = (0..7).zip(states.skip(7 * round));
    bits.map(|(j, state)| (state & 1) << ((1 << j) - 1)).sum()
}

/// The word that rho and pi bring to half `half` of lane (x, y), and how far they rotate it left.
fn source(x: usize, y: usize, half: usize) -> (usize, u32) {
    let lane = (x + 3 * y) % 5 + 5 * x;
    let rotation = rho(lane);
    (
        2 * lane + (half ^ (rotation % 2) as usize),
        (rotation + 1 - half as u32) / 2 % 32,
    )
}

/// How far each stored word has yet to be rotated left.
pub fn pending() -> Vec<u32> {
    (0..50)
        .map(|word| source(word / 2 % 5, word / 10, word % 2).1)
        .collect()
}

/// An operand that is `register` rotated left.
fn rotated(register: &str, left: u32) -> String {
    match left % 32 {
        0 => register.into(),
        left => format!("{register}, ror #{}", 32 - left),
    }
}

/// r0: the state, followed by room for another.
pub fn permute() -> String {
    let mut code = String::new();
    emit!(code, "b 2f", ".p2align 2", "1:");
    for constant in (0..24).map(iota) {
        let half = |half: usize| {
            (0..32)
                .map(|i| (constant >> (2 * i + half) & 1) << i)
                .sum::<u64>()
        };
        let (even, odd) = (half(0), half(1));
        emit!(code, ".word {even:#x}, {odd:#x}");
    }
    emit!(
        code,
        "2:",
        "adr r1, 1b",
        "add r2, r1, #24 * 8",
        "strd r1, r2, [sp, #{CONSTANT}]",
        "3:"
    );
    round(&mut code, 0);
    round(&mut code, 1);
    emit!(
        code,
        "ldrd r1, r2, [sp, #{CONSTANT}]",
        "adds r1, #16",
        "str r1, [sp, #{CONSTANT}]"
    );
    emit!(code, "cmp r1, r2", "bne 3b");
    code
}

/// A round from state number `from` to the other.
fn round(code: &mut String, from: usize) {
    let pending = pending();
    // Summing the columns moves r0 to the end of the state that is read, which after the first
    // round is where the second begins.
    theta(code, &pending);
    if from == 1 {
        emit!(code, "sub r0, #2 * {STATE_LEN}");
    }
    let read = if from == 0 { -STATE_LEN } else { STATE_LEN };

    for (y, half) in (0..5).flat_map(|y| [(y, 0), (y, 1)]) {
        for (x, register) in ROW.iter().enumerate() {
            let word = source(x, y, half).0;
            let (offset, value) = (read + 4 * word as isize, rotated(register, pending[word]));
            emit!(code, "ldr {register}, [r0, #{offset}]");
            let theta = (word + 8) % 10 + 1;
            match theta.checked_sub(8).map(|slot| 4 * slot) {
                Some(slot) => emit!(code, "ldr lr, [sp, #{slot}]", "eor {register}, lr, {value}"),
                None => emit!(code, "eor {register}, r{theta}, {value}"),
            }
        }
        for x in (0..5).rev() {
            let [(a, turn_a), (b, turn_b), (c, turn_c)] =
                [x, (x + 1) % 5, (x + 2) % 5].map(|x| (ROW[x], source(x, y, half).1));
            let (b, term) = (
                rotated(b, 32 + turn_b - turn_c),
                rotated("lr", 32 + turn_c - turn_a),
            );
            emit!(code, "bic lr, {c}, {b}", "eor lr, {a}, {term}");
            if (x, y) == (0, 0) {
                let offset = 8 * from + 4 * half;
                emit!(
                    code,
                    "ldr r12, [sp, #{CONSTANT}]",
                    "ldr r12, [r12, #{offset}]",
                    "eor lr, r12"
                );
            }
            let offset = 4 * (10 * y + 2 * x + half);
            emit!(code, "str lr, [r0, #{offset}]");
        }
    }
}

/// Leaves in r1 to r10 what theta adds to each half of columns 1, 2, 3, 4 and 0, and the last
/// three at sp too.
fn theta(code: &mut String, pending: &[u32]) {
    emit!(code, "ldm r0!, {{r1-r10}}");
    for (register, right) in (1..).zip(pending[..10].iter().map(|left| (32 - left) % 32)) {
        if right != 0 {
            emit!(code, "ror r{register}, r{register}, #{right}");
        }
    }
    for first in (10..50).step_by(3) {
        let registers = &["r11", "r12", "lr"][..(50 - first).min(3)];
        match registers.join(", ") {
            list if registers.len() > 1 => emit!(code, "ldm r0!, {{{list}}}"),
            one => emit!(code, "ldr {one}, [r0], #4"),
        }
        for (register, word) in registers.iter().zip(first..) {
            let (sum, value) = (word % 10 + 1, rotated(register, pending[word]));
            emit!(code, "eor r{sum}, r{sum}, {value}");
        }
    }

    // Each sum becomes the word of the column to its right, by adding the sum two further on. That
    // is one cycle through all ten, so only the first needs a copy.
    emit!(code, "mov lr, r1");
    for step in 0..10 {
        let register = |step: usize| 2 * (2 * step % 5) + step % 2 + 1;
        let next = if step == 9 {
            "lr".into()
        } else {
            format!("r{}", register(step + 1))
        };
        let (sum, next) = (register(step), rotated(&next, 1 - step as u32 % 2));
        emit!(code, "eor r{sum}, r{sum}, {next}");
    }
    emit!(code, "stm sp, {{r8-r10}}");
}
