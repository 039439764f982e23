//! `goppa inspect`.

use goppa::{Backend, Error, PublicKey, key_file::KeyFile};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{args::Inspect, failure::Result, input::Input, stdio};

pub fn inspect(args: &Inspect, backend: Backend) -> Result<()> {
    let keys = Input::read(&args.file)?
        .parse(|file| describe_keys(KeyFile::decode(file, args.set)?, backend))?;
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
    format: String,
    raw_len: usize,
    /// Of the raw public key, so that it is the same for both keys of a pair in any format.
    fingerprint: String,
}

fn describe_keys(file: KeyFile, backend: Backend) -> std::result::Result<Vec<Description>, Error> {
    let describe = |kind: &'static str, raw_len: usize, public: &PublicKey<'_>| Description {
        kind,
        set: public.set().name(),
        format: file.format.to_string(),
        raw_len,
        fingerprint: format!("sha256:{}", hex::encode(Sha256::digest(public))),
    };
    let mut keys = Vec::new();
    if let Some(public) = &file.public {
        keys.push(describe("public", public.as_bytes().len(), public));
    }
    if let Some(secret) = file.secret {
        let secret = secret.with_backend(backend)?;
        keys.push(describe(
            "secret",
            secret.as_bytes().len(),
            &secret.public_key()?,
        ));
    }
    Ok(keys)
}

impl Description {
    fn json(&self) -> Value {
        json!({
            "kind": self.kind,
            "set": self.set,
            "format": self.format,
            "raw_bytes": self.raw_len,
            "fingerprint": self.fingerprint,
        })
    }

    fn text(&self) -> String {
        let Self {
            kind,
            set,
            format,
            raw_len,
            fingerprint,
        } = self;
        format!(
            "kind         {kind} key\n\
             set          {set}\n\
             format       {format}\n\
             raw size     {raw_len} bytes\n\
             fingerprint  {fingerprint}\n"
        )
    }
}
