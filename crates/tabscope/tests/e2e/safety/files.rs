//! A file is replaced whole, and only if tabscope made it.

use std::fs;
use std::path::{Path, PathBuf};

use super::*;

const SOURCE: &str = "fn main() {}\n";

fn existing(tab: &Tab, name: &str, content: &str) -> PathBuf {
    let path = tab.temp().join("project").join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path
}

/// Each tool that writes a file, with its arguments for this path.
fn writers(path: &Path) -> [(&'static str, Value); 7] {
    [
        ("take_screenshot", json!({"filePath": path})),
        ("take_snapshot", json!({"filePath": path})),
        ("list_network_requests", json!({"filePath": path})),
        ("get_network_request", json!({"reqid": 1, "responseFilePath": path})),
        ("evaluate_script", json!({"function": "() => document.body.innerText", "filePath": path})),
        ("performance_start_trace", json!({"reload": false, "autoStop": true, "filePath": path})),
        ("take_heapsnapshot", json!({"filePath": path})),
    ]
}

/// From now on the server's writes fail past this many bytes of a file, as on a full disk.
#[cfg(target_os = "linux")]
fn limit_file_size(server: &Server, bytes: Option<u64>) {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};
    prlimit(Pid::from_raw(server.pid() as i32), Resource::Fsize, Rlimit { current: bytes, maximum: None }).unwrap();
}

#[test]
fn no_tool_replaces_a_file_of_another_kind() {
    let tab = Tab::with("<p>Hello");
    for (name, content) in [("main.rs", SOURCE), ("package.json", "{\"name\": \"shop\"}")] {
        let path = existing(&tab, name, content);
        for (tool, arguments) in writers(&path) {
            assert_has!(tab.err(tool, arguments), "was not replaced", "overwrite: true");
            assert_eq!(fs::read_to_string(&path).unwrap(), content, "{tool}");
        }
    }
}

#[test]
fn a_refused_path_is_refused_before_the_script_runs() {
    let tab = Tab::with("");
    tab.err("evaluate_script", json!({"function": "() => log(1)", "filePath": existing(&tab, "main.rs", SOURCE)}));
    assert_eq!(tab.js("logged"), json!([]));
}

#[test]
fn no_tool_replaces_a_file_of_its_kind_that_tabscope_did_not_put_there() {
    let tab = Tab::with("<p>Hello");
    for at in 0..7 {
        let (own, adopted) = (tab.temp().join(format!("{at}.out")), tab.temp().join(format!("logo-{at}.out")));
        let (tool, arguments) = writers(&own)[at].clone();
        tab.ok(tool, arguments);
        fs::copy(&own, &adopted).unwrap();
        assert_has!(tab.err(tool, writers(&adopted)[at].1.clone()), "was not replaced");
        assert!(fs::read(own).unwrap() == fs::read(adopted).unwrap(), "{tool}");
    }
}

#[test]
fn a_later_server_replaces_what_an_earlier_one_wrote() {
    let home = Home::new();
    let write_all = || {
        let tab = Tab { server: Server::builder().home(&home).start(), site: Site::start() };
        tab.show("<p>Hello");
        let write = |at: usize| {
            let (tool, arguments) = writers(&tab.temp().join(format!("{at}.out")))[at].clone();
            tab.ok(tool, arguments)
        };
        let mut replies: Vec<_> = (0..7).map(write).collect();
        tab.ok("screencast_start", json!({"filePath": tab.temp().join("demo.mp4")}));
        replies.push(tab.ok("screencast_stop", json!({})));
        replies
    };
    write_all();
    let kinds = ["image", "page snapshot", "HAR file", "file", "file", "trace", "heap snapshot", "video"];
    for (reply, kind) in write_all().into_iter().zip(kinds) {
        assert_has!(reply, format!("Replaced the {kind} that was at"));
    }
}

#[test]
fn a_file_that_the_server_wrote_is_replaced() {
    let tab = Tab::with("");
    let path = tab.temp().join("result.json");
    assert_lacks!(tab.ok("evaluate_script", json!({"function": "() => 1", "filePath": path})), "Replaced");
    assert_has!(tab.ok("evaluate_script", json!({"function": "() => 2", "filePath": path})), "Replaced the file");
    assert_eq!(fs::read_to_string(path).unwrap(), "2");
}

#[test]
fn a_file_that_was_edited_since_the_server_wrote_it_is_kept() {
    let tab = Tab::with("");
    let call = json!({"function": "() => 1", "filePath": tab.temp().join("result.json")});
    tab.ok("evaluate_script", call.clone());
    fs::write(tab.temp().join("result.json"), "my notes").unwrap();
    assert_has!(tab.err("evaluate_script", call), "was not replaced");
}

#[test]
fn overwrite_replaces_any_file() {
    let tab = Tab::with("");
    let path = existing(&tab, "main.rs", SOURCE);
    assert_has!(tab.ok("take_screenshot", json!({"filePath": path, "overwrite": true})), "Replaced the file");
    assert!(fs::read(path).unwrap().starts_with(b"\x89PNG"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_leaves_the_old_file_whole() {
    let tab = Tab::with(&"<p>Some words to fill a file with".repeat(200));
    let path = existing(&tab, "old.out", SOURCE);
    limit_file_size(&tab, Some(1000));
    for (tool, mut arguments) in writers(&path) {
        arguments["overwrite"] = true.into();
        assert_has!(tab.err(tool, arguments), "too large");
        assert_eq!(fs::read_to_string(&path).unwrap(), SOURCE, "{tool}");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1, "{tool} left a fragment");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_trace_that_could_not_be_saved_can_be_saved_elsewhere() {
    let tab = Tab::with("<p>Hello");
    let (first, free) = (tab.temp().join("first.json"), tab.temp().join("free.json"));
    tab.ok("performance_start_trace", json!({"reload": true, "autoStop": false, "filePath": first}));
    limit_file_size(&tab, Some(1000));
    assert_has!(tab.err("performance_stop_trace", json!({})), "too large", "call performance_stop_trace");
    limit_file_size(&tab, None);
    tab.ok("performance_stop_trace", json!({"filePath": free}));
    assert_has!(tab.ok("performance_analyze_trace", json!({"filePath": free})), "LCP");
}

#[test]
fn an_old_video_stays_until_the_new_one_is_whole() {
    let tab = Tab::with("<p>Hello");
    let path = tab.temp().join("demo.mp4");
    tab.ok("screencast_start", json!({"filePath": path}));
    tab.ok("screencast_stop", json!({}));
    let old = fs::read(&path).unwrap();
    tab.ok("screencast_start", json!({"filePath": path}));
    assert!(fs::read(&path).unwrap() == old);
    assert_has!(tab.ok("screencast_stop", json!({})), "Replaced the video");
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_a_file() {
    let tab = Tab::with("<p>Hello");
    for at in 0..7 {
        let path = tab.temp().join(format!("{at}.out"));
        let (tool, arguments) = writers(&path)[at].clone();
        tab.ok(tool, arguments);
        assert_eq!(mode_of(&path), 0o600, "{tool}");
    }
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_an_audit_report() {
    let (site, server) = (Site::start(), Server::builder().env("XDG_CACHE_HOME", crate::audit::cache()).start());
    server.open(site.page("/", "<p>Hello"));
    server.ok("lighthouse_audit", json!({"mode": "snapshot", "outputDirPath": server.temp()}));
    assert_eq!(["report.json", "report.html"].map(|name| mode_of(&server.temp().join(name))), [0o600; 2]);
}

#[test]
fn a_path_that_names_no_file_is_refused() {
    let tab = Tab::with("");
    for path in [String::new(), format!("{}/shots/", tab.temp().display())] {
        assert_has!(tab.err("take_screenshot", json!({"filePath": path})), "Give the path of a file");
    }
}
