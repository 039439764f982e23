//! The Benes network and the sorting network.

use super::*;

/// For any control bits and any word. Where code and definition make the same gates, they are merged,
/// and the solver has nothing left to do.
pub fn benes(on: Machine, m: usize, is_backward: bool) -> Verdict {
    let (mut word, control) = (inputs(1 << m), inputs((2 * m - 1) << (m - 1)));
    let [ours, _] = on.run(Benes, [m, is_backward.into(), 0], [&word, &control]);
    for step in 0..2 * m - 1 {
        let layer = if is_backward { 2 * m - 2 - step } else { step };
        let stride = 1 << layer.min(2 * m - 2 - layer);
        let lower = (0..1 << m).filter(|x| x & stride == 0);
        for (x, &switch) in lower.zip(&control[layer << (m - 1)..]) {
            let difference = (word[x] ^ word[x + stride]) & switch;
            (word[x], word[x + stride]) = (word[x] ^ difference, word[x + stride] ^ difference);
        }
    }
    (0..1 << m).try_for_each(|x| by_sat(&[ours[x] ^ word[x]]))
}

/// A network of comparators that sorts all keys of two values sorts any keys. There are `sides` by
/// `sides` arrays of `len` keys. With two `parts`, each key has its first rank for a payload.
pub fn sort(on: Machine, len: usize, parts: usize, sides: usize) -> Verdict {
    // Short arrays get the top bit of a key, and long ones the lowest.
    let (rows, bit) = (
        len * sides * 32 / on.bits,
        (len <= 16) as usize * (29 + parts),
    );
    let place = |array: usize, rank: usize, part: usize| {
        let item = rank % rows * sides + array / sides;
        (item * parts + part) * on.bits + 32 * (rank / rows * sides + array % sides)
    };
    let (keys, mut items) = (
        inputs(sides * sides * len),
        zeros(rows * sides * parts * on.bits),
    );
    for (i, &key) in keys.iter().enumerate() {
        let item = [field(&[key], -(bit as isize), 32), constant(i % len, 32)];
        for (part, word) in item.iter().enumerate().take(parts) {
            items[place(i / len, i % len, part)..][..32].copy_from_slice(word);
        }
    }
    let kernel = [Sort, SortWithPayload][parts - 1];
    let [sorted] = on.run(kernel, [12, rows * sides, sides - 1], [&items]);

    keys.chunks(len).enumerate().try_for_each(|(array, keys)| {
        let entry = |rank: usize, part: usize| &sorted[place(array, rank, part)..][..32];
        let ours = pieces(len, 1, |rank| vec![entry(rank, 0)[bit]]);
        let mut errors = pieces(len, 1, |rank| {
            let is_key = equal(entry(rank, 0), &field(&[ours[rank]], -(bit as isize), 32));
            vec![!is_key, ours[rank.max(1) - 1] & !ours[rank]]
        });
        // Beyond this, counting is too hard for the solver.
        if len <= 16 {
            errors.extend(xor(&ones(&ours), &ones(keys)));
        }
        for (first, &key) in keys.iter().enumerate().filter(|_| len <= 16 && parts == 2) {
            let is_it = |i: usize| !(ours[i] ^ key) & equal(entry(i, 1), &constant(first, 32));
            errors.push(!any(&Word::from_iter((0..len).map(is_it))));
        }
        by_sat(&errors)
    })
}
