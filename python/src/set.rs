//! The class `ParameterSet`, and key generation.

use pyo3::{
    exceptions::PyTypeError,
    prelude::*,
    types::{PyString, PyType},
};

use crate::{error::raise, input::Input, names, public_key::PublicKey, secret_key::SecretKey};

/// A parameter set, such as "mceliece6688128f", "Classic-McEliece-6688128f" or "FrodoKEM-976-AES",
/// in any letter case. An eFrodoKEM key is for fewer than 256 ciphertexts in its life.
#[pyclass(module = "goppa", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub struct ParameterSet(pub goppa::ParameterSet);

#[pymethods]
impl ParameterSet {
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        name.parse().map(Self).map_err(raise)
    }

    /// Every set that this version knows.
    #[staticmethod]
    fn all() -> Vec<Self> {
        goppa::ParameterSet::ALL.iter().copied().map(Self).collect()
    }

    /// The name in the specification.
    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    /// The length of a raw public key, in bytes.
    #[getter]
    fn public_key_len(&self) -> usize {
        self.0.public_key_len()
    }

    /// The length of a raw secret key, in bytes.
    #[getter]
    fn secret_key_len(&self) -> usize {
        self.0.secret_key_len()
    }

    /// The length of a ciphertext, in bytes.
    #[getter]
    fn ciphertext_len(&self) -> usize {
        self.0.ciphertext_len()
    }

    /// The length of a shared secret, in bytes.
    #[getter]
    fn shared_secret_len(&self) -> usize {
        self.0.shared_secret_len()
    }

    /// The length of the seed from which a key pair follows, in bytes.
    #[getter]
    fn seed_len(&self) -> usize {
        self.0.seed_len()
    }

    /// Returns a new public key and its secret key, from the operating system's generator.
    #[pyo3(signature = (*, backend = None))]
    fn generate(&self, py: Python<'_>, backend: Option<&str>) -> PyResult<(PublicKey, SecretKey)> {
        let kem = self.kem(backend)?;
        let (public, secret) = py.detach(|| kem.generate()).map_err(raise)?;
        Ok((PublicKey(public), SecretKey(secret)))
    }

    /// Returns the key pair that follows from `seed`, which must be as secret and as random as a key.
    #[pyo3(signature = (seed, *, backend = None))]
    fn generate_from_seed(
        &self,
        py: Python<'_>,
        #[pyo3(from_py_with = Input::new)] seed: Input,
        backend: Option<&str>,
    ) -> PyResult<(PublicKey, SecretKey)> {
        let kem = self.kem(backend)?;
        let pair = py.detach(|| kem.generate_from_seed(seed.as_ref()));
        let (public, secret) = pair.map_err(raise)?;
        Ok((PublicKey(public), SecretKey(secret)))
    }

    fn __str__(&self) -> &'static str {
        self.0.name()
    }

    fn __repr__(&self) -> String {
        format!("ParameterSet('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (&'static str,)) {
        (py.get_type::<Self>(), (self.0.name(),))
    }
}

impl ParameterSet {
    /// Reads an argument that is a set or a set's name.
    pub fn from_argument(object: &Bound<'_, PyAny>) -> PyResult<goppa::ParameterSet> {
        if let Ok(set) = object.cast::<Self>() {
            Ok(set.get().0)
        } else if let Ok(name) = object.cast::<PyString>() {
            name.to_str()?.parse().map_err(raise)
        } else {
            Err(PyTypeError::new_err(format!(
                "a ParameterSet or its name is required, not '{}'",
                object.get_type().name()?
            )))
        }
    }

    fn kem(&self, backend: Option<&str>) -> PyResult<goppa::Kem> {
        match backend {
            Some(name) => self.0.with_backend(names::backend(name)?).map_err(raise),
            None => Ok(self.0.into()),
        }
    }
}
