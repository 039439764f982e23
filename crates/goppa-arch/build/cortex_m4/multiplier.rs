//! The bitsliced Hankel multiplier of `goppa-mceliece`, in its three block products.
//!
//! Seven sums stay in registers. Four planes of the operand at a time meet each antidiagonal.

use std::ops::Range;

const SUMS: [&str; 7] = ["r4", "r5", "r6", "r7", "r8", "r9", "r10"];
const OPERANDS: [&str; 4] = ["r0", "r1", "r3", "r11"];
/// Words for each block in the prepared operand.
const DIAGONALS: usize = 13;
/// Where the first two arguments are, above the six words that keep the shared product.
const SUM: usize = 24;
const OPERAND: usize = 28;

/// r0: the sum, r1: the operand, r2: the prepared operand.
pub fn add_scaled(m: usize) -> String {
    let (side, rest) = (m.div_ceil(2), m / 2);
    let exponents: &[usize] = if m == 12 { &[3] } else { &[1, 3, 4] };
    let mut code = String::new();

    block_product(&mut code, 0, side, 0, Some(side..m));
    emit!(code, "stm sp, {{r4-r9}}");
    block_product(&mut code, 1, side, 0, None);
    // These are the top planes, in falling order.
    add_to_sum(&mut code, rest..m);

    // The lower planes start from the shared product and the upper ones' feedback.
    for i in (0..rest).rev() {
        let (sum, offset) = (SUMS[i], 4 * i);
        emit!(code, "ldr {sum}, [sp, #{offset}]");
        for upper in exponents
            .iter()
            .filter_map(|exponent| (side + i + exponent).checked_sub(m))
        {
            let upper = SUMS[upper];
            emit!(code, "eor {sum}, {upper}");
        }
    }
    block_product(&mut code, 2, rest, side, None);
    add_to_sum(&mut code, 0..rest);
    code
}

/// Adds the sum to the operand, which with [`add_scaled`] before or after it makes a butterfly.
pub fn add_back(m: usize) -> String {
    let mut code = String::new();
    emit!(code, "ldrd r0, r1, [sp, #{SUM}]");
    for count in [5, 4, m - 9] {
        let (last_sum, last_operand) = (2 + count, 7 + count);
        emit!(
            code,
            "ldm r0!, {{r3-r{last_sum}}}",
            "ldm r1, {{r8-r{last_operand}}}"
        );
        for (sum, operand) in (3..=last_sum).zip(8..) {
            emit!(code, "eor r{sum}, r{operand}");
        }
        emit!(code, "stm r1!, {{r3-r{last_sum}}}");
    }
    code
}

/// Adds block number `block` times `side` planes of the operand, from plane `first`, to the sums.
/// The first product sets them instead, and takes the planes `also` into its operand.
fn block_product(
    code: &mut String,
    block: usize,
    side: usize,
    first: usize,
    also: Option<Range<usize>>,
) {
    let mut is_set = [block > 0; 7];
    for start in (0..side).step_by(OPERANDS.len()) {
        let operands = &OPERANDS[..(side - start).min(OPERANDS.len())];
        emit!(code, "ldr lr, [sp, #{OPERAND}]");
        transfer(code, "ldr", operands, first + start);
        for (operand, plane) in operands
            .iter()
            .zip(also.clone().into_iter().flatten().skip(start))
        {
            let offset = 4 * plane;
            emit!(code, "ldr r12, [lr, #{offset}]", "eor {operand}, r12");
        }

        for diagonal in start..start + operands.len() + side - 1 {
            let offset = 4 * (block * DIAGONALS + diagonal);
            emit!(code, "ldr r12, [r2, #{offset}]");
            for (operand, column) in operands.iter().zip(start..) {
                let Some(row) = diagonal.checked_sub(column).filter(|&row| row < side) else {
                    continue;
                };
                let sum = SUMS[row];
                if std::mem::replace(&mut is_set[row], true) {
                    emit!(code, "and lr, r12, {operand}", "eor {sum}, lr");
                } else {
                    emit!(code, "and {sum}, r12, {operand}");
                }
            }
        }
    }
}

/// Adds the sums to these planes of the first argument, the first to the last.
fn add_to_sum(code: &mut String, planes: Range<usize>) {
    emit!(code, "ldr lr, [sp, #{SUM}]");
    for start in planes.clone().step_by(OPERANDS.len()) {
        let registers = &OPERANDS[..(planes.end - start).min(OPERANDS.len())];
        transfer(code, "ldr", registers, start);
        for (register, plane) in registers.iter().zip(start..) {
            let sum = SUMS[planes.end - 1 - plane];
            emit!(code, "eor {register}, {sum}");
        }
        transfer(code, "str", registers, start);
    }
}

/// Loads or stores consecutive words, from word `first` after lr.
fn transfer(code: &mut String, instruction: &str, registers: &[&str], first: usize) {
    for (pair, offset) in registers.chunks(2).zip((4 * first..).step_by(8)) {
        let (suffix, list) = (if pair.len() == 2 { "d" } else { "" }, pair.join(", "));
        emit!(code, "{instruction}{suffix} {list}, [lr, #{offset}]");
    }
}
