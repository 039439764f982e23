//! Our commands and Go's age, side by side in a folder of their own. `go/go.mod` pins age.

pub mod memory;

use std::{
    env, fs,
    path::PathBuf,
    process::{Command, Stdio},
};

use anyhow::Result;
use tempfile::TempDir;

use crate::shell::{self, Run};
use crate::{cli, command::Words, conda};

/// The oldest Go 1.x that builds age, and the one installed where there is none.
const OLDEST_GO: u32 = 25;
const GO_VERSION: &str = "1.26.3";

/// The folder has the programs in `bin`, Goppa's FrodoKEM keys in `bob.id` and `bob.pem`, and age's own
/// post-quantum keys in `pq.id` and `pq.txt`.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Result<Self> {
        let desk = Self(TempDir::new()?);
        let (ours, theirs) = (cli::build()?, build_go_programs()?);
        let plugin = ours.with_file_name("age-plugin-goppa");
        let theirs = ["age", "age-keygen", "stanza"].map(|name| theirs.join(name));
        // Copies, since another build could replace a program during the run.
        fs::create_dir(desk.path("bin"))?;
        for program in [ours, plugin].iter().chain(&theirs) {
            let name = program.file_name().unwrap_or_default();
            fs::copy(program, desk.path("bin").join(name))?;
        }
        desk.run("goppa identity --output bob.id --recipient bob.pem")?;
        desk.make_age_key("pq", "-pq")?;
        Ok(desk)
    }

    /// Writes one of age's own identities to `NAME.id`, and its recipient to `NAME.txt`.
    pub fn make_age_key(&self, name: &str, flags: &str) -> Result<()> {
        // It would also print the recipient, which has 2,000 characters.
        let mut keygen = self.command(&format!("age-keygen {flags} -o {name}.id"));
        keygen.stderr(Stdio::null()).status()?;
        self.run(&format!("age-keygen -y -o {name}.txt {name}.id"))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// A program of this folder, or one named by its whole path, with its arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let bin = self.path("bin");
        let mut command = Command::new(bin.join(words.next().unwrap_or_default()));
        command
            .args(words)
            .current_dir(&self.0)
            .env("PATH", bin)
            .env("GOPPA_KEY_DIR", self.path("keys"))
            .env_remove("GOPPA_BACKEND");
        command
    }

    pub fn run(&self, line: &str) -> Result<()> {
        self.command(line).run()
    }

    /// Installs `NAME.pem` for the plugin, and writes its recipient string to `NAME.txt`.
    pub fn install(&self, name: &str) -> Result<()> {
        let mut install = self.command(&format!("goppa recipient --install {name}.pem"));
        let string = install.read()?;
        Ok(fs::write(self.path(&format!("{name}.txt")), string)?)
    }

    pub fn age_version(&self) -> Result<String> {
        let version = self.command("age --version").read()?;
        Ok(version.trim().trim_start_matches('v').to_owned())
    }
}

/// Builds age, age-keygen and our second implementation of the stanzas, and returns their folder.
fn build_go_programs() -> Result<PathBuf> {
    let folder = shell::target("").join("interop/age");
    fs::create_dir_all(&folder)?;
    Command::new(go()?)
        .current_dir(shell::root().join("xtask/src/age/go"))
        .env("CGO_ENABLED", "0")
        .env("GOWORK", "off")
        .env_remove("GOROOT")
        .words("build -buildvcs=false -o")
        .arg(&folder)
        .args([".", "tool"])
        .run()?;
    Ok(folder)
}

/// The user's Go if it is new enough, and else conda-forge's. Debian 12's is too old.
fn go() -> Result<PathBuf> {
    let mut ask = Command::new("go");
    ask.current_dir(env::temp_dir()).args(["env", "GOVERSION"]);
    let minor = ask.read().ok().and_then(|version| {
        let minor = version.trim().strip_prefix("go1.")?.split('.').next()?;
        minor.parse().ok()
    });
    if minor >= Some(OLDEST_GO) {
        return Ok("go".into());
    }
    let advice = format!("building age takes Go 1.{OLDEST_GO} or later: install it, or micromamba");
    let prefix = conda::prefix("go", &[("go-nocgo", GO_VERSION)], &advice)?;
    Ok(prefix.join("bin/go"))
}
