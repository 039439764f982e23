//! Encrypting and decrypting between Python's file objects. The GIL is held only while they run.

use std::io::{self, Read, Write};

use goppa_age::Format;
use pyo3::{exceptions::PyValueError, prelude::*, types::PyBytes};

use super::{Identity, Recipient};
use crate::{buffer, error::raise_age};

#[pyfunction]
pub fn encrypt_stream(
    py: Python<'_>,
    recipients: Vec<Py<Recipient>>,
    source: Py<PyAny>,
    target: Py<PyAny>,
    armor: bool,
) -> PyResult<()> {
    let recipients = recipients.iter().map(|recipient| &recipient.get().0);
    let format = if armor { Format::Armor } else { Format::Binary };
    py.detach(|| goppa_age::encrypt(recipients, format, File(&source), File(&target)))
        .map_err(raise_age)
}

#[pyfunction]
pub fn decrypt_stream(
    py: Python<'_>,
    identities: Vec<Py<Identity>>,
    source: Py<PyAny>,
    target: Py<PyAny>,
) -> PyResult<()> {
    let identities = identities.iter().map(|identity| &identity.get().0);
    py.detach(|| goppa_age::decrypt(identities, File(&source), File(&target)))
        .map_err(raise_age)
}

/// A blocking binary file object.
struct File<'a>(&'a Py<PyAny>);

impl File<'_> {
    /// An exception travels inside the error, and comes out again as itself.
    fn call<T>(&self, call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> io::Result<T> {
        Python::attach(|py| {
            // Files written in C run no bytecode, so nothing else would notice Ctrl-C.
            py.check_signals()?;
            call(self.0.bind(py))
        })
        .map_err(io::Error::other)
    }
}

impl Read for File<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.call(|file| {
            buffer::with_bytes(&file.call_method1("read", (into.len(),))?, |bytes| {
                let too_much = || PyValueError::new_err("read() gave more than was asked");
                let into = into.get_mut(..bytes.len()).ok_or_else(too_much)?;
                into.copy_from_slice(bytes);
                Ok(bytes.len())
            })
        })
    }
}

impl Write for File<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.call(|file| {
            let count = file.call_method1("write", (PyBytes::new(file.py(), bytes),))?;
            match count.extract()? {
                count if count <= bytes.len() => Ok(count),
                _ => Err(PyValueError::new_err("write() took more than was given")),
            }
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.call(|file| file.call_method0("flush").map(drop))
    }
}
