//! `age-plugin-goppa`: age's plugin protocol, over `goppa-age`.
//!
//! `age-plugin` and `age` use different versions of `age-core`, so keys and stanzas are copied across.

use std::{
    collections::{HashMap, HashSet},
    io,
};

use age::{Identity as _, Recipient as _, secrecy::ExposeSecret};
use age_core::format::{FileKey, Stanza};
use age_plugin::{
    Callbacks, PluginHandler,
    identity::{self, IdentityPluginV1},
    recipient::{self, RecipientPluginV1},
};
use age_plugin_core::format as protocol;
use clap::Parser;
use goppa::Backend;
use goppa_age::{Identity, Recipient};

use crate::{
    failure::{Failure, Result},
    key_directory,
};

/// Lets age encrypt to age1goppa1... recipients and decrypt with Goppa's identities
///
/// age runs this program itself, and finds it on the PATH. `goppa identity` makes the keys.
#[derive(Parser)]
#[command(name = "age-plugin-goppa", version, arg_required_else_help = true)]
pub struct Args {
    /// The part of the protocol to run, which age passes
    #[arg(long, value_name = "STATE_MACHINE")]
    age_plugin: String,
}

pub fn run(args: &Args, backend: Backend) -> Result<()> {
    let plugin = Plugin {
        backend,
        recipients: Vec::new(),
        identities: Vec::new(),
    };
    // A parser's error may quote what age sent, which holds secrets.
    age_plugin::run_state_machine(&args.age_plugin, plugin)
        .map_err(|error| Failure::about("age's plugin protocol", error.kind()))
}

struct Plugin {
    backend: Backend,
    recipients: Vec<Recipient>,
    identities: Vec<Identity>,
}

impl Plugin {
    fn identity(&self, bytes: &[u8]) -> Result<Identity> {
        let seed = bytes
            .try_into()
            .map_err(|_| Failure::Run("a Goppa identity holds 32 bytes".into()))?;
        Ok(Identity::from_seed(seed).with_backend(self.backend)?)
    }

    fn recipient(&self, bytes: &[u8]) -> Result<Recipient> {
        match bytes {
            [1, fingerprint @ ..] if fingerprint.len() == 32 => {
                key_directory::find(fingerprint, self.backend)
            }
            _ => Err(Failure::Run(
                "not a version 1 recipient; a later Goppa may read it".into(),
            )),
        }
    }

    fn wrap(&self, file_key: &protocol::FileKey) -> Result<Vec<protocol::Stanza>> {
        let file_key =
            FileKey::init_with_mut(|copy| copy.copy_from_slice(file_key.expose_secret()));
        let mut all = Vec::new();
        for recipient in &self.recipients {
            let wrapped = recipient.wrap_file_key(&file_key);
            let (stanzas, _) = wrapped.map_err(|error| Failure::Run(error.to_string()))?;
            let convert = |Stanza { tag, args, body }| protocol::Stanza { tag, args, body };
            all.extend(stanzas.into_iter().map(convert));
        }
        Ok(all)
    }

    fn unwrap(&self, stanzas: Vec<protocol::Stanza>) -> Option<Result<protocol::FileKey>> {
        let convert = |protocol::Stanza { tag, args, body }| Stanza { tag, args, body };
        let stanzas: Vec<_> = stanzas.into_iter().map(convert).collect();
        let mut identities = self.identities.iter();
        let found = identities.find_map(|identity| identity.unwrap_stanzas(&stanzas))?;
        Some(match found {
            Ok(key) => Ok(protocol::FileKey::init_with_mut(|copy| {
                copy.copy_from_slice(key.expose_secret());
            })),
            Err(error) => Err(Failure::Run(error.to_string())),
        })
    }
}

impl PluginHandler for Plugin {
    type RecipientV1 = Self;
    type IdentityV1 = Self;

    fn recipient_v1(self) -> io::Result<Self> {
        Ok(self)
    }

    fn identity_v1(self) -> io::Result<Self> {
        Ok(self)
    }
}

type Reply<T, E> = std::result::Result<T, E>;

impl RecipientPluginV1 for Plugin {
    fn add_recipient(
        &mut self,
        index: usize,
        _: &str,
        bytes: &[u8],
    ) -> Reply<(), recipient::Error> {
        let found = self.recipient(bytes);
        let recipient = found.map_err(|failure| recipient::Error::Recipient {
            index,
            message: failure.into_message(),
        })?;
        self.recipients.push(recipient);
        Ok(())
    }

    fn add_identity(&mut self, index: usize, _: &str, bytes: &[u8]) -> Reply<(), recipient::Error> {
        let made = self.identity(bytes).and_then(|one| Ok(one.recipient()?));
        let recipient = made.map_err(|failure| recipient::Error::Identity {
            index,
            message: failure.into_message(),
        })?;
        self.recipients.push(recipient);
        Ok(())
    }

    fn labels(&mut self) -> HashSet<String> {
        HashSet::from(["postquantum".to_owned()])
    }

    fn wrap_file_keys(
        &mut self,
        file_keys: Vec<protocol::FileKey>,
        _: impl Callbacks<recipient::Error>,
    ) -> io::Result<Reply<Vec<Vec<protocol::Stanza>>, Vec<recipient::Error>>> {
        let files: Result<_> = file_keys.iter().map(|key| self.wrap(key)).collect();
        Ok(files.map_err(|failure| {
            let message = failure.into_message();
            vec![recipient::Error::Internal { message }]
        }))
    }
}

impl IdentityPluginV1 for Plugin {
    fn add_identity(&mut self, index: usize, _: &str, bytes: &[u8]) -> Reply<(), identity::Error> {
        let read = self.identity(bytes);
        let identity = read.map_err(|failure| identity::Error::Identity {
            index,
            message: failure.into_message(),
        })?;
        self.identities.push(identity);
        Ok(())
    }

    fn unwrap_file_keys(
        &mut self,
        files: Vec<Vec<protocol::Stanza>>,
        _: impl Callbacks<identity::Error>,
    ) -> io::Result<HashMap<usize, Reply<protocol::FileKey, Vec<identity::Error>>>> {
        let errors = |failure: Failure| {
            let message = failure.into_message();
            vec![identity::Error::Internal { message }]
        };
        let files = files.into_iter().enumerate();
        Ok(files
            .filter_map(|(index, stanzas)| Some((index, self.unwrap(stanzas)?.map_err(errors))))
            .collect())
    }
}
