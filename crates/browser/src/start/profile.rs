//! Which profile folder a launched browser gets.

use std::path::{Path, PathBuf};

use serde_json::json;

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

/// Backs up the command line's limit on prefetches, which a later Chrome may drop. The setting lasts, so it is only for
/// a new, temporary profile.
pub fn switch_off_preloading(folder: &Path) -> Result<()> {
    const NEVER: u8 = 2;
    let preferences = json!({"net": {"network_prediction_options": NEVER}}).to_string();
    std::fs::create_dir_all(folder.join("Default"))
        .and_then(|()| std::fs::write(folder.join("Default/Preferences"), preferences))
        .map_err(|error| {
            failure(format!("Cannot write to the temporary profile: {error}."), "Point TMPDIR at a writable folder.")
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
