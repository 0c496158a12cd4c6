use std::fs::{File, Metadata};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::{Duration, SystemTime};

use crate::{Result, Snapshot, Watch};

/// The snapshots used most recently, each for as long as its file stays the same.
pub struct Cache {
    max_snapshots: usize,
    max_file_bytes: u64,
    /// The most recently used is last.
    entries: Mutex<Vec<Arc<Entry>>>,
}

struct Entry {
    path: PathBuf,
    version: Version,
    /// Locked while loading, so that calls for one file share one load and others do not wait.
    snapshot: Mutex<Option<Arc<Snapshot>>>,
}

#[derive(PartialEq)]
struct Version {
    length: u64,
    modified: Option<SystemTime>,
    created: Option<SystemTime>,
}

impl From<Metadata> for Version {
    fn from(metadata: Metadata) -> Self {
        Self { length: metadata.len(), modified: metadata.modified().ok(), created: metadata.created().ok() }
    }
}

impl Cache {
    /// A loaded snapshot takes about as much memory as its file. The latest is kept whatever its size.
    pub const fn new(max_snapshots: usize, max_file_bytes: u64) -> Self {
        Self { max_snapshots, max_file_bytes, entries: Mutex::new(Vec::new()) }
    }

    /// The snapshot in `file`, which was opened at `path`.
    pub fn load(&self, path: &Path, file: File, watch: &Watch) -> Result<Arc<Snapshot>> {
        let entry = self.admit(path, file.metadata()?.into());
        let mut slot = loop {
            match entry.snapshot.try_lock() {
                Ok(slot) => break slot,
                Err(TryLockError::Poisoned(slot)) => break slot.into_inner(),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
            }
            watch.check()?;
        };
        if let Some(snapshot) = &*slot {
            return Ok(snapshot.clone());
        }
        let loaded = Snapshot::read(file, watch).map(Arc::new);
        *slot = loaded.as_ref().ok().cloned();
        // The list and this call hold the entry. Any further holder is waiting, and will try the load itself.
        if loaded.is_err() && Arc::strong_count(&entry) <= 2 {
            self.entries().retain(|other| !Arc::ptr_eq(other, &entry));
        }
        loaded
    }

    /// Frees a snapshot, and tells whether it was loaded.
    pub fn close(&self, path: &Path) -> bool {
        let closed: Vec<_> = self.entries().extract_if(.., |entry| entry.path == path).collect();
        !closed.is_empty()
    }

    /// Makes room before the load, so that the old and the new are not in memory together.
    fn admit(&self, path: &Path, version: Version) -> Arc<Entry> {
        let mut entries = self.entries();
        let known = entries.iter().position(|entry| entry.path == path).map(|index| entries.remove(index));
        let entry = known
            .filter(|entry| entry.version == version)
            .unwrap_or_else(|| Arc::new(Entry { path: path.to_owned(), version, snapshot: Mutex::default() }));
        entries.push(entry.clone());
        while entries.len() > 1
            && (entries.len() > self.max_snapshots
                || entries.iter().map(|entry| entry.version.length).sum::<u64>() > self.max_file_bytes)
        {
            entries.remove(0);
        }
        entry
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Arc<Entry>>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
