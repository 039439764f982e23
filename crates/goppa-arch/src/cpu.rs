//! Choosing a back end at run time.

#[cfg(neon)]
use crate::backend::neon::{self, Neon};
use crate::backend::word::Word;
#[cfg(target_arch = "x86_64")]
use crate::backend::x86::{Features, Ymm};
use crate::tile::{self, Shape, TiledJob, Transposer};
use crate::vector::{Shuffle, Vector};

/// A family of instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// General registers, on any CPU.
    Portable,
    /// x86-64 with AVX2, BMI1 and BMI2.
    Avx2,
    /// x86-64 with AVX-512 F, VL and BW.
    Avx512,
    /// AArch64, with PMULL and the SHA-3 extension where the CPU has them. Also ARMv7 with NEON,
    /// where only the 16-bit matrix kernels use it.
    Neon,
    /// ARMv7E-M, where it is the only back end.
    CortexM4,
}

/// What general registers are called on this target.
const WORDS: Backend = if cfg!(cortex_m4) {
    Backend::CortexM4
} else {
    Backend::Portable
};

/// Proof that this CPU runs a back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu(Supported);

/// The back ends of this target. Where there is only one, dispatch compiles to nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Supported {
    Words,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(neon)]
    Neon,
    #[cfg(neon)]
    NeonSha3,
    #[cfg(armv7)]
    Armv7,
}

/// Work that is generic over the vector type: a closure, if closures could be generic.
pub trait Job {
    /// What the work gives.
    type Output;
    /// Does the work in general registers.
    fn with_words<V: Vector>(self) -> Self::Output;
    /// Does the work in vector registers.
    fn with_shuffles<V: Shuffle>(self) -> Self::Output;
}

impl Cpu {
    /// The given back end, if this CPU runs it.
    #[inline]
    pub fn new(backend: Backend) -> Option<Self> {
        match backend {
            WORDS => Some(Self(Supported::Words)),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 if Features::get().avx2() => Some(Self(Supported::Avx2)),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512 if Features::get().avx512() => Some(Self(Supported::Avx512)),
            #[cfg(neon)]
            Backend::Neon if neon::has_sha3() => Some(Self(Supported::NeonSha3)),
            #[cfg(neon)]
            Backend::Neon => Some(Self(Supported::Neon)),
            #[cfg(armv7)]
            Backend::Neon if crate::backend::armv7::has_neon() => Some(Self(Supported::Armv7)),
            _ => None,
        }
    }

    /// Every back end that this CPU runs, fastest first.
    #[inline]
    pub fn all() -> impl Iterator<Item = Self> {
        use Backend::*;
        [Avx512, Avx2, Neon, WORDS]
            .into_iter()
            .filter_map(Self::new)
    }

    /// The fastest back end that this CPU runs.
    #[inline]
    pub fn best() -> Self {
        Self::all().next().unwrap_or(Self(Supported::Words))
    }

    /// Which back end this is.
    #[inline]
    pub fn backend(self) -> Backend {
        match self.0 {
            Supported::Words => WORDS,
            #[cfg(target_arch = "x86_64")]
            Supported::Avx2 => Backend::Avx2,
            #[cfg(target_arch = "x86_64")]
            Supported::Avx512 => Backend::Avx512,
            #[cfg(neon)]
            Supported::Neon | Supported::NeonSha3 => Backend::Neon,
            #[cfg(armv7)]
            Supported::Armv7 => Backend::Neon,
        }
    }

    /// The optional extensions that the back end uses on this CPU, with spaces between.
    pub fn extensions(self) -> &'static str {
        #[cfg(neon)]
        if self.backend() == Backend::Neon {
            let names = [
                "",
                "pmull",
                "sha3",
                "pmull sha3",
                "dit",
                "pmull dit",
                "sha3 dit",
                "pmull sha3 dit",
            ];
            let found = [
                neon::has_dit(),
                self.0 == Supported::NeonSha3,
                neon::has_pmull(),
            ];
            return names[found
                .iter()
                .fold(0, |index, &has| 2 * index + usize::from(has))];
        }
        ""
    }

    /// Does `job` with this back end's vector type.
    #[inline]
    pub fn run<J: Job>(self, job: J) -> J::Output {
        match self.0 {
            Supported::Words => job.with_words::<Word>(),
            #[cfg(target_arch = "x86_64")]
            Supported::Avx2 => job.with_shuffles::<Ymm<false>>(),
            #[cfg(target_arch = "x86_64")]
            Supported::Avx512 => job.with_shuffles::<Ymm<true>>(),
            #[cfg(neon)]
            Supported::Neon => job.with_shuffles::<Neon<false>>(),
            #[cfg(neon)]
            Supported::NeonSha3 => job.with_shuffles::<Neon<true>>(),
            #[cfg(armv7)]
            Supported::Armv7 => job.with_words::<Word>(),
        }
    }

    /// Does `job` with this back end's tile for products of that shape.
    #[inline]
    pub fn run_tiled(self, shape: Shape, job: impl TiledJob) {
        match self.0 {
            Supported::Words => tile::portable::run(shape, job),
            #[cfg(target_arch = "x86_64")]
            Supported::Avx2 => tile::x86::run_avx2(shape, job),
            #[cfg(target_arch = "x86_64")]
            Supported::Avx512 => tile::x86::run_avx512(shape, job),
            #[cfg(neon)]
            Supported::Neon | Supported::NeonSha3 => tile::neon::run(shape, job),
            #[cfg(armv7)]
            Supported::Armv7 => job.with::<tile::armv7::ByLanes>(),
        }
    }

    /// Where that beats [`Vector::exchange`]: a kernel that transposes 16 by 16 words, given the
    /// source, its stride, the target and its stride.
    #[inline]
    pub fn transposer(self) -> Option<Transposer> {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Supported::Avx2 | Supported::Avx512 => Some(tile::x86::transpose),
            #[cfg(neon)]
            Supported::Neon | Supported::NeonSha3 => Some(tile::neon::transpose),
            #[cfg(armv7)]
            Supported::Armv7 => Some(tile::armv7::transpose),
            _ => None,
        }
    }
}
