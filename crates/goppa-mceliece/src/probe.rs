//! Single kernels on small secret inputs, for checks that trace every instruction.

use crate::encap::{sample, syndrome};
use crate::field::berlekamp_massey::shortest_recurrence;
use crate::field::sliced::{self, Sliced};
use crate::field::{Gf, extension};
use crate::machine::{Machine, Work};
use crate::matrix::eliminate::Elimination;
use crate::matrix::product::MAX_STRIPS;
use crate::matrix::{PANEL, padded_rows, parity_check, pivots};
use crate::params::{MAX_T, Params, Size};
use crate::permutation::{benes, control_bits};
use crate::{fft, kem};
use bytemuck::Pod;
use core::hint::black_box;
use goppa_arch::{Cpu, Vector};
use goppa_base::Aborted;
use goppa_base::shake::{BLANK, Shake256, hash_each};
use goppa_base::workspace::Workspace;

/// The names that [`run`] knows.
pub const KERNELS: &[&str] = &[
    "shake256",
    "field-multiply",
    "field-invert",
    "extension-multiply",
    "minimal-polynomial",
    "fft",
    "fft-transposed",
    "berlekamp-massey",
    "benes",
    "field-ordering",
    "control-bits",
    "parity-check",
    "eliminate",
    "matrix-product",
    "move-pivots",
    "sample",
    "syndrome",
    "syndrome-rows",
    "hash-each",
];

/// Runs a kernel of 6960119, the size with the most special cases: see [`run_size`].
pub fn run(
    cpu: Cpu,
    kernel: &str,
    secret: &[u8; 32],
    workspace: &mut [u8],
    marker: &mut dyn FnMut(),
) {
    run_size(cpu, Size::N6960119, kernel, secret, workspace, marker);
}

/// Runs a kernel on input expanded from `secret`, calling `marker` just before and just after.
/// The workspace must have 1 MiB, and is not wiped.
pub fn run_size(
    cpu: Cpu,
    size: Size,
    kernel: &str,
    secret: &[u8; 32],
    workspace: &mut [u8],
    marker: &mut dyn FnMut(),
) {
    let params = Params {
        size,
        semi_systematic: false,
        confirmation: false,
    };
    params.probe(cpu, kernel, secret, workspace, marker);
}

impl Params {
    dispatch! {
        #[stack(KEYGEN)]
        fn probe<K, M>(
            params,
            kernel: &str,
            secret: &[u8; 32],
            workspace: &mut [u8],
            marker: &mut (dyn FnMut() + '_),
        ) -> () {
            run_with::<K, M>(params, kernel, secret, workspace, marker);
        }
    }
}

/// Secret input, in the workspace.
struct Input<'a, K: Machine> {
    stream: Shake256<'a, K::Keccak>,
    workspace: Workspace<'a>,
}

impl<'a, K: Machine> Input<'a, K> {
    fn bytes<T: Pod>(&mut self, len: usize) -> &'a mut [T] {
        let items = self.workspace.take_bytes(len);
        self.stream.squeeze(bytemuck::cast_slice_mut(items));
        items
    }

    fn elements<const M: usize, const N: usize>(&mut self, count: usize) -> [Gf<M>; N] {
        let mut elements = [Gf::ZERO; N];
        Gf::read_all(self.bytes(2 * count), &mut elements);
        elements
    }

    fn permutation(&mut self, len: usize) -> &'a mut [u16] {
        let entries = self.workspace.take(len);
        kem::field_ordering::<K>(&mut self.stream, entries, self.workspace.lend());
        entries
    }
}

fn run_with<K: Machine, const M: usize>(
    params: Params,
    kernel: &str,
    secret: &[u8; 32],
    workspace: &mut [u8],
    marker: &mut dyn FnMut(),
) {
    macro_rules! marked {
        ($work:expr) => {{
            marker();
            black_box(&$work);
            marker();
        }};
    }
    let t = params.t();
    let mut workspace = Workspace::new(workspace);
    let mut input = Input::<K> {
        stream: Shake256::new(workspace.take_one(), &[secret]),
        workspace,
    };
    let values: &mut [Sliced<K::V, M>] = input.bytes(fft::values_len(M));
    let mut elements = input.elements::<M, { 2 * MAX_T }>(2 * t);

    match kernel {
        "shake256" => {
            marked!(Shake256::<K::Keccak>::new(&mut { BLANK }, &[secret]).squeeze(&mut [0; 32]))
        }
        "field-multiply" => {
            let [a, b] = values.first_chunk_mut().expect("two blocks");
            marked!(sliced::multiply::<K, M>(a, b, input.workspace.take_one()));
        }
        "field-invert" => marked!(sliced::invert::<K, M>(
            &mut values[0],
            input.workspace.take_one()
        )),
        "extension-multiply" => {
            let (a, b) = (input.elements(t), input.elements(t));
            marked!(extension::multiply::<K, M>(params, &a, &b, input.workspace));
        }
        "minimal-polynomial" => {
            let (b, g) = (input.elements(t), &mut [Gf::ZERO; MAX_T + 1]);
            marked!(extension::minimal_polynomial::<K, M>(
                params,
                &b,
                g,
                input.workspace
            ));
        }
        "hash-each" => marked!(hash_each::<K::Keccak, 1>(|_| [secret], &mut [[0; 32]; 4])),
        "fft" => marked!(fft::evaluate::<K, M>(&elements[..=t], values)),
        "fft-transposed" => marked!(fft::power_sums::<K, M>(values, &mut elements[..2 * t])),
        "berlekamp-massey" => {
            let locator = &mut [Gf::ZERO; MAX_T + 1];
            marked!(shortest_recurrence::<K, M>(
                &elements[..2 * t],
                locator,
                input.workspace
            ));
        }
        "benes" => {
            let (bits, control) = (
                input.bytes(params.q() / 8),
                input.bytes(params.control_len()),
            );
            marked!(benes::forward::<K::V, M>(bits, control));
        }
        "field-ordering" => marked!(input.permutation(256)),
        "control-bits" => {
            let (permutation, control) = (input.permutation(256), input.bytes(15 * 256 / 16));
            marked!(control_bits::control_bits::<K::V>(
                permutation,
                control,
                input.workspace
            ));
        }
        "parity-check" => {
            let ordering = input.bytes(2 * params.n());
            let strips: &mut [K::V] = input.workspace.take(parity_check::rows::<K::V>(params));
            marked!(parity_check::columns::<K, M>(
                params, &elements, ordering, 0, strips
            ));
        }
        "eliminate" => {
            let side = padded_rows(160, K::V::BYTES);
            let mut square = Elimination::<K>::new(side, side, &mut input.workspace);
            input
                .stream
                .squeeze(bytemuck::cast_slice_mut(square.strips));
            marked!(square.factor(0..square.panels()));
        }
        "matrix-product" => {
            let (strips, panel) = (input.bytes(MAX_STRIPS * 768), input.bytes(2 * 768));
            let picked = input.bytes(MAX_STRIPS * PANEL);
            marked!(K::add_product(strips, panel, picked));
        }
        "move-pivots" => {
            let (rows, window) = (input.bytes(256)[0], &mut input.bytes(128)[0]);
            marked!(pivots::move_pivots(rows, window));
        }
        "sample" => {
            // One attempt succeeds. The samples are distinct, and every other one may be out of
            // range, unless n = q and no value is.
            let outside = if params.n() < 1 << M { 0x1fff } else { 0 };
            let (request, memory) = (
                input.bytes::<[u8; 4]>(4 * t),
                input.bytes(sample::sampling_room(params)),
            );
            for (i, pair) in request.iter_mut().enumerate() {
                let position = (16 * i) as u16 | u16::from(pair[0] & 14);
                let other = (position + 1) | (u16::from(pair[1] & 1) * outside);
                *pair = (u32::from(position) | u32::from(other) << 16).to_le_bytes();
            }
            let mut random = |out: &mut [u8]| {
                out.copy_from_slice(&request.as_flattened()[..out.len()]);
                Ok::<(), Aborted>(())
            };
            marked!(kem::fixed_weight::<K>(
                &mut random,
                sample::Sampler::new(params, memory)
            ));
        }
        "syndrome" | "syndrome-rows" => {
            let (tail, sum) = (
                input.bytes(params.row_len()),
                input.bytes(params.syndrome_len()),
            );
            // Ragged, or whole groups of rows as in most of a key.
            let len = match kernel {
                "syndrome" => 9 * params.row_len() + 5,
                _ => 32 * params.row_len(),
            };
            let rows: &mut [u8] = input.workspace.take(len);
            rows.fill(0x15);
            marked!(
                syndrome::PartOfT::new(params, tail, 0, rows, sum)
                    .with::<K>()
                    .is_ok()
            );
        }
        _ => panic!("no kernel is called {kernel}"),
    }
}
