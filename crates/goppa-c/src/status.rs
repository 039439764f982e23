//! Status codes, their messages, and the guard that turns a panic into one.

use std::{
    ffi::{CStr, c_char, c_int},
    panic::{self, AssertUnwindSafe},
};

use goppa::{Error, Item, key_file::Problem};

const OK: c_int = 0;

macro_rules! faults {
    ($($name:ident = $code:literal, $message:literal;)*) => {
        /// The header's `GOPPA_ERROR_` codes.
        #[derive(Clone, Copy, Debug)]
        pub enum Fault {
            $($name = $code,)*
        }

        const MESSAGES: &[(Fault, &CStr)] = &[$((Fault::$name, $message),)*];
    };
}

faults! {
    Null = 1, c"a required pointer is NULL";
    Overlap = 2, c"an output overlaps another buffer, or a length is larger than any buffer";
    UnknownSet = 3, c"unknown parameter set; names look like mceliece6688128f or FrodoKEM-976-AES";
    UnknownBackend = 4, c"unknown back end; names look like portable or avx2";
    BackendUnavailable = 5, c"the back end does not run on this CPU";
    PublicKeyLength = 6, c"the public key has the wrong length for this set";
    SecretKeyLength = 7, c"the secret key has the wrong length for this set";
    CiphertextLength = 8, c"the ciphertext buffer has the wrong length for this set";
    SharedSecretLength = 9, c"the shared secret buffer has the wrong length for this set";
    SeedLength = 10, c"the seed has the wrong length for this set";
    InvalidPublicKey = 11, c"the public key is damaged: it is blank in whole or in part, or has padding bits set";
    InvalidSecretKey = 12, c"the secret key is damaged";
    InvalidCiphertext = 13, c"the ciphertext is malformed: bits that must be zero are set";
    StreamFinished = 14, c"the stream is already finished";
    Unsupported = 15, c"this parameter set does not offer the operation";
    Random = 16, c"the random generator failed or is stuck";
    Memory = 17, c"out of memory";
    Internal = 18, c"internal error: this is a bug in Goppa";
    WrongSet = 19, c"the secret key is for the set with -AES in place of -SHAKE, or the reverse";
    WeakSeed = 20, c"the seed is text or one byte repeated; a seed is raw bytes from a secure random generator";
    SaltNeeded = 21, c"an eFrodoKEM key is for at most 255 ciphertexts; use the FrodoKEM set, whose name lacks the e";
    KeyFile = 22, c"the file is no key file, is damaged, or holds several keys; `goppa inspect` tells more";
    KeyKind = 23, c"the file or the call is for the other kind of key, public or secret";
    KeyOfOtherSet = 24, c"the file's key is of another set or algorithm";
    SetNeeded = 25, c"a raw key does not name its set, so the call must";
    PassphraseNeeded = 26, c"the key needs a passphrase, which cannot be empty";
    WrongPassphrase = 27, c"wrong passphrase, or the file is damaged";
    Encryption = 28, c"the key's encryption is of an unknown kind, or costs more than the limit";
    UnknownFormat = 29, c"unknown key format; the names are pem, der, raw, botan and botan-pem";
    Seedless = 30, c"the secret key has no seed, and some libraries would misread its file";
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::Length { item, .. } => match item {
                Item::PublicKey => Self::PublicKeyLength,
                Item::SecretKey => Self::SecretKeyLength,
                Item::Ciphertext | Item::CiphertextBatch => Self::CiphertextLength,
                Item::SharedSecret | Item::SharedSecretBatch => Self::SharedSecretLength,
                Item::Seed => Self::SeedLength,
                _ => Self::Internal,
            },
            Error::Padding(Item::PublicKey) | Error::BlankPublicKey => Self::InvalidPublicKey,
            Error::Padding(Item::Ciphertext) => Self::InvalidCiphertext,
            Error::InvalidSecretKey => Self::InvalidSecretKey,
            Error::WrongSet { .. } => Self::WrongSet,
            Error::WeakSeed => Self::WeakSeed,
            Error::SaltNeeded { .. } => Self::SaltNeeded,
            Error::Random(_) | Error::RandomStuck => Self::Random,
            Error::UnknownSet => Self::UnknownSet,
            Error::UnknownBackend => Self::UnknownBackend,
            Error::BackendUnavailable(_) => Self::BackendUnavailable,
            Error::Unsupported { .. } => Self::Unsupported,
            Error::Seedless => Self::Seedless,
            Error::KeyFile(problem) => match problem {
                Problem::WrongKind { .. } => Self::KeyKind,
                Problem::WrongSet { .. } | Problem::UnknownAlgorithm(_) => Self::KeyOfOtherSet,
                Problem::SetNeeded { .. } => Self::SetNeeded,
                Problem::Encrypted | Problem::EmptyPassphrase => Self::PassphraseNeeded,
                Problem::WrongPassphrase => Self::WrongPassphrase,
                Problem::UnknownEncryption(_) | Problem::TooCostly(_) => Self::Encryption,
                _ => Self::KeyFile,
            },
            _ => Self::Internal,
        }
    }
}

/// Runs the body of a call, and gives its status. No panic passes.
pub fn guard(body: impl FnOnce() -> Result<(), Fault>) -> c_int {
    match panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(Fault::Internal)) {
        Ok(()) => OK,
        Err(fault) => fault as c_int,
    }
}

#[unsafe(no_mangle)]
extern "C" fn goppa_status_message(status: c_int) -> *const c_char {
    let message = match MESSAGES.iter().find(|(fault, _)| *fault as c_int == status) {
        Some((_, message)) => message,
        None if status == OK => c"success",
        None => c"unknown status",
    };
    message.as_ptr()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(guard(|| panic!("planted")), Fault::Internal as c_int);
    }

    #[test]
    fn the_header_has_the_same_codes() {
        let declared: Vec<String> = include_str!("../include/goppa.h")
            .lines()
            .filter_map(|line| line.trim().strip_prefix("GOPPA_ERROR_"))
            .map(|line| line.replace(['_', ','], ""))
            .collect();
        let defined: Vec<String> = MESSAGES
            .iter()
            .map(|&(fault, _)| format!("{fault:?} = {}", fault as c_int).to_uppercase())
            .collect();
        assert_eq!(declared, defined);
    }
}
