use serde_json::json;

use crate::support::*;

#[test]
fn help_is_short_and_covers_every_tool() {
    let home = Home::new();
    let overview = home.run(&["--help"]).ok();
    assert!(overview.lines().count() <= 90 && overview.lines().all(|line| line.len() <= 100), "{overview}");
    assert_has!(overview, "doctor", "--browserUrl");
    let scripts = ["bash", "zsh", "fish", "powershell"].map(|shell| home.run(&["completions", shell]).ok());
    for tool in tabscope_tools::catalogue().iter().filter(|tool| !matches!(tool.enabled_by, Some("slim" | "guide"))) {
        assert_has!(overview, tool.name);
        assert!(scripts.iter().all(|script| script.contains(tool.name)), "{}", tool.name);
    }
    assert_has!(home.run(&["drag", "--help"]).ok(), "tabscope drag [pageId] <from_uid> [to_uid]", "--includeSnapshot");
    assert_has!(home.run(&["help", "options"]).ok(), "--logFile", "Append a detailed log");
    assert_has!(home.run(&["serve", "--help"]).ok(), "--maxClients");
    assert_eq!(home.run(&["--version"]).ok(), concat!("tabscope ", env!("CARGO_PKG_VERSION"), "\n"));

    let complete = "source ./complete.bash; COMP_WORDS=(tabscope click --dbl); COMP_CWORD=2; _tabscope tabscope --dbl click; echo $COMPREPLY";
    home.write("complete.bash", &scripts[0]);
    assert_has!(Run::from(home.command("bash").args(["-c", complete]).output().unwrap()).ok(), "--dblClick");
}

#[test]
fn config_prints_a_snippet_that_starts_the_server() {
    let home = Home::new();
    for (client, key, file) in [
        ("claude-code", "mcpServers", ".mcp.json"),
        ("Cursor", "mcpServers", ".cursor"),
        ("vscode", "servers", ".vscode"),
        ("gemini-cli", "mcpServers", ".gemini"),
    ] {
        let run = home.run(&["config", client, "--slim", "--viewport", "800x600"]);
        assert_has!(run.stderr, file);
        let entry = &run.json()[key]["tabscope"];
        assert_eq!(entry["args"], json!(["--slim", "--viewport", "800x600"]));
        assert!(home.command(entry["command"].as_str().unwrap()).arg("--version").output().unwrap().status.success());
    }
    for words in [["--slim", "--output-format", "json"], ["--output-format", "json", "--slim"]] {
        let printed = home.run(&[&["config", "cursor"], &words[..]].concat()).json();
        assert_eq!((&printed["isError"], &printed["args"]), (&json!(false), &json!(["--slim"])));
    }
    assert_has!(home.run(&["config", "emacs"]).fails(2), "cursor");
    assert_has!(home.run(&["config", "cursor", "--headles"]).fails(2), "--headless");
}

#[test]
fn a_snippets_paths_hold_in_any_folder() {
    let home = Home::new();
    let log = home.work().join("a.log").display().to_string();
    let printed = home.run(&["config", "cursor", "--logFile", "a.log", "--filesystemRoot=a.log"]).json();
    assert_eq!(printed["mcpServers"]["tabscope"]["args"], json!(["--logFile", log, format!("--filesystemRoot={log}")]));
}

#[cfg(target_os = "linux")]
#[test]
fn codex_is_told_the_project_and_to_pass_the_display_on() {
    let home = Home::new();
    let root = format!("args = [\"--filesystemRoot={}\"]", home.work().display());
    assert_has!(home.run(&["config", "codex"]).ok(), "[mcp_servers.tabscope]\n", root, "env_vars = [\"DISPLAY\"");
}

#[test]
fn the_home_folder_is_not_made_codexs_project() {
    let home = Home::new();
    let run = Run::from(home.command(BINARY).args(["config", "codex"]).current_dir(home.path()).output().unwrap());
    assert_has!(run.stdout, "args = []");
    assert_has!(run.stderr, "Run this in your project's folder");
}

#[test]
fn usage_errors_exit_with_2_and_start_no_daemon() {
    let shell = Shell::new();
    let refusal = |words: &[&str]| shell.run(words).fails(2);
    assert_has!(refusal(&["clik", "1_2"]), "Did you mean click?");
    assert_has!(refusal(&["fill", "1_2"]), "<value> is missing", "tabscope fill [pageId] <uid> <value>");
    assert_has!(refusal(&["fill", "1_2", "two", "words"]), "\"words\"", "Quote");
    assert_has!(refusal(&["resize_page", "wide", "480"]), "width", "number");
    assert_has!(refusal(&["handle_dialog", "maybe"]), "accept", "dismiss");
    assert_has!(refusal(&["fill_form", "[{"]), "elements", "JSON");
    assert_has!(refusal(&["fill", "-", "-"]), "Only one");
    assert_has!(refusal(&["fill", "1_2", "-hunter22"]), "after a --");
    assert_has!(refusal(&["start", "-headless"]), "Options start with --");
    assert_has!(shell.run(&["fill", "-h"]).ok(), "Usage");
    assert_has!(refusal(&["new_page", "about:blank", "--headless"]), "`tabscope start --headless`");
    assert_has!(refusal(&["console"]), "_console_");
    assert_has!(refusal(&["list_pages", "--instance", "../up"]), "letters");
    assert_eq!(shell.daemon_pid("default"), None);
}

#[test]
fn installing_says_what_is_missing() {
    let home = Home::new();
    let install = |name: &str, value: &str| {
        let mut command = home.command(BINARY);
        command.args(["install", "lighthouse"]).env("npm_config_cache", home.temp()).env(name, value);
        Run::from(command.output().unwrap()).fails(1)
    };
    assert_has!(install("PATH", ""), "needs Node.js", "Nothing else");
    let empty_registry = Site::start();
    assert_has!(install("npm_config_registry", &empty_registry.url("/")), "npm could not install", "404");
}
