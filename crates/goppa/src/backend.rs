//! Choosing the code that runs: a back end, and its pairing with a parameter set.

use core::{fmt, str::FromStr};

use goppa_arch::Cpu;

use crate::{Error, ParameterSet};

/// The instructions that the algorithms run on. Every back end gives the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Plain integers, on any other CPU and beside each vector back end.
    Portable,
    /// x86-64 with AVX2.
    Avx2,
    /// x86-64 with AVX-512.
    Avx512,
    /// AArch64, or ARMv7 with NEON. On ARMv7 only the 16-bit matrix kernels use it.
    Neon,
    /// ARMv7E-M (the `thumbv7em` targets), where it is the only back end.
    CortexM4,
}

impl Backend {
    /// Every back end, whether or not this CPU runs it.
    pub const ALL: &[Self] = &[
        Self::Portable,
        Self::Avx2,
        Self::Avx512,
        Self::Neon,
        Self::CortexM4,
    ];

    /// The fastest back end that this CPU runs, which is the default.
    pub fn best() -> Self {
        Self::of(Cpu::best())
    }

    /// Whether this build runs the back end on this CPU.
    pub fn is_available(self) -> bool {
        self.cpu().is_some()
    }

    /// The name in lower case, such as `avx2`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
            Self::CortexM4 => "cortex-m4",
        }
    }

    #[inline]
    fn cpu(self) -> Option<Cpu> {
        Cpu::new(match self {
            Self::Portable => goppa_arch::Backend::Portable,
            Self::Avx2 => goppa_arch::Backend::Avx2,
            Self::Avx512 => goppa_arch::Backend::Avx512,
            Self::Neon => goppa_arch::Backend::Neon,
            Self::CortexM4 => goppa_arch::Backend::CortexM4,
        })
    }

    #[inline]
    pub(crate) fn require(self) -> Result<Cpu, Error> {
        self.cpu().ok_or(Error::BackendUnavailable(self))
    }

    fn of(cpu: Cpu) -> Self {
        match cpu.backend() {
            goppa_arch::Backend::Portable => Self::Portable,
            goppa_arch::Backend::Avx2 => Self::Avx2,
            goppa_arch::Backend::Avx512 => Self::Avx512,
            goppa_arch::Backend::Neon => Self::Neon,
            goppa_arch::Backend::CortexM4 => Self::CortexM4,
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = Error;

    /// Takes a [name](Self::name) in any letter case.
    fn from_str(name: &str) -> Result<Self, Error> {
        let is_named = |backend: &Self| name.eq_ignore_ascii_case(backend.name());
        Self::ALL
            .iter()
            .copied()
            .find(is_named)
            .ok_or(Error::UnknownBackend)
    }
}

/// A parameter set on a back end that this CPU runs.
///
/// Whatever takes `impl Into<Kem>` also takes a bare [`ParameterSet`], and then picks the best back
/// end. Keys keep the `Kem` that they were made with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kem {
    pub(crate) set: ParameterSet,
    pub(crate) cpu: Cpu,
}

impl Kem {
    /// The parameter set.
    #[inline]
    pub const fn set(self) -> ParameterSet {
        self.set
    }

    /// The back end.
    pub fn backend(self) -> Backend {
        Backend::of(self.cpu)
    }
}

impl From<ParameterSet> for Kem {
    #[inline]
    fn from(set: ParameterSet) -> Self {
        Self {
            set,
            cpu: Cpu::best(),
        }
    }
}

impl ParameterSet {
    /// This set on a chosen back end, or [`Error::BackendUnavailable`] if this CPU lacks it.
    #[inline]
    pub fn with_backend(self, backend: Backend) -> Result<Kem, Error> {
        let cpu = backend.require()?;
        Ok(Kem { set: self, cpu })
    }
}
