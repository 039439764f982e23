//! The class `PublicKey`.

use std::ffi::c_int;

use pyo3::{ffi, prelude::*, types::PyTuple};

use crate::{
    buffer,
    error::{LengthError, raise},
    input::Input,
    names,
    secret_bytes::SharedSecret,
    set::ParameterSet,
};

/// A well-formed public key. As a buffer, it is the raw key.
#[pyclass(module = "goppa", frozen, eq)]
#[derive(PartialEq)]
pub struct PublicKey(pub goppa::PublicKey<'static>);

#[pymethods]
impl PublicKey {
    /// Copies a raw key, after checking its length, its padding and that it is not blank.
    #[staticmethod]
    fn from_bytes(
        #[pyo3(from_py_with = ParameterSet::from_argument)] set: goppa::ParameterSet,
        key: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let copy = |key: &[u8]| goppa::PublicKey::from_bytes(set, key).map_err(raise);
        buffer::with_bytes(key, copy).map(Self)
    }

    /// Reads a key file's content, in any format. A raw key needs `set`; any other must agree with it.
    /// The key may stand in an X.509 certificate, which is not verified.
    #[staticmethod]
    #[pyo3(signature = (file, set = None))]
    fn decode(
        py: Python<'_>,
        #[pyo3(from_py_with = Input::key_file)] file: Input,
        set: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let set = set.map(ParameterSet::from_argument).transpose()?;
        let key = py.detach(|| goppa::PublicKey::decode(file.as_ref(), set));
        key.map(Self).map_err(raise)
    }

    /// The key as a file: "pem", "der", "raw", "botan" or "botan-pem". The default is "pem", or
    /// "raw" for a set that has nothing else.
    #[pyo3(signature = (format = None))]
    fn encode(&self, py: Python<'_>, format: Option<&str>) -> PyResult<Vec<u8>> {
        let format = names::format(format, self.0.set())?;
        py.detach(|| self.0.encode(format)).map_err(raise)
    }

    /// The key's parameter set.
    #[getter]
    fn set(&self) -> ParameterSet {
        ParameterSet(self.0.set())
    }

    /// The back end that the key's operations run on.
    #[getter]
    fn backend(&self) -> &'static str {
        self.0.backend().name()
    }

    /// A copy of the key on another back end.
    fn with_backend(&self, backend: &str) -> PyResult<Self> {
        let key = self.0.clone().with_backend(names::backend(backend)?);
        key.map(Self).map_err(raise)
    }

    /// The same key, with the work that all encapsulations to it share already done. Only FrodoKEM
    /// gains, for up to 3.6 MB.
    fn prepare(&self, py: Python<'_>) -> Self {
        Self(py.detach(|| self.0.prepare()))
    }

    /// Returns a ciphertext and the shared secret that it carries.
    fn encapsulate(&self, py: Python<'_>) -> PyResult<(Vec<u8>, Py<SharedSecret>)> {
        let (ciphertext, shared) = py.detach(|| self.0.encapsulate()).map_err(raise)?;
        Ok((ciphertext, SharedSecret::new(py, shared)?))
    }

    /// Returns `count` encapsulations, at most 2^20 or 256 MiB, sooner than single calls would.
    fn encapsulate_batch(
        &self,
        py: Python<'_>,
        count: isize,
    ) -> PyResult<Vec<(Vec<u8>, Py<SharedSecret>)>> {
        let count = usize::try_from(count)
            .map_err(|_| LengthError::new_err("a batch cannot have a negative count"))?;
        let batch = py.detach(|| self.0.encapsulate_batch(count));
        let batch = batch.map_err(raise)?.into_iter();
        batch
            .map(|(ciphertext, shared)| Ok((ciphertext, SharedSecret::new(py, shared)?)))
            .collect()
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let from_bytes = py.get_type::<Self>().getattr("from_bytes")?;
        (from_bytes, (self.set(), self.0.as_bytes())).into_pyobject(py)
    }

    unsafe fn __getbuffer__(
        this: Bound<'_, Self>,
        view: *mut ffi::Py_buffer,
        flags: c_int,
    ) -> PyResult<()> {
        // SAFETY: `view` is Python's, and the class is frozen.
        unsafe { buffer::export(this.as_any(), this.get().0.as_bytes(), view, flags) }
    }
}
