//! FrodoKEM in a few KB of memory, for microcontrollers. It gives the same bytes as `../kem.rs`.
//!
//! A matrix of n by 8 entries would already fill that memory, so none is kept. S stays in the secret
//! key. S' and E' are sampled again whenever they are needed, as by Bos and others. B' is summed in
//! the ciphertext that will hold it, and in decapsulation a *strip* of its columns at a time.
//!
//! This file has what `goppa` calls, and the next to read is `kem.rs`.

mod aes;
mod kem;
mod product;
mod room;
mod stream;

use super::check::verdict;
use super::params::Params;
use super::secret_key::SecretKey;
use goppa_arch::{Cpu, guarded};
use goppa_base::workspace::{Wiped, Workspace, unaligned};
use goppa_base::{Lengths, Outcome, Random, Scheme, Sink, draw, stack};
use room::Room;

/// A parameter set, to be run in the least memory.
#[derive(Clone, Copy)]
pub struct Lean(pub Params);

impl Lean {
    /// Every length that `goppa` needs.
    pub const fn lengths(self) -> Lengths {
        let Self(params) = self;
        let one_row = unaligned(Room::with_sums(params, 2 * params.n()));
        let one_strip = unaligned(Room::with_strip(params, room::narrowest_strip(params)));
        Lengths {
            prepared_key: params.secret_key_len(),
            prepared_public_key: 0,
            // Rebuilding a public key starts with the key check, which takes this much.
            generate_workspace: one_strip,
            encapsulate_workspace: one_row,
            stream_workspace: one_row + params.public_key_len(),
            encapsulate_batch_workspace: one_row,
            decapsulate_workspace: one_strip,
            decapsulate_batch_workspace: unaligned(Room::with_strip(params, params.n())),
            ..params.lengths()
        }
    }

    /// Gives `work` the room, and then wipes the stack and the registers.
    #[inline(always)]
    fn in_room<R>(self, workspace: &mut [u8], work: impl FnOnce(&mut Room) -> R) -> R {
        guarded::<{ stack::FRODO }, _>(|| work(&mut Room::cut(self.0, Workspace::new(workspace))))
    }
}

impl Scheme for Lean {
    fn generate(
        self,
        _: Cpu,
        random: &mut Random,
        public: &mut Sink,
        secret: &mut [u8],
        workspace: &mut [u8],
    ) -> Outcome {
        self.in_room(Wiped(workspace).0, |room| {
            let secret = Wiped(secret);
            let key = &mut SecretKey::split_mut(self.0, secret.0);
            kem::key_gen(self.0, random, key, room)?;
            public(0, key.pk)?;
            secret.keep();
            Ok(())
        })
    }

    fn public_key(self, cpu: Cpu, secret: &[u8], public: &mut Sink, _: &mut [u8]) -> Outcome {
        self.0.public_key(cpu, secret, public, &mut [])
    }

    fn check_secret_key(self, _: Cpu, secret: &[u8], workspace: &mut [u8]) -> Outcome {
        self.in_room(Wiped(workspace).0, |room| {
            let key = &SecretKey::split(self.0, secret);
            let has_its_hash = kem::has_its_hash(self.0, key, room);
            verdict(self.0, has_its_hash, |params| {
                kem::is_short_solution(params, key, room)
            })
        })
    }

    #[inline]
    fn encapsulate(
        self,
        cpu: Cpu,
        public: &[u8],
        random: &mut Random,
        ciphertext: &mut [u8],
        shared: &mut [u8],
        workspace: &mut [u8],
    ) -> Outcome {
        self.encapsulate_batch(cpu, public, random, ciphertext, shared, workspace)
    }

    fn encapsulate_batch(
        self,
        _: Cpu,
        public: &[u8],
        random: &mut Random,
        ciphertexts: &mut [u8],
        shared: &mut [u8],
        workspace: &mut [u8],
    ) -> Outcome {
        let (Self(params), all) = (self, [Wiped(ciphertexts), Wiped(shared)]);
        self.in_room(Wiped(workspace).0, |room| {
            let [ciphertexts, shared] = all;
            let each = shared.0.chunks_mut(params.shared_secret_len());
            for (ss, c) in each.zip(ciphertexts.0.chunks_mut(params.ciphertext_len())) {
                draw(random, room.drawn)?;
                kem::encapsulate(params, public, c, ss, room);
            }
            ciphertexts.keep();
            shared.keep();
            Ok(())
        })
    }

    fn start(self, _: Cpu, random: &mut Random, state: &mut [u8]) -> Outcome {
        let workspace = &mut state[self.0.public_key_len()..];
        self.in_room(workspace, |room| draw(random, room.drawn))
    }

    /// The key's hash comes before all other work, so the pieces are only collected.
    fn absorb(self, _: Cpu, offset: usize, piece: &[u8], state: &mut [u8]) -> Outcome {
        guarded::<{ stack::LEAF }, _>(|| state[offset..][..piece.len()].copy_from_slice(piece));
        Ok(())
    }

    fn finish(self, _: Cpu, ciphertext: &mut [u8], shared: &mut [u8], state: &mut [u8]) {
        let (pk, workspace) = state.split_at_mut(self.0.public_key_len());
        self.in_room(workspace, |room| {
            kem::encapsulate(self.0, pk, ciphertext, shared, room)
        });
    }

    #[inline]
    fn decapsulate(
        self,
        cpu: Cpu,
        secret: &[u8],
        ciphertext: &[u8],
        shared: &mut [u8],
        workspace: &mut [u8],
    ) -> Outcome {
        self.decapsulate_prepared(cpu, secret, ciphertext, shared, workspace)
    }

    /// There is no room for A, so a prepared key is a copy.
    fn prepare(self, _: Cpu, secret: &[u8], prepared: &mut [u8], _: &mut [u8]) {
        guarded::<{ stack::LEAF }, _>(|| prepared.copy_from_slice(secret));
    }

    fn decapsulate_prepared(
        self,
        _: Cpu,
        prepared: &[u8],
        ciphertexts: &[u8],
        shared: &mut [u8],
        workspace: &mut [u8],
    ) -> Outcome {
        let Self(params) = self;
        self.in_room(Wiped(workspace).0, |room| {
            let each = shared.chunks_mut(params.shared_secret_len());
            for (ss, c) in each.zip(ciphertexts.chunks(params.ciphertext_len())) {
                kem::decapsulate(params, &SecretKey::split(params, prepared), c, ss, room);
            }
        });
        Ok(())
    }
}
