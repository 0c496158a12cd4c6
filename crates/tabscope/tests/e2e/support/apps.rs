//! Private copies of the full-stack apps in `tests/npm/servers/` and `tests/python/flask_app/`.
//!
//! Each is the same shop, with a button for each [`Bug`]. Those on Node also have `/api/stock`, which logs and warns,
//! and `/api/summary`, which fetches that.

use std::fs;
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::packages::{copy_files, run, server_packages, tests_folder};
use super::{Database, eventually, free_ports, python_with_mcp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stack {
    /// TypeScript under `tsx watch`, with `pg` and Drizzle on PostgreSQL.
    Express,
    /// Under Node's watch mode, which sees only `src`: each new hard link to a package would restart it. This and the next three use `better-sqlite3`.
    Hono,
    Next,
    NextOnWebpack,
    Vite,
    /// It has only [`Bug::Error`] and [`Bug::Crash`].
    Flask,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bug {
    /// A 500, from an exception that the framework catches.
    Error,
    /// An exception that the app catches without a word. The page shows "Shipping: unavailable".
    Swallowed,
    /// The page shows "13.39 EUR", since the quantities are left out.
    Value,
    /// One query, and one more for each of 50 rows.
    Queries,
    Crash,
}

/// An app that is ready to be started.
pub struct App {
    stack: Stack,
    port: u16,
    path: PathBuf,
    database: Option<Database>,
    _folder: TempDir,
}

impl App {
    pub fn new(stack: Stack) -> Self {
        // The packages are on this file system, which hard links need.
        let folder = tempfile::Builder::new().prefix("shop").tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let database = (stack == Stack::Express).then(Database::postgres);
        let ([port], path) = (free_ports(), folder.path().canonicalize().unwrap());
        let app = Self { stack, port, path, database, _folder: folder };
        if stack == Stack::Flask {
            copy_files(&tests_folder().join("python/flask_app"), app.path());
        } else {
            let packages = server_packages();
            copy_files(&packages.join(app.name()), app.path());
            link_files(&packages.join("node_modules"), &app.path().join("node_modules"));
            run(app.prepare(Command::new("node").arg(packages.join("seed.mjs"))));
        }
        app
    }

    /// The app's folder, whose files a test may change, but for those in `node_modules`.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// The program and the arguments that start the development server.
    pub fn words(&self) -> Vec<String> {
        match self.stack {
            Stack::Flask => vec![python_with_mcp().display().to_string(), "app.py".into()],
            Stack::NextOnWebpack => ["npm", "run", "dev", "--", "--webpack"].map(String::from).into(),
            _ => ["npm", "run", "dev"].map(String::from).into(),
        }
    }

    /// Gives a command the app's folder and environment.
    pub fn prepare<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.current_dir(self.path()).env("PORT", self.port.to_string());
        // Next asks the registry for its latest version. `fetch` refuses port 9 without connecting.
        command.env("npm_config_registry", "http://127.0.0.1:9/").env("npm_config_update_notifier", "false");
        command.env("NEXT_TELEMETRY_DISABLED", "1");
        match &self.database {
            Some(database) => command.env("DATABASE_URL", database.url()),
            None => command.env_remove("DATABASE_URL"),
        }
    }

    pub fn wait_until_listening(&self) {
        eventually("the app's start", || TcpStream::connect(("127.0.0.1", self.port)).is_ok());
    }

    /// The name of the button that shows a bug.
    pub fn control(&self, bug: Bug) -> String {
        self.fact(bug, "control")
    }

    /// Where a bug is, such as `src/tax.ts:13`.
    pub fn faulty_line(&self, bug: Bug) -> String {
        self.line_with(&self.fact(bug, "file"), &self.fact(bug, "text"))
    }

    /// The one line of a file that holds a text, as `FILE:LINE`.
    pub fn line_with(&self, file: &str, text: &str) -> String {
        let source = fs::read_to_string(self.path().join(file)).unwrap();
        let lines: Vec<_> = source.lines().zip(1..).filter(|(line, _)| line.contains(text)).collect();
        assert_eq!(lines.len(), 1, "lines of {file} with {text:?}");
        format!("{file}:{}", lines[0].1)
    }

    fn fact(&self, bug: Bug, key: &str) -> String {
        let bugs: Value = serde_json::from_str(include_str!("../../npm/servers/bugs.json")).unwrap();
        let fact = bugs[self.name()][format!("{bug:?}").to_lowercase()][key].as_str();
        fact.unwrap_or_else(|| panic!("{:?} has no such bug: {bug:?}", self.stack)).to_owned()
    }

    fn name(&self) -> &'static str {
        match self.stack {
            Stack::Express => "express",
            Stack::Hono => "hono",
            Stack::Next | Stack::NextOnWebpack => "next",
            Stack::Vite => "vite",
            Stack::Flask => "flask",
        }
    }
}

/// Turbopack refuses a `node_modules` that is a symbolic link, and Vite keeps a cache there. So each app has folders of
/// its own, with hard links to the files.
fn link_files(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().flatten() {
        let (source, link, kind) = (entry.path(), to.join(entry.file_name()), entry.file_type().unwrap());
        if kind.is_dir() {
            link_files(&source, &link);
        } else if kind.is_symlink() {
            super::symlink(fs::read_link(source).unwrap(), link).unwrap();
        } else {
            fs::hard_link(source, link).unwrap();
        }
    }
}
