//! Key files, and `goppa_bytes`, which carries a result whose length the caller cannot know.

use std::{
    ffi::{c_char, c_int},
    mem::MaybeUninit,
    ptr,
};

use goppa::{
    Backend, PublicKey, SecretKey,
    key_file::{self, Format},
};

use crate::{
    buffers, memory,
    set::{self, PUBLIC_KEY, SECRET_KEY, Set},
    status::{Fault, guard},
};

/// Each secret kind wipes itself when it is dropped.
enum Bytes {
    Public(Vec<u8>),
    Key(SecretKey),
    File(goppa::SecretBytes),
}

impl Bytes {
    fn as_slice(&self) -> &[u8] {
        match self {
            Self::Public(bytes) => bytes,
            Self::Key(key) => key.as_bytes(),
            Self::File(file) => file.as_bytes(),
        }
    }
}

type Handle<'a> = Option<&'a mut MaybeUninit<*mut Bytes>>;

#[unsafe(no_mangle)]
extern "C" fn goppa_bytes_data(bytes: Option<&Bytes>) -> *const u8 {
    bytes.map_or(ptr::null(), |bytes| bytes.as_slice().as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn goppa_bytes_len(bytes: Option<&Bytes>) -> usize {
    bytes.map_or(0, |bytes| bytes.as_slice().len())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_bytes_free(bytes: *mut Bytes) {
    // SAFETY: the crate's contract.
    unsafe { memory::free_handle(bytes) };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_key_decode(
    set: Option<&mut Option<&'static Set>>,
    key: Handle,
    item: c_int,
    file: *const u8,
    file_len: usize,
    passphrase: *const u8,
    passphrase_len: usize,
) -> c_int {
    guard(|| {
        memory::new_handle(key, || {
            let set = set.ok_or(Fault::Null)?;
            let kem = set.is_some().then(|| set::kem(*set)).transpose()?;
            let (expected, is_locked) = (kem.map(|kem| kem.set()), !passphrase.is_null());
            // SAFETY: the crate's contract.
            let ([], [file, passphrase]) =
                unsafe { buffers::borrow([], [(file, file_len), (passphrase, passphrase_len)]) }?;
            let (found, key) = match item {
                PUBLIC_KEY => PublicKey::decode(file, expected)
                    .map(|key| (key.set(), Bytes::Public(key.as_bytes().to_vec()))),
                SECRET_KEY => match is_locked {
                    true => SecretKey::decode_with_passphrase(file, expected, passphrase),
                    false => SecretKey::decode(file, expected),
                }
                .map(|key| (key.set(), Bytes::Key(key))),
                _ => return Err(Fault::KeyKind),
            }?;
            *set = set.or(set::entry(found, Backend::best()));
            Ok(key)
        })
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_key_encode(
    set: Option<&Set>,
    file: Handle,
    item: c_int,
    format: *const c_char,
    key: *const u8,
    key_len: usize,
    passphrase: *const u8,
    passphrase_len: usize,
) -> c_int {
    guard(|| {
        memory::new_handle(file, || {
            let (kem, is_locked) = (set::kem(set)?, !passphrase.is_null());
            // SAFETY: the crate's contract.
            let (name, inputs) = unsafe {
                (
                    set::text(format),
                    buffers::borrow([], [(key, key_len), (passphrase, passphrase_len)]),
                )
            };
            let format = name.map_or(Some(Format::default_for(kem.set())), Format::named);
            let (format, ([], [key, passphrase])) = (format.ok_or(Fault::UnknownFormat)?, inputs?);
            Ok(match (item, is_locked) {
                (PUBLIC_KEY, false) => {
                    Bytes::Public(PublicKey::borrowed(kem, key)?.encode(format)?)
                }
                (SECRET_KEY, false) => {
                    Bytes::File(SecretKey::from_bytes(kem, key)?.encode(format)?)
                }
                (SECRET_KEY, true) => Bytes::File(
                    SecretKey::from_bytes(kem, key)?.encode_encrypted(format, passphrase)?,
                ),
                _ => return Err(Fault::KeyKind),
            })
        })
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_expand_for_hardware(
    set: Option<&Set>,
    expanded: Handle,
    secret: *const u8,
    secret_len: usize,
) -> c_int {
    guard(|| {
        memory::new_handle(expanded, || {
            let kem = set::kem(set)?;
            // SAFETY: the crate's contract.
            let ([], [secret]) = unsafe { buffers::borrow([], [(secret, secret_len)]) }?;
            let secret = SecretKey::from_bytes(kem, secret)?;
            Ok(Bytes::File(secret.expand_for_hardware()?))
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn goppa_set_oids(set: Option<&Set>, oids: Handle) -> c_int {
    guard(|| {
        memory::new_handle(oids, || {
            let all = Vec::from_iter(key_file::oids(set::kem(set)?.set()));
            Ok(Bytes::Public(all.join(":").into()))
        })
    })
}
