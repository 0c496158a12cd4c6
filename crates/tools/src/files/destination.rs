//! Writing a file so that nothing is lost: beside its place first, and only over what may be replaced.

use std::collections::VecDeque;
use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use cap_std::fs::{Dir, OpenOptions};
use parking_lot::Mutex;

use super::place::Place;
use super::{FileKind, ledger};
use crate::failure::{Failure, Result};

/// The argument that every tool which writes a file takes.
pub const OVERWRITE: &str = "overwrite";

const MAX_REMEMBERED_FILES: usize = 1000;

/// The files that one client has written, as it left them.
#[derive(Default)]
pub struct OwnFiles(Mutex<VecDeque<(PathBuf, Version)>>);

type Version = (u64, Option<SystemTime>);

fn version(metadata: &Metadata) -> Version {
    (metadata.len(), metadata.modified().ok())
}

impl OwnFiles {
    fn add(&self, path: &Path, metadata: &Metadata) {
        let mut all = self.0.lock();
        all.retain(|(other, _)| other != path);
        all.truncate(MAX_REMEMBERED_FILES - 1);
        all.push_front((path.to_owned(), version(metadata)));
    }

    pub(super) fn unchanged(&self, is_wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let is_unchanged = |path: &Path, was: &Version| path.metadata().is_ok_and(|now| version(&now) == *was);
        let all = self.0.lock();
        all.iter()
            .filter(|(path, was)| is_wanted(path) && is_unchanged(path, was))
            .map(|(path, _)| path.clone())
            .collect()
    }

    fn has(&self, path: &Path, metadata: &Metadata) -> bool {
        self.0.lock().iter().any(|(other, was)| other == path && *was == version(metadata))
    }
}

/// A path that is within reach and may take a file of its kind.
#[derive(Clone)]
pub struct Destination {
    pub(super) place: Place,
    pub(super) kind: FileKind,
    pub(super) may_overwrite: bool,
    /// The client shares this machine's folders with others, whose tests and results are not its own.
    pub(super) is_remote: bool,
    pub(super) own_files: Arc<OwnFiles>,
}

pub struct Saved {
    pub path: PathBuf,
    /// What was there before.
    pub replaced: Option<&'static str>,
}

impl Destination {
    pub fn path(&self) -> &Path {
        &self.place.path
    }

    /// What a write would replace, or the refusal if it may not.
    pub fn check(&self) -> Result<Option<&'static str>> {
        let (path, name) = (self.path(), self.kind.name());
        let metadata = match path.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            metadata => metadata.map_err(|error| self.unwritable(error))?,
        };
        let why = match metadata.len() {
            _ if metadata.is_dir() => {
                return Err(Failure::new(format!("{} is a folder.", path.display())).next("Give the path of a file."));
            }
            _ if !metadata.is_file() => return Err(self.unwritable(io::Error::other("it is not a regular file"))),
            _ if self.may_overwrite => return Ok(Some("file")),
            _ if metadata.permissions().readonly() => "is read-only".to_owned(),
            // Scripts reserve a name with an empty file.
            0 => return Ok(None),
            _ if self.holds_earlier_output(&metadata) => return Ok(Some(name)),
            _ if self.own_files.has(path, &metadata) => return Ok(Some("file")),
            _ => format!("is no {name} that tabscope wrote there, or has changed since"),
        };
        Err(Failure::new(format!("{} exists and {why}, so it was not replaced.", path.display()))
            .next(format!("Give another path or, if its content may be lost, pass {OVERWRITE}: true.")))
    }

    fn holds_earlier_output(&self, metadata: &Metadata) -> bool {
        let may_be_anothers = self.is_remote && matches!(self.kind, FileKind::Data);
        !may_be_anothers && ledger::has(self.path(), self.kind, metadata)
    }

    /// Notes that the file at the path is tabscope's own, as it is now.
    pub fn claim(&self, metadata: &Metadata) {
        self.own_files.add(self.path(), metadata);
        ledger::add(self.path(), self.kind, metadata);
    }

    pub fn unwritable(&self, error: io::Error) -> Failure {
        let next = match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
                "Make room, or give a path on another disk."
            }
            _ => "Check the path.",
        };
        Failure::new(format!("Cannot write {}: {error}.", self.path().display())).next(next)
    }

    /// An empty file beside the destination, with the folders that it needs. Any file may show what a page showed, so
    /// only its owner can read it.
    pub fn draft(&self) -> Result<Draft> {
        static LAST: AtomicU64 = AtomicU64::new(0);
        let name = format!("tabscope-partial-{}-{}", std::process::id(), LAST.fetch_add(1, Ordering::Relaxed));
        let name = Path::new(&name).with_extension(self.path().extension().unwrap_or_default());
        let create = || {
            std::fs::create_dir_all(&self.place.root)?;
            let (root, inner) = self.place.open_root()?;
            let folder = Path::new(".").join(inner.parent().unwrap_or(inner));
            root.create_dir_all(&folder)?;
            let (folder, mut options) = (root.open_dir(folder)?, OpenOptions::new());
            #[cfg(unix)]
            cap_std::fs::OpenOptionsExt::mode(&mut options, 0o600);
            Ok((folder.open_with(&name, options.write(true).create_new(true))?.into_std(), folder))
        };
        let (file, folder) = create().map_err(|error| self.unwritable(error))?;
        Ok(Draft { file, folder, name, destination: self.clone(), is_kept: false })
    }

    /// Writes the whole file on another thread, and then puts it in place.
    pub async fn save(&self, write: impl FnOnce(&mut File) -> io::Result<()> + Send + 'static) -> Result<Saved> {
        let destination = self.clone();
        let saving = tokio::task::spawn_blocking(move || {
            let mut draft = destination.draft()?;
            write(&mut draft.file).map_err(|error| destination.unwritable(error))?;
            draft.commit()
        });
        saving.await.map_err(|error| self.unwritable(io::Error::other(error)))?
    }
}

/// A file that is being written. Dropping it removes it, unless it is kept.
pub struct Draft {
    pub file: File,
    folder: Dir,
    name: PathBuf,
    destination: Destination,
    is_kept: bool,
}

impl Draft {
    /// Leaves it where it is if it is never committed, and gives that path.
    pub fn keep(&mut self) -> PathBuf {
        self.is_kept = true;
        self.destination.path().with_file_name(&self.name)
    }

    /// Puts it in its place in one step.
    pub fn commit(mut self) -> Result<Saved> {
        // Something else may have come to the path while the work ran.
        let (destination, replaced) = (&self.destination, self.destination.check()?);
        let put = || {
            // A full disk may say so only now, and the old file must not go before that is known.
            replaced.map(|_| self.file.sync_data()).transpose()?;
            self.folder.rename(&self.name, &self.folder, destination.path().file_name().unwrap_or_default())?;
            self.file.metadata()
        };
        destination.claim(&put().map_err(|error| destination.unwritable(error))?);
        let path = destination.path().to_owned();
        self.is_kept = true;
        Ok(Saved { path, replaced })
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if !self.is_kept {
            let _ = self.folder.remove_file(&self.name);
        }
    }
}
