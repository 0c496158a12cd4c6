//! The folder for files that the caller gave no path for.

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use super::path::failed;
use crate::failure::Result;

/// Made at first use.
#[derive(Clone)]
pub struct Scratch {
    folder: Arc<Mutex<Option<PathBuf>>>,
    /// It is all of the temporary folder that its client reaches, and goes when the client does.
    pub(super) is_private: bool,
}

impl Scratch {
    pub fn shared() -> Self {
        Self { folder: Arc::default(), is_private: false }
    }

    pub fn private() -> Self {
        Self { folder: Arc::default(), is_private: true }
    }

    pub fn folder(&self) -> Result<PathBuf> {
        let mut folder = self.folder.lock();
        if let Some(folder) = folder.as_ref().filter(|folder| folder.is_dir()) {
            return Ok(folder.clone());
        }
        let made = tabscope_chrome::private_folder(&std::env::temp_dir(), "tabscope-files-")
            .and_then(soft_canonicalize::soft_canonicalize)
            .map_err(|error| failed("write in", &std::env::temp_dir(), error))?;
        Ok(folder.insert(made).clone())
    }

    pub fn clear(&self) {
        if let Some(folder) = self.folder.lock().take_if(|_| self.is_private) {
            let _ = std::fs::remove_dir_all(folder);
        }
    }
}
