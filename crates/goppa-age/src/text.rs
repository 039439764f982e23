//! Key files as editors and shells leave them: any line ends, byte-order marks, UTF-16 and comments.

use goppa::key_file::{MAX_LEN, Problem};
use goppa_base::text::{is, is_alphanumeric, lines, split, strip_prefix, without_zeros};
use zeroize::Zeroizing;

use crate::Error;

/// A file's text, which may hold a secret.
pub(crate) struct Text(Zeroizing<Vec<u8>>);

impl Text {
    pub(crate) fn new(file: &[u8]) -> Result<Self, Error> {
        if file.len() > MAX_LEN {
            return Err(Error::key_file(Problem::TooLarge));
        }
        let mut text = Zeroizing::new(Vec::with_capacity(file.len()));
        text.extend(without_zeros(file));
        Ok(Self(text))
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The runs of letters, digits and dashes that no `#` precedes on their line.
    pub(crate) fn words(&self) -> impl Iterator<Item = &[u8]> {
        lines(&self.0)
            .filter_map(|line| split(line, |byte| is(byte, b'#')).next())
            .flat_map(|line| split(line, |byte| !(is_alphanumeric(byte) | is(byte, b'-'))))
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
                "one of age's own post-quantum recipients, which is a string and no file of ours",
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
