//! The NEON back end for AArch64, with and without the SHA-3 extension.

mod cpu;
#[cfg(any(windows, target_os = "freebsd", target_os = "openbsd"))]
mod features;

use super::{Target, bitwise_operators};
use crate::keccak::ROUND_CONSTANTS;
use crate::tile::{self, Shape, TiledJob, Transposer};
use crate::vector::{Neon, Shuffle, Vector};
use crate::{Job, Site};
use core::arch::{aarch64::*, asm};

pub(crate) use cpu::{SteadyTiming, has_aes, wipe_registers};
use cpu::{has_dit, has_pmull, has_sha3};

/// With the SHA-3 extension, the compiler joins pairs of operations into EOR3 and BCAX.
pub(crate) struct Aarch64<const SHA3: bool>;
pub(crate) type WithSha3 = Aarch64<true>;
pub(crate) type WithoutSha3 = Aarch64<false>;

impl<const SHA3: bool> Target for Aarch64<SHA3> {
    const REGISTER_LEN: usize = size_of::<uint8x16_t>();
    const TRANSPOSER: Option<Transposer> = Some(tile::neon::transpose);

    #[inline]
    fn is_available() -> bool {
        !SHA3 || has_sha3()
    }

    fn extensions() -> &'static str {
        let names = [
            [["", "pmull"], ["sha3", "pmull sha3"]],
            [["dit", "pmull dit"], ["sha3 dit", "pmull sha3 dit"]],
        ];
        names[usize::from(has_dit())][usize::from(SHA3)][usize::from(has_pmull())]
    }

    #[inline(always)]
    fn run<J: Job>(job: J) -> J::Output {
        job.with_neon::<Quad<SHA3>>()
    }

    #[inline]
    fn run_tiled(shape: Shape, job: impl TiledJob) {
        tile::neon::run(shape, job);
    }
}

/// A 128-bit register. Only [`Cpu::run`](crate::Cpu::run) names `Quad<true>`, after detection.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Quad<const SHA3: bool>(uint8x16_t);

macro_rules! neon {
    ($intrinsics:expr) => {
        // SAFETY: this module is only compiled for targets that have NEON.
        unsafe { $intrinsics }
    };
}

impl<const SHA3: bool> Quad<SHA3> {
    #[inline(always)]
    fn from_lanes(lanes: uint32x4_t) -> Self {
        Self(neon!(vreinterpretq_u8_u32(lanes)))
    }

    #[inline(always)]
    fn lanes(self) -> uint32x4_t {
        neon!(vreinterpretq_u32_u8(self.0))
    }
}

bitwise_operators!(
    [const SHA3: bool] Quad<SHA3>,
    |a, b| Self(neon!(vandq_u8(a, b))),
    Self(neon!(vorrq_u8(a, b))),
    Self(neon!(veorq_u8(a, b)))
);

impl<const SHA3: bool> Vector for Quad<SHA3> {
    type Unaligned = [u8; 16];
    const MANY_REGISTERS: bool = true;
    const FUSES_AND_NOT: bool = SHA3;

    #[inline(always)]
    fn outline<S: Site, A, B, C, R>(a: A, b: B, c: C, body: impl FnOnce(A, B, C) -> R) -> R {
        if SHA3 {
            // SAFETY: code is instantiated with `Quad<true>` only where `has_sha3` holds.
            unsafe { S::sha3(a, b, c, body) }
        } else {
            S::plain(a, b, c, body)
        }
    }

    #[inline(always)]
    fn settle(mut self) -> Self {
        // SAFETY: the template is a comment.
        unsafe {
            asm!("/* {:v} */", inout(vreg) self.0, options(pure, nomem, nostack, preserves_flags))
        };
        self
    }

    #[inline(always)]
    fn splat(lane: u32) -> Self {
        Self::from_lanes(neon!(vdupq_n_u32(lane)))
    }

    #[inline(always)]
    fn shift_up(self, count: usize) -> Self {
        Self::from_lanes(neon!(vshlq_u32(self.lanes(), vdupq_n_s32(count as i32))))
    }

    #[inline(always)]
    fn shift_down(self, count: usize) -> Self {
        Self::from_lanes(neon!(vshlq_u32(self.lanes(), vdupq_n_s32(-(count as i32)))))
    }

    #[inline(always)]
    fn spread(self, bit: usize) -> Self {
        Self::from_lanes(neon!(vtstq_u32(self.lanes(), vdupq_n_u32(1 << bit))))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self::from_lanes(neon!(vsubq_u32(self.lanes(), other.lanes())))
    }

    #[inline(always)]
    fn equal(self, other: Self) -> Self {
        Self::from_lanes(neon!(vceqq_u32(self.lanes(), other.lanes())))
    }

    #[inline(always)]
    fn equal_halves(self, other: Self) -> Self {
        let (a, b) = neon!((vreinterpretq_u16_u8(self.0), vreinterpretq_u16_u8(other.0)));
        Self(neon!(vreinterpretq_u8_u16(vceqq_u16(a, b))))
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self {
        Self::from_lanes(neon!(vcltq_u32(self.lanes(), other.lanes())))
    }

    #[inline(always)]
    fn min_max(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.lanes(), other.lanes());
        (
            Self::from_lanes(neon!(vminq_u32(a, b))),
            Self::from_lanes(neon!(vmaxq_u32(a, b))),
        )
    }

    #[inline(always)]
    fn top_bits(self) -> u32 {
        let weights: Self = bytemuck::cast([1_u32, 2, 4, 8]);
        neon!(vaddvq_u32((self.spread(31) & weights).lanes()))
    }

    #[inline(always)]
    fn exchange(self, other: Self, stride: usize) -> (Self, Self) {
        macro_rules! transposed {
            ($view:ident, $first:ident, $second:ident, $back:ident) => {{
                let (a, b) = neon!(($view(self.0), $view(other.0)));
                (
                    Self(neon!($back($first(a, b)))),
                    Self(neon!($back($second(a, b)))),
                )
            }};
        }
        match stride {
            8 => neon!((
                Self(vtrn1q_u8(self.0, other.0)),
                Self(vtrn2q_u8(self.0, other.0))
            )),
            16 => transposed!(
                vreinterpretq_u16_u8,
                vtrn1q_u16,
                vtrn2q_u16,
                vreinterpretq_u8_u16
            ),
            32 => transposed!(
                vreinterpretq_u32_u8,
                vtrn1q_u32,
                vtrn2q_u32,
                vreinterpretq_u8_u32
            ),
            64 => transposed!(
                vreinterpretq_u64_u8,
                vtrn1q_u64,
                vtrn2q_u64,
                vreinterpretq_u8_u64
            ),
            _ => {
                let even = Self::splat(u32::MAX / ((1 << stride) + 1));
                (
                    even.select(self, other.shift_up(stride)),
                    even.select(self.shift_down(stride), other),
                )
            }
        }
    }

    #[inline(always)]
    fn select(self, ones: Self, zeros: Self) -> Self {
        Self(neon!(vbslq_u8(self.0, ones.0, zeros.0)))
    }
}

impl<const SHA3: bool> Neon for Quad<SHA3> {
    #[inline(always)]
    fn eight_parities(rows: &[u8], mask: &[u8]) -> u32 {
        const LAST_BYTES: [[u8; 16]; 2] = [[0; 16], [0xff; 16]];
        let len = mask.len();
        assert!(len >= 64 && rows.len() / 8 >= len);
        // The last vector ends where the row does, and leaves out the bytes already counted.
        let last =
            Self::load(&mask[len - 16..]) & Self::load(&LAST_BYTES.as_flattened()[len % 16..]);
        let mut sums = [Self::zero().0; 8];
        // Four rows are in flight at a time, so that an in-order core never waits for a result.
        // SAFETY: there are eight rows of `len >= 64` bytes. The loops take whole runs of 64 and
        // of 16 bytes from each and from `mask`, then the last 16 of each. BCAX needs `SHA3`.
        unsafe {
            asm!(
                include_str!("eight_parities.s"),
                sha3 = const SHA3 as u8,
                column = inout(reg) rows.as_ptr() => _,
                mask = inout(reg) mask.as_ptr() => _,
                len = in(reg) len,
                left = out(reg) _,
                row = out(reg) _,
                inout("v0") sums[0], inout("v1") sums[1], inout("v2") sums[2], inout("v3") sums[3],
                inout("v4") sums[4], inout("v5") sums[5], inout("v6") sums[6], inout("v7") sums[7],
                in("v11") last.0,
                out("v12") _, out("v13") _, out("v14") _, out("v15") _,
                out("v16") _, out("v17") _, out("v18") _, out("v19") _,
                out("v20") _, out("v21") _, out("v22") _, out("v23") _,
                out("v24") _, out("v25") _, out("v26") _, out("v27") _,
                out("v28") _, out("v29") _, out("v30") _, out("v31") _,
                options(pure, readonly, nostack),
            );
        }

        // Pairwise sums of the bit counts leave one byte for each row. A product gathers their low bits.
        let counts = neon!({
            let [a, b, c, d, e, f, g, h] = sums.map(|sum| vcntq_u8(sum));
            let halves = vpaddq_u8(
                vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d)),
                vpaddq_u8(vpaddq_u8(e, f), vpaddq_u8(g, h)),
            );
            vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(halves, halves)))
        });
        ((counts & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
    }

    #[inline]
    fn carryless_dot_product() -> Option<impl Fn(&[u64], &[u64]) -> u128> {
        // SAFETY: the function is handed out only where the CPU has PMULL.
        has_pmull().then_some(|a: &[u64], b: &[u64]| unsafe { pmull_dot_product(a, b) })
    }
}

#[target_feature(enable = "aes")]
fn pmull_dot_product(a: &[u64], b: &[u64]) -> u128 {
    let ((a_runs, a_rest), (b_runs, b_rest)) = (a.as_chunks::<8>(), b[..a.len()].as_chunks::<8>());
    let mut sums = [vdupq_n_u8(0); 2];
    for (a, b) in a_runs.iter().zip(b_runs) {
        // SAFETY: each load reads exactly its array.
        let (a, b) = unsafe { (vld1q_p64_x4(a.as_ptr()), vld1q_p64_x4(b.as_ptr())) };
        for (a, b) in [(a.0, b.0), (a.1, b.1), (a.2, b.2), (a.3, b.3)] {
            let low = vmull_p64(vgetq_lane_p64::<0>(a), vgetq_lane_p64::<0>(b));
            sums[0] = veorq_u8(sums[0], vreinterpretq_u8_p128(low));
            sums[1] = veorq_u8(sums[1], vreinterpretq_u8_p128(vmull_high_p64(a, b)));
        }
    }
    for (&a, &b) in a_rest.iter().zip(b_rest) {
        sums[0] = veorq_u8(sums[0], vreinterpretq_u8_p128(vmull_p64(a, b)));
    }
    vreinterpretq_p128_u8(veorq_u8(sums[0], sums[1]))
}

#[target_feature(enable = "sha3")]
fn keccak_with_sha3<const SHA3: bool>(state: &mut [Quad<SHA3>; 25]) {
    let constants = const { &ROUND_CONSTANTS }.as_ptr_range();
    // SAFETY: it reads and writes the state, reads the constants, and changes only vector registers.
    unsafe {
        asm!(
            include_str!(concat!(env!("OUT_DIR"), "/keccak.s")),
            state = in(reg) state.as_mut_ptr(),
            constant = inout(reg) constants.start => _,
            end = in(reg) constants.end,
            out("v0") _, out("v1") _, out("v2") _, out("v3") _, out("v4") _, out("v5") _,
            out("v6") _, out("v7") _, out("v8") _, out("v9") _, out("v10") _, out("v11") _,
            out("v12") _, out("v13") _, out("v14") _, out("v15") _, out("v16") _, out("v17") _,
            out("v18") _, out("v19") _, out("v20") _, out("v21") _, out("v22") _, out("v23") _,
            out("v24") _, out("v25") _, out("v26") _, out("v27") _, out("v28") _, out("v29") _,
            out("v30") _, out("v31") _,
            options(nostack),
        );
    }
}

impl<const SHA3: bool> Shuffle for Quad<SHA3> {
    const KECCAK: Option<fn(&mut [Self; 25])> = match SHA3 {
        // SAFETY: code is instantiated with `Quad<true>` only where `has_sha3` holds.
        true => Some(|state| unsafe { keccak_with_sha3(state) }),
        false => None,
    };

    #[inline(always)]
    fn repeat(bytes: &[u8; 16]) -> Self {
        Self::read(bytes)
    }

    #[inline(always)]
    fn splat_byte(byte: u8) -> Self {
        Self(neon!(vdupq_n_u8(byte)))
    }

    #[inline(always)]
    fn splat_u64(word: u64) -> Self {
        Self(neon!(vreinterpretq_u8_u64(vdupq_n_u64(word))))
    }

    #[inline(always)]
    fn rotate_u64(self, count: u32) -> Self {
        let words = neon!(vreinterpretq_u64_u8(self.0));
        let shifted = |by: i64| {
            Self(neon!(vreinterpretq_u8_u64(vshlq_u64(
                words,
                vdupq_n_s64(by)
            ))))
        };
        shifted(count.into()) | shifted(i64::from(count) - 64)
    }

    #[inline(always)]
    fn look_up(self, index: Self) -> Self {
        Self(neon!(vqtbl1q_u8(self.0, index.0)))
    }

    #[inline(always)]
    fn look_up_five_bits(self, fifth: Self, index: Self) -> Self {
        let table = uint8x16x2_t(self.0, (self ^ fifth).0);
        Self(neon!(vqtbl2q_u8(table, index.0)))
    }

    #[inline(always)]
    fn nibbles(self) -> [Self; 2] {
        [
            self & Self::splat(0x0f0f_0f0f),
            Self(neon!(vshrq_n_u8::<4>(self.0))),
        ]
    }

    #[inline(always)]
    fn equal_bytes(self, other: Self) -> Self {
        Self(neon!(vceqq_u8(self.0, other.0)))
    }

    #[inline(always)]
    fn fold_parts(self) -> Self {
        self
    }

    #[inline(always)]
    fn slide(self, next: Self) -> Self {
        Self(neon!(vextq_u8::<1>(self.0, next.0)))
    }

    #[inline(always)]
    fn zip_bytes(self, other: Self) -> (Self, Self) {
        let (first, last) = neon!((vzip1q_u8(self.0, other.0), vzip2q_u8(self.0, other.0)));
        (Self(first), Self(last))
    }

    #[inline(always)]
    fn first_byte(self) -> u8 {
        neon!(vgetq_lane_u8::<0>(self.0))
    }
}
