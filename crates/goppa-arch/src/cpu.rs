//! Choosing a back end at run time.

use crate::backend::{self, Target};
use crate::tile::{Shape, TiledJob, Transposer};
use crate::vector::{CortexM4, Gfni, Neon, Shuffle, Vector};

/// Work that is generic over the vector type: a closure, if closures could be generic. There is a
/// method for each kind of CPU, and one that is left out does as the next simpler kind does.
pub trait Job: Sized {
    /// What the work gives.
    type Output;

    /// Does the work with nothing but [`Vector`]'s methods.
    fn with_words<V: Vector>(self) -> Self::Output;

    /// Does the work with byte shuffles.
    #[inline(always)]
    fn with_shuffles<V: Shuffle>(self) -> Self::Output {
        self.with_words::<V>()
    }

    /// Does the work with GFNI. Work that has no use for 512 bits keeps to 256.
    #[inline(always)]
    fn with_gfni<V: Gfni>(self) -> Self::Output {
        self.with_shuffles::<V::Half>()
    }

    /// Does the work on AArch64.
    #[inline(always)]
    fn with_neon<V: Neon>(self) -> Self::Output {
        self.with_shuffles::<V>()
    }

    /// Does the work on a Cortex-M4.
    #[inline(always)]
    fn with_cortex_m4<V: CortexM4>(self) -> Self::Output {
        self.with_words::<V>()
    }
}

/// Proof that this CPU runs a back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu(Supported);

macro_rules! declare_cpu {
    ($($(#[$doc:meta])* $backend:ident $name:literal {$(
        $(#[$cfg:meta])? $module:ident::$target:ident $(as $function:ident on $arch:tt with $features:tt)?;
    )*})*) => {
        /// A family of instructions.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Backend {
            $($(#[$doc])* $backend,)*
        }

        /// What this target was built with. Where that is one thing, dispatch compiles to nothing.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        enum Supported {
            $($($(#[$cfg])? $target,)*)*
        }

        /// No register of this target has more bytes. Buffers in a workspace start at a multiple.
        pub const WIDEST: usize = {
            let mut widest = size_of::<u64>();
            $($($(#[$cfg])?
            if backend::$module::$target::REGISTER_LEN > widest {
                widest = backend::$module::$target::REGISTER_LEN;
            })*)*
            widest
        };

        impl Cpu {
            /// The given back end, if this CPU runs it.
            #[inline]
            pub fn new(backend: Backend) -> Option<Self> {
                $($($(#[$cfg])?
                if backend == Backend::$backend && backend::$module::$target::is_available() {
                    return Some(Self(Supported::$target));
                })*)*
                None
            }

            /// Every back end that this CPU runs, fastest first.
            pub fn all() -> impl Iterator<Item = Self> {
                [$(Backend::$backend),*].into_iter().rev().filter_map(Self::new)
            }

            /// The fastest back end that this CPU runs.
            #[inline]
            pub fn best() -> Self {
                let best = Self(Supported::Words);
                $(let best = Self::new(Backend::$backend).unwrap_or(best);)*
                best
            }

            /// Which back end this is.
            #[inline]
            pub fn backend(self) -> Backend {
                match self.0 {
                    $($($(#[$cfg])? Supported::$target => Backend::$backend,)*)*
                }
            }

            /// The optional extensions that the back end uses on this CPU, with spaces between.
            pub fn extensions(self) -> &'static str {
                match self.0 {
                    $($($(#[$cfg])? Supported::$target => backend::$module::$target::extensions(),)*)*
                }
            }

            /// Does `job` with this back end's vector type.
            #[inline]
            pub fn run<J: Job>(self, job: J) -> J::Output {
                match self.0 {
                    $($($(#[$cfg])? Supported::$target => backend::$module::$target::run(job),)*)*
                }
            }

            /// Does `job` with this back end's tile for products of that shape.
            #[inline]
            pub fn run_tiled(self, shape: Shape, job: impl TiledJob) {
                match self.0 {
                    $($($(#[$cfg])? Supported::$target => backend::$module::$target::run_tiled(shape, job),)*)*
                }
            }

            /// A kernel that transposes 16 by 16 words, if the back end has one that beats
            /// [`Vector::exchange`]. It takes the source, its stride, the target and its stride.
            #[inline]
            pub fn transposer(self) -> Option<Transposer> {
                match self.0 {
                    $($($(#[$cfg])? Supported::$target => backend::$module::$target::TRANSPOSER,)*)*
                }
            }
        }
    };
}

crate::list_backends!(declare_cpu);
