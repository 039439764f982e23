//! FrodoKEM's sampler, packing and encoding, for the sizes numbered 0, 1 and 2.

use super::*;

const D: [usize; 3] = [15, 16, 16];
const B: [usize; 3] = [2, 3, 4];
/// The chances in 2^16 of the errors 0, 1, 2 and so on.
const CHANCES: [&[usize]; 3] = [
    &[
        9288, 8720, 7216, 5264, 3384, 1918, 958, 422, 164, 56, 17, 4, 1,
    ],
    &[11278, 10277, 7774, 4882, 2545, 1101, 396, 118, 29, 6, 1],
    &[18286, 14320, 6876, 2023, 364, 40, 2],
];

pub fn sampler(on: Machine, size: usize) -> Verdict {
    let (words, chances) = (inputs(5 * 16), CHANCES[size]);
    let [errors] = on.run(FrodoSample, [12, size, 0], [&words]);
    let threshold = |z: usize| chances[0] / 2 - 1 + chances[1..=z].iter().sum::<usize>();
    let expected = pieces(words.len(), 16, |i| {
        let passes = |z| below(&constant(threshold(z), 15), &words[i + 1..][..15]);
        let magnitude = &ones(&Word::from_iter((0..chances.len() - 1).map(passes)))[..16];
        select(words[i], &subtract(&zeros(16), magnitude), magnitude)
    });
    by_sat(&xor(&errors, &expected))
}

/// The low `bits` of each `slot`, most significant first.
fn stream(words: &[Bit], slot: usize, bits: usize) -> Word {
    let reversed = |i: usize| (0..bits).rev().map(|bit| words[i + bit]).collect();
    pieces(words.len(), slot, reversed)
}

/// Pack and Unpack, on 64 entries.
pub fn packing(on: Machine, size: usize) -> Verdict {
    let (entries, bytes) = (inputs(64 * 16), inputs(64 * D[size]));
    let parts = [&entries, &zeros(bytes.len()), &bytes, &zeros(entries.len())];
    let [_, packed, _, unpacked] = on.run(FrodoPacking, [12, size, 0], parts);
    let entries = stream(&[entries, unpacked].concat(), 16, D[size]);
    by_sat(&xor(&entries, &stream(&[packed, bytes].concat(), 8, 8)))
}

/// Decode rounds an entry to its top B bits, and Encode adds B bits there.
pub fn encoding(on: Machine, size: usize) -> Verdict {
    let (d, b) = (D[size], B[size]);
    let (entries, message) = (inputs(64 * 16), inputs(64 * b));
    let parts = [&entries, &zeros(message.len()), &message, &entries];
    let [_, decoded, _, sums] = on.run(FrodoEncoding, [12, size, 0], parts);
    by_sat(&pieces(64, 1, |i| {
        let (low, top) = entries[16 * i..][..d].split_at(d - b);
        let rounded = add(top, &field(&low[d - b - 1..], 0, b));
        let expected = [&rounded, low, &add(top, &message[b * i..][..b])].concat();
        let ours = [&decoded[b * i..][..b], &sums[16 * i..][..d]].concat();
        xor(&ours, &expected)
    }))
}
