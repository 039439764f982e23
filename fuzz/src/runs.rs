//! Files with their long runs of one byte folded, so that a key of a megabyte is a short input.
//!
//! A run is the marker, its length in three bytes, and the byte. Anything else stands for itself.

const MARKER: &[u8; 4] = b"<RUN";
const SHORTEST: usize = 256;
/// More than any real file.
const MAX_LEN: usize = 3 << 20;

pub fn fold(file: &[u8]) -> Vec<u8> {
    let piece = |run: &[u8]| match run.len() {
        ..SHORTEST => run.to_vec(),
        len => [MARKER, &len.to_le_bytes()[..3], &run[..1]].concat(),
    };
    file.chunk_by(|a, b| a == b).flat_map(piece).collect()
}

pub fn unfold(mut input: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    while let [first, others @ ..] = input {
        if let Some(&[a, b, c, byte, ref rest @ ..]) = input.strip_prefix(MARKER) {
            let end = file.len() + u32::from_le_bytes([a, b, c, 0]) as usize;
            file.resize(end.min(MAX_LEN), byte);
            input = rest;
        } else {
            file.push(*first);
            input = others;
        }
    }
    file
}

/// PEM with its Base64 on one line, where its runs are not broken up.
pub fn on_one_line(pem: &[u8]) -> Vec<u8> {
    let lines: Vec<&[u8]> = pem.trim_ascii_end().split(|&byte| byte == b'\n').collect();
    let (begin, end) = (lines[0], lines[lines.len() - 1]);
    [begin, &lines[1..lines.len() - 1].concat(), end].join(&b'\n')
}
