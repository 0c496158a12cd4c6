//! The files that a client on another machine has made, and may therefore fetch.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::Files;
use crate::failure::{Failure, Result};

/// A file goes to its client in one message.
const MAX_FETCHED_BYTES: u64 = 100 << 20;

pub struct MadeFile {
    pub path: PathBuf,
    pub bytes: u64,
}

impl MadeFile {
    pub fn mime_type(&self) -> &'static str {
        mime_guess::from_path(&self.path).first_raw().unwrap_or("application/octet-stream")
    }
}

fn is_storage_state(file: impl Read) -> Option<bool> {
    const HEAD_BYTES: u64 = 16 << 10;
    let mut head = Vec::new();
    file.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
    let text: String = String::from_utf8_lossy(&head).trim_start_matches('\u{feff}').split_whitespace().collect();
    let has_cookie = text.starts_with(r#"{"cookies":[{"name":"#) && text.contains(r#""httpOnly":"#);
    Some(has_cookie || text.starts_with(r#"{"cookies":[],"origins":["#))
}

impl Files {
    /// What tools wrote for this client and nobody has changed since, and what its pages downloaded.
    pub(crate) fn made(&self, is_wanted: impl Fn(&Path) -> bool) -> Vec<MadeFile> {
        let own_folder = self.scratch.folder().into_iter().flat_map(|folder| folder.read_dir()).flatten();
        let mut paths = self.own_files.unchanged(&is_wanted);
        paths.extend(own_folder.flatten().map(|entry| entry.path()).filter(|path| is_wanted(path)));
        paths.sort();
        paths.dedup();
        let describe = |path: PathBuf| {
            let file = self.place(&path).ok()?.open().ok()?;
            // A saved sign-in is for this machine's browsers, and goes to no client.
            let is_sign_in = is_storage_state(&file)?;
            (!is_sign_in).then_some(MadeFile { path, bytes: file.metadata().ok()?.len() })
        };
        paths.into_iter().filter_map(describe).collect()
    }

    pub(crate) fn fetch(&self, path: &Path) -> Result<(MadeFile, Vec<u8>)> {
        let file = self.made(|other| other == path).pop().ok_or_else(|| {
            Failure::new("This client has made no such file, or it has changed since, or it is a saved sign-in.")
                .next("Use a link from a reply, or list the resources.")
        })?;
        let content = self.read(&(&*path.to_string_lossy()).into(), MAX_FETCHED_BYTES)?;
        Ok((file, content))
    }
}
