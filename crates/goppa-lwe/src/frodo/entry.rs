//! What `goppa` calls. Each call cuts its workspace into buffers, runs the algorithm, and wipes.

use super::hash::shake;
use super::kem::PublicKey;
use super::params::{MAX_SECRET_LEN, Params, SEED_A_LEN};
use super::public_matrix::PublicMatrix;
use super::room::{Group, Room};
use super::secret_key::SecretKey;
use super::{check, kem};
use core::ops::Range;
use goppa_arch::{Cpu, guarded};
use goppa_base::workspace::{Wiped, Workspace, unaligned};
use goppa_base::{Lengths, Outcome, Random, Scheme, Sink, stack};

/// The items in a group whose key keeps A: enough to fill the widest vector with Keccak states. More
/// would only outgrow the cache.
const GROUP_WITH_A: usize = 8;

impl Params {
    /// Every length that `goppa` needs.
    pub const fn lengths(self) -> Lengths {
        let (single, kept) = (self.workspace_len(1), PublicMatrix::kept_len(self));
        Lengths {
            public_key: self.public_key_len(),
            key_row: self.public_key_len(),
            secret_key: self.secret_key_len(),
            ciphertext: self.ciphertext_len(),
            shared_secret: self.shared_secret_len(),
            seed: self.seed_len(),
            prepared_key: self.secret_key_len() + kept,
            prepared_public_key: self.shared_secret_len() + kept,
            generate_workspace: single,
            encapsulate_workspace: single,
            stream_workspace: single,
            encapsulate_batch_workspace: self.workspace_len(self.group_without_a()),
            decapsulate_workspace: single,
            decapsulate_batch_workspace: self.workspace_len(GROUP_WITH_A),
            shortest_encapsulate_batch: 2,
            shortest_decapsulate_batch: 2,
            expansion: None,
            // Section 8: without a salt, a key is for fewer than 2^8 ciphertexts.
            max_ciphertexts: if self.salted { usize::MAX } else { 255 },
        }
    }

    /// The items in a group that must generate A: as many as keep the workspace under 1 MiB.
    const fn group_without_a(self) -> usize {
        [32, 24, 16][self.size as usize]
    }

    const fn group(self, count: usize) -> Group {
        let params = self;
        Group { params, count }
    }

    const fn workspace_len(self, count: usize) -> usize {
        unaligned(Room::len(self.group(count)))
    }

    /// The room of one item.
    fn room(self, workspace: &mut [u8]) -> Room<'_> {
        Room::cut(self.group(1), Workspace::new(workspace))
    }

    /// Gives `work` the room of one item, and then wipes that, the stack and the registers.
    fn in_workspace<R>(self, workspace: &mut [u8], work: impl FnOnce(&mut Room) -> R) -> R {
        guarded::<{ stack::FRODO }, _>(|| {
            let wiped = Wiped(workspace);
            work(&mut self.room(wiped.0))
        })
    }

    /// Gives `work` each group of at most `largest` among `count` items, the places of its ciphertexts
    /// and of its shared secrets, and its room. Then wipes as much of the workspace as that took.
    #[inline(always)]
    fn in_groups(
        self,
        [count, largest]: [usize; 2],
        workspace: &mut [u8],
        mut work: impl FnMut(Group, [Range<usize>; 2], &mut Room) -> Outcome,
    ) -> Outcome {
        let mut wiped = Wiped(&mut workspace[..self.workspace_len(count.clamp(1, largest))]);
        (0..count).step_by(largest).try_for_each(|first| {
            let group = self.group(largest.min(count - first));
            let lens = [self.ciphertext_len(), self.shared_secret_len()];
            let places = lens.map(|len| first * len..(first + group.count) * len);
            work(group, places, &mut Room::cut(group, wiped.workspace()))
        })
    }

    /// Fills the outputs with encapsulations. Without `prepared`, it does a prepared key's work too.
    fn encapsulate_all(
        self,
        cpu: Cpu,
        (pk, prepared): (&[u8], Option<&[u8]>),
        random: &mut Random,
        outputs: [&mut [u8]; 2],
        workspace: &mut [u8],
    ) -> Outcome {
        guarded::<{ stack::FRODO }, _>(|| {
            let ([ciphertexts, shared], len) = (outputs.map(Wiped), self.shared_secret_len());
            let hash = &mut [0; MAX_SECRET_LEN][..len];
            let (pkh, a) = match prepared {
                Some(prepared) => (
                    &prepared[..len],
                    Some(PublicMatrix::kept(self, &prepared[len..])),
                ),
                None => {
                    shake(cpu, self, pk, hash);
                    (&*hash, None)
                }
            };
            let largest = a.map_or(self.group_without_a(), |_| GROUP_WITH_A);
            let counts = [shared.0.len() / len, largest];
            self.in_groups(counts, workspace, |group, [c, ss], room| {
                let (c, ss) = (&mut ciphertexts.0[c], &mut shared.0[ss]);
                kem::begin_encapsulate(self, random, room)?;
                kem::encapsulate(cpu, group, PublicKey { pk, pkh, a }, c, ss, room);
                Ok(())
            })?;
            ciphertexts.keep();
            shared.keep();
            Ok(())
        })
    }

    fn decapsulate_all(
        self,
        cpu: Cpu,
        (secret, a): (&[u8], Option<&[u16]>),
        ciphertexts: &[u8],
        shared: &mut [u8],
        workspace: &mut [u8],
    ) -> Outcome {
        let key = &SecretKey::split(self, secret);
        let count = shared.len() / self.shared_secret_len();
        guarded::<{ stack::FRODO }, _>(|| {
            self.in_groups([count, GROUP_WITH_A], workspace, |group, [c, ss], room| {
                kem::decapsulate(cpu, group, key, a, &ciphertexts[c], &mut shared[ss], room);
                Ok(())
            })
        })
    }

    /// Writes the A of `public` to `kept`.
    fn keep_a(self, cpu: Cpu, public: &[u8], kept: &mut [u8], room: &mut Room) {
        PublicMatrix::new(cpu, self, &public[..SEED_A_LEN], room.for_a.lend()).keep(kept);
    }
}

impl Scheme for Params {
    fn generate(
        self,
        cpu: Cpu,
        random: &mut Random,
        public: &mut Sink,
        secret: &mut [u8],
        workspace: &mut [u8],
    ) -> Outcome {
        self.in_workspace(workspace, |room| {
            let secret = Wiped(secret);
            let key = &mut SecretKey::split_mut(self, secret.0);
            kem::key_gen(cpu, self, random, key, room)?;
            public(0, key.pk)?;
            secret.keep();
            Ok(())
        })
    }

    fn public_key(self, _: Cpu, secret: &[u8], public: &mut Sink, _: &mut [u8]) -> Outcome {
        Ok(public(0, SecretKey::split(self, secret).pk)?)
    }

    fn check_secret_key(self, cpu: Cpu, secret: &[u8], workspace: &mut [u8]) -> Outcome {
        let key = &SecretKey::split(self, secret);
        self.in_workspace(workspace, |room| check::check(cpu, self, key, room))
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

    #[inline]
    fn encapsulate_batch(
        self,
        cpu: Cpu,
        public: &[u8],
        random: &mut Random,
        ciphertexts: &mut [u8],
        shared: &mut [u8],
        workspace: &mut [u8],
    ) -> Outcome {
        self.encapsulate_all(
            cpu,
            (public, None),
            random,
            [ciphertexts, shared],
            workspace,
        )
    }

    /// Writes pkh, and then A.
    fn prepare_public(self, cpu: Cpu, public: &[u8], prepared: &mut [u8], workspace: &mut [u8]) {
        let (pkh, kept) = prepared.split_at_mut(self.shared_secret_len());
        self.in_workspace(workspace, |room| {
            shake(cpu, self, public, pkh);
            self.keep_a(cpu, public, kept, room);
        });
    }

    #[inline]
    fn encapsulate_prepared(
        self,
        cpu: Cpu,
        [public, prepared]: [&[u8]; 2],
        random: &mut Random,
        ciphertexts: &mut [u8],
        shared: &mut [u8],
        workspace: &mut [u8],
    ) -> Outcome {
        let key = (public, Some(prepared));
        self.encapsulate_all(cpu, key, random, [ciphertexts, shared], workspace)
    }

    fn start(self, _: Cpu, random: &mut Random, state: &mut [u8]) -> Outcome {
        guarded::<{ stack::FRODO }, _>(|| {
            kem::begin_encapsulate(self, random, &mut self.room(state))
        })
    }

    /// The key's hash comes before all other work, so the pieces are only collected.
    fn absorb(self, _: Cpu, offset: usize, piece: &[u8], state: &mut [u8]) -> Outcome {
        guarded::<{ stack::FRODO }, _>(|| {
            self.room(state).spare[offset..][..piece.len()].copy_from_slice(piece);
        });
        Ok(())
    }

    fn finish(self, cpu: Cpu, ciphertext: &mut [u8], shared: &mut [u8], state: &mut [u8]) {
        guarded::<{ stack::FRODO }, _>(|| {
            let room = &mut self.room(state);
            let pk = &core::mem::take(&mut room.spare)[..self.public_key_len()];
            let pkh = &mut [0; MAX_SECRET_LEN][..shared.len()];
            shake(cpu, self, pk, pkh);
            let key = PublicKey { pk, pkh, a: None };
            kem::encapsulate(cpu, self.group(1), key, ciphertext, shared, room);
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
        self.decapsulate_all(cpu, (secret, None), ciphertext, shared, workspace)
    }

    /// Writes the secret key, and then A.
    fn prepare(self, cpu: Cpu, secret: &[u8], prepared: &mut [u8], workspace: &mut [u8]) {
        let (copy, kept) = prepared.split_at_mut(secret.len());
        self.in_workspace(workspace, |room| {
            copy.copy_from_slice(secret);
            self.keep_a(cpu, SecretKey::split(self, secret).pk, kept, room);
        });
    }

    #[inline]
    fn decapsulate_prepared(
        self,
        cpu: Cpu,
        prepared: &[u8],
        ciphertexts: &[u8],
        shared: &mut [u8],
        workspace: &mut [u8],
    ) -> Outcome {
        let (secret, kept) = prepared.split_at(self.secret_key_len());
        let key = (secret, Some(PublicMatrix::kept(self, kept)));
        self.decapsulate_all(cpu, key, ciphertexts, shared, workspace)
    }
}
