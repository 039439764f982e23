//! Exchanging keys, ciphertexts and secrets between the `goppa` command and another library.
//!
//! A peer is a small program around that library, with these commands on files:
//!
//! ```text
//! keygen SET PUBLIC SECRET
//! encap  SET PUBLIC CIPHERTEXT SHARED
//! decap  SET SECRET (CIPHERTEXT SHARED)...
//! lock   SET SECRET ENCRYPTED PASSPHRASE
//! unlock SET ENCRYPTED SECRET PASSPHRASE
//! ```
//!
//! It reads keys as DER and as PEM. `keygen` writes DER, and the same keys as PEM with `.pem` added
//! to their names. An encrypted key is PEM.

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use crate::command::Words;
use crate::{cli, shell::Run};

pub struct Peer {
    pub name: String,
    /// The program and its first arguments.
    pub program: Vec<OsString>,
    /// What `goppa convert --to` calls the format of its keys.
    pub format: &'static str,
    /// The same for its PEM, unless it has only raw keys and the first three commands.
    pub pem: Option<&'static str>,
    /// What `goppa inspect --json` calls the form of its secret keys.
    pub form: &'static str,
}

impl Peer {
    /// Each side makes a key pair. Under both pairs, each side encapsulates for the other: with
    /// DER under the peer's, and with PEM, if it reads that, under ours.
    pub fn exchange(&self, sets: &[String]) -> Result<()> {
        self.for_each(sets, "exchanged both ways", |scene| {
            scene.read_their_keys()?;
            scene.convert("their.key", self.format, "copy.key")?;
            scene.same("copy.key", "their.key")?;
            self.pem.map_or(Ok(()), |pem| scene.compare_pem(pem))?;
            scene.exchange_under("their")?;

            scene.goppa("keygen --public pem.pub --secret pem.key")?;
            let format = self.pem.unwrap_or(self.format);
            scene.convert("pem.pub", format, "our.pub")?;
            scene.convert("pem.key", format, "our.key")?;
            scene.exchange_under("our")
        })
    }

    /// Each side encrypts a secret key under a passphrase, and the other opens it.
    pub fn exchange_encrypted(&self, set: &str) -> Result<()> {
        const PASSPHRASE: &str = "open-sesame";
        let pem = self.pem.context("this peer has no PEM")?;
        self.for_each(&[set.into()], "encrypted keys go both ways", |scene| {
            fs::write(scene.path("words"), PASSPHRASE)?;
            scene.goppa("keygen --public pem.pub --secret pem.key")?;
            scene.convert("pem.key", self.format, "plain")?;

            scene.convert("plain --passphrase-file words", pem, "ours")?;
            scene.peer("unlock", &format!("ours opened {PASSPHRASE}"))?;
            scene.same("opened", "plain")?;

            scene.peer("lock", &format!("plain theirs {PASSPHRASE}"))?;
            let report = scene.goppa("inspect theirs --passphrase-file words")?;
            ensure!(report.contains("under a passphrase"), "it did not encrypt");
            scene.convert(
                "theirs --passphrase-file words --decrypt",
                self.format,
                "back",
            )?;
            scene.same("back", "plain")
        })
    }

    /// For a peer whose secret keys we read but do not write.
    pub fn read_keys(&self, sets: &[String]) -> Result<()> {
        self.for_each(sets, "its keys are read", |scene| scene.read_their_keys())
    }

    fn for_each(
        &self,
        sets: &[String],
        outcome: &str,
        check: impl Fn(&Scene) -> Result<()>,
    ) -> Result<()> {
        let goppa = cli::build()?;
        for set in sets {
            let scene = Scene {
                goppa: &goppa,
                peer: self,
                set,
                folder: TempDir::new()?,
            };
            let case = format!("{}, {set}", self.name);
            check(&scene).context(case.clone())?;
            println!("{case}: {outcome}");
        }
        Ok(())
    }
}

/// One peer and one set, in a folder of their own.
struct Scene<'a> {
    goppa: &'a Path,
    peer: &'a Peer,
    set: &'a str,
    folder: TempDir,
}

impl Scene<'_> {
    /// The peer's secret key is recognised, and gives its public key file byte for byte.
    fn read_their_keys(&self) -> Result<()> {
        self.peer("keygen", "their.pub their.key")?;
        let report: Value = serde_json::from_str(&self.goppa("inspect their.key --json")?)?;
        let form = &report["keys"][0]["form"];
        ensure!(form == self.peer.form, "its secret key was read as {form}");

        self.goppa("pubkey --secret their.key --public rebuilt.pem")?;
        self.convert("rebuilt.pem", self.peer.format, "rebuilt.pub")?;
        // We do not write the public keys that Bouncy Castle 1.84 has for FrodoKEM.
        if self.peer.form == "bouncy-castle-1.84" && self.set.contains("Frodo") {
            self.convert("their.pub", self.peer.format, "copy.pub")?;
            return self.same("rebuilt.pub", "copy.pub");
        }
        self.same("rebuilt.pub", "their.pub")
    }

    /// The peer's PEM is read as its DER is, and is what we write in `format`.
    fn compare_pem(&self, format: &str) -> Result<()> {
        for der in ["their.pub", "their.key"] {
            let pem = format!("{der}.pem");
            self.convert(&pem, self.peer.format, "copy")?;
            self.same("copy", der)?;
            self.convert(der, format, "copy")?;
            self.same("copy", &pem)?;
        }
        Ok(())
    }

    /// Both sides use the files `OWNER.pub` and `OWNER.key`, and must reject a damaged ciphertext
    /// to the same secret.
    fn exchange_under(&self, owner: &str) -> Result<()> {
        let decap = |ciphertext: &str, shared: &str| {
            self.goppa(&format!(
                "decap --secret {owner}.key --ciphertext {ciphertext} --shared {shared} --force"
            ))
        };
        self.peer("encap", &format!("{owner}.pub in.ct in.sent"))?;
        decap("in.ct", "in.got")?;
        self.same("in.got", "in.sent")?;

        self.goppa(&format!(
            "encap --public {owner}.pub --ciphertext out.ct --shared out.sent --force"
        ))?;
        let mut damaged = self.read("out.ct")?;
        damaged[0] ^= 1;
        fs::write(self.path("bad.ct"), damaged)?;
        decap("bad.ct", "bad.ours")?;
        let files = format!("{owner}.key out.ct out.got bad.ct bad.theirs");
        self.peer("decap", &files)?;
        self.same("out.got", "out.sent")?;
        self.same("bad.theirs", "bad.ours")
    }

    fn convert(&self, from: &str, format: &str, to: &str) -> Result<String> {
        self.goppa(&format!(
            "convert {from} --to {format} --output {to} --force"
        ))
    }

    /// A file that names another set than ours is an error, so the OIDs are checked too.
    fn goppa(&self, line: &str) -> Result<String> {
        Command::new(self.goppa)
            .words(line)
            .args(["--set", self.set])
            .current_dir(&self.folder)
            .read()
    }

    fn peer(&self, command: &str, files: &str) -> Result<()> {
        Command::new(&self.peer.program[0])
            .args(&self.peer.program[1..])
            .args([command, self.set])
            .words(files)
            .current_dir(&self.folder)
            .run()
    }

    fn same(&self, first: &str, second: &str) -> Result<()> {
        let is_same = self.read(first)? == self.read(second)?;
        ensure!(is_same, "{first} differs from {second}");
        Ok(())
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        fs::read(self.path(name)).with_context(|| format!("{name} was not written"))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}
