//! Encapsulation on samples that lie on the edges of the specification's rules.

use goppa::kat::Generator;
use goppa_hardware::kem::{
    Core,
    command::ENCAPSULATE,
    design::Built,
    inputs::{Exchange, KeyPair},
    status::ENTROPY_STUCK,
};

use crate::{ENCAPSULATOR, FAST};

#[test]
fn samples_are_taken_and_refused_as_the_library_does() {
    let mut core = Core::new(&ENCAPSULATOR, None);
    let size = core.size;
    let (public, _) = size
        .set("f")
        .generate_from_seed(&goppa_hardware::key_seed(1))
        .unwrap();
    let (n, r, t) = (size.n as u16, size.r() as u16, size.t);

    // Neighbours follow one another into the same word of the bitmap, across the head's end. The
    // last but one has the first's other bits, so that none looks stuck.
    let mut neighbours: Vec<u16> = (r - 60..).take(2 * t).collect();
    neighbours[2 * t - 2] = neighbours[0] ^ 0x1fff;
    let changed = |changes: &[(usize, u16)]| {
        let mut samples = neighbours.clone();
        changes.iter().for_each(|&(at, to)| samples[at] = to);
        samples
    };
    let in_range_at_the_end = |count: usize| {
        let samples = neighbours.iter().enumerate();
        let beyond = |at: usize| [n, 0x1c00][at % 2];
        let samples = samples.map(|(at, &it)| if at < 2 * t - count { beyond(at) } else { it });
        samples.collect::<Vec<_>>()
    };
    let repeat = |from: usize, to: usize| changed(&[(to, neighbours[from])]);
    let refused = [
        repeat(0, 1),
        repeat(5, 7),
        repeat(5, 8),
        repeat(0, t - 1),
        changed(&[(3, n), (t, neighbours[0] | 0x8000)]),
        in_range_at_the_end(t - 1),
        [
            in_range_at_the_end(t)[..2 * t - 1].to_vec(),
            vec![neighbours[2 * t - 2]],
        ]
        .concat(),
    ];
    let taken = [
        repeat(0, t),
        changed(&[(0, 0), (1, n - 1), (2, n), (3, 0xffff), (4, 0xe001)]),
        in_range_at_the_end(t),
    ];

    for (index, last) in taken.iter().enumerate() {
        let retries = if index == 0 { refused.len() } else { 0 };
        let mut attempts = refused[..retries].iter().chain([last]);
        let mut replay = |bytes: &mut [u8]| {
            let samples = attempts.next().expect("the last attempt succeeds").iter();
            bytes.copy_from_slice(&samples.flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>());
            Ok(())
        };
        let expected = Exchange::new(size, public.as_bytes(), false, &mut replay);
        assert_eq!(expected.retries, retries);
        let given = core.encapsulate(public.as_bytes(), &expected.entropy, false);
        assert_eq!(given, [expected.ciphertext, expected.shared], "{index}");
        assert_eq!(core.retries(), retries);
    }
}

#[test]
fn a_source_with_a_stuck_bit_or_no_good_attempt_is_refused() {
    let mut core = Core::new(&FAST, None);
    let size = core.size;
    let public = KeyPair::new(size, "f", &goppa_hardware::key_seed(2)).public;
    let good = Exchange::retrying(size, &public, false, 0, 2);
    let mut refuses = |samples: Vec<u16>| {
        core.bus.entropy.extend(samples);
        assert_eq!(core.run(ENCAPSULATE, &public), Err(ENTROPY_STUCK));
        assert!(core.bus.entropy.is_empty());
    };
    for (mask, value) in [(0xffff, 0), (1, 1), (1 << 11, 0)] {
        // Counting keeps the samples apart, so with one stuck bit they make a valid vector.
        let samples = (0..2 * size.t as u16).map(|count| count * 27);
        refuses(samples.map(|it| it & !mask | value).collect());
    }
    refuses([0x0555, 0x0aaa].repeat(256 * size.t));
    let given = core.encapsulate(&public, &good.entropy, false);
    assert_eq!(given, [good.ciphertext, good.shared]);
}

fn agrees_with_the_library(built: &Built) {
    let mut core = Core::new(built, Some(4));
    let (size, mut random) = (core.size, Generator::new(&[4; 48]));
    let (public, _) = size.set("f").generate_with(&mut random).unwrap();
    for confirm in [true, false] {
        let expected = Exchange::new(size, public.as_bytes(), confirm, &mut random);
        let given = core.encapsulate(public.as_bytes(), &expected.entropy, confirm);
        assert_eq!(given, [expected.ciphertext, expected.shared]);
    }
}

#[test]
fn rows_need_not_be_whole_bytes() {
    agrees_with_the_library(&ENCAPSULATOR);
}

#[test]
#[ignore = "slow"]
fn the_streams_can_be_narrow() {
    let design = ENCAPSULATOR.design.clone().with("InputBits", 32);
    agrees_with_the_library(&design.with("BlockBits", 16).build());
}
