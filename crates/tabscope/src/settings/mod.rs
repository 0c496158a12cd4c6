//! How flags, a config file and a mode's defaults settle into options.

mod config_file;
mod flags;
mod paths;

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
pub use flags::*;
use paths::anchor_paths;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tabscope_tools::{Flag, Options};

const GUARDS: &str = "Guards";
/// With one of these, the browser is someone else's, and the defaults for launching one say nothing about it.
const ATTACHING: [&str; 3] = ["browserUrl", "wsEndpoint", "autoConnect"];
const LAUNCHING: [&str; 2] = ["headless", "isolated"];
/// Commands may use every category, but these must be on when the browser starts. A throwaway profile has no
/// extension that this would wake.
const PREPARED_CATEGORIES: [&str; 2] = ["categoryExtensions", "categoryExperimentalWebmcp"];

/// What the process is for.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    Stdio,
    Daemon,
    Http,
    Tour,
}

impl Mode {
    pub fn flags(self) -> Vec<&'static Flag> {
        let applies = |flag: &&Flag| match flag.group {
            DAEMON => self == Self::Daemon,
            HTTP => self == Self::Http,
            _ => true,
        };
        all_flags().into_iter().filter(applies).collect()
    }

    fn defaults(self) -> &'static [(&'static str, bool)] {
        match self {
            Self::Stdio => &[],
            Self::Daemon => &[("headless", true), ("isolated", true)],
            // Through file: URLs a client could read the server's disk and the other clients' files.
            Self::Http => {
                &[("headless", true), ("isolated", true), ("fileNavigations", false), ("shareServers", false)]
            }
            Self::Tour => &[("isolated", true)],
        }
    }
}

/// What the user asked for. Its paths are absolute, so another process can settle it too.
#[derive(Clone, Serialize, Deserialize)]
pub struct Settings {
    pub mode: Mode,
    pub flags: Map<String, Value>,
}

impl Settings {
    pub fn new(mode: Mode, mut flags: Map<String, Value>) -> Self {
        anchor_paths(&mut flags, &std::env::current_dir().unwrap_or_default());
        Self { mode, flags }
    }

    pub fn config_file(&self) -> Option<PathBuf> {
        match self.flags.get(CONFIG.name).and_then(Value::as_str) {
            Some(path) => Some(path.into()),
            None => config_file::find(),
        }
    }

    /// Flags win over the config file, and that over the mode's defaults.
    pub fn settle(&self) -> Result<Options> {
        let flags = all_flags();
        let mut given = self.flags.clone();
        let file = self.config_file();
        let from_file = file.as_deref().map(config_file::read).transpose()?.unwrap_or_default();
        let file_matters = !from_file.is_empty();
        add_compatible(&mut given, from_file, &flags);
        let attaches = attaches(&given);
        let defaults = self.mode.defaults().iter().filter(|(name, _)| !(attaches && LAUNCHING.contains(name)));
        let defaults = defaults.map(|&(name, on)| (name.to_owned(), on.into()));
        add_compatible(&mut given, defaults.collect(), &flags);
        if self.mode == Mode::Daemon && launches(&given) && given.get("isolated").is_some_and(|on| on == true) {
            let categories = PREPARED_CATEGORIES.map(|name| (name.to_owned(), true.into()));
            add_compatible(&mut given, Map::from_iter(categories), &flags);
        }

        let options = tabscope_tools::settle_options(&flags, given).map_err(|problem| match &file {
            Some(file) if file_matters => anyhow!("{problem}\nOptions were also read from {}.", file.display()),
            _ => anyhow!(problem),
        })?;
        ensure!(file.is_some() || !options.on(&WATCH_CONFIG), "--watchConfig has no file to watch. Add --config FILE.");
        Ok(options)
    }
}

pub fn attaches(values: &Map<String, Value>) -> bool {
    ATTACHING.iter().any(|name| values.get(*name).is_some_and(|value| value != false))
}

/// Whether the browser is started on this machine.
pub fn launches(values: &Map<String, Value>) -> bool {
    !attaches(values) && !values.contains_key("webdriverUrl")
}

pub fn is_headless(options: &Options) -> bool {
    options.given().get("headless").is_some_and(|on| on == true)
}

/// Adds the weaker values that neither repeat nor contradict a stronger one. A guard is added even if it does
/// contradict, so that the conflict is refused and the guard never dropped.
fn add_compatible(stronger: &mut Map<String, Value>, mut weaker: Map<String, Value>, flags: &[&Flag]) {
    let excludes =
        |one: &str, other: &str| flags.iter().any(|flag| flag.name == one && flag.conflicts.contains(&other));
    weaker.retain(|name, value| {
        let contradicted = |(chosen, chosen_value): (&String, &Value)| {
            *value != false && *chosen_value != false && (excludes(name, chosen) || excludes(chosen, name))
        };
        let is_guard = flags.iter().any(|flag| flag.name == name && flag.group == GUARDS);
        !stronger.contains_key(name) && (is_guard || !stronger.iter().any(contradicted))
    });
    stronger.extend(weaker);
}
