//! A path that file tools reach, and opening it.

use std::io;
use std::path::{Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::Dir;

/// A real path inside a root. Opening it through the root's handle fails if a link has been swapped in since.
#[derive(Clone)]
pub struct Place {
    pub path: PathBuf,
    pub root: PathBuf,
}

impl Place {
    pub fn open_root(&self) -> io::Result<(Dir, &Path)> {
        let inner = self.path.strip_prefix(&self.root).map_err(io::Error::other)?;
        Ok((Dir::open_ambient_dir(&self.root, ambient_authority())?, inner))
    }

    pub fn open(&self) -> io::Result<std::fs::File> {
        // Opening a pipe or a device could wait for ever.
        if !self.path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let (root, inner) = self.open_root()?;
        Ok(root.open(inner)?.into_std())
    }
}
