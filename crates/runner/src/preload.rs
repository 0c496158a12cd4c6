//! Has every Node process of the command load our script first.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use sha2::{Digest, Sha256};
use tabscope_channel::{path_of, private_folder};
use tabscope_injected::node::SCRIPT;

pub(crate) type Variables = Vec<(OsString, OsString)>;

pub(crate) fn variables(socket: &Path, records_calls: bool) -> Result<Variables> {
    let path = write_script()?.to_string_lossy().replace('\\', "/");
    let mut options =
        OsString::from(if path.contains(' ') { format!("--require \"{path}\"") } else { format!("--require {path}") });
    if let Some(own) = env::var_os("NODE_OPTIONS") {
        options.extend([" ".into(), own]);
    }
    Ok(vec![
        ("NODE_OPTIONS".into(), options),
        ("TABSCOPE_CHANNEL".into(), path_of(socket).into()),
        ("TABSCOPE_RECORD_CALLS".into(), if records_calls { "1" } else { "" }.into()),
    ])
}

/// The file stays, as a process that outlives us may start others. Under `node_modules`, tools take it for a library's:
/// they neither compile it nor show its frames.
fn write_script() -> Result<PathBuf> {
    let folder = private_folder()?.join("node_modules/tabscope");
    let hash: String = Sha256::digest(SCRIPT).iter().take(6).map(|byte| format!("{byte:02x}")).collect();
    let path = folder.join(format!("preload-{hash}.cjs"));
    if !path.is_file() {
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        file.write_all(SCRIPT.as_bytes())?;
        file.persist(&path)?;
    }
    Ok(path)
}
