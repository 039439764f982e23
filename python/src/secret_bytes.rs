//! Secrets that Python may read: shared secrets, and secret keys as files.

use std::ffi::c_int;

use goppa_arch::ct;
use pyo3::{IntoPyObjectExt, ffi, prelude::*};

use crate::{buffer, error::refuse_to_pickle};

/// A read-only buffer that is wiped when freed, compares with any buffer in constant time, and
/// prints as redacted. `bytes(secret)` makes a copy that does none of these.
#[pyclass(module = "goppa", frozen, subclass)]
pub struct SecretBytes(Box<dyn AsRef<[u8]> + Send + Sync>);

impl SecretBytes {
    pub fn new(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self(Box::new(bytes))
    }

    fn as_bytes(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

#[pymethods]
impl SecretBytes {
    fn __len__(&self) -> usize {
        self.as_bytes().len()
    }

    fn __eq__(&self, py: Python<'_>, other: &Bound<'_, PyAny>) -> PyResult<Py<PyAny>> {
        match buffer::with_bytes(other, |other| Ok(ct::equal(self.as_bytes(), other))) {
            Ok(equal) => equal.into_py_any(py),
            Err(_) => Ok(py.NotImplemented()),
        }
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        Ok(format!("{}(<redacted>)", this.get_type().name()?))
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(refuse_to_pickle())
    }

    unsafe fn __getbuffer__(
        this: Bound<'_, Self>,
        view: *mut ffi::Py_buffer,
        flags: c_int,
    ) -> PyResult<()> {
        // SAFETY: `view` is Python's, and the class is frozen.
        unsafe { buffer::export(this.as_any(), this.get().as_bytes(), view, flags) }
    }
}

/// The secret that a key exchange gives both sides.
#[pyclass(module = "goppa", frozen, extends = SecretBytes)]
pub struct SharedSecret;

impl SharedSecret {
    pub fn new(py: Python<'_>, secret: goppa::SharedSecret) -> PyResult<Py<Self>> {
        let base = PyClassInitializer::from(SecretBytes(Box::new(secret)));
        Py::new(py, base.add_subclass(Self))
    }
}
