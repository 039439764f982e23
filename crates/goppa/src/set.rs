//! The parameter sets: their names and every length that follows from them.

use core::{fmt, str::FromStr};

use goppa_mceliece::{Params, SEED_LEN, SHARED_SECRET_LEN, Size};

use crate::Error;

macro_rules! parameter_sets {
    ($($variant:ident = $name:literal, $size:ident, pc: $pc:literal, f: $f:literal;)*) => {
        /// A parameter set. Every length is asked of the set, in bytes.
        ///
        /// `f` sets generate keys faster and are otherwise the same. `pc` sets add a 32-byte
        /// plaintext confirmation to the ciphertext.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ParameterSet {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl ParameterSet {
            /// Every set that this version knows.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name in the specification, such as `mceliece6688128f`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            #[inline]
            pub(crate) const fn params(self) -> Params {
                match self {
                    $(Self::$variant => Params {
                        size: Size::$size,
                        semi_systematic: $f,
                        confirmation: $pc,
                    },)*
                }
            }
        }
    };
}

parameter_sets! {
    McEliece348864 = "mceliece348864", N348864, pc: false, f: false;
    McEliece348864f = "mceliece348864f", N348864, pc: false, f: true;
    McEliece348864pc = "mceliece348864pc", N348864, pc: true, f: false;
    McEliece348864pcf = "mceliece348864pcf", N348864, pc: true, f: true;
    McEliece460896 = "mceliece460896", N460896, pc: false, f: false;
    McEliece460896f = "mceliece460896f", N460896, pc: false, f: true;
    McEliece460896pc = "mceliece460896pc", N460896, pc: true, f: false;
    McEliece460896pcf = "mceliece460896pcf", N460896, pc: true, f: true;
    McEliece6688128 = "mceliece6688128", N6688128, pc: false, f: false;
    McEliece6688128f = "mceliece6688128f", N6688128, pc: false, f: true;
    McEliece6688128pc = "mceliece6688128pc", N6688128, pc: true, f: false;
    McEliece6688128pcf = "mceliece6688128pcf", N6688128, pc: true, f: true;
    McEliece6960119 = "mceliece6960119", N6960119, pc: false, f: false;
    McEliece6960119f = "mceliece6960119f", N6960119, pc: false, f: true;
    McEliece6960119pc = "mceliece6960119pc", N6960119, pc: true, f: false;
    McEliece6960119pcf = "mceliece6960119pcf", N6960119, pc: true, f: true;
    McEliece8192128 = "mceliece8192128", N8192128, pc: false, f: false;
    McEliece8192128f = "mceliece8192128f", N8192128, pc: false, f: true;
    McEliece8192128pc = "mceliece8192128pc", N8192128, pc: true, f: false;
    McEliece8192128pcf = "mceliece8192128pcf", N8192128, pc: true, f: true;
}

/// What a workspace is for: see [`ParameterSet::workspace_len`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operation {
    /// Generating a key pair, or rebuilding a public key.
    Generate,
    /// One encapsulation, streamed or not.
    Encapsulate,
    /// A batch of encapsulations, however long.
    EncapsulateBatch,
    /// One decapsulation, preparing a key, or one decapsulation with a prepared key.
    Decapsulate,
    /// A batch of decapsulations, however long.
    DecapsulateBatch,
}

impl ParameterSet {
    /// The length of a raw public key.
    #[inline]
    pub const fn public_key_len(self) -> usize {
        self.params().public_key_len()
    }

    /// The length of a raw secret key.
    #[inline]
    pub const fn secret_key_len(self) -> usize {
        self.params().secret_key_len()
    }

    /// The length of a ciphertext.
    #[inline]
    pub const fn ciphertext_len(self) -> usize {
        self.params().ciphertext_len()
    }

    /// The length of a shared secret.
    #[inline]
    pub const fn shared_secret_len(self) -> usize {
        SHARED_SECRET_LEN
    }

    /// The length of the seed from which a key pair follows.
    #[inline]
    pub const fn seed_len(self) -> usize {
        SEED_LEN
    }

    /// The least storage for a [prepared key](crate::slices::PreparedKey). It may change between
    /// versions.
    #[inline]
    pub const fn prepared_key_len(self) -> usize {
        self.params().prepared_key_len()
    }

    /// The least workspace that [`slices`](crate::slices) needs for `operation`. It may change
    /// between versions.
    #[inline]
    pub const fn workspace_len(self, operation: Operation) -> usize {
        let params = self.params();
        match operation {
            Operation::Generate => params.keygen_workspace_len(),
            Operation::Encapsulate => params.encap_workspace_len(),
            Operation::EncapsulateBatch => params.encap_batch_workspace_len(),
            Operation::Decapsulate | Operation::DecapsulateBatch => params.decap_workspace_len(),
        }
    }
}

impl fmt::Display for ParameterSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for ParameterSet {
    type Err = Error;

    /// Takes `mceliece6688128f` or liboqs's `Classic-McEliece-6688128f`, in any letter case.
    fn from_str(name: &str) -> Result<Self, Error> {
        let liboqs_size = strip_prefix(name, "Classic-McEliece-");
        let is_named = |set: &Self| match (liboqs_size, set.name().strip_prefix("mceliece")) {
            (Some(given), Some(size)) => given.eq_ignore_ascii_case(size),
            _ => name.eq_ignore_ascii_case(set.name()),
        };
        Self::ALL
            .iter()
            .copied()
            .find(is_named)
            .ok_or(Error::UnknownSet)
    }
}

fn strip_prefix<'a>(name: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, tail) = name.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(tail)
}
