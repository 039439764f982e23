//! Reading age's armour as editors and shells leave it.
//!
//! age's own reader decodes it. That one takes no byte-order mark, indent or blank line, and would
//! hold a line of any length in memory, so it gets its lines from here.

use std::io::{self, BufRead, Read};

use age::armor::ArmoredReader;

use crate::{Error, header};

const BEGIN: &[u8] = b"-----BEGIN AGE ENCRYPTED FILE-----\n";
/// A real line has 64 characters.
const MAX_LINE_LEN: usize = 1024;

/// The binary file inside `input`.
pub(crate) fn remove(input: impl BufRead) -> Result<impl BufRead, Error> {
    let mut lines = Lines {
        input,
        line: Vec::new(),
        position: 0,
    };
    lines.advance().map_err(Error::unpack)?;
    match &lines.line[..] {
        BEGIN => Ok(ArmoredReader::new(lines)),
        line if line.starts_with(header::VERSION) => Err(header::converted()),
        _ => Err(Error::NotAge),
    }
}

/// The lines of `input` that are not blank, trimmed and in ASCII.
struct Lines<R> {
    input: R,
    line: Vec<u8>,
    position: usize,
}

impl<R: BufRead> Lines<R> {
    /// Leaves `line` empty at the end. One that is too long comes in pieces, which age refuses.
    fn advance(&mut self) -> io::Result<()> {
        let line = &mut self.line;
        line.clear();
        self.position = 0;
        while read_line(&mut self.input, line)? {
            let is_too_long = line.len() == MAX_LINE_LEN;
            // The zeros of UTF-16, and byte-order marks.
            if line.contains(&0) || !line.is_ascii() {
                line.retain(|&byte| !matches!(byte, 0 | 0xef | 0xbb | 0xbf | 0xfe | 0xff));
            }
            line.truncate(line.trim_ascii_end().len());
            line.drain(..line.len() - line.trim_ascii_start().len());
            if !line.is_empty() || is_too_long {
                line.push(b'\n');
                break;
            }
        }
        Ok(())
    }
}

/// Fills the empty `line` through the next CR or LF, or to the limit. False at the end of `input`.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    loop {
        let ready = input.fill_buf()?;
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

impl<R: BufRead> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position == self.line.len() {
            self.advance()?;
        }
        let len = (&self.line[self.position..]).read(buffer)?;
        self.position += len;
        Ok(len)
    }
}
