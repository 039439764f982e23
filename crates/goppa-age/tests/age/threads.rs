//! The calls that use threads give the same bytes and errors as the others.

use std::{
    io::{self, Read, Write},
    panic, thread,
};

use goppa_age::{decrypt, par_decrypt, par_encrypt};

use super::{files::*, *};

const SEALED: usize = CHUNK + TAG_LEN;

/// What comes out of `file`, and the error if there is one. Both calls must agree.
fn opened(file: &[u8]) -> (Vec<u8>, Option<String>) {
    let (mut alone, mut shared) = (Vec::new(), Vec::new());
    let results = [
        decrypt([&BOB.identity], file, &mut alone),
        par_decrypt([&BOB.identity], file, &mut shared),
    ];
    let [one, other] = results.map(|result| result.err().map(|error| error.to_string()));
    assert!(alone == shared && one == other, "{one:?}, {other:?}");
    (alone, one)
}

#[test]
fn lengths_around_a_batch_come_back_and_the_age_crate_agrees() {
    for len in [0, 4 * CHUNK - 1, 4 * CHUNK, 4 * CHUNK + 1, 21 * CHUNK + 5] {
        let plain = sample(len);
        for format in FORMATS {
            let mut file = Vec::new();
            par_encrypt([&BOB.recipient], format, &plain[..], &mut file).unwrap();
            assert!(opened(&file) == (plain.clone(), None), "{len}");
            if format == Format::Binary {
                assert!(age::decrypt(&BOB.identity, &file).unwrap() == plain);
            }
        }
    }
}

#[test]
fn just_the_chunks_before_the_first_fault_come_out() {
    let plain = sample(12 * CHUNK);
    let file = to_bob(Format::Binary, &plain);
    let start = file.len() - 12 * SEALED;
    let check = |file: &[u8], chunks: usize, phrase: &str| {
        let (out, error) = opened(file);
        assert!(out == plain[..chunks * CHUNK], "{chunks}: {}", out.len());
        assert!(error.unwrap().contains(phrase), "{chunks}");
    };
    for chunks in 0..12 {
        let at = start + chunks * SEALED;
        check(&file[..at], chunks, "last chunk is missing");
        check(&file[..at + 5], chunks, "fail authentication");
        let mut changed = file.clone();
        changed[at] ^= 1;
        check(&changed, chunks, "fail authentication");
    }
    for added in [1, SEALED, 5 * SEALED] {
        let longer = [&file, &file[start..][..added]].concat();
        check(&longer, 12, "fail authentication");
    }
}

/// Takes this many bytes, and then does what its second half does.
struct After<W>(usize, W);

impl<W: Write> Write for After<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(left) = self.0.checked_sub(bytes.len()) else {
            return self.1.write(bytes);
        };
        self.0 = left;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Panicking;

impl Write for Panicking {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        panic::resume_unwind(Box::new("planted"))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn an_error_or_a_panic_in_any_batch_ends_the_call() {
    let to = [&BOB.recipient];
    for batches in 1..6 {
        let (len, endless) = (batches * 4 * CHUNK, || io::repeat(1));
        let input = endless().take(len as u64).chain(Broken);
        assert_passed_on(par_encrypt(to, Format::Binary, input, io::sink()), "read");
        let output = After(len, Broken);
        assert_passed_on(par_encrypt(to, Format::Binary, endless(), output), "write");
        let call = || par_encrypt(to, Format::Binary, endless(), After(len, Panicking));
        let cause = panic::catch_unwind(panic::AssertUnwindSafe(call)).unwrap_err();
        assert_eq!(cause.downcast_ref(), Some(&"planted"));
    }
}

/// This would hang if a chunk were held back until the next one came.
#[test]
fn each_chunk_comes_out_before_the_next_is_sent() {
    let plain = sample(6 * CHUNK);
    let file = to_bob(Format::Binary, &plain);
    let (head, chunks) = file.split_at(file.len() - 6 * SEALED);
    let ((input, mut sender), (mut receiver, output)) = (io::pipe().unwrap(), io::pipe().unwrap());
    let call = thread::spawn(|| par_decrypt([&BOB.identity], input, output));
    sender.write_all(head).unwrap();
    for (sealed, expected) in chunks.chunks(SEALED).zip(plain.chunks(CHUNK)) {
        sender.write_all(sealed).unwrap();
        let mut chunk = vec![0; CHUNK];
        receiver.read_exact(&mut chunk).unwrap();
        assert!(chunk == expected);
    }
    drop(sender);
    call.join().unwrap().unwrap();
}
