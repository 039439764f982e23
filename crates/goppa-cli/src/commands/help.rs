//! `goppa completions` and `goppa manual`, both made from the command line's definition.

use std::fs;

use clap::CommandFactory;
use clap_mangen::Man;
use goppa::key_file::Format;

use crate::{
    args::{Command, Completions, Manual},
    failure::{Failure, Result},
    output::{self, Access, Output},
    shown, stdio,
};

pub fn completions(args: &Completions) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Command::command(), "goppa", &mut script);
    stdio::print(&String::from_utf8_lossy(&script))
}

pub fn manual(args: &Manual) -> Result<()> {
    let blame = |error| Failure::about(shown::argument(&args.output), error);
    fs::create_dir_all(&args.output).map_err(blame)?;
    let mut goppa = Command::command().disable_help_subcommand(true);
    goppa.build();
    for command in goppa.get_subcommands().chain([&goppa]) {
        let (page, mut text) = (Man::new(command.clone()), Vec::new());
        page.render(&mut text).map_err(blame)?;
        let file = Output::new(
            &args.output.join(page.get_filename()),
            Format::Pem,
            Access::Public,
            true,
        )?;
        output::write_all(&[(file, &[&text])])?;
    }
    Ok(())
}
