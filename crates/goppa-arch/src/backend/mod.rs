//! The list of back ends. Each has a file of its own, with its vector type and its [`Target`].

#[cfg(armv7)]
pub(crate) mod armv7;
#[cfg(cortex_m4)]
pub(crate) mod cortex_m4;
#[cfg(target_arch = "x86_64")]
pub(crate) mod gfni;
#[cfg(microcontroller)]
pub(crate) mod microcontroller;
#[cfg(neon)]
pub(crate) mod neon;
mod operators;
#[cfg(simd128)]
pub(crate) mod wasm;
pub(crate) mod word;
#[cfg(target_arch = "x86_64")]
pub(crate) mod x86;

use crate::Job;
use crate::tile::{self, Shape, TiledJob, Transposer};
use operators::bitwise_operators;

/// Hands the list to the macro `then`. A later back end is preferred to an earlier one.
///
/// An entry is a public name with its targets, of which the first that is available serves. A target
/// that needs more than its architecture's base instructions also names its function in each
/// [kernel](crate::kernel), and the instructions that this function is compiled with.
#[doc(hidden)]
#[macro_export]
macro_rules! list_backends {
    ($($then:tt)*) => { $($then)*! {
        /// Plain integers, on any other CPU and beside each vector back end.
        Portable "portable" {
            #[cfg(not(cortex_m4))] word::Words;
        }
        /// x86-64 with AVX2.
        Avx2 "avx2" {
            #[cfg(target_arch = "x86_64")] x86::Avx2
                as avx2 on "x86_64" with "avx2,bmi1,bmi2,popcnt";
        }
        /// x86-64 with AVX-512, on 256-bit vectors.
        Avx512 "avx512" {
            #[cfg(target_arch = "x86_64")] x86::Avx512
                as avx512 on "x86_64" with "avx2,bmi1,bmi2,popcnt,avx512f,avx512vl,avx512bw";
        }
        /// x86-64 with AVX-512, VBMI and GFNI, on 512-bit vectors.
        Gfni "gfni" {
            #[cfg(target_arch = "x86_64")] gfni::Avx512Gfni
                as gfni on "x86_64"
                with "avx2,bmi1,bmi2,popcnt,avx512f,avx512vl,avx512bw,avx512dq,avx512vbmi,gfni";
        }
        /// AArch64, or ARMv7 with NEON. On ARMv7 only the 16-bit matrix kernels use it.
        Neon "neon" {
            #[cfg(neon)] neon::WithSha3 as sha3 on "aarch64" with "sha3";
            #[cfg(neon)] neon::WithoutSha3;
            #[cfg(armv7)] armv7::Armv7;
        }
        /// WebAssembly, built with `-C target-feature=+simd128`.
        Simd128 "simd128" {
            #[cfg(simd128)] wasm::Simd128;
        }
        /// ARMv7E-M (the `thumbv7em` targets), where it is the only back end.
        CortexM4 "cortex-m4" {
            #[cfg(cortex_m4)] cortex_m4::Words;
        }
    }};
}

/// A back end on one kind of CPU. Its other methods are called only if it is available.
pub(crate) trait Target {
    /// Bytes in the widest register of the CPU's family.
    const REGISTER_LEN: usize = size_of::<usize>();
    /// See [`Cpu::transposer`](crate::Cpu::transposer).
    const TRANSPOSER: Option<Transposer> = None;

    /// Whether this CPU has every instruction that the target uses.
    #[inline]
    fn is_available() -> bool {
        true
    }

    /// See [`Cpu::extensions`](crate::Cpu::extensions).
    fn extensions() -> &'static str {
        ""
    }

    /// Calls the method of `job` that suits the target's vector type.
    fn run<J: Job>(job: J) -> J::Output;

    /// Calls `job` with the target's tile for a 16-bit matrix product of this shape.
    #[inline]
    fn run_tiled(shape: Shape, job: impl TiledJob) {
        tile::portable::run(shape, job);
    }
}
