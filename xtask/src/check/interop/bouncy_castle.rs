//! Bouncy Castle from Maven: 1.86, which writes ISO's form, and 1.84, which wrote its own.

use std::{env, fs, process::Command};

use anyhow::{Result, ensure};
use sha2::{Digest, Sha256};

use super::exchange::Peer;
use crate::command::Words;
use crate::sets::{self, SIZES, VARIANTS};
use crate::shell::{self, Run};

struct Release {
    version: &'static str,
    jar_sha256: &'static str,
    provider_class: &'static str,
    /// The package of the classes that name parameter sets.
    specs: &'static str,
    /// What it calls FrodoKEM.
    frodo: &'static str,
    format: &'static str,
    form: &'static str,
}

const CURRENT: Release = Release {
    version: "1.86",
    jar_sha256: "2af190b300cbb0b35e248ccf5f4a06b6072030aeb3da7a98ec73abe5b4cb371f",
    provider_class: "org.bouncycastle.jce.provider.BouncyCastleProvider",
    specs: "org.bouncycastle.jcajce.spec",
    frodo: "FrodoKEM",
    format: "der",
    form: "iso",
};

const BEFORE_ISO: Release = Release {
    version: "1.84",
    jar_sha256: "64d6c5a6121fcd927152dd182cbed39afe0fda641a970d9bcc0c9cb1858b2731",
    provider_class: "org.bouncycastle.pqc.jcajce.provider.BouncyCastlePQCProvider",
    specs: "org.bouncycastle.pqc.jcajce.spec",
    frodo: "Frodo",
    // Its public keys are Botan's.
    format: "botan",
    form: "bouncy-castle-1.84",
};

pub fn check(full: bool) -> Result<()> {
    shell::require("javac", &["default-jdk-headless"])?;
    let mut current = vec![
        "mceliece460896f".into(),
        "mceliece6960119pcf".into(),
        "FrodoKEM-976-AES".into(),
    ];
    let mut before_iso = vec!["mceliece460896f".into(), "eFrodoKEM-640-AES".into()];
    if full {
        current = sets::names(&SIZES[1..], &VARIANTS);
        before_iso = sets::names(&SIZES, &["", "f"]);
        current.extend(sets::frodo_names(&["", "e"], &[976, 1344]));
        before_iso.extend(sets::frodo_names(&["e"], &[640, 976, 1344]));
    }
    let peer = CURRENT.build()?;
    peer.exchange(&current)?;
    peer.exchange_encrypted("FrodoKEM-976-SHAKE")?;
    BEFORE_ISO.build()?.read_keys(&before_iso)
}

impl Release {
    fn build(&self) -> Result<Peer> {
        let version = self.version;
        let folder = shell::target("").join(format!("interop/bouncy-castle-{version}"));
        let jar = folder.join(format!("bcprov-jdk18on-{version}.jar"));
        if !jar.exists() {
            shell::require("mvn", &["maven"])?;
            fs::create_dir_all(&folder)?;
            Command::new("mvn")
                .words("--batch-mode --quiet -DoutputDirectory=.")
                .arg("org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy")
                .arg(format!(
                    "-Dartifact=org.bouncycastle:bcprov-jdk18on:{version}"
                ))
                .current_dir(&folder)
                .run()?;
        }
        ensure!(
            hex::encode(Sha256::digest(fs::read(&jar)?)) == self.jar_sha256,
            "{} has the wrong SHA-256: delete it and try again",
            jar.display()
        );
        Command::new("javac")
            .arg("-cp")
            .arg(&jar)
            .arg("-d")
            .arg(&folder)
            .arg(shell::root().join("xtask/src/check/interop/peers/Peer.java"))
            .run()?;
        Ok(Peer {
            name: format!("Bouncy Castle {version}"),
            program: vec![
                "java".into(),
                format!("-Dprovider={}", self.provider_class).into(),
                format!("-Dspecs={}", self.specs).into(),
                format!("-Dfrodo={}", self.frodo).into(),
                "-cp".into(),
                env::join_paths([jar, folder])?,
                "Peer".into(),
            ],
            format: self.format,
            pem: Some("pem"),
            form: self.form,
        })
    }
}
