//! `cargo xtask install`: the C library, or the stand-in for libmceliece.

pub mod archive;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};

use crate::sets::{self, SIZES, VARIANTS};
use crate::shell::{self, Run};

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
    let include = destination(&prefix.join("include"))?;
    let lib = destination(&libdir)?;
    let pkgconfig = destination(&libdir.join("pkgconfig"))?;
    let has_commands = options.library == Library::Libmceliece;
    let bin = has_commands.then(|| destination(&prefix.join("bin")));
    let bin = bin.transpose()?;

    shell::require("cc", &["gcc", "libc6-dev"])?;
    shell::cargo("")
        .args(["build", "--release", "--locked", "--package", names.package])
        .run()?;
    let release = shell::target("").join("release");
    let built = |extension| release.join(format!("lib{}.{extension}", names.built));
    let work = tempfile::tempdir()?;
    let archive = archive::exporting_only(&built("a"), name, work.path())?;
    let pc = work.path().join(format!("{name}.pc"));
    fs::write(&pc, pkg_config)?;
    let header = format!("crates/{}/include/{name}.h", names.package);
    let soname = format!("lib{name}.so.1");

    copy("644", &shell::root().join(header), &include)?;
    copy("755", &built("so"), &lib.join(&soname))?;
    link(&soname, &lib.join(format!("lib{name}.so")))?;
    copy("644", &archive, &lib)?;
    copy("644", &pc, &pkgconfig)?;
    if options.library == Library::C {
        // From the libraries' folder, unless that lies outside the prefix.
        let depth = libdir
            .strip_prefix(&prefix)
            .map(|rest| rest.components().count());
        let headers = depth
            .map_or(prefix.clone(), |depth| "../".repeat(depth).into())
            .join("include");
        let folder = destination(&libdir.join("cmake/goppa"))?;
        for name in ["goppaConfig.cmake", "goppaConfigVersion.cmake"] {
            let text =
                fs::read_to_string(shell::root().join(format!("crates/goppa-c/cmake/{name}.in")))?;
            let text = text.replace("@VERSION@", env!("CARGO_PKG_VERSION"));
            fs::write(
                work.path().join(name),
                text.replace("@INCLUDE@", &headers.to_string_lossy().replace('"', "\\\"")),
            )?;
            copy("644", &work.path().join(name), &folder)?;
        }
    }
    if let Some(bin) = bin {
        copy("755", &release.join(COMMAND), &bin)?;
        for set in sets::names(&SIZES, &VARIANTS) {
            for verb in ["keypair", "enc", "dec"] {
                link(COMMAND, &bin.join(format!("{set}-{verb}")))?;
            }
        }
    }
    println!(
        "Installed {soname} in {}. The loader finds it after `ldconfig`, or by LD_LIBRARY_PATH.",
        lib.display()
    );
    Ok(())
}

/// The one program behind libmceliece's commands.
const COMMAND: &str = "mceliece-command";

/// Makes the absolute path `folder`, under `DESTDIR` if that is set, and checks that it takes files.
fn destination(folder: &Path) -> Result<PathBuf> {
    let mut path = env::var_os("DESTDIR").unwrap_or_default();
    path.push(folder);
    let probe = fs::create_dir_all(&path).and_then(|()| tempfile::tempfile_in(&path));
    let advice = "--prefix chooses another place";
    probe.with_context(|| format!("cannot write to {} ({advice})", path.display()))?;
    Ok(std::path::absolute(path)?)
}

/// `install` makes a new file, so a program that runs the old one goes on undisturbed.
fn copy(mode: &str, from: &Path, to: &Path) -> Result<()> {
    Command::new("install")
        .args(["-m", mode])
        .args([from, to])
        .run()
}

fn link(target: &str, name: &Path) -> Result<()> {
    Command::new("ln").args(["-sfT", target]).arg(name).run()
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
