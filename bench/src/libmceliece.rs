//! libmceliece, as Debian builds it. `cargo xtask measure x86` fetches it, and puts it on the
//! loader's path.

use std::{
    cell::RefCell,
    ffi::{c_int, c_longlong},
    hint::black_box,
    slice,
    sync::LazyLock,
};

use goppa::ParameterSet;
use libloading::Library;

use crate::contender::{BATCH, Contender, Seed};
use crate::generator::{self, Source};

type Keypair = unsafe extern "C" fn(*mut u8, *mut u8);
type Encapsulate = unsafe extern "C" fn(*mut u8, *mut u8, *const u8) -> c_int;
type Decapsulate = unsafe extern "C" fn(*mut u8, *const u8, *const u8) -> c_int;
type RandomBytes = unsafe extern "C" fn(*mut u8, c_longlong);

/// # Safety
/// `T` is the type of the function called `name`, in libmceliece or the libraries that it needs.
unsafe fn function<T: Copy>(name: &str) -> T {
    static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
        // SAFETY: loading it runs nothing but its choice of implementations.
        unsafe { Library::new("libmceliece.so.1") }.expect("run `cargo xtask measure x86`")
    });
    // SAFETY: the caller's promise. The library stays loaded.
    unsafe { *LIBRARY.get(name.as_bytes()).unwrap() }
}

/// Stands before librandombytes, to which it leaves the requests that are the system's.
///
/// # Safety
/// `output` is valid for writing `len` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn randombytes_internal_void_voidstar_longlong(output: *mut u8, len: c_longlong) {
    static SYSTEM: LazyLock<RandomBytes> =
        // SAFETY: that is this function's own type.
        LazyLock::new(|| unsafe { function("randombytes_internal_void_voidstar_longlong") });
    // SAFETY: the caller's promise, which is also what librandombytes needs.
    unsafe {
        if !generator::answer(slice::from_raw_parts_mut(output, len as usize)) {
            SYSTEM(output, len);
        }
    }
}

/// A public and a secret key. Its users own the buffers, so allocating them is not timed.
type Keys = [Vec<u8>; 2];

struct Libmceliece {
    set: ParameterSet,
    systematic: Keypair,
    semi_systematic: Keypair,
    encapsulate: Encapsulate,
    decapsulate: Decapsulate,
    keys: Keys,
    spare_keys: RefCell<Keys>,
    ciphertexts: Vec<Vec<u8>>,
}

pub fn contender(size: &str, seed: &Seed) -> Box<dyn Contender> {
    let set: ParameterSet = format!("mceliece{size}f").parse().unwrap();
    let keys = [set.public_key_len(), set.secret_key_len()].map(|len| vec![0; len]);
    let name = |call: &str| format!("mceliece_kem_{size}{call}");
    // SAFETY: these are the types in `mceliece.h`.
    let mut side = unsafe {
        Libmceliece {
            set,
            systematic: function(&name("_keypair")),
            semi_systematic: function(&name("f_keypair")),
            encapsulate: function(&name("f_enc")),
            decapsulate: function(&name("f_dec")),
            spare_keys: RefCell::new(keys.clone()),
            keys,
            ciphertexts: Vec::new(),
        }
    };
    generator::offer(seed);
    generate(side.semi_systematic, &mut side.keys);
    side.ciphertexts = (0..BATCH).map(|_| side.seal().0).collect();
    Box::new(side)
}

fn generate(keypair: Keypair, [public, secret]: &mut Keys) {
    // SAFETY: the buffers have the set's lengths.
    unsafe { keypair(public.as_mut_ptr(), secret.as_mut_ptr()) }
}

impl Libmceliece {
    fn send(&self) -> ([u8; 256], [u8; 32]) {
        let (mut ciphertext, mut shared) = ([0; 256], [0; 32]);
        let public = self.keys[0].as_ptr();
        // SAFETY: no ciphertext is longer, and the others have the set's lengths.
        let status =
            unsafe { (self.encapsulate)(ciphertext.as_mut_ptr(), shared.as_mut_ptr(), public) };
        assert_eq!(status, 0);
        (ciphertext, shared)
    }

    fn receive(&self, ciphertext: &[u8]) -> [u8; 32] {
        assert_eq!(ciphertext.len(), self.set.ciphertext_len());
        let (mut shared, secret) = ([0; 32], self.keys[1].as_ptr());
        // SAFETY: the buffers have the set's lengths.
        let status =
            unsafe { (self.decapsulate)(shared.as_mut_ptr(), ciphertext.as_ptr(), secret) };
        assert_eq!(status, 0);
        shared
    }
}

impl Contender for Libmceliece {
    fn name(&self) -> &'static str {
        "libmceliece"
    }

    fn generate(&self) {
        generate(self.semi_systematic, &mut self.spare_keys.borrow_mut());
    }

    fn generate_systematic(&self, seed: &Seed) -> Vec<u8> {
        let mut keys = self.spare_keys.borrow_mut();
        generator::offer(seed);
        generate(self.systematic, &mut keys);
        keys[1].clone()
    }

    fn encapsulate(&self, source: Source) {
        black_box(generator::drawing_from(source, || self.send()));
    }

    fn decapsulate(&self, index: usize) {
        black_box(self.receive(&self.ciphertexts[index]));
    }

    fn seal(&self) -> (Vec<u8>, Vec<u8>) {
        let (ciphertext, shared) = self.send();
        (
            ciphertext[..self.set.ciphertext_len()].to_vec(),
            shared.to_vec(),
        )
    }

    fn open(&self, ciphertext: &[u8]) -> Vec<u8> {
        self.receive(ciphertext).to_vec()
    }
}
