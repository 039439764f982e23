//! Encrypting and decrypting streams, sound and damaged.

use std::io::{self, Read, Write};

use goppa_age::{MAX_RECIPIENTS, decrypt, encrypt};

use super::*;

pub const CHUNK: usize = 64 << 10;
pub const TAG_LEN: usize = 16;
pub const FORMATS: [Format; 2] = [Format::Binary, Format::Armor];
const VERSION: &[u8] = b"age-encryption.org/v1\n";

pub fn sample(len: usize) -> Vec<u8> {
    (0..len).map(|index| (index % 251) as u8).collect()
}

#[test]
fn every_length_around_a_chunk_comes_back() {
    for format in FORMATS {
        for len in [0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 3 * CHUNK] {
            let file = to_bob(format, &sample(len));
            assert_eq!(file.is_ascii(), format == Format::Armor);
            assert!(open(&BOB.identity, &file).unwrap() == sample(len), "{len}");
        }
    }
}

#[test]
fn any_recipient_opens_a_file_and_nobody_else() {
    let mut file = Vec::new();
    let people = [&*BOB, &*FRED, &*CAROL];
    let recipients = people.map(|person| &person.recipient);
    encrypt(recipients, Format::Binary, &b"hi"[..], &mut file).unwrap();
    for &kem in Kem::ALL {
        let stranger = Identity::generate_for(kem).unwrap();
        assert!(matches!(open(&stranger, &file), Err(Error::WrongIdentity)));
        for person in people {
            let mut plain = Vec::new();
            decrypt([&stranger, &person.identity], &file[..], &mut plain).unwrap();
            assert_eq!(plain, b"hi");
        }
    }
    let of_other_kind = open(&FRED.identity, &to_bob(Format::Binary, b"hi"));
    assert!(matches!(of_other_kind, Err(Error::WrongIdentity)));
}

#[test]
fn no_header_is_written_that_a_reader_would_refuse() {
    let to = |frodo: usize, mceliece: usize| {
        let recipients = std::iter::repeat_n(&FRED.recipient, frodo)
            .chain(std::iter::repeat_n(&BOB.recipient, mceliece));
        let mut file = Vec::new();
        let result = encrypt(recipients, Format::Binary, &b"hi"[..], &mut file);
        assert_eq!(file.is_empty(), result.is_err());
        result.map(|()| file)
    };
    let file = to(92, 9).unwrap();
    assert!((2 << 20) - file.len() < 1830, "another stanza would fit");
    assert_eq!(open(&BOB.identity, &file).unwrap(), b"hi");
    for (frodo, mceliece) in [(93, 0), (92, 10), (11, 1012)] {
        assert_says(to(frodo, mceliece), "which 92 FrodoKEM ones fill");
    }
}

#[test]
fn the_most_recipients_fit_and_one_more_or_none_is_refused() {
    let to_many = |count: usize, output: &mut dyn Write| {
        let recipients = std::iter::repeat_n(&BOB.recipient, count);
        encrypt(recipients, Format::Armor, &b"hi"[..], output)
    };
    let mut file = Vec::new();
    for count in [0, MAX_RECIPIENTS + 1, usize::MAX] {
        assert_says(to_many(count, &mut file), "1 to 1023 recipients");
        assert!(file.is_empty());
    }
    to_many(MAX_RECIPIENTS, &mut file).unwrap();
    assert_eq!(open(&BOB.identity, &file).unwrap(), b"hi");
    assert_passed_on(to_many(MAX_RECIPIENTS, &mut Broken), "write");

    // The work is bounded, but a long list still opens the file if its owner comes early.
    let with_bob_at = |place: usize| {
        let mut identities = [&CAROL.identity; 256];
        identities[place] = &BOB.identity;
        decrypt(identities, &file[..], io::sink())
    };
    with_bob_at(1).unwrap();
    assert!(matches!(
        with_bob_at(8),
        Err(Error::TooManyIdentities { tried: 8 })
    ));
}

#[test]
fn every_changed_byte_and_every_cut_is_refused() {
    let file = to_bob(Format::Binary, b"hi");
    for index in 0..file.len() {
        let mut changed = file.clone();
        changed[index] ^= 1 << (index % 8);
        assert!(open(&BOB.identity, &changed).is_err(), "byte {index}");
        let is_recognised = index >= VERSION.len() - 1;
        let phrase = if is_recognised {
            "cut short"
        } else {
            "not an age"
        };
        assert_says(open(&BOB.identity, &file[..index]), phrase);
    }
}

#[test]
fn every_cut_of_armour_is_refused() {
    let file = to_bob(Format::Armor, b"hi");
    // Only the last line end may be missing.
    for len in 0..file.len() - 1 {
        let phrase = if len < 34 { "not an age" } else { "cut short" };
        assert_says(open(&BOB.identity, &file[..len]), phrase);
    }
}

#[test]
fn whole_chunks_cannot_be_dropped_swapped_or_added() {
    let file = to_bob(Format::Binary, &sample(3 * CHUNK));
    let (head, payload) = file.split_at(file.len() - 3 * (CHUNK + TAG_LEN));
    let [a, b, c] = payload.as_chunks::<{ CHUNK + TAG_LEN }>().0 else {
        panic!("not three chunks");
    };
    let refused = |parts: &[&[u8]], phrase: &str| {
        assert_says(open(&BOB.identity, &parts.concat()), phrase);
    };
    refused(&[head, a, b], "last chunk is missing");
    refused(&[head, b, a, c], "fail authentication");
    refused(&[head, a, b, c, c], "fail authentication");
    refused(&[head, a, b, c, b"\n"], "fail authentication");
}

#[test]
fn a_header_over_the_limits_is_refused_without_reading_on() {
    const PLENTY: usize = 4 << 20;
    let body_line = "A".repeat(64) + "\n";
    for (start, piece, most_read) in [
        ("", "-> x\n\n", 128 << 10),
        ("-> x\n", &*body_line, 3 << 20),
        ("-> ", "x", 3 << 20),
    ] {
        let header = start.to_owned() + &piece.repeat(PLENTY / piece.len());
        let file = [VERSION, header.as_bytes()].concat();
        let mut rest = &file[..];
        let result = decrypt([&BOB.identity], &mut rest, io::sink());
        assert_says(result, "over the limit of 1024 stanzas or 2 MiB");
        assert!(file.len() - rest.len() < most_read);
    }
}

#[test]
fn the_limit_on_stanzas_is_exact() {
    let file = to_bob(Format::Binary, b"hi");
    let with_stanzas = |total: usize| {
        let added = "-> x\n\n".repeat(total - 1);
        let file = [VERSION, added.as_bytes(), &file[VERSION.len()..]].concat();
        open(&BOB.identity, &file)
    };
    assert_says(with_stanzas(1024), "header fails authentication");
    assert_says(with_stanzas(1025), "over the limit");
}

/// The frozen binary file with one more stanza. If the header is then read, it fails authentication.
fn open_with_stanza(stanza: &str, before: &str) -> Result<Vec<u8>, Error> {
    let (file, before) = (frozen::FILES[0], before.as_bytes());
    let at = file.windows(before.len()).position(|bytes| bytes == before);
    let (head, rest) = file.split_at(at.unwrap());
    open(&BOB.identity, &[head, stanza.as_bytes(), rest].concat())
}

#[test]
fn the_limit_on_arguments_is_exact() {
    let with = |count: usize| open_with_stanza(&format!("-> x{}\n\n", " a".repeat(count)), "--- ");
    assert_says(with(128), "header fails authentication");
    assert_says(with(129), "128 arguments");
    assert_says(with(1_000_000), "128 arguments");
}

#[test]
fn a_stanza_must_end_in_a_short_line() {
    for stanza in ["-> x\n".to_owned(), format!("-> x\n{}\n", "A".repeat(64))] {
        for before in ["-> goppa-v1", "--- "] {
            assert_says(open_with_stanza(&stanza, before), "lacks the last line");
            let whole = format!("{stanza}\n");
            assert_says(
                open_with_stanza(&whole, before),
                "header fails authentication",
            );
        }
    }
}

#[test]
fn a_stanza_that_the_format_forbids_is_refused() {
    for stanza in [
        "-> scrypt AA 2\n\n",
        "-> x  y\n\n",
        "-> x\nAB\n",
        "-> x\n\n\n",
    ] {
        assert_says(open_with_stanza(stanza, "--- "), "header is malformed");
    }
    let empty = format!("--- {}\n", "A".repeat(43));
    let file = [VERSION, empty.as_bytes(), &[0; 32]].concat();
    assert_says(open(&BOB.identity, &file), "header is malformed");
}

#[test]
fn text_around_armour_and_its_quoting_are_passed_over() {
    let armor = String::from_utf8(to_bob(Format::Armor, &sample(1000))).unwrap();
    let quoted = |marks: &str| {
        armor
            .lines()
            .map(|line| format!("{marks}{line}\n"))
            .collect()
    };
    for armor in [quoted(""), quoted("> "), quoted(">>"), quoted(" > > ")] {
        let armor: String = armor;
        let mail = format!("Grüß dich,\n\nhere it is:\n{armor}\n-- \nAlice\n");
        for file in saved_forms(mail.as_bytes()) {
            assert_eq!(open(&BOB.identity, &file).unwrap(), sample(1000));
        }
    }
}

#[test]
fn faults_in_armour_are_named() {
    use base64ct::{Base64, Encoding};

    let armor = String::from_utf8(to_bob(Format::Armor, b"hi")).unwrap();
    let (begin, rest) = armor.split_once('\n').unwrap();
    let (body, end) = rest.trim_end().rsplit_once('\n').unwrap();
    // The same bytes in lines of 47, each of which has 64 characters and ends in padding.
    let binary = contents(armor.as_bytes());
    let padded: Vec<_> = binary.chunks(47).map(Base64::encode_string).collect();
    for (text, phrase) in [
        (
            format!("{begin}\n{}\n{end}", padded.join("\n")),
            "line 2 of its armour follows a short or padded",
        ),
        (format!("{begin}\n{body}\n"), "no END line"),
        (format!("{begin}\n{body}\n\nYours,\nAlice\n"), "END line"),
        (
            format!("{begin}\n{}\n{end}", body.replace('\n', "")),
            "over 64 characters",
        ),
        (armor.replace('\n', " "), "lost its line breaks"),
        (armor.repeat(2), "a second encrypted file"),
        (armor.clone() + &"text\n".repeat(1 << 18), "over 1 MiB"),
        ("text\n".repeat(1 << 18) + &armor, "not an age v1 file"),
    ] {
        assert_says(open(&BOB.identity, text.as_bytes()), phrase);
    }

    let (head, tail) = armor.as_bytes().split_at(begin.len() + 1 + 65 + 8);
    for byte in 0..=255 {
        let added = [head, &[byte], tail].concat();
        assert_says(open(&BOB.identity, &added), "of its armour");
    }
}

#[test]
fn armour_opens_as_people_save_it() {
    for file in saved_forms(&to_bob(Format::Armor, &sample(1000))) {
        assert_eq!(open(&BOB.identity, &file).unwrap(), sample(1000));
    }
}

#[test]
fn other_input_is_named() {
    let file = to_bob(Format::Binary, b"hi");
    let wide: Vec<u8> = file.iter().flat_map(|&byte| [byte, 0]).collect();
    for (input, phrase) in [
        (&b""[..], "not an age v1 file"),
        (b"hello\n", "not an age v1 file"),
        (b"age-encryption.org/v10\n", "not an age v1 file"),
        (b"age-encryption.org/v1\r\n-> x\r\n", "saved as text"),
        (&wide, "saved as text"),
    ] {
        assert_says(open(&BOB.identity, input), phrase);
    }
    let endless = decrypt([&BOB.identity], io::repeat(0), io::sink());
    assert_says(endless, "not an age v1 file");
}

/// Fails with a kind that age uses for damage.
pub struct Broken;

impl Broken {
    fn error() -> io::Error {
        io::Error::new(io::ErrorKind::UnexpectedEof, "unplugged")
    }
}

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(Self::error())
    }
}

impl Write for Broken {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(Self::error())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[track_caller]
pub fn assert_passed_on(result: Result<(), Error>, side: &str) {
    let ((Err(Error::Read(error)), "read") | (Err(Error::Write(error)), "write")) = (&result, side)
    else {
        panic!("{result:?} from a failed {side}");
    };
    assert_eq!(error.kind(), Broken::error().kind());
    assert_eq!(error.to_string(), "unplugged");
}

#[test]
fn the_streams_own_errors_come_back_unchanged() {
    let (to, by) = ([&BOB.recipient], [&BOB.identity]);
    for format in FORMATS {
        for plain in [sample(2), sample(3 * CHUNK)] {
            let file = to_bob(format, &plain);
            assert_passed_on(encrypt(to, format, &plain[..], Broken), "write");
            assert_passed_on(decrypt(by, &file[..], Broken), "write");
            assert_passed_on(encrypt(to, format, plain.chain(Broken), io::sink()), "read");
            for len in [0, 30, 500, file.len() - 1, file.len()] {
                assert_passed_on(decrypt(by, file[..len].chain(Broken), io::sink()), "read");
            }
        }
    }
}

/// Moves seven bytes at a time, and is interrupted in between.
struct Halting<T>(T, bool);

impl<T> Halting<T> {
    fn allowance(&mut self, wanted: usize) -> io::Result<usize> {
        self.1 = !self.1;
        let interrupted = io::ErrorKind::Interrupted.into();
        self.1.then_some(wanted.min(7)).ok_or(interrupted)
    }
}

impl Read for Halting<&[u8]> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.allowance(buffer.len())?;
        self.0.read(&mut buffer[..len])
    }
}

impl Write for Halting<&mut Vec<u8>> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.allowance(bytes.len())?;
        self.0.write(&bytes[..len])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn short_and_interrupted_transfers_lose_nothing() {
    let plain = sample(3 * CHUNK + 5);
    for format in FORMATS {
        let (mut file, mut back) = (Vec::new(), Vec::new());
        let (input, output) = (Halting(&plain[..], true), Halting(&mut file, true));
        encrypt([&BOB.recipient], format, input, output).unwrap();
        let (input, output) = (Halting(&file[..], true), Halting(&mut back, true));
        decrypt([&BOB.identity], input, output).unwrap();
        assert!(back == plain);
    }
}
