//! What a call leaves behind: on the stack, in the registers, in its workspace and in freed memory.
//!
//! A search finds only secrets in the form that we know them, and the library works on bitsliced and
//! transposed ones. So each call also runs on two secrets at the same addresses, over a freshly painted
//! stack, and all that it leaves must come out the same byte for byte.

mod faults;
mod freed;
#[cfg(all(target_arch = "aarch64", target_os = "linux"))]
mod scratch;

use std::hint::black_box;

use goppa::ParameterSet;
use goppa_kit::{
    lizard::{self, Exchange},
    needles::Needles,
    scene::{Call, Scene, Watcher, batch_len, is_frodo, noise, secret_parts},
    snapshot::{self, PAINT, Snapshot, WINDOW, plant_in_a_register},
};

use crate::{KERNEL_COLUMNS, backends, for_each_size, play_kernels, play_owned};
use faults::Fault;

type Snapshots = Vec<Box<Snapshot>>;

/// A snapshot after each step of `play`.
fn snapshots(play: &mut dyn FnMut(Watcher)) -> Snapshots {
    let mut all = Vec::new();
    // `play` gets a painted stack too: the padding of its arguments carries whatever lay there.
    snapshot::after(&mut || play(&mut |call| all.push(snapshot::after(call))));
    all
}

/// How far below the caller the deepest difference lies.
fn deepest_difference(a: &[u8], b: &[u8]) -> Option<usize> {
    (a != b).then(|| a.iter().zip(b).skip_while(|(a, b)| a == b).count())
}

fn difference(a: &Snapshots, b: &Snapshots) -> Option<String> {
    a.iter().zip(b).find_map(|(a, b)| {
        let in_stack = deepest_difference(&a.stack, &b.stack);
        let in_stack = in_stack.map(|depth| format!("the stack, {depth} bytes deep"));
        in_stack.or((a.registers != b.registers).then(|| "the registers".into()))
    })
}

fn find(needles: &Needles, snapshots: &Snapshots) -> Option<&'static str> {
    snapshots.iter().find_map(|snapshot| {
        let in_stack = needles.find(&snapshot.stack).map(|_| "the stack");
        in_stack.or(needles.find(&snapshot.registers).map(|_| "the registers"))
    })
}

/// Two sets of secrets, and one place to play both.
struct Pair {
    secrets: [(Scene, Needles); 2],
    scene: Scene,
    workspace: Vec<u8>,
}

impl Pair {
    /// Returns how much stack `play` used.
    fn leaves_nothing(
        &mut self,
        case: &str,
        play: &dyn Fn(&mut Scene, &mut [u8], Watcher),
        check: &dyn Fn(&Scene, &Scene),
    ) -> usize {
        let (scene, workspace) = (&mut self.scene, &mut self.workspace);
        let mut runs = Vec::new();
        for (secrets, needles) in black_box(&self.secrets[..]) {
            scene.load(secrets);
            let left = snapshots(&mut |watch| play(scene, workspace, watch));
            check(scene, secrets);
            assert_eq!(needles.find(workspace), None, "{case}: in the workspace");
            assert_eq!(find(needles, &left), None, "{case}: a secret is left");
            runs.push((left, workspace.clone()));
        }
        assert!(runs[0].1 == runs[1].1, "{case}: the workspaces differ");
        assert_eq!(difference(&runs[0].0, &runs[1].0), None, "{case}");
        let depth = |stack| deepest_difference(stack, &[PAINT; WINDOW]);
        let depths = runs[0].0.iter().filter_map(|left| depth(&left.stack));
        depths.max().unwrap()
    }
}

fn leaves_no_secret(set: ParameterSet) {
    let scenes = [0, 1].map(|number| Scene::new(set.into(), number, batch_len(set)));
    for backend in backends() {
        let kem = set.with_backend(backend).unwrap();
        let mut pair = Pair {
            secrets: [0, 1].map(|i| (scenes[i].clone(), Needles::of(kem, &scenes[i]))),
            scene: scenes[0].clone(),
            workspace: scenes[0].workspace(),
        };
        // FrodoKEM's rebuilding only copies the public key, which may stay in the registers.
        let is_copy = |call| is_frodo(set) && call == Call::RebuildPublicKey;
        for call in Call::ALL.into_iter().filter(|&call| !is_copy(call)) {
            let case = format!("{set} on {backend}, {call:?}");
            let depth = pair.leaves_nothing(
                &case,
                &|scene, workspace, watch| scene.play(call, backend, workspace, watch),
                &|found, right| assert!(found == right, "{case}: wrong bytes, or a key not wiped"),
            );
            println!("{case}: {depth} bytes of stack");
        }
        for fault in Fault::all(kem) {
            pair.leaves_nothing(
                &format!("{set} on {backend}, {fault:?}"),
                &|scene, workspace, watch| fault.play(kem, scene, workspace, watch),
                &|_, _| {},
            );
        }

        // The heap's addresses vary, so the owned types get the search alone.
        let (scene, needles) = &pair.secrets[0];
        let left = snapshots(&mut |watch| play_owned(scene, kem, watch));
        assert_eq!(find(needles, &left), None, "{set} on {backend}, owned");
        let freed = freed::during(|| play_owned(scene, kem, &mut |call| call()));
        assert!(freed.len() > set.secret_key_len());
        assert_eq!(needles.find(&freed), None, "{set} on {backend}, freed");
    }
}

for_each_size!(leaves_no_secret);

#[test]
fn kernels_leave_no_entry() {
    let mut entries = vec![0; 19 * KERNEL_COLUMNS];
    let mut outputs = vec![0; entries.len() + KERNEL_COLUMNS.pow(2)];
    for backend in backends() {
        // A first call may detect the CPU, which leaves other return addresses.
        play_kernels(backend, &entries, &mut outputs, &mut |call| call());
        let mut runs = Vec::new();
        for number in black_box(0..2) {
            let bytes = noise(number, entries.len());
            entries.splice(.., bytes.into_iter().map(|byte| u16::from(byte) * 251));
            runs.push(snapshots(&mut |watch| {
                play_kernels(backend, &entries, &mut outputs, watch)
            }));
        }
        assert_eq!(difference(&runs[0], &runs[1]), None, "{backend}");
    }
}

#[test]
fn lizard_leaves_no_secret() {
    for cpu in goppa_arch::Cpu::all() {
        for params in lizard::narrow_sets() {
            // The verdict may stay, so each pair shares it.
            for numbers in [[0, 2], [1, 3]] {
                let secrets = numbers.map(|number| Exchange::new(cpu, params, number));
                let mut exchange = secrets[0].clone();
                for call in lizard::Call::ALL {
                    let mut runs = Vec::new();
                    for source in black_box(&secrets[..]) {
                        exchange.load(source);
                        runs.push(snapshots(&mut |watch| exchange.play(call, cpu, watch)));
                        assert!(exchange.workspace.iter().all(|&byte| byte == 0));
                    }
                    assert_eq!(difference(&runs[0], &runs[1]), None, "{cpu:?}, {call:?}");
                }
            }
        }
    }
}

#[test]
fn planted_secrets_are_found() {
    let set = ParameterSet::McEliece348864f;
    let scene = Scene::new(set.into(), 0, 1);
    let needles = Needles::of(set.into(), &scene);
    let plain: [u8; 16] = scene.sent[..16].try_into().unwrap();
    let disguised = plain.map(u8::reverse_bits);

    let on_the_stack = |secret: &[u8; 16]| _ = black_box([black_box(*secret); 64]);
    for (place, plant) in [
        ("the stack", on_the_stack as fn(&[u8; 16])),
        ("the registers", plant_in_a_register),
    ] {
        let (mut bytes, mut runs) = ([0; 16], Vec::new());
        for secret in black_box(&[plain, disguised, disguised][..]) {
            bytes.copy_from_slice(secret);
            runs.push(snapshots(&mut |watch| watch(&mut || plant(&bytes))));
        }
        assert_eq!(find(&needles, &runs[0]), Some(place));
        assert_eq!(find(&needles, &runs[1]), None);
        assert!(difference(&runs[0], &runs[1]).unwrap().starts_with(place));
        assert_eq!(difference(&runs[1], &runs[2]), None);
    }

    let freed = freed::during(|| drop(black_box(plain.to_vec())));
    assert_eq!(needles.find(&freed), Some(0));
}

#[test]
fn planted_parts_of_a_frodo_key_are_found() {
    let set = ParameterSet::Frodo640Aes;
    let scene = Scene::new(set.into(), 0, 1);
    let needles = Needles::of(set.into(), &scene);
    for part in secret_parts(set) {
        let part = &scene.secret[part];
        assert!(needles.find(&part[..part.len().min(128)]).is_some());
    }
    assert_eq!(needles.find(&scene.public), None);
}
