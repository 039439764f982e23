//! Between matrices and bytes. Entries are kept modulo 2^16, and reduced modulo q only here.

use super::params::{NARROW, Params};

/// Pack, section 6.3: each entry gives D bits, the most significant first. Each byte is also filled
/// from its most significant bit down, although the draft of March 2025 says the opposite.
pub(super) fn pack(params: Params, entries: &[u16], bytes: &mut [u8]) {
    if params.log_q() == 16 {
        for (bytes, entry) in bytes.as_chunks_mut().0.iter_mut().zip(entries) {
            *bytes = entry.to_be_bytes();
        }
        return;
    }
    let groups = bytes.as_chunks_mut::<15>().0.iter_mut();
    for (bytes, entries) in groups.zip(entries.as_chunks::<8>().0) {
        let append = |bits: u128, entry: &u16| bits << 15 | u128::from(entry & 0x7fff);
        bytes.copy_from_slice(&entries.iter().fold(0, append).to_be_bytes()[1..]);
    }
}

/// Unpack, section 6.3, except that with D = 15 an entry's bit 15 may be set. The entry is still
/// right modulo q.
pub(super) fn unpack(params: Params, bytes: &[u8], entries: &mut [u16]) {
    if params.log_q() == 16 {
        for (entry, bytes) in entries.iter_mut().zip(bytes.as_chunks().0) {
            *entry = u16::from_be_bytes(*bytes);
        }
        return;
    }
    let groups = entries.as_chunks_mut::<8>().0.iter_mut();
    for (entries, bytes) in groups.zip(bytes.as_chunks::<15>().0) {
        // Each half is 60 bits, and they share the middle byte.
        let word = |start: usize| u64::from_be_bytes(core::array::from_fn(|i| bytes[start + i]));
        let halves = [word(0) >> 4, word(7)];
        unroll!(8, |i| entries[i] =
            (halves[i / 4] >> (15 * (3 - i % 4))) as u16);
    }
}

/// Adds Encode of `message`, section 6.2, to `c`: B bits at the top of each entry, B bytes a row.
pub(super) fn add_encoded(params: Params, message: &[u8], c: &mut [u16]) {
    let (width, log_q) = (params.bits_per_entry(), params.log_q());
    for (row, bytes) in c.chunks_mut(NARROW).zip(message.chunks(width)) {
        let append = |bits: u32, &byte: &u8| bits << 8 | u32::from(byte);
        let bits = bytes.iter().rev().fold(0, append);
        for (j, entry) in row.iter_mut().enumerate() {
            *entry = entry.wrapping_add((bits >> (j * width) << (log_q - width)) as u16);
        }
    }
}

/// Decode, section 6.2: rounds each entry to its top B bits.
pub(super) fn decode(params: Params, m: &[u16], message: &mut [u8]) {
    let (width, log_q) = (params.bits_per_entry(), params.log_q());
    let step = log_q - width;
    for (row, bytes) in m.chunks(NARROW).zip(message.chunks_mut(width)) {
        let round =
            |entry: u16| (u32::from(entry) + (1 << (step - 1))) >> step & ((1 << width) - 1);
        let append = |bits: u32, &entry: &u16| bits << width | round(entry);
        bytes.copy_from_slice(&row.iter().rev().fold(0, append).to_le_bytes()[..width]);
    }
}
