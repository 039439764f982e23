//! Where the plugin finds recipient files, since a recipient string holds only their hash.

use std::{env, fs, path::PathBuf};

use goppa::{Backend, key_file::Format};
use goppa_age::Recipient;

use crate::{
    failure::{Failure, Result},
    input::Input,
    output::{self, Access, Output},
};

pub fn install(recipient: &Recipient) -> Result<()> {
    let folder = folder()?;
    fs::create_dir_all(&folder).map_err(|error| Failure::about(folder.display(), error))?;
    // The name fixes the keys, so only a copy or a damaged file is ever replaced.
    let path = path(recipient.fingerprint())?;
    let file = Output::new(&path, Format::Pem, Access::Public, true)?;
    output::write_all(&[(file, &[&recipient.encode()])])
}

pub fn find(fingerprint: &[u8], backend: Backend) -> Result<Recipient> {
    const ADVICE: &str = "get the recipient file from its owner, \
        and run `goppa recipient --install FILE` or save it under that name";
    let path = path(fingerprint)?;
    let blame = |cause: &str| Failure::about(path.display(), format!("{cause}; {ADVICE}"));
    if let Ok(false) = path.try_exists() {
        return Err(blame("this recipient is not installed"));
    }
    let recipient = Input::read(&path)?.recipient(backend)?;
    if recipient.fingerprint() != fingerprint {
        return Err(blame("its keys do not match the recipient string"));
    }
    Ok(recipient)
}

fn path(fingerprint: &[u8]) -> Result<PathBuf> {
    Ok(folder()?.join(hex::encode(fingerprint) + ".pem"))
}

fn folder() -> Result<PathBuf> {
    let variable = |name: &str| env::var_os(name).map(PathBuf::from);
    match variable("GOPPA_KEY_DIR") {
        Some(folder) if folder.is_absolute() => Ok(folder),
        Some(folder) if !folder.as_os_str().is_empty() => Err(Failure::Usage(
            "GOPPA_KEY_DIR must be an absolute path, since age runs plugins in another folder"
                .into(),
        )),
        _ => variable("XDG_DATA_HOME")
            .filter(|data| data.is_absolute())
            .or_else(|| Some(env::home_dir()?.join(".local/share")))
            .map(|data| data.join("goppa/recipients"))
            .ok_or_else(|| Failure::Run("there is no home folder; set GOPPA_KEY_DIR".into())),
    }
}
