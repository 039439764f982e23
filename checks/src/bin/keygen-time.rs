//! Prints how long key generation takes in this build, as the median over three seeds.

use std::time::Instant;

fn main() {
    for kem in goppa_checks::kems() {
        let mut times = [1, 2, 3].map(|byte| {
            let start = Instant::now();
            kem.generate_from_seed(&[byte; 32]).unwrap();
            start.elapsed()
        });
        times.sort();
        println!(
            "{} on {}: key generation takes {:.1?}",
            kem.set(),
            kem.backend(),
            times[1]
        );
    }
}
