//! `cargo xtask install`: the C library, or the stand-in for libmceliece.

pub mod archive;
mod destination;

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};

use crate::sets::{self, SIZES, VARIANTS};
use crate::shell::{self, Run};
use destination::Destination;

#[derive(Args)]
#[command(after_help = "DESTDIR, if set, is put before every path, for building a package.")]
pub struct Options {
    library: Library,
    /// Where to put include/, lib/ and bin/
    #[arg(long, value_name = "FOLDER", default_value = "/usr/local")]
    prefix: PathBuf,
    /// The libraries' folder, whole or under the prefix
    #[arg(long, value_name = "FOLDER", default_value = "lib")]
    libdir: PathBuf,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Library {
    /// libgoppa and goppa.h
    C,
    /// The stand-in, which replaces any libmceliece under the same prefix
    Libmceliece,
}

struct Names {
    package: &'static str,
    /// What Cargo calls the library.
    built: &'static str,
    /// What `-l`, pkg-config, the header and every exported symbol call it.
    installed: &'static str,
    description: &'static str,
}

impl Library {
    fn names(self) -> Names {
        match self {
            Self::C => Names {
                package: "goppa-c",
                built: "goppa_c",
                installed: "goppa",
                description: "Post-quantum key encapsulation",
            },
            Self::Libmceliece => Names {
                package: "goppa-libmceliece",
                built: "mceliece",
                installed: "mceliece",
                description: "Goppa's stand-in for libmceliece",
            },
        }
    }
}

pub fn install(options: &Options) -> Result<()> {
    ensure!(
        env::consts::OS == "linux",
        "installing needs Linux; elsewhere take the libraries from `cargo build --release`"
    );
    let names = options.library.names();
    let name = names.installed;
    let prefix = std::path::absolute(&options.prefix)?;
    let libdir = prefix.join(&options.libdir);
    let pkg_config = pkg_config_file(&names, &prefix, &libdir)?;

    // Before the build, so that a folder that cannot be written is refused at once.
    let include = Destination::create(&prefix.join("include"))?;
    let lib = Destination::create(&libdir)?;
    let pkgconfig = Destination::create(&libdir.join("pkgconfig"))?;
    let has_commands = options.library == Library::Libmceliece;
    let bin = has_commands.then(|| Destination::create(&prefix.join("bin")));
    let bin = bin.transpose()?;

    shell::require("cc", &["gcc", "libc6-dev"])?;
    shell::cargo("")
        .args(["build", "--release", "--locked", "--package", names.package])
        .run()?;
    let release = shell::target("").join("release");
    let built = |extension| release.join(format!("lib{}.{extension}", names.built));
    let archive = archive::exporting_only(&built("a"), name)?;
    let sources = shell::root().join("crates").join(names.package);
    let header = format!("{name}.h");
    let soname = format!("lib{name}.so.1");

    include.file(&header, &fs::read(sources.join("include").join(&header))?)?;
    lib.program(&soname, &fs::read(built("so"))?)?;
    lib.link(&format!("lib{name}.so"), &soname)?;
    lib.file(&format!("lib{name}.a"), &archive)?;
    pkgconfig.file(&format!("{name}.pc"), pkg_config.as_bytes())?;
    if let Some(bin) = bin {
        bin.program(COMMAND, &fs::read(release.join(COMMAND))?)?;
        for link in command_names() {
            bin.link(&link, COMMAND)?;
        }
    }
    println!(
        "Installed {soname} in {}. The loader finds it after `ldconfig`, or by LD_LIBRARY_PATH.",
        lib.folder().display()
    );
    Ok(())
}

/// The one program behind libmceliece's commands.
const COMMAND: &str = "mceliece-command";

fn command_names() -> Vec<String> {
    let commands = |set: &String| ["keypair", "enc", "dec"].map(|verb| format!("{set}-{verb}"));
    sets::names(&SIZES, &VARIANTS)
        .iter()
        .flat_map(commands)
        .collect()
}

fn pkg_config_file(names: &Names, prefix: &Path, libdir: &Path) -> Result<String> {
    let name = names.installed;
    // Under `${prefix}`, a tree that was moved works with `pkg-config --define-prefix`.
    let libdir = match libdir.strip_prefix(prefix) {
        Ok(rest) => format!("${{prefix}}/{}", escaped(rest)?),
        Err(_) => escaped(libdir)?,
    };
    Ok(format!(
        "prefix={prefix}\n\
         libdir={libdir}\n\
         includedir=${{prefix}}/include\n\
         \n\
         Name: {name}\n\
         Description: {description}\n\
         Version: {version}\n\
         Cflags: -I${{includedir}}\n\
         Libs: -L${{libdir}} -l{name}\n\
         Libs.private: -lpthread -ldl\n",
        prefix = escaped(prefix)?,
        description = names.description,
        version = env!("CARGO_PKG_VERSION"),
    ))
}

/// A path as pkg-config's files spell it.
fn escaped(path: &Path) -> Result<String> {
    let text = path.to_str().filter(|text| !text.contains(['\n', '$']));
    let text = text.with_context(|| format!("pkg-config cannot name the folder {path:?}"))?;
    let escape = |character| match character {
        ' ' | '\t' | '#' | '\\' | '"' | '\'' => format!("\\{character}"),
        _ => character.to_string(),
    };
    Ok(text.chars().map(escape).collect())
}
