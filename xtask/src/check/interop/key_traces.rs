//! Reading and writing a secret key's file, or reading an identity, does not branch or index on it.
//!
//! Memcheck cannot show this, because a Base64 character is both layout and secret. So Valgrind's
//! Lackey lists every instruction and memory address of the command, and the lists for two keys
//! in one layout must be equal.

use std::{
    fs,
    hash::{DefaultHasher, Hasher},
    io::{BufRead, BufReader},
    ops::Range,
    path::PathBuf,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::shell::{self, Run};
use crate::{
    cli,
    command::{Words, command},
    vectors,
};

/// A saved key, and where the bytes of the raw key lie, in their order, among the headers.
struct Sample {
    file: &'static str,
    secrets: &'static [Range<usize>],
}

#[expect(clippy::single_range_in_vec_init, reason = "a list of ranges")]
const SAMPLES: [Sample; 4] = [
    Sample {
        file: "bouncycastle-1.84-mceliece348864f/secret.der",
        secrets: &[38..70, 72..80, 83..211, 215..6507, 6509..6541],
    },
    Sample {
        file: "bouncycastle-1.86-mceliece460896f/secret.der",
        secrets: &[27..13635],
    },
    Sample {
        file: "botan-3.13-mceliece6688128pcf/secret.der",
        secrets: &[26..13958],
    },
    Sample {
        file: "round2-mceliece460896pc/secret.bin",
        secrets: &[576..13568, 0..576],
    },
];

const SMALLEST_SET: &str = "--set=mceliece348864f";

/// A command line that reads the file `key`, and the status that it must end with.
type Line = (String, i32);

/// The key goes to standard output, because a file's temporary name is random.
fn to_pem(flag: &str) -> Line {
    (format!("convert key --to=pem --output=- {flag}"), 0)
}

pub fn check(full: bool) -> Result<()> {
    shell::require("valgrind", &["valgrind"])?;
    // A copy, since a build with other features would replace the program between two traces.
    let folder = TempDir::new()?;
    let goppa = folder.path().join("goppa");
    fs::copy(cli::build()?, &goppa)?;
    let tracer = Tracer { goppa, folder };
    let [smallest, ..] = &SAMPLES;
    let keys = smallest.two_keys(&tracer)?;
    let in_format = |format: &str| -> Result<[Vec<u8>; 2]> {
        let [first, second] = keys.each_ref().map(|key| tracer.convert(key, format));
        Ok([first?, second?])
    };
    let pem = in_format("pem")?;
    let pem_trace = tracer.compare("PEM", &pem, &to_pem(SMALLEST_SET))?;
    tracer.compare("raw", &in_format("raw")?, &to_pem(SMALLEST_SET))?;
    if full {
        shell::require("openssl", &["openssl"])?;
        let [first, second] = in_format("raw")?.map(|key| tracer.as_katzenpost(&key));
        tracer.compare("Katzenpost", &[first?, second?], &to_pem(SMALLEST_SET))?;
        tracer.compare_encrypted(&in_format("der")?)?;
        for sample in &SAMPLES {
            let keys = sample.two_keys(&tracer)?;
            tracer.compare(sample.file, &keys, &to_pem("--allow-seedless"))?;
        }
    }

    for kem in ["frodokem", "mceliece"] {
        tracer.compare_identities(kem)?;
    }

    // The reader does branch on layout, so one moved line end must show.
    let [mut moved, _] = pem;
    let line_end = moved.iter().skip(100).position(|&byte| byte == b'\n');
    let line_end = 100 + line_end.context("the PEM has no lines")?;
    moved.swap(line_end, line_end + 1);
    let is_seen = tracer.trace(&moved, &to_pem(SMALLEST_SET))? != pem_trace;
    ensure!(is_seen, "the traces missed a moved line end");
    println!("caught a moved line end");
    Ok(())
}

impl Sample {
    /// The saved key, and a fresh one in its layout.
    fn two_keys(&self, tracer: &Tracer) -> Result<[Vec<u8>; 2]> {
        let saved = vectors::file(self.file)?;
        let mut parts = self.file.split(['-', '/']);
        let set = parts.find(|part| part.starts_with("mceliece"));
        let (mut other, mut raw) = (saved.clone(), tracer.generate(set.context("no set")?)?);
        // From the end, since round 2 leaves out the first two fields.
        for range in self.secrets.iter().rev() {
            other[range.clone()].copy_from_slice(&raw.split_off(raw.len() - range.len()));
        }
        Ok([saved, other])
    }
}

#[derive(PartialEq)]
struct Trace {
    events: usize,
    hash: u64,
}

struct Tracer {
    goppa: PathBuf,
    folder: TempDir,
}

impl Tracer {
    fn compare(&self, name: &str, keys: &[Vec<u8>; 2], line: &Line) -> Result<Trace> {
        ensure!(keys[0] != keys[1], "{name}: the two keys are the same");
        let trace = self.trace(&keys[0], line)?;
        let is_same = self.trace(&keys[1], line)? == trace;
        ensure!(is_same, "{name}: the trace depends on the key");
        println!("{name}: one trace of {} events for two keys", trace.events);
        Ok(trace)
    }

    /// Runs the command, and returns the file `out` that it writes.
    fn output_of(&self, line: &str) -> Result<Vec<u8>> {
        let mut goppa = Command::new(&self.goppa);
        goppa.words(line).current_dir(&self.folder).run()?;
        Ok(fs::read(self.folder.path().join("out"))?)
    }

    fn generate(&self, set: &str) -> Result<Vec<u8>> {
        let files = "--public=public --secret=out";
        self.output_of(&format!("keygen --set {set} --format=raw --force {files}"))
    }

    fn convert(&self, key: &[u8], format: &str) -> Result<Vec<u8>> {
        fs::write(self.folder.path().join("key"), key)?;
        self.output_of(&format!("convert key --to {format} --output=out --force"))
    }

    fn openssl(&self, line: &str, input: &[u8]) -> Result<Vec<u8>> {
        fs::write(self.folder.path().join("in"), input)?;
        let mut openssl = command(&format!("openssl {line} -in in -out out"));
        openssl.current_dir(&self.folder).run()?;
        Ok(fs::read(self.folder.path().join("out"))?)
    }

    fn as_katzenpost(&self, raw: &[u8]) -> Result<Vec<u8>> {
        let line = |word| format!("-----{word} MCELIECE348864F PRIVATE KEY-----\n").into_bytes();
        Ok([line("BEGIN"), self.openssl("base64", raw)?, line("END")].concat())
    }

    /// Two keys under two passphrases, each behind a saved file's header with fewer iterations.
    fn compare_encrypted(&self, keys: &[Vec<u8>; 2]) -> Result<()> {
        let mut header = vectors::file("openssl-3.0-mceliece348864f/pbkdf2-sha256.der")?;
        header.truncate(97);
        header[46..48].copy_from_slice(&128u16.to_be_bytes());
        let (salt, iv) = (hex::encode(&header[36..44]), hex::encode(&header[77..93]));
        let encrypt = format!("enc -aes-256-cbc -iter 128 -S {salt} -iv {iv} -pass file:words");
        let line = to_pem("--decrypt --passphrase-file=words");
        let mut traces = Vec::new();
        for (key, words) in keys.iter().zip(["first words", "other verbs"]) {
            fs::write(self.folder.path().join("words"), words)?;
            let file = [&header[..], &self.openssl(&encrypt, key)?].concat();
            traces.push(self.trace(&file, &line)?);
        }
        ensure!(
            traces[0] == traces[1],
            "the trace depends on the key or its passphrase"
        );
        println!(
            "encrypted: one trace of {} events for two keys",
            traces[0].events
        );
        Ok(())
    }

    /// The input is missing, so the command stops before its progress bar, which branches on the
    /// clock, and before key generation, whose retries vary.
    fn compare_identities(&self, kem: &str) -> Result<()> {
        let identity = || {
            let mut goppa = Command::new(&self.goppa);
            goppa.words("identity --output=- --recipient=/dev/null --kem");
            goppa.arg(kem);
            goppa.read().map(String::into_bytes)
        };
        let line = ("decrypt --identity=key missing".to_owned(), 1);
        let identities = [identity()?, identity()?];
        let trace = self.compare(&format!("{kem} identity"), &identities, &line)?;

        let [mut mistyped, _] = identities;
        let last = mistyped.trim_ascii_end().len() - 1;
        mistyped[last] = if mistyped[last] == b'Q' { b'P' } else { b'Q' };
        let is_decoded = self.trace(&mistyped, &line)? != trace;
        ensure!(is_decoded, "the trace ends before the identity's checksum");
        Ok(())
    }

    fn trace(&self, key: &[u8], (arguments, status): &Line) -> Result<Trace> {
        fs::write(self.folder.path().join("key"), key)?;
        let mut valgrind = Command::new("valgrind")
            .words("--command-line-only=yes --quiet --tool=lackey --basic-counts=no")
            .words("--trace-mem=yes --trace-syscalls=yes")
            .arg(&self.goppa)
            .args(arguments.split(' '))
            .current_dir(&self.folder)
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()?;
        let log = BufReader::new(valgrind.stderr.take().context("no pipe from Valgrind")?);
        let (mut events, mut hasher, mut is_key_open) = (0, DefaultHasher::new(), false);
        for line in log.lines() {
            let line = line?;
            // Before this, a few of the addresses at start-up vary from run to run.
            is_key_open |= line.starts_with("SYSCALL") && line.contains("(key)");
            if is_key_open && matches!(line.get(..2), Some("I " | " L" | " S" | " M")) {
                hasher.write(line.as_bytes());
                events += 1;
            }
        }
        let code = valgrind.wait()?.code();
        ensure!(
            code == Some(*status),
            "`goppa {arguments}` ended with {code:?}"
        );
        ensure!(
            events > key.len(),
            "the trace is too short to have read the key"
        );
        let hash = hasher.finish();
        Ok(Trace { events, hash })
    }
}
