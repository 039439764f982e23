//! Marks operations for counting under QEMU, or on x86-64 counts them under Bochs. Each
//! `--operation=NAME` is one of `WHOLE` or of the probe's kernels. `bench/aarch64` gives the peers the
//! same work.

use goppa::Kem;
use goppa_arch::{Job, Vector};
use goppa_checks::{cpu, kems, size, values_of};
use goppa_kit::{
    marker::{goppa_marker, marked, name_counted},
    scene::replay,
    workload::{BATCH, ENCAPSULATIONS, SEED, randomness},
};
use goppa_mceliece::probe;

const WHOLE: [&str; 7] = [
    "keygen",
    "encap",
    "decap",
    "decap_prepared",
    "encap_batch",
    "decap_batch",
    "decap_batch_1024",
];

fn main() {
    let (whole, kernels): (Vec<String>, _) = values_of("--operation")
        .into_iter()
        .partition(|name| WHOLE.contains(&name.as_str()));
    for kem in kems() {
        if !whole.is_empty() {
            exchange(kem, &whole);
        }
        kernels.iter().for_each(|name| kernel(kem, name));
    }
}

/// Through the owned types, so allocation and wiping count too.
fn exchange(kem: Kem, names: &[String]) {
    let is_wanted = |operation: &str| names.iter().any(|name| name == operation);
    let (public, secret) = marked(|| kem.generate_from_seed(&SEED).unwrap());
    name_counted("keygen", 1, &[public.as_bytes(), secret.as_bytes()]);

    let bytes = randomness();
    let random = &mut replay(&bytes);
    let sent: [_; ENCAPSULATIONS] =
        marked(|| std::array::from_fn(|_| public.encapsulate_with(random).unwrap()));
    let shared = sent.each_ref().map(|(_, shared)| shared.as_bytes());
    name_counted("encap", ENCAPSULATIONS, &shared);

    let received = marked(|| secret.decapsulate(&sent[0].0).unwrap());
    assert_eq!(received, sent[0].1);
    name_counted("decap", 1, &[received.as_bytes()]);

    let prepared = secret.prepare();
    let received = marked(|| prepared.decapsulate(&sent[0].0).unwrap());
    name_counted("decap_prepared", 1, &[received.as_bytes()]);

    if is_wanted("encap_batch") {
        marked(|| public.encapsulate_batch_with(BATCH, random).unwrap());
        name_counted("encap_batch", BATCH, &[]);
    }
    for (name, count) in [("decap_batch", BATCH), ("decap_batch_1024", 1024)] {
        if is_wanted(name) {
            let batch = Vec::from_iter(sent.iter().map(|(c, _)| c).cycle().take(count));
            let received = marked(|| prepared.decapsulate_batch(&batch).unwrap());
            name_counted(
                name,
                count,
                &Vec::from_iter(received.iter().map(|k| k.as_bytes())),
            );
        }
    }
}

fn kernel(kem: Kem, name: &str) {
    let (cpu, size) = (cpu(kem.backend()), size(kem.set()));
    let workspace = &mut vec![0; 1 << 20];
    probe::run_size(cpu, size, name, &SEED, workspace, &mut || goppa_marker());
    let is_bitsliced = ["field-multiply", "field-invert"].contains(&name);
    name_counted(name, if is_bitsliced { cpu.run(Width) } else { 1 }, &[]);
}

/// The bits in a vector, and so the elements in a bitsliced block.
struct Width;

impl Job for Width {
    type Output = usize;

    fn with_words<V: Vector>(self) -> usize {
        8 * V::BYTES
    }
}
