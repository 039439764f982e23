//! Files between `goppa` and Go's age with the plugin, and the stanzas beside a second implementation.

use std::{
    fs::{self, File},
    path::PathBuf,
};

use anyhow::{Result, ensure};

use crate::age::{
    Desk,
    memory::{self, LIMIT_MIB, LONG_STREAM},
};
use crate::shell::{self, Run};

const CHUNK: usize = 64 << 10;
const BY_GOPPA: &str = "goppa decrypt --identity bob.id";
const BY_AGE: &str = "age -d -i bob.id";

pub fn check(full: bool) -> Result<()> {
    let desk = Desk::new()?;
    println!("age {}", desk.age_version()?);
    desk.run("goppa identity --kem mceliece --output carol.id --recipient carol.pem")?;
    desk.make_age_key("x25519", "")?;
    desk.install("bob")?;
    desk.install("carol")?;

    both_ways(&desk)?;
    mixing(&desk)?;
    passphrases(&desk)?;
    fullest_header(&desk)?;
    plugin_failures(&desk)?;
    second_implementation(&desk)?;
    frozen_files(&desk)?;
    constant_memory(&desk, if full { LONG_STREAM } else { 250_000_000 })
}

fn both_ways(desk: &Desk) -> Result<()> {
    for len in [0, 1, CHUNK, 9 * CHUNK + 1] {
        for encrypt in [
            "goppa encrypt --recipient bob.pem",
            "goppa encrypt --recipient carol.pem --recipient bob.pem --armor",
            "age -R bob.txt",
            "age -R carol.txt -R bob.txt --armor",
            "age -e -i bob.id",
        ] {
            exchange(desk, len, encrypt, &[BY_GOPPA, BY_AGE])?;
        }
    }
    for encrypt in [
        "goppa encrypt --recipient bob.pem --recipient carol.pem",
        "age -R bob.txt -R carol.txt",
        "age -e -i carol.id",
    ] {
        let by_carol = ["goppa decrypt --identity carol.id", "age -d -i carol.id"];
        exchange(desk, 100, encrypt, &by_carol)?;
    }
    println!("files go both ways: binary and armoured, with each KEM and with both");
    Ok(())
}

fn mixing(desk: &Desk) -> Result<()> {
    let all = [BY_GOPPA, BY_AGE, "age -d -i pq.id"];
    exchange(desk, 100, "age -R pq.txt -R bob.txt", &all)?;
    exchange(desk, 100, "goppa encrypt -R pq.txt -R bob.txt", &all)?;
    let string = fs::read_to_string(desk.path("pq.txt"))?;
    exchange(
        desk,
        100,
        &format!("goppa encrypt -a -r {string}"),
        &all[2..],
    )?;
    exchange(desk, 100, "age -R x25519.txt", &["age -d -i x25519.id"])?;
    for line in [
        "age -R bob.txt -R x25519.txt -o new plain",
        "age -R x25519.txt -R bob.txt -o new plain",
        "goppa encrypt --recipient bob.pem --recipient x25519.txt --output new plain",
    ] {
        refused(desk, line, "post-quantum")?;
    }
    println!("age's post-quantum recipient mixes with ours, and its X25519 one is refused");
    Ok(())
}

fn passphrases(desk: &Desk) -> Result<()> {
    // age reads a passphrase only from a terminal, which `script` gives it.
    shell::require("script", &["bsdutils"])?;
    fs::write(desk.path("typed"), "example\nexample\n")?;
    let at_terminal = |line| {
        let mut script = desk.command("/usr/bin/script --quiet --return /dev/null --command");
        let typed = File::open(desk.path("typed"))?;
        script.arg(line).env("SHELL", "/bin/sh").stdin(typed).read()
    };
    fs::write(desk.path("passphrase"), "example")?;
    at_terminal("age -p -o locked.id bob.id")?;
    let by_goppa = "goppa decrypt -i locked.id --passphrase-file passphrase";
    exchange(desk, 100, "age -R bob.txt", &[by_goppa])?;

    desk.run("goppa identity -o dave.id --recipient dave.pem --passphrase-file passphrase")?;
    exchange(desk, 100, "goppa encrypt -r dave.pem", &[])?;
    at_terminal("age -d -i dave.id -o opened file")?;
    let is_same = fs::read(desk.path("opened"))? == fs::read(desk.path("plain"))?;
    ensure!(is_same, "age gave other bytes with our encrypted identity");
    println!("identities under a passphrase go both ways");
    Ok(())
}

fn fullest_header(desk: &Desk) -> Result<()> {
    for (start, one) in [
        ("goppa encrypt", " --recipient bob.pem"),
        ("age", " -R bob.txt"),
    ] {
        let to = |count: usize| start.to_owned() + &one.repeat(count);
        exchange(desk, 100, &to(92), &[BY_GOPPA, BY_AGE])?;
    }
    let line = "goppa encrypt --output new plain".to_owned() + &" --recipient bob.pem".repeat(93);
    refused(desk, &line, "92 FrodoKEM")?;
    println!("age opens a file to the most FrodoKEM recipients");
    Ok(())
}

fn plugin_failures(desk: &Desk) -> Result<()> {
    exchange(desk, 100, "age -R bob.txt", &[])?;
    refused(
        desk,
        "age -d -i carol.id -o new file",
        "no identity matched",
    )?;
    let file = fs::read(desk.path("file"))?;
    let tag = b"-> goppa-frodo-v1 ";
    let at = file.windows(tag.len()).position(|bytes| bytes == tag);
    let (head, rest) = file.split_at(at.unwrap_or(0) + tag.len());
    fs::write(desk.path("file"), [head, b"AA ", rest].concat())?;
    refused(desk, "age -d -i bob.id -o new file", "two arguments")?;

    let to_bob = "age -R bob.txt -o new plain";
    let bob = fs::read(desk.path("bob.pem"))?;
    let mut installed = PathBuf::new();
    for entry in desk.path("keys").read_dir()? {
        let path = entry?.path();
        if fs::read(&path)? == bob {
            installed = path;
        }
    }
    fs::copy(desk.path("carol.pem"), &installed)?;
    refused(desk, to_bob, "do not match the recipient string")?;
    fs::remove_file(&installed)?;
    let missing = format!("{}: this recipient is not installed", installed.display());
    refused(desk, to_bob, &missing)?;
    println!("through age, a wrong identity, a bad stanza and a swapped or missing key are named");
    Ok(())
}

fn second_implementation(desk: &Desk) -> Result<()> {
    for name in ["bob", "carol"] {
        same_recipient(desk, &format!("{name}.id"))?;
        let decrypters = ["goppa decrypt --identity", "age -d -i", "stanza decrypt"];
        let decrypters = decrypters.map(|start| format!("{start} {name}.id"));
        for encrypt in [
            format!("stanza encrypt {name}.id"),
            format!("goppa encrypt --recipient {name}.pem"),
        ] {
            exchange(
                desk,
                100,
                &encrypt,
                &decrypters.each_ref().map(String::as_str),
            )?;
        }
    }
    println!("the second implementation derives the same keys, and both stanzas go both ways");
    Ok(())
}

fn frozen_files(desk: &Desk) -> Result<()> {
    for (folder, names) in [
        ("", &["binary.age", "armored.age", "from-go-age.age"][..]),
        ("frodo", &["mixed.age", "from-second-implementation.age"]),
    ] {
        let vectors = shell::root().join("crates/goppa-age/tests/vectors");
        let copy = |name: &str, to: &str| fs::copy(vectors.join(folder).join(name), desk.path(to));
        copy("identity.txt", "frozen.id")?;
        copy("plaintext.txt", "plain")?;
        same_recipient(desk, "frozen.id")?;
        for &name in names {
            copy(name, "file")?;
            opens(desk, "age -d -i frozen.id")?;
            if name != "armored.age" {
                opens(desk, "stanza decrypt frozen.id")?;
            }
        }
    }
    println!("age and the second implementation open the frozen files");
    Ok(())
}

fn constant_memory(desk: &Desk, len: u64) -> Result<()> {
    for (flag, len) in [("", len), (" --armor", len / 5)] {
        let encrypt = format!("goppa encrypt --recipient bob.pem{flag}");
        let [first, second] = memory::peaks(desk, [&encrypt, BY_GOPPA], len)?;
        println!("{len} bytes through `{encrypt}` and back: {first:.1} and {second:.1} MiB");
        ensure!(first.max(second) < LIMIT_MIB, "over {LIMIT_MIB} MiB");
    }
    Ok(())
}

fn same_recipient(desk: &Desk, identity: &str) -> Result<()> {
    let line = format!("goppa recipient --identity {identity} --output again.pem --force");
    let string = desk.command(&line).read()?;
    let file = fs::read_to_string(desk.path("again.pem"))?;
    for (part, ours) in [("recipient-string", string), ("recipient-file", file)] {
        let theirs = desk.command(&format!("stanza {part} {identity}")).read()?;
        ensure!(ours == theirs, "{identity}: the {part} differs");
    }
    Ok(())
}

/// Encrypts `len` bytes from `plain` to `file`, which each of `decrypters` must open.
fn exchange(desk: &Desk, len: usize, encrypt: &str, decrypters: &[&str]) -> Result<()> {
    let plain: Vec<u8> = (0..len).map(|index| (index % 251) as u8).collect();
    fs::write(desk.path("plain"), plain)?;
    fs::write(desk.path("file"), filter(desk, encrypt, "plain")?)?;
    decrypters.iter().try_for_each(|line| opens(desk, line))
}

fn opens(desk: &Desk, decrypt: &str) -> Result<()> {
    let is_same = filter(desk, decrypt, "file")? == fs::read(desk.path("plain"))?;
    ensure!(is_same, "`{decrypt}` gave other bytes");
    Ok(())
}

fn filter(desk: &Desk, line: &str, input: &str) -> Result<Vec<u8>> {
    let input = File::open(desk.path(input))?;
    let output = desk.command(line).stdin(input).output()?;
    let message = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "`{line}` failed: {message}");
    Ok(output.stdout)
}

/// `line` must fail, say `phrase`, and not make the file `new`.
fn refused(desk: &Desk, line: &str, phrase: &str) -> Result<()> {
    let output = desk.command(line).output()?;
    let message = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.code() == Some(1), "`{line}` was not refused");
    ensure!(message.contains(phrase), "no {phrase:?} in: {message}");
    ensure!(!desk.path("new").exists(), "`{line}` left a file");
    Ok(())
}
