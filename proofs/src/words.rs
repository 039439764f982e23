//! Integers and field elements as symbolic bits, the lowest first.

use crate::circuit::{Bit, ONE, ZERO};

pub type Word = Vec<Bit>;

pub fn zeros(bits: usize) -> Word {
    vec![ZERO; bits]
}

/// Joins the pieces that `piece` makes, given where each begins among `len` places.
pub fn pieces(len: usize, step: usize, piece: impl Fn(usize) -> Word) -> Word {
    (0..len).step_by(step).flat_map(piece).collect()
}

pub fn constant(value: usize, bits: usize) -> Word {
    (0..bits).map(|i| (value >> i & 1 == 1).into()).collect()
}

/// The value of a word that depends on no input.
pub fn known(word: &[Bit]) -> Option<usize> {
    let append = |value, &bit| (bit <= ONE).then_some(2 * value + usize::from(bit == ONE));
    word.iter().rev().try_fold(0, append)
}

/// `bits` bits from bit `first` on, with zeros outside the word.
pub fn field(word: &[Bit], first: isize, bits: usize) -> Word {
    let at = |i: usize| word.get(i.wrapping_add_signed(first)).copied();
    (0..bits).map(|i| at(i).unwrap_or(ZERO)).collect()
}

pub fn zip(a: &[Bit], b: &[Bit], gate: impl Fn(Bit, Bit) -> Bit) -> Word {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(&a, &b)| gate(a, b)).collect()
}

pub fn xor(a: &[Bit], b: &[Bit]) -> Word {
    zip(a, b, |a, b| a ^ b)
}

pub fn select(condition: Bit, yes: &[Bit], no: &[Bit]) -> Word {
    zip(yes, no, |yes, no| condition.select(yes, no))
}

/// The one of `options`, all of one length and end to end, that `index` counts to.
pub fn choose(index: &[Bit], options: &[Bit]) -> Word {
    let (lower, upper) = options.split_at(options.len() / 2);
    match index.split_last() {
        None => options.to_vec(),
        Some((&ZERO, rest)) => choose(rest, lower),
        Some((&top, rest)) => select(top, &choose(rest, upper), &choose(rest, lower)),
    }
}

pub fn any(word: &[Bit]) -> Bit {
    word.iter().fold(ZERO, |any, &bit| any | bit)
}

pub fn equal(a: &[Bit], b: &[Bit]) -> Bit {
    !any(&xor(a, b))
}

pub fn below(a: &[Bit], b: &[Bit]) -> Bit {
    let step = |lower, (&a, &b): (&Bit, &Bit)| (a ^ b).select(b, lower);
    a.iter().zip(b).fold(ZERO, step)
}

pub fn add(a: &[Bit], b: &[Bit]) -> Word {
    let mut carry = ZERO;
    let column = |(&a, &b): (&Bit, &Bit)| {
        let (differ, incoming) = (a ^ b, carry);
        carry = differ.select(incoming, a);
        differ ^ incoming
    };
    a.iter().zip(b).map(column).collect()
}

pub fn subtract(a: &[Bit], b: &[Bit]) -> Word {
    let not = |word: &[Bit]| Word::from_iter(word.iter().map(|&bit| !bit));
    not(&add(&not(a), b))
}

/// How many of `bits` are set, counted a byte at a time.
pub fn ones(bits: &[Bit]) -> Word {
    let runs = bits.chunks(if bits.len() > 8 { 8 } else { 1 });
    match bits {
        [_] => field(bits, 0, 32),
        _ => runs.fold(zeros(32), |sum, run| add(&sum, &ones(run))),
    }
}

/// The product in GF(2^m), by Horner's rule and the specification's f(z).
pub fn times(a: &[Bit], b: &[Bit]) -> Word {
    let m = a.len();
    let f = constant(if m == 12 { 0b1001 } else { 0b1_1011 }, m);
    b.iter().rev().fold(vec![ZERO; m], |sum, &bit| {
        let shifted = xor(&field(&sum, -1, m), &zip(&f, &f, |f, _| f & sum[m - 1]));
        zip(&shifted, a, |sum, a| sum ^ a & bit)
    })
}

/// Bits that are all 0 exactly if `b` is the inverse of `a`, or both are 0.
pub fn inversion_errors(a: &[Bit], b: &[Bit]) -> Word {
    let product = times(a, b);
    [xor(&times(&product, a), a), xor(&times(&product, b), b)].concat()
}

/// From m planes of `lanes` bits each, block after block, to elements.
pub fn unsliced(planes: &[Bit], m: usize, lanes: usize) -> Vec<Word> {
    let place = |i: usize, bit: usize| (i / lanes * m + bit) * lanes + i % lanes;
    let element = |i: usize| (0..m).map(|bit| planes[place(i, bit)]).collect();
    (0..planes.len() / m).map(element).collect()
}
