//! Many encapsulations to one key, as one matrix product.
//!
//! The tails of a group of error vectors are the columns of a matrix, which the key multiplies with
//! key generation's kernel. So the key is read once a group, and turned into strips on the way.

use super::sample::{Sampler, error_len, sampling_room};
use super::syndrome;
use crate::kem::{ACCEPTED, CONFIRMATION, fixed_weight};
use crate::machine::Machine;
use crate::matrix::product::Picked;
use crate::matrix::{PANEL, load_tile, padded_rows};
use crate::params::{CONFIRMATION_LEN, GROUP, Params, SHARED_SECRET_LEN};
use goppa_arch::{Vector, kernel};
use goppa_base::shake::hash_each;
use goppa_base::transpose::{transpose, transpose_byte_square};
use goppa_base::workspace::{WIDEST, Workspace, largest, room};
use goppa_base::{Outcome, Random};

/// With fewer items than this, turning the key into strips costs more than it saves.
pub const SMALLEST_GROUP: usize = 10;

layout! {
    /// The memory of a batch, whatever its length.
    pub struct BatchRoom<'a> for params: Params {
        /// The error vectors of a group.
        errors: &'a mut [u8] = GROUP * error_len(params),
        /// Their tails, lined up with a row of the key.
        tails: &'a mut [u8] = GROUP * tail_len(params),
        /// What sampling has to itself, and then the product.
        steps: Workspace<'a> = largest(&[sampling_room(params), product_room(params)]),
    }
}

const fn tail_len(params: Params) -> usize {
    params.row_len().next_multiple_of(WIDEST)
}

/// The buffers of [`multiply`], at the widest.
const fn product_room(params: Params) -> usize {
    let rows = padded_rows(params.r(), WIDEST);
    room(&[rows * WIDEST, rows * GROUP / 8, WIDEST * GROUP])
}

/// Encap, once for each ciphertext that `ciphertexts` has room for.
pub fn encapsulate_in_groups<K: Machine>(
    params: Params,
    public: &[u8],
    random: &mut Random,
    ciphertexts: &mut [u8],
    shared: &mut [u8],
    mut room: BatchRoom,
) -> Outcome {
    let groups = ciphertexts.chunks_mut(GROUP * params.ciphertext_len());
    for (ciphertexts, shared) in groups.zip(shared.as_chunks_mut().0.chunks_mut(GROUP)) {
        encapsulate_group::<K>(params, public, random, ciphertexts, shared, &mut room)?;
    }
    Ok(())
}

fn encapsulate_group<K: Machine>(
    params: Params,
    public: &[u8],
    random: &mut Random,
    ciphertexts: &mut [u8],
    shared: &mut [[u8; SHARED_SECRET_LEN]],
    BatchRoom {
        errors,
        tails,
        steps,
    }: &mut BatchRoom,
) -> Outcome {
    let (count, len, syndrome_len) = (shared.len(), params.ciphertext_len(), params.syndrome_len());
    let tails = &mut tails[..count.next_multiple_of(PANEL) * tail_len(params)];
    tails.fill(0);
    for (i, ciphertext) in ciphertexts.chunks_mut(len).enumerate() {
        let error = &mut errors[i * error_len(params)..][..error_len(params)];
        let tail = &mut tails[i * tail_len(params)..][..params.row_len()];
        let memory: &mut [K::V] = steps.lend().take_bytes(sampling_room(params));
        fixed_weight::<K>(random, Sampler::new(params, memory))?;
        error.copy_from_slice(
            &bytemuck::cast_slice(memory)[sampling_room(params) - error_len(params)..],
        );
        syndrome::copy_head(params, error, &mut ciphertext[..syndrome_len]);
        syndrome::copy_tail(params, error, tail);
    }
    let products = multiply::<K>(params, public, tails, steps.lend());
    add_columns::<K::V>(params, products, ciphertexts);

    let error = |i: usize| &errors[i * error_len(params)..][..params.n() / 8];
    if params.confirmation {
        let confirmations: &mut [[u8; CONFIRMATION_LEN]] = shared;
        hash_each::<K::Keccak, 2>(|i| [&[CONFIRMATION], error(i)], confirmations);
        for (ciphertext, confirmation) in ciphertexts.chunks_mut(len).zip(confirmations) {
            ciphertext[syndrome_len..].copy_from_slice(confirmation);
        }
    }
    hash_each::<K::Keccak, 3>(
        |i| [&[ACCEPTED], error(i), &ciphertexts[i * len..][..len]],
        shared,
    );
    Ok(())
}

/// T times the tails, as one strip for every eight of them.
fn multiply<'a, K: Machine>(
    params: Params,
    public: &[u8],
    tails: &[u8],
    mut workspace: Workspace<'a>,
) -> &'a [u8] {
    let (strips, height) = (
        tails.len() / tail_len(params) / 8,
        padded_rows(params.r(), K::V::BYTES) / K::V::BYTES,
    );
    let key: &mut [K::V] = workspace.take(K::V::BYTES * height);
    let products: &mut [K::V] = workspace.take(strips * height);
    let factors: &mut [Picked] = workspace.take(K::V::BITS / PANEL * strips);
    products.fill(K::V::zero());

    for offset in (0..params.row_len()).step_by(K::V::BYTES) {
        key_strips::<K>(params, public, offset, key);
        tail_rows::<K::V>(&tails[offset..], tail_len(params), strips, factors);
        let panels = key
            .chunks(2 * height)
            .take((params.row_len() - offset).div_ceil(2));
        for (panel, factors) in panels.zip(factors.chunks(strips)) {
            K::add_product(products, panel, factors);
        }
    }
    bytemuck::cast_slice(products)
}

/// One vector of each row of the key, from byte `offset` on, as strips. What lies past the end of
/// a row does no harm, since the tails are zero there.
fn key_strips<K: Machine>(params: Params, public: &[u8], offset: usize, strips: &mut [K::V]) {
    let (row_len, height) = (params.row_len(), strips.len() / K::V::BYTES);
    for tile in 0..height {
        let first = tile * K::V::BYTES * row_len + offset;
        let bytes = public.get(first..).unwrap_or_default();
        if bytes.len() >= (K::V::BYTES - 1) * row_len + K::V::BYTES {
            load_tile::<K>(bytes, row_len, &mut strips[tile..], height);
        } else {
            let mut padded = [[0; WIDEST]; WIDEST];
            for (padded, row) in padded.iter_mut().zip(bytes.chunks(row_len)) {
                let len = row.len().min(WIDEST);
                padded[..len].copy_from_slice(&row[..len]);
            }
            load_tile::<K>(padded.as_flattened(), WIDEST, &mut strips[tile..], height);
        }
    }
}

/// Transposes one vector of each tail: for each panel, and each strip of eight tails, sixteen rows.
fn tail_rows<V: Vector>(tails: &[u8], stride: usize, strips: usize, factors: &mut [Picked]) {
    kernel!(V, |tails, factors| {
        for strip in 0..strips {
            let mut bits = [V::zero(); 8];
            unroll!(8, |i| bits[i] = V::load(&tails[(8 * strip + i) * stride..]));
            transpose(&mut bits, 1);
            for panel in 0..V::BITS / PANEL {
                let rows = &mut factors[panel * strips + strip];
                unroll!(PANEL, |i| {
                    rows[i] = bytemuck::bytes_of(&bits[i % 8])[2 * panel + i / 8];
                });
            }
        }
    })
}

/// Adds column i of `strips` to the syndrome of ciphertext i.
fn add_columns<V: Vector>(params: Params, strips: &[u8], ciphertexts: &mut [u8]) {
    let len = params.ciphertext_len();
    for (strip, ciphertexts) in strips
        .chunks(padded_rows(params.r(), V::BYTES))
        .zip(ciphertexts.chunks_mut(8 * len))
    {
        for (k, rows) in strip.as_chunks().0[..params.syndrome_len()]
            .iter()
            .enumerate()
        {
            let columns = transpose_byte_square(*rows);
            for (ciphertext, byte) in ciphertexts.chunks_mut(len).zip(columns) {
                ciphertext[k] ^= byte;
            }
        }
    }
}
