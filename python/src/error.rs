//! The crate's errors as the exceptions of `goppa/_errors.py`.

use pyo3::{exceptions::PyTypeError, import_exception, prelude::*};

import_exception!(goppa._errors, AgeFileError);
import_exception!(goppa._errors, BlankPublicKeyError);
import_exception!(goppa._errors, Error);
import_exception!(goppa._errors, InvalidSecretKeyError);
import_exception!(goppa._errors, KeyFileError);
import_exception!(goppa._errors, LengthError);
import_exception!(goppa._errors, PaddingError);
import_exception!(goppa._errors, RandomError);
import_exception!(goppa._errors, UnknownNameError);
import_exception!(goppa._errors, UnsupportedError);
import_exception!(goppa._errors, WeakSeedError);
import_exception!(goppa._errors, WrongIdentityError);

pub fn raise(error: goppa::Error) -> PyErr {
    use goppa::Error::*;

    let message = error.to_string();
    match error {
        Length { .. } | BatchTooLong | SaltNeeded { .. } => LengthError::new_err(message),
        Padding(_) => PaddingError::new_err(message),
        BlankPublicKey => BlankPublicKeyError::new_err(message),
        WeakSeed => WeakSeedError::new_err(message),
        Seedless => UnsupportedError::new_err(format!(
            "{message}; pass allow_seedless=True if no such library will read it"
        )),
        InvalidSecretKey | WrongSet { .. } => InvalidSecretKeyError::new_err(message),
        KeyFile(_) => KeyFileError::new_err(message),
        UnknownSet | UnknownBackend => UnknownNameError::new_err(message),
        Unsupported { .. } | BackendUnavailable(_) => UnsupportedError::new_err(message),
        Random(_) | RandomStuck => RandomError::new_err(message),
        _ => Error::new_err(message),
    }
}

pub fn raise_age(error: goppa_age::Error) -> PyErr {
    use goppa_age::Error::*;

    let message = error.to_string();
    match error {
        KeyFile(_) | PassphraseNeeded | WrongPassphrase => KeyFileError::new_err(message),
        UnknownKem => UnknownNameError::new_err(message),
        RecipientCount => LengthError::new_err(message),
        NotAge | HeaderTooLarge | TooManyIdentities { .. } | Damaged(_) => {
            AgeFileError::new_err(message)
        }
        WrongIdentity | OtherRecipients => WrongIdentityError::new_err(message),
        Read(error) | Write(error) => error.into(),
        Kem(error) => raise(error),
        _ => Error::new_err(message),
    }
}

/// Without this, pickle's oldest protocols would write an empty object and report nothing.
pub fn refuse_to_pickle() -> PyErr {
    PyTypeError::new_err("cannot pickle a secret, since the copy would not be wiped")
}
