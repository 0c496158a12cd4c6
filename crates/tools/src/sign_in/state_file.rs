//! Reads a file in Playwright's storage state format.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};
use serde_json::Value;
use tabscope_workspace::saved_state::{SavedState, StateReader};

use crate::documents;

pub const MAX_MEBIBYTES: u64 = 64;

/// No error quotes a value.
pub fn parse(path: &Path, file: std::io::Result<File>) -> Result<SavedState, String> {
    let parse = || {
        let content: Value = documents::parse_json(file?, MAX_MEBIBYTES)?;
        let has_part = ["cookies", "origins"].iter().any(|part| content.get(part).is_some());
        ensure!(has_part, "it must be an object with \"cookies\" or \"origins\"");
        serde_path_to_error::deserialize(content).map_err(|error| {
            let message = error.inner().to_string();
            let fault = match message.rsplit_once(", expected ") {
                Some((_, wanted)) => format!("must be {wanted}"),
                None => format!("is wrong: {message}"),
            };
            anyhow!("{} {fault}", error.path())
        })
    };
    parse()
        .with_context(|| format!("Cannot read the storage state {}", path.display()))
        .map_err(|it| format!("{it:#}."))
}

/// For `--storageState`. The file is checked now, and read again for each context, as it may be saved anew.
pub fn reader(path: PathBuf) -> Result<StateReader, String> {
    let read = move || parse(&path, File::open(&path));
    read()?;
    Ok(Arc::new(read))
}
