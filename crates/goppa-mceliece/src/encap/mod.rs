//! The steps of encapsulation, and the memory that they share.

mod batch;
pub mod sample;
pub mod syndrome;

pub use batch::{BatchRoom, SMALLEST_GROUP, encapsulate_in_groups};
pub use sample::Sampler;
pub use syndrome::Encoder;

use crate::machine::Machine;
use crate::params::Params;
use goppa_base::shake::Sponge;
use goppa_base::workspace::{Workspace, largest, room};
use sample::{error_len, sampling_room};

/// The memory of one encapsulation, which on a microcontroller is most of its RAM. So the steps share
/// it. The sampler may use all of it, and leaves the error vector at its end. The bytes before the
/// error vector then serve the encoder, and afterwards the sponge.
pub struct EncapRoom<'a> {
    params: Params,
    bytes: &'a mut [u8],
}

impl<'a> EncapRoom<'a> {
    #[inline]
    pub const fn len(params: Params) -> usize {
        let front = largest(&[Encoder::room(params), room(&[size_of::<Sponge>()])]);
        largest(&[sampling_room(params), front + error_len(params)])
    }

    #[inline(always)]
    pub fn cut(params: Params, mut workspace: Workspace<'a>) -> Self {
        let bytes = workspace.take(Self::len(params));
        Self { params, bytes }
    }

    #[inline(always)]
    pub fn sampler<K: Machine>(&mut self) -> Sampler<'_, K> {
        Sampler::new(self.params, bytemuck::cast_slice_mut(self.bytes))
    }

    #[inline(always)]
    pub fn encoder(&mut self) -> Encoder<'_> {
        let params = self.params;
        let (error, front) = self.error_and_front();
        Encoder::new(params, error, front)
    }

    #[inline(always)]
    pub fn error_and_sponge(&mut self) -> (&[u8], &mut Sponge) {
        let (error, mut front) = self.error_and_front();
        (error, front.take_one())
    }

    #[inline(always)]
    fn error_and_front(&mut self) -> (&[u8], Workspace<'_>) {
        let start = self.bytes.len() - error_len(self.params);
        let (front, error) = self.bytes.split_at_mut(start);
        (&error[..self.params.n() / 8], Workspace::new(front))
    }
}
