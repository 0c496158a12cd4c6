//! File tools reach the temporary folder, the client's roots and each `--filesystemRoot`, by real path.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;
use soft_canonicalize::soft_canonicalize;

use crate::failure::{Failure, Result};
use crate::options::{Flag, FlagKind};
use crate::{Caller, Options};

pub static ROOT: Flag =
    Flag::new("filesystemRoot", "Guards", FlagKind::PathList, "A further folder that file tools may reach")
        .alias("workspace");
pub static UNRESTRICTED: Flag =
    Flag::new("allowUnrestrictedPaths", "Guards", FlagKind::OFF, "Let file tools reach any path");

/// Some clients offer roots and never answer.
const ROOTS_PATIENCE: Duration = Duration::from_secs(2);
const MOST_SOURCE_MAP_BYTES: u64 = 100 << 20;

// A path from a caller. Only `Files` can make use of it. (Not a doc comment, which would go into every schema.)
#[derive(Clone, Deserialize, JsonSchema)]
pub struct FilePath(String);

impl FilePath {
    /// In lower case.
    pub fn extension(&self) -> Option<String> {
        Path::new(&self.0).extension().map(|extension| extension.to_string_lossy().to_lowercase())
    }

    /// A file in this folder.
    pub fn join(&self, name: &str) -> Self {
        Self(Path::new(&self.0).join(name).to_string_lossy().into_owned())
    }

    /// With `extension`, if it has none.
    pub fn or_extension(self, extension: &str) -> Self {
        if self.extension().is_some() { self } else { Self(format!("{}.{extension}", self.0)) }
    }
}

/// The folder for files that the caller gave no path for, made at first use.
#[derive(Clone)]
pub struct Scratch {
    folder: Arc<Mutex<Option<PathBuf>>>,
    /// It is all of the temporary folder that its client reaches, and goes when the client does.
    private: bool,
}

impl Scratch {
    pub fn shared() -> Self {
        Self { folder: Arc::default(), private: false }
    }

    pub fn private() -> Self {
        Self { folder: Arc::default(), private: true }
    }

    pub fn folder(&self) -> Result<PathBuf> {
        let mut folder = self.folder.lock();
        if let Some(folder) = folder.as_ref().filter(|folder| folder.is_dir()) {
            return Ok(folder.clone());
        }
        let made = tabscope_browser::private_folder("tabscope-files-")
            .map_err(|error| failed("write in", &std::env::temp_dir(), error))?;
        Ok(folder.insert(made).clone())
    }

    pub fn clear(&self) {
        if let Some(folder) = self.folder.lock().take_if(|_| self.private) {
            let _ = std::fs::remove_dir_all(folder);
        }
    }
}

#[derive(Clone)]
pub struct Files {
    roots: Vec<PathBuf>,
    unrestricted: bool,
    caller: Caller,
    scratch: Scratch,
}

/// A real path inside a root. Opening it through the root's handle fails if a link has been swapped in since.
struct Place {
    path: PathBuf,
    root: PathBuf,
}

impl Place {
    fn open_root(&self) -> io::Result<(Dir, &Path)> {
        let inner = self.path.strip_prefix(&self.root).map_err(io::Error::other)?;
        Ok((Dir::open_ambient_dir(&self.root, ambient_authority())?, inner))
    }

    /// Opening a pipe or a device could wait for ever.
    fn check_regular(&self) -> io::Result<()> {
        match self.path.metadata() {
            Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
            _ => Ok(()),
        }
    }
}

fn failed(doing: &str, path: &Path, error: io::Error) -> Failure {
    Failure::new(format!("Cannot {doing} {}: {error}.", path.display())).next("Check the path.")
}

impl Files {
    pub(crate) fn new(options: &Options, caller: &Caller, scratch: Scratch) -> Self {
        let roots = options.list(&ROOT).into_iter().map(PathBuf::from).collect();
        // A page keeps this for its source maps, and must not keep the call's progress channel open with it.
        let caller = Caller { progress: None, ..caller.clone() };
        Self { roots, unrestricted: options.on(&UNRESTRICTED), caller, scratch }
    }

    async fn place(&self, given: &Path) -> Result<Place> {
        let own = if self.scratch.private { self.scratch.folder()? } else { std::env::temp_dir() };
        let base = if self.scratch.private { Some(&own) } else { self.caller.cwd.as_ref() };
        let from_home = given.strip_prefix("~").ok().zip(dirs::home_dir()).map(|(rest, home)| home.join(rest));
        let absolute = from_home.unwrap_or_else(|| base.map_or(given.to_owned(), |base| base.join(given)));
        let path = soft_canonicalize(absolute).map_err(|error| failed("resolve", given, error))?;
        if self.unrestricted {
            return Ok(Place { root: path.ancestors().last().unwrap_or(&path).to_owned(), path });
        }
        let real = |roots: &[PathBuf]| roots.iter().filter_map(|root| soft_canonicalize(root).ok()).collect::<Vec<_>>();
        let cwd = if self.caller.cwd_is_root { self.caller.cwd.as_slice() } else { &[] };
        let mut roots = real(&[&[own], &self.roots[..], cwd].concat());
        if let Some(ask) =
            self.caller.roots.as_ref().filter(|_| !self.scratch.private && !roots.iter().any(|it| path.starts_with(it)))
        {
            roots.extend(real(&tokio::time::timeout(ROOTS_PATIENCE, ask()).await.unwrap_or_default()));
        }
        if let Some(root) = roots.iter().find(|root| path.starts_with(root)) {
            return Ok(Place { path, root: root.clone() });
        }
        Err(Failure::new(format!(
            "Access denied: {} is outside the folders that file tools may reach.",
            given.display()
        ))
        .next("Use a path in one of these, or start the server with --filesystemRoot:")
        .details(roots.iter().map(|root| root.display().to_string())))
    }

    /// Opens a regular file, and gives its real path too.
    pub async fn open(&self, path: &FilePath) -> Result<(PathBuf, std::fs::File)> {
        let place = self.place(path.0.as_ref()).await?;
        let file = place.check_regular().and_then(|()| place.open_root()).and_then(|(root, inner)| root.open(inner));
        Ok((place.path.clone(), file.map_err(|error| failed("read", &place.path, error))?.into_std()))
    }

    pub async fn read(&self, path: &FilePath, most_bytes: u64) -> Result<Vec<u8>> {
        let (path, mut file) = self.open(path).await?;
        if file.metadata().is_ok_and(|metadata| metadata.len() > most_bytes) {
            return Err(Failure::new(format!(
                "{} is larger than the limit of {} MB.",
                path.display(),
                most_bytes >> 20
            )));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(|error| failed("read", &path, error))?;
        Ok(bytes)
    }

    pub(crate) async fn read_source_map(self, path: PathBuf) -> Option<Vec<u8>> {
        self.read(&FilePath(path.to_str()?.to_owned()), MOST_SOURCE_MAP_BYTES).await.ok()
    }

    /// The real path, once it is known to be within reach. It need not exist. Check before long work, to fail early.
    pub async fn resolve(&self, path: &FilePath) -> Result<PathBuf> {
        Ok(self.place(path.0.as_ref()).await?.path)
    }

    /// Refuses, before long work, a path that cannot take a file of these `kinds`.
    pub async fn check_destination(&self, path: &FilePath, kinds: &str) -> Result {
        if self.resolve(path).await?.is_dir() {
            return Err(Failure::new("filePath is a folder.").next(format!("Give the path of a {kinds} file.")));
        }
        Ok(())
    }

    /// Creates or empties a file, with the folders that it needs, and gives its real path too.
    pub async fn create(&self, path: &FilePath) -> Result<(PathBuf, std::fs::File)> {
        let place = self.place(path.0.as_ref()).await?;
        let create = || {
            place.check_regular()?;
            std::fs::create_dir_all(&place.root)?;
            let (root, inner) = place.open_root()?;
            root.create_dir_all(inner.parent().unwrap_or(inner))?;
            root.create(inner)
        };
        let file = create().map_err(|error| failed("write", &place.path, error))?;
        Ok((place.path, file.into_std()))
    }

    /// As [`Self::create`], for what only this user should read because it cannot be masked.
    pub async fn create_private(&self, path: &FilePath) -> Result<(PathBuf, std::fs::File)> {
        let (path, file) = self.create(path).await?;
        // Some file systems have no permissions to set.
        #[cfg(unix)]
        let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600));
        Ok((path, file))
    }

    pub async fn write(&self, path: &FilePath, bytes: &[u8]) -> Result<PathBuf> {
        let (path, mut file) = self.create(path).await?;
        file.write_all(bytes).map_err(|error| failed("write", &path, error))?;
        Ok(path)
    }

    /// A path that is still free, such as `screenshot-2.png`, for a file that the caller did not name.
    pub fn fresh(&self, stem: &str, extension: &str) -> Result<FilePath> {
        static LAST: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
        let number = LAST.fetch_add(1, std::sync::atomic::Ordering::Relaxed) + 1;
        let path = self.scratch.folder()?.join(format!("{stem}-{number}")).with_extension(extension);
        Ok(FilePath(path.to_string_lossy().into_owned()))
    }
}
