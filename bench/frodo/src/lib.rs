//! The libraries that have FrodoKEM, behind one interface. Encapsulation starts from the raw public
//! key, and decapsulation from a secret key that has been loaded.

use std::{
    ffi::{CString, c_char, c_void},
    hint::black_box,
};

use goppa::{ParameterSet, PublicKey, SecretKey};
use rand::{rand_core::UnwrapErr, rngs::SysRng};

pub const OPERATIONS: [&str; 3] = ["keygen", "encap", "decap"];

/// The sets whose names contain the program's argument.
pub fn chosen_sets() -> impl Iterator<Item = ParameterSet> {
    let part = std::env::args().nth(1).unwrap_or_default();
    let all = ParameterSet::ALL.iter().copied();
    all.filter(move |set| set.name().contains("FrodoKEM") && set.name().contains(&part))
}

/// One library's three operations on one key pair.
pub struct Side<'a> {
    pub name: &'static str,
    generate: Box<dyn Fn() + 'a>,
    /// Gives a ciphertext and its secret.
    pub encapsulate: Box<Encapsulate<'a>>,
    pub decapsulate: Box<Decapsulate<'a>>,
}

type Encapsulate<'a> = dyn Fn() -> (Vec<u8>, Vec<u8>) + 'a;
type Decapsulate<'a> = dyn Fn(&[u8]) -> Vec<u8> + 'a;

impl<'a> Side<'a> {
    /// Goppa, and then each peer that has the keys' set.
    pub fn all(public: &'a [u8], secret: &'a SecretKey) -> Vec<Self> {
        let in_c = [
            ("botan", &botan_side),
            ("liboqs", &liboqs_side),
            ("wolfssl", &wolfssl_side),
        ];
        let in_c = in_c.map(|(name, calls)| calls.side(name, public, secret));
        let in_rust = [goppa(public, secret), frodo_kem(public, secret)];
        Vec::from_iter(in_rust.into_iter().chain(in_c.into_iter().flatten()))
    }

    /// Does one of [`OPERATIONS`].
    pub fn run(&self, operation: &str, ciphertext: &[u8]) {
        match operation {
            "keygen" => (self.generate)(),
            "encap" => drop(black_box((self.encapsulate)())),
            _ => drop(black_box((self.decapsulate)(ciphertext))),
        }
    }
}

fn goppa<'a>(public: &'a [u8], secret: &'a SecretKey) -> Side<'a> {
    let set = secret.set();
    Side {
        name: "goppa",
        generate: Box::new(move || drop(black_box(set.generate().unwrap()))),
        encapsulate: Box::new(move || {
            let public = PublicKey::borrowed(set, public).unwrap();
            let (ciphertext, shared) = public.encapsulate().unwrap();
            (ciphertext, shared.as_bytes().to_vec())
        }),
        decapsulate: Box::new(|bytes| secret.decapsulate(bytes).unwrap().as_bytes().to_vec()),
    }
}

fn frodo_kem<'a>(public: &'a [u8], secret: &SecretKey) -> Side<'a> {
    let algorithm: frodo_kem::Algorithm = secret.set().name().parse().unwrap();
    let secret = algorithm.decryption_key_from_bytes(secret.as_bytes());
    let secret = secret.unwrap();
    Side {
        name: "frodo_kem",
        generate: Box::new(move || {
            black_box(algorithm.generate_keypair(&mut UnwrapErr(SysRng)));
        }),
        encapsulate: Box::new(move || {
            let public = algorithm.encryption_key_from_bytes(public).unwrap();
            let (ciphertext, shared) = public.encapsulate_with_rng(&mut UnwrapErr(SysRng)).unwrap();
            (ciphertext.value().to_vec(), shared.value().to_vec())
        }),
        decapsulate: Box::new(move |bytes| {
            let ciphertext = algorithm.ciphertext_from_bytes(bytes).unwrap();
            let (shared, _) = algorithm.decapsulate(&secret, &ciphertext).unwrap();
            shared.value().to_vec()
        }),
    }
}

/// `struct side` in `peers/side.h`.
#[repr(C)]
struct Calls {
    load: unsafe extern "C" fn(*const c_char, *const u8, usize) -> *mut c_void,
    generate: unsafe extern "C" fn(*mut c_void),
    encapsulate: unsafe extern "C" fn(*mut c_void, *mut u8, *mut u8, *const u8, usize),
    decapsulate: unsafe extern "C" fn(*mut c_void, *mut u8, *const u8, usize),
}

unsafe extern "C" {
    safe static botan_side: Calls;
    safe static liboqs_side: Calls;
    safe static wolfssl_side: Calls;
}

impl Calls {
    fn side<'a>(
        &'static self,
        name: &'static str,
        public: &'a [u8],
        secret: &SecretKey,
    ) -> Option<Side<'a>> {
        let (set, secret) = (secret.set(), secret.as_bytes());
        let set_name = CString::new(set.name()).unwrap();
        // SAFETY: the name is a C string, and the key comes with its length.
        let state = unsafe { (self.load)(set_name.as_ptr(), secret.as_ptr(), secret.len()) };
        (!state.is_null()).then(|| Side {
            name,
            // SAFETY: the state is this library's, and is never freed.
            generate: Box::new(move || unsafe { (self.generate)(state) }),
            encapsulate: Box::new(move || {
                let mut ciphertext = vec![0; set.ciphertext_len()];
                let mut shared = vec![0; set.shared_secret_len()];
                let (c, ss) = (ciphertext.as_mut_ptr(), shared.as_mut_ptr());
                // SAFETY: likewise, and the outputs have the set's lengths.
                unsafe { (self.encapsulate)(state, c, ss, public.as_ptr(), public.len()) };
                (ciphertext, shared)
            }),
            decapsulate: Box::new(move |bytes| {
                let mut shared = vec![0; set.shared_secret_len()];
                // SAFETY: likewise.
                unsafe {
                    (self.decapsulate)(state, shared.as_mut_ptr(), bytes.as_ptr(), bytes.len())
                };
                shared
            }),
        })
    }
}
