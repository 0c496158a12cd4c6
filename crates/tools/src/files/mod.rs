//! The only way from a caller's path to a file.

mod destination;
mod kind;
mod ledger;
mod made;
mod reach;
mod scratch;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub use destination::{Destination, OwnFiles, Saved};
pub use kind::FileKind;
pub use made::MadeFile;
use reach::Reach;
use schemars::JsonSchema;
pub use scratch::Scratch;
use serde::Deserialize;

use crate::failure::{Failure, Result};
use crate::options::{Flag, FlagKind};
use crate::sign_in::secrets::SECRETS;
use crate::{Folders, Options};

pub static ROOT: Flag =
    Flag::new("filesystemRoot", "Guards", FlagKind::PathList, "A further folder that file tools may reach")
        .alias("workspace");
pub static UNRESTRICTED: Flag =
    Flag::new("allowUnrestrictedPaths", "Guards", FlagKind::OFF, "Let file tools reach any path");

/// The argument that every tool which writes a file takes.
pub const OVERWRITE: &str = "overwrite";
/// Marks a path in a schema, until the schema is made portable.
pub const PATH_FORMAT: &str = "path";
const MAX_SOURCE_MAP_BYTES: u64 = 100 << 20;

// A path from a caller. Only `Files` can make use of it. (Not a doc comment, which would go into every schema.)
#[derive(Clone, Deserialize, JsonSchema)]
#[schemars(extend("format" = PATH_FORMAT))]
pub struct FilePath(String);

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

    fn names_no_file(&self) -> bool {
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

#[derive(Clone)]
pub struct Files {
    flagged_roots: Vec<PathBuf>,
    is_unrestricted: bool,
    /// The real path of the file of `--secrets`, which no tool may touch.
    secrets: Option<PathBuf>,
    folders: Folders,
    scratch: Scratch,
    own_files: Arc<OwnFiles>,
}

fn failed(doing: &str, path: &Path, error: io::Error) -> Failure {
    Failure::new(format!("Cannot {doing} {}: {error}.", path.display())).next("Check the path.")
}

impl Files {
    pub(crate) fn new(options: &Options, folders: &Folders, scratch: Scratch, own_files: Arc<OwnFiles>) -> Self {
        Self {
            flagged_roots: options.list(&ROOT).into_iter().map(PathBuf::from).collect(),
            is_unrestricted: options.on(&UNRESTRICTED),
            secrets: options.text(&SECRETS).and_then(|path| soft_canonicalize::soft_canonicalize(path).ok()),
            // A remote client's folders are on another machine.
            folders: if scratch.is_private { Folders::default() } else { folders.clone() },
            scratch,
            own_files,
        }
    }

    /// Opens a regular file, and gives its real path too.
    pub fn open(&self, path: &FilePath) -> Result<(PathBuf, std::fs::File)> {
        let place = self.place(path.0.as_ref())?;
        let file = place.open().map_err(|error| failed("read", &place.path, error))?;
        Ok((place.path, file))
    }

    /// The real path of a file or a folder that the browser may read. It would follow a link out of the roots.
    pub fn to_upload(&self, path: &FilePath) -> Result<PathBuf> {
        const MAX_ENTRIES: usize = 10_000;
        let folder = self.place(path.0.as_ref())?.path;
        if !folder.is_dir() {
            return Ok(self.open(path)?.0);
        }
        for (count, entry) in walkdir::WalkDir::new(&folder).into_iter().enumerate() {
            let entry = entry.map_err(|error| failed("read", &folder, error.into()))?;
            self.keep_from_secrets(entry.path())?;
            if count > MAX_ENTRIES {
                return Err(Failure::new(format!("{} has over {MAX_ENTRIES} entries.", folder.display()))
                    .next("Give a smaller folder."));
            }
            if !entry.file_type().is_file() && !entry.file_type().is_dir() {
                let cause = format!("{} is a link or a device, and is not uploaded.", entry.path().display());
                return Err(Failure::new(cause).next("Give a folder of plain files."));
            }
        }
        Ok(folder)
    }

    pub fn read(&self, path: &FilePath, max_bytes: u64) -> Result<Vec<u8>> {
        let (path, mut file) = self.open(path)?;
        if file.metadata().is_ok_and(|metadata| metadata.len() > max_bytes) {
            return Err(Failure::new(format!(
                "{} is larger than the limit of {} MB.",
                path.display(),
                max_bytes >> 20
            )));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(|error| failed("read", &path, error))?;
        Ok(bytes)
    }

    pub(crate) fn read_source_map(&self, path: &Path) -> Option<Vec<u8>> {
        self.read(&path.to_str()?.into(), MAX_SOURCE_MAP_BYTES).ok()
    }

    /// The real path, once it is known to be within reach. It need not exist.
    pub fn resolve(&self, path: &FilePath) -> Result<PathBuf> {
        Ok(self.place(path.0.as_ref())?.path)
    }

    /// The real path, if it is out of reach.
    pub(crate) fn if_out_of_reach(&self, path: &FilePath) -> Option<PathBuf> {
        if let Ok(Reach::Outside(path)) = self.reach(path.0.as_ref()) { Some(path) } else { None }
    }

    pub(crate) fn destination(&self, path: &FilePath, kind: FileKind, may_overwrite: bool) -> Result<Destination> {
        if path.names_no_file() {
            return Err(
                Failure::new(format!("{:?} names a folder, or nothing.", path.0)).next("Give the path of a file.")
            );
        }
        // The person was asked about the path as it was given, before the tool added its extension.
        let mut files = self.clone();
        let is_allowed = |whole: &PathBuf| self.folders.allowed.contains(&whole.with_extension(""));
        files.folders.allowed.extend(self.if_out_of_reach(path).filter(is_allowed));
        let is_remote = self.scratch.is_private;
        let (place, own_files) = (files.place(path.0.as_ref())?, files.own_files);
        let destination = Destination { place, kind, may_overwrite, is_remote, own_files };
        destination.check()?;
        Ok(destination)
    }

    /// A path that is still free, such as `screenshot-2.png`, for a file that the caller did not name.
    pub fn fresh(&self, stem: &str, extension: &str) -> Result<FilePath> {
        static LAST: AtomicU64 = AtomicU64::new(0);
        let number = LAST.fetch_add(1, Ordering::Relaxed) + 1;
        let path = self.scratch.folder()?.join(format!("{stem}-{number}")).with_extension(extension);
        Ok(FilePath(path.to_string_lossy().into_owned()))
    }
}
