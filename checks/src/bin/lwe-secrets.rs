//! Runs the matrix kernels and FrodoKEM on several secrets at the same addresses, for QEMU to trace.
//! Regions of one name must have one trace, unless the name starts with `planted`.

use std::hint::black_box;

use goppa::{
    Kem,
    matrix::{Kernels, Matrix},
};
use goppa_checks::{
    kems,
    marker::marked,
    plant,
    scene::{Call, Scene, noise},
};

/// Between them they take every tile, every kind of edge, and more than one panel.
const SHAPES: [[usize; 3]; 4] = [[1, 1, 1], [19, 37, 7], [21, 663, 85], [16, 32, 128]];

fn main() {
    let kems = kems();
    let kernels = Kernels::with_backend(kems[0].backend()).unwrap();
    // The first call asks what the CPU has, and later ones remember.
    goppa_arch::guarded::<0, _>(|| ());
    for shape in SHAPES {
        matrices(kernels, shape, "kernel", black_box(|_| ()));
    }
    matrices(kernels, SHAPES[1], "planted branch in", plant::branch);
    matrices(kernels, SHAPES[1], "planted index in", plant::index);
    kems.into_iter().for_each(frodo);
}

/// All three operands are secret: zeros, ones, and random. `leak` gets a byte of each result.
fn matrices(kernels: Kernels, [m, n, l]: [usize; 3], title: &str, leak: fn(u8)) {
    let mut operands = [m * l, m * n, n * l, l * n].map(|len| vec![0_u16; len]);
    for secret in 0..4 {
        let bytes = noise(secret, 2 * operands.iter().map(Vec::len).sum::<usize>());
        for (word, &pair) in operands.iter_mut().flatten().zip(bytes.as_chunks().0) {
            *word = match secret {
                0 => 0,
                1 => u16::MAX,
                _ => u16::from_le_bytes(pair),
            };
        }
        let [e, a, s, transposed] = &mut operands;
        let (a, s) = (Matrix::new(a, m, n).unwrap(), Matrix::new(s, n, l).unwrap());
        marked(|| {
            let sums = Matrix::new_mut(e, m, l).unwrap();
            kernels.multiply_add(sums, a, s).unwrap();
            leak(e[0] as u8);
        });
        println!("region {title} multiply_add, {m} by {n} by {l}");
        marked(|| {
            let target = Matrix::new_mut(transposed, l, n).unwrap();
            kernels.transpose(s, target).unwrap();
            leak(transposed[0] as u8);
        });
        println!("region {title} transpose, {n} by {l}");
    }
}

fn frodo(kem: Kem) {
    // The second scene's ciphertext is a rejected one.
    let scenes = [0, 1].map(|number| Scene::new(kem, number, 1));
    let (mut scene, mut workspace) = (scenes[0].clone(), scenes[0].workspace());
    for call in [Call::Generate, Call::Encapsulate, Call::Decapsulate] {
        for source in &scenes {
            scene.load(source);
            scene.play(call, kem.backend(), &mut workspace, &mut |call| {
                marked(call)
            });
            println!("region {} {call:?}", kem.set());
        }
    }
}
