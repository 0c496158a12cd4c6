//! Where a process's socket, locks and log are.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use interprocess::local_socket::Name;

use crate::usage::Usage;

pub const DEFAULT_INSTANCE: &str = "default";
const MAX_NAME_LENGTH: usize = 36;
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

    #[cfg(unix)]
    pub fn address(&self) -> io::Result<Name<'static>> {
        use interprocess::local_socket::{GenericFilePath, ToFsName};
        self.socket().to_fs_name::<GenericFilePath>()
    }

    #[cfg(windows)]
    pub fn address(&self) -> io::Result<Name<'static>> {
        use interprocess::local_socket::{GenericNamespaced, ToNsName};
        format!("tabscope-{}-{}", fingerprint(&self.folder), self.name).to_ns_name::<GenericNamespaced>()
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

/// It follows from the home folder alone: MCP clients pass a server few other variables, and commands must find it.
fn private_folder() -> Result<PathBuf> {
    let folder = match std::env::var_os("TABSCOPE_RUNTIME_DIR").filter(|folder| !folder.is_empty()) {
        Some(chosen) => std::path::absolute(chosen)?,
        None => {
            let home = dirs::home_dir().context("There is no home folder. Set TABSCOPE_RUNTIME_DIR.")?;
            let usual = home.join(".cache/tabscope/run");
            // A socket's path holds about 100 bytes.
            let fits = usual.as_os_str().len() + MAX_NAME_LENGTH + "/.sock".len() < 104;
            if fits || cfg!(windows) { usual } else { format!("/tmp/tabscope-{}", fingerprint(&home)).into() }
        }
    };
    make_private(&folder).with_context(|| {
        format!("Cannot keep sockets in {} (TABSCOPE_RUNTIME_DIR chooses another folder)", folder.display())
    })?;
    Ok(folder)
}

fn fingerprint(path: &Path) -> String {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(path))
}

#[cfg(unix)]
fn make_private(folder: &Path) -> Result<()> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let user = rustix::process::geteuid().as_raw();
    let (link, target) = (folder.symlink_metadata()?, folder.metadata()?);
    ensure!(link.uid() == user && target.uid() == user, "it belongs to another user");
    ensure!(target.mode() & 0o077 == 0, "other users can open it; run chmod 700 on it");
    Ok(())
}

#[cfg(windows)]
fn make_private(folder: &Path) -> Result<()> {
    Ok(fs::create_dir_all(folder)?)
}
