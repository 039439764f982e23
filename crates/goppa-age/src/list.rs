//! A list of recipients as age's `-R` reads it: strings, one a line, and comments. For the command.

use goppa_base::text::{split_once, strip_prefix};

use crate::{AgeRecipient, Error, MAX_RECIPIENTS, Recipient, age_recipient, recipient, text::Text};

/// One recipient of a list.
pub enum Entry {
    /// A whole recipient file.
    Whole(Recipient),
    /// The fingerprint in a Goppa recipient string, whose keys must be found elsewhere.
    Fingerprint([u8; 32]),
    /// One of age's own.
    Age(AgeRecipient),
}

/// Whether `word` opens like a recipient's string, of any kind that age has.
pub fn is_string(word: &[u8]) -> bool {
    let has = |start| strip_prefix(word, start).is_some();
    has("age1") || has("ssh-")
}

/// Reads a list, or a recipient file. Any line that is no post-quantum recipient is an error, since
/// passing over it would leave its owner out without a word.
pub fn decode(file: &[u8]) -> Result<Vec<Entry>, Error> {
    const WANTED: &str =
        "a recipient file (-----BEGIN GOPPA RECIPIENT V2-----), age1goppa1... or age1pq1...";
    let text = Text::new(file)?;
    if let Some((before, rest)) = split_once(text.as_bytes(), recipient::BEGIN) {
        // Text around the block is passed over, and so would another recipient be that stands there.
        let whole = Recipient::decode(file)?;
        let (after, own) = (
            split_once(rest, "-----END").map_or(&[][..], |it| it.1),
            whole.to_string(),
        );
        let is_other = |word: &[u8]| is_string(word) && !word.eq_ignore_ascii_case(own.as_bytes());
        if Text::new(before)?
            .words()
            .chain(Text::new(after)?.words())
            .any(is_other)
        {
            return Err(Error::key_file(
                "a recipient file and another recipient's string; keep each in a file of its own",
            ));
        }
        return Ok(vec![Entry::Whole(whole)]);
    }
    let entry = |word: &[u8]| match strip_prefix(word, &format!("{}1", age_recipient::PREFIX)) {
        Some(_) => String::from_utf8_lossy(word).parse().map(Entry::Age),
        None if strip_prefix(word, "age1goppa1").is_some() => {
            Recipient::fingerprint_in(word).map(Entry::Fingerprint)
        }
        None => Err(Text::new(word)?.mistaken_for(WANTED)),
    };
    let entries = text.words().take(MAX_RECIPIENTS + 1).map(entry);
    match entries.collect::<Result<Vec<_>, _>>()? {
        entries if entries.is_empty() => Err(text.mistaken_for(WANTED)),
        entries => Ok(entries),
    }
}
