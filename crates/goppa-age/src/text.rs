//! Key files as editors and shells leave them: any line ends, byte-order marks, UTF-16 and comments.
//!
//! A file may hold a secret. The only thing asked of a single character is whether it is layout,
//! which no character of a secret is.

use goppa::key_file::{MAX_LEN, Problem};
use goppa_arch::ct::Mask;
use zeroize::Zeroizing;

use crate::{
    Error,
    bech32::{is_within, to_lower},
};

pub(crate) struct Text(Zeroizing<Vec<u8>>);

impl Text {
    pub(crate) fn new(file: &[u8]) -> Result<Self, Error> {
        if file.len() > MAX_LEN {
            return Err(Error::key_file(Problem::TooLarge));
        }
        // Our text is ASCII, so UTF-16 in either order is the same text with zero bytes in between.
        let mut text = Zeroizing::new(Vec::with_capacity(file.len()));
        text.extend(file.iter().filter(|&&byte| !is(byte, 0).declassify()));
        Ok(Self(text))
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The runs of letters, digits and dashes that no `#` precedes on their line.
    pub(crate) fn words(&self) -> impl Iterator<Item = &[u8]> {
        let is_in_word = |byte: u8| {
            is_within(to_lower(byte), b'a', b'z') | is_within(byte, b'0', b'9') | is(byte, b'-')
        };
        self.0
            .split(|&byte| (is(byte, b'\n') | is(byte, b'\r')).declassify())
            .filter_map(|line| line.split(|&byte| is(byte, b'#').declassify()).next())
            .flat_map(move |line| line.split(move |&byte| !is_in_word(byte).declassify()))
            .filter(|word| !word.is_empty())
    }

    /// The error for a file that lacks what is `wanted`. It says what the file is, and quotes nothing.
    pub(crate) fn mistaken_for(&self, wanted: &str) -> Error {
        const KINDS: [(&str, &str); 8] = [
            ("age-plugin-goppa-1", "an identity, which is secret"),
            (
                "age1goppa1",
                "a recipient string, which is only the hash of a recipient file",
            ),
            (
                "age1pq1",
                "one of age's own post-quantum recipients, which age itself can mix with Goppa's",
            ),
            ("age1", NOT_POST_QUANTUM),
            ("ssh-", NOT_POST_QUANTUM),
            ("age-encryption", "an encrypted file"),
            ("age-", "an age identity of another kind"),
            (
                "-----begin",
                "a PEM file, such as a recipient or a bare key",
            ),
        ];
        const NOT_POST_QUANTUM: &str = "a recipient of another kind, and one that is not \
             post-quantum would undo the protection of the others";
        let kind = self.words().take(100).find_map(|word| {
            let mut kinds = KINDS.iter();
            kinds.find(|(prefix, _)| strip_prefix(word, prefix).is_some())
        });
        Error::KeyFile(match kind {
            Some((_, kind)) => format!("not {wanted}: this is {kind}"),
            None if self.0.is_empty() => "the file is empty".into(),
            None => format!("not {wanted}"),
        })
    }
}

/// What follows `prefix`, which is given in lower case and matches in either.
pub(crate) fn strip_prefix<'a>(word: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let (start, rest) = word.split_at_checked(prefix.len())?;
    let pairs = start.iter().zip(prefix.bytes());
    let matches = pairs.fold(Mask::TRUE, |all, (&a, b)| all & is(to_lower(a), b));
    // The kind of a key is not secret.
    matches.declassify().then_some(rest)
}

fn is(byte: u8, character: u8) -> Mask {
    Mask::equal(byte.into(), character.into())
}
