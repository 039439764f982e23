//! Makes each call on several secrets at the same addresses, for QEMU to trace. Regions of one name
//! must have one trace, unless the name starts with `planted`. With `--full` it takes more secrets.

use std::hint::black_box;

use goppa::Kem;
use goppa_checks::{cpu, has_flag, kems, marked_call, plant, retries, size};
use goppa_kit::{
    marker::{goppa_marker, marked},
    scene::{Call, Scene, noise},
};
use goppa_mceliece::probe;

fn main() {
    let secrets = if has_flag("--full") { 4 } else { 2 };
    for (index, kem) in kems().into_iter().enumerate() {
        kernels(kem, secrets);
        let scenes = retries::scenes(kem, secrets);
        let seeded = retries::with_key_seeds(kem, scenes.clone());
        for call in Call::ALL {
            match call {
                Call::Generate => marked_call(kem, call, &seeded),
                // It is a plain encapsulation in Classic McEliece.
                Call::EncapsulatePrepared => {}
                // Key generation has run the same code, and it is slow.
                Call::RebuildPublicKey if !has_flag("--full") => {}
                _ => marked_call(kem, call, &scenes),
            }
        }
        marked_call(kem, Call::DecapsulateBatch, &retries::groups(kem));
        if index == 0 {
            planted(kem, &scenes[..2], &seeded[..2]);
        }
    }
}

fn kernels(kem: Kem, secrets: usize) {
    let (cpu, size) = (cpu(kem.backend()), size(kem.set()));
    let (mut secret, mut workspace) = ([0; 32], vec![0; 1 << 20]);
    for kernel in probe::KERNELS {
        for number in 0..secrets {
            secret.copy_from_slice(&noise(number as u64, 32));
            let marker = &mut || goppa_marker();
            probe::run_size(cpu, size, kernel, &secret, &mut workspace, marker);
            println!("region {} kernel {kernel}", kem.set());
        }
    }
}

/// Makes each of the three operations as above, but leaks a bit of its output before the region ends.
fn planted(kem: Kem, scenes: &[Scene], seeded: &[Scene]) {
    let (mut scene, mut workspace) = (scenes[0].clone(), scenes[0].workspace());
    for (call, sources) in [
        (Call::Generate, seeded),
        (Call::Encapsulate, scenes),
        (Call::Decapsulate, scenes),
    ] {
        let bits = differing_bits(kem, call, sources);
        for (name, leak) in [("branch", plant::branch as fn(u8)), ("index", plant::index)] {
            for (source, bit) in sources.iter().zip(bits) {
                scene.load(source);
                // A copy, so that only the leak itself depends on which source this is.
                let bit = black_box(bit);
                scene.play(call, kem.backend(), &mut workspace, &mut |call| {
                    marked(|| {
                        call();
                        leak(bit);
                    });
                });
                println!("region planted {name} in {call:?}");
            }
        }
    }
}

/// The first low bit in which the secret outputs of `call` on two scenes differ.
fn differing_bits(kem: Kem, call: Call, sources: &[Scene]) -> [u8; 2] {
    let [a, b] = [0, 1].map(|index| {
        let (mut scene, mut workspace) = (sources[index].clone(), sources[index].workspace());
        scene.play(call, kem.backend(), &mut workspace, &mut |call| call());
        match call {
            Call::Generate => scene.secret,
            Call::Encapsulate => scene.sent,
            _ => scene.received,
        }
    });
    let mut bits = a.iter().zip(b).map(|(a, b)| [a & 1, b & 1]);
    bits.find(|[a, b]| a != b).expect("the secrets differ")
}
