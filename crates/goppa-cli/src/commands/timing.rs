//! `goppa demo` and `goppa bench`: wall-clock times of the owned API, on one thread.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use goppa::{Backend, Error, Kem, SecretKey};
use serde_json::json;

use crate::{
    args::{Bench, Demo, FRODO_SET, MCELIECE_SET},
    failure::{Failure, Result},
    stdio,
};

const BATCH_LEN: u32 = 64;
const TIME_PER_OPERATION: Duration = Duration::from_millis(300);
const MIN_SAMPLES: usize = 11;

pub fn demo(args: &Demo, backend: Backend) -> Result<()> {
    let sets = args
        .set
        .map_or(vec![FRODO_SET, MCELIECE_SET], |set| vec![set]);
    for set in sets {
        show_exchange(set.with_backend(backend)?)?;
    }
    stdio::print(
        "Both sides hold the same secret. These are first calls; `goppa bench` gives medians.\n\
         `goppa sets` says which set to choose.\n",
    )
}

fn show_exchange(kem: Kem) -> Result<()> {
    let ((public, secret), keygen) = timed(|| kem.generate())?;
    let ((ciphertext, sent), encap) = timed(|| public.encapsulate())?;
    let (received, decap) = timed(|| secret.decapsulate(&ciphertext))?;
    if sent != received {
        return Err(Failure::Run(
            "the two shared secrets differ, which is a bug in goppa".to_owned(),
        ));
    }
    stdio::print(&format!(
        "{} on the {} back end\n\n\
         generate keys {}   public key {} bytes, secret key {} bytes\n\
         encapsulate   {}   ciphertext {} bytes\n\
         decapsulate   {}   shared secret {} bytes\n\n",
        kem.set(),
        secret.backend(),
        column(keygen),
        public.as_bytes().len(),
        secret.as_bytes().len(),
        column(encap),
        ciphertext.len(),
        column(decap),
        received.as_bytes().len(),
    ))
}

pub fn bench(args: &Bench, backend: Backend) -> Result<()> {
    let kem = args.set.with_backend(backend)?;
    let (public, secret) = kem.generate()?;
    let prepared = secret.prepare();
    let count = BATCH_LEN as usize;
    let (ciphertexts, _): (Vec<_>, Vec<_>) = public.encapsulate_batch(count)?.into_iter().unzip();
    let times = [
        ("keygen", median(|| kem.generate())?),
        (
            "load_secret",
            median(|| SecretKey::from_bytes(kem, secret.as_bytes()))?,
        ),
        ("encap", median(|| public.encapsulate())?),
        ("decap", median(|| secret.decapsulate(&ciphertexts[0]))?),
        (
            "decap_prepared",
            median(|| prepared.decapsulate(&ciphertexts[0]))?,
        ),
        (
            "encap_batch",
            median(|| public.encapsulate_batch(count))? / BATCH_LEN,
        ),
        (
            "decap_batch",
            median(|| prepared.decapsulate_batch(&ciphertexts))? / BATCH_LEN,
        ),
    ];

    let (set, backend) = (kem.set(), secret.backend());
    if args.json {
        let mut report = json!({ "set": set.name(), "backend": backend.name() });
        for (operation, time) in times {
            report["microseconds"][operation] = json!(time.as_nanos() as f64 / 1e3);
        }
        return stdio::print_json(&report);
    }
    let rows = times
        .map(|(operation, time)| format!("{operation:<14} {}\n", column(time)))
        .concat();
    stdio::print(&format!(
        "{set} on the {backend} back end\n\n{rows}\n\
         Medians on one thread; batches are per item, of {BATCH_LEN}.\n"
    ))
}

fn timed<T>(operation: impl FnOnce() -> std::result::Result<T, Error>) -> Result<(T, Duration)> {
    let start = Instant::now();
    let result = black_box(operation())?;
    Ok((result, start.elapsed()))
}

fn median<T>(operation: impl Fn() -> std::result::Result<T, Error>) -> Result<Duration> {
    let start = Instant::now();
    let mut samples = Vec::new();
    while samples.len() < MIN_SAMPLES || start.elapsed() < TIME_PER_OPERATION {
        // Dropping the result wipes it, which is part of the cost.
        samples.push(timed(|| operation().map(|result| drop(black_box(result))))?.1);
    }
    samples.sort_unstable();
    Ok(samples[samples.len() / 2])
}

fn column(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 1e-3 => format!("{:>7.1} us", seconds * 1e6),
        seconds => format!("{:>7.1} ms", seconds * 1e3),
    }
}
