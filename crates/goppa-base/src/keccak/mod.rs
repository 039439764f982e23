//! Keccak-f\[1600\], in the way that is fastest on each kind of CPU.

mod permutation;

pub use permutation::{Lanes, Parallel, Single, permute};

use core::marker::PhantomData;
use goppa_arch::sponge::Sponge;
use goppa_arch::{CortexM4, Cpu, Gfni, Job, Shuffle, Vector, kernel};

/// How a back end permutes one state, and several.
pub trait Keccak {
    /// Gives the kernels their instructions.
    type V: Vector;
    /// Holds several states side by side.
    type Lanes: Lanes;

    /// Permutes the state of `sponge`, whose lanes come from [`Self::encode_lane`].
    #[inline(always)]
    fn permute(sponge: &mut Sponge) {
        permute::<Self::V, Single>(&mut sponge[0]);
    }

    /// Lane number `index` as [`Self::permute`] keeps it. This is linear over GF(2).
    #[inline(always)]
    fn encode_lane(_index: usize, lane: u64) -> u64 {
        lane.to_le()
    }

    /// The inverse of [`Self::encode_lane`].
    #[inline(always)]
    fn decode_lane(_index: usize, lane: u64) -> u64 {
        u64::from_le(lane)
    }
}

/// One state at a time, in general registers.
pub struct InWords<V>(PhantomData<V>);

impl<V: Vector> Keccak for InWords<V> {
    type V = V;
    type Lanes = Single;
}

/// As many states as fill a vector.
pub struct InVectors<V>(PhantomData<V>);

impl<V: Shuffle> Keccak for InVectors<V> {
    type V = V;
    type Lanes = Parallel<V>;

    #[inline(always)]
    fn permute(sponge: &mut Sponge) {
        let state = &mut sponge[0];
        if !V::ROTATES {
            return permute::<V, Single>(state);
        }
        kernel!(V, |state| {
            let mut wide = [V::zero(); 25];
            for (vector, &lane) in wide.iter_mut().zip(&*state) {
                *vector = V::splat_u64(lane);
            }
            permute::<V, Parallel<V>>(&mut wide);
            for (lane, vector) in state.iter_mut().zip(&wide) {
                *lane = bytemuck::cast_slice(core::slice::from_ref(vector))[0];
            }
        })
    }
}

/// Eight states in 512 bits, and a single one in half of that.
pub struct InWideVectors<V>(PhantomData<V>);

impl<V: Gfni> Keccak for InWideVectors<V> {
    type V = V;
    type Lanes = Parallel<V>;

    #[inline(always)]
    fn permute(sponge: &mut Sponge) {
        InVectors::<V::Half>::permute(sponge);
    }
}

/// The Cortex-M4's assembly, which keeps the even and the odd bits of a lane apart.
pub struct InAssembly<V>(PhantomData<V>);

impl<V: CortexM4> Keccak for InAssembly<V> {
    type V = V;
    type Lanes = Single;

    #[inline(always)]
    fn permute(sponge: &mut Sponge) {
        V::keccak(sponge);
    }

    #[inline(always)]
    fn encode_lane(index: usize, lane: u64) -> u64 {
        V::encode_lane(index, lane)
    }

    #[inline(always)]
    fn decode_lane(index: usize, lane: u64) -> u64 {
        V::decode_lane(index, lane)
    }
}

/// The way of a CPU without vectors.
#[cfg(cortex_m4)]
pub type InRegisters = InAssembly<goppa_arch::Word>;
/// The way of a CPU without vectors.
#[cfg(not(cortex_m4))]
pub type InRegisters = InWords<goppa_arch::Word>;

/// Work that is generic over the way of hashing.
pub trait Hashing: Sized {
    /// Does the work.
    fn with<H: Keccak>(self);

    /// Does the work in the way of `cpu`.
    #[inline]
    fn on(self, cpu: Cpu) {
        cpu.run(ByKind(self));
    }
}

struct ByKind<W>(W);

impl<W: Hashing> Job for ByKind<W> {
    type Output = ();

    fn with_words<V: Vector>(self) {
        self.0.with::<InWords<V>>();
    }

    fn with_shuffles<V: Shuffle>(self) {
        self.0.with::<InVectors<V>>();
    }

    fn with_gfni<V: Gfni>(self) {
        self.0.with::<InWideVectors<V>>();
    }

    fn with_cortex_m4<V: CortexM4>(self) {
        self.0.with::<InAssembly<V>>();
    }
}
