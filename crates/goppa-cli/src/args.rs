//! The command line. The doc comments here are the help text.

use std::{num::NonZero, path::PathBuf};

use clap::{Args, Parser, ValueEnum};
use goppa::{ParameterSet, key_file};

/// The set of each scheme that we advise.
pub const FRODO_SET: ParameterSet = ParameterSet::Frodo976Aes;
pub const MCELIECE_SET: ParameterSet = ParameterSet::McEliece6688128f;
const DEFAULT_SET: &str = MCELIECE_SET.name();

const OVERVIEW: &str = "\
Example:
  goppa keygen --public bob.pub --secret bob.key
  goppa encap --public bob.pub --ciphertext hello.ct --shared alice.ss
  goppa decap --secret bob.key --ciphertext hello.ct --shared bob.ss

A FILE of - is standard input or output.
GOPPA_BACKEND=portable|avx2|avx512|gfni|neon picks the back end; the default is the fastest.";

/// Classic McEliece and FrodoKEM keys and key exchanges, and file encryption with a hybrid
#[derive(Parser)]
#[command(name = "goppa", version, after_help = OVERVIEW)]
pub enum Command {
    /// Run a key exchange with each scheme, and show its sizes and times
    #[command(after_help = "Example:\n  goppa demo --set mceliece348864f")]
    Demo(Demo),
    /// List the parameter sets and their sizes, and say which to choose
    #[command(after_help = "Example:\n  goppa sets --json")]
    Sets(Sets),
    /// Generate a key pair
    #[command(after_help = "Example:\n  goppa keygen --public bob.pub --secret bob.key")]
    Keygen(Keygen),
    /// Make a shared secret and the ciphertext that carries it
    #[command(
        after_help = "Example:\n  goppa encap --public bob.pub --ciphertext hello.ct --shared alice.ss"
    )]
    Encap(Encap),
    /// Recover the shared secret from a ciphertext
    ///
    /// A wrong ciphertext of the right length is not an error: it gives an unrelated secret.
    #[command(
        after_help = "Example:\n  goppa decap --secret bob.key --ciphertext hello.ct --shared bob.ss"
    )]
    Decap(Decap),
    /// Rebuild the public key from a secret key
    #[command(after_help = "Example:\n  goppa pubkey --secret bob.key --public bob.pub")]
    Pubkey(Pubkey),
    /// Write a Classic McEliece secret key as the hardware core loads it, without a passphrase
    #[command(after_help = "Example:\n  goppa expand --secret bob.key --output bob.expanded")]
    Expand(Expand),
    /// Describe a key file, without showing any secret
    #[command(after_help = "Example:\n  goppa inspect bob.pub")]
    Inspect(Inspect),
    /// Write a key in another format, or in another library's
    ///
    /// A secret key keeps its passphrase, or gets the one in --passphrase-file, unless an option
    /// says otherwise.
    #[command(after_help = "Example:\n  goppa convert bob.key --to botan --output bob.der")]
    Convert(Convert),
    /// Print NIST's known-answer records
    #[command(after_help = "Example:\n  goppa kat --set mceliece348864 | sha256sum")]
    Kat(Kat),
    /// Time each operation on this machine
    #[command(after_help = "Example:\n  goppa bench --set mceliece348864f")]
    Bench(Bench),
    /// Make an identity, which opens encrypted files, and its recipient file
    #[command(after_help = "Example:\n  goppa identity --output bob.id --recipient bob.pem")]
    Identity(Identity),
    /// Rebuild a recipient file, or install one for age, and print its age1goppa1... string
    #[command(
        override_usage = "goppa recipient [OPTIONS] (--identity <FILE> --output <FILE> | --rewrite <FILE> --output <FILE> | --install <FILE>)",
        after_help = "Example:\n  goppa recipient --install bob.pem"
    )]
    Recipient(Recipient),
    /// Encrypt a file in age's format
    #[command(
        after_help = "Example:\n  goppa encrypt --recipient bob.pem --output notes.age notes.txt"
    )]
    Encrypt(Encrypt),
    /// Decrypt an age file, binary or armoured
    #[command(
        after_help = "Example:\n  goppa decrypt --identity bob.id --output notes.txt notes.age"
    )]
    Decrypt(Decrypt),
    /// Print a script with which a shell completes goppa's commands
    #[command(
        after_help = "Example:\n  goppa completions bash > ~/.local/share/bash-completion/completions/goppa"
    )]
    Completions(Completions),
    /// Write a manual page for each command
    #[command(after_help = "Example:\n  goppa manual --output ~/.local/share/man/man1")]
    Manual(Manual),
}

impl Command {
    pub fn prints_json(&self) -> bool {
        match self {
            Self::Sets(args) => args.json,
            Self::Inspect(args) => args.json,
            Self::Bench(args) => args.json,
            _ => false,
        }
    }
}

#[derive(Args)]
pub struct Demo {
    /// The parameter set [default: one of each scheme]
    #[arg(long, value_parser = parse_set)]
    pub set: Option<ParameterSet>,
}

#[derive(Args)]
pub struct Sets {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Keygen {
    /// The parameter set
    #[arg(long, value_parser = parse_set, default_value = DEFAULT_SET)]
    pub set: ParameterSet,
    /// Where to write the public key
    #[arg(long, value_name = "FILE")]
    pub public: PathBuf,
    /// Where to write the secret key
    #[arg(long, value_name = "FILE")]
    pub secret: PathBuf,
    /// Derive the keys from this secret seed: raw bytes, as many as `goppa sets` gives
    #[arg(long, value_name = "FILE")]
    pub seed_file: Option<PathBuf>,
    /// Encrypt the secret key, under a passphrase that is asked for
    #[arg(long)]
    pub encrypt: bool,
    /// Encrypt the secret key, under the one line in this file
    #[arg(long, value_name = "FILE")]
    pub passphrase_file: Option<PathBuf>,
    /// How to write the keys [default: pem, or raw for a set that has nothing else]
    #[arg(long, value_enum, ignore_case = true)]
    pub format: Option<Format>,
    /// Replace existing files
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Encap {
    /// The parameter set, which only a raw key needs
    #[arg(long, value_parser = parse_set)]
    pub set: Option<ParameterSet>,
    /// The recipient's public key, or a certificate with it, which is not verified
    #[arg(long, value_name = "FILE")]
    pub public: PathBuf,
    /// Where to write the ciphertext, as raw bytes
    #[arg(long, value_name = "FILE")]
    pub ciphertext: PathBuf,
    /// Where to write the shared secret, as raw bytes
    #[arg(long, value_name = "FILE")]
    pub shared: PathBuf,
    /// Replace existing files
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Decap {
    /// The parameter set, which only a raw key needs
    #[arg(long, value_parser = parse_set)]
    pub set: Option<ParameterSet>,
    /// The secret key
    #[arg(long, value_name = "FILE")]
    pub secret: PathBuf,
    #[command(flatten)]
    pub unlock: Unlock,
    /// The ciphertext, as raw bytes
    #[arg(long, value_name = "FILE")]
    pub ciphertext: PathBuf,
    /// Where to write the shared secret, as raw bytes
    #[arg(long, value_name = "FILE")]
    pub shared: PathBuf,
    /// Replace an existing file
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Pubkey {
    /// The parameter set, which only a raw key needs
    #[arg(long, value_parser = parse_set)]
    pub set: Option<ParameterSet>,
    /// The secret key
    #[arg(long, value_name = "FILE")]
    pub secret: PathBuf,
    #[command(flatten)]
    pub unlock: Unlock,
    /// Where to write the public key
    #[arg(long, value_name = "FILE")]
    pub public: PathBuf,
    /// How to write the key [default: pem, or raw for a set that has nothing else]
    #[arg(long, value_enum, ignore_case = true)]
    pub format: Option<Format>,
    /// Replace an existing file
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Inspect {
    /// The parameter set, which only a raw key needs
    #[arg(long, value_parser = parse_set)]
    pub set: Option<ParameterSet>,
    /// A public or secret key, or a certificate, which is not verified
    pub file: PathBuf,
    #[command(flatten)]
    pub unlock: Unlock,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Expand {
    /// The parameter set, which only a raw key needs
    #[arg(long, value_parser = parse_set)]
    pub set: Option<ParameterSet>,
    /// The secret key
    #[arg(long, value_name = "FILE")]
    pub secret: PathBuf,
    #[command(flatten)]
    pub unlock: Unlock,
    /// Where to write the expanded key, which is as secret
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Replace an existing file
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Convert {
    /// The parameter set, which only a raw key needs
    #[arg(long, value_parser = parse_set)]
    pub set: Option<ParameterSet>,
    /// A public or secret key, or a certificate, which is not verified
    pub file: PathBuf,
    #[command(flatten)]
    pub unlock: Unlock,
    /// How to write the key
    #[arg(long, value_name = "FORMAT", value_enum, ignore_case = true)]
    pub to: Target,
    /// Where to write the key
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Which key to take from a file that holds both
    #[arg(long, value_enum, ignore_case = true)]
    pub key: Option<Kind>,
    /// Ask for a new passphrase for the secret key
    #[arg(long)]
    pub encrypt: bool,
    /// Take the new passphrase from the one line in this file
    #[arg(long, value_name = "FILE")]
    pub new_passphrase_file: Option<PathBuf>,
    /// Write the secret key without a passphrase
    #[arg(long, conflicts_with_all = ["encrypt", "new_passphrase_file"])]
    pub decrypt: bool,
    /// Write a secret key even if it has no seed, which some libraries misread
    #[arg(long)]
    pub allow_seedless: bool,
    /// Replace an existing file
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Unlock {
    /// A file whose one line is the secret's passphrase [default: ask, if it has one]
    #[arg(long, value_name = "FILE")]
    pub passphrase_file: Option<PathBuf>,
}

#[derive(Args)]
pub struct Kat {
    /// The parameter set
    #[arg(long, value_parser = parse_set)]
    pub set: ParameterSet,
    /// How many records to print
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub count: usize,
}

#[derive(Args)]
pub struct Bench {
    /// The parameter set
    #[arg(long, value_parser = parse_set, default_value = DEFAULT_SET)]
    pub set: ParameterSet,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Identity {
    /// The KEM beside ML-KEM and X25519: frodokem, or mceliece, whose recipient file has 1.4 MB
    #[arg(long, default_value_t)]
    pub kem: goppa_age::Kem,
    /// Where to write the identity, which is secret
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Where to write the recipient file, which is for those who encrypt. `goppa recipient` can
    /// make it later.
    #[arg(long, value_name = "FILE")]
    pub recipient: Option<PathBuf>,
    /// Encrypt the identity as age does, under a passphrase that is asked for
    #[arg(long)]
    pub encrypt: bool,
    /// Encrypt the identity, under the one line in this file
    #[arg(long, value_name = "FILE")]
    pub passphrase_file: Option<PathBuf>,
    /// Replace existing files
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Recipient {
    /// The identity whose recipient file to rebuild
    #[arg(
        short,
        long,
        value_name = "FILE",
        required_unless_present_any = ["install", "rewrite"],
        requires = "output"
    )]
    pub identity: Option<PathBuf>,
    /// Which of the file's Goppa identities to take, from 1 on
    #[arg(long, value_name = "N", requires = "identity")]
    pub number: Option<NonZero<usize>>,
    #[command(flatten)]
    pub unlock: Unlock,
    /// A recipient file to write again in the present version, which has a checksum
    #[arg(long, value_name = "FILE", requires = "output", conflicts_with_all = ["identity", "install"])]
    pub rewrite: Option<PathBuf>,
    /// Where to write the recipient file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write this recipient file to the key directory, where age-plugin-goppa finds it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["identity", "output"])]
    pub install: Option<PathBuf>,
    /// Replace an existing file
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Encrypt {
    /// A recipient file, an installed age1goppa1... string, or age's own age1pq1... (may be repeated)
    #[arg(
        short,
        long,
        value_name = "FILE",
        required_unless_present = "recipients_file"
    )]
    pub recipient: Vec<PathBuf>,
    /// A file of such strings, one a line, or a recipient file (may be repeated)
    #[arg(short = 'R', long, value_name = "FILE")]
    pub recipients_file: Vec<PathBuf>,
    /// Write text in place of raw bytes
    #[arg(short, long)]
    pub armor: bool,
    #[command(flatten)]
    pub streams: Streams,
}

#[derive(Args)]
pub struct Decrypt {
    /// A file of identities (may be repeated)
    #[arg(short, long, value_name = "FILE", required = true)]
    pub identity: Vec<PathBuf>,
    #[command(flatten)]
    pub unlock: Unlock,
    #[command(flatten)]
    pub streams: Streams,
}

#[derive(Args)]
pub struct Completions {
    /// The shell
    #[arg(value_enum, ignore_case = true)]
    pub shell: clap_complete::Shell,
}

#[derive(Args)]
pub struct Manual {
    /// The folder for the pages, which replace any of their names
    #[arg(short, long, value_name = "FOLDER")]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct Streams {
    /// Where to write the result
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
    /// The file to read
    #[arg(default_value = "-")]
    pub input: PathBuf,
    /// Replace an existing file
    #[arg(long)]
    pub force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Pem,
    Der,
    Raw,
}

impl From<Format> for key_file::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Pem => Self::Pem,
            Format::Der => Self::Der,
            Format::Raw => Self::Raw,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Target {
    /// ISO's form, as text
    Pem,
    /// ISO's form, which Bouncy Castle reads
    Der,
    /// The specification's bytes
    Raw,
    /// DER as Botan reads it
    Botan,
    /// PEM as Botan reads it
    BotanPem,
}

impl From<Target> for key_file::Format {
    fn from(target: Target) -> Self {
        match target {
            Target::Pem => Self::Pem,
            Target::Der => Self::Der,
            Target::Raw => Self::Raw,
            Target::Botan => Self::Botan,
            Target::BotanPem => Self::BotanPem,
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Kind {
    Public,
    Secret,
}

fn parse_set(name: &str) -> Result<ParameterSet, String> {
    name.parse()
        .map_err(|error| format!("{error}, and `goppa sets` lists them"))
}
