use super::{dirty, elements, plain, random};
use crate::fft::{self, values_len};
use crate::field::Gf;
use crate::field::berlekamp_massey::{self, shortest_recurrence};
use crate::field::sliced::Sliced;
use goppa_arch::Vector;
use goppa_base::workspace::Workspace;
use std::{vec, vec::Vec};

twin_test! {
    fn fft_evaluates_everywhere(params, rng) {
        for count in [params.t(), params.t() + 1, 2 * params.t()] {
            let polynomial = elements::<M>(rng, count);
            let mut values: Vec<Sliced<K::V, M>> = random(rng, values_len(M));
            fft::evaluate::<K, M>(&polynomial, &mut values);
            for (position, value) in plain::unslice(&values).into_iter().enumerate().step_by(7) {
                assert_eq!(value, plain::evaluate(&polynomial, Gf::at_position(position as u16)));
            }
        }
    }
}

twin_test! {
    fn transposed_fft_gives_power_sums(params, rng) {
        let values: Vec<Sliced<K::V, M>> = random(rng, values_len(M));
        let mut expected = vec![Gf::ZERO; 2 * params.t()];
        for (position, mut term) in plain::unslice(&values).into_iter().enumerate() {
            for sum in &mut expected {
                *sum += term;
                term = term * Gf::at_position(position as u16);
            }
        }
        for count in [params.t(), 2 * params.t()] {
            let mut sums = vec![Gf::ZERO; count];
            fft::power_sums::<K, M>(&mut values.clone(), &mut sums);
            assert_eq!(sums, expected[..count]);
        }
    }
}

twin_test! {
    fn every_power_sum_is_checked(params, rng) {
        // Weights 1 / prod(a - b) on k + 1 points make the first k sums vanish, and no more.
        let t = params.t();
        for vanishing in [0, 1, 31, 32, t / 2, t - 1, t, t + 1] {
            let positions = &super::permutation(rng, 1 << M)[..=vanishing];
            let mut values = vec![[K::V::zero(); M]; (1 << M) / K::V::BITS];
            for &a in positions {
                let others = positions.iter().filter(|&&b| b != a);
                let product = others.fold(Gf::<M>::ONE, |p, &b| p * Gf::at_position(a ^ b));
                let (block, place) = (usize::from(a) / K::V::BITS, usize::from(a) % K::V::BITS);
                for (i, plane) in values[block].iter_mut().enumerate() {
                    let bit = (product.inverse().0 >> i & 1) as u8;
                    bytemuck::bytes_of_mut(plane)[place / 8] |= bit << (place % 8);
                }
            }
            assert_eq!(fft::power_sums_vanish::<K, M>(&mut values, t).declassify(), vanishing >= t);
        }
    }
}

twin_test! {
    fn berlekamp_massey_equals_the_textbook(params, rng) {
        let t = params.t();
        for round in 0..24 {
            let sequence = super::recurrent::<M>(rng, t, round);
            let (mut reversed, mut bytes) = (vec![Gf::ZERO; t + 1], dirty(berlekamp_massey::room(t)));
            let length = shortest_recurrence::<K, M>(&sequence, &mut reversed, Workspace::new(&mut bytes));
            let (expected_length, expected) = plain::massey(&sequence);
            assert_eq!(length as usize, expected_length);
            assert_ne!(reversed[t], Gf::ZERO);
            for i in 0..=t {
                assert_eq!(reversed[t - i], expected[i] * reversed[t]);
            }
        }
    }
}
