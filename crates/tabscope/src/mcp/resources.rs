//! A remote client's files as MCP resources.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::*;
use rmcp::ErrorData;
use rmcp::model::{Resource, ResourceContents};
use tabscope_tools::{MadeFile, Toolbox};
use url::Url;

/// With `file:`, a client would look on its own disk.
const SCHEME: &str = "tabscope";

pub fn describe(file: &MadeFile) -> Option<Resource> {
    let uri = Url::from_file_path(&file.path).ok()?.as_str().replacen("file", SCHEME, 1);
    let name = file.path.file_name()?.to_string_lossy();
    Some(Resource::new(uri, name).with_mime_type(file.mime_type()).with_size(file.bytes))
}

/// Whether `text` has the path, and not as the start of a longer one.
pub fn is_named_in(text: &str, path: &Path) -> bool {
    let goes_on =
        |rest: &str| rest.trim_start_matches('.').starts_with(|it: char| it.is_alphanumeric() || "-_".contains(it));
    text.split(&*path.to_string_lossy()).skip(1).any(|rest| !goes_on(rest))
}

fn path_of(uri: &str) -> Option<PathBuf> {
    Url::parse(&format!("file{}", uri.strip_prefix(SCHEME)?)).ok()?.to_file_path().ok()
}

pub async fn read(toolbox: Arc<Toolbox>, uri: String) -> Result<ResourceContents, ErrorData> {
    let reading = tokio::task::spawn_blocking(move || {
        let fetched = toolbox.fetch(&path_of(&uri).unwrap_or_default());
        let (file, content) = fetched.map_err(|why| ErrorData::resource_not_found(why, None))?;
        let contents = match String::from_utf8(content) {
            Ok(text) => ResourceContents::text(text, uri),
            Err(binary) => ResourceContents::blob(BASE64_STANDARD.encode(binary.as_bytes()), uri),
        };
        Ok(contents.with_mime_type(file.mime_type()))
    });
    reading.await.map_err(|error| ErrorData::internal_error(error.to_string(), None))?
}
