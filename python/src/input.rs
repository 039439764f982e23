//! Arguments that are read while other Python threads run.

use pyo3::{
    prelude::*,
    pybacked::{PyBackedBytes, PyBackedStr},
    types::{PyBytes, PyString},
};
use zeroize::Zeroizing;

use crate::buffer;

/// A buffer's bytes, in a form that no thread can change.
pub enum Input {
    Bytes(PyBackedBytes),
    Text(PyBackedStr),
    Snapshot(Zeroizing<Vec<u8>>),
}

impl Input {
    pub fn new(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        match object.cast::<PyBytes>() {
            Ok(bytes) => Ok(Self::Bytes(bytes.clone().into())),
            Err(_) => buffer::snapshot(object).map(Self::Snapshot),
        }
    }

    /// Also takes text, since PEM or a passphrase is often held as `str`.
    pub fn key_file(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        match object.cast::<PyString>() {
            Ok(text) => text.extract().map(Self::Text),
            Err(_) => Self::new(object),
        }
    }
}

impl AsRef<[u8]> for Input {
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Text(text) => text.as_bytes(),
            Self::Snapshot(bytes) => bytes,
        }
    }
}
