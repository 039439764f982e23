//! Driving `firmware/harness/harness.c`: a list of calls goes in, and what each one did comes out.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::answers::{Encapsulation, Key};
use super::{Library, cpu::Cpu};
use crate::qemu::{self, Detail, Image, Region};
use crate::shell::Run;

/// `GOPPA_BAD_FLASH`.
pub const WORN_OUT: i32 = -2;

/// In the order of the C `enum operation`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Operation {
    #[default]
    End,
    Keygen,
    Encap,
    Decap,
    CheckSecret,
    KeygenToFlash,
    EncapFromFlash,
    EncapFromStream,
    DecapFastest,
    Misuse,
    PlantedBranch,
    PlantedIndex,
    PlantedProduct,
}

/// A buffer left empty keeps what the last call left in it.
#[derive(Clone, Default)]
pub struct Call<'a> {
    pub operation: Operation,
    /// How many calls succeed before the flash fails.
    pub flash_lifetime: Option<u32>,
    pub public: &'a [u8],
    pub secret: &'a [u8],
    pub ciphertext: &'a [u8],
    /// What `randombytes` gives before it fails.
    pub tape: Vec<u8>,
}

impl Operation {
    pub fn alone(self) -> Call<'static> {
        Call {
            operation: self,
            ..Call::default()
        }
    }

    pub fn with_seed(self, seed: &[u8]) -> Call<'static> {
        Call {
            tape: seed.to_vec(),
            ..self.alone()
        }
    }

    pub fn with_attempts<'a>(self, public: &'a [u8], attempts: &[Vec<u8>]) -> Call<'a> {
        Call {
            public,
            tape: attempts.concat(),
            ..self.alone()
        }
    }

    pub fn with_ciphertext<'a>(self, secret: &'a [u8], ciphertext: &'a [u8]) -> Call<'a> {
        Call {
            secret,
            ciphertext,
            ..self.alone()
        }
    }
}

pub struct Outcome {
    pub status: i32,
    pub tape_used: usize,
    /// From [`Harness::run_with_detours`]: a hash of the operands of long multiplications and divisions.
    pub operands: u32,
    /// Empty unless the call generates keys.
    pub public: Vec<u8>,
    pub secret: Vec<u8>,
    pub ciphertext: Vec<u8>,
    pub shared: Vec<u8>,
    /// From the deepest word that lost its paint up to the caller's frame.
    pub stack: Vec<u8>,
    /// The scratch registers after the call, and then any FPU's.
    pub registers: Vec<u8>,
    pub region: Region,
}

impl Outcome {
    pub fn expect_key(&self, key: &Key) -> Result<()> {
        ensure!(self.status == 0, "key generation failed");
        ensure!(self.public == key.public, "the public key is wrong");
        ensure!(self.secret == key.secret, "the secret key is wrong");
        Ok(())
    }

    pub fn expect_encapsulation(&self, expected: &Encapsulation) -> Result<()> {
        self.expect_shared(&expected.shared)?;
        ensure!(
            self.ciphertext == expected.ciphertext,
            "the ciphertext is not the host's"
        );
        Ok(())
    }

    pub fn expect_shared(&self, shared: &[u8]) -> Result<()> {
        ensure!(self.status == 0, "the call failed");
        ensure!(self.shared == shared, "the shared secret is wrong");
        Ok(())
    }
}

pub struct Harness {
    pub cpu: Cpu,
    folder: TempDir,
    pub image: Image,
}

impl Harness {
    /// The library's first set is called by NIST's names where those serve.
    pub fn new(library: &Library, set: &str) -> Result<Self> {
        let (folder, prefix) = (tempfile::tempdir()?, super::prefix(set));
        let program = folder.path().join("harness");
        library
            .linker("harness/harness.c", &program)?
            .arg(format!("-DPREFIX={prefix}"))
            .arg(format!("-DMACRO_PREFIX={}", prefix.to_uppercase()))
            .args((library.sets.split(',').next() == Some(set)).then_some("-DNIST"))
            .run()?;
        let (cpu, image) = (library.cpu, Image::read(&program)?);
        Ok(Self { cpu, folder, image })
    }

    pub fn program(&self) -> PathBuf {
        self.folder.path().join("harness")
    }

    pub fn run(&self, calls: &[Call], detail: Detail) -> Result<Vec<Outcome>> {
        self.boot(&self.program(), calls, detail)
    }

    /// Runs a copy without the wipe, which shows what the wipe has to remove.
    pub fn run_unwiped(&self, calls: &[Call]) -> Result<Vec<Outcome>> {
        let program = self.folder.path().join("unwiped");
        super::copy_without_wipe(&self.program(), &program)?;
        self.boot(&program, calls, Detail::Count)
    }

    /// Runs a copy that notes the operands of the slow instructions among those of `regions`.
    pub fn run_with_detours(&self, calls: &[Call], regions: &[&Region]) -> Result<Vec<Outcome>> {
        let program = self.folder.path().join("detoured");
        super::operands::copy_with_detours(&self.program(), &self.image, regions, &program)?;
        self.boot(&program, calls, Detail::Count)
    }

    fn boot(&self, program: &Path, calls: &[Call], detail: Detail) -> Result<Vec<Outcome>> {
        let folder = tempfile::tempdir()?;
        let end = [Operation::End.alone()];
        let listing: Vec<Vec<u8>> = calls.iter().chain(&end).map(encode).collect();
        fs::write(folder.path().join("calls"), listing.concat())?;

        let mut emulator = self.cpu.qemu()?;
        emulator.current_dir(&folder);
        let guest = ["-kernel".as_ref(), program.as_os_str()];
        let regions = qemu::watch(emulator, &guest, &self.image, detail)?;
        ensure!(regions.len() == calls.len(), "the firmware skipped a call");

        let outcomes = fs::read(folder.path().join("outcomes"))?;
        let mut rest = &outcomes[..];
        regions
            .into_iter()
            .map(|region| decode(&mut rest, region))
            .collect()
    }
}

fn encode(call: &Call) -> Vec<u8> {
    let buffers = [call.public, call.secret, call.ciphertext, &call.tape];
    let header = [
        call.operation as u32,
        call.flash_lifetime.unwrap_or(u32::MAX),
    ]
    .into_iter()
    .chain(buffers.map(|buffer| buffer.len() as u32));
    header
        .flat_map(u32::to_le_bytes)
        .chain(buffers.concat())
        .collect()
}

fn decode(rest: &mut &[u8], region: Region) -> Result<Outcome> {
    fn word(rest: &mut &[u8]) -> Result<u32> {
        let mut bytes = [0; 4];
        rest.read_exact(&mut bytes)?;
        Ok(u32::from_le_bytes(bytes))
    }
    fn buffer(rest: &mut &[u8]) -> Result<Vec<u8>> {
        let mut bytes = vec![0; word(rest)? as usize];
        rest.read_exact(&mut bytes)?;
        Ok(bytes)
    }
    Ok(Outcome {
        status: word(rest)? as i32,
        tape_used: word(rest)? as usize,
        operands: word(rest)?,
        public: buffer(rest)?,
        secret: buffer(rest)?,
        ciphertext: buffer(rest)?,
        shared: buffer(rest)?,
        stack: buffer(rest)?,
        registers: buffer(rest)?,
        region,
    })
}
