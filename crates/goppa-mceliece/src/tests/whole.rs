//! Every machine against the plain KEM.

use super::{dirty, plain};
use crate::decap::batch::GroupRoom;
use crate::decap::{Code, DecapRoom, weights};
use crate::encap::{BatchRoom, EncapRoom, encapsulate_in_groups};
use crate::keygen::KeyGenRoom;
use crate::secret_key::{self, SecretKey};
use crate::{Params, Size, kem};
use fastrand::Rng;
use goppa_base::workspace::Workspace;
use std::sync::OnceLock;
use std::{vec, vec::Vec};

/// Not a multiple of any vector's hashes.
const COUNT: usize = 9;

/// What the plain KEM gives on the randomness of [`generator`].
struct Answers {
    params: Params,
    keys: [Vec<u8>; 2],
    /// Ciphertexts, and their session keys.
    sent: [Vec<u8>; 2],
    /// The first ciphertext with a bit flipped at each end, and the session keys of those.
    damaged: [[Vec<u8>; 2]; 2],
}

fn generator() -> impl FnMut(&mut [u8]) {
    let mut rng = Rng::with_seed(4);
    move |request| rng.fill(request)
}

/// Between them the sizes have all four variants.
fn answers<const M: usize>(size: Size) -> &'static Answers {
    static ALL: [OnceLock<Answers>; 5] = [const { OnceLock::new() }; 5];
    ALL[size as usize].get_or_init(|| {
        let params = Params {
            size,
            semi_systematic: !matches!(size, Size::N348864 | Size::N460896),
            confirmation: matches!(size, Size::N348864 | Size::N6960119),
        };
        let (mut random, mut delta) = (generator(), [0; 32]);
        random(&mut delta);
        let keys = plain::seeded_key_gen::<M>(params, &delta);
        let all = [(); COUNT].map(|()| plain::encap::<M>(params, &keys[0], &mut random));
        let [c, k] = &all[0];
        assert_eq!(plain::decap::<M>(params, &keys[1], c), *k);
        let damaged = [0, c.len() - 1].map(|place| {
            let mut c = c.clone();
            c[place] ^= 1;
            let k = plain::decap::<M>(params, &keys[1], &c);
            [c, k]
        });
        let sent = [0, 1].map(|side| all.iter().flat_map(|item| item[side].clone()).collect());
        Answers {
            params,
            keys,
            sent,
            damaged,
        }
    })
}

twin_test! {
    fn the_whole_kem_equals_the_plain_one(params, _rng) {
        let Answers { params, keys, sent, damaged } = answers::<M>(params.size);
        let (params, lengths) = (*params, params.lengths());
        let after_the_seed = || {
            let mut random = generator();
            random(&mut [0; 32]);
            random
        };
        let infallible = |random: &mut dyn FnMut(&mut [u8]), request: &mut [u8]| {
            random(request);
            Ok(())
        };

        let ([mut public, mut secret], mut random) = ([0, 1].map(|i| vec![7; keys[i].len()]), generator());
        let sink = &mut |offset: usize, bytes: &[u8]| {
            public[offset..][..bytes.len()].copy_from_slice(bytes);
            Ok(())
        };
        let memory = &mut dirty(KeyGenRoom::len(params));
        let (key, room) = (SecretKey::split_mut(params, &mut secret), KeyGenRoom::cut(params, Workspace::new(memory)));
        kem::key_gen::<K, M>(params, &mut |request| infallible(&mut random, request), sink, key, room).unwrap();
        assert!([&public, &secret] == [&keys[0], &keys[1]]);

        let ([mut c, mut k], mut random) = ([0, 1].map(|i| vec![7; sent[i].len()]), after_the_seed());
        let memory = &mut dirty(BatchRoom::len(params));
        let room = BatchRoom::cut(params, Workspace::new(memory));
        encapsulate_in_groups::<K>(params, &public, &mut |request| infallible(&mut random, request), &mut c, &mut k, room).unwrap();
        assert!([&c, &k] == [&sent[0], &sent[1]]);

        let (mut c, mut k, mut random) = (vec![7; lengths.ciphertext], vec![7; 32], after_the_seed());
        let memory = &mut dirty(EncapRoom::len(params));
        let room = EncapRoom::cut(params, Workspace::new(memory));
        kem::encap::<K>(params, &public, &mut |request| infallible(&mut random, request), &mut c, &mut k, room).unwrap();
        assert!(sent[0].starts_with(&c) && sent[1].starts_with(&k));

        let (key, memory) = (SecretKey::split(params, &secret), &mut vec![7; lengths.decapsulate_workspace]);
        for [c, expected] in [&[c, k], &damaged[0], &damaged[1]] {
            let (mut workspace, mut k) = (Workspace::new(memory), vec![7; 32]);
            let code = Code::new(params, &key, weights::<K, M>(params, &key, &mut workspace));
            kem::decap::<K, M>(&code, key.s, c, &mut k, DecapRoom::cut(params, workspace));
            assert_eq!(k, *expected);
        }

        if let Some(decap) = K::batch_decoder::<M>() {
            // Accepted and rejected ones take turns, and leave some lanes empty.
            let valid = sent[0].chunks(lengths.ciphertext).zip(sent[1].chunks(32));
            let cases = valid.chain(damaged.iter().map(|[c, k]| (&c[..], &k[..])));
            let (c, expected): (Vec<_>, Vec<_>) = cases.cycle().take(61).unzip();
            let (mut k, room) = (vec![7; 32 * c.len()], &mut dirty(GroupRoom::<K::V>::len(params)));
            let code = Code::new(params, &key, weights::<K, M>(params, &key, &mut Workspace::new(memory)));
            decap(&code, key.s, &c.concat(), &mut k, Workspace::new(room));
            assert_eq!(k, expected.concat());
        }

        let seedless = [&[0; 32], &secret[32..]].concat();
        for key in [key, SecretKey::split(params, &seedless)] {
            assert_eq!(secret_key::check::<K, M>(params, &key, Workspace::new(memory)), Ok(()));
        }
    }
}
