//! `goppa_set`: entries of a constant table, so that they need neither a lock nor freeing.

use std::{
    ffi::{CStr, c_char, c_int},
    mem::MaybeUninit,
    ptr,
};

use goppa::{Backend, Kem, ParameterSet};

use crate::status::{Fault, guard};

const SET_COUNT: usize = ParameterSet::ALL.len();
const BACKEND_COUNT: usize = Backend::ALL.len();

/// Two of the header's `goppa_item`s.
pub const PUBLIC_KEY: c_int = 1;
pub const SECRET_KEY: c_int = 2;

/// A name and its terminator.
type Name = [u8; 32];

/// A parameter set on a back end, as indices into their lists.
#[derive(Clone, Copy)]
pub struct Set {
    set: usize,
    backend: usize,
}

/// An array whose element at each `$index` is `$element`, since `array::from_fn` is not `const`.
macro_rules! table {
    ($len:expr, |$index:ident| $element:expr) => {{
        let mut $index = 0;
        let mut table = [$element; $len];
        while $index < $len {
            table[$index] = $element;
            $index += 1;
        }
        table
    }};
}

static SETS: [[Set; BACKEND_COUNT]; SET_COUNT] =
    table!(SET_COUNT, |set| table!(BACKEND_COUNT, |backend| Set {
        set,
        backend
    }));
static SET_NAMES: [Name; SET_COUNT] = table!(SET_COUNT, |i| name(ParameterSet::ALL[i].name()));
static BACKEND_NAMES: [Name; BACKEND_COUNT] =
    table!(BACKEND_COUNT, |i| name(Backend::ALL[i].name()));

const fn name(text: &str) -> Name {
    assert!(text.len() < size_of::<Name>());
    let mut name = [0; size_of::<Name>()];
    name.split_at_mut(text.len())
        .0
        .copy_from_slice(text.as_bytes());
    name
}

pub fn entry(set: ParameterSet, backend: Backend) -> Option<&'static Set> {
    let set = ParameterSet::ALL.iter().position(|&each| each == set)?;
    let backend = Backend::ALL.iter().position(|&each| each == backend)?;
    Some(&SETS[set][backend])
}

/// What a call's `set` argument stands for.
pub fn kem(set: Option<&Set>) -> Result<Kem, Fault> {
    let set = set.ok_or(Fault::Null)?;
    Ok(ParameterSet::ALL[set.set].with_backend(Backend::ALL[set.backend])?)
}

/// Text that is not UTF-8 comes back empty, which names nothing.
///
/// # Safety
///
/// `text` is null or has a terminator, and outlives `'a`.
pub unsafe fn text<'a>(text: *const c_char) -> Option<&'a str> {
    // SAFETY: the caller's word.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })?;
    Some(text.to_str().unwrap_or_default())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_set_find(
    found: Option<&mut MaybeUninit<*const Set>>,
    name: *const c_char,
    backend: *const c_char,
) -> c_int {
    guard(|| {
        let found = found.ok_or(Fault::Null)?.write(ptr::null());
        // SAFETY: the crate's contract.
        let (name, backend) = unsafe { (text(name), text(backend)) };
        let set: ParameterSet = name.ok_or(Fault::Null)?.parse()?;
        let kem = set.with_backend(backend.map_or(Ok(Backend::best()), str::parse)?)?;
        *found = entry(set, kem.backend()).ok_or(Fault::Internal)?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn goppa_set_at(index: usize) -> Option<&'static Set> {
    entry(*ParameterSet::ALL.get(index)?, Backend::best())
}

#[unsafe(no_mangle)]
extern "C" fn goppa_set_name(set: Option<&Set>) -> *const c_char {
    set.map_or(ptr::null(), |set| SET_NAMES[set.set].as_ptr().cast())
}

#[unsafe(no_mangle)]
extern "C" fn goppa_set_backend(set: Option<&Set>) -> *const c_char {
    set.map_or(ptr::null(), |set| {
        BACKEND_NAMES[set.backend].as_ptr().cast()
    })
}

#[unsafe(no_mangle)]
extern "C" fn goppa_length(set: Option<&Set>, item: c_int) -> usize {
    const CIPHERTEXT: c_int = 3;
    const SHARED_SECRET: c_int = 4;
    const SEED: c_int = 5;

    match (set.map(|set| ParameterSet::ALL[set.set]), item) {
        (Some(set), PUBLIC_KEY) => set.public_key_len(),
        (Some(set), SECRET_KEY) => set.secret_key_len(),
        (Some(set), CIPHERTEXT) => set.ciphertext_len(),
        (Some(set), SHARED_SECRET) => set.shared_secret_len(),
        (Some(set), SEED) => set.seed_len(),
        _ => 0,
    }
}
