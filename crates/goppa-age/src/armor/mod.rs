//! age's armour: the binary file in Base64, between two marked lines.

mod reader;
mod writer;

pub(crate) use reader::Reader;
pub(crate) use writer::Writer;

const BEGIN: &[u8] = b"-----BEGIN AGE ENCRYPTED FILE-----";
const END: &[u8] = b"-----END AGE ENCRYPTED FILE-----";
const COLUMNS: usize = 64;
const BYTES_PER_LINE: usize = COLUMNS / 4 * 3;
