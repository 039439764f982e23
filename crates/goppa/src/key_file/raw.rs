//! Raw keys, of which only the length says anything.

use super::{Problem, RawKey};
use crate::{Error, Item, ParameterSet, slices::check};

/// The kind of key that is `len` bytes long in some set.
pub(super) fn item_of_len(len: usize) -> Option<Item> {
    [Item::PublicKey, Item::SecretKey]
        .into_iter()
        .find(|item| item.sets_of_len(len).next().is_some())
}

pub(super) fn parse(
    bytes: &[u8],
    set: Option<ParameterSet>,
    wanted: Option<Item>,
) -> Result<RawKey<'_>, Error> {
    let len = bytes.len();
    let Some(item) = item_of_len(len) else {
        return Err(explain_length(bytes, set, wanted));
    };
    if let Some(expected) = wanted.filter(|&wanted| wanted != item) {
        return Err(Problem::WrongKind {
            expected,
            found: item,
        }
        .into());
    }
    let set = set.ok_or(Problem::SetNeeded { item, len })?;
    Ok(RawKey { item, set, bytes })
}

fn explain_length(bytes: &[u8], set: Option<ParameterSet>, wanted: Option<Item>) -> Error {
    let length_check = match (set, wanted) {
        (Some(set), Some(Item::PublicKey)) => check::public_key(set, bytes),
        (Some(set), Some(Item::SecretKey)) => check::secret_key(set, bytes),
        _ => Ok(()),
    };
    let is_text = |byte: &u8| byte.is_ascii_graphic() | byte.is_ascii_whitespace();
    match length_check {
        _ if !bytes.is_empty() && bytes.iter().all(is_text) => Problem::NotPem.into(),
        Err(error) => error,
        Ok(()) => Problem::NotAKey { len: bytes.len() }.into(),
    }
}
