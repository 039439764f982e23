//! `goppa inspect`.

use goppa::{
    Backend, Error, PublicKey,
    key_file::{Form, Format, KeyFile},
};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{args::Inspect, failure::Result, input::Input, stdio};

pub fn inspect(args: &Inspect, backend: Backend) -> Result<()> {
    let input = Input::read(&args.file)?;
    let (keys, _) = input.keys(args.set, None, &args.unlock)?;
    let keys = input.parse(|_| describe_keys(keys, backend))?;
    if args.json {
        return stdio::print_json(
            &json!({ "keys": keys.iter().map(Description::json).collect::<Value>() }),
        );
    }
    stdio::print(
        &keys
            .iter()
            .map(Description::text)
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

struct Description {
    kind: &'static str,
    set: &'static str,
    format: Format,
    form: Form,
    raw_len: usize,
    /// Of the raw public key, so that it is the same for both keys of a pair in any format.
    fingerprint: String,
    lacks_seed: bool,
    is_encrypted: bool,
    is_from_certificate: bool,
}

fn describe_keys(file: KeyFile, backend: Backend) -> std::result::Result<Vec<Description>, Error> {
    let describe = |public: &PublicKey<'_>, form: Form| Description {
        kind: "public",
        set: public.set().name(),
        format: file.format,
        form,
        raw_len: public.as_bytes().len(),
        fingerprint: format!("sha256:{}", hex::encode(Sha256::digest(public))),
        lacks_seed: false,
        is_encrypted: false,
        is_from_certificate: file.is_from_certificate,
    };
    let mut keys = Vec::new();
    if let Some((public, form)) = file.public.as_ref().zip(file.public_form) {
        keys.push(describe(public, form));
    }
    if let Some((secret, form)) = file.secret.zip(file.secret_form) {
        let secret = secret.with_backend(backend)?;
        keys.push(Description {
            kind: "secret",
            raw_len: secret.as_bytes().len(),
            lacks_seed: secret.lacks_seed(),
            is_encrypted: file.is_encrypted,
            is_from_certificate: false,
            ..describe(&secret.public_key()?, form)
        });
    }
    Ok(keys)
}

impl Description {
    fn json(&self) -> Value {
        let mut key = json!({
            "kind": self.kind,
            "set": self.set,
            "format": self.format.to_string(),
            "form": self.form.to_string(),
            "raw_bytes": self.raw_len,
            "fingerprint": self.fingerprint,
        });
        if self.kind == "secret" {
            key["lacks_seed"] = self.lacks_seed.into();
            key["encrypted"] = self.is_encrypted.into();
        } else {
            key["unverified_certificate"] = self.is_from_certificate.into();
        }
        key
    }

    fn text(&self) -> String {
        let Self {
            kind,
            set,
            format,
            raw_len,
            fingerprint,
            ..
        } = self;
        let form = self.form_in_words();
        #[rustfmt::skip]
        let remarks = [
            (self.lacks_seed, "seed         no seed: unsafe in a library that rebuilds keys from it\n"),
            (self.is_encrypted, "stored       under a passphrase\n"),
            (self.is_from_certificate, "stored       in a certificate, which goppa does not verify\n"),
        ];
        let remarks = remarks
            .map(|(holds, line)| if holds { line } else { "" })
            .concat();
        format!(
            "kind         {kind} key\n\
             set          {set}\n\
             format       {format}\n\
             form         {form}\n\
             raw size     {raw_len} bytes\n\
             fingerprint  {fingerprint}\n\
             {remarks}"
        )
    }

    fn form_in_words(&self) -> String {
        let is_shared =
            self.kind == "public" && self.set.starts_with("mceliece") && !self.set.contains("pc");
        match self.form {
            Form::Iso => "ISO/IEC 18033-2".into(),
            Form::Botan if is_shared => "Botan or Bouncy Castle 1.84, which write the same".into(),
            Form::Botan => "Botan".into(),
            Form::BouncyCastle184 => "Bouncy Castle 1.84".into(),
            Form::Round2 => "round-2 (Rosenpass 0.2, liboqs 0.8)".into(),
            Form::Katzenpost => "Katzenpost".into(),
            other => other.to_string(),
        }
    }
}
