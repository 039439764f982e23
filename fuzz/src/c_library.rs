//! Both C libraries, called as C calls them. They must agree with the Rust library, stay inside
//! their buffers, and never report a panic.

use std::{
    ffi::{CString, c_char, c_int, c_void},
    ptr::{null, null_mut},
};

use goppa::{Operation, ParameterSet, PublicKey, SecretKey, slices};
use {goppa_c as _, mceliece as _};

use crate::choices::{Choices, Genuine};

const INTERNAL_ERROR: c_int = 18;

type Handle = *mut c_void;
type Out = *mut u8;
type In = *const u8;

#[rustfmt::skip]
unsafe extern "C" {
    fn goppa_set_find(set: *mut Handle, name: *const c_char, backend: *const c_char) -> c_int;
    fn goppa_generate_from_seed(set: Handle, _: Out, _: usize, _: Out, _: usize, _: In, _: usize) -> c_int;
    fn goppa_check_secret_key(set: Handle, _: In, _: usize) -> c_int;
    fn goppa_public_key(set: Handle, _: Out, _: usize, _: In, _: usize) -> c_int;
    fn goppa_encapsulate(set: Handle, _: Out, _: usize, _: Out, _: usize, _: In, _: usize) -> c_int;
    fn goppa_encapsulate_batch(set: Handle, _: Out, _: usize, _: Out, _: usize, _: In, _: usize) -> c_int;
    fn goppa_decapsulate(set: Handle, _: Out, _: usize, _: In, _: usize, _: In, _: usize) -> c_int;
    fn goppa_prepared_new(set: Handle, key: *mut Handle, _: In, _: usize) -> c_int;
    fn goppa_prepared_decapsulate(key: Handle, _: Out, _: usize, _: In, _: usize) -> c_int;
    fn goppa_prepared_decapsulate_batch(key: Handle, _: Out, _: usize, _: In, _: usize) -> c_int;
    fn goppa_prepared_free(key: Handle);
    fn goppa_stream_new(set: Handle, stream: *mut Handle) -> c_int;
    fn goppa_stream_absorb(stream: Handle, _: In, _: usize) -> c_int;
    fn goppa_stream_finish(stream: Handle, _: Out, _: usize, _: Out, _: usize) -> c_int;
    fn goppa_stream_free(stream: Handle);
    fn mceliece_kem_6960119pcf_enc(ciphertext: Out, shared: Out, public: In) -> c_int;
    fn mceliece_kem_6960119pcf_dec(shared: Out, ciphertext: In, secret: In) -> c_int;
}

/// Whether a function of `goppa.h` succeeds. Each buffer goes with its own length.
macro_rules! succeeds {
    ($function:ident($($handle:expr),*; $($buffer:expr),*)) => {{
        // SAFETY: each handle is null or live, and each pointer has its length's bytes behind it.
        let status = unsafe { $function($($handle,)* $($buffer.as_mut_ptr(), $buffer.len()),*) };
        assert_ne!(status, INTERNAL_ERROR);
        status == 0
    }};
}

/// Tries one input.
pub fn run(input: &[u8]) {
    let choices = &mut Choices(input);
    let operations = [decapsulate, encapsulate, stream, stand_in, keys];
    let operation = choices.pick(&operations);
    let genuine = Genuine::choose(choices);
    let backend = choices.backend().name();
    let [name, backend] = [genuine.set.name(), backend].map(|name| {
        let bytes = if choices.byte() > 240 {
            choices.like(name.as_bytes())
        } else {
            name.into()
        };
        CString::new(bytes).ok()
    });
    let pointer = |name: &Option<CString>| name.as_ref().map_or(null(), |name| name.as_ptr());
    let mut set = null_mut();
    let is_found = succeeds!(goppa_set_find(&mut set, pointer(&name), pointer(&backend);));
    assert_eq!(is_found, !set.is_null());
    let named = name.and_then(|name| name.to_str().ok()?.parse().ok());
    if is_found && named == Some(genuine.set) {
        operation(choices, set, genuine);
    }
}

/// What the Rust library gives for ciphertexts that lie back to back.
fn expected(set: ParameterSet, secret: &[u8], ciphertexts: &[u8]) -> Option<Vec<u8>> {
    if secret.len() != set.secret_key_len() {
        return None;
    }
    let shared = |ciphertext| {
        let mut shared = vec![0; set.shared_secret_len()];
        let workspace = &mut vec![0; set.workspace_len(Operation::Decapsulate)];
        slices::decapsulate(set, secret, ciphertext, &mut shared, workspace).ok()?;
        Some(shared)
    };
    let all = ciphertexts.chunks(set.ciphertext_len()).map(shared);
    Some(all.collect::<Option<Vec<_>>>()?.concat())
}

fn decapsulate(choices: &mut Choices, set: Handle, genuine: &Genuine) {
    let count = choices.pick(&[1, 1, 0, 3]);
    let mut secret = choices.like(&genuine.secret);
    let mut sent = choices.like(&genuine.ciphertext.repeat(count));
    let mut shared = choices.like(&genuine.shared.repeat(count));
    let batch = expected(genuine.set, &secret, &sent).filter(|all| all.len() == shared.len());
    let single = batch
        .as_ref()
        .filter(|all| all.len() == genuine.shared.len());

    let is_done = succeeds!(goppa_decapsulate(set; shared, sent, secret));
    assert_eq!(is_done.then_some(&shared), single);
    let is_whole = SecretKey::from_bytes(genuine.set, &secret).is_ok();
    assert_eq!(succeeds!(goppa_check_secret_key(set; secret)), is_whole);
    let mut key = null_mut();
    let is_prepared = succeeds!(goppa_prepared_new(set, &mut key; secret));
    assert_eq!(is_prepared, is_whole);
    assert_eq!(key.is_null(), !is_whole);
    if !is_whole {
        return;
    }
    shared.fill(0);
    let is_done = succeeds!(goppa_prepared_decapsulate(key; shared, sent));
    assert_eq!(is_done.then_some(&shared), single);
    shared.fill(0);
    let is_done = succeeds!(goppa_prepared_decapsulate_batch(key; shared, sent));
    assert_eq!(is_done.then_some(shared), batch);
    // SAFETY: it is live, and is not used again.
    unsafe { goppa_prepared_free(key) };
}

/// Gives `call` a public key and room for `count` results, each right or wrong.
fn check_encapsulation(
    choices: &mut Choices,
    genuine: &Genuine,
    count: usize,
    call: impl FnOnce(&mut [u8], &mut [u8], &mut [u8]) -> bool,
) {
    let mut public = choices.like(&genuine.public);
    let mut sent = choices.like(&genuine.ciphertext.repeat(count));
    let mut shared = choices.like(&genuine.shared.repeat(count));
    if call(&mut sent, &mut shared, &mut public) && !sent.is_empty() {
        assert!(PublicKey::borrowed(genuine.set, &public).is_ok());
        if public == genuine.public {
            assert_eq!(expected(genuine.set, &genuine.secret, &sent), Some(shared));
        }
    }
}

fn encapsulate(choices: &mut Choices, set: Handle, genuine: &Genuine) {
    let count = choices.below(4);
    check_encapsulation(choices, genuine, count, |sent, shared, public| {
        succeeds!(goppa_encapsulate(set; sent, shared, public))
            || succeeds!(goppa_encapsulate_batch(set; sent, shared, public))
    });
}

fn stream(choices: &mut Choices, set: Handle, genuine: &Genuine) {
    let (mut stream, piece_len) = (null_mut(), 16 + choices.below(1 << 16));
    let is_started = succeeds!(goppa_stream_new(set, &mut stream;));
    assert_eq!(is_started, !stream.is_null());
    check_encapsulation(choices, genuine, 1, |sent, shared, public| {
        for piece in public.chunks_mut(piece_len) {
            // A refused piece must make the end fail too.
            _ = succeeds!(goppa_stream_absorb(stream; piece));
        }
        let is_done = succeeds!(goppa_stream_finish(stream; sent, shared));
        assert!(!succeeds!(goppa_stream_absorb(stream; public)));
        is_done
    });
    // SAFETY: it is null or live, and is not used again.
    unsafe { goppa_stream_free(stream) };
}

fn keys(choices: &mut Choices, set: Handle, genuine: &Genuine) {
    let (mut seed, mut secret) = (choices.like(&genuine.seed), choices.like(&genuine.secret));
    let mut public = vec![0; choices.len(genuine.public.len())];
    let is_genuine = match choices.below(2) {
        0 => succeeds!(goppa_public_key(set; public, secret)) && secret == genuine.secret,
        _ => succeeds!(goppa_generate_from_seed(set; public, secret, seed)) && seed == genuine.seed,
    };
    assert!(!is_genuine || public == genuine.public);
}

/// Its functions are one macro, so this takes a set with padding. It has no lengths to get wrong.
fn stand_in(choices: &mut Choices, _: Handle, _: &Genuine) {
    const SET: ParameterSet = ParameterSet::McEliece6960119pcf;
    let genuine = Genuine::choose(&mut Choices(&[SET as u8]));
    let mut exactly_like = |genuine: &[u8]| {
        let mut bytes = choices.like(genuine);
        bytes.resize(genuine.len(), 0);
        bytes
    };
    let (public, secret) = (exactly_like(&genuine.public), exactly_like(&genuine.secret));
    let (mut sent, mut shared) = (exactly_like(&genuine.ciphertext), genuine.shared.clone());
    // SAFETY: each buffer has the set's length.
    let status =
        unsafe { mceliece_kem_6960119pcf_dec(shared.as_mut_ptr(), sent.as_ptr(), secret.as_ptr()) };
    assert_eq!(
        (status == 0).then_some(&shared),
        expected(SET, &secret, &sent).as_ref()
    );
    // SAFETY: likewise.
    let status = unsafe {
        mceliece_kem_6960119pcf_enc(sent.as_mut_ptr(), shared.as_mut_ptr(), public.as_ptr())
    };
    assert_eq!(status == 0, PublicKey::borrowed(SET, &public).is_ok());
}
