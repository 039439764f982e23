//! The grid on a CPU that has byte shuffles but no AES instructions, after Hamburg (2009).
//!
//! GF(256) is a plane over its subfield GF(16), where a function is one shuffle. Take a root t of
//! t^2 + a t + a, with a in the subfield, and the other root u. Write x = i t + j u, and k = i + j. Then
//!
//! ```text
//! 1/x = (u + 1)/a^2 / I + (t + 1)/a^2 / J,  with I = j + 1/(1/i + a/k), J = i + 1/(1/j + a/k).
//! ```
//!
//! Infinity is a byte with its top bit set, which a shuffle takes to zero. Between rounds a byte is
//! kept *split*, as the nibbles i and k. The rest of the S-box and the factors of MixColumns are linear,
//! so they go into the tables that divide by I and J, and the S-box's constant goes into the round keys.

use super::{Block, Grid, tabulate};
use crate::{Shuffle, kernel};

const S_BOX_CONSTANT: u8 = 0x63;
const INFINITY: u8 = 0x80;

/// An array whose element at each `$index` is `$element`, since `array::from_fn` is not `const`.
macro_rules! table {
    ($len:literal, |$index:ident| $element:expr) => {{
        let (mut table, mut $index) = ([0_u8; $len], 0);
        while $index < $len {
            table[$index] = $element;
            $index += 1;
        }
        table
    }};
}

/// The product in AES's field.
const fn times(a: u8, b: u8) -> u8 {
    match b {
        0 => 0,
        _ => (a * (b & 1)) ^ times((a << 1) ^ ((a >> 7) * 0x1b), b >> 1),
    }
}

const fn power(x: u8, exponent: u8) -> u8 {
    match exponent {
        0 => 1,
        _ => times(
            power(times(x, x), exponent / 2),
            if exponent % 2 == 1 { x } else { 1 },
        ),
    }
}

const fn over(a: u8, b: u8) -> u8 {
    times(a, power(b, 254))
}

/// The S-box's linear part.
const fn smear(x: u8) -> u8 {
    x ^ x.rotate_left(1) ^ x.rotate_left(2) ^ x.rotate_left(3) ^ x.rotate_left(4)
}

const fn position(table: &[u8], value: u8) -> u8 {
    let mut index = 0;
    while table[index] != value {
        index += 1;
    }
    index as u8
}

/// What each nibble stands for. The 17th power of a generator of the field generates the subfield.
const SUBFIELD: Block = table!(16, |n| {
    let (g, n) = (power(3, 17), n as u8);
    (n & 1) ^ times(g, (n >> 1 & 1) ^ times(g, (n >> 2 & 1) ^ times(g, n >> 3)))
});

/// The first element outside the subfield whose sum and product with its conjugate are equal.
const T: u8 = {
    let mut t = 2;
    while power(t, 17) != t ^ power(t, 16) {
        t += 1;
    }
    t
};
const U: u8 = power(T, 16);
const A: u8 = T ^ U;

const SPLIT: [u8; 256] = {
    let joined = table!(256, |n| {
        let (i, k) = (SUBFIELD[n >> 4], SUBFIELD[n & 15]);
        times(i, T) ^ times(i ^ k, U)
    });
    table!(256, |x| position(&joined, x as u8))
};

const S_BOX: [u8; 256] = table!(256, |x| smear(over(1, x as u8)) ^ S_BOX_CONSTANT);

/// `numerator` over each nibble, as a nibble.
const fn quotients(numerator: u8) -> Block {
    table!(16, |n| match n {
        0 => INFINITY,
        _ => position(&SUBFIELD, over(numerator, SUBFIELD[n])),
    })
}

/// For I and for J: its share of the S-box, times `factor`.
const fn shares(factor: u8, is_split: bool) -> [Block; 2] {
    const fn share(root: u8, factor: u8, is_split: bool) -> Block {
        table!(16, |n| {
            let share = times(
                factor,
                smear(over(root ^ 1, times(times(A, A), SUBFIELD[n]))),
            );
            if is_split {
                SPLIT[share as usize]
            } else {
                share
            }
        })
    }
    [share(U, factor, is_split), share(T, factor, is_split)]
}

const SHIFT_ROWS: Block = table!(16, |i| (5 * i % 16) as u8);

/// Takes each byte from `count` rows further down its column.
const fn down(count: usize) -> Block {
    table!(16, |i| (i & 12 | (i + count) & 3) as u8)
}

struct Tables {
    inverses: Block,
    quotients_of_a: Block,
    once: [Block; 2],
    twice: [Block; 2],
    last: [Block; 2],
}

static TABLES: Tables = Tables {
    inverses: quotients(1),
    quotients_of_a: quotients(A),
    once: shares(1, true),
    twice: shares(2, true),
    last: shares(1, false),
};

pub(super) fn grid<'a, V: Shuffle>(
    key: Block,
    row_parts: &'a mut [Block],
    column_parts: &'a mut [Block],
) -> Grid<'a> {
    // The key and the blocks are public, so they may index a table.
    let substitute = |state: Block| SHIFT_ROWS.map(|i| S_BOX[usize::from(state[usize::from(i)])]);
    let round = |state: Block| {
        bytemuck::cast(
            bytemuck::cast::<_, [u32; 4]>(substitute(state)).map(|column| {
                let (sums, high) = (column ^ column.rotate_right(8), 0x8080_8080);
                let doubled = ((sums & !high) << 1) ^ (((sums & high) >> 7) * 0x1b);
                doubled ^ column.rotate_right(8) ^ sums.rotate_right(16)
            }),
        )
    };
    let mut round_keys = tabulate(key, row_parts, column_parts, substitute, round);
    round_keys
        .as_flattened_mut()
        .iter_mut()
        .for_each(|byte| *byte ^= S_BOX_CONSTANT);
    for blocks in [&mut round_keys[..10], row_parts, column_parts] {
        blocks
            .as_flattened_mut()
            .iter_mut()
            .for_each(|byte| *byte = SPLIT[usize::from(*byte)]);
    }
    Grid {
        round_keys,
        row_parts,
        column_parts,
        finish: finish::<V>,
        fused: None,
        fused_left: None,
    }
}

/// The last eight rounds, on two blocks at a time. `V` has sixteen bytes.
fn finish<V: Shuffle>(
    keys: &[Block; 11],
    rows: &[Block],
    columns: &[[Block; 2]],
    bytes: &mut [u8],
) {
    kernel!(V, |keys, columns, bytes| {
        // V8 builds a constant vector anew at each use, in four instructions. A load takes one.
        let tables = core::hint::black_box(&TABLES);
        let mut out = bytes.as_chunks_mut::<32>().0.iter_mut();
        for row in rows {
            for (pair, out) in columns.iter().zip(&mut out) {
                let [mut left, mut right] = [V::repeat(&pair[0]), V::repeat(&pair[1])];
                (left, right) = (left ^ V::repeat(row), right ^ V::repeat(row));
                for key in &keys[3..10] {
                    (left, right) = (
                        round(tables, left) ^ V::repeat(key),
                        round(tables, right) ^ V::repeat(key),
                    );
                }
                for (state, start) in [(left, 0), (right, 16)] {
                    let last = sum(&tables.last, divisors(tables, state));
                    (last ^ V::repeat(&keys[10])).store(&mut out[start..]);
                }
            }
        }
    })
}

/// ShiftRows, and then I and J of each byte.
#[inline(always)]
fn divisors<V: Shuffle>(tables: &Tables, state: V) -> [V; 2] {
    let [k, i] = state.look_up(V::repeat(&SHIFT_ROWS)).nibbles();
    let (j, inverse) = (i ^ k, V::repeat(&tables.inverses));
    let a_over_k = V::repeat(&tables.quotients_of_a).look_up(k);
    [
        j ^ inverse.look_up(inverse.look_up(i) ^ a_over_k),
        i ^ inverse.look_up(inverse.look_up(j) ^ a_over_k),
    ]
}

#[inline(always)]
fn sum<V: Shuffle>(shares: &[Block; 2], [i, j]: [V; 2]) -> V {
    V::repeat(&shares[0]).look_up(i) ^ V::repeat(&shares[1]).look_up(j)
}

#[inline(always)]
fn round<V: Shuffle>(tables: &Tables, state: V) -> V {
    let divisors = divisors(tables, state);
    let (once, twice) = (sum(&tables.once, divisors), sum(&tables.twice, divisors));
    // MixColumns makes 2 a + 3 b + c + d of a column, which is (2 a + b) + (2 b + c) + d.
    let next = V::repeat(const { &down(1) });
    let half = twice ^ once.look_up(next);
    half ^ half.look_up(next) ^ once.look_up(V::repeat(const { &down(3) }))
}
