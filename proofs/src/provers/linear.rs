//! Circuits that are too large for lists of terms, but have no AND gate. Their normal form is a
//! matrix, which is read off 256 rows or columns at a time.

use std::collections::HashMap;

use super::{Verdict, by_sat, reach};
use crate::circuit::{self, Bit, Gate, with_gates};
use crate::words::{Word, any};

fn add(sum: &mut [u16], term: &[u16]) {
    std::iter::zip(sum, term).for_each(|(sum, term)| *sum ^= term);
}

/// Gives each of up to 256 `seeds` its own bit of a tile, and lets the tiles flow through the circuit.
/// Forwards, each gate gets the seeded inputs in its sum. Backwards, each input gets the seeded
/// outputs whose sums it is in.
pub fn flow(seeds: &[Bit], is_forwards: bool) -> Vec<[u16; 16]> {
    with_gates(|gates| {
        let (mut tiles, last) = (vec![[0; 16]; gates.len()], gates.len() - 1);
        (0..seeds.len()).for_each(|i| tiles[seeds[i].gate()][i / 16] ^= 1 << (i % 16));
        for gate in (0..=last).map(|step| if is_forwards { step } else { last - step }) {
            if let Gate::Xor(a, b) = gates[gate] {
                for ends in [[gate, a.gate()], [gate, b.gate()]] {
                    let term = tiles[ends[usize::from(is_forwards)]];
                    add(&mut tiles[ends[usize::from(!is_forwards)]], &term);
                }
            }
        }
        tiles
    })
}

/// For each gate, whether it is a sum of `inputs`, which are the circuit's first.
fn sums(inputs: &[Bit]) -> Vec<bool> {
    let last = inputs.iter().max().unwrap().gate();
    with_gates(|gates| {
        let mut sums: Vec<bool> = Vec::new();
        for gate in gates {
            sums.push(match gate {
                Gate::Input => sums.len() <= last,
                Gate::And(..) => false,
                Gate::Xor(a, b) => sums[a.gate()] && sums[b.gate()],
            });
        }
        sums
    })
}

/// Each of `bits` must be a sum of `inputs`, and so 0 where they all are.
pub fn is_linear(bits: &[Bit], inputs: &[Bit]) -> Verdict {
    let sums = sums(inputs);
    assert!(bits.iter().all(|bit| sums[bit.gate()]), "it is no such sum");
    let has_one = bits.iter().any(|bit| bit.is_complemented());
    if has_one { Err(Vec::new()) } else { Ok(()) }
}

/// That `verdict` is 1 exactly if all of `expected` are 0, which are sums of `inputs`.
///
/// It must say so of the sums that its own AND gates are fed, and those must have the same zeros.
pub fn is_zero_test(verdict: Bit, expected: &[Bit], inputs: &[Bit]) -> Verdict {
    let sums = sums(inputs);
    let seen = reach(&[verdict], |gate| sums[gate]);
    let tested = seen.iter().copied().filter(|&gate| sums[gate]);
    let tested = Word::from_iter(tested.map(Bit::of_gate));
    is_linear(expected, inputs)?;
    let [theirs, ours] = [expected, &tested].map(|sums| columns(sums, inputs));
    has_no_other_zero(&ours, &theirs, inputs)?;
    has_no_other_zero(&theirs, &ours, inputs)?;

    // The sums become inputs, since a SAT solver would drown in their XORs.
    let mut copies = HashMap::<usize, Bit>::new();
    for &gate in &seen {
        let copy = |bit: Bit| copies[&bit.gate()] ^ bit.is_complemented().into();
        let bit = match with_gates(|gates| gates[gate]) {
            Gate::And(a, b) => copy(a) & copy(b),
            Gate::Xor(a, b) if !sums[gate] => copy(a) ^ copy(b),
            _ => circuit::inputs(1)[0],
        };
        copies.insert(gate, bit);
    }
    let free = Word::from_iter(tested.iter().map(|bit| copies[&bit.gate()]));
    by_sat(&[copies[&verdict.gate()] ^ verdict.is_complemented().into() ^ !any(&free)])
}

/// For each input, which of `sums` it is in.
fn columns(sums: &[Bit], inputs: &[Bit]) -> Vec<Vec<u16>> {
    let mut columns = vec![Vec::new(); inputs.len()];
    for tiles in sums.chunks(256).map(|sums| flow(sums, false)) {
        for (column, input) in columns.iter_mut().zip(inputs) {
            column.extend(tiles[input.gate()]);
        }
    }
    columns
}

/// Gaussian elimination, to show that columns of `b` cancel wherever those of `a` do.
fn has_no_other_zero(a: &[Vec<u16>], b: &[Vec<u16>], inputs: &[Bit]) -> Verdict {
    let (len, mut basis) = (a[0].len(), Vec::<(usize, Vec<u16>, Bit)>::new());
    let has = |column: &[u16], bit: usize| column[bit / 16] >> (bit % 16) & 1 == 1;
    for ((a, b), &input) in a.iter().zip(b).zip(inputs) {
        // The third part says which of the basis's inputs have been added.
        let mut column = [a, b, &vec![0; len][..]].concat();
        let record = 16 * (len + b.len());
        for (pivot, other, _) in &basis {
            if has(&column, *pivot) {
                add(&mut column, other);
            }
        }
        if let Some(word) = column[..len].iter().position(|&word| word != 0) {
            column[(record + basis.len()) / 16] ^= 1 << (basis.len() % 16);
            let pivot = 16 * word + column[word].trailing_zeros() as usize;
            basis.push((pivot, column, input));
        } else if column[len..][..b.len()].iter().any(|&word| word != 0) {
            let added = (0..basis.len()).filter(|i| has(&column, record + i));
            let set = added.map(|i| basis[i].2).chain([input]);
            return Err(set.map(Bit::gate).collect());
        }
    }
    Ok(())
}
