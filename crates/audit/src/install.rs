//! Puts the pinned Lighthouse into the user's cache.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tabscope_model::clip;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::{Error, Result, process};

const MANIFEST: &str = include_str!("../lighthouse/package.json");
const LOCK_FILE: &str = include_str!("../lighthouse/package-lock.json");
const RUNNER: [(&str, &str); 3] = [
    ("page.mjs", include_str!("../lighthouse/page.mjs")),
    ("findings.mjs", include_str!("../lighthouse/findings.mjs")),
    ("main.mjs", include_str!("../lighthouse/main.mjs")),
];

/// An installation that is ready to run.
pub struct Lighthouse {
    pub(crate) node: PathBuf,
    pub(crate) folder: PathBuf,
    /// Our script that drives it.
    pub(crate) runner: PathBuf,
}

/// How far an installation has got, in packages.
pub struct Step {
    pub done: usize,
    pub total: usize,
    pub message: &'static str,
}

impl Lighthouse {
    /// Installs it, unless that was done before. Dropping the future ends npm, and the next attempt starts afresh.
    pub async fn install(progress: impl Fn(Step)) -> Result<Self> {
        let node = process::node().await?;
        let cache = dirs::cache_dir().ok_or(Error::NoCacheFolder)?.join("tabscope");
        let manifest: serde_json::Value = serde_json::from_str(MANIFEST).unwrap_or_default();
        let version = manifest["dependencies"]["lighthouse"].as_str().unwrap_or_default();
        let folder = cache.join(format!("lighthouse-{version}"));
        // Named by its content, since several versions of tabscope may share one Lighthouse.
        let scripts = folder.join(format!("runner-{:x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(RUNNER)));
        let is_written =
            |(name, text): &(&str, &str)| fs::read_to_string(scripts.join(name)).is_ok_and(|it| it == *text);
        if !is_complete(&folder) || !RUNNER.iter().all(is_written) {
            let total = LOCK_FILE.matches("\"integrity\"").count();
            let report = |done: usize, message| progress(Step { done: done.min(total), total, message });
            let unwritable = |why| Error::CacheUnwritable { folder: cache.clone(), why };
            let _turn =
                take_turn(&cache, || report(0, "Waiting for another installation")).await.map_err(unwritable)?;
            if !is_complete(&folder) {
                let staging = cache.join("lighthouse-partial");
                stage(&staging).map_err(unwritable)?;
                npm_ci(&staging, |done| report(done, "Installing Lighthouse")).await?;
                remove(&folder).and_then(|()| fs::rename(&staging, &folder)).map_err(unwritable)?;
            }
            fs::create_dir_all(&scripts).map_err(unwritable)?;
            for (name, text) in RUNNER.iter().filter(|script| !is_written(script)) {
                fs::write(scripts.join(name), text).map_err(unwritable)?;
            }
        }
        Ok(Self { node, folder, runner: scripts.join("main.mjs") })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }
}

/// The folder gets its name only once it is whole, but cache cleaners remove files too.
fn is_complete(folder: &Path) -> bool {
    fs::read_to_string(folder.join("package-lock.json")).is_ok_and(|locked| locked == LOCK_FILE)
        && folder.join("node_modules/lighthouse/package.json").is_file()
}

/// Several servers may share the cache.
async fn take_turn(cache: &Path, waiting: impl Fn()) -> io::Result<File> {
    fs::create_dir_all(cache)?;
    let turn = File::create(cache.join("lighthouse.lock"))?;
    loop {
        match turn.try_lock() {
            Ok(()) => return Ok(turn),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) => waiting(),
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

fn remove(folder: &Path) -> io::Result<()> {
    if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) }
}

fn stage(folder: &Path) -> io::Result<()> {
    remove(folder)?;
    fs::create_dir(folder)?;
    fs::write(folder.join("package.json"), MANIFEST)?;
    fs::write(folder.join("package-lock.json"), LOCK_FILE)
}

async fn npm_ci(folder: &Path, fetched: impl Fn(usize)) -> Result<()> {
    let npm = process::find("npm")?;
    let mut command = process::command(&npm);
    // At this level npm names each package that it fetches.
    command.args(["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=http", "--color=false"]);
    // Lighthouse asks for a newer Node than it needs.
    command.arg("--engine-strict=false").current_dir(folder).stdout(std::process::Stdio::null());
    let mut child = command.spawn().map_err(|error| process::cannot_start(&npm, error))?;
    let (mut done, mut complaints) = (0, String::new());
    fetched(done);
    if let Some(log) = child.stderr.take() {
        let mut lines = BufReader::new(log).split(b'\n');
        while let Ok(Some(line)) = lines.next_segment().await {
            let line = String::from_utf8_lossy(&line);
            if line.starts_with("npm http") && line.contains(".tgz") {
                done += 1;
                fetched(done);
            } else if !line.starts_with("npm http") && !line.to_lowercase().starts_with("npm warn") {
                complaints += &format!(" {}", line.trim_start_matches("npm error").trim());
            }
        }
    }
    if child.wait().await.is_ok_and(|status| status.success()) {
        return Ok(());
    }
    Err(Error::NpmFailed { said: clip(&complaints, 600) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_package_is_pinned_by_its_hash_and_comes_from_the_users_own_registry() {
        let lock: serde_json::Value = serde_json::from_str(LOCK_FILE).unwrap();
        for (name, package) in lock["packages"].as_object().unwrap().iter().filter(|(name, _)| !name.is_empty()) {
            assert!(package["integrity"].is_string() && package["resolved"].is_null(), "{name}");
        }
    }
}
