use serde_json::json;

use crate::support::*;

#[test]
fn calls_keep_their_order_report_progress_and_can_be_cancelled() {
    let site = Site::start();
    let server = Server::start(&[]);
    let page = server.open(site.page("/", "<script>order = []</script>"));

    let push = |n| server.begin("evaluate_script", json!({"function": format!("() => order.push({n})")}));
    for pending in (0..30).map(push).collect::<Vec<_>>() {
        assert!(!pending.wait().is_error);
    }
    assert_eq!(server.eval(page, "() => order"), json!((0..30).collect::<Vec<_>>()));

    let stuck =
        server.begin("evaluate_script", json!({"function": "() => fetch('/began').then(() => new Promise(() => {}))"}));
    eventually("the script to begin", || site.hits("/began") == 1);
    eventually("a progress notification", || !stuck.progress().is_empty());
    assert_has!(stuck.progress()[0].to_string(), "Still working");
    stuck.cancel();
    assert_eq!(server.eval(page, "() => order.length"), 30);
}

#[test]
fn roots_are_asked_for_only_when_a_file_needs_them() {
    let site = Site::start();
    let home = Home::new();
    let project = home.path().join("my project é");
    std::fs::create_dir(&project).unwrap();
    let server = Server::builder().home(&home).roots(&[&project]).start();
    server.open(site.page("/", "<h1>Kept</h1>"));
    server.ok("take_snapshot", json!({"filePath": project.join("page.txt")}));
    assert_has!(std::fs::read_to_string(project.join("page.txt")).unwrap(), "Kept");
    server.err("take_snapshot", json!({"filePath": home.path().join("outside.txt")}));
    assert!(!home.path().join("outside.txt").exists());
    drop(server);

    let server = Server::builder().silent_roots().start();
    server.ok("list_pages", json!({}));
    assert!(server.notifications("roots/list").is_empty());
    server.err("take_snapshot", json!({"filePath": project.join("other.txt")}));
    assert!(!server.notifications("roots/list").is_empty());
}

#[cfg(unix)]
#[test]
fn leaving_or_a_signal_ends_the_server_cleanly_even_during_a_call() {
    let site = Site::start();
    for ending in ["stdin", "TERM", "INT", "HUP"] {
        let server = Server::start(&[]);
        server.open(site.page("/", "<p>Idle"));
        let _waiting = server.begin("wait_for", json!({"text": ["never"], "timeout": 100_000}));
        let status = if ending == "stdin" {
            server.close()
        } else {
            signal(server.pid(), ending);
            server.wait_for_exit()
        };
        assert!(status.success(), "{ending}: {status}");
        let is_profile = |entry: std::fs::DirEntry| entry.path().join("Default").exists();
        assert!(!server.temp().read_dir().unwrap().flatten().any(is_profile), "{ending} left a profile");
        assert_lacks!(server.home().run(&["status"]).ok(), "mcp-");
    }
}
