//! The steps of the specification's key generation, by its own methods.

use goppa_hardware::{
    code::{Code, Size},
    field::{Field, to_bytes},
};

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

/// The public key of `code`, unless the left part of its matrix is singular.
pub fn public_key(code: &Code) -> Option<Vec<u8>> {
    let Size { m, t, .. } = code.size;
    let field = code.size.field();
    let weight = |&alpha: &u16| field.invert(field.evaluate(&code.goppa, alpha));
    let mut entries: Vec<u16> = code.support.iter().map(weight).collect();
    let mut rows = Vec::new();
    for _ in 0..t {
        rows.extend((0..m).map(|bit| entries.iter().map(|entry| entry >> bit & 1).collect()));
        for (entry, &alpha) in entries.iter_mut().zip(&code.support) {
            *entry = field.multiply(*entry, alpha);
        }
    }
    let bytes = |row: &Vec<u16>| to_bytes(&row.iter().map(|&bit| bit == 1).collect::<Vec<_>>());
    Some(systemize(field, rows)?.iter().flat_map(bytes).collect())
}

/// Why an attempt failed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    Duplicate,
    ShortPolynomial,
    Singular,
}

/// All that key generation gives.
#[derive(Debug, PartialEq)]
pub struct Key {
    pub seed: Vec<u8>,
    pub s: Vec<u8>,
    pub code: Code,
    pub public: Vec<u8>,
}

/// Where the ordering, the polynomial and the next seed start in an expansion, and where it ends.
pub fn cuts(Size { m, n, t }: Size) -> [usize; 4] {
    [0, 4 << m, (4 << m) + 2 * t, (4 << m) + 2 * t + 32].map(|offset| n / 8 + offset)
}

fn attempt(size: Size, seed: &[u8], expansion: &[u8]) -> Result<Key, Failure> {
    let [words, b, next, _] = cuts(size);
    let s = expansion[..words].to_vec();
    let words = expansion[words..b].as_chunks().0.iter();
    let words: Vec<u32> = words.copied().map(u32::from_le_bytes).collect();
    let coefficient = |&pair| u16::from_le_bytes(pair) % (1 << size.m);
    let b = expansion[b..next].as_chunks().0.iter().map(coefficient);

    let support = ordering(size.m, &words).ok_or(Failure::Duplicate)?[..size.n].to_vec();
    let mut goppa =
        minimal_polynomial(size, &b.collect::<Vec<_>>()).ok_or(Failure::ShortPolynomial)?;
    goppa.push(1);
    let code = Code {
        size,
        goppa,
        support,
    };
    let public = public_key(&code).ok_or(Failure::Singular)?;
    Ok(Key {
        seed: seed.to_vec(),
        s,
        code,
        public,
    })
}

/// SeededKeyGen, and the failures on the way. `expand` is given each attempt's number and seed.
pub fn generate(
    size: Size,
    seed: &[u8],
    expand: impl Fn(usize, &[u8]) -> Vec<u8>,
) -> (Key, Vec<Failure>) {
    let (mut seed, mut failures) = (seed.to_vec(), Vec::new());
    loop {
        let expansion = expand(failures.len(), &seed);
        match attempt(size, &seed, &expansion) {
            Ok(key) => return (key, failures),
            Err(failure) => failures.push(failure),
        }
        seed = expansion[cuts(size)[2]..].to_vec();
    }
}
