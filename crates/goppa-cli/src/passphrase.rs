//! A secret key's passphrase: from a file, or typed at the terminal without echo.

use std::{
    io::{self, IsTerminal},
    path::Path,
};

use goppa::key_file::Format;
use goppa_base::text::{self, is, is_marker};
use zeroize::Zeroizing;

use crate::{
    failure::{Failure, Result},
    input::Input,
};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Passphrase(Zeroizing<Vec<u8>>);

impl Passphrase {
    /// The one line in the file at `path`, if there is a path.
    pub fn from_file(path: Option<&Path>) -> Result<Option<Self>> {
        let Some(path) = path else { return Ok(None) };
        let input = Input::read(path)?;
        let bytes = match input.as_bytes().split_at_checked(BYTE_ORDER_MARK.len()) {
            Some((start, rest)) if is_marker(start, BYTE_ORDER_MARK) => rest,
            _ => input.as_bytes(),
        };
        // Guessing at either of these could lock a key under a passphrase that nobody meant.
        if !text::all(bytes, |byte| !is(byte, 0)).declassify() {
            return Err(input.blame("the passphrase is UTF-16 or binary; save it as UTF-8"));
        }
        let mut lines = text::lines(bytes).filter(|line| !line.is_empty());
        match (lines.next(), lines.next()) {
            (line, None) => Ok(Some(Self(line.unwrap_or_default().to_vec().into()))),
            _ => Err(input.blame("a passphrase is one line, and this file has more")),
        }
    }

    /// Asks for the passphrase of the key in the file `name`.
    pub fn ask(name: &str) -> Result<Self> {
        Self::typed(&format!("Passphrase for {name}: ")).map_err(|error| {
            let advice = "hint: give it with --passphrase-file";
            let cause = format!("the key is encrypted, and its passphrase is needed: {error}");
            Failure::about(name, format!("{cause}\n{advice}"))
        })
    }

    /// Asks twice for a new one. `option` is the other way to give it.
    pub fn ask_new(option: &str) -> Result<Self> {
        let ask = |prompt| {
            Self::typed(prompt).map_err(|error| {
                Failure::Run(format!(
                    "a new passphrase is needed: {error}\nhint: give it with {option}"
                ))
            })
        };
        let (first, second) = (ask("New passphrase: ")?, ask("The same again: ")?);
        match goppa_arch::ct::equal(&first.0, &second.0) {
            true => Ok(first),
            false => Err(Failure::Run("the two passphrases differ".into())),
        }
    }

    /// Refuses the format that has no room for one. `way_out` ends the advice.
    pub fn check_fits(format: Format, way_out: &str) -> Result<()> {
        match format {
            Format::Raw => Err(Failure::Usage(format!(
                "a raw key cannot have a passphrase\nhint: write PEM or DER, {way_out}"
            ))),
            _ => Ok(()),
        }
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// A script whose streams are all redirected must fail, and not wait for a person.
    fn typed(prompt: &str) -> io::Result<Self> {
        if !io::stdin().is_terminal() && !io::stderr().is_terminal() {
            return Err(io::Error::other("there is no terminal to ask at"));
        }
        read_unseen(prompt).map(Self)
    }
}

/// The crates for this grow a string as it is typed, which leaves its start in freed memory.
#[cfg(unix)]
fn read_unseen(prompt: &str) -> io::Result<Zeroizing<Vec<u8>>> {
    use std::{
        fs::File,
        io::{Read, Write},
    };

    use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex};

    /// More than a terminal takes in one line.
    const ROOM: usize = 8 << 10;

    let mut terminal = File::options().read(true).write(true).open("/dev/tty")?;
    let before = termios::tcgetattr(&terminal)?;
    let (mut unseen, interrupt) = (
        before.clone(),
        before.special_codes[SpecialCodeIndex::VINTR],
    );
    // Ctrl-C ends the line in place of the command, so that the echo can be put back first.
    unseen.local_modes -= LocalModes::ECHO | LocalModes::ECHONL | LocalModes::ISIG;
    unseen.local_modes |= LocalModes::ICANON;
    unseen.special_codes[SpecialCodeIndex::VEOL] = interrupt;
    termios::tcsetattr(&terminal, OptionalActions::Flush, &unseen)?;

    let mut line = Zeroizing::new(vec![0; ROOM]);
    let prompted = terminal.write_all(prompt.as_bytes());
    let len = prompted.and_then(|()| terminal.read(&mut line));
    termios::tcsetattr(&terminal, OptionalActions::Now, &before)?;
    terminal.write_all(b"\n")?;
    line.truncate(len?);
    match line.pop() {
        Some(b'\n') => return Ok(line),
        Some(last) if last == interrupt => {
            drop(line);
            signal_hook::low_level::raise(signal_hook::consts::SIGINT)?;
        }
        _ => {}
    }
    Err(io::Error::other("none was entered"))
}

#[cfg(windows)]
fn read_unseen(prompt: &str) -> io::Result<Zeroizing<Vec<u8>>> {
    rpassword::prompt_password(prompt).map(|line| line.into_bytes().into())
}
