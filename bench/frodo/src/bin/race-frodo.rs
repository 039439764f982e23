//! Times FrodoKEM on x86-64, and prints the figures as one JSON object.

use std::hint::black_box;

use goppa::{Operation, ParameterSet, PublicKey, SecretKey};
use goppa_bench_frodo::{OPERATIONS, Side, chosen_sets};
use goppa_kit::race::{Figures, Plan, Runner, check_agreement, machine, race};

const BATCH: usize = 64;

fn main() {
    let mut figures = machine();
    for set in chosen_sets() {
        eprintln!("racing at {set}");
        let (public, secret) = set.generate().unwrap();
        against_peers(&public, &secret, &mut figures);
        against_single_calls(&public, &secret, &mut figures);
        memory(set, &mut figures);
    }
    println!("{}", serde_json::to_string_pretty(&figures).unwrap());
}

fn against_peers(public: &PublicKey, secret: &SecretKey, figures: &mut Figures) {
    let (set, sides) = (public.set(), Side::all(public.as_bytes(), secret));
    check_agreement(
        &sides,
        |side| side.name,
        |side| (side.encapsulate)(),
        |side, bytes| (side.decapsulate)(bytes),
    );
    let ciphertext = &public.encapsulate().unwrap().0;
    for operation in OPERATIONS {
        let runners = sides
            .iter()
            .map(|side| -> Runner { (side.name, Box::new(|_| side.run(operation, ciphertext))) });
        let mut times = race(Plan::bursts(15, 3), runners.collect());
        let ours = times.remove("goppa").unwrap().median;
        let mut put =
            |unit: &str, value| figures.insert(format!("{set}.{operation}.{unit}"), value);
        put("microseconds", ours);
        let peers = times.values().map(|times| times.median);
        put("speedup", peers.fold(f64::INFINITY, f64::min) / ours);
        for (peer, times) in times {
            put(&format!("speedup_{peer}"), times.median / ours);
        }
    }
}

/// What prepared keys and batches gain. A batch of decapsulations always has a prepared key.
fn against_single_calls(public: &PublicKey, secret: &SecretKey, figures: &mut Figures) {
    fn runner<'a, T>(name: &'static str, run: impl Fn() -> T + 'a) -> Runner<'a> {
        (name, Box::new(move |_| drop(black_box(run()))))
    }
    let (to, with) = (public.prepare(), secret.prepare());
    let batch = public.encapsulate_batch(BATCH).unwrap();
    let (batch, _): (Vec<_>, Vec<_>) = batch.into_iter().unzip();
    let runners = vec![
        runner("encap", || public.encapsulate().unwrap()),
        runner("encap_prepared", || to.encapsulate().unwrap()),
        runner("encap_batch", || public.encapsulate_batch(BATCH).unwrap()),
        runner("encap_prepared_batch", || {
            to.encapsulate_batch(BATCH).unwrap()
        }),
        runner("decap", || secret.decapsulate(&batch[0]).unwrap()),
        runner("decap_prepared", || with.decapsulate(&batch[0]).unwrap()),
        runner("decap_batch", || with.decapsulate_batch(&batch).unwrap()),
    ];
    let times = race(Plan::bursts(11, 2), runners);
    for (name, time) in &times {
        let Some((single, _)) = name.split_once('_') else {
            continue;
        };
        let each = time.median
            / if name.ends_with("batch") {
                BATCH as f64
            } else {
                1.0
            };
        let key = |unit: &str| format!("{}.{name}.{unit}", public.set());
        figures.insert(key("microseconds"), each);
        figures.insert(key("gain"), times[single].median / each);
    }
}

fn memory(set: ParameterSet, figures: &mut Figures) {
    use Operation::{DecapsulateBatch, EncapsulateBatch};
    for (key, len) in [
        ("encap_prepared.key", set.prepared_public_key_len()),
        ("decap_prepared.key", set.prepared_key_len()),
        ("encap_batch.workspace", set.workspace_len(EncapsulateBatch)),
        ("decap_batch.workspace", set.workspace_len(DecapsulateBatch)),
    ] {
        figures.insert(format!("{set}.{key}_bytes"), len as f64);
    }
}
