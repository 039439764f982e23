//! The provider, installed as its manual says, under a current OpenSSL and beside the command.

use std::{fs, process::Command};

use anyhow::Result;

use crate::command::{Words, command};
use crate::shell::{self, Run};
use crate::{cli, conda, vectors::samples};

const VERSION: &str = "4.0.1";

pub fn check() -> Result<()> {
    shell::require("cmake", &["cmake", "make"])?;
    let advice = "a current OpenSSL comes from conda-forge: install micromamba";
    let openssl = conda::prefix("openssl", &[("openssl", VERSION)], advice)?;
    let outside = tempfile::tempdir()?;
    let goppa = cli::build()?;
    fs::copy(goppa, outside.path().join("goppa"))?;
    let enter = |mut command: Command| -> Result<Command> {
        shell::search_first(&mut command, &openssl.join("bin"))?;
        shell::search_first(&mut command, outside.path())?;
        command.current_dir(&outside);
        command.env("OPENSSL_MODULES", outside.path().join("lib/ossl-modules"));
        Ok(command)
    };

    enter(command("cmake -B build -DCMAKE_INSTALL_PREFIX=."))?
        .arg("-DCMAKE_C_FLAGS=-Wall -Wextra -Wno-unused-parameter -Werror")
        .arg(format!("-DOPENSSL_ROOT_DIR={}", openssl.display()))
        .arg(format!("-DGOPPA_CARGO_DIR={}", shell::target("").display()))
        .arg(shell::root().join("openssl"))
        .read()?;
    enter(command("cmake --build build --target install"))?.read()?;

    // The manual's configuration file and commands, as printed.
    let page = fs::read_to_string(shell::root().join("docs/openssl.md"))?;
    let block = |language| page.split("```").find_map(|it| it.strip_prefix(language));
    let configuration = outside.path().join("goppa.cnf");
    fs::write(&configuration, block("ini\n").unwrap_or_default())?;
    let configured = |line: &str| -> Result<Command> {
        let mut command = enter(command(line))?;
        command.env("OPENSSL_CONF", &configuration);
        Ok(command)
    };
    let example = block("sh\n").unwrap_or("false");
    configured("sh -ec")?.arg(example).run()?;

    let script = shell::root().join("checks/openssl.sh");
    configured("bash")?.arg(script).args(samples()).run()?;
    println!("OpenSSL {VERSION}: genpkey, pkey and pkeyutl agree with the command");

    enter(command("cc -Wall -Werror -o evp"))?
        .arg(shell::root().join("checks/c/evp.c"))
        .arg(format!("-I{}/include", openssl.display()))
        .arg(format!("-Wl,-rpath={}/lib", openssl.display()))
        .arg(openssl.join("lib/libcrypto.so"))
        .run()?;
    shell::require("valgrind", &["valgrind"])?;
    configured("valgrind --quiet --error-exitcode=1 --leak-check=full ./evp")?
        .words("FrodoKEM-640-AES eFrodoKEM-1344-SHAKE mceliece348864f")
        .run()?;
    println!("A program for EVP_PKEY_encapsulate gets each scheme by name, without a leak");
    Ok(())
}
