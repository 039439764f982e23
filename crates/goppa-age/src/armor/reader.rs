//! Reading age's armour as editors, shells and mail leave it.
//!
//! What surrounds the Base64 is passed over: other text, quoting, indents and blank lines. The
//! Base64 itself must be just what the format allows. The age crate's reader takes none of the
//! first, lets padding through in mid-stream, and would hold a line of any length in memory.

use std::io::{self, BufRead, Read};

use base64::{Engine, engine::general_purpose::STANDARD};
use goppa_base::text::without_zeros;

use super::{BEGIN, BYTES_PER_LINE, COLUMNS, END};
use crate::{Error, header};

/// A longer line comes in pieces.
const MAX_LINE_LEN: usize = 1024;
/// The most text before the armour, and the most after it.
const MAX_TEXT_LEN: u64 = 1 << 20;

/// The binary file inside some text.
pub(crate) struct Reader<R> {
    input: R,
    line: Vec<u8>,
    /// Whether the text is UTF-16, as its BEGIN line shows.
    is_wide: bool,
    /// How many lines of Base64 have been read.
    count: u64,
    /// The latest line's bytes, of which `position` have been passed on.
    bytes: Vec<u8>,
    position: usize,
    has_ended: bool,
}

impl<R: BufRead> Reader<R> {
    /// Reads through the BEGIN line.
    pub(crate) fn new(mut input: R) -> Result<Self, Error> {
        let mut line = Vec::new();
        let mut before = input.by_ref().take(MAX_TEXT_LEN);
        while read_line(&mut before, &mut line)? {
            let text = Vec::from_iter(without_zeros(&line));
            if text.trim_ascii().ends_with(BEGIN) {
                return Ok(Self {
                    input,
                    is_wide: !contains(&line, BEGIN),
                    line,
                    count: 0,
                    bytes: Vec::new(),
                    position: 0,
                    has_ended: false,
                });
            }
            if contains(&text, BEGIN) {
                return Err(Error::damaged(
                    "its armour has lost its line breaks, or has other text on its BEGIN line",
                ));
            }
            // At most a byte-order mark stands before the first line of a binary file.
            let is_first = before.limit() + line.len() as u64 == MAX_TEXT_LEN;
            if is_first && text.trim_ascii().ends_with(header::VERSION) && text.len() < 32 {
                return Err(header::converted());
            }
        }
        Err(Error::NotAge)
    }

    /// Decodes the next line into `bytes`, or reads all from the END line on.
    fn advance(&mut self) -> Result<(), Error> {
        let is_cut = loop {
            if !read_line(&mut self.input, &mut self.line)? {
                return Err(Error::damaged("its armour has no END line"));
            }
            let is_whole = matches!(self.line.last(), Some(b'\r' | b'\n'));
            let is_too_long = !is_whole && self.line.len() == MAX_LINE_LEN;
            strip_layout(&mut self.line, self.is_wide);
            if !self.line.is_empty() || is_too_long {
                break !is_whole && !is_too_long;
            }
        };
        if self.line == END {
            self.has_ended = true;
            return self.check_rest();
        }
        if is_cut {
            return Err(Error::damaged("its armour has no END line"));
        }

        self.count += 1;
        let blame = |cause| Error::Damaged(format!("line {} of its armour {cause}", self.count));
        if self.count > 1 && self.bytes.len() < BYTES_PER_LINE {
            return Err(blame(
                "follows a short or padded line, where only the END line may stand",
            ));
        }
        if !(1..=COLUMNS).contains(&self.line.len()) {
            return Err(blame("has over 64 characters"));
        }
        self.bytes.clear();
        self.position = 0;
        let decoded = STANDARD.decode_vec(&self.line, &mut self.bytes);
        decoded.map_err(|_| blame("is neither Base64 nor the END line"))
    }

    /// A second file must not be dropped in silence.
    fn check_rest(&mut self) -> Result<(), Error> {
        let mut after = self.input.by_ref().take(MAX_TEXT_LEN + 1);
        while read_line(&mut after, &mut self.line)? {
            let text = Vec::from_iter(without_zeros(&self.line));
            if contains(&text, BEGIN) || contains(&text, END) || contains(&text, header::VERSION) {
                return Err(Error::damaged(
                    "a second encrypted file follows its END line; keep each in a file of its own",
                ));
            }
        }
        match after.limit() {
            0 => Err(Error::damaged("over 1 MiB follows its END line")),
            _ => Ok(()),
        }
    }
}

impl<R: BufRead> Read for Reader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position == self.bytes.len() && !self.has_ended {
            self.advance().map_err(Error::pack)?;
        }
        let len = (&self.bytes[self.position..]).read(buffer)?;
        self.position += len;
        Ok(len)
    }
}

/// Replaces `line` by the text through the next CR or LF, or to the limit. False at the end.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> Result<bool, Error> {
    line.clear();
    loop {
        let ready = input.fill_buf().map_err(Error::unpack)?;
        let ready = &ready[..ready.len().min(MAX_LINE_LEN - line.len())];
        let end = ready.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
        let len = end.map_or(ready.len(), |index| index + 1);
        line.extend_from_slice(&ready[..len]);
        input.consume(len);
        if end.is_some() || len == 0 {
            return Ok(!line.is_empty());
        }
    }
}

/// Removes quoting and spaces from the ends of `line`, and UTF-16's zeros from between its characters.
fn strip_layout(line: &mut Vec<u8>, is_wide: bool) {
    let is_space = |byte: u8| byte.is_ascii_whitespace() || is_wide && byte == 0;
    let end = line.iter().rposition(|&byte| !is_space(byte));
    line.truncate(end.map_or(0, |last| last + 1));
    let start = line
        .iter()
        .position(|&byte| !is_space(byte) && byte != b'>');
    line.drain(..start.unwrap_or(line.len()));
    if is_wide && line.iter().skip(1).step_by(2).all(|&byte| byte == 0) {
        *line = line.iter().copied().step_by(2).collect();
    }
}

fn contains(text: &[u8], marker: &[u8]) -> bool {
    text.windows(marker.len()).any(|window| window == marker)
}
