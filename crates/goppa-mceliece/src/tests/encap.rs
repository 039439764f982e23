use super::{bit, random};
use crate::encap::sample::{Sampler, error_len, sampling_room};
use crate::encap::syndrome::{PartOfT, copy_head, copy_tail};
use crate::kem::fixed_weight;
use crate::machine::Work;
use crate::params::padding_mask;
use goppa_arch::Vector;
use goppa_base::shake::{BLANK, Shake256, hash_each};
use shake::digest::{ExtendableOutput, Update};
use std::{vec, vec::Vec};

twin_test! {
    fn shake256_equals_rustcrypto(_params, rng) {
        for len in 0..300 {
            let input: Vec<u8> = random(rng, len);
            let (mut found, mut expected) = ([0; 300], [0; 300]);
            shake::Shake256::default().chain(&input).finalize_xof_into(&mut expected);
            let (start, end) = input.split_at(rng.usize(..=len));
            let mut memory = BLANK.map(|_| [7; 25]);
            let mut sponge = Shake256::<K::Keccak>::new(&mut memory, &[start, end]);
            sponge.squeeze(&mut found[..len]);
            sponge.squeeze(&mut found[len..]);
            assert_eq!(found, expected);

            let mut digests = [[0; 32]; 5];
            let other = vec![7; len];
            hash_each::<K::Keccak, 2>(|i| if i == len % 5 { [start, end] } else { [&other, &[]] }, &mut digests);
            assert_eq!(digests[len % 5], expected[..32]);
        }
    }
}

twin_test! {
    fn sampling_takes_the_first_good_request(params, rng) {
        let (n, t, q) = (params.n(), params.t(), params.q());
        for round in 0..60 {
            let mut expected: Option<Vec<usize>> = None;
            let mut source = |request: &mut [u8]| {
                assert!(expected.is_none(), "a good request was refused");
                assert_eq!(request.len(), if n == q { 2 * t } else { 4 * t });
                rng.fill(request);
                let samples = request.as_chunks_mut::<2>().0;
                if n < q && round % 2 == 0 {
                    // One sample too few in range, just enough, or one to spare.
                    let mut values: Vec<usize> = (0..t - 1 + rng.usize(..3)).map(|_| rng.usize(..n)).collect();
                    values.resize_with(2 * t, || [n, q - 1][rng.usize(..2)]);
                    match round % 6 {
                        0 => values.reverse(),
                        _ => rng.shuffle(&mut values),
                    }
                    samples.iter_mut().zip(values).for_each(|(s, v)| *s = (v as u16).to_le_bytes());
                }
                let values = samples.iter().map(|bytes| usize::from(u16::from_le_bytes(*bytes)) % q);
                let mut positions: Vec<usize> = values.filter(|&x| x < n).take(t).collect();
                positions.sort();
                positions.dedup();
                expected = (positions.len() == t).then_some(positions);
                Ok(())
            };
            let mut memory = vec![!K::V::zero(); sampling_room(params) / K::V::BYTES];
            fixed_weight::<K>(&mut source, Sampler::new(params, &mut memory)).unwrap();
            let error = &memory[memory.len() - error_len(params) / K::V::BYTES..];
            let ones = (0..error.len() * K::V::BITS).filter(|&i| bit(error, i));
            assert_eq!(Some(ones.collect()), expected);
        }
    }
}

twin_test! {
    fn syndrome_from_pieces_of_any_size(params, rng) {
        let (n, r, row_len) = (params.n(), params.r(), params.row_len());
        let (mut key, error): (Vec<u8>, Vec<u8>) = (random(rng, r * row_len), random(rng, n / 8));
        key.chunks_mut(row_len).for_each(|row| row[row_len - 1] &= !padding_mask(n - r));
        let mut expected = vec![0; params.syndrome_len()];
        for (i, row) in key.chunks(row_len).enumerate() {
            let sum = (0..n - r).fold(bit(&error, i), |sum, j| sum ^ (bit(row, j) & bit(&error, r + j)));
            expected[i / 8] |= u8::from(sum) << (i % 8);
        }

        for longest in [40, 2 * row_len, 40 * row_len, usize::MAX] {
            let (mut syndrome, mut tail) = (vec![0xff; expected.len()], vec![0xff; row_len]);
            copy_head(params, &error, &mut syndrome);
            copy_tail(params, &error, &mut tail);
            let mut offset = 0;
            while offset < key.len() {
                let piece = &key[offset..][..rng.usize(..longest).min(key.len() - offset)];
                PartOfT::new(params, &tail, offset, piece, &mut syndrome).with::<K>().unwrap();
                offset += piece.len();
            }
            assert_eq!(syndrome, expected);
        }
    }
}
