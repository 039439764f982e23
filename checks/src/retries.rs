//! Secrets that share a pattern of retries. Each attempt's verdict is public, so only such secrets
//! must have the same trace.

use goppa::{Failure, Kem, slices::Encapsulation};
use goppa_base::shake::{RATE_256, hash};
use goppa_kit::scene::{Scene, batch_len, is_frodo, noise};
use goppa_mceliece::{Params, SEED_LEN};

/// Scenes with one pattern of retries in encapsulation. In odd ones the first ciphertext is rejected.
pub fn scenes(kem: Kem, count: usize) -> Vec<Scene> {
    if is_frodo(kem.set()) {
        return groups(kem).into();
    }
    Vec::from_iter((0..count as u64).map(|number| one_sampling_retry(kem, number, 3)))
}

/// Scenes whose batches are done as a group. Their retries differ, which only decapsulation ignores.
pub fn groups(kem: Kem) -> [Scene; 2] {
    [0, 1].map(|number| Scene::new(kem, number, batch_len(kem.set())))
}

/// `scenes`, changed to have one pattern of retries in key generation.
pub fn with_key_seeds(kem: Kem, mut scenes: Vec<Scene>) -> Vec<Scene> {
    for (seed, scene) in key_seeds(kem, scenes.len()).iter().zip(&mut scenes) {
        scene.randomness[..seed.len()].copy_from_slice(seed);
    }
    scenes
}

/// A scene in which sampling fails once and then succeeds for each item.
fn one_sampling_retry(kem: Kem, number: u64, batch: usize) -> Scene {
    let mut scene = Scene::new(kem, number, batch);
    let mut workspace = scene.workspace();
    let (mut rejected, mut accepted) = (Vec::new(), Vec::new());
    let mut seeds = (number + 1) << 16..;
    while rejected.is_empty() || accepted.len() < batch {
        let mut draws = Vec::new();
        let mut random = |request: &mut [u8]| -> Result<(), Failure> {
            request.copy_from_slice(&noise(seeds.next().unwrap(), request.len()));
            draws.push(request.to_vec());
            Ok(())
        };
        Encapsulation::start(kem, &mut random, &mut workspace).unwrap();
        accepted.extend(draws.pop());
        rejected.extend(draws);
    }
    let draws = [&rejected[..1], &accepted[..batch]].concat().concat();
    scene.randomness[..draws.len()].copy_from_slice(&draws);
    scene
}

/// Seeds of different keys. For an `f` set the first attempt succeeds, with other pivots each time.
/// For other sets it fails, and the second succeeds. FrodoKEM never retries.
pub fn key_seeds(kem: Kem, count: usize) -> Vec<Vec<u8>> {
    if is_frodo(kem.set()) {
        return Vec::from_iter((0..count as u64).map(|number| noise(number, kem.set().seed_len())));
    }
    let (mut seeds, mut all_pivots) = (Vec::new(), Vec::new());
    let mut numbers = 0..;
    while seeds.len() < count {
        let mut seed = noise(numbers.next().unwrap(), SEED_LEN);
        let (_, secret) = kem.generate_from_seed(&seed).unwrap();
        // A secret key starts with the seed of the attempt that succeeded, and its pivots.
        let (good_seed, pivots) = secret.as_bytes()[..SEED_LEN + 8].split_at(SEED_LEN);
        if kem.set().name().ends_with('f') {
            if !all_pivots.contains(&pivots.to_vec()) {
                all_pivots.push(pivots.to_vec());
                seeds.push(good_seed.to_vec());
            }
        } else if seed != good_seed {
            let last_failure = (0..1000).find_map(|_| {
                let next = next_seed(kem, &seed);
                let failed = std::mem::replace(&mut seed, next);
                (seed == good_seed).then_some(failed)
            });
            seeds.push(last_failure.expect("the seeds lead to the key's"));
        }
    }
    seeds
}

/// The seed that the specification tries after `seed`: the end of its expansion.
fn next_seed(kem: Kem, seed: &[u8]) -> Vec<u8> {
    let params = Params {
        size: crate::size(kem.set()),
        semi_systematic: false,
        confirmation: false,
    };
    let used = params.n() / 8 + (4 << params.m()) + 2 * params.t();
    let mut expansion = vec![0; used + SEED_LEN];
    hash::<RATE_256>(crate::cpu(kem.backend()), &[&[0x40], seed], &mut expansion);
    expansion.split_off(used)
}
