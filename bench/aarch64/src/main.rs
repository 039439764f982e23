//! `peers SIZE OPERATION...` does what `checks/src/bin/count.rs` does, with the peers.

mod reference;

use std::{convert::Infallible, env};

use goppa_kit::marker::{marked, name_counted};
use goppa_kit::workload::{BATCH, ENCAPSULATIONS, SEED, randomness};
use pq_mceliece::Algorithm;
use rand_core::{TryCryptoRng, TryRng, utils::next_word_via_fill};

use reference::Reference;

/// A generator that gives these bytes.
struct Replay<'a>(&'a [u8]);

impl TryRng for Replay<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, request: &mut [u8]) -> Result<(), Infallible> {
        let bytes = self.0.split_off(..request.len());
        request.copy_from_slice(bytes.expect("enough randomness"));
        Ok(())
    }
}

impl TryCryptoRng for Replay<'_> {}

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let (size, operations) = arguments.split_first().expect("a size");
    let wanted = |operation: &str| operations.iter().any(|word| word == operation);
    let reference = Reference::of(size);
    if wanted("field-multiply") {
        reference.field_arithmetic();
    }
    if ["keygen", "encap", "decap", "decap_batch"]
        .into_iter()
        .any(wanted)
    {
        exchange(size, &reference);
    }
}

fn exchange(size: &str, reference: &Reference) {
    let algorithm: Algorithm = format!("mceliece{size}f").parse().unwrap();
    let (public, secret) = marked(|| algorithm.generate_keypair_from_seed(SEED).unwrap());
    name_counted("keygen.pq_mceliece", 1, &[public.value(), secret.value()]);

    let bytes = randomness().leak();
    let random = &mut Replay(bytes);
    let sent: [_; ENCAPSULATIONS] =
        marked(|| std::array::from_fn(|_| public.encapsulate(&mut *random).unwrap()));
    let shared = sent.each_ref().map(|(_, shared)| shared.value());
    name_counted("encap.pq_mceliece", ENCAPSULATIONS, &shared);

    let received = marked(|| secret.decapsulate(&sent[0].0).unwrap());
    name_counted("decap.pq_mceliece", 1, &[received.value()]);

    // It has no batches, so it gets what its users would write.
    let prepared = secret.prepare();
    let batch = sent.iter().cycle().take(BATCH);
    let received = marked(|| Vec::from_iter(batch.map(|(c, _)| prepared.decapsulate(c).unwrap())));
    name_counted(
        "decap_batch.pq_mceliece",
        BATCH,
        &Vec::from_iter(received.iter().map(|k| k.value())),
    );

    reference.encapsulations(public.value(), bytes);
}
