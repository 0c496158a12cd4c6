//! The folder that only its user can open, and the sockets in it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use interprocess::local_socket::Name;

/// Of a socket's file, without its extension.
pub const MAX_NAME_LENGTH: usize = 36;
const RUNNER_EXTENSION: &str = "run";

/// Where this process listens as a runner.
pub fn own_runner_socket() -> Result<PathBuf> {
    Ok(private_folder()?.join(format!("{}.{RUNNER_EXTENSION}", std::process::id())))
}

/// That of every runner, whether or not its process still lives.
pub fn runner_sockets() -> Vec<PathBuf> {
    let entries = private_folder().into_iter().flat_map(fs::read_dir).flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|it| it == RUNNER_EXTENSION)).collect()
}

/// The path by which a program connects.
#[cfg(unix)]
pub fn path_of(socket: &Path) -> PathBuf {
    socket.into()
}

/// The path by which a program connects: that of the named pipe for which the file stands.
#[cfg(windows)]
pub fn path_of(socket: &Path) -> PathBuf {
    format!(r"\\.\pipe\tabscope-{}", fingerprint(socket)).into()
}

pub fn address_of(socket: &Path) -> io::Result<Name<'static>> {
    use interprocess::local_socket::{GenericFilePath, ToFsName};
    path_of(socket).to_fs_name::<GenericFilePath>()
}

/// It follows from the home folder alone: MCP clients pass a server few other variables, and commands must find it.
pub fn private_folder() -> Result<PathBuf> {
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

    use anyhow::ensure;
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
