//! File tools reach the client's roots, and what its person allows.

use std::path::{Path, PathBuf};

use super::*;

fn folder(home: &Home, name: &str) -> PathBuf {
    let folder = home.root().join(name);
    std::fs::create_dir(&folder).unwrap();
    folder
}

fn answering(result: Value) -> (Server, PathBuf) {
    let home = Home::new();
    (Server::builder().home(&home).answering(result).start(), folder(&home, "outside"))
}

fn save(server: &Server, path: &Path) -> Reply {
    server.call("take_snapshot", json!({"filePath": path}))
}

fn questions(server: &Server) -> Vec<Value> {
    server.notifications("elicitation/create")
}

/// Runs the official client with one root. It clicks, saves a screenshot at `path` and gives `action` to any question.
fn official_client(home: &Home, mode: &str, root: &Path, path: &Path, action: &str) -> String {
    let site = Site::start();
    let mut client = home.command(python_with_mcp());
    client.arg(repository().join("crates/tabscope/tests/python/roots_client.py"));
    client
        .args([mode, action, &site.page("/", "<button onclick=\"this.after('Sent')\">Send</button>")])
        .args([root, path]);
    Run::from(client.args([BINARY, "--headless", "--isolated"]).output().unwrap()).ok()
}

#[test]
fn the_official_client_saves_into_its_root_on_the_newest_revision() {
    let home = Home::new();
    let root = folder(&home, "project");
    let said = official_client(&home, "auto", &root, &root.join("shots/sent.png"), "decline");
    assert_has!(said, "spoke 2026-07-28", "asked 0 times");
    assert!(std::fs::read(root.join("shots/sent.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn the_official_clients_person_allows_a_path() {
    for mode in ["auto", "legacy"] {
        let home = Home::new();
        let path = folder(&home, "outside").join("sent.png");
        assert_has!(official_client(&home, mode, &folder(&home, "project"), &path, "accept"), "asked 1 times");
        assert!(path.exists(), "{mode}");
    }
}

#[test]
fn the_official_clients_person_refuses_a_path() {
    let home = Home::new();
    let path = folder(&home, "outside").join("sent.png");
    assert_has!(
        official_client(&home, "auto", &folder(&home, "project"), &path, "decline"),
        "asked 1 times",
        "Access denied"
    );
    assert!(!path.exists());
}

#[test]
fn a_relative_path_is_taken_from_the_first_root() {
    let home = Home::new();
    let root = folder(&home, "project");
    Server::builder().home(&home).roots(&[&root]).start().ok("take_snapshot", json!({"filePath": "page.txt"}));
    assert!(root.join("page.txt").exists());
}

#[test]
fn the_question_names_the_tool_with_its_path() {
    let (server, outside) = answering(json!({"action": "accept", "content": {}}));
    save(&server, &outside.join("a.txt"));
    assert_has!(questions(&server)[0]["message"].as_str().unwrap(), "take_snapshot", "outside/a.txt");
}

#[test]
fn consent_is_for_the_one_path() {
    let (server, outside) = answering(json!({"action": "accept", "content": {}}));
    for name in ["a.txt", "a.txt", "b.txt"] {
        assert!(!save(&server, &outside.join(name)).is_error);
    }
    assert_eq!(questions(&server).len(), 2);
}

#[test]
fn consent_may_be_for_the_whole_folder() {
    let (server, outside) = answering(json!({"action": "accept", "content": {"wholeFolder": true}}));
    for name in ["a.txt", "b.txt"] {
        assert!(!save(&server, &outside.join(name)).is_error);
    }
    assert_eq!(questions(&server).len(), 1);
}

#[test]
fn a_question_that_is_dismissed_allows_nothing() {
    let (server, outside) = answering(json!({"action": "cancel"}));
    assert_has!(save(&server, &outside.join("a.txt")).text, "Access denied");
    assert!(!outside.join("a.txt").exists());
}

#[test]
fn a_path_within_reach_needs_no_question() {
    let (server, _) = answering(json!({"action": "decline"}));
    assert!(!save(&server, &server.temp().join("a.txt")).is_error);
    assert!(questions(&server).is_empty());
}

#[test]
fn the_path_of_a_step_is_asked_about() {
    let (server, outside) = answering(json!({"action": "accept", "content": {}}));
    server.ok(
        "run_steps",
        json!({"steps": [{"tool": "take_snapshot", "arguments": {"filePath": outside.join("a.txt")}}]}),
    );
    assert!(outside.join("a.txt").exists());
}

#[test]
fn consent_to_save_does_not_open_a_file_with_another_extension() {
    let (server, outside) = answering(json!({"action": "accept", "content": {}}));
    assert_has!(save(&server, &outside.join("report")).text, "report.txt");
    server.call("evaluate_script", json!({"sourcePath": outside.join("report.env")}));
    assert_eq!(questions(&server).len(), 2);
}
