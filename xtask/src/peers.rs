//! Other projects' C and C++ libraries, each in its fastest build of FrodoKEM. The sources come from
//! crates that `checks/Cargo.lock` pins, and all are installed in one prefix, as static libraries.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};

use crate::command::{Words, command, package};
use crate::shell::{self, Run};
use crate::{debian, sets};

pub const BOTAN: &str = "Botan-3.13.0";

pub struct Peers {
    /// The architecture, as GCC and as Debian name it.
    cpu: &'static str,
    debian: &'static str,
    /// Botan's modules for this CPU, and wolfSSL's options.
    botan: &'static str,
    wolfssl: &'static str,
}

pub const X86: Peers = Peers {
    cpu: "x86_64",
    debian: "amd64",
    botan: "aes_ni,aes_vaes,keccak_perm_bmi2,keccak_perm_avx512",
    wolfssl: "--enable-intelasm --enable-aesni",
};

pub const AARCH64: Peers = Peers {
    cpu: "aarch64",
    debian: "arm64",
    botan: "aes_armv8",
    wolfssl: "--enable-armasm=sha3-crypto",
};

impl Peers {
    /// The prefix, with every library.
    pub fn all(&self) -> Result<PathBuf> {
        self.install("crypto", Self::copy_openssl)?;
        self.install("oqs", Self::build_liboqs)?;
        self.install("wolfssl", Self::build_wolfssl)?;
        self.botan()
    }

    /// The prefix, with Botan at least.
    pub fn botan(&self) -> Result<PathBuf> {
        self.install("botan", Self::build_botan)
    }

    /// `build` gets an empty folder to work in, and the prefix.
    fn install(&self, name: &str, build: fn(&Self, &Path, &Path) -> Result<()>) -> Result<PathBuf> {
        let prefix = shell::target("bench").join("peers").join(self.cpu);
        if !prefix.join(format!("lib/lib{name}.a")).exists() {
            eprintln!("building lib{name} for {}", self.cpu);
            let package = match self.cpu {
                std::env::consts::ARCH => "g++".to_owned(),
                cpu => format!("g++-{}-linux-gnu", cpu.replace('_', "-")),
            };
            shell::require(&self.tool("g++"), &[&package])?;
            shell::require("make", &["make"])?;
            fs::create_dir_all(prefix.join("lib"))?;
            fs::create_dir_all(prefix.join("include"))?;
            build(self, tempfile::tempdir()?.path(), &prefix)?;
        }
        Ok(prefix)
    }

    fn tool(&self, name: &str) -> String {
        format!("{}-linux-gnu-{name}", self.cpu)
    }

    fn copy_openssl(&self, _: &Path, prefix: &Path) -> Result<()> {
        let usr = debian::unpacked("bookworm", self.debian, &["libssl-dev"])?.join("usr");
        let system = format!("{}-linux-gnu", self.cpu);
        let mut cp = command("cp -r include/openssl");
        cp.arg(format!("include/{system}/openssl"));
        cp.arg(prefix.join("include")).current_dir(&usr).run()?;
        let library = usr.join(format!("lib/{system}/libcrypto.a"));
        Ok(fs::copy(library, prefix.join("lib/libcrypto.a")).map(drop)?)
    }

    /// liboqs takes OpenSSL's AES only if it is told of no AES instructions of its own.
    fn build_liboqs(&self, folder: &Path, prefix: &Path) -> Result<()> {
        shell::require("cmake", &["cmake"])?;
        let names = sets::frodo_names(&["KEM_"], &[640, 976, 1344]).join(";");
        let names = names
            .to_lowercase()
            .replace("kem_", "KEM_")
            .replace('-', "_");
        let mut cmake = command("cmake -DCMAKE_BUILD_TYPE=Release -DCMAKE_SYSTEM_NAME=Linux");
        cmake.arg(format!("-DCMAKE_SYSTEM_PROCESSOR={}", self.cpu));
        cmake.arg(format!("-DCMAKE_C_COMPILER={}", self.tool("gcc")));
        cmake.arg(format!("-DOQS_MINIMAL_BUILD={names}"));
        cmake.words("-DOQS_BUILD_ONLY_LIB=ON -DOQS_DIST_BUILD=OFF -DCMAKE_INSTALL_LIBDIR=lib");
        cmake.words("-DOQS_USE_AES_INSTRUCTIONS=OFF -DOQS_USE_AES_OPENSSL=ON");
        cmake.words(match self.cpu {
            "x86_64" => "-DOQS_OPT_TARGET=native -DOQS_USE_AVX2_INSTRUCTIONS=ON",
            _ => "-DOQS_OPT_TARGET=generic",
        });
        for variable in ["CMAKE_INSTALL_PREFIX", "OPENSSL_ROOT_DIR"] {
            cmake.arg(format!("-D{variable}={}", prefix.display()));
        }
        cmake.arg(source("oqs-sys", "liboqs")?);
        cmake.current_dir(folder).read()?;
        make_install(folder)
    }

    fn build_wolfssl(&self, folder: &Path, prefix: &Path) -> Result<()> {
        shell::require("autoreconf", &["autoconf", "automake"])?;
        shell::require("libtoolize", &["libtool"])?;
        let sources = source("wolfssl-sys", "wolfssl-src/.")?;
        command("cp -r").arg(sources).arg(folder).run()?;
        command("autoreconf -i").current_dir(folder).read()?;
        Command::new(folder.join("configure"))
            .arg(format!("--host={}-linux-gnu", self.cpu))
            .arg(format!("--prefix={}", prefix.display()))
            .words("--enable-experimental --enable-frodokem=aes,ephemeral --enable-cryptonly")
            .words("--enable-static --disable-shared --with-pic --disable-crypttests")
            .words("--disable-rsa --disable-dh --disable-mlkem CFLAGS=-O3")
            .words(self.wolfssl)
            .current_dir(folder)
            .read()?;
        make_install(folder)?;
        // On ARM it has a function that OpenSSL has too.
        let mut objcopy = Command::new(self.tool("objcopy"));
        objcopy.arg("--redefine-sym=AES_set_encrypt_key=wolfssl_AES_set_encrypt_key");
        objcopy.arg(prefix.join("lib/libwolfssl.a")).run()
    }

    /// Only the modules that we call, as one file: the whole library takes many minutes.
    fn build_botan(&self, folder: &Path, prefix: &Path) -> Result<()> {
        const MODULES: &str =
            "classic_mceliece,frodokem,frodokem_aes,os_utils,pbes2,sha2_32,sha2_64,system_rng";
        shell::require("python3", &["python3"])?;
        shell::require("xz", &["xz-utils"])?;
        let archive = source("botan-src", &format!("vendor/{BOTAN}.tar.xz"))?;
        let mut tar = command("tar --strip-components=1 -xf");
        tar.arg(archive).current_dir(folder).run()?;
        command("python3 configure.py --amalgamation --minimized-build --without-documentation")
            .arg(format!("--enable-modules={MODULES},{}", self.botan))
            .arg(format!("--cc-bin={}", self.tool("g++")))
            .arg(format!("--cpu={}", self.cpu))
            .arg("--build-targets=static")
            .current_dir(folder)
            .read()?;
        Command::new(self.tool("g++"))
            .words("-std=c++20 -O3 -fPIE -w -c botan_all.cpp")
            .args((self.cpu == "x86_64").then_some("-march=native"))
            .current_dir(folder)
            .run()?;
        let header = "botan_all.h";
        fs::copy(folder.join(header), prefix.join("include").join(header))?;
        let mut ar = Command::new(self.tool("ar"));
        ar.arg("rc").arg(prefix.join("lib/libbotan.a"));
        ar.arg(folder.join("botan_all.o")).run()
    }
}

/// A file or a folder inside a crate.
fn source(name: &str, path: &str) -> Result<PathBuf> {
    let package = package("bench", "--locked", name)?;
    let manifest = package["manifest_path"].as_str().context("no manifest")?;
    Ok(Path::new(manifest).with_file_name(path))
}

fn make_install(folder: &Path) -> Result<()> {
    let mut make = command("make --jobs=2 install");
    make.current_dir(folder).read().map(drop)
}
