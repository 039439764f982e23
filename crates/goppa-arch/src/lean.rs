//! The kernels that a microcontroller may have for FrodoKEM. `goppa-lwe` has a plain twin of each in
//! `frodo/lean/`, with its contract.

/// Four columns of AES, each with its first byte lowest.
pub type Block = [u32; 4];

/// A function for each.
#[derive(Clone, Copy)]
pub struct Kernels {
    /// Takes the table, the last eight round keys, and the parts of rows and of two columns.
    #[allow(clippy::type_complexity)]
    pub finish_aes: fn(&[u32; 256], &[Block; 8], &[Block], &[Block; 2], &mut [[Block; 2]]),
    /// Takes the sums and their first column, the factors and their first column, 2 or 8 rows of a
    /// tile, and its columns.
    #[allow(clippy::type_complexity)]
    pub add_tile: fn((&mut [&mut [u16]; 8], usize), (&[[u16; 8]; 8], usize), &[[u16; 16]], usize),
    /// Takes the sums, a piece of a row, its first column, and S transposed.
    pub add_times_s: fn(&mut [u32; 8], &[u16; 16], usize, &[u8]),
    /// Copies the second to the first.
    pub copy_state: fn(&mut [u64; 25], &[u64; 25]),
}

/// This target's, if it has any. Factors, tiles and pieces must be aligned as words are.
#[cfg(not(cortex_m4))]
pub const KERNELS: Option<Kernels> = None;
/// This target's, if it has any. Factors, tiles and pieces must be aligned as words are.
#[cfg(cortex_m4)]
pub const KERNELS: Option<Kernels> = Some(cortex_m4::KERNELS);

#[cfg(cortex_m4)]
mod cortex_m4 {
    use super::{Block, Kernels};

    unsafe extern "C" {
        fn goppa_m4_aes(
            keys: &[Block; 8],
            table: &[u32; 256],
            parts: &[*const Block; 3],
            out: *mut [Block; 2],
        );
        fn goppa_m4_add_two_rows(
            sums: &[*mut u16; 8],
            factors: *const u16,
            rows: *const u16,
            len: usize,
        );
        fn goppa_m4_add_eight_rows(
            sums: &[*mut u16; 8],
            factors: *const u16,
            rows: *const u16,
            len: usize,
        );
        fn goppa_m4_add_dots(
            sums: &mut [u32; 8],
            piece: &[u16; 16],
            rows: *const u8,
            stride: usize,
        );
        safe fn goppa_m4_copy_state(to: &mut [u64; 25], from: &[u64; 25]);
    }

    pub const KERNELS: Kernels = Kernels {
        finish_aes,
        add_tile,
        add_times_s,
        copy_state: |to, from| goppa_m4_copy_state(to, from),
    };

    #[inline(always)]
    fn finish_aes(
        table: &[u32; 256],
        keys: &[Block; 8],
        rows: &[Block],
        columns: &[Block; 2],
        out: &mut [[Block; 2]],
    ) {
        assert!(!rows.is_empty() && out.len() >= rows.len());
        let parts = [rows.as_ptr(), rows.as_ptr_range().end, columns.as_ptr()];
        // SAFETY: it writes two blocks for each row, of which there is at least one.
        unsafe { goppa_m4_aes(keys, table, &parts, out.as_mut_ptr()) }
    }

    #[inline(always)]
    fn add_tile(
        (sums, j): (&mut [&mut [u16]; 8], usize),
        (factors, first): (&[[u16; 8]; 8], usize),
        rows: &[[u16; 16]],
        columns: usize,
    ) {
        let (factors, tile) = (
            factors.as_flattened()[first..].as_ptr(),
            rows.as_ptr().cast::<u16>(),
        );
        assert!(
            matches!((rows.len(), first), (2, 0 | 2 | 4 | 6) | (8, 0)) && matches!(columns, 8 | 16)
        );
        assert!((factors.addr() | tile.addr()).is_multiple_of(4));
        let (mut starts, end) = ([core::ptr::null_mut(); 8], j.saturating_add(columns));
        for (start, row) in starts.iter_mut().zip(sums) {
            *start = row[j..end].as_mut_ptr();
        }
        let kernel = if rows.len() == 2 {
            goppa_m4_add_two_rows
        } else {
            goppa_m4_add_eight_rows
        };
        // SAFETY: each row of sums has those columns, and each row of factors one for each row of the tile.
        unsafe { kernel(&starts, factors, tile, 2 * columns) }
    }

    #[inline(always)]
    fn add_times_s(sums: &mut [u32; 8], piece: &[u16; 16], j: usize, s_transposed: &[u8]) {
        let stride = s_transposed.len() / 8;
        assert!(j.saturating_add(16) <= stride / 2 && piece.as_ptr().addr().is_multiple_of(4));
        // SAFETY: each of the eight rows has 16 entries from column j on.
        unsafe { goppa_m4_add_dots(sums, piece, s_transposed[2 * j..].as_ptr(), stride) }
    }
}
