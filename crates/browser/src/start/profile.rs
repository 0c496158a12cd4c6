//! Which profile folder a launched browser gets.

use std::io::{BufWriter, ErrorKind};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::failure;
use crate::{Channel, Error, Result};

/// The folder that chrome-devtools-mcp uses, so that people who switch stay signed in.
pub fn default_folder(channel: Channel) -> Result<PathBuf> {
    let home =
        dirs::home_dir().ok_or_else(|| failure("There is no home folder.", "Pass --isolated or --userDataDir."))?;
    let suffix = if channel == Channel::Stable { String::new() } else { format!("-{}", channel.name()) };
    Ok(home.join(".cache/chrome-devtools-mcp").join(format!("chrome-profile{suffix}")))
}

/// The watchdog removes it.
pub fn temporary_folder() -> Result<PathBuf> {
    crate::private_folder("tabscope-profile-").map_err(|error| {
        failure(format!("Cannot make a temporary profile: {error}."), "Point TMPDIR at a writable folder.")
    })
}

/// What a page's speculation rules prefetch passes by every guard, and only this setting stops it.
pub fn switch_off_preloading(folder: &Path) -> Result<()> {
    const NEVER: u8 = 2;
    let path = folder.join("Default/Preferences");
    let write = || -> std::io::Result<()> {
        let text = if path.exists() { std::fs::read(&path)? } else { b"{}".into() };
        let mut preferences: Map<String, Value> = serde_json::from_slice(&text)?;
        let network =
            preferences.entry("net").or_insert_with(|| json!({})).as_object_mut().ok_or(ErrorKind::InvalidData)?;
        network.insert("network_prediction_options".into(), NEVER.into());
        std::fs::create_dir_all(folder.join("Default"))?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        serde_json::to_writer(BufWriter::new(&mut file), &preferences)?;
        Ok(file.persist(&path).map(drop)?)
    };
    write().map_err(|error| {
        let cause = format!("URL patterns need preloading switched off in {}, which failed: {error}.", path.display());
        failure(cause, "Pass --isolated or another --userDataDir.")
    })
}

/// A second Chrome on a profile would hand its window to the first and exit, so look before starting.
#[cfg(unix)]
pub fn in_use(folder: &Path) -> bool {
    std::os::unix::net::UnixStream::connect(folder.join("SingletonSocket")).is_ok()
}

#[cfg(windows)]
pub fn in_use(folder: &Path) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    let opened = std::fs::File::options().write(true).open(folder.join("lockfile"));
    opened.is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION))
}

pub fn in_use_error(folder: &Path) -> Error {
    failure(
        format!("The profile {} is in use by a browser that is already running.", folder.display()),
        "Close that browser and call again, or start the server with another --userDataDir or with --isolated.",
    )
}
