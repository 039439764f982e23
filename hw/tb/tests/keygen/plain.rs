//! The steps of the specification's key generation, by its own methods.

use goppa_hardware::{code::Size, field::Field};

/// All 2^m elements in the order that `words` gives them, unless two words are equal.
pub fn ordering(m: usize, words: &[u32]) -> Option<Vec<u16>> {
    let mut pairs: Vec<(u32, u16)> = words.iter().copied().zip(0..).collect();
    pairs.sort();
    let element = |&(_, index): &(u32, u16)| index.reverse_bits() >> (16 - m);
    let distinct = pairs.windows(2).all(|two| two[0].0 != two[1].0);
    distinct.then(|| pairs.iter().map(element).collect())
}

/// a b in GF(2^m)[y] / F(y).
pub fn product(size: Size, a: &[u16], b: &[u16]) -> Vec<u16> {
    let (field, t) = (size.field(), size.t);
    let tail: &[(usize, u16)] = match t {
        3 | 4 | 7 => &[(1, 1), (0, 1)],
        5 => &[(2, 1), (0, 1)],
        64 => &[(3, 1), (1, 1), (0, 2)],
        96 => &[(10, 1), (9, 1), (6, 1), (0, 1)],
        119 => &[(8, 1), (0, 1)],
        128 => &[(7, 1), (2, 1), (1, 1), (0, 1)],
        _ => panic!("no F(y) of degree {t}"),
    };
    let mut sum = vec![0; 2 * t - 1];
    for (i, j) in (0..t).flat_map(|i| (0..t).map(move |j| (i, j))) {
        sum[i + j] ^= field.multiply(a[i], b[j]);
    }
    for high in (t..2 * t - 1).rev() {
        for &(degree, coefficient) in tail {
            sum[high - t + degree] ^= field.multiply(sum[high], coefficient);
        }
    }
    sum[..t].to_vec()
}

/// What stands right of the identity once `rows` are reduced, unless their left part is singular.
fn systemize(field: Field, mut rows: Vec<Vec<u16>>) -> Option<Vec<Vec<u16>>> {
    let height = rows.len();
    for column in 0..height {
        let found = (column..height).find(|&row| rows[row][column] != 0)?;
        rows.swap(column, found);
        let inverse = field.invert(rows[column][column]);
        let scale = |&entry: &u16| field.multiply(entry, inverse);
        let pivot: Vec<u16> = rows[column].iter().map(scale).collect();
        for row in &mut rows {
            let factor = row[column];
            for (entry, &above) in row.iter_mut().zip(&pivot) {
                *entry ^= field.multiply(factor, above);
            }
        }
        rows[column] = pivot;
    }
    Some(rows.iter().map(|row| row[height..].to_vec()).collect())
}

/// The lower t coefficients of b's minimal polynomial, unless its degree is below t.
pub fn minimal_polynomial(size: Size, b: &[u16]) -> Option<Vec<u16>> {
    let mut powers = vec![(0..size.t).map(|i| u16::from(i == 0)).collect::<Vec<_>>()];
    for i in 0..size.t {
        powers.push(product(size, &powers[i], b));
    }
    let equation = |i| powers.iter().map(|power| power[i]).collect();
    Some(systemize(size.field(), (0..size.t).map(equation).collect())?.concat())
}

/// The trace of `b` to the largest proper subfield that contains GF(2^m).
pub fn into_subfield(size: Size, b: &[u16]) -> Vec<u16> {
    let index = (2..).find(|&d| size.t.is_multiple_of(d)).unwrap();
    let (mut trace, mut conjugate) = (b.to_vec(), b.to_vec());
    for _ in 1..index {
        for _ in 0..size.r() / index {
            conjugate = product(size, &conjugate, &conjugate);
        }
        trace.iter_mut().zip(&conjugate).for_each(|(x, y)| *x ^= y);
    }
    trace
}
