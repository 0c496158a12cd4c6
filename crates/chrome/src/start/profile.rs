//! Which profile folder a launched browser gets.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::find::Program;
use crate::{Channel, Result, StartError, private_folder};

const PREFIX: &str = "tabscope-profile-";

/// For Chrome, the folder that chrome-devtools-mcp uses, so that people who switch stay signed in.
pub fn default_folder(program: &Program, channel: Channel) -> Result<PathBuf> {
    if let Some(shared) = &program.shared_folder {
        return Ok(shared.join("tabscope-profile"));
    }
    let home = dirs::home_dir().ok_or(StartError::NoHomeFolder)?;
    // Another browser would rewrite Chrome's profile in its own way.
    if let Some(substitute) = program.substitute {
        return Ok(home.join(".cache").join("tabscope").join(format!("{} profile", substitute.name)));
    }
    let suffix = if channel == Channel::Stable { String::new() } else { format!("-{}", channel.name()) };
    Ok(home.join(".cache").join("chrome-devtools-mcp").join(format!("chrome-profile{suffix}")))
}

/// The watchdog removes it.
pub fn temporary_folder(program: &Program) -> Result<PathBuf> {
    let made = match &program.shared_folder {
        Some(shared) => std::fs::create_dir_all(shared).and_then(|()| private_folder(shared, PREFIX)),
        None => private_folder(&std::env::temp_dir(), PREFIX),
    };
    made.map_err(|error| StartError::CannotMakeProfile { why: error.to_string() }.into())
}

/// Backs up the command line's limit on prefetches, which a later Chrome may drop. The setting lasts, so it is only for
/// a new, temporary profile.
pub fn switch_off_preloading(folder: &Path) -> Result<()> {
    const NEVER: u8 = 2;
    let preferences = json!({"net": {"network_prediction_options": NEVER}}).to_string();
    std::fs::create_dir_all(folder.join("Default"))
        .and_then(|()| std::fs::write(folder.join("Default/Preferences"), preferences))
        .map_err(|error| StartError::CannotWriteProfile { why: error.to_string() }.into())
}

/// A second Chrome on a profile would hand its window to the first and exit, so look before starting.
#[cfg(unix)]
pub fn in_use(folder: &Path) -> bool {
    // A snap's socket is in a /tmp of its own. Its lock names its process, whose number may have been used again.
    let holds_lock = || {
        let lock = std::fs::read_link(folder.join("SingletonLock")).ok()?;
        let arguments = std::fs::read(format!("/proc/{}/cmdline", lock.to_str()?.rsplit_once('-')?.1)).ok()?;
        Some(String::from_utf8_lossy(&arguments).contains(folder.to_str()?))
    };
    std::os::unix::net::UnixStream::connect(folder.join("SingletonSocket")).is_ok() || holds_lock() == Some(true)
}

#[cfg(windows)]
pub fn in_use(folder: &Path) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    let opened = std::fs::File::options().write(true).open(folder.join("lockfile"));
    opened.is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION))
}
