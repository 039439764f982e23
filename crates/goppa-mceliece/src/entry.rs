//! What `goppa` calls. Each call picks the machine, cuts its workspace into buffers, runs the
//! algorithm, and wipes.

use crate::decap::batch::{self, GroupRoom};
use crate::decap::{Code, DecapRoom, weights, weights_len};
use crate::encap::syndrome::PartOfT;
use crate::encap::{self, BatchRoom, EncapRoom, encapsulate_in_groups};
use crate::kem;
use crate::keygen::{KeyGenRoom, rebuild_public_key};
use crate::machine::Work;
use crate::params::{GROUP, Params, SEED_LEN, SHARED_SECRET_LEN, padding_mask};
use crate::secret_key::{self, SecretKey};
use goppa_arch::{Cpu, IS_MICROCONTROLLER, Word, guarded};
use goppa_base::stack;
use goppa_base::workspace::{Wiped, Workspace, room, unaligned};
use goppa_base::{Error, Lengths, Outcome, Random, Scheme, Sink};

impl Params {
    /// Every length that `goppa` needs.
    pub const fn lengths(self) -> Lengths {
        let decapsulating = room(&[weights_len(self)]) + DecapRoom::<Word>::len(self);
        Lengths {
            public_key: self.public_key_len(),
            key_row: self.row_len(),
            secret_key: self.secret_key_len(),
            ciphertext: self.ciphertext_len(),
            shared_secret: SHARED_SECRET_LEN,
            seed: SEED_LEN,
            prepared_key: weights_len(self) + self.secret_key_len(),
            prepared_public_key: 0,
            generate_workspace: unaligned(KeyGenRoom::len(self)),
            encapsulate_workspace: unaligned(EncapRoom::len(self)),
            stream_workspace: unaligned(EncapRoom::len(self)),
            encapsulate_batch_workspace: unaligned(BatchRoom::len(self)),
            decapsulate_workspace: unaligned(decapsulating),
            // No machine of a microcontroller has a batch decoder.
            decapsulate_batch_workspace: unaligned(match IS_MICROCONTROLLER {
                true => decapsulating,
                false => GroupRoom::<Word>::len(self),
            }),
            shortest_encapsulate_batch: encap::SMALLEST_GROUP,
            shortest_decapsulate_batch: batch::SMALLEST_GROUP,
            expansion: Some(secret_key::expansion_lens(self)),
            max_ciphertexts: usize::MAX,
        }
    }

    /// Fails if any ciphertext has padding bits set, and then zeroes all the shared secrets.
    #[inline]
    fn check_padding(self, ciphertexts: &[u8], shared: &mut [u8]) -> Outcome {
        let is_padded = |c: &[u8]| c[self.syndrome_len() - 1] & padding_mask(self.r()) != 0;
        if ciphertexts.chunks(self.ciphertext_len()).any(is_padded) {
            shared.fill(0);
            return Err(Error::CiphertextPadding);
        }
        Ok(())
    }
}

#[inline(never)]
fn absorb(cpu: Cpu, part: PartOfT) -> Outcome {
    guarded::<{ stack::ABSORB }, _>(|| part.on(cpu))
}

/// How many of `count` items are done in groups: all but a last group that would be too small.
fn in_groups(count: usize, smallest_group: usize) -> usize {
    match count % GROUP {
        rest if rest < smallest_group => count - rest,
        _ => count,
    }
}

impl Scheme for Params {
    fn check_public_key(self, public: &[u8]) -> Outcome {
        let padding = padding_mask(self.n() - self.r());
        let mut rows = public.chunks_exact(self.row_len());
        if padding != 0 && rows.any(|row| row[row.len() - 1] & padding != 0) {
            return Err(Error::PublicKeyPadding);
        }
        Ok(())
    }

    fn lacks_seed(self, secret: &[u8]) -> bool {
        SecretKey::split(self, secret).lacks_seed()
    }

    /// This runs once for each packet, so the room is cut here, where firmware's set is a constant.
    #[inline(always)]
    fn absorb(self, cpu: Cpu, offset: usize, piece: &[u8], state: &mut [u8]) -> Outcome {
        let mut room = EncapRoom::cut(self, Workspace::new(state));
        absorb(cpu, room.encoder().part_of_t(offset, piece))
    }

    dispatch! {
        #[stack(KEYGEN)]
        fn generate<K, M>(
            params,
            random: &mut Random<'_>,
            public: &mut Sink<'_>,
            secret: &mut [u8],
            workspace: &mut [u8],
        ) -> Outcome {
            let (mut wiped, secret) = (Wiped(workspace), Wiped(secret));
            let key = SecretKey::split_mut(params, secret.0);
            let room = KeyGenRoom::cut(params, wiped.workspace());
            kem::key_gen::<K, M>(params, random, public, key, room)?;
            secret.keep();
            Ok(())
        }

        #[stack(KEYGEN)]
        fn public_key<K, M>(
            params,
            secret: &[u8],
            public: &mut Sink<'_>,
            workspace: &mut [u8],
        ) -> Outcome {
            let mut wiped = Wiped(workspace);
            let room = KeyGenRoom::cut(params, wiped.workspace());
            rebuild_public_key::<K, M>(params, &SecretKey::split(params, secret), public, room)
        }

        #[stack(KEYGEN)]
        fn check_secret_key<K, M>(params, secret: &[u8], workspace: &mut [u8]) -> Outcome {
            let key = SecretKey::split(params, secret);
            secret_key::check::<K, M>(params, &key, Wiped(workspace).workspace())
        }

        #[stack(ENCAP)]
        fn encapsulate<K, M>(
            params,
            public: &[u8],
            random: &mut Random<'_>,
            ciphertext: &mut [u8],
            shared: &mut [u8],
            workspace: &mut [u8],
        ) -> Outcome {
            let mut wiped = Wiped(workspace);
            ciphertext.fill(0);
            shared.fill(0);
            let room = EncapRoom::cut(params, wiped.workspace());
            kem::encap::<K>(params, public, random, ciphertext, shared, room)
        }

        #[stack(BATCH)]
        fn encapsulate_batch<K, M>(
            params,
            public: &[u8],
            random: &mut Random<'_>,
            ciphertexts: &mut [u8],
            shared: &mut [u8],
            workspace: &mut [u8],
        ) -> Outcome {
            let (mut wiped, [c, k]) = (Wiped(workspace), [Wiped(ciphertexts), Wiped(shared)]);
            params.check_public_key(public)?;
            let count = in_groups(k.0.len() / SHARED_SECRET_LEN, encap::SMALLEST_GROUP);
            let (grouped, ciphertexts) = c.0.split_at_mut(count * params.ciphertext_len());
            let (of_grouped, shared) = k.0.split_at_mut(count * SHARED_SECRET_LEN);
            if count > 0 {
                let room = BatchRoom::cut(params, wiped.workspace());
                encapsulate_in_groups::<K>(params, public, random, grouped, of_grouped, room)?;
            }
            let ciphertexts = ciphertexts.chunks_mut(params.ciphertext_len());
            for (c, k) in ciphertexts.zip(shared.chunks_mut(SHARED_SECRET_LEN)) {
                let room = EncapRoom::cut(params, wiped.workspace());
                kem::encap::<K>(params, public, random, c, k, room)?;
            }
            c.keep();
            k.keep();
            Ok(())
        }

        #[stack(ENCAP)]
        fn start<K, M>(params, random: &mut Random<'_>, state: &mut [u8]) -> Outcome {
            let mut room = EncapRoom::cut(params, Workspace::new(state));
            kem::fixed_weight::<K>(random, room.sampler())?;
            room.encoder().start_with_identity();
            Ok(())
        }

        #[stack(ENCAP)]
        fn finish<K, M>(params, ciphertext: &mut [u8], shared: &mut [u8], state: &mut [u8]) -> () {
            let mut room = EncapRoom::cut(params, Workspace::new(state));
            room.encoder().write(ciphertext);
            kem::end_encap::<K>(params, ciphertext, shared, room);
        }

        #[stack(DECAP)]
        fn decapsulate<K, M>(
            params,
            secret: &[u8],
            ciphertext: &[u8],
            shared: &mut [u8],
            workspace: &mut [u8],
        ) -> Outcome {
            params.check_padding(ciphertext, shared)?;
            let mut wiped = Wiped(workspace);
            let (key, mut workspace) = (SecretKey::split(params, secret), wiped.workspace());
            let code = Code::new(params, &key, weights::<K, M>(params, &key, &mut workspace));
            kem::decap::<K, M>(&code, key.s, ciphertext, shared, DecapRoom::cut(params, workspace));
            Ok(())
        }

        #[stack(DECAP)]
        fn prepare<K, M>(params, secret: &[u8], prepared: &mut [u8], workspace: &mut [u8]) -> () {
            let (key, mut wiped) = (SecretKey::split(params, secret), Wiped(workspace));
            let (table, copy) = prepared.split_at_mut(weights_len(params));
            table.copy_from_slice(weights::<K, M>(params, &key, &mut wiped.workspace()));
            copy.copy_from_slice(secret);
        }

        #[stack(DECAP)]
        fn decapsulate_prepared<K, M>(
            params,
            prepared: &[u8],
            ciphertexts: &[u8],
            shared: &mut [u8],
            workspace: &mut [u8],
        ) -> Outcome {
            params.check_padding(ciphertexts, shared)?;
            let (weights, secret) = prepared.split_at(weights_len(params));
            let key = SecretKey::split(params, secret);
            let code = Code::new(params, &key, weights);
            let (mut ciphertexts, mut shared) = (ciphertexts, shared);
            let count = in_groups(shared.len() / SHARED_SECRET_LEN, batch::SMALLEST_GROUP);
            if let (Some(decap), 1..) = (K::batch_decoder::<M>(), count) {
                let (c, k);
                (c, ciphertexts) = ciphertexts.split_at(count * params.ciphertext_len());
                (k, shared) = shared.split_at_mut(count * SHARED_SECRET_LEN);
                decap(&code, key.s, c, k, Wiped(workspace).workspace());
            }
            // The weights are in the key, so their room is neither used nor wiped.
            let mut wiped = Wiped(&mut workspace[..unaligned(DecapRoom::<Word>::len(params))]);
            let ciphertexts = ciphertexts.chunks(params.ciphertext_len());
            for (c, k) in ciphertexts.zip(shared.chunks_mut(SHARED_SECRET_LEN)) {
                kem::decap::<K, M>(&code, key.s, c, k, DecapRoom::cut(params, wiped.workspace()));
            }
            Ok(())
        }

        #[stack(KEYGEN)]
        fn expand<K, M>(params, secret: &[u8], expanded: &mut [u8], workspace: &mut [u8]) -> () {
            let key = SecretKey::split(params, secret);
            secret_key::expand::<K::V, M>(params, &key, expanded, Wiped(workspace).workspace());
        }
    }
}
