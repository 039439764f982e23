//! The classes `Identity` and `Recipient`.

use pyo3::{prelude::*, types::PyTuple};

use crate::{
    error::{raise_age, refuse_to_pickle},
    input::Input,
    secret_bytes::SecretBytes,
};

/// The secret that opens files. It is wiped when freed, and prints as redacted.
#[pyclass(module = "goppa.age", frozen)]
pub struct Identity(pub goppa_age::Identity);

#[pymethods]
impl Identity {
    /// A new identity from the operating system's generator, for "frodokem" or "mceliece".
    #[staticmethod]
    #[pyo3(signature = (*, kem = "frodokem"))]
    fn generate(py: Python<'_>, kem: &str) -> PyResult<Self> {
        let kem = kem.parse().map_err(raise_age)?;
        let identity = py.detach(|| goppa_age::Identity::generate_for(kem));
        identity.map(Self).map_err(raise_age)
    }

    /// Reads the content of an identity file that holds exactly one identity of ours.
    #[staticmethod]
    fn decode(
        py: Python<'_>,
        #[pyo3(from_py_with = Input::key_file)] file: Input,
    ) -> PyResult<Self> {
        let identity = py.detach(|| goppa_age::Identity::decode(file.as_ref()));
        identity.map(Self).map_err(raise_age)
    }

    /// Reads all our identities in a file's content, which has 1 to 256.
    #[staticmethod]
    fn decode_all(
        py: Python<'_>,
        #[pyo3(from_py_with = Input::key_file)] file: Input,
    ) -> PyResult<Vec<Self>> {
        let all = py.detach(|| goppa_age::Identity::decode_all(file.as_ref()));
        Ok(all.map_err(raise_age)?.into_iter().map(Self).collect())
    }

    /// The identity file: one line, AGE-PLUGIN-GOPPA-1...
    fn encode(&self) -> SecretBytes {
        SecretBytes::new(self.0.encode())
    }

    /// The KEM that this identity has beside X-Wing.
    #[getter]
    fn kem(&self) -> &'static str {
        self.0.kem().name()
    }

    /// Generates the recipient whose files this identity opens.
    fn recipient(&self, py: Python<'_>) -> PyResult<Recipient> {
        let recipient = py.detach(|| self.0.recipient());
        recipient.map(Recipient).map_err(raise_age)
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(refuse_to_pickle())
    }
}

/// The public half of an identity. As a `str`, it is the recipient string, age1goppa1...
#[pyclass(module = "goppa.age", frozen, eq)]
#[derive(PartialEq)]
pub struct Recipient(pub goppa_age::Recipient);

#[pymethods]
impl Recipient {
    /// Reads a recipient file's content.
    #[staticmethod]
    fn decode(
        py: Python<'_>,
        #[pyo3(from_py_with = Input::key_file)] file: Input,
    ) -> PyResult<Self> {
        let recipient = py.detach(|| goppa_age::Recipient::decode(file.as_ref()));
        recipient.map(Self).map_err(raise_age)
    }

    /// The recipient file, which is PEM.
    fn encode(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| self.0.encode())
    }

    /// The KEM that this recipient has beside X-Wing.
    #[getter]
    fn kem(&self) -> &'static str {
        self.0.kem().name()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let decode = py.get_type::<Self>().getattr("decode")?;
        (decode, (self.encode(py),)).into_pyobject(py)
    }
}
