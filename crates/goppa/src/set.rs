//! The parameter sets: their names and every length that follows from them.

use core::{fmt, str::FromStr};

use goppa_base::Lengths;

use crate::{
    Error,
    scheme::{AnyScheme, call, scheme},
};

macro_rules! parameter_sets {
    ($($variant:ident = $name:literal $details:tt;)*) => {
        /// A parameter set. Every length is asked of the set, in bytes.
        ///
        /// In Classic McEliece, `f` sets generate keys faster and are otherwise the same, and `pc`
        /// sets add a 32-byte plaintext confirmation to the ciphertext.
        ///
        /// An eFrodoKEM key is for fewer than 256 ciphertexts in its life, so a longer batch is
        /// refused. FrodoKEM's salt lifts that limit.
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

            #[inline(always)]
            pub(crate) const fn scheme(self) -> AnyScheme {
                match self {
                    $(Self::$variant => scheme! $details,)*
                }
            }

            #[inline]
            pub(crate) const fn lengths(self) -> &'static Lengths {
                match self {
                    $(Self::$variant => &const {
                        let set = Self::$variant;
                        call!(set.lengths())
                    },)*
                }
            }
        }
    };
}

parameter_sets! {
    McEliece348864 = "mceliece348864" (N348864, pc: false, f: false);
    McEliece348864f = "mceliece348864f" (N348864, pc: false, f: true);
    McEliece348864pc = "mceliece348864pc" (N348864, pc: true, f: false);
    McEliece348864pcf = "mceliece348864pcf" (N348864, pc: true, f: true);
    McEliece460896 = "mceliece460896" (N460896, pc: false, f: false);
    McEliece460896f = "mceliece460896f" (N460896, pc: false, f: true);
    McEliece460896pc = "mceliece460896pc" (N460896, pc: true, f: false);
    McEliece460896pcf = "mceliece460896pcf" (N460896, pc: true, f: true);
    McEliece6688128 = "mceliece6688128" (N6688128, pc: false, f: false);
    McEliece6688128f = "mceliece6688128f" (N6688128, pc: false, f: true);
    McEliece6688128pc = "mceliece6688128pc" (N6688128, pc: true, f: false);
    McEliece6688128pcf = "mceliece6688128pcf" (N6688128, pc: true, f: true);
    McEliece6960119 = "mceliece6960119" (N6960119, pc: false, f: false);
    McEliece6960119f = "mceliece6960119f" (N6960119, pc: false, f: true);
    McEliece6960119pc = "mceliece6960119pc" (N6960119, pc: true, f: false);
    McEliece6960119pcf = "mceliece6960119pcf" (N6960119, pc: true, f: true);
    McEliece8192128 = "mceliece8192128" (N8192128, pc: false, f: false);
    McEliece8192128f = "mceliece8192128f" (N8192128, pc: false, f: true);
    McEliece8192128pc = "mceliece8192128pc" (N8192128, pc: true, f: false);
    McEliece8192128pcf = "mceliece8192128pcf" (N8192128, pc: true, f: true);
    Frodo640Aes = "FrodoKEM-640-AES" (N640, Aes, salted: true);
    Frodo640Shake = "FrodoKEM-640-SHAKE" (N640, Shake, salted: true);
    Frodo976Aes = "FrodoKEM-976-AES" (N976, Aes, salted: true);
    Frodo976Shake = "FrodoKEM-976-SHAKE" (N976, Shake, salted: true);
    Frodo1344Aes = "FrodoKEM-1344-AES" (N1344, Aes, salted: true);
    Frodo1344Shake = "FrodoKEM-1344-SHAKE" (N1344, Shake, salted: true);
    EFrodo640Aes = "eFrodoKEM-640-AES" (N640, Aes, salted: false);
    EFrodo640Shake = "eFrodoKEM-640-SHAKE" (N640, Shake, salted: false);
    EFrodo976Aes = "eFrodoKEM-976-AES" (N976, Aes, salted: false);
    EFrodo976Shake = "eFrodoKEM-976-SHAKE" (N976, Shake, salted: false);
    EFrodo1344Aes = "eFrodoKEM-1344-AES" (N1344, Aes, salted: false);
    EFrodo1344Shake = "eFrodoKEM-1344-SHAKE" (N1344, Shake, salted: false);
}

/// What a workspace is for: see [`ParameterSet::workspace_len`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operation {
    /// Generating a key pair, or rebuilding a public key.
    Generate,
    /// One encapsulation, or preparing a public key.
    Encapsulate,
    /// A batch of encapsulations, however long.
    EncapsulateBatch,
    /// One decapsulation, checking or preparing a key, or one decapsulation with a prepared key.
    Decapsulate,
    /// A batch of decapsulations, however long.
    DecapsulateBatch,
    /// One encapsulation to a key that comes in pieces. It is [`Self::Encapsulate`]'s, except that
    /// FrodoKEM on a microcontroller adds room for the key.
    EncapsulateInPieces,
}

impl ParameterSet {
    /// The length of a raw public key.
    #[inline]
    pub const fn public_key_len(self) -> usize {
        self.lengths().public_key
    }

    /// The length of a raw secret key.
    #[inline]
    pub const fn secret_key_len(self) -> usize {
        self.lengths().secret_key
    }

    /// The length of a ciphertext.
    #[inline]
    pub const fn ciphertext_len(self) -> usize {
        self.lengths().ciphertext
    }

    /// The length of a shared secret.
    #[inline]
    pub const fn shared_secret_len(self) -> usize {
        self.lengths().shared_secret
    }

    /// The length of the seed from which a key pair follows.
    #[inline]
    pub const fn seed_len(self) -> usize {
        self.lengths().seed
    }

    /// The least storage for a [prepared key](crate::slices::PreparedKey). It may change between
    /// versions.
    #[inline]
    pub const fn prepared_key_len(self) -> usize {
        self.lengths().prepared_key
    }

    /// The least storage for a [prepared public key](crate::slices::PreparedPublicKey). It may change
    /// between versions.
    #[inline]
    pub const fn prepared_public_key_len(self) -> usize {
        self.lengths().prepared_public_key
    }

    /// The least workspace that [`slices`](crate::slices) needs for `operation`. It may change
    /// between versions.
    #[inline]
    pub const fn workspace_len(self, operation: Operation) -> usize {
        let lengths = self.lengths();
        match operation {
            Operation::Generate => lengths.generate_workspace,
            Operation::Encapsulate => lengths.encapsulate_workspace,
            Operation::EncapsulateInPieces => lengths.stream_workspace,
            Operation::EncapsulateBatch => lengths.encapsulate_batch_workspace,
            Operation::Decapsulate => lengths.decapsulate_workspace,
            Operation::DecapsulateBatch => lengths.decapsulate_batch_workspace,
        }
    }

    /// The least workspace for a batch of `count` items. A short batch needs less than
    /// [`workspace_len`](Self::workspace_len), and for other operations `count` makes no difference.
    #[inline]
    pub const fn batch_workspace_len(self, operation: Operation, count: usize) -> usize {
        let lengths = self.lengths();
        self.workspace_len(match operation {
            Operation::EncapsulateBatch if count < lengths.shortest_encapsulate_batch => {
                Operation::Encapsulate
            }
            Operation::DecapsulateBatch if count < lengths.shortest_decapsulate_batch => {
                Operation::Decapsulate
            }
            _ => operation,
        })
    }

    /// The other set whose keys and ciphertexts have this one's lengths.
    #[inline(always)]
    pub(crate) fn twin(self) -> Self {
        // Worked out here, so that firmware does not link the lengths of every set.
        const COUNT: usize = ParameterSet::ALL.len();
        const TWINS: [ParameterSet; COUNT] = {
            let (mut twins, mut i) = ([ParameterSet::ALL[0]; COUNT], 0);
            while i < COUNT * COUNT {
                let (a, b) = (ParameterSet::ALL[i / COUNT], ParameterSet::ALL[i % COUNT]);
                let is_alike = a.secret_key_len() == b.secret_key_len()
                    && a.ciphertext_len() == b.ciphertext_len();
                if is_alike && i / COUNT != i % COUNT {
                    twins[a as usize] = b;
                }
                i += 1;
            }
            twins
        };
        TWINS[self as usize]
    }

    /// For an eFrodoKEM set, the one that is the same but for its salt.
    pub(crate) fn salted(self) -> Self {
        self.name()[1..].parse().unwrap_or(self)
    }
}

impl fmt::Display for ParameterSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for ParameterSet {
    type Err = Error;

    /// Takes a [name](Self::name), or liboqs's `Classic-McEliece-6688128f`, in any letter case.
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
