//! Chromium in other wrappings, each played by a script before the real one.

use std::path::PathBuf;

use super::*;

/// As a snap does, it fails on a profile in a hidden or a temporary folder.
fn snap(home: &Home) -> String {
    let body = format!(
        "# exec /snap/bin/chromium \"$@\"\ncase \"$*\" in *--user-data-dir=$HOME/snap/chromium/*) exec {} \"$@\";; esac",
        Chrome::executable().display()
    );
    format!("--executablePath={}", home.script("chromium-browser", &body).display())
}

fn server(home: &Home, flags: &[&str]) -> Server {
    let usual = ["--headless", &format!("--chromeArg={LOOPBACK_ONLY}")];
    Server::builder().bare().home(home).flags(&usual).flags(flags).start()
}

fn in_snap_folder(home: &Home) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(home.path().join("snap/chromium/common")).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_snap_keeps_its_profile_where_it_can_write() {
    let home = Home::new();
    server(&home, &[&snap(&home)]).ok("list_pages", json!({}));
    assert!(in_snap_folder(&home)[0].join("Default").exists());
}

#[test]
fn a_snaps_temporary_profile_is_removed() {
    let home = Home::new();
    let server = server(&home, &[&snap(&home), "--isolated"]);
    server.ok("list_pages", json!({}));
    server.close();
    assert_eq!(in_snap_folder(&home), [] as [PathBuf; 0]);
}

#[test]
fn a_snaps_profile_is_seen_to_be_in_use_without_its_socket() {
    let home = Home::new();
    let first = server(&home, &[&snap(&home)]);
    first.ok("list_pages", json!({}));
    std::fs::remove_file(in_snap_folder(&home)[0].join("SingletonSocket")).unwrap();
    assert_has!(server(&home, &[&snap(&home)]).ok("list_pages", json!({})), "has a temporary one");
}
