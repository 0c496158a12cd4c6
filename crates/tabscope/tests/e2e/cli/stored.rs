//! Files as 0.2.0 stored them, from `tests/stored/`. Those files never change.

use std::fs;

use serde_json::json;

use crate::support::*;

fn with_stored(name: &str, place: &str) -> Shell {
    let shell = Shell::new();
    let copy = shell.path().join(place);
    fs::create_dir_all(copy.parent().unwrap()).unwrap();
    fs::copy(repository().join("crates/tabscope/tests/stored").join(name), copy).unwrap();
    shell
}

#[cfg(target_os = "linux")]
#[test]
fn statistics_are_added_to() {
    let shell = with_stored("usage.json", ".local/share/tabscope/usage.json");
    let server = Server::builder().home(&shell).flags(&["--executablePath=/no/such/browser"]).start();
    server.err("click", json!({}));
    server.close();
    let tools = shell.run(&["stats", "--output-format=json"]).json()["tools"].take();
    assert_eq!(
        [&tools["click"]["calls"], &tools["click"]["failures"], &tools["list_pages"]["replyBytes"]],
        [2, 2, 123]
    );
}

#[cfg(unix)]
#[test]
fn a_daemon_starts_with_its_guards() {
    let shell = with_stored("daemon.json", ".cache/tabscope/run/default.json");
    let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
    fs::set_permissions(shell.path().join(".cache/tabscope/run"), private).unwrap();
    let site = Site::start();
    assert_has!(shell.run(&["navigate_page", "--url", &site.url("/private")]).fails(1), "--blockedUrlPattern");
}

#[test]
fn a_config_file_applies() {
    let shell = with_stored("config.json", "config.json");
    let config = format!("--config={}", shell.path().join("config.json").display());
    let server = Server::builder().home(&shell).flags(&[&config]).start();
    server.ok("take_snapshot", json!({"filePath": shell.path().join("reports/page.txt")}));
    assert_eq!(server.eval(1, "() => innerWidth"), 1280);
    assert_lacks!(server.tool_names().join(" "), "performance_start_trace");
}

#[test]
fn a_tour_begins() {
    let (shell, site) = (with_stored("tour.json", "tour.json"), Site::start());
    let tour = shell.path().join("tour.json");
    let moved =
        fs::read_to_string(&tour).unwrap().replace("http://localhost:3000/", &site.page("/", "<a href=#>Invoices</a>"));
    fs::write(&tour, moved).unwrap();
    let browser = format!("--chromeArg={LOOPBACK_ONLY}");
    super::guide::Background::start(&shell, &["guide", "run", tour.to_str().unwrap(), "--headless", &browser])
        .await_line("Open your invoices.");
}
