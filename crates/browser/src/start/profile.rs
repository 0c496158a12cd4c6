//! Which profile folder a launched browser gets.

use std::path::{Path, PathBuf};

use super::failure;
use crate::{Channel, Error, Result};

/// The folder that chrome-devtools-mcp uses, so that people who switch stay signed in.
pub fn default_folder(channel: Channel) -> Result<PathBuf> {
    let home =
        dirs::home_dir().ok_or_else(|| failure("There is no home folder.", "Pass --isolated or --userDataDir."))?;
    let suffix = if channel == Channel::Stable { String::new() } else { format!("-{}", channel.name()) };
    Ok(home.join(".cache/chrome-devtools-mcp").join(format!("chrome-profile{suffix}")))
}

/// A folder that only this user can enter. The watchdog removes it.
pub fn temporary_folder() -> Result<PathBuf> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder = builder.prefix("tabscope-profile-").tempdir();
    let cause = |error| format!("Cannot make a temporary profile: {error}.");
    Ok(folder.map_err(|error| failure(cause(error), "Point TMPDIR at a writable folder."))?.keep())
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
