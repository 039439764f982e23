//! What a call leaves behind.
//!
//! A search finds only secrets in the form that we know them, and the library works on bitsliced and
//! transposed ones. So each call also runs on two secrets at the same addresses, over a freshly painted
//! stack, and the dead stack and the workspace must come out the same byte for byte.

use std::{collections::HashSet, hint::black_box};

use goppa::ParameterSet;

use crate::{
    KERNEL_COLUMNS, backends,
    dead_stack::{PAINT, WINDOW, dead_stack},
    for_each_size, play_kernels, play_owned,
    scene::{Call, Scene, Watcher, batch_len, is_frodo, noise, secret_parts},
};

/// The dead stack after each step of `play`.
fn dead_stacks(play: &mut dyn FnMut(Watcher)) -> Vec<Vec<u8>> {
    let mut stacks = Vec::new();
    // `play` gets a painted stack too: the padding of its arguments carries whatever lay there.
    dead_stack(&mut || play(&mut |call| stacks.push(dead_stack(call))));
    stacks
}

/// How far below the caller the deepest difference lies.
fn deepest_difference(a: &[u8], b: &[u8]) -> Option<usize> {
    (a != b).then(|| a.iter().zip(b).skip_while(|(a, b)| a == b).count())
}

/// Every eight bytes in a row of the scene's secrets: those of the secret key, the randomness that
/// gives the errors, and the shared secrets.
struct Needles<'a>(HashSet<&'a [u8]>);

impl<'a> Needles<'a> {
    fn of(set: ParameterSet, scene: &'a Scene) -> Self {
        let [head, body] = secret_parts(set).map(|part| &scene.secret[part]);
        // Control bits have runs of zeros, which are no secret. In FrodoKEM's S every other byte
        // is only a sign, and a run of one or two small values is found in any stack.
        let key = if is_frodo(set) {
            [(head, 7), (body, 4)].to_vec()
        } else {
            [(&scene.secret[..], 7)].to_vec()
        };
        let others = [&scene.randomness[..8192], &scene.sent, &scene.received];
        let telling = |(secret, least): (&'a [u8], usize)| {
            secret.windows(8).filter(move |bytes| {
                let plain = bytes.iter().filter(|&&byte| byte != 0 && byte != 0xff);
                plain.clone().count() >= least && plain.collect::<HashSet<_>>().len() > 2
            })
        };
        let secrets = key.into_iter().chain(others.map(|secret| (secret, 7)));
        Self(secrets.flat_map(telling).collect())
    }

    fn found_in(&self, memory: &[u8]) -> bool {
        // Nearly all is paint or zeros, which whole blocks at a time rule out much faster.
        let is_blank = |block: &[u8]| block[1..] == block[..block.len() - 1];
        let blocks = memory
            .windows(264)
            .step_by(256)
            .chain(memory.rchunks(264).next());
        let mut candidates = blocks
            .filter(|block| !is_blank(block))
            .flat_map(|block| block.windows(8));
        candidates.any(|bytes| self.0.contains(bytes))
    }
}

fn leaves_no_secret(set: ParameterSet) {
    let scenes = [0, 1].map(|number| Scene::new(set.into(), number, batch_len(set)));
    let needles = scenes.each_ref().map(|scene| Needles::of(set, scene));
    let (mut scene, mut workspace) = (scenes[0].clone(), scenes[0].workspace());
    for backend in backends() {
        for call in Call::all(set) {
            let case = format!("{set} on {backend}, {call:?}");
            let mut runs = Vec::new();
            for (secrets, needles) in scenes.iter().zip(&needles) {
                scene.load(secrets);
                let stacks =
                    dead_stacks(&mut |watch| scene.play(call, backend, &mut workspace, watch));
                assert!(
                    scene == *secrets,
                    "{case}: wrong output, or a prepared key not wiped"
                );
                assert!(
                    !needles.found_in(&workspace),
                    "{case}: a secret in the workspace"
                );
                assert!(
                    !stacks.iter().any(|stack| needles.found_in(stack)),
                    "{case}: a secret on the stack"
                );
                runs.push((stacks, workspace.clone()));
            }
            assert!(
                runs[0].1 == runs[1].1,
                "{case}: the workspace depends on a secret"
            );
            for (a, b) in runs[0].0.iter().zip(&runs[1].0) {
                assert_eq!(
                    deepest_difference(a, b),
                    None,
                    "{case}: the stack this deep depends on a secret"
                );
            }
            let depth = |stack: &Vec<u8>| deepest_difference(stack, &[PAINT; WINDOW]);
            println!(
                "{case}: {} bytes of stack",
                runs[0].0.iter().filter_map(depth).max().unwrap()
            );
        }

        // The heap's addresses vary, so the owned types get the search alone.
        let kem = set.with_backend(backend).unwrap();
        for stack in dead_stacks(&mut |watch| play_owned(&scenes[0], kem, watch)) {
            assert!(
                !needles[0].found_in(&stack),
                "{set} on {backend}: an owned call left a secret"
            );
        }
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
            runs.push(dead_stacks(&mut |watch| {
                play_kernels(backend, &entries, &mut outputs, watch)
            }));
        }
        for (a, b) in runs[0].iter().zip(&runs[1]) {
            assert_eq!(deepest_difference(a, b), None, "{backend}");
        }
    }
}

#[test]
fn planted_secrets_are_found() {
    let set = ParameterSet::McEliece348864f;
    let scene = Scene::new(set.into(), 0, 1);
    let needles = Needles::of(set, &scene);
    let mut bytes = [0; 8];
    let mut leave = |secret: [u8; 8]| {
        bytes = secret;
        dead_stacks(&mut |watch| watch(&mut || _ = black_box([black_box(bytes); 64]))).remove(0)
    };
    let plain: [u8; 8] = scene.sent[..8].try_into().unwrap();
    let disguised = plain.map(u8::reverse_bits);
    let stacks: Vec<Vec<u8>> = black_box([plain, disguised, disguised])
        .into_iter()
        .map(&mut leave)
        .collect();

    assert!(needles.found_in(&stacks[0]));
    assert!(!needles.found_in(&stacks[1]));
    assert!(deepest_difference(&stacks[0], &stacks[1]).is_some());
    assert_eq!(deepest_difference(&stacks[1], &stacks[2]), None);
}

#[test]
fn planted_parts_of_a_frodo_key_are_found() {
    let set = ParameterSet::Frodo640Aes;
    let scene = Scene::new(set.into(), 0, 1);
    let needles = Needles::of(set, &scene);
    let is_found = |part: &[u8]| {
        let mut copy = [0; 128];
        copy.iter_mut().zip(part).for_each(|(to, from)| *to = *from);
        needles.found_in(&dead_stack(&mut || _ = black_box([black_box(copy); 4])))
    };
    for part in secret_parts(set) {
        assert!(is_found(&scene.secret[part]));
    }
    assert!(!is_found(&scene.public));
}
