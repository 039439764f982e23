//! The peak memory of a stream's encryption and decryption, as GNU time reports it.

use std::{
    fs,
    io::{self, Read},
    process::{Child, Stdio},
    thread,
};

use anyhow::{Context, Result, ensure};

use super::Desk;
use crate::shell;

pub const LIMIT_MIB: f64 = 32.0;
pub const LONG_STREAM: u64 = 10_000_000_000;

const TIME: &str = "/usr/bin/time";

/// Pipes `len` zeros through two commands, which must give them back. Returns each one's peak in MiB.
pub fn peaks(desk: &Desk, [encrypt, decrypt]: [&str; 2], len: u64) -> Result<[f64; 2]> {
    shell::require(TIME, &["time"])?;
    let start = |report: &str, line: &str, input: Stdio| {
        let mut timed = desk.command(&format!("{TIME} --format=%M --output={report} {line}"));
        timed.stdin(input).stdout(Stdio::piped()).spawn()
    };
    let output_of = |child: &mut Child| child.stdout.take().context("no pipe");
    let mut first = start("first.peak", encrypt, Stdio::piped())?;
    let mut second = start("second.peak", decrypt, output_of(&mut first)?.into())?;

    let input = first.stdin.take().context("no pipe")?;
    let mut input = io::BufWriter::with_capacity(PIECE.len(), input);
    let feeder = thread::spawn(move || io::copy(&mut io::repeat(0).take(len), &mut input));
    let zeros = count_zeros(output_of(&mut second)?)?;
    let succeeded = first.wait()?.success() & second.wait()?.success();
    ensure!(succeeded, "`{encrypt} | {decrypt}` failed");
    feeder.join().ok().context("the feeder panicked")??;
    ensure!(zeros == len, "{zeros} of {len} bytes came back");

    let peak = |report: &str| -> Result<f64> {
        let kibibytes: f64 = fs::read_to_string(desk.path(report))?.trim().parse()?;
        Ok(kibibytes / 1024.0)
    };
    Ok([peak("first.peak")?, peak("second.peak")?])
}

static PIECE: [u8; 64 << 10] = [0; _];

fn count_zeros(mut stream: impl Read) -> Result<u64> {
    let (mut buffer, mut count) = (PIECE.to_vec(), 0);
    loop {
        let len = stream.read(&mut buffer)?;
        ensure!(buffer[..len] == PIECE[..len], "other bytes came back");
        if len == 0 {
            return Ok(count);
        }
        count += len as u64;
    }
}
