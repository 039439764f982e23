//! age's armour: the binary file in Base64, between two marked lines.

mod reader;
mod writer;

pub(crate) use reader::Reader;
pub(crate) use writer::Writer;

pub(crate) const BEGIN_TEXT: &str = "-----BEGIN AGE ENCRYPTED FILE-----";
pub(crate) const END_TEXT: &str = "-----END AGE ENCRYPTED FILE-----";
const BEGIN: &[u8] = BEGIN_TEXT.as_bytes();
const END: &[u8] = END_TEXT.as_bytes();
const COLUMNS: usize = 64;
const BYTES_PER_LINE: usize = COLUMNS / 4 * 3;
