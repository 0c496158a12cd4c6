//! Starting, replacing and stopping daemons.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::path::PathBuf;

use serde_json::json;

use crate::support::*;

fn socket(shell: &Shell) -> PathBuf {
    let status = shell.run(&["status"]).ok();
    status.split_whitespace().find_map(|word| word.strip_prefix("socket=")).unwrap().into()
}

/// Plays a daemon of another version until it is told to stop.
fn other_version(socket: PathBuf, has_open_pages: bool) -> std::thread::JoinHandle<()> {
    let listener = UnixListener::bind(&socket).unwrap();
    let status = json!({"version": "0.0.1", "pid": 1, "mode": "daemon", "startDate": "", "hasOpenPages": has_open_pages, "args": []});
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let _ = writeln!(stream, "{status}");
            for request in BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok) {
                if request == r#""stop""# {
                    return;
                }
                let flags = json!({"executablePath": "/the/old/choice"});
                writeln!(stream, "{}", json!({"settings": {"mode": "daemon", "flags": flags}})).unwrap();
            }
        }
    })
}

#[test]
fn instances_start_stop_and_survive_a_kill() {
    let shell = Shell::new();
    assert_has!(shell.run(&["status"]).ok(), "is not running");
    assert_has!(shell.run(&["stop"]).ok(), "is not running");
    assert_has!(shell.run(&["start", "--logFile=/dev/null/log"]).fails(1), "did not start", "log file");

    shell.run(&["start"]).ok();
    let first = shell.daemon_pid("default").unwrap();
    shell.run(&["start"]).ok();
    assert_eq!(shell.daemon_pid("default"), Some(first), "the same flags keep the daemon");
    assert_has!(shell.run(&["start", "--no-headless"]).ok(), "replaced", "--headless=false");
    let second = shell.daemon_pid("default").unwrap();
    assert_ne!(first, second);

    let attach = ["--wsEndpoint=ws://127.0.0.1:1/x?token=t0ps3cret", r#"--wsHeaders={"X-Key":"t0ps3cret"}"#];
    assert_lacks!(shell.run(&[&["start", "--instance=other"], &attach[..]].concat()).ok(), "t0ps3cret", "--isolated");
    assert_has!(shell.run(&["status"]).ok(), "Other instances", "other");

    let proxied = shell.run(&["start", "--instance=other", "--proxyServer=ada:t0ps3cret@127.0.0.1:1"]).ok();
    assert_has!(proxied, "--proxyServer=<redacted>@127.0.0.1:1", "attached to stays open");
    assert_lacks!(proxied, "t0ps3cret", "closed");

    let socket = socket(&shell);
    let folder = socket.parent().unwrap();
    assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    signal(second, "KILL");
    eventually("the daemon to die", || shell.daemon_pid("default").is_none());
    assert!(socket.exists(), "the stale socket is what is being tested");
    shell.run(&["start"]).ok();

    fs::set_permissions(folder, fs::Permissions::from_mode(0o755)).unwrap();
    assert_has!(shell.run(&["list_pages"]).fails(1), "chmod 700");
    fs::set_permissions(folder, fs::Permissions::from_mode(0o700)).unwrap();

    assert_has!(shell.run(&["stop"]).ok(), "has stopped");
    assert!(!socket.exists());
    assert!(shell.daemon_pid("other").is_some());

    // The caller waits for the end of a pipe that it holds as descriptor 3.
    let with_pipe = shell.command("sh").args(["-c", "\"$0\" start 3>&1", BINARY]).output().unwrap();
    assert!(with_pipe.status.success());
    let unreachable = shell.daemon_pid("default");
    fs::remove_file(&socket).unwrap();
    shell.run(&["start"]).ok();
    assert_ne!(shell.daemon_pid("default"), unreachable);
}

#[test]
fn guards_outlive_the_daemon_until_stop() {
    let shell = Shell::with_daemon(&["--javascriptEvaluation=false"]);
    let saved = socket(&shell).with_extension("json");
    assert_eq!(saved.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let kill = || {
        signal(shell.daemon_pid("default").unwrap(), "KILL");
        eventually("the daemon to die", || shell.daemon_pid("default").is_none());
    };
    let evaluate = || shell.run(&["evaluate_script", "() => 6 * 7"]);
    kill();
    assert_has!(shell.run(&["status"]).ok(), "not running", "flags of the last `tabscope start`");
    assert_has!(evaluate().fails(1), "--javascriptEvaluation");
    kill();

    for unusable in ["{", r#"{"version": 2, "flags": {}}"#, r#"{"version": 1, "flags": {"laterGuard": true}}"#] {
        fs::write(&saved, unusable).unwrap();
        assert_has!(evaluate().fails(1), "`tabscope stop` to forget them");
        assert_eq!(shell.daemon_pid("default"), None);
    }
    fs::write(&saved, r#"{"version": 1, "later": 0, "flags": {"javascriptEvaluation": false, "idleTimeout": 5}}"#)
        .unwrap();
    assert_has!(evaluate().fails(1), "--javascriptEvaluation");
    eventually("the idle daemon to exit", || shell.daemon_pid("default").is_none());
    assert!(saved.exists());
    shell.run(&["stop"]).ok();
    assert!(!saved.exists());
}

#[test]
fn a_guard_that_awaits_a_restart_is_not_listed_as_in_force() {
    let shell = Shell::new();
    shell.write("config.json", "{}");
    let start = || shell.run(&["start", "--config=config.json", "--watchConfig"]).ok();
    start();
    shell.write("config.json", r#"{"javascriptEvaluation": false, "categoryNetwork": false}"#);
    let status = || shell.run(&["status"]).ok();
    eventually("the change to be seen", || status().contains("until a restart: javascriptEvaluation"));
    assert_has!(status(), "--categoryNetwork=false");
    assert_lacks!(status(), "--javascriptEvaluation");
    assert_has!(start(), "replaced", "--javascriptEvaluation=false");
    assert_lacks!(start(), "replaced", "until a restart");
}

#[test]
fn a_daemon_of_another_version_is_replaced_only_if_no_page_is_lost() {
    let shell = Shell::with_daemon(&[]);
    let socket = socket(&shell);
    shell.run(&["stop"]).ok();

    let busy = other_version(socket.clone(), true);
    assert_has!(shell.run(&["list_pages"]).fails(1), "0.0.1", "tabscope stop");
    shell.run(&["stop"]).ok();
    busy.join().unwrap();

    fs::remove_file(&socket).unwrap();
    let idle = other_version(socket, false);
    assert_has!(shell.run(&["list_pages"]).fails(1), "/the/old/choice");
    idle.join().unwrap();
    assert_has!(shell.run(&["status"]).ok(), concat!("version=", env!("CARGO_PKG_VERSION")));
}
