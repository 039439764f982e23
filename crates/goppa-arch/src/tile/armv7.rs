//! The tile and the transposition for ARMv7. They are assembly, in `armv7.s`.

use super::{Tile, assert_block, checked_depth};

core::arch::global_asm!(include_str!("armv7.s"), options(raw));

unsafe extern "C" {
    fn goppa_armv7_add_product(
        e: *mut u16,
        e_stride: usize,
        a: *const u16,
        a_stride: usize,
        panel: *const u16,
        depth: usize,
    );
    fn goppa_armv7_transpose(from: *const u16, from_stride: usize, to: *mut u16, to_stride: usize);
}

/// Only `Cpu::run_tiled` names this type, after detection has found NEON.
pub(crate) struct ByLanes;

impl Tile for ByLanes {
    const ROWS: usize = 4;
    const COLUMNS: usize = 16;
    const STEP: usize = 4;

    #[inline]
    fn add_product(e: &mut [u16], e_stride: usize, a: &[u16], a_stride: usize, panel: &[u16]) {
        let depth = checked_depth::<Self>(e, e_stride, a, a_stride, panel);
        let (e, a, panel) = (e.as_mut_ptr(), a.as_ptr(), panel.as_ptr());
        // SAFETY: the CPU has NEON, and every access lies in a block just checked.
        unsafe { goppa_armv7_add_product(e, e_stride, a, a_stride, panel, depth) }
    }
}

/// Only `Cpu::transposer` names this, after detection has found NEON.
pub(crate) fn transpose(from: &[u16], from_stride: usize, to: &mut [u16], to_stride: usize) {
    assert_block(from, from_stride, 16, 16);
    assert_block(to, to_stride, 16, 16);
    for (i, j) in [(0, 0), (8, 0), (0, 8), (8, 8)] {
        // SAFETY: the CPU has NEON, and every access lies in a block just checked.
        unsafe {
            let from = from.as_ptr().add(i * from_stride + j);
            let to = to.as_mut_ptr().add(j * to_stride + i);
            goppa_armv7_transpose(from, from_stride, to, to_stride);
        }
    }
}
