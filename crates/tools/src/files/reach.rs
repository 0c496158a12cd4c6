//! Which paths file tools reach, by real path.

use std::io;
use std::path::{Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use soft_canonicalize::soft_canonicalize;

use super::{Files, failed};
use crate::failure::{Failure, Result};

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

pub enum Reach {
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

    pub(super) fn reach(&self, given: &Path) -> Result<Reach> {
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

    pub(super) fn keep_from_secrets(&self, real_path: &Path) -> Result {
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
