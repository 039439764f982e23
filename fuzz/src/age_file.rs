//! Encrypted files: armour, header, stanza and payload. Only the genuine plaintext may ever come out.

use std::{io::Read, sync::LazyLock};

use goppa_age::{Identity, decrypt};

use crate::{Target, explained, runs};

/// The target.
pub const TARGET: Target = Target {
    name: "age_file",
    run,
    seeds,
};

macro_rules! frozen {
    ($name:literal) => {
        include_bytes!(concat!("../../crates/goppa-age/tests/vectors/", $name)).as_slice()
    };
}

const PLAINTEXT: &[u8] = frozen!("plaintext.txt");
static IDENTITY: LazyLock<Identity> =
    LazyLock::new(|| Identity::decode(frozen!("identity.txt")).unwrap());

/// An input's first byte says where a read is cut short, which must make no difference.
fn run(input: &[u8]) {
    let &[cut, ref file @ ..] = input else { return };
    let file = runs::unfold(file);
    let (head, rest) = file.split_at(file.len() * usize::from(cut) / 256);
    let open = |source: &mut dyn Read| {
        let mut plain = Vec::new();
        let is_opened = explained(decrypt([&*IDENTITY], source, &mut plain)).is_some();
        assert!(plain == PLAINTEXT || plain.is_empty() && !is_opened);
        is_opened
    };
    assert_eq!(open(&mut &file[..]), open(&mut head.chain(rest)));
}

fn seeds() -> Vec<Vec<u8>> {
    let armored = frozen!("armored.age");
    let utf16: Vec<u8> = armored.iter().flat_map(|&byte| [byte, 0]).collect();
    let files = [
        frozen!("binary.age"),
        frozen!("from-go-age.age"),
        armored,
        &utf16,
    ];
    files.map(|file| [&[1], file].concat()).into()
}
