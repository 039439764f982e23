//! Raw bytes on inherited file descriptors, with no buffer that could keep a secret.

use std::{
    ffi::c_int,
    fmt::Display,
    fs::File,
    io::{ErrorKind, IsTerminal, Read, Seek, Write},
    mem::ManuallyDrop,
    os::fd::{AsRawFd, FromRawFd, RawFd},
};

use goppa::Item;
use zeroize::Zeroizing;

pub struct Descriptor {
    file: ManuallyDrop<File>,
    item: Item,
}

impl Descriptor {
    pub fn input(number: RawFd, item: Item) -> Result<Self, String> {
        Self::inherit(number, item, libc::O_RDONLY, '<')
    }

    pub fn output(number: RawFd, item: Item) -> Result<Self, String> {
        Self::inherit(number, item, libc::O_WRONLY, '>')
    }

    fn inherit(number: RawFd, item: Item, access: c_int, arrow: char) -> Result<Self, String> {
        let advice = |problem: &str| {
            format!("descriptor {number} {problem}; add {number}{arrow}FILE for the {item}")
        };
        // SAFETY: `F_GETFL` touches no memory, and only fails on a closed descriptor.
        let flags = unsafe { libc::fcntl(number, libc::F_GETFL) };
        if flags < 0 {
            return Err(advice("is not open"));
        }
        if ![access, libc::O_RDWR].contains(&(flags & libc::O_ACCMODE)) {
            return Err(advice("is open in the wrong direction"));
        }
        // SAFETY: it is open, and this program never closes it.
        let file = ManuallyDrop::new(unsafe { File::from_raw_fd(number) });
        if file.is_terminal() {
            return Err(advice("is a terminal"));
        }
        Ok(Self { file, item })
    }

    /// Reads `len` bytes, and leaves whatever follows them to the next program.
    pub fn read(&self, len: usize) -> Result<Zeroizing<Vec<u8>>, String> {
        let mut bytes = Zeroizing::new(vec![0; len]);
        match (&*self.file).read_exact(&mut bytes) {
            Ok(()) => Ok(bytes),
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                Err(self.about(format!("shorter than this set's {len} bytes")))
            }
            Err(error) => Err(self.about(error)),
        }
    }

    /// Likewise, but refuses a file that goes on: the start of a PEM file or of a larger set's key
    /// would pass for a key, and give wrong secrets in silence.
    pub fn read_key(&self, len: usize) -> Result<Zeroizing<Vec<u8>>, String> {
        let bytes = self.read(len)?;
        let mut file = &*self.file;
        if let (Ok(metadata), Ok(position)) = (file.metadata(), file.stream_position())
            && metadata.len() > position
        {
            return Err(self.about(format!(
                "longer than this set's {len} bytes, so it is of another set or not a raw key"
            )));
        }
        Ok(bytes)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), String> {
        (&*self.file)
            .write_all(bytes)
            .map_err(|error| self.about(error))
    }

    fn about(&self, problem: impl Display) -> String {
        let number = self.file.as_raw_fd();
        format!("the {} on descriptor {number}: {problem}", self.item)
    }
}
