//! The classes `SecretKey` and `PreparedKey`.

use std::ffi::c_int;

use pyo3::{ffi, prelude::*};

use crate::{
    buffer,
    error::{raise, refuse_to_pickle},
    input::Input,
    names,
    public_key::PublicKey,
    secret_bytes::{SecretBytes, SharedSecret},
    set::ParameterSet,
};

/// A secret key: wiped when freed, compared in constant time, and printed as redacted. As a buffer,
/// it is the raw key.
#[pyclass(module = "goppa", frozen, eq)]
#[derive(PartialEq)]
pub struct SecretKey(pub goppa::SecretKey);

#[pymethods]
impl SecretKey {
    /// Copies a raw key, after checking that it is whole.
    #[staticmethod]
    fn from_bytes(
        py: Python<'_>,
        #[pyo3(from_py_with = ParameterSet::from_argument)] set: goppa::ParameterSet,
        #[pyo3(from_py_with = Input::new)] key: Input,
    ) -> PyResult<Self> {
        let key = py.detach(|| goppa::SecretKey::from_bytes(set, key.as_ref()));
        key.map(Self).map_err(raise)
    }

    /// Reads a key file's content, in any format. A raw key needs `set`; any other must agree with it.
    /// An encrypted key needs `passphrase`.
    #[staticmethod]
    #[pyo3(signature = (file, set = None, *, passphrase = None))]
    fn decode(
        py: Python<'_>,
        #[pyo3(from_py_with = Input::key_file)] file: Input,
        set: Option<&Bound<'_, PyAny>>,
        passphrase: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let set = set.map(ParameterSet::from_argument).transpose()?;
        let passphrase = passphrase.map(Input::key_file).transpose()?;
        let key = py.detach(|| match &passphrase {
            Some(words) => {
                goppa::SecretKey::decode_with_passphrase(file.as_ref(), set, words.as_ref())
            }
            None => goppa::SecretKey::decode(file.as_ref(), set),
        });
        key.map(Self).map_err(raise)
    }

    /// The key as a file: "pem", "der", "raw", "botan" or "botan-pem". The default is "pem", or
    /// "raw" for a set that has nothing else. With `passphrase` it is encrypted PKCS#8.
    /// A key that `lacks_seed` needs `allow_seedless`.
    #[pyo3(signature = (format = None, *, allow_seedless = false, passphrase = None))]
    fn encode(
        &self,
        py: Python<'_>,
        format: Option<&str>,
        allow_seedless: bool,
        passphrase: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<SecretBytes> {
        let format = names::format(format, self.0.set())?;
        let (key, passphrase) = (&self.0, passphrase.map(Input::key_file).transpose()?);
        let file = py.detach(|| match (&passphrase, allow_seedless) {
            (None, false) => key.encode(format),
            (None, true) => key.encode_allowing_seedless(format),
            (Some(words), false) => key.encode_encrypted(format, words.as_ref()),
            (Some(words), true) => key.encode_encrypted_allowing_seedless(format, words.as_ref()),
        });
        file.map(SecretBytes::new).map_err(raise)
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

    /// True for a key that came without its seed. A library that rebuilds keys from the seed
    /// would get a pair that anyone can compute.
    #[getter]
    fn lacks_seed(&self) -> bool {
        self.0.lacks_seed()
    }

    /// A copy of the key on another back end.
    fn with_backend(&self, backend: &str) -> PyResult<Self> {
        let key = self.0.clone().with_backend(names::backend(backend)?);
        key.map(Self).map_err(raise)
    }

    /// Recovers the shared secret in `ciphertext`. A well-formed ciphertext that does not decode
    /// yields a pseudorandom secret, not an exception.
    fn decapsulate(
        &self,
        py: Python<'_>,
        #[pyo3(from_py_with = Input::new)] ciphertext: Input,
    ) -> PyResult<Py<SharedSecret>> {
        let shared = py.detach(|| self.0.decapsulate(ciphertext.as_ref()));
        SharedSecret::new(py, shared.map_err(raise)?)
    }

    /// Does once the work that all of this key's decapsulations share.
    fn prepare(&self, py: Python<'_>) -> PreparedKey {
        PreparedKey(py.detach(|| self.0.prepare()))
    }

    /// Rebuilds the public key.
    fn public_key(&self, py: Python<'_>) -> PyResult<PublicKey> {
        let key = py.detach(|| self.0.public_key());
        key.map(PublicKey).map_err(raise)
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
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
        unsafe { buffer::export(this.as_any(), this.get().0.as_bytes(), view, flags) }
    }
}

/// A secret key that `SecretKey.prepare` has readied for repeated use. It cannot be read or saved.
#[pyclass(module = "goppa", frozen)]
pub struct PreparedKey(pub goppa::PreparedKey);

#[pymethods]
impl PreparedKey {
    /// The key's parameter set.
    #[getter]
    fn set(&self) -> ParameterSet {
        ParameterSet(self.0.set())
    }

    /// The back end that the key was prepared for.
    #[getter]
    fn backend(&self) -> &'static str {
        self.0.backend().name()
    }

    /// Gives the same result as `SecretKey.decapsulate`, sooner.
    fn decapsulate(
        &self,
        py: Python<'_>,
        #[pyo3(from_py_with = Input::new)] ciphertext: Input,
    ) -> PyResult<Py<SharedSecret>> {
        let shared = py.detach(|| self.0.decapsulate(ciphertext.as_ref()));
        SharedSecret::new(py, shared.map_err(raise)?)
    }

    /// Decapsulates each of at most 2^20 ciphertexts, or 256 MiB. A malformed one fails them all.
    fn decapsulate_batch(
        &self,
        py: Python<'_>,
        ciphertexts: &Bound<'_, PyAny>,
    ) -> PyResult<Vec<Py<SharedSecret>>> {
        // The crate is bound to refuse one item too many, or one of the wrong length, so reading
        // stops there even if the iterable is endless.
        let len = self.0.set().ciphertext_len();
        let most = self.0.set().max_batch_len();
        let mut inputs = Vec::new();
        for item in ciphertexts.try_iter()?.take(most + 1) {
            let input = Input::new(&item?)?;
            let fits = input.as_ref().len() == len;
            inputs.push(input);
            if !fits {
                break;
            }
        }
        let batch = py.detach(|| self.0.decapsulate_batch(&inputs));
        let batch = batch.map_err(raise)?.into_iter();
        batch.map(|shared| SharedSecret::new(py, shared)).collect()
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(refuse_to_pickle())
    }
}
