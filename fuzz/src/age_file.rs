//! Encrypted files: armour, header, stanza and payload. Only the genuine plaintext may ever come out.
//! The plugin, whose input is stanzas too, gets the same bytes.

use std::{
    io::{self, Read},
    sync::LazyLock,
};

use goppa::Backend;
use goppa_age::{Identity, decrypt, plugin};

use crate::{explained, runs};

macro_rules! frozen {
    ($name:literal) => {
        include_bytes!(concat!("../../crates/goppa-age/tests/vectors/", $name)).as_slice()
    };
}

const PLAINTEXT: &[u8] = frozen!("plaintext.txt");
const LINES: [&[u8]; 2] = [frozen!("identity.txt"), frozen!("frodo/identity.txt")];
static IDENTITIES: LazyLock<[Identity; 2]> =
    LazyLock::new(|| LINES.map(|line| Identity::decode(line).unwrap()));

/// An input's first byte says where a read is cut short, which must make no difference.
pub fn run(input: &[u8]) {
    let &[cut, ref file @ ..] = input else { return };
    let file = runs::unfold(file);
    let (head, rest) = file.split_at(file.len() * usize::from(cut) / 256);
    let open = |source: &mut dyn Read| {
        let mut plain = Vec::new();
        let is_opened = explained(decrypt(&*IDENTITIES, source, &mut plain)).is_some();
        assert!(plain == PLAINTEXT || plain.is_empty() && !is_opened);
        is_opened
    };
    assert_eq!(open(&mut &file[..]), open(&mut head.chain(rest)));

    let backend = Backend::best();
    let find = |_: &[u8; 32]| Err("not installed".to_owned());
    let (source, sink) = (&mut &file[..], &mut io::sink());
    explained(plugin::recipient_v1(source, sink, backend, &find));
    let replies = |source: &mut dyn Read| {
        let mut replies = Vec::new();
        let is_done = explained(plugin::identity_v1(source, &mut replies, backend)).is_some();
        let says_done = replies.ends_with(b"\n-> done\n\n") || replies == b"-> done\n\n";
        assert_eq!(is_done, says_done);
        replies
    };
    assert_eq!(replies(&mut &file[..]), replies(&mut head.chain(rest)));
}

/// What age would tell the plugin about `file`, with the commands of both state machines.
fn conversation(file: &[u8], line: &[u8]) -> Vec<u8> {
    let header = String::from_utf8_lossy(file);
    let stanzas = &header[header.find("-> ").unwrap()..header.find("--- ").unwrap()];
    let stanzas = stanzas.replace("-> ", "-> recipient-stanza 0 ");
    let recipient = Identity::decode(line).unwrap().recipient().unwrap();
    let ending = "-> extension-labels\n\n-> done\n\n-> ok\n\n";
    let others = format!("\n-> add-recipient {recipient}\n\n{stanzas}{ending}");
    [b"-> add-identity ", line, others.as_bytes()].concat()
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let armored = frozen!("armored.age");
    let utf16: Vec<u8> = armored.iter().flat_map(|&byte| [byte, 0]).collect();
    let files = [
        frozen!("binary.age"),
        frozen!("from-go-age.age"),
        armored,
        &utf16,
        frozen!("frodo/from-second-implementation.age"),
        frozen!("frodo/mixed.age"),
        &conversation(frozen!("binary.age"), LINES[0]),
        &conversation(frozen!("frodo/mixed.age"), LINES[1]),
    ];
    files.map(|file| [&[1], file].concat()).into()
}
