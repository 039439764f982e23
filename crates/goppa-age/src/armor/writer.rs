//! Writing a file with its armour, or without.

use std::io::{self, Write};

use base64::{Engine, engine::general_purpose::STANDARD};

use super::{BEGIN, BYTES_PER_LINE, COLUMNS, END};
use crate::Format;

/// Takes a binary file, and writes it in its format.
pub(crate) struct Writer<W> {
    output: W,
    format: Format,
    /// Between writes, the bytes that do not fill a line yet.
    pending: Vec<u8>,
    base64: String,
    lines: Vec<u8>,
}

impl<W: Write> Writer<W> {
    pub(crate) fn new(mut output: W, format: Format) -> io::Result<Self> {
        if format == Format::Armor {
            output.write_all(&[BEGIN, b"\n"].concat())?;
        }
        Ok(Self {
            output,
            format,
            pending: Vec::new(),
            base64: String::new(),
            lines: Vec::new(),
        })
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        if self.format == Format::Armor {
            self.write_lines(self.pending.len())?;
            self.output.write_all(&[END, b"\n"].concat())?;
        }
        self.flush()
    }

    /// Writes the first `len` of the pending bytes.
    fn write_lines(&mut self, len: usize) -> io::Result<()> {
        self.base64.clear();
        self.lines.clear();
        STANDARD.encode_string(self.pending.drain(..len).as_slice(), &mut self.base64);
        for line in self.base64.as_bytes().chunks(COLUMNS) {
            self.lines.extend_from_slice(line);
            self.lines.push(b'\n');
        }
        self.output.write_all(&self.lines)
    }
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.format == Format::Binary {
            return self.output.write(bytes);
        }
        self.pending.extend_from_slice(bytes);
        self.write_lines(self.pending.len() / BYTES_PER_LINE * BYTES_PER_LINE)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
