//! Finding and reading the config file.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, de};
use serde_json::{Map, Value};
use tabscope_tools::{Flag, documents};

use super::paths::anchor_paths;
use super::{CONFIG, all_flags, same_name};

/// The user's own file, if there is one.
pub fn find() -> Option<PathBuf> {
    let path = dirs::config_dir()?.join("tabscope").join("config.json");
    // The file that a broken link stood for may have held guards.
    (path.exists() || broken_link(&path).is_some()).then_some(path)
}

fn broken_link(path: &Path) -> Option<&Path> {
    path.ancestors().find(|part| part.is_symlink() && !part.exists())
}

pub fn read(path: &Path) -> Result<Map<String, Value>> {
    if let Some(link) = broken_link(path) {
        bail!("Cannot read the config file: the link {} leads nowhere. Mend or remove it.", link.display());
    }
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
