//! Reads the text that people write by hand: config files, tours and piped arguments.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::DeserializeOwned;

const MAX_MEBIBYTES: u64 = 8;

pub fn read_text(source: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    source.take((MAX_MEBIBYTES << 20) + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_MEBIBYTES << 20, "it is larger than {MAX_MEBIBYTES} MiB");
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed && !text.contains('\0'), "it is not UTF-8 text; save it as UTF-8");
    Ok(text.into_owned())
}

/// JSON as editors save it: comments and trailing commas are fine. `kind` names the file in errors.
pub fn read_json<T: DeserializeOwned>(kind: &str, path: &Path) -> Result<T> {
    let parse = || {
        let text = read_text(File::open(path)?)?;
        ensure!(!text.trim().is_empty(), "it is empty");
        serde_json_lenient::from_str(&text).map_err(|error| {
            let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
            anyhow!("{error}{}", if error.is_syntax() { syntax_hint(line) } else { "" })
        })
    };
    parse().with_context(|| format!("Cannot read the {kind} {}", path.display()))
}

fn syntax_hint(line: &str) -> &'static str {
    if line.starts_with("```") {
        "; remove the Markdown fence (```) around the JSON"
    } else if line.contains(['“', '”']) {
        "; that line has curly quotes, and JSON needs straight ones (\")"
    } else if line.contains('\u{a0}') {
        "; that line has a no-break space, and JSON needs plain ones"
    } else if line.contains('\\') {
        "; write a backslash as \\\\, or use / in paths"
    } else {
        ""
    }
}
