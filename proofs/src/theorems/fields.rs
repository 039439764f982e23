//! The fields' arithmetic, in software and in the RTL, and the linear algebra on top of it.

use super::*;
use crate::{faults::in_code, machines::netlist::Netlist};

/// Multiplying, multiplying and adding, squaring, and finding zeros.
pub fn products(on: Machine, m: usize) -> Verdict {
    let [a, b, c, blank] = [m * on.bits; 4].map(inputs);
    let after = on.run(Products, [m, 0, 0], [&a, &b, &c, &blank, &blank]);
    let [product, _, sum, square, found] = after.map(|it| unsliced(&it, m, on.bits));
    let [a, b, c] = [a, b, c].map(|it| unsliced(&it, m, on.bits));
    (0..on.bits).try_for_each(|i| {
        let ours = [&product[i][..], &xor(&sum[i], &c[i]), &square[i]].concat();
        let expected = [&b[i], &b[i], &a[i]].map(|factor| times(&a[i], factor));
        by_normal_form(&xor(&ours, &expected.concat()))?;
        by_table(&[found[i][0] ^ !any(&a[i])])
    })
}

pub fn inverses(on: Machine, m: usize) -> Verdict {
    let a = inputs(m * on.bits);
    let [inverse] = on.run(Inverse, [m, 0, 0], [&a]);
    let [a, inverse] = [a, inverse].map(|it| unsliced(&it, m, on.bits));
    (0..on.bits).try_for_each(|i| by_table(&inversion_errors(&a[i], &inverse[i])))
}

/// Multiplying, inverting and squaring one element.
pub fn scalars(on: Machine, m: usize) -> Verdict {
    let [a, b] = [(); 2].map(|()| slots(1, m, 16));
    let [inverse, square] = on.run(ScalarInverse, [m, 0, 0], [&a, &b]);
    let [product, _] = on.run(ScalarProduct, [m, 0, 0], [&a, &b]);
    let a_times = |b: &Word| field(&times(&a[..m], &b[..m]), 0, 16);
    by_table(&inversion_errors(&a[..m], &inverse[..m]))?;
    by_table(&[&inverse[m..], &xor(&square, &a_times(&a))].concat())?;
    by_table(&xor(&product, &a_times(&b)))
}

/// `goppa_gf_mul`, `goppa_gf_linear` as a squarer, and `goppa_gf_inverse` without and with its
/// last squaring. The inverter gets a new element in every cycle.
pub fn hardware(modules: &[serde_json::Value], which: usize) -> Verdict {
    let module = &mut Netlist::new(&modules[which]);
    let mut port = |name: &str, age: usize| in_code(|| module.port(name, age));
    if which < 2 {
        let names = [["a_i", "b_i", "product_o"], ["x_i", "x_i", "image_o"]][which];
        let [a, b, product] = names.map(|name| port(name, 0));
        return by_normal_form(&xor(&product, &times(&a, &b)));
    }
    let inverse = port("inverse_o", 0);
    let x = port("x_i", if inverse.len() == 12 { 11 } else { 9 });
    let inverted = if which == 3 { times(&x, &x) } else { x };
    by_table(&inversion_errors(&inverted, &inverse))
}

/// The value at position j is the sum of f_i a^i, where a is j with its bits reversed. Transposed,
/// sum i is that of v_j a^i. What the results' places hold beforehand must not matter.
pub fn fft(on: Machine, m: usize, count: usize, is_transposed: bool) -> Verdict {
    let (values, short) = if is_transposed {
        let (values, rubbish) = (inputs(m << m), inputs(16 * count));
        let [_, sums] = on.run(PowerSums, [m, count, 0], [&values, &rubbish]);
        linear::is_linear(&sums, &values).map(|()| (values, sums))?
    } else {
        let (f, rubbish) = (slots(count, m, 16), inputs(m << m));
        let [values, _] = on.run(Evaluate, [m, count, 0], [&rubbish, &f]);
        linear::is_linear(&values, &f).map(|()| (values, f))?
    };

    // The columns and the rows of the matrices that multiply by each element.
    let column = |e, c: usize| known(&times(&constant(e, m), &constant(1 << c, m))).unwrap();
    let columns = Vec::from_iter((0..m << m).map(|i| column(i / m, i % m)));
    let row = |e: usize, b: usize| (0..m).map(|c| (columns[e * m + c] >> b & 1) << c).sum();
    let rows = Vec::from_iter((0..m << m).map(|i| row(i / m, i % m)));
    let lines = if is_transposed { &columns } else { &rows };

    let (values, mut powers) = (unsliced(&values, m, on.bits), vec![1; 1 << m]);
    for words in short.chunks(256) {
        let tiles = linear::flow(words, !is_transposed);
        for (position, (value, power)) in values.iter().zip(&mut powers).enumerate() {
            for (i, word) in words.chunks(16).enumerate() {
                for (b, &bit) in value.iter().enumerate() {
                    let wrong = usize::from(tiles[bit.gate()][i]) ^ lines[*power * m + b];
                    if let Some(c) = wrong.checked_ilog2() {
                        let input = if is_transposed { bit } else { word[c as usize] };
                        return Err(vec![input.gate()]);
                    }
                }
                let terms = (0..m).filter(|c| position >> (m - 1 - c) & 1 == 1);
                *power = terms.fold(0, |sum, c| sum ^ columns[*power * m + c]);
            }
        }
    }
    Ok(())
}

/// Bits into planes and back, and the bytes of a matrix's tiles.
pub fn transpositions(on: Machine, m: usize) -> Verdict {
    let (elements, planes) = (slots(on.bits, m, 16), inputs(m * on.bits));
    let blank = zeros(planes.len());
    let [sliced, _, read] = on.run(Slicing, [m, 0, 0], [&blank, &planes, &elements]);
    for (planes, words) in [(sliced, elements), (planes, read)] {
        let elements = unsliced(&planes, m, on.bits);
        let widened = pieces(on.bits, 1, |i| field(&elements[i], 0, 16));
        by_sat(&xor(&widened, &words))?;
    }

    let (bytes, height) = (on.bits / 8, 3);
    let strips = inputs(bytes * height * on.bits);
    let [rows] = on.run(Tiles, [m, height, 0], [&strips]);
    let moved = (0..strips.len()).map(|i| {
        let (strip, row) = (i / 8 / (height * bytes), i / 8 % (height * bytes));
        rows[(row % bytes * height + row / bytes) * on.bits + 8 * strip + i % 8]
    });
    by_sat(&xor(&Word::from_iter(moved), &strips))
}

/// `strips += panel * picked`, for four strips of seven vectors, which takes every loop.
pub fn matrix_product(on: Machine) -> Verdict {
    let len = 7 * on.bits;
    let [strips, panel, picked] = [4 * len, 2 * len, 4 * 128].map(inputs);
    let [sums, ..] = on.run(MatrixProduct, [12, 7, 4], [&strips, &panel, &picked]);
    (0..strips.len()).try_for_each(|i| {
        let (row, column) = (&panel[i % len / 8 * 8..], &picked[i / len * 128 + i % 8..]);
        let term = |k: usize| row[k / 8 * len + k % 8] & column[8 * k];
        by_normal_form(&[(0..16).fold(strips[i] ^ sums[i], |sum, k| sum ^ term(k))])
    })
}
