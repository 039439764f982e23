//! Building a module with Verilator, as a shared library under `target/hardware/models`.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
};

use sha2::{Digest, Sha256};

/// Parameters by name.
pub type Parameters<'a> = &'a [(&'a str, usize)];

const BRIDGE: &str = include_str!("bridge.cpp");

/// A built module.
pub struct Model {
    /// The shared library, with the functions of `bridge.cpp`.
    pub library: PathBuf,
    /// The ports' names and widths, in the bridge's order.
    pub ports: Vec<(String, usize)>,
}

/// The folder `hw`.
pub fn hardware() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A folder for one build, and a lock that keeps other tests out of it.
fn workplace(name: &str) -> (PathBuf, File) {
    let folder = hardware().join("../target/hardware/models").join(name);
    fs::create_dir_all(&folder).unwrap();
    let lock = File::create(folder.join("lock")).unwrap();
    lock.lock().unwrap();
    (folder, lock)
}

/// The command's output, or else its errors.
fn attempt(command: &mut Command) -> Result<String, String> {
    let output = command.output().unwrap_or_else(|error| {
        panic!("cannot start {command:?} ({error}): use `cargo xtask check hardware`")
    });
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() {
        Ok(text(&output.stdout))
    } else {
        Err(text(&output.stdout) + &text(&output.stderr))
    }
}

/// The command's output. It must succeed.
pub fn run(command: &mut Command) -> String {
    attempt(command).unwrap_or_else(|errors| panic!("{errors}"))
}

fn listing(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Verilator, with every warning an error. It finds each module in the file of its name.
fn verilator(module: &str, parameters: Parameters, files: &[PathBuf]) -> Command {
    let rtl = hardware().join("rtl");
    let mut verilator = Command::new("verilator");
    verilator.args(["-Wall", "--assert", "--quiet", "--top-module", module]);
    let top_level = listing(&rtl);
    verilator.args(top_level.iter().filter(|path| is_package(path)));
    for folder in top_level.iter().filter(|path| path.is_dir()) {
        verilator.args(listing(folder).iter().filter(|path| is_package(path)));
        verilator.arg("-y").arg(folder);
    }
    verilator.args(files).arg("-y").arg(rtl);
    verilator.arg("-y").arg(hardware().join("system"));
    verilator.arg(format!("{module}.sv"));
    let flag = |(name, value): &(&str, usize)| format!("-G{name}='d{value}");
    verilator.args(parameters.iter().map(flag));
    verilator
}

fn is_package(path: &Path) -> bool {
    path.to_string_lossy().ends_with("_pkg.sv")
}

/// Elaborates and lints a module without building it. The error is what Verilator printed.
pub fn lint(module: &str, parameters: Parameters) -> Result<(), String> {
    attempt(verilator(module, parameters, &[]).arg("--lint-only")).map(drop)
}

fn compiler(include: &Path) -> Command {
    let mut compiler = Command::new("g++");
    compiler
        .args([
            "-std=c++17",
            "-fPIC",
            "-fvisibility=hidden",
            "-march=native",
            "-w",
        ])
        .arg("-I")
        .arg(include)
        .arg("-I")
        .arg(include.join("vltstd"));
    compiler
}

/// Compiles once what all models share, and returns its folder.
fn runtime(include: &Path) -> PathBuf {
    let version = run(Command::new("verilator").arg("--version"));
    let (folder, _lock) = workplace(&format!("runtime-{}", version.split(' ').nth(1).unwrap()));
    if !folder.join("runtime.o").exists() {
        fs::write(folder.join("runtime.h"), "#include \"verilated.h\"\n").unwrap();
        let source = "#include \"verilated.cpp\"\n#include \"verilated_threads.cpp\"\n";
        fs::write(folder.join("runtime.cpp"), source).unwrap();
        run(compiler(include)
            .current_dir(&folder)
            .args(["-O1", "runtime.h"]));
        run(compiler(include)
            .current_dir(&folder)
            .args(["-c", "runtime.cpp"]));
    }
    folder
}

/// Reads lines such as `VL_IN16(&a_i,12,0);`.
fn ports(header: &str) -> Vec<(String, usize)> {
    let port = |line: &str| {
        let line = line.trim();
        let line = line.strip_prefix("VL_IN").or(line.strip_prefix("VL_OUT"))?;
        let mut fields = line.split(['&', ',', ')']).skip(1);
        let name = fields.next()?.to_owned();
        Some((name, fields.next()?.parse::<usize>().ok()? + 1))
    };
    header.lines().filter_map(port).collect()
}

impl Model {
    /// Builds `module`, unless the same C++ has been compiled before.
    pub fn build(module: &str, parameters: Parameters) -> Self {
        Self::build_with(module, parameters, &[])
    }

    /// Likewise, with files from outside `hw/rtl`.
    pub fn build_with(module: &str, parameters: Parameters, files: &[PathBuf]) -> Self {
        let suffixes = parameters
            .iter()
            .map(|(name, value)| format!("-{name}{value}"));
        let (folder, _lock) = workplace(&(module.to_owned() + &suffixes.collect::<String>()));
        let generated = folder.join("generated");
        // Files of an earlier version of the design would be compiled too.
        fs::remove_dir_all(&generated).ok();
        run(verilator(module, parameters, files)
            .args(["--cc", "-O3", "--prefix", "Vtop", "--output-groups", "0"])
            .args(["--output-split-cfuncs", "2000", "--Mdir"])
            .arg(&generated));

        let ports = ports(&fs::read_to_string(generated.join("Vtop.h")).unwrap());
        let mut whole = BRIDGE.to_owned();
        let mut hash = Sha256::new_with_prefix(BRIDGE);
        for file in listing(&generated) {
            let name = file.file_name().unwrap().to_string_lossy();
            if name.ends_with(".cpp") {
                whole += &format!("#include \"{name}\"\n");
            }
            if name.ends_with(".cpp") || name.ends_with(".h") {
                hash.update(fs::read(&file).unwrap());
            }
        }

        let library = folder.join(format!("{}.so", hex::encode(&hash.finalize()[..8])));
        if !library.exists() {
            let list = ports.iter().map(|(name, _)| format!("PORT({name})\n"));
            fs::write(generated.join("ports.inc"), list.collect::<String>()).unwrap();
            fs::write(generated.join("whole.cpp"), whole).unwrap();
            let root = run(Command::new("verilator").args(["--getenv", "VERILATOR_ROOT"]));
            let include = Path::new(root.trim()).join("include");
            let runtime = runtime(&include);
            run(compiler(&include)
                .current_dir(&generated)
                .args(["-O1", "-shared", "-o", "model.so", "whole.cpp", "-include"])
                .args([runtime.join("runtime.h"), runtime.join("runtime.o")]));
            fs::rename(generated.join("model.so"), &library).unwrap();
        }
        Self { library, ports }
    }
}
