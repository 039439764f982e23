//! libmceliece's sixty commands in one program, which acts on the name that it is called by.

#[cfg(unix)]
mod command;
#[cfg(unix)]
mod descriptor;

use std::{
    io::{self, Write},
    process::ExitCode,
};

#[cfg(unix)]
fn main() -> ExitCode {
    let mut arguments = std::env::args_os();
    let path = std::path::PathBuf::from(arguments.next().unwrap_or_default());
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Some((set, command)) = command::parse(&name) else {
        return fail(
            2,
            "run this through a link named like mceliece6960119-keypair, -enc or -dec",
        );
    };
    if arguments.next().is_some() {
        return fail(2, &format!("usage: {name} {}", command.redirections));
    }
    match (command.run)(set) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => fail(1, &format!("{name}: {error}")),
    }
}

#[cfg(not(unix))]
fn main() -> ExitCode {
    fail(
        1,
        "these commands need Unix's file descriptors; use the goppa command",
    )
}

fn fail(status: u8, message: &str) -> ExitCode {
    let _ = writeln!(io::stderr(), "{message}");
    ExitCode::from(status)
}
