//! The binary's own flags, and how flags and a config file settle into options.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize, de};
use serde_json::{Map, Value};
use tabscope_tools::{Flag, FlagKind, Options};

use crate::documents;

const SERVER: &str = "Server";
const DAEMON: &str = "Daemon";
const HTTP: &str = "HTTP";

/// With one of these, the browser is someone else's, and the defaults for launching one say nothing about it.
const ATTACHING: [&str; 3] = ["browserUrl", "wsEndpoint", "autoConnect"];
const LAUNCHING: [&str; 2] = ["headless", "isolated"];
/// Commands may use every category, but these must be on when the browser starts. A throwaway profile has no
/// extension that this would wake.
const PREPARED_CATEGORIES: [&str; 2] = ["categoryExtensions", "categoryExperimentalWebmcp"];

const fn number(min: f64, max: f64, default: f64) -> FlagKind {
    FlagKind::Number { min, max, default: Some(default) }
}

pub static LOG_FILE: Flag = Flag::new("logFile", SERVER, FlagKind::Path, "Append a detailed log to this file");
pub static CONFIG: Flag = Flag::new("config", SERVER, FlagKind::Path, "Read options from this JSON file; flags win");
pub static WATCH_CONFIG: Flag =
    Flag::new("watchConfig", SERVER, FlagKind::OFF, "Apply changes to the config file while running");
pub static USAGE_STATISTICS: Flag = Flag::new(
    "usageStatistics",
    SERVER,
    FlagKind::ON,
    "Count calls in a local file for `tabscope stats`. Nothing is sent",
);
pub static IDLE_TIMEOUT: Flag = Flag::new(
    "idleTimeout",
    DAEMON,
    number(1.0, 31_536_000.0, 600.0),
    "Seconds without a call after which a daemon with no open page exits",
);
pub static TOKEN_FILE: Flag =
    Flag::new("tokenFile", HTTP, FlagKind::Path, "Read the bearer token from this file instead of TABSCOPE_TOKEN");
pub static ALLOWED_HOST: Flag =
    Flag::new("allowedHost", HTTP, FlagKind::List, "A further name or address by which clients reach this server");
pub static ALLOWED_ORIGIN: Flag =
    Flag::new("allowedOrigin", HTTP, FlagKind::List, "An Origin header to accept. By default, any is refused");
pub static MAX_CLIENTS: Flag = Flag::new("maxClients", HTTP, number(1.0, 10_000.0, 32.0), "Clients at one time");
pub static MAX_PAGES: Flag =
    Flag::new("maxPagesPerClient", HTTP, number(1.0, 1_000.0, 16.0), "Pages that one client may have open");
pub static MAX_REQUEST_BYTES: Flag =
    Flag::new("maxRequestBytes", HTTP, number(1_024.0, 1_073_741_824.0, 4_194_304.0), "Size of one request");
pub static CLIENT_TIMEOUT: Flag = Flag::new(
    "clientTimeout",
    HTTP,
    number(1.0, 86_400.0, 300.0),
    "Seconds after which a silent client with no open connection has left",
);

/// Every flag. A config file may hold any of them, so that one file can serve every mode.
pub fn all_flags() -> Vec<&'static Flag> {
    let mut flags = tabscope_tools::flags();
    flags.extend([&LOG_FILE, &CONFIG, &WATCH_CONFIG, &USAGE_STATISTICS, &IDLE_TIMEOUT, &TOKEN_FILE, &ALLOWED_HOST]);
    flags.extend([&ALLOWED_ORIGIN, &MAX_CLIENTS, &MAX_PAGES, &MAX_REQUEST_BYTES, &CLIENT_TIMEOUT]);
    flags
}

/// The names of our own flags that a running process does not read again.
pub fn read_once() -> impl Iterator<Item = &'static str> {
    let of_http = all_flags().into_iter().filter(|flag| flag.group == HTTP).map(|flag| flag.name);
    of_http.chain([LOG_FILE.name, WATCH_CONFIG.name])
}

/// The value of one of our number flags, all of which have a default.
pub fn count(options: &Options, flag: &Flag) -> usize {
    options.number(flag).unwrap_or_default() as usize
}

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
            Self::Http => &[("headless", true), ("isolated", true), ("fileNavigations", false)],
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
            None => default_config_file().filter(|path| path.exists()),
        }
    }

    /// Flags win over the config file, and that over the mode's defaults.
    pub fn settle(&self) -> Result<Options> {
        let flags = all_flags();
        let mut given = self.flags.clone();
        let file = self.config_file();
        let from_file = file.as_deref().map(read_config).transpose()?.unwrap_or_default();
        let file_matters = !from_file.is_empty();
        add_compatible(&mut given, from_file, &flags);
        let attaches = ATTACHING.iter().any(|name| given.get(*name).is_some_and(|value| value != false));
        let defaults = self.mode.defaults().iter().filter(|(name, _)| !(attaches && LAUNCHING.contains(name)));
        let defaults = defaults.map(|&(name, on)| (name.to_owned(), on.into()));
        add_compatible(&mut given, defaults.collect(), &flags);
        if self.mode == Mode::Daemon && !attaches && given.get("isolated").is_some_and(|on| on == true) {
            let categories = PREPARED_CATEGORIES.map(|name| (name.to_owned(), true.into()));
            add_compatible(&mut given, Map::from_iter(categories), &flags);
        }

        let options = Options::settle(&flags, given).map_err(|problem| match &file {
            Some(file) if file_matters => anyhow!("{problem}\nOptions were also read from {}.", file.display()),
            _ => anyhow!(problem),
        })?;
        ensure!(file.is_some() || !options.on(&WATCH_CONFIG), "--watchConfig has no file to watch. Add --config FILE.");
        Ok(options)
    }
}

fn default_config_file() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("tabscope").join("config.json"))
}

/// Adds the weaker values that neither repeat nor contradict a stronger one.
fn add_compatible(stronger: &mut Map<String, Value>, mut weaker: Map<String, Value>, flags: &[&Flag]) {
    let excludes =
        |one: &str, other: &str| flags.iter().any(|flag| flag.name == one && flag.conflicts.contains(&other));
    weaker.retain(|name, value| {
        let contradicted = |(chosen, chosen_value): (&String, &Value)| {
            *value != false && *chosen_value != false && (excludes(name, chosen) || excludes(chosen, name))
        };
        !stronger.contains_key(name) && !stronger.iter().any(contradicted)
    });
    stronger.extend(weaker);
}

/// Whether two names differ only as `fromUid`, `from-uid` and `from_uid` do.
pub fn same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !b"-_".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

fn read_config(path: &Path) -> Result<Map<String, Value>> {
    let Entries(entries) = documents::read_json("config file", path)?;
    let flags = all_flags();
    let mut config = Map::new();
    for (key, value) in entries.into_iter().filter(|(key, value)| key != "$schema" && !value.is_null()) {
        let names_it = |flag: &&&Flag| flag.alias.into_iter().chain([flag.name]).any(|name| same_name(name, &key));
        let name = flags.iter().find(names_it).map_or(key.as_str(), |flag| flag.name);
        ensure!(name != CONFIG.name, "{} cannot name another config file. Remove \"{key}\".", path.display());
        let repeated = config.insert(name.to_owned(), value).is_some();
        ensure!(!repeated, "{} sets \"{name}\" twice. Keep one.", path.display());
    }
    anchor_paths(&mut config, path.parent().context("The config file has no folder.")?);
    Ok(config)
}

/// Makes paths absolute. No shell has expanded `~` in an MCP client's settings or a config file.
fn anchor_paths(values: &mut Map<String, Value>, base: &Path) {
    for flag in all_flags().into_iter().filter(|flag| matches!(flag.kind, FlagKind::Path | FlagKind::PathList)) {
        let paths = match values.get_mut(flag.name) {
            Some(Value::Array(paths)) => paths.as_mut_slice(),
            Some(path) => std::slice::from_mut(path),
            None => continue,
        };
        for value in paths {
            let Some(path) = value.as_str().filter(|path| !path.is_empty()).map(Path::new) else { continue };
            let names_a_program = flag.name.ends_with("Path") && path.components().count() == 1;
            let anchored = match (path.strip_prefix("~"), dirs::home_dir()) {
                (Ok(rest), Some(home)) => home.join(rest),
                _ if names_a_program => continue,
                _ => base.join(path),
            };
            *value = anchored.to_string_lossy().into();
        }
    }
}

/// A JSON object with its repeated keys, which a map would drop silently.
struct Entries(Vec<(String, Value)>);

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(Vec::new()))
    }
}

impl<'de> de::Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object of options, such as {\"headless\": true}")
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
