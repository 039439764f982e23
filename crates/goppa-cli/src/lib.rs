//! The commands `goppa` and `age-plugin-goppa`.
//!
//! **Internal.** The commands are stable, and this library is not.

#![forbid(unsafe_code)]

mod args;
mod commands;
mod failure;
mod input;
mod key_directory;
mod output;
mod passphrase;
mod plugin;
mod roles;
mod shown;
mod source;
mod stdio;

use std::{env, process::ExitCode};

use clap::Parser;
use goppa::Backend;

use args::Command;
use commands::{convert, encryption, exchange, help, identities, inspect, kat, keys, sets, timing};
use failure::{Failure, Result};
#[cfg(unix)]
pub use stdio::note_closed_descriptors;

/// All of `goppa`.
pub fn goppa_main() -> ExitCode {
    exit_code(run(arguments()))
}

/// All of `age-plugin-goppa`.
pub fn plugin_main() -> ExitCode {
    let args = arguments();
    exit_code(chosen_backend().and_then(|backend| plugin::run(&args, backend)))
}

fn arguments<T: Parser>() -> T {
    T::try_parse().unwrap_or_else(|error| shown::usage_error(error).exit())
}

/// The standard library seeds each hash map from the system's generator, and panics if that fails.
/// So this comes before any dependency that makes one.
fn check_hash_maps_work() -> Result<()> {
    let drawn = getrandom::u32().map(drop);
    drawn.map_err(|error| Failure::about("the system's random generator failed", error))
}

fn exit_code(result: Result<()>) -> ExitCode {
    result.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn run(mut command: Command) -> Result<()> {
    let backend = chosen_backend()?;
    roles::settle(&mut command)?;
    if command.prints_json() {
        check_hash_maps_work()?;
    }
    match command {
        Command::Demo(args) => timing::demo(&args, backend),
        Command::Sets(args) => sets::list(&args),
        Command::Keygen(args) => keys::keygen(&args, backend),
        Command::Encap(args) => exchange::encap(&args, backend),
        Command::Decap(args) => exchange::decap(&args, backend),
        Command::Pubkey(args) => keys::pubkey(&args, backend),
        Command::Expand(args) => keys::expand(&args, backend),
        Command::Inspect(args) => inspect::inspect(&args, backend),
        Command::Convert(args) => convert::convert(&args),
        Command::Kat(args) => kat::print_records(&args, backend),
        Command::Bench(args) => timing::bench(&args, backend),
        Command::Identity(args) => identities::identity(&args, backend),
        Command::Recipient(args) => identities::recipient(&args, backend),
        Command::Encrypt(args) => encryption::encrypt(&args, backend),
        Command::Decrypt(args) => encryption::decrypt(&args, backend),
        Command::Completions(args) => help::completions(&args),
        Command::Manual(args) => help::manual(&args),
    }
}

fn chosen_backend() -> Result<Backend> {
    let Some(name) = env::var_os("GOPPA_BACKEND").filter(|name| !name.is_empty()) else {
        return Ok(Backend::best());
    };
    let shown = shown::argument(&name);
    let describe = |error: goppa::Error| format!("GOPPA_BACKEND={shown}: {error}");
    let backend: Backend = name
        .to_string_lossy()
        .parse()
        .map_err(|error| Failure::Usage(describe(error)))?;
    if !backend.is_available() {
        return Err(Failure::Run(describe(goppa::Error::BackendUnavailable(
            backend,
        ))));
    }
    Ok(backend)
}
