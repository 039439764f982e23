//! Vectors that follow their traits' contracts in the plainest way, so that the machines of other
//! CPUs run on any host.

use crate::field::multiplier;
use bytemuck::{Pod, Zeroable, bytes_of, bytes_of_mut};
use core::ops::{BitAnd, BitOr, BitXor, BitXorAssign, Not};
use goppa_arch::sponge::Sponge;
use goppa_arch::{CortexM4, Gfni, Neon, Register, Shuffle, Vector};
use goppa_base::keccak::{Single, permute};

/// `T` has `BYTES` bytes, and gives the alignment.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Model<T, const BYTES: usize>(T);

pub type Bits32 = Model<u32, 4>;
pub type Bits128 = Model<[u64; 2], 16>;
pub type Bits512 = Model<[u64; 8], 64>;

impl<T: Pod, const BYTES: usize> Model<T, BYTES> {
    /// Out of line, since unrolled kernels of inlined loops would take minutes to compile.
    #[inline(never)]
    fn from_pieces<const LEN: usize>(piece: impl Fn(usize) -> [u8; LEN]) -> Self {
        let mut vector = Self::zeroed();
        for (i, bytes) in bytes_of_mut(&mut vector)
            .as_chunks_mut()
            .0
            .iter_mut()
            .enumerate()
        {
            *bytes = piece(i);
        }
        vector
    }

    fn from_bytes(byte: impl Fn(usize) -> u8) -> Self {
        Self::from_pieces(|i| [byte(i)])
    }

    fn byte(&self, i: usize) -> u8 {
        bytes_of(self)[i]
    }

    fn lane(&self, i: usize) -> u32 {
        u32::from_le_bytes(bytes_of(self).as_chunks().0[i])
    }

    fn by_lanes(self, other: Self, lane: impl Fn(u32, u32) -> u32) -> Self {
        Self::from_pieces(|i| lane(self.lane(i), other.lane(i)).to_le_bytes())
    }
}

fn ones_if(condition: bool) -> u32 {
    u32::from(condition).wrapping_neg()
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl<T: Pod, const BYTES: usize> $name for Model<T, BYTES> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.by_lanes(other, u32::$method)
            }
        }
    )*};
}

operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<T: Pod, const BYTES: usize> BitXorAssign for Model<T, BYTES> {
    fn bitxor_assign(&mut self, other: Self) {
        *self = *self ^ other;
    }
}

impl<T: Pod, const BYTES: usize> Not for Model<T, BYTES> {
    type Output = Self;
    fn not(self) -> Self {
        self.by_lanes(self, |a, _| !a)
    }
}

impl<T: Pod, const BYTES: usize> Vector for Model<T, BYTES> {
    type Unaligned = [u8; BYTES];
    const MANY_REGISTERS: bool = BYTES > 4;
    const FUSES_AND_NOT: bool = BYTES == 16;

    fn settle(self) -> Self {
        self
    }

    fn zero() -> Self {
        Self::zeroed()
    }

    fn splat(lane: u32) -> Self {
        Self::from_pieces(|_| lane.to_le_bytes())
    }

    fn shift_up(self, count: usize) -> Self {
        self.by_lanes(self, |a, _| a << count)
    }

    fn shift_down(self, count: usize) -> Self {
        self.by_lanes(self, |a, _| a >> count)
    }

    fn spread(self, bit: usize) -> Self {
        self.by_lanes(self, |a, _| ones_if(a >> bit & 1 == 1))
    }

    fn minus(self, other: Self) -> Self {
        self.by_lanes(other, |a, b| a.checked_sub(b).unwrap())
    }

    fn equal(self, other: Self) -> Self {
        self.by_lanes(other, |a, b| ones_if(a == b))
    }

    fn equal_halves(self, other: Self) -> Self {
        self.by_lanes(other, |a, b| {
            ones_if(a as u16 == b as u16 || a >> 16 == b >> 16)
        })
    }

    fn below(self, other: Self) -> Self {
        self.by_lanes(other, |a, b| ones_if(a < b))
    }

    fn min_max(self, other: Self) -> (Self, Self) {
        assert_eq!((self | other).top_bits(), 0);
        (
            self.by_lanes(other, u32::min),
            self.by_lanes(other, u32::max),
        )
    }

    #[inline(never)]
    fn top_bits(self) -> u32 {
        (0..Self::LANES).map(|i| self.lane(i) >> 31 << i).sum()
    }

    #[inline(never)]
    fn exchange(self, other: Self, stride: usize) -> (Self, Self) {
        if stride < 8 {
            let even = u32::MAX / ((1 << stride) + 1);
            return (
                self.by_lanes(other, |a, b| a & even | (b & even) << stride),
                self.by_lanes(other, |a, b| a >> stride & even | b & !even),
            );
        }
        let (len, both) = (stride / 8, [self, other]);
        (
            Self::from_bytes(|i| both[i / len % 2].byte(i & !len)),
            Self::from_bytes(|i| both[i / len % 2].byte(i | len)),
        )
    }
}

impl<const WORDS: usize, const BYTES: usize> Shuffle for Model<[u64; WORDS], BYTES> {
    const ROTATES: bool = BYTES > 16;

    fn repeat(bytes: &[u8; 16]) -> Self {
        Self::from_pieces(|_| *bytes)
    }

    fn splat_byte(byte: u8) -> Self {
        Self::from_bytes(|_| byte)
    }

    fn splat_u64(word: u64) -> Self {
        Self([word.to_le(); WORDS])
    }

    fn rotate_u64(self, count: u32) -> Self {
        Self::from_pieces(|i| u64::from_le(self.0[i]).rotate_left(count).to_le_bytes())
    }

    fn look_up(self, index: Self) -> Self {
        Self::from_bytes(|i| match usize::from(index.byte(i)) {
            place @ ..16 => self.byte(i & !15 | place),
            128.. => 0,
            _ => panic!("an index from 16 to 127"),
        })
    }

    fn look_up_five_bits(self, fifth: Self, index: Self) -> Self {
        let [low, high] = index.nibbles();
        self.look_up(low) ^ Self::from_bytes(|i| [0, fifth.byte(0)][usize::from(high.byte(i))])
    }

    fn nibbles(self) -> [Self; 2] {
        [0, 4].map(|shift| Self::from_bytes(|i| self.byte(i) >> shift & 15))
    }

    fn equal_bytes(self, other: Self) -> Self {
        Self::from_bytes(|i| ones_if(self.byte(i) == other.byte(i)) as u8)
    }

    fn fold_parts(self) -> Self {
        Self::from_bytes(|i| {
            (i % 16..BYTES)
                .step_by(16)
                .fold(0, |sum, k| sum ^ self.byte(k))
        })
    }

    fn slide(self, next: Self) -> Self {
        Self::from_bytes(|i| [self, next][(i + 1) / BYTES].byte((i + 1) % BYTES))
    }

    fn zip_bytes(self, other: Self) -> (Self, Self) {
        let zip =
            |start| Self::from_bytes(|i| [self, other][i % 2].byte((i & !15) + start + i % 16 / 2));
        (zip(0), zip(8))
    }

    fn first_byte(self) -> u8 {
        self.byte(0)
    }
}

impl Gfni for Bits512 {
    type Half = Bits128;

    fn transform(self, matrices: Self) -> Self {
        let bit =
            |i: usize, k: usize| (matrices.byte((i | 7) - k) & self.byte(i)).count_ones() as u8 % 2;
        Self::from_bytes(|i| (0..8).map(|k| bit(i, k) << k).sum())
    }

    fn permute_bytes(self, index: Self) -> Self {
        Self::from_bytes(|i| self.byte(index.byte(i).into()))
    }

    fn shift_each_up(self, counts: Self) -> Self {
        self.by_lanes(counts, |a, count| a << count)
    }
}

/// The dot product of each of `count` rows with `mask`, one bit each.
fn parities(rows: &[u8], mask: &[u8], count: usize) -> u32 {
    let parity = |row: &[u8]| {
        row.iter()
            .zip(mask)
            .fold(0, |sum, (a, b)| sum ^ a & b)
            .count_ones()
            % 2
    };
    (0..count)
        .map(|i| parity(&rows[i * mask.len()..][..mask.len()]) << i)
        .sum()
}

impl Neon for Bits128 {
    fn eight_parities(rows: &[u8], mask: &[u8]) -> u32 {
        assert!(mask.len() >= 64);
        parities(rows, mask, 8)
    }

    fn carryless_dot_product() -> Option<impl Fn(&[u64], &[u64]) -> u128> {
        let times =
            |a: u64, b: u64| (0..64).fold(0, |sum, i| sum ^ u128::from(a * (b >> i & 1)) << i);
        Some(move |a: &[u64], b: &[u64]| a.iter().zip(b).fold(0, |sum, (&a, &b)| sum ^ times(a, b)))
    }
}

impl Register for Bits32 {
    fn new(bits: usize) -> Self {
        Self((bits as u32).to_le())
    }

    fn bits(self) -> usize {
        self.lane(0) as usize
    }
}

impl CortexM4 for Bits32 {
    #[inline(never)]
    fn add_scaled<const M: usize>(sum: &mut [Self; M], a: &[Self; M], multiplier: &[Self; 39]) {
        let side = M.div_ceil(2);
        let entry = |i: usize, j: usize| match (i < side, j < side) {
            (true, true) => multiplier[i + j] ^ multiplier[13 + i + j],
            (false, false) => multiplier[i + j - 2 * side] ^ multiplier[26 + i + j - 2 * side],
            _ => multiplier[i + j - side],
        };
        let row = |i| (0..M).fold(Self::zero(), |top, j| top ^ (entry(i, j) & a[j]));
        let product: [Self; M] = multiplier::from_tops(&core::array::from_fn::<_, M, _>(row));
        for (sum, product) in sum.iter_mut().zip(product) {
            *sum ^= product;
        }
    }

    fn butterfly<const M: usize, const TRANSPOSED: bool>(
        sum: &mut [Self; M],
        a: &mut [Self; M],
        multiplier: &[Self; 39],
    ) {
        for is_product in [!TRANSPOSED, TRANSPOSED] {
            match is_product {
                true => Self::add_scaled(sum, a, multiplier),
                false => (0..M).for_each(|i| a[i] ^= sum[i]),
            }
        }
    }

    // Any linear form of a lane will do, and one that is not the identity shows a missing conversion.
    fn keccak(sponge: &mut Sponge) {
        let mut state = core::array::from_fn(|i| Self::decode_lane(i, sponge[0][i]).to_le());
        permute::<Self, Single>(&mut state);
        sponge[0] = core::array::from_fn(|i| Self::encode_lane(i, u64::from_le(state[i])));
    }

    fn encode_lane(index: usize, lane: u64) -> u64 {
        lane.rotate_left(index as u32 + 1)
    }

    fn decode_lane(index: usize, lane: u64) -> u64 {
        lane.rotate_right(index as u32 + 1)
    }

    fn parities(rows: &[u8], tail: &[u8], triples: usize) -> u32 {
        assert!((1..=10).contains(&triples));
        parities(rows, tail, 3 * triples)
    }

    fn parity(bytes: &[u8], tail: &[u8]) -> u32 {
        parities(bytes, tail, 1)
    }

    fn set_bits(out: &mut [Self; 8], positions: &[Self], tile: usize) {
        *out = [Self::zero(); 8];
        for position in positions
            .iter()
            .map(|p| p.bits())
            .filter(|p| p / 256 == tile)
        {
            out[position / 32 % 8] ^= Self::new(1 << (position % 32));
        }
    }

    fn add_product(strips: &mut [Self], panel: &[Self], factors: &[[u8; 16]]) {
        let (strips, panel): (&mut [u8], &[u8]) = (
            bytemuck::cast_slice_mut(strips),
            bytemuck::cast_slice(panel),
        );
        let rows = panel.len() / 2;
        for (strip, factor) in strips.chunks_mut(rows).zip(factors) {
            for (i, &term) in factor.iter().enumerate() {
                for (sum, bits) in strip.iter_mut().zip(&panel[i / 8 * rows..]) {
                    *sum ^= term & (bits >> (i % 8) & 1).wrapping_neg();
                }
            }
        }
    }

    fn fetch_words(left: &[Self], right: &[Self], selectors: &[u32]) -> [[u32; 4]; 2] {
        let mut words = [[0; 4]; 2];
        for (k, selector) in selectors
            .iter()
            .enumerate()
            .filter(|(_, selector)| **selector != 0)
        {
            for bit in (0..32).filter(|bit| selector >> bit & 1 == 1) {
                words[0][bit / 8] = left[8 * k + bit % 8].lane(0);
                words[1][bit / 8] = right[8 * k + bit % 8].lane(0);
            }
        }
        words
    }
}
