//! The `mcp` package from PyPI, given nothing but `tabscope --headless --isolated`.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::*;

const NOBODY: u32 = 65534;

fn main_job(home: &Home, mode: &str, command: &[&str]) -> Run {
    let site = Site::start();
    let missing = site.route("/missing", |_| Response::dropped());
    let page = format!(
        "<meta charset=utf-8><title>Привет</title><button onclick=\"this.after('Отправлено')\">送信</button>
         <script>console.log('загружено 東京'); fetch('{missing}').catch(() => {{}})</script>"
    );
    let url = url::Url::from_file_path(home.write("страница.html", page)).unwrap();
    let mut client = home.command(python_with_mcp());
    client.arg(repository().join("crates/tabscope/tests/python/stdio_client.py")).args([mode, url.as_str()]);
    client.args(command).args(["--headless", "--isolated"]).output().unwrap().into()
}

#[test]
fn does_the_main_job_as_the_current_user() {
    assert_has!(main_job(&Home::new(), "auto", &[BINARY]).ok(), "spoke 2026-07-28");
}

/// Under root, the server is run as `nobody`, so that the browser keeps its sandbox.
#[test]
fn does_the_main_job_as_an_ordinary_user() {
    let home = Home::new();
    let copy = home.root().join("tabscope");
    let (user, group) = (format!("--reuid={NOBODY}"), format!("--regid={NOBODY}"));
    let mut command = vec![BINARY];
    if rustix::process::geteuid().is_root() {
        fs::hard_link(BINARY, &copy).or_else(|_| fs::copy(BINARY, &copy).map(drop)).unwrap();
        fs::set_permissions(home.root(), fs::Permissions::from_mode(0o755)).unwrap();
        for folder in [home.path(), home.temp(), home.work()] {
            std::os::unix::fs::chown(folder, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        command = vec!["setpriv", &user, &group, "--clear-groups", copy.to_str().unwrap()];
    }
    let run = main_job(&home, "legacy", &command);
    assert_lacks!(run.stderr, "no-sandbox");
    assert_has!(run.ok(), "spoke 2025-11-25");
}
