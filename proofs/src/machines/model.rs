//! What each method of the vector traits means, bit by bit.

use goppa_proved::primitives::Primitive::{self, *};

use crate::circuit::{Bit, ZERO};
use crate::faults::{self, Fault};
use crate::words::*;

/// The counts that a primitive takes.
pub fn counts(primitive: Primitive, bits: usize) -> Vec<usize> {
    match primitive {
        ShiftUp | ShiftDown | Spread => (0..32).collect(),
        Rotate => (0..64).collect(),
        Exchange => (0..bits.ilog2()).map(|log| 1 << log).collect(),
        _ => vec![0],
    }
}

/// Changes operands as little as meets the primitive's preconditions.
pub fn make_admissible(primitive: Primitive, operands: &mut [Word]) {
    let mut change = |operand: usize, bit: &dyn Fn(&[Word], usize) -> Bit| {
        operands[operand] = (0..operands[0].len()).map(|i| bit(operands, i)).collect();
    };
    let mut clear = |operand: usize, period: usize, first: usize| {
        change(operand, &|x, i| x[operand][i] & (i % period < first).into());
    };
    match primitive {
        MinMax => (0..2).for_each(|operand| clear(operand, 32, 31)),
        EqualHalves => (0..2).for_each(|operand| clear(operand, 16, 15)),
        PermuteBytes => clear(1, 8, 6),
        ShiftEachUp => clear(1, 32, 5),
        LookUpFiveBits => {
            clear(2, 8, 5);
            change(1, &|x, i| x[1][i % 8]);
        }
        LookUp => change(1, &|x, i| x[1][i] & x[1][i | (i % 8 / 4 * 7)]),
        SelectLanes => change(0, &|x, i| x[0][i & !31]),
        Minus => {
            let mut sorted = apply(MinMax, 0, operands);
            (operands[0], operands[1]) = (sorted.split_off(sorted.len() / 2), sorted);
        }
        _ => {}
    }
}

/// The primitive's result, or its two results end to end.
pub fn apply(primitive: Primitive, count: usize, operands: &[Word]) -> Word {
    let [a, b, c] = [0, 1, 2].map(|i| &operands[i.min(operands.len() - 1)][..]);
    let len = a.len();
    let pairs = |bits: usize, piece: &dyn Fn(&[Bit], &[Bit]) -> Word| {
        pieces(len, bits, |i| piece(&a[i..][..bits], &b[i..][..bits]))
    };
    let bits = |bit: &dyn Fn(usize) -> Bit| Word::from_iter((0..len).map(bit));
    let look_up = |index: &[Bit], i: usize| choose(&index[i..][..4], &a[i & !127..][..128]);
    let is_swapped =
        matches!(primitive, Below | MinMax | Exchange | Zip) && faults::strikes(Fault::Swap);
    let both = |result: &dyn Fn(usize) -> Word| {
        pieces(2, 1, |side| result(side ^ usize::from(is_swapped)))
    };
    match primitive {
        And => zip(a, b, |a, b| a & b),
        Or => zip(a, b, |a, b| a | b),
        Xor => xor(a, b),
        Not => bits(&|i| !a[i]),
        Splat => bits(&|i| a[i % 32]),
        ShiftUp => pairs(32, &|a, _| field(a, -(count as isize), 32)),
        ShiftDown => pairs(32, &|a, _| field(a, count as isize, 32)),
        Spread => pairs(32, &|a, _| vec![a[count]; 32]),
        Minus => pairs(32, &subtract),
        Equal => pairs(32, &|a, b| vec![equal(a, b); 32]),
        EqualHalves => vec![any(&pairs(16, &|a, b| vec![equal(a, b)])); len],
        Below => pairs(32, &|a, b| vec![below(a, b) ^ is_swapped.into(); 32]),
        MinMax => both(&|side| pairs(32, &|a, b| select(below(a, b) ^ (side == 1).into(), a, b))),
        TopBits => bits(&|i| a.get(i % 32 * 32 + 31).copied().unwrap_or(ZERO)),
        Exchange => both(&|side| bits(&|i| [a, b][i / count % 2][i & !count | (side * count)])),
        Select | SelectLanes => bits(&|i| a[i].select(b[i], c[i])),
        AddMasked => bits(&|i| a[i] ^ b[i] & c[i]),
        Repeat => bits(&|i| a[i % 128]),
        SplatByte | FirstByte => bits(&|i| a[i % 8]),
        SplatU64 => bits(&|i| a[i % 64]),
        Rotate => bits(&|i| a[i & !63 | ((i + 64 - count) % 64)]),
        LookUp => pieces(len, 8, |i| select(b[i + 7], &[ZERO; 8], &look_up(b, i))),
        LookUpFiveBits => pieces(len, 8, |i| {
            zip(&look_up(c, i), &b[..8], |x, b| x ^ b & c[i + 4])
        }),
        Nibbles => both(&|side| pairs(8, &|a, _| field(&a[4 * side..][..4], 0, 8))),
        EqualBytes => pairs(8, &|a, b| vec![equal(a, b); 8]),
        FoldParts => bits(&|i| (0..len / 128).fold(ZERO, |sum, k| sum ^ a[128 * k + i % 128])),
        Slide => [&a[8..], &b[..8]].concat(),
        Zip => both(&|side| {
            bits(&|i| [a, b][i / 8 % 2][(i & !127) + 64 * side + i % 128 / 16 * 8 + i % 8])
        }),
        Transform => bits(&|i| {
            let row = &b[(i & !63) + 8 * (7 - i % 8)..];
            (0..8).fold(ZERO, |sum, k| sum ^ a[i & !7 | k] & row[k])
        }),
        PermuteBytes => pieces(len, 8, |i| choose(&b[i..][..6], a)),
        ShiftEachUp => pairs(32, &|a, b| {
            let shifted = pieces(32, 1, |count| field(a, -(count as isize), 32));
            choose(&b[..5], &shifted)
        }),
    }
}
