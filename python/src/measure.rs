//! Rust's side of `benches/overhead.py`. Here both sides share one binary and one copy of each key.

use std::{hint::black_box, time::Instant};

use pyo3::prelude::*;

use crate::{
    error::raise,
    public_key::PublicKey,
    secret_key::{PreparedKey, SecretKey},
};

/// The time that Rust takes for `calls` calls of `key`'s method that takes `argument`.
#[pyfunction]
#[pyo3(signature = (calls, key, argument = None))]
pub fn seconds_in_rust(
    calls: u32,
    key: &Bound<'_, PyAny>,
    argument: Option<Argument>,
) -> PyResult<f64> {
    let public = || key.cast::<PublicKey>().map(|key| &key.get().0);
    let prepared = || key.cast::<PreparedKey>().map(|key| &key.get().0);
    match argument {
        None => time(calls, public()?, |key| key.encapsulate()),
        Some(Argument::Count(count)) => time(calls, public()?, |key| key.encapsulate_batch(count)),
        Some(Argument::Ciphertext(ciphertext)) => match key.cast::<SecretKey>() {
            Ok(secret) => time(calls, &secret.get().0, |key| key.decapsulate(&ciphertext)),
            Err(_) => time(calls, prepared()?, |key| key.decapsulate(&ciphertext)),
        },
        Some(Argument::Batch(batch)) => {
            time(calls, prepared()?, |key| key.decapsulate_batch(&batch))
        }
    }
}

#[derive(FromPyObject)]
pub enum Argument {
    Count(usize),
    Ciphertext(Vec<u8>),
    Batch(Vec<Vec<u8>>),
}

fn time<K, T>(calls: u32, key: &K, call: impl Fn(&K) -> Result<T, goppa::Error>) -> PyResult<f64> {
    let start = Instant::now();
    for _ in 0..calls {
        black_box(call(key).map_err(raise)?);
    }
    Ok(start.elapsed().as_secs_f64())
}
