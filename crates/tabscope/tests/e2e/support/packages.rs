//! Third-party packages that tests run against, installed once under the target folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Run;

/// The folder that holds `node_modules` for `tests/npm/NAME/`, beside a copy of that folder's files.
pub fn npm_set(name: &str) -> PathBuf {
    npm_set_then(name, |_| {})
}

/// The set of `tests/npm/servers/`, with the clients of databases. Its first use compiles SQLite.
pub fn server_packages() -> PathBuf {
    npm_set_then("servers", |folder| {
        let mut build = Command::new("npm");
        run(build.args(["rebuild", "better-sqlite3"]).env("npm_config_build_from_source", "true").current_dir(folder));
    })
}

/// Node 24, which has `node:sqlite`.
pub fn node_24() -> PathBuf {
    let package = "node_modules/node-24";
    let folder = npm_set_then("node24", |folder| {
        run(Command::new("node").arg("installArchSpecificPackage.js").current_dir(folder.join(package)));
    });
    folder.join(package).join("bin/node")
}

/// Install scripts do not run, so `finish` does what a set needs of them.
fn npm_set_then(name: &str, finish: impl FnOnce(&Path)) -> PathBuf {
    let source = tests_folder().join("npm").join(name);
    let folder = install_once(&format!("npm-{name}"), &source.join("package-lock.json"), |folder| {
        copy_files(&source, folder);
        run(Command::new("npm").args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]).current_dir(folder));
        finish(folder);
    });
    copy_files(&source, &folder);
    folder
}

/// The headless shell of an older Chromium, of a version in `tests/npm/browsers/`.
pub fn old_chromium(version: u32) -> PathBuf {
    let packed = npm_set("browsers").join(format!("node_modules/chromium-{version}/bin"));
    let lock_file = tests_folder().join("npm/browsers/package-lock.json");
    let folder = install_once(&format!("chromium-{version}"), &lock_file, |folder| {
        let unpack = "for (const name of ['chromium', 'swiftshader.tar']) fs.writeFileSync(name, \
            zlib.brotliDecompressSync(fs.readFileSync(`${process.argv[1]}/${name}.br`)), {mode: 0o755})";
        run(Command::new("node").args(["-e", unpack]).arg(packed).current_dir(folder));
        run(Command::new("tar").args(["-xf", "swiftshader.tar"]).current_dir(folder));
    });
    folder.join("chromium")
}

/// A Python that has the official MCP client, and Flask.
pub fn python_with_mcp() -> PathBuf {
    let requirements = tests_folder().join("python/requirements.txt");
    let folder = install_once("python", &requirements, |folder| {
        run(Command::new("python3").args(["-m", "venv"]).arg(folder));
        run(Command::new(folder.join("bin/pip")).args(["install", "--quiet", "--requirement"]).arg(&requirements));
    });
    folder.join("bin/python")
}

pub(super) fn tests_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")
}

/// Tests run in separate processes, so a file lock decides who installs.
fn install_once(name: &str, lock_file: &Path, install: impl FnOnce(&Path)) -> PathBuf {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR"));
    fs::create_dir_all(cache).unwrap();
    let turn = File::create(cache.join(format!("{name}.lock"))).unwrap();
    turn.lock().unwrap();
    let folder = cache.join(name);
    let (stamp, wanted) = (folder.join(".installed"), fs::read(lock_file).unwrap());
    if fs::read(&stamp).ok().as_ref() != Some(&wanted) {
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).unwrap();
        install(&folder);
        fs::write(stamp, wanted).unwrap();
    }
    folder
}

/// Writes only what differs, so that a test which is reading the copy is not disturbed.
pub(super) fn copy_files(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().flatten().filter(|entry| entry.file_name() != "node_modules") {
        let (source, copy) = (entry.path(), to.join(entry.file_name()));
        if source.is_dir() {
            copy_files(&source, &copy);
        } else if fs::read(&source).ok() != fs::read(&copy).ok() {
            fs::copy(&source, &copy).unwrap();
        }
    }
}

pub(super) fn run(command: &mut Command) {
    Run::from(command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"))).ok();
}
