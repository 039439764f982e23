//! The Cortex-M4 back end: [`Word`] for a vector, and these kernels in assembly.
//!
//! The assembly is written by `build/cortex_m4/`. Each wrapper checks the lengths that its kernel
//! relies on, and the kernels touch nothing but their arguments and the stack.

use super::{Target, word::Word};
use crate::sponge::Sponge;
use crate::{CortexM4, Job, Register, Vector};
use core::arch::{asm, global_asm};
use core::ops::Range;

global_asm!(
    include_str!(concat!(env!("OUT_DIR"), "/kernels.s")),
    options(raw)
);

pub(crate) struct Words;

impl Target for Words {
    #[inline(always)]
    fn run<J: Job>(job: J) -> J::Output {
        job.with_cortex_m4::<Word>()
    }
}

/// A start and an end, as two words.
#[repr(C)]
struct Span<T>(*const T, *const T);

impl<T> Span<T> {
    fn of(items: &[T]) -> Self {
        let Range { start, end } = items.as_ptr_range();
        Self(start, end)
    }
}

unsafe extern "C" {
    fn goppa_m4_add_scaled_12(sum: *mut Word, a: *const Word, multiplier: *const Word);
    fn goppa_m4_add_scaled_13(sum: *mut Word, a: *const Word, multiplier: *const Word);
    fn goppa_m4_butterfly_12(sum: *mut Word, a: *mut Word, multiplier: *const Word);
    fn goppa_m4_butterfly_13(sum: *mut Word, a: *mut Word, multiplier: *const Word);
    fn goppa_m4_transposed_butterfly_12(sum: *mut Word, a: *mut Word, multiplier: *const Word);
    fn goppa_m4_transposed_butterfly_13(sum: *mut Word, a: *mut Word, multiplier: *const Word);
    fn goppa_m4_keccak(states: *mut u64);
    fn goppa_m4_parities_aligned(
        rows: *const u8,
        tail: *const u8,
        len: usize,
        end: *const u8,
    ) -> u32;
    fn goppa_m4_parities_unaligned(
        rows: *const u8,
        tail: *const u8,
        len: usize,
        end: *const u8,
    ) -> u32;
    fn goppa_m4_parity_aligned(bytes: *const u8, tail: *const u8, len: usize) -> u32;
    fn goppa_m4_parity_unaligned(bytes: *const u8, tail: *const u8, len: usize) -> u32;
    fn goppa_m4_set_bits(out: *mut Word, positions: *const Word, end: *const Word, first: usize);
    fn goppa_m4_add_product(
        strips: *mut Word,
        panel: *const Word,
        factors: &Span<[u8; 16]>,
        stride: usize,
    );
    fn goppa_m4_fetch_words(
        left: *const Word,
        right: *const Word,
        selectors: &Span<u32>,
        out: *mut u32,
    );
}

impl CortexM4 for Word {
    #[inline(always)]
    fn add_scaled<const M: usize>(sum: &mut [Self; M], a: &[Self; M], multiplier: &[Self; 39]) {
        const { assert!(M == 12 || M == 13) };
        let kernel = if M == 12 {
            goppa_m4_add_scaled_12
        } else {
            goppa_m4_add_scaled_13
        };
        // SAFETY: the arrays have the lengths that the kernel for M uses.
        unsafe { kernel(sum.as_mut_ptr(), a.as_ptr(), multiplier.as_ptr()) }
    }

    #[inline(always)]
    fn butterfly<const M: usize, const TRANSPOSED: bool>(
        sum: &mut [Self; M],
        a: &mut [Self; M],
        multiplier: &[Self; 39],
    ) {
        const { assert!(M == 12 || M == 13) };
        let kernel = match (M, TRANSPOSED) {
            (12, false) => goppa_m4_butterfly_12,
            (12, true) => goppa_m4_transposed_butterfly_12,
            (_, false) => goppa_m4_butterfly_13,
            (_, true) => goppa_m4_transposed_butterfly_13,
        };
        // SAFETY: the arrays have the lengths that the kernel for M uses.
        unsafe { kernel(sum.as_mut_ptr(), a.as_mut_ptr(), multiplier.as_ptr()) }
    }

    #[inline(always)]
    fn keccak(states: &mut Sponge) {
        let states: &mut [[u64; 25]; 2] = states;
        // SAFETY: the kernel uses exactly two states.
        unsafe { goppa_m4_keccak(states.as_mut_ptr().cast()) }
    }

    #[inline(always)]
    fn encode_lane(index: usize, lane: u64) -> u64 {
        let [low, high] =
            [lane as u32, (lane >> 32) as u32].map(|word| UNZIP.into_iter().fold(word, swap_bits));
        let even = (low & 0xffff | high << 16).rotate_right(PENDING[2 * index].into());
        let odd = (low >> 16 | high & !0xffff).rotate_right(PENDING[2 * index + 1].into());
        u64::from(even) | u64::from(odd) << 32
    }

    #[inline(always)]
    fn decode_lane(index: usize, lane: u64) -> u64 {
        let even = (lane as u32).rotate_left(PENDING[2 * index].into());
        let odd = ((lane >> 32) as u32).rotate_left(PENDING[2 * index + 1].into());
        let [low, high] = [even & 0xffff | odd << 16, even >> 16 | odd & !0xffff]
            .map(|word| UNZIP.into_iter().rfold(word, swap_bits));
        u64::from(low) | u64::from(high) << 32
    }

    #[inline(always)]
    fn parities(rows: &[u8], tail: &[u8], triples: usize) -> u32 {
        assert!((1..=10).contains(&triples) && tail.len() < 1 << 16);
        let Range { start, end } = rows[..3 * triples * tail.len()].as_ptr_range();
        let aligned = (start.addr() | tail.as_ptr().addr() | tail.len()).is_multiple_of(4);
        let kernel = if aligned {
            goppa_m4_parities_aligned
        } else {
            goppa_m4_parities_unaligned
        };
        // SAFETY: `start..end` is a positive number of triples of rows as long as `tail`, and the
        // kernel that needs alignment has it.
        unsafe { kernel(start, tail.as_ptr(), tail.len(), end) >> (32 - 3 * triples) }
    }

    #[inline(always)]
    fn parity(bytes: &[u8], tail: &[u8]) -> u32 {
        let (len, bytes, tail) = (bytes.len(), bytes.as_ptr(), tail[..bytes.len()].as_ptr());
        // SAFETY: both have that length, and the kernel that needs alignment has it.
        1 & unsafe {
            match (bytes.addr() | tail.addr()) % 4 {
                0 => goppa_m4_parity_aligned(bytes, tail, len),
                _ => goppa_m4_parity_unaligned(bytes, tail, len),
            }
        }
    }

    #[inline(always)]
    fn set_bits(out: &mut [Self; 8], positions: &[Self], tile: usize) {
        assert!(!positions.is_empty());
        let Range { start, end } = positions.as_ptr_range();
        // SAFETY: there is at least one position, and `out` has the eight words that are written.
        unsafe { goppa_m4_set_bits(out.as_mut_ptr(), start, end, 8 * tile) }
    }

    #[inline]
    fn add_product(strips: &mut [Self], panel: &[Self], factors: &[[u8; 16]]) {
        let height = panel.len() / 2;
        assert!(height > 0 && height.is_multiple_of(4) && factors.len().is_multiple_of(2));
        assert!(!factors.is_empty() && strips.len() / height >= factors.len());
        // SAFETY: the kernel takes four words each of two strips at a time, at least once.
        unsafe {
            goppa_m4_add_product(
                strips.as_mut_ptr(),
                panel.as_ptr(),
                &Span::of(factors),
                4 * height,
            )
        }
    }

    #[inline]
    fn fetch_words(left: &[Self], right: &[Self], selectors: &[u32]) -> [[u32; 4]; 2] {
        assert!(!selectors.is_empty() && left.len().min(right.len()) / 8 >= selectors.len());
        let mut words = [[0; 4]; 2];
        // SAFETY: each strip has eight words for each selector, of which there is at least one.
        unsafe {
            goppa_m4_fetch_words(
                left.as_ptr(),
                right.as_ptr(),
                &Span::of(selectors),
                words.as_mut_ptr().cast(),
            )
        };
        words
    }
}

/// How far each word of the state has yet to be rotated left.
static PENDING: [u8; 50] = include!(concat!(env!("OUT_DIR"), "/pending.rs"));

/// Swaps that take a word's even bits to its lower half.
const UNZIP: [(u32, u32); 4] = [
    (1, 0x2222_2222),
    (2, 0x0c0c_0c0c),
    (4, 0x00f0_00f0),
    (8, 0xff00),
];

#[inline(always)]
fn swap_bits(word: u32, (distance, mask): (u32, u32)) -> u32 {
    let difference = (word ^ word >> distance) & mask;
    word ^ difference ^ difference << distance
}

/// The smaller and the larger of two words below 2^31.
#[inline(always)]
pub(crate) fn min_max(mut a: usize, mut b: usize) -> (usize, usize) {
    // SAFETY: arithmetic on the named registers only.
    unsafe {
        asm!(
            "subs {gap}, {b}, {a}",
            "and {gap}, {gap}, {gap}, asr #31",
            "add {a}, {gap}",
            "subs {b}, {b}, {gap}",
            a = inout(reg) a,
            b = inout(reg) b,
            gap = out(reg) _,
            options(pure, nomem, nostack),
        );
    }
    (a, b)
}

/// Like `bytes.fill(0)`, for which the compiler's library takes an instruction a byte.
#[inline(never)]
pub(crate) fn zero(bytes: &mut [u8]) {
    // The barrier keeps the compiler from turning the loops back into calls.
    let (head, runs, tail) = bytemuck::pod_align_to_mut::<u8, [Word; 8]>(bytes);
    for [a, b, c, d, e, f, g, h] in runs {
        let zero = Word::zero().settle();
        (*a, *b, *c, *d, *e, *f, *g, *h) = (zero, zero, zero, zero, zero, zero, zero, zero);
    }
    for byte in head.iter_mut().chain(tail) {
        *byte = Word::zero().settle().bits() as u8;
    }
}
