//! A step of Berlekamp-Massey, and the tests that accept or reject a ciphertext.

use super::*;

/// Step `number` from any state, with any `scale` for the previous row. A machine that does not
/// divide also scales the current row, by the previous discrepancy.
pub fn step(on: Machine, [m, t, number]: [usize; 3], divides: bool) -> Verdict {
    let n = (2 * t).next_multiple_of(on.bits);
    let (length, scalars, rows) = (slots(1, 8, 32), slots(4, m, 16), inputs(2 * m * n));
    let kernel = if divides { Step } else { StepWithoutDivision };
    let before = [&length, &scalars, &rows];
    let [new_length, new_scalars, new_rows] = on.run(kernel, [m, t, number], before);
    let [discrepancy, divisor, scale] = [0, 1, 2].map(|i| &scalars[16 * i..][..m]);
    let [mut rows, new_rows] = [rows, new_rows].map(|it| unsliced(&it, m, on.bits));
    let (current, previous) = rows.split_at_mut(n);
    previous[n - 1 - number] = zeros(m);
    let new_current = [&[new_scalars[..m].to_vec()], &new_rows[..n]].concat();

    let count = constant(number + 1, 32);
    let grows = any(discrepancy) & below(&field(&length, -1, 32), &count);
    let grown = subtract(&count, &length);
    let mut errors = xor(&new_length, &select(grows, &grown, &length));
    let kept = select(grows, if divides { discrepancy } else { scale }, divisor);
    errors.extend(xor(
        &new_scalars[m..32],
        &field(&kept, m as isize - 16, 32 - m),
    ));
    if number <= t {
        let top = select(any(&length), &zeros(m), discrepancy);
        errors.extend(xor(&new_current[n], &top));
    }
    let factor = if divides { &constant(1, m) } else { divisor };
    for i in 0..n.min(n + t - number) {
        let sum = xor(&times(&current[i], factor), &times(&previous[i], scale));
        by_normal_form(&xor(&new_current[i], &sum))?;
        let kept = select(grows, &current[i], &previous[i]);
        errors.extend(xor(&new_rows[n + i], &kept));
    }
    by_sat(&errors)
}

/// Whether `power_sums_vanish` says that the first t power sums are all 0. `power_sums` has its
/// own proof for that count.
pub fn validity(on: Machine, m: usize, t: usize) -> Verdict {
    let values = inputs(m << m);
    let [_, mask] = on.run(Vanish, [m, t, 0], [&values, &zeros(32)]);
    let [_, sums] = on.run(PowerSums, [m, t, 0], [&values, &zeros(16 * t)]);
    by_sat(&xor(&mask, &[mask[0]; 32]))?;
    linear::is_zero_test(mask[0], &sums, &values)
}

pub fn weight(on: Machine, len: usize) -> Verdict {
    let bytes = inputs(8 * len);
    let [_, weight] = on.run(Weight, [12, len, 0], [&bytes, &zeros(32)]);
    by_sat(&xor(&weight, &ones(&bytes)))
}

/// The comparisons that all secret conditions come from.
pub fn masks(on: Machine) -> Verdict {
    let [a, b, x, y] = [32, 32, 56, 56].map(inputs);
    let [_, _, ours, ..] = on.run(Masks, [12, 0, 0], [&a, &b, &zeros(128), &x, &y]);
    let [zero, same, all_same] = [!any(&a), equal(&a, &b), equal(&x, &y)].map(|it| vec![it; 32]);
    let least = select(below(&a[1..], &b[1..]), &a, &b);
    by_sat(&xor(&ours, &[zero, same, least, all_same].concat()))
}
