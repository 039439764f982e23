//! The real back ends against the model that the symbolic one follows.

use goppa_arch::{Gfni, Job, Shuffle, Vector};
use goppa_base::transpose::transpose_byte_square;
use goppa_proved::primitives::{self, Primitive};

use super::*;
use crate::{circuit, faults::in_code, machines::model};

/// Three free operands that meet the primitive's preconditions.
fn operands(primitive: Primitive, bits: usize) -> [Word; 3] {
    let mut operands = [bits; 3].map(inputs);
    model::make_admissible(primitive, &mut operands);
    operands
}

/// A proof for all operands, of the portable back end in 32-bit words.
pub fn compiled(on: Machine) -> Verdict {
    for (number, &primitive) in Primitive::ALL[..Primitive::Repeat as usize]
        .iter()
        .enumerate()
    {
        let operands = operands(primitive, 32);
        for count in model::counts(primitive, 32) {
            let parts = [&operands.concat(), &zeros(64)];
            let [_, results] = on.run(OnePrimitive, [12, number, count], parts);
            let expected = model::apply(primitive, count, &operands);
            by_sat(&xor(&results, &field(&expected, 0, 64)))?;
        }
    }
    Ok(())
}

/// A test, not a proof. Each byte sees every pair of its first two operands, beside changing
/// neighbours. Then lanes see equal, close and extreme values.
pub struct Native;

impl Job for Native {
    type Output = Verdict;

    fn with_words<V: Vector>(self) -> Verdict {
        test::<V>(Primitive::AddMasked, primitives::of_words)
    }

    fn with_shuffles<V: Shuffle>(self) -> Verdict {
        test::<V>(Primitive::FirstByte, primitives::of_shuffles)
    }

    fn with_gfni<V: Gfni>(self) -> Verdict {
        test::<V>(Primitive::ShiftEachUp, primitives::of_gfni)
    }
}

const PAIRS: usize = 1 << 16;
const EDGES: [u32; 8] = [0, 1, 0x7fff, 0x8000, 0xffff, !0 >> 1, 1 << 31, !0];

/// For each of the three operands' bits, its values in 64 rounds.
fn rounds(first: usize, len: usize) -> Vec<u64> {
    let (mut random, mut bits) = (fastrand::Rng::with_seed(first as u64), vec![0; 24 * len]);
    for round in first..first + 64 {
        let mut bytes = Vec::from_iter((0..3 * len).map(|_| random.u8(..)));
        for i in (0..len).filter(|_| round < PAIRS) {
            // An odd factor permutes the pairs.
            let pair = round * (0x9e37 + 0x3c6e * i) + 0x7f4a * i;
            [bytes[i], bytes[len + i], ..] = pair.to_le_bytes();
        }
        for i in (0..len).step_by(4).filter(|_| round >= PAIRS) {
            let a = *EDGES.get(random.usize(..12)).unwrap_or(&random.u32(..));
            let near = [a, a.wrapping_add(1), a ^ 1 << random.u8(..32)];
            let b = random.choice([&near[..], &EDGES].concat()).unwrap();
            bytes[i..][..4].copy_from_slice(&a.to_le_bytes());
            bytes[len + i..][..4].copy_from_slice(&b.to_le_bytes());
        }
        for (i, values) in bits.iter_mut().enumerate() {
            *values |= u64::from(bytes[i / 8] >> (i % 8) & 1) << (round % 64);
        }
    }
    bits
}

/// Turns bits, each with its values in 64 rounds, into the rounds' bytes.
fn by_round(bits: &[u64]) -> Vec<Vec<u8>> {
    let mut rounds = vec![vec![0; bits.len() / 8]; 64];
    for (byte, bits) in bits.as_chunks::<8>().0.iter().enumerate() {
        for (group, rounds) in rounds.chunks_mut(8).enumerate() {
            let square = transpose_byte_square(bits.map(|it| (it >> (8 * group)) as u8));
            (0..8).for_each(|round| rounds[round][byte] = square[round]);
        }
    }
    rounds
}

fn test<V: Vector>(last: Primitive, real: fn(Primitive, usize, [V; 3]) -> [V; 2]) -> Verdict {
    let all = Vec::from_iter((0..PAIRS / 64 + 64).map(|i| rounds(64 * i, V::BYTES)));
    for &primitive in &Primitive::ALL[..=last as usize] {
        let counts = model::counts(primitive, V::BITS);
        for &count in &counts {
            circuit::clear();
            let operands = operands(primitive, V::BITS);
            let expected = in_code(|| model::apply(primitive, count, &operands));
            let watched = [operands.concat(), field(&expected, 0, 2 * V::BITS)].concat();
            // Those with a count only move bits, so they need fewer rounds.
            for bits in all.iter().step_by(if counts.len() > 1 { 64 } else { 1 }) {
                let values = circuit::with_gates(|gates| simulate(gates, |input| [bits[input]]));
                let watched = Vec::from_iter(watched.iter().map(|&bit| value_of(&values, bit)[0]));
                for (round, bytes) in by_round(&watched).iter().enumerate() {
                    let (operands, expected) = bytes.split_at(3 * V::BYTES);
                    let results = real(primitive, count, bytemuck::pod_read_unaligned(operands));
                    if bytemuck::bytes_of(&results) != expected {
                        let is_set = |gate: &usize| bits[gate - 1] >> round & 1 == 1;
                        return Err((1..=bits.len()).filter(is_set).collect());
                    }
                }
            }
        }
    }
    Ok(())
}
