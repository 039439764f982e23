//! The buffer protocol in both directions.

use std::{ffi::c_int, slice};

use goppa::key_file::MAX_LEN;
use pyo3::{ffi, prelude::*};
use zeroize::Zeroizing;

use crate::error::LengthError;

/// Lends `read` the bytes of a buffer of any item type and layout: those of `bytes(object)`.
///
/// `read` must keep the GIL, which is what holds a mutable buffer still. PyO3's own buffer type
/// would refuse items that are not bytes.
pub fn with_bytes<T>(
    object: &Bound<'_, PyAny>,
    read: impl FnOnce(&[u8]) -> PyResult<T>,
) -> PyResult<T> {
    // The bytes may be secret. Copying or comparing them fills the registers, and little stack.
    goppa_arch::guarded::<1024, _>(|| lend(object, read))
}

fn lend<T>(object: &Bound<'_, PyAny>, read: impl FnOnce(&[u8]) -> PyResult<T>) -> PyResult<T> {
    let py = object.py();
    let mut view = ffi::Py_buffer::new();
    // SAFETY: `object` is alive, the thread is attached, and `view` stays put until its release.
    let status = unsafe { ffi::PyObject_GetBuffer(object.as_ptr(), &mut view, ffi::PyBUF_FULL_RO) };
    check(py, status)?;
    let held = Held(&mut view);
    let (view, len) = (&*held.0, held.0.len as usize);

    // Nothing that we read is longer than a key file, so a huge mapping is never touched.
    if len > MAX_LEN {
        return Err(LengthError::new_err(format!(
            "the input has {len} bytes, and no key or ciphertext has over {MAX_LEN}"
        )));
    }
    // An empty buffer's address may be null.
    if len == 0 {
        return read(&[]);
    }
    // SAFETY: `view` is held.
    if unsafe { ffi::PyBuffer_IsContiguous(view, b'C' as _) } == 1 {
        // SAFETY: the view pins `len` bytes at `buf`, and no Python code runs while they are lent.
        // Native code that writes to them without the GIL would race with any reader.
        return read(unsafe { slice::from_raw_parts(view.buf.cast(), len) });
    }
    let mut gathered = Zeroizing::new(vec![0; len]);
    let target = gathered.as_mut_ptr().cast();
    // SAFETY: `view` is held, and `target` has room for its `len` bytes.
    let status = unsafe { ffi::PyBuffer_ToContiguous(target, view, view.len, b'C' as _) };
    check(py, status)?;
    read(&gathered)
}

/// A view that Python has filled.
struct Held<'a>(&'a mut ffi::Py_buffer);

impl Drop for Held<'_> {
    fn drop(&mut self) {
        // SAFETY: this is the view's one release, and `lend` is still attached.
        unsafe { ffi::PyBuffer_Release(self.0) };
    }
}

/// Answers `__getbuffer__` with a read-only view of `bytes`, which keeps `owner` alive.
///
/// # Safety
///
/// `view` is the pointer that Python passed, and `bytes` neither move nor change while `owner` lives.
pub unsafe fn export(
    owner: &Bound<'_, PyAny>,
    bytes: &[u8],
    view: *mut ffi::Py_buffer,
    flags: c_int,
) -> PyResult<()> {
    const READ_ONLY: c_int = 1;
    let (start, len) = (bytes.as_ptr().cast_mut().cast(), bytes.len() as isize);
    // SAFETY: by the caller's promise. Python refuses a request to write.
    let status =
        unsafe { ffi::PyBuffer_FillInfo(view, owner.as_ptr(), start, len, READ_ONLY, flags) };
    check(owner.py(), status)
}

fn check(py: Python<'_>, status: c_int) -> PyResult<()> {
    match status {
        0 => Ok(()),
        _ => Err(PyErr::fetch(py)),
    }
}
