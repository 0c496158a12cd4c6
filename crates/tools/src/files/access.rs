//! Which paths a call reaches, by real path, and what it may do with them.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use soft_canonicalize::soft_canonicalize;

use super::destination::{Destination, OwnFiles};
use super::kind::FileKind;
use super::path::{FilePath, failed};
use super::place::Place;
use super::scratch::Scratch;
use crate::failure::{Failure, Result};
use crate::options::browser::SECRETS;
use crate::options::{Flag, FlagKind};
use crate::{Folders, Options};

pub static ROOT: Flag =
    Flag::new("filesystemRoot", "Guards", FlagKind::PathList, "A further folder that file tools may reach")
        .alias("workspace");
pub static UNRESTRICTED: Flag =
    Flag::new("allowUnrestrictedPaths", "Guards", FlagKind::OFF, "Let file tools reach any path");

const MAX_SOURCE_MAP_BYTES: u64 = 100 << 20;

#[derive(Clone)]
pub struct Files {
    flagged_roots: Vec<PathBuf>,
    is_unrestricted: bool,
    /// The real path of the file of `--secrets`, which no tool may touch.
    secrets: Option<PathBuf>,
    folders: Folders,
    pub(super) scratch: Scratch,
    pub(super) own_files: Arc<OwnFiles>,
}

impl Files {
    pub(crate) fn new(options: &Options, folders: &Folders, scratch: Scratch, own_files: Arc<OwnFiles>) -> Self {
        Self {
            flagged_roots: options.list(&ROOT).into_iter().map(PathBuf::from).collect(),
            is_unrestricted: options.on(&UNRESTRICTED),
            secrets: options.text(&SECRETS).and_then(|path| soft_canonicalize(path).ok()),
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

enum Reach {
    Inside(Place),
    /// The real path.
    Outside(PathBuf),
}

impl Files {
    fn real_roots(&self) -> Result<Vec<PathBuf>> {
        let own = if self.scratch.is_private { self.scratch.folder()? } else { std::env::temp_dir() };
        let cwd = self.folders.cwd.iter().filter(|_| self.folders.cwd_is_root);
        let all = [&own].into_iter().chain(&self.flagged_roots).chain(cwd).chain(&self.folders.roots);
        Ok(all.filter_map(|root| soft_canonicalize(root).ok()).collect())
    }

    fn reach(&self, given: &Path) -> Result<Reach> {
        let own = self.scratch.is_private.then(|| self.scratch.folder()).transpose()?;
        let from_home = given.strip_prefix("~").ok().zip(dirs::home_dir()).map(|(rest, home)| home.join(rest));
        let given = from_home.as_deref().unwrap_or(given);
        let reach = self.reach_from(own.as_ref().or(self.folders.cwd.as_ref()), given)?;
        // A desktop client starts its servers in any folder, and means a relative path to be in the project.
        match self.folders.roots.first().filter(|_| given.is_relative() && matches!(reach, Reach::Outside(_))) {
            Some(project) => self.reach_from(Some(project), given),
            None => Ok(reach),
        }
    }

    fn reach_from(&self, base: Option<&PathBuf>, given: &Path) -> Result<Reach> {
        let absolute = base.map_or(given.to_owned(), |base| base.join(given));
        let path = soft_canonicalize(absolute).map_err(|error| failed("resolve", given, error))?;
        let is_allowed = |allowed: &PathBuf| path.starts_with(allowed);
        let root = match self.real_roots()?.into_iter().find(|root| path.starts_with(root)) {
            None if self.is_unrestricted || self.folders.allowed.iter().any(is_allowed) => {
                path.ancestors().last().map(Path::to_owned)
            }
            root => root,
        };
        Ok(match root {
            Some(root) => Reach::Inside(Place { path, root }),
            None => Reach::Outside(path),
        })
    }

    fn keep_from_secrets(&self, real_path: &Path) -> Result {
        if self.secrets.as_deref() != Some(real_path) {
            return Ok(());
        }
        let cause = format!("Access denied: {} is the file of --secrets.", real_path.display());
        Err(Failure::new(cause).next("To type one of its values, write ${secret:NAME}."))
    }

    pub(super) fn place(&self, given: &Path) -> Result<Place> {
        match self.reach(given)? {
            Reach::Inside(place) => self.keep_from_secrets(&place.path).map(|()| place),
            Reach::Outside(_) => Err(Failure::new(format!(
                "Access denied: {} is outside the folders that file tools may reach.",
                given.display()
            ))
            .next("Use a path in one of these, or start the server with --filesystemRoot:")
            .details(self.real_roots()?.iter().map(|root| root.display()))),
        }
    }
}
