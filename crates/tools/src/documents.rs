//! Reads the text that people write by hand: config files, tours, steps, secrets and piped arguments.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::DeserializeOwned;

pub(crate) const MAX_MEBIBYTES: u64 = 8;

pub fn read_text(source: impl Read) -> Result<String> {
    read_at_most(source, MAX_MEBIBYTES)
}

fn read_at_most(source: impl Read, mebibytes: u64) -> Result<String> {
    let mut bytes = Vec::new();
    source.take((mebibytes << 20) + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= mebibytes << 20, "it is larger than {mebibytes} MiB");
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed && !text.contains('\0'), "it is not UTF-8 text; save it as UTF-8");
    Ok(text.into_owned())
}

/// `kind` names the file in errors.
pub fn read_json<T: DeserializeOwned>(kind: &str, path: &Path) -> Result<T> {
    let parse = || parse_json(File::open(path)?, MAX_MEBIBYTES);
    parse().with_context(|| format!("Cannot read the {kind} {}", path.display()))
}

/// JSON as editors save it: comments and trailing commas are fine.
pub(crate) fn parse_json<T: DeserializeOwned>(source: impl Read, max_mebibytes: u64) -> Result<T> {
    let text = read_at_most(source, max_mebibytes)?;
    ensure!(!text.trim().is_empty(), "it is empty");
    serde_json_lenient::from_str(&text).map_err(|error| {
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        anyhow!("{error}{}", if error.is_syntax() { syntax_hint(line) } else { "" })
    })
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
