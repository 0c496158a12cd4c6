//! The flags of the last `tabscope start`. They may be guards, so they outlive a daemon that idles out or crashes.

use std::fs;
use std::io::ErrorKind;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Instance;
use crate::private_file;
use crate::settings::{Mode, Settings};

const FORMAT: u32 = 1;
pub const WAY_OUT: &str = "Run `tabscope start` with the flags that you want, or `tabscope stop` to forget them";

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    flags: Map<String, Value>,
}

pub fn write(instance: &Instance, settings: &Settings) -> Result<()> {
    let path = instance.file("json");
    let content = serde_json::to_vec(&Saved { version: FORMAT, flags: settings.flags.clone() })?;
    private_file::replace(&path, &content).with_context(|| format!("Cannot keep the flags in {}", path.display()))
}

pub fn exists(instance: &Instance) -> bool {
    !instance.file("json").symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound)
}

pub fn read(instance: &Instance) -> Result<Option<Settings>> {
    let path = instance.file("json");
    let parse = || {
        // The parser's message could quote a secret.
        let saved: Saved = serde_json::from_slice(&fs::read(&path)?).ok().context("it is damaged")?;
        ensure!(saved.version == FORMAT, "its format is version {}, not {FORMAT}", saved.version);
        Ok(Settings { mode: Mode::Daemon, flags: saved.flags })
    };
    match exists(instance).then(parse).transpose() {
        Err(error) => bail!("Cannot read the daemon's flags from {}: {error:#}. {WAY_OUT}.", path.display()),
        settings => settings,
    }
}

pub fn forget(instance: &Instance) -> Result<()> {
    let path = instance.file("json");
    match fs::remove_file(&path) {
        Err(error) if error.kind() != ErrorKind::NotFound => bail!("Cannot delete {}: {error}", path.display()),
        _ => Ok(()),
    }
}
