//! Real database servers for one test. Each listens on loopback, keeps its files in a temporary folder, and ends when
//! it is dropped.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use tempfile::TempDir;

use super::{Run, eventually, free_ports, program, signal};

/// The password in every [`Database::url`], which no reply may show.
pub const DATABASE_PASSWORD: &str = "vK3m9Qz7TfLp2Xw8";

/// An empty database named `shop`, of a user of that name.
pub struct Database {
    url: String,
    server: Child,
    /// The signal on which the server ends without waiting for its clients.
    stop_signal: &'static str,
    folder: TempDir,
}

impl Database {
    pub fn postgres() -> Self {
        let (folder, [port]) = (folder_for_server(), free_ports());
        let programs = postgres_programs();
        let run = |name: &str| unprivileged(&programs.join(name), folder.path());
        fs::write(folder.path().join("password"), DATABASE_PASSWORD).unwrap();
        let init = "-D data -U shop --pwfile=password --auth=scram-sha-256 --no-sync --no-locale --encoding=UTF8";
        Run::from(run("initdb").args(init.split(' ')).output().unwrap()).ok();

        let mut server = run("postgres");
        server.args(["-D", "data", "-F", "-h", "127.0.0.1", "-k", "", "-p", &port.to_string()]);
        let mut create = run("createdb");
        create.args(["-h", "127.0.0.1", "-p", &port.to_string(), "-U", "shop", "shop"]);
        create.env("PGPASSWORD", DATABASE_PASSWORD);
        let url = format!("postgres://shop:{DATABASE_PASSWORD}@127.0.0.1:{port}/shop");
        let mut database = Self::start(server, url, "QUIT", folder);
        database.wait_until(|_| create.output().unwrap().status.success());
        database
    }

    pub fn mariadb() -> Self {
        let (folder, [port]) = (folder_for_server(), free_ports());
        let data = format!("--datadir={}", folder.path().join("data").display());
        let settings = ["--no-defaults", &data, "--innodb-log-file-size=4M", "--skip-name-resolve"];
        let mut install = unprivileged(&program(&["mariadb-install-db"]), folder.path());
        Run::from(install.args(settings).arg("--skip-test-db").output().unwrap()).ok();

        let init = folder.path().join("init.sql");
        let grant = format!("GRANT ALL ON shop.* TO shop@'127.0.0.1' IDENTIFIED BY '{DATABASE_PASSWORD}';");
        fs::write(&init, format!("CREATE DATABASE shop;\n{grant}\n")).unwrap();
        // Debian keeps the server outside an ordinary user's PATH.
        let debian = PathBuf::from("/usr/sbin/mariadbd");
        let mut server = unprivileged(&if debian.is_file() { debian } else { program(&["mariadbd"]) }, folder.path());
        server.args(settings).args(["--bind-address=127.0.0.1", "--socket=socket", &format!("--port={port}")]);
        server.arg(format!("--init-file={}", init.display()));
        let url = format!("mysql://shop:{DATABASE_PASSWORD}@127.0.0.1:{port}/shop");
        let mut database = Self::start(server, url, "KILL", folder);
        database.wait_until(|log| log.contains("ready for connections"));
        database
    }

    /// What `DATABASE_URL` would hold.
    pub fn url(&self) -> &str {
        &self.url
    }

    fn start(mut server: Command, url: String, stop_signal: &'static str, folder: TempDir) -> Self {
        let log = File::create(folder.path().join("log")).unwrap();
        let server = server.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        Self { url, server, stop_signal, folder }
    }

    /// The condition gets what the server has written so far.
    fn wait_until(&mut self, mut is_ready: impl FnMut(&str) -> bool) {
        eventually("the database's start", || {
            let has_ended = self.server.try_wait().unwrap().is_some();
            let log = fs::read_to_string(self.folder.path().join("log")).unwrap();
            assert!(!has_ended, "the database ended:\n{log}");
            is_ready(&log)
        });
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        if let Ok(None) = self.server.try_wait() {
            signal(self.server.id(), self.stop_signal);
            let _ = self.server.wait();
        }
    }
}

/// Debian has a folder for each version, and none of them is on `PATH`.
fn postgres_programs() -> PathBuf {
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let debian = versions.map(|version| version.path().join("bin")).filter(|bin| bin.join("initdb").is_file()).max();
    debian.unwrap_or_else(|| program(&["initdb"]).parent().unwrap().to_owned())
}

/// Neither server runs as root, so root's tests run them as `nobody`.
#[cfg(unix)]
fn stand_in_for_root() -> Option<u32> {
    rustix::process::geteuid().is_root().then_some(65534)
}

fn folder_for_server() -> TempDir {
    let folder = tempfile::Builder::new().prefix("ts-db").tempdir().unwrap();
    #[cfg(unix)]
    std::os::unix::fs::chown(folder.path(), stand_in_for_root(), stand_in_for_root()).unwrap();
    folder
}

fn unprivileged(program: &Path, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).env("HOME", folder).env("TMPDIR", folder);
    #[cfg(unix)]
    if let Some(id) = stand_in_for_root() {
        use std::os::unix::process::CommandExt;
        command.uid(id).gid(id);
    }
    command
}
