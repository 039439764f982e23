//! Scaling by a table look-up for each nibble of the input and each byte of the output.

use super::{Block, Scaling};
use crate::field::Gf;
use crate::field::scalar::times_low_terms;
use crate::field::subset_sums::Sources;
use core::marker::PhantomData;
use goppa_arch::Shuffle;

pub struct ByTables<V>(PhantomData<V>);

impl<V: Shuffle> Scaling for ByTables<V> {
    type V = V;
    /// The low and the high table of each of three nibbles, and the two bytes for a thirteenth bit.
    type Factor = [V; 8];

    #[inline(always)]
    fn factor<const M: usize>(element: Gf<M>) -> [V; 8] {
        const LOW_AND_HIGH_BYTES: Sources = Sources::new([[0, 2, 4, 6], [1, 3, 5, 7]]);
        // The element times 1, z, z^2 and z^3 gives its products with every nibble, not yet reduced.
        let multiples = u64::from(element.0) * (1 | 1 << 17 | 1 << 34 | 1 << 51);
        let [low, high] = LOW_AND_HIGH_BYTES.tables(V::splat_u64(multiples));
        let mut tables = [V::zero(); 8];
        tables[0] = low ^ reduced::<V, M>(bits(high, M - 8, 3));
        tables[1] = bits(high, 0, M - 8);
        // Each further nibble's products are the last one's times z^4.
        unroll!(2, |nibble| {
            let (low, high) = (tables[2 * nibble], tables[2 * nibble + 1]);
            let [first, second] = low.nibbles();
            let (overflow, kept) = match M {
                12 => (high, second),
                _ => (bits(high, 1, 4), second | bits(high, 0, 1).shift_up(4)),
            };
            tables[2 * nibble + 2] = first.shift_up(4) ^ reduced::<V, M>(overflow);
            tables[2 * nibble + 3] = kept;
        });
        if M == 13 {
            let last = V::splat(Gf::<M>::reduce(u32::from(element.0) << 12).0.into());
            [tables[6], tables[7]] = [last.look_up(V::zero()), last.look_up(V::splat_byte(1))];
        }
        tables
    }

    #[inline(always)]
    fn add_scaled<const M: usize>(sum: &mut Block<V>, tables: &[V; 8], block: &Block<V>) {
        let [first, second] = block[0].nibbles();
        unroll!(2, |byte| {
            let third = match M {
                12 => tables[4 + byte].look_up(block[1]),
                _ => tables[4 + byte].look_up_five_bits(tables[6 + byte], block[1]),
            };
            sum[byte] ^= third ^ tables[byte].look_up(first) ^ tables[2 + byte].look_up(second);
        });
    }
}

/// `count` bits of each byte, from bit `first` on.
#[inline(always)]
fn bits<V: Shuffle>(bytes: V, first: usize, count: usize) -> V {
    bytes.shift_down(first) & V::splat_byte((1 << count) - 1)
}

/// What each nibble times z^m reduces to, which fits a byte.
#[inline(always)]
fn reduced<V: Shuffle, const M: usize>(nibbles: V) -> V {
    let table = const {
        let (mut table, mut nibble) = ([0; 16], 0);
        while nibble < 16 {
            table[nibble] = times_low_terms::<M>(nibble as u64) as u8;
            nibble += 1;
        }
        table
    };
    V::repeat(&table).look_up(nibbles)
}
