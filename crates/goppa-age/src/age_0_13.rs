//! The `age` crate's traits.

use std::collections::HashSet;

use age::{DecryptError, EncryptError};
use age_core::format::{FileKey, Stanza};

use crate::{
    Error, Identity, Recipient, guarded,
    stanza::{self, LABEL},
};

impl age::Recipient for Recipient {
    fn wrap_file_key(
        &self,
        file_key: &FileKey,
    ) -> Result<(Vec<Stanza>, HashSet<String>), EncryptError> {
        let stanza = guarded(|| stanza::wrap(self, file_key)).map_err(Error::pack)?;
        Ok((vec![stanza], HashSet::from([LABEL.to_owned()])))
    }
}

impl age::Identity for Identity {
    fn unwrap_stanza(&self, stanza: &Stanza) -> Option<Result<FileKey, DecryptError>> {
        self.unwrap_stanzas(std::slice::from_ref(stanza))
    }

    fn unwrap_stanzas(&self, stanzas: &[Stanza]) -> Option<Result<FileKey, DecryptError>> {
        let file_key = guarded(|| stanza::unwrap(&[self], stanzas));
        file_key.map_err(|error| error.pack().into()).transpose()
    }
}
