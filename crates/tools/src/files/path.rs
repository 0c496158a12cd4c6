//! A path as a caller gives it.

use std::io::{self};
use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::Serialize;

use crate::failure::Failure;

/// Marks a path in a schema, until the schema is made portable.
pub const PATH_FORMAT: &str = "path";

// Only `Files` can make use of it. (Not a doc comment, which would go into every schema.)
#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[schemars(extend("format" = PATH_FORMAT))]
pub struct FilePath(pub(super) String);

impl FilePath {
    /// The file that a `file:` URL names.
    pub fn from_url(address: &str) -> Option<Self> {
        let url = url::Url::parse(address.trim()).ok().filter(|url| url.scheme() == "file")?;
        Some(Self(url.to_file_path().ok()?.into_os_string().into_string().ok()?))
    }

    /// In lower case.
    pub fn extension(&self) -> Option<String> {
        Path::new(&self.0).extension().map(|extension| extension.to_string_lossy().to_lowercase())
    }

    /// A file in this folder.
    pub fn join(&self, name: &str) -> Self {
        Self(Path::new(&self.0).join(name).to_string_lossy().into_owned())
    }

    pub(super) fn names_no_file(&self) -> bool {
        self.0.trim().is_empty() || self.0.ends_with(std::path::is_separator)
    }

    /// With `extension`, if it has none.
    pub fn or_extension(self, extension: &str) -> Self {
        if self.extension().is_some() || self.names_no_file() { self } else { Self(format!("{}.{extension}", self.0)) }
    }
}

impl From<&str> for FilePath {
    fn from(path: &str) -> Self {
        Self(path.to_owned())
    }
}

pub(super) fn failed(doing: &str, path: &Path, error: io::Error) -> Failure {
    Failure::new(format!("Cannot {doing} {}: {error}.", path.display())).next("Check the path.")
}
