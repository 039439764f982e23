//! Back ends and key formats, which Python names with strings.

use goppa::{Backend, ParameterSet, key_file::Format};
use pyo3::prelude::*;

use crate::error::{UnknownNameError, raise};

/// The names of the back ends that this CPU runs. The first is the fastest, and the default.
#[pyfunction]
pub fn backends() -> Vec<&'static str> {
    let mut backends = Backend::ALL.to_vec();
    backends.retain(|backend| backend.is_available());
    backends.sort_by_key(|&backend| backend != Backend::best());
    backends.into_iter().map(Backend::name).collect()
}

pub fn backend(name: &str) -> PyResult<Backend> {
    name.parse().map_err(raise)
}

pub fn format(name: Option<&str>, set: ParameterSet) -> PyResult<Format> {
    let Some(name) = name else {
        return Ok(Format::default_for(set));
    };
    Format::named(name).ok_or_else(|| {
        UnknownNameError::new_err(
            "unknown key format; the names are pem, der, raw, botan, botan-pem",
        )
    })
}
