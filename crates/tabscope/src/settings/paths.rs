//! The flags whose values are paths.

use std::path::Path;

use serde_json::{Map, Value};
use tabscope_tools::FlagKind;

use super::flags::all_flags;

/// Makes paths absolute. No shell has expanded `~` in an MCP client's settings or a config file.
pub fn anchor_paths(values: &mut Map<String, Value>, base: &Path) {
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
