//! Exchanges both ways between the system's firmware and the `goppa` command.

use std::{collections::BTreeMap, fs, process::Command};

use tempfile::TempDir;

use super::{Call, System};
use crate::model::{hardware, run};

/// The lengths of `mceliece348864f`: a public key, a secret key, a ciphertext and a shared secret.
pub const LENGTHS: [usize; 4] = [261_120, 6492, 96, 32];

/// A folder in which the command runs.
pub struct Desk(TempDir);

impl Desk {
    /// Runs a line of the command, and returns the files that it must have written.
    pub fn goppa<const N: usize>(&self, line: &str, written: [&str; N]) -> [Vec<u8>; N] {
        run(Command::new(env!("CARGO"))
            .current_dir(self.0.path())
            .args(["run", "--quiet", "--locked", "--package=goppa-cli"])
            .args(["--bin=goppa", "--manifest-path"])
            .arg(hardware().join("../Cargo.toml"))
            .arg("--")
            .args(line.split(' '))
            .args(["--set=mceliece348864f", "--force"]));
        written.map(|name| fs::read(self.0.path().join(name)).unwrap())
    }

    fn put(&self, name: &str, bytes: &[u8]) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }
}

/// Makes the exchanges with NIST's three calls, and returns their cycles. The desk is left with the
/// firmware's key in `sk`.
pub fn both_ways(system: &mut System) -> (BTreeMap<&'static str, usize>, Desk) {
    let [public_len, secret_len, ciphertext_len, shared_len] = LENGTHS;
    let (mut cycles, desk) = (BTreeMap::new(), Desk(tempfile::tempdir().unwrap()));

    let [public, secret] = system.call(Call::Keypair, 0, [public_len, secret_len], &[]);
    cycles.insert("keygen.cycles", system.cycles);
    desk.put("pk", &public);
    desk.put("sk", &secret);
    desk.put("seed", &secret[..32]);
    let line = "keygen --format raw --seed-file seed --public same.pk --secret same.sk";
    let is_standard = desk.goppa(line, ["same.pk", "same.sk"]) == [public, secret.clone()];
    assert!(is_standard, "the seed gives another key");

    let line = "encap --public pk --ciphertext ct --shared ss";
    let [ciphertext, sent] = desk.goppa(line, ["ct", "ss"]);
    let received = system.call(Call::Dec, 0, [shared_len], &[&ciphertext, &secret]);
    cycles.insert("decap.cycles", system.cycles);
    assert_eq!(received, [sent]);

    let line = "keygen --format raw --public other.pk --secret other.sk";
    let [other] = desk.goppa(line, ["other.pk"]);
    let [ciphertext, sent] = system.call(Call::Enc, 0, [ciphertext_len, shared_len], &[&other]);
    cycles.insert("encap.cycles", system.cycles);
    desk.put("ct", &ciphertext);
    let line = "decap --secret other.sk --ciphertext ct --shared ss";
    assert_eq!(desk.goppa(line, ["ss"]), [sent]);
    (cycles, desk)
}

/// Loads the desk's key once, as the command expands it, and decapsulates with it.
pub fn with_loaded_key(system: &mut System, desk: &Desk) -> [(&'static str, usize); 2] {
    let [expanded] = desk.goppa("expand --secret sk --output expanded", ["expanded"]);
    system.call(Call::LoadExpanded, 0, [], &[&expanded]);
    let loading = system.cycles;
    let line = "encap --public pk --ciphertext ct --shared ss";
    let [ciphertext, sent] = desk.goppa(line, ["ct", "ss"]);
    let received = system.call(Call::Decapsulate, 0, [sent.len()], &[&ciphertext]);
    assert_eq!(received, [sent]);
    [
        ("load_expanded.cycles", loading),
        ("decap_loaded.cycles", system.cycles),
    ]
}
