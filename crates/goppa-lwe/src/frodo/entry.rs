//! What `goppa` calls. Each call cuts its workspace into buffers, runs the algorithm, and wipes.

use super::hash::shake;
use super::params::{MAX_SECRET_LEN, Params};
use super::room::Room;
use super::secret_key::SecretKey;
use super::{check, kem};
use goppa_arch::{Cpu, guarded};
use goppa_base::workspace::{Wiped, room, unaligned};
use goppa_base::{Lengths, Outcome, Random, Scheme, Sink, stack};

impl Params {
    /// Every length that `goppa` needs.
    pub const fn lengths(self) -> Lengths {
        let workspace = unaligned(room(&[self.ciphertext_len()]) + Room::len(self));
        Lengths {
            public_key: self.public_key_len(),
            key_row: self.public_key_len(),
            secret_key: self.secret_key_len(),
            ciphertext: self.ciphertext_len(),
            shared_secret: self.shared_secret_len(),
            seed: self.seed_len(),
            prepared_key: self.secret_key_len(),
            generate_workspace: workspace,
            encapsulate_workspace: workspace,
            encapsulate_batch_workspace: workspace,
            decapsulate_workspace: workspace,
            decapsulate_batch_workspace: workspace,
            shortest_encapsulate_batch: 2,
            shortest_decapsulate_batch: 2,
            expansion: None,
            // The key is hashed before it is used.
            streams: false,
            // Section 8: without a salt, a key is for fewer than 2^8 ciphertexts.
            max_ciphertexts: if self.salted { usize::MAX } else { 255 },
        }
    }

    /// Gives `work` a spare ciphertext and its room, and then wipes those, the stack and the registers.
    fn in_workspace<R>(
        self,
        workspace: &mut [u8],
        work: impl FnOnce(&mut [u8], &mut Room) -> R,
    ) -> R {
        guarded::<{ stack::FRODO }, _>(|| {
            let mut wiped = Wiped(workspace);
            let mut workspace = wiped.workspace();
            let spare = workspace.take(self.ciphertext_len());
            work(spare, &mut Room::cut(self, workspace))
        })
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
        self.in_workspace(workspace, |_, room| {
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
        self.in_workspace(workspace, |_, room| check::check(cpu, self, key, room))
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
        cpu: Cpu,
        public: &[u8],
        random: &mut Random,
        ciphertexts: &mut [u8],
        shared: &mut [u8],
        workspace: &mut [u8],
    ) -> Outcome {
        self.in_workspace(workspace, |_, room| {
            let (ciphertexts, shared) = (Wiped(ciphertexts), Wiped(shared));
            let pkh = &mut [0; MAX_SECRET_LEN][..self.shared_secret_len()];
            shake(cpu, self, &[public], pkh);
            let items = ciphertexts.0.chunks_mut(self.ciphertext_len());
            for (c, ss) in items.zip(shared.0.chunks_mut(pkh.len())) {
                kem::encapsulate(cpu, self, [public, pkh], random, c, ss, room)?;
            }
            ciphertexts.keep();
            shared.keep();
            Ok(())
        })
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

    /// Decapsulations could share only A, which is never held whole. So a prepared key is a copy of
    /// the secret key.
    fn prepare(self, _: Cpu, secret: &[u8], prepared: &mut [u8], _: &mut [u8]) {
        guarded::<{ stack::LEAF }, _>(|| prepared.copy_from_slice(secret));
    }

    fn decapsulate_prepared(
        self,
        cpu: Cpu,
        prepared: &[u8],
        ciphertexts: &[u8],
        shared: &mut [u8],
        workspace: &mut [u8],
    ) -> Outcome {
        let key = &SecretKey::split(self, prepared);
        self.in_workspace(workspace, |spare, room| {
            let items = ciphertexts.chunks(self.ciphertext_len());
            for (c, ss) in items.zip(shared.chunks_mut(self.shared_secret_len())) {
                kem::decapsulate(cpu, self, key, c, ss, spare, room);
            }
        });
        Ok(())
    }
}
