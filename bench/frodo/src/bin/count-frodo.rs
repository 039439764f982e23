//! Does each library's operations once on each set, for QEMU to count.

use goppa::Backend;
use goppa_bench_frodo::{OPERATIONS, Side, chosen_sets};
use goppa_kit::marker::marked;

fn main() {
    assert_eq!(Backend::best(), Backend::Neon, "the back end");
    for set in chosen_sets() {
        let (public, secret) = set.generate().unwrap();
        for side in Side::all(public.as_bytes(), &secret) {
            // This also leaves a first call's setting up out of the counts.
            let (ciphertext, shared) = (side.encapsulate)();
            let ours = secret.decapsulate(&ciphertext).unwrap();
            assert!(ours.as_bytes() == shared, "{} disagrees", side.name);
            for operation in OPERATIONS {
                marked(|| side.run(operation, &ciphertext));
                println!("region {set}.{operation} {}", side.name);
            }
        }
    }
}
