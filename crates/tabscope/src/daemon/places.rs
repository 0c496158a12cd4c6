//! Where a process's socket, locks and log are.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use interprocess::local_socket::Name;
use tabscope_channel::{MAX_NAME_LENGTH, private_folder};

use crate::usage::Usage;

pub const DEFAULT_INSTANCE: &str = "default";
const LOCK_TIMEOUT: Duration = Duration::from_secs(30);

/// A name under which a process may be listening.
#[derive(Clone)]
pub struct Instance {
    pub name: String,
    folder: PathBuf,
}

impl Instance {
    pub fn named(name: &str) -> Result<Self> {
        let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        if name.is_empty() || name.len() > MAX_NAME_LENGTH || !plain {
            bail!(Usage(format!(
                "An instance's name has 1 to {MAX_NAME_LENGTH} letters, digits, - or _; not {name:?}."
            )));
        }
        Ok(Self { name: name.to_owned(), folder: private_folder()? })
    }

    /// Every instance that has a socket, whether or not its process still lives.
    pub fn all() -> Result<Vec<Self>> {
        let folder = private_folder()?;
        let name = |entry: fs::DirEntry| Some(entry.file_name().to_str()?.strip_suffix(".sock")?.to_owned());
        let mut names: Vec<_> = fs::read_dir(&folder)?.flatten().filter_map(name).collect();
        names.sort();
        Ok(names.into_iter().map(|name| Self { name, folder: folder.clone() }).collect())
    }

    /// Whether the name is one that an MCP server or a tour gives itself, which no daemon may take.
    pub fn is_of_a_process(&self) -> bool {
        self.name
            .split_once('-')
            .is_some_and(|(kind, pid)| ["mcp", "tour"].contains(&kind) && pid.parse::<u32>().is_ok())
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn file(&self, extension: &str) -> PathBuf {
        self.folder.join(format!("{}.{extension}", self.name))
    }

    pub fn socket(&self) -> PathBuf {
        self.file("sock")
    }

    pub fn address(&self) -> io::Result<Name<'static>> {
        tabscope_channel::address_of(&self.socket())
    }

    /// Waits for one of the instance's locks. The system releases it when its holder ends, in whatever way.
    pub fn lock(&self, extension: &str) -> Result<File> {
        let path = self.file(extension);
        let file = crate::private_file::open(&path).with_context(|| format!("Cannot open {}", path.display()))?;
        let deadline = Instant::now() + LOCK_TIMEOUT;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::Error(error)) => bail!("Cannot lock {}: {error}", path.display()),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
            }
            ensure!(
                Instant::now() < deadline,
                "Another tabscope process holds {}. End it and try again.",
                path.display()
            );
        }
    }
}
