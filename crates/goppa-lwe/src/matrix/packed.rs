//! A square right factor that is packed once, for many products.
//!
//! Its side is a multiple of 16. It is cut into strips as wide as the back end's tile, and each strip
//! is stored as one deep panel. Any run of a panel's rows is a panel too, so a product reads the words
//! once and in order, and packs nothing.

use super::Matrix;
use super::product::{Scratch, add_panel_product, layer_depth, parts};
use goppa_arch::Cpu;
use goppa_arch::tile::{Tile, TiledJob};

/// Stores `block`, whose top left corner is entry (`i`, `j`) of the matrix. Its sides and `i` are
/// multiples of 16, and it is cut from its neighbours at multiples of 64 columns.
pub(crate) fn pack(
    cpu: Cpu,
    packed: Matrix<&mut [u16]>,
    (i, j): (usize, usize),
    block: Matrix<&[u16]>,
) {
    struct Packing<'a>(&'a mut [u16], usize, usize, Matrix<&'a [u16]>);

    impl TiledJob for Packing<'_> {
        fn with<T: Tile>(self) {
            let Self(strips, side, i, block) = self;
            for j in (0..block.columns).step_by(T::COLUMNS) {
                let panel = &mut strips[j * side + i * T::COLUMNS..][..block.rows * T::COLUMNS];
                T::pack(panel, &block.words[j..], block.stride);
            }
        }
    }

    for (first, columns, shape) in parts(block.columns) {
        let part = Matrix::part(&block.words[first..], block.rows, columns, block.stride);
        let strips = &mut packed.words[(j + first) * packed.rows..];
        cpu.run_tiled(shape, Packing(strips, packed.rows, i, part));
    }
}

/// `e += a * s`, where `packed` holds all of `s`.
pub(crate) fn multiply_add(
    cpu: Cpu,
    e: Matrix<&mut [u16]>,
    a: Matrix<&[u16]>,
    packed: &[u16],
    scratch: &mut Scratch,
) {
    struct Product<'a>(
        Matrix<&'a mut [u16]>,
        Matrix<&'a [u16]>,
        &'a [u16],
        &'a mut Scratch,
    );

    impl TiledJob for Product<'_> {
        fn with<T: Tile>(self) {
            let Self(e, a, strips, scratch) = self;
            let (side, layer_depth) = (a.columns, layer_depth::<T>(a.columns));
            for j in (0..e.columns).step_by(T::COLUMNS) {
                let panels =
                    strips[j * side..][..side * T::COLUMNS].chunks(layer_depth * T::COLUMNS);
                for (panel, k) in panels.zip((0..).step_by(layer_depth)) {
                    let e = Matrix::part(&mut e.words[j..], e.rows, T::COLUMNS, e.stride);
                    let a = Matrix::part(&a.words[k..], a.rows, panel.len() / T::COLUMNS, a.stride);
                    add_panel_product::<T>(e, a, panel, scratch);
                }
            }
        }
    }

    for (j, columns, shape) in parts(e.columns) {
        let e = Matrix::part(&mut e.words[j..], e.rows, columns, e.stride);
        cpu.run_tiled(shape, Product(e, a, &packed[j * a.columns..], scratch));
    }
}
