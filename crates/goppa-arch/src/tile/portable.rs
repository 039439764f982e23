//! Tiles in plain code, which the compiler vectorises as far as the target's baseline allows.

use super::{Shape, Tile, TiledJob, checked_depth};

pub(crate) fn run(shape: Shape, job: impl TiledJob) {
    match shape {
        Shape::Narrow => job.with::<Plain<8>>(),
        Shape::Medium | Shape::Wide => job.with::<Plain<16>>(),
    }
}

struct Plain<const COLUMNS: usize>;

const ROWS: usize = 4;

impl<const COLUMNS: usize> Tile for Plain<COLUMNS> {
    const ROWS: usize = ROWS;
    const COLUMNS: usize = COLUMNS;
    const STEP: usize = 1;

    fn add_product(e: &mut [u16], e_stride: usize, a: &[u16], a_stride: usize, panel: &[u16]) {
        let depth = checked_depth::<Self>(e, e_stride, a, a_stride, panel);
        for i in 0..ROWS {
            let e = &mut e[i * e_stride..][..COLUMNS];
            let mut sums: [u16; COLUMNS] = core::array::from_fn(|j| e[j]);
            let a = &a[i * a_stride..][..depth];
            for (&a, s) in a.iter().zip(panel.as_chunks::<COLUMNS>().0) {
                for (sum, &s) in sums.iter_mut().zip(s) {
                    *sum = sum.wrapping_add(a.wrapping_mul(s));
                }
            }
            e.copy_from_slice(&sums);
        }
    }
}
