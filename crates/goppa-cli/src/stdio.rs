//! Standard input and output.
//!
//! Keys go through duplicates of the descriptors, because `std`'s own buffers are never wiped.

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
};

use crate::failure::{Failure, Result};

/// Whether `path` stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Opens an input, and gives its name for messages.
pub fn open(path: &Path) -> (String, io::Result<File>) {
    if is_standard(path) {
        return ("standard input".to_owned(), unbuffered(io::stdin()));
    }
    let (name, file) = (path.display().to_string(), File::open(path));
    // An identity given in place of its file's name must not be printed.
    let upper = name.to_ascii_uppercase();
    if file.is_err()
        && ["AGE-PLUGIN-GOPPA-1", "AGE-SECRET-KEY-"]
            .iter()
            .any(|kind| upper.contains(kind))
    {
        let advice = io::Error::other("give the name of a file that holds it");
        return ("an identity on the command line".to_owned(), Err(advice));
    }
    (name, file)
}

#[cfg(not(windows))]
pub fn unbuffered(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
pub fn unbuffered(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// Prints a report. Unlike `print!`, it does not panic on a closed pipe or a full disk.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let written = stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush());
    written.map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ReaderLeft,
        _ => Failure::about("standard output", error),
    })
}

pub fn print_json(value: &serde_json::Value) -> Result<()> {
    print(&format!("{value:#}\n"))
}

/// Refuses `-` for both of two inputs, or both of two outputs.
pub fn check_not_both_standard([(first, one), (second, other)]: [(&str, &Path); 2]) -> Result<()> {
    if is_standard(one) && is_standard(other) {
        return Err(Failure::Usage(format!(
            "{first} and {second} cannot both be -; name a file for one"
        )));
    }
    Ok(())
}
