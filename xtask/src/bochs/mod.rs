//! Runs a static x86-64 Linux program on an emulated Ice Lake, for machines without AVX-512.
//!
//! Neither QEMU nor Valgrind executes AVX-512. Bochs does, but it emulates a bare PC, and booting Linux
//! in it takes minutes. So `firmware.S` stands in for the kernel, and this file for its program loader.

use std::{
    fs,
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};
use object::{
    LittleEndian as LE, elf,
    read::elf::{FileHeader, ProgramHeader},
};

use crate::command::{Words, command};
use crate::shell::{self, Run};

/// Where the memory image is loaded. It begins with the program's arguments; the stack grows down from it.
const IMAGE: usize = 16 << 20;
/// Where the arguments' text lies.
const STRINGS: usize = IMAGE + 0x1000;
/// Where the firmware finds the 32-bit addresses of [`affine_constants`], and a zero after them.
const AFFINE_CONSTANTS: usize = IMAGE + 0x2000;
/// Where the firmware finds the address of the program's first instruction.
const ENTRY: usize = PROGRAM - 8;
const PROGRAM: usize = IMAGE + 0x10000;

/// The firmware brackets the program's output with these.
const START_OF_TEXT: u8 = 2;
const END_OF_TEXT: u8 = 3;

/// Debian's Bochs always wants a display, and this one needs neither a screen nor a socket.
const TERMINAL_PLUGIN: &str = "/usr/lib/x86_64-linux-gnu/bochs/plugins/libbx_term_gui.so";

const MACHINE: &str = "\
cpu: model=corei7_icelake_u, reset_on_triple_fault=0
memory: guest=1024, host=1024
romimage: file=firmware.bin
vgaromimage: file=/usr/share/bochs/VGABIOS-lgpl-latest
display_library: term
sound: driver=dummy
port_e9_hack: enabled=1
magic_break: enabled=1
panic: action=fatal
log: bochs.log
";

/// A string instruction would count once for each byte, so the C library must do without.
const ENVIRONMENT: &str = "GLIBC_TUNABLES=glibc.cpu.x86_rep_stosb_threshold=0x40000000:\
    glibc.cpu.x86_rep_movsb_threshold=0x40000000:glibc.cpu.x86_non_temporal_threshold=0x40000000";

/// Runs `program` with its output on ours, and fails if it does.
pub fn run(program: &Path, arguments: &[String]) -> Result<()> {
    shell::require("as", &["binutils"])?;
    shell::require(
        TERMINAL_PLUGIN,
        &["bochs", "bochs-term", "bochsbios", "vgabios"],
    )?;

    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let file = fs::read(program).with_context(|| format!("cannot read {}", program.display()))?;
    let image = image(&file, arguments, &affine_constants(program)?)?;
    fs::write(folder.join("image.bin"), image)?;
    assemble_firmware(folder)?;
    let machine = format!("{MACHINE}optramimage1: file=image.bin, address={IMAGE:#x}\n");
    fs::write(folder.join("machine"), machine)?;
    fs::write(folder.join("debugger"), "continue\nquit\n")?;

    let mut bochs = Command::new("bochs")
        .words("-q -f machine -rc debugger")
        .current_dir(folder)
        .env("TERM", "dumb")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(fs::File::create(folder.join("errors"))?)
        .spawn()
        .context("cannot start bochs")?;
    let mut console = BufReader::new(bochs.stdout.take().expect("piped above"));
    let succeeded = relay(&mut console)?;
    io::copy(&mut console, &mut io::sink())?;
    bochs.wait()?;
    let Some(succeeded) = succeeded else {
        let log = |name: &str| fs::read_to_string(folder.join(name)).unwrap_or_default();
        let logs = log("errors") + &log("bochs.log");
        bail!("the emulated machine crashed:\n{logs}");
    };
    ensure!(succeeded, "{} failed under emulation", program.display());
    Ok(())
}

/// Copies the program's output to ours. Returns whether it succeeded, or nothing if it never exited.
fn relay(console: &mut impl BufRead) -> Result<Option<bool>> {
    console.skip_until(START_OF_TEXT)?;
    let mut bytes = console.bytes();
    while let Some(byte) = bytes.next().transpose()? {
        if byte == END_OF_TEXT {
            return Ok(bytes.next().transpose()?.map(|status| status == 0));
        }
        io::stdout().write_all(&[byte])?;
    }
    Ok(None)
}

fn assemble_firmware(folder: &Path) -> Result<()> {
    fs::write(folder.join("firmware.S"), include_str!("firmware.S"))?;
    Command::new("as")
        .words("firmware.S -o firmware.o")
        .arg(format!("--defsym=IMAGE={IMAGE}"))
        .arg(format!("--defsym=ENTRY={ENTRY}"))
        .arg(format!("--defsym=AFFINE_CONSTANTS={AFFINE_CONSTANTS}"))
        .current_dir(folder)
        .run()?;
    let mut ld = command("ld -Ttext=0xf0000 --entry=0 --oformat=binary firmware.o -o firmware.bin");
    ld.current_dir(folder).run()
}

/// The address of the last byte of each `gf2p8affineqb`, which the firmware may have to mend.
fn affine_constants(program: &Path) -> Result<Vec<u32>> {
    let listing = command("objdump -d --insn-width=15").arg(program).read()?;
    let constant = |line: &str| {
        let [address, bytes, instruction] = *Vec::from_iter(line.split('\t')).as_array()?;
        let address = usize::from_str_radix(address.trim().strip_suffix(':')?, 16).ok()?;
        let last = PROGRAM + address + bytes.split_whitespace().count() - 1;
        instruction
            .contains("gf2p8affineqb ")
            .then_some(last as u32)
    };
    Ok(listing.lines().filter_map(constant).collect())
}

/// The memory from `IMAGE` on, as Linux would lay it out for a position-independent static program.
fn image(file: &[u8], arguments: &[String], constants: &[u32]) -> Result<Vec<u8>> {
    let header = elf::FileHeader64::<LE>::parse(file)?;
    let segments = header.program_headers(LE, file)?;
    let is_static = segments
        .iter()
        .all(|segment| segment.p_type(LE) != elf::PT_INTERP);
    ensure!(
        is_static && header.e_type(LE) == elf::ET_DYN,
        "the program must be built with +crt-static"
    );

    let mut image = Vec::new();
    let mut place = |address: usize, bytes: &[u8], room: usize| {
        let start = address - IMAGE;
        image.resize(image.len().max(start + room), 0);
        image[start..][..bytes.len()].copy_from_slice(bytes);
    };
    for segment in segments.iter().filter(|it| it.p_type(LE) == elf::PT_LOAD) {
        let bytes = segment.data(LE, file).ok();
        let bytes = bytes.context("the program is cut short")?;
        let address = PROGRAM + segment.p_vaddr(LE) as usize;
        place(address, bytes, segment.p_memsz(LE) as usize);
    }
    let entry = PROGRAM as u64 + header.e_entry(LE);
    place(ENTRY, &entry.to_le_bytes(), 8);
    let list = Vec::from_iter(constants.iter().flat_map(|address| address.to_le_bytes()));
    ensure!(AFFINE_CONSTANTS + list.len() < ENTRY, "too much GFNI");
    place(AFFINE_CONSTANTS, &list, list.len());

    // The first stack: the arguments with their count, the environment, and the auxiliary vector.
    let arguments = [&["program".to_owned()], arguments].concat();
    let mut stack = vec![arguments.len()];
    let mut next_string = STRINGS;
    for list in [arguments, vec![ENVIRONMENT.to_owned()]] {
        for string in list {
            place(next_string, string.as_bytes(), string.len() + 1);
            stack.push(next_string);
            next_string += string.len() + 1;
        }
        stack.push(0);
    }
    let (at_phdr, at_phnum, at_pagesz, at_random) = (3, 5, 6, 25);
    let headers = PROGRAM + header.e_phoff(LE) as usize;
    stack.extend([at_phdr, headers, at_phnum, segments.len()]);
    stack.extend([at_pagesz, 4096, at_random, STRINGS, 0, 0]);
    let stack: Vec<u8> = stack
        .iter()
        .flat_map(|&word| (word as u64).to_le_bytes())
        .collect();
    ensure!(
        IMAGE + stack.len() <= STRINGS && next_string <= AFFINE_CONSTANTS,
        "too many arguments"
    );
    place(IMAGE, &stack, stack.len());
    Ok(image)
}
