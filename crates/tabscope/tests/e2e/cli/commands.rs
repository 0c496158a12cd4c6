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
fn doctor_names_the_browser_or_the_fix() {
    let home = Home::new();
    let without_display = |flag: &str| {
        let mut command = home.command(BINARY);
        Run::from(command.args(["doctor", flag]).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap())
            .ok()
    };
    let report = without_display("--isolated");
    assert_has!(report, "Browser: /", "It starts and answers: ", "Chrom");
    assert_has!(report, if cfg!(target_os = "linux") { "no display" } else { "tried headless" });
    assert_lacks!(without_display("--headless"), "display", "window");
    assert_has!(home.run(&["doctor", "-e", "/no/such/browser"]).fails(1), "/no/such/browser", "--executablePath");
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

#[cfg(unix)]
#[test]
fn the_demo_finds_its_fault() {
    let run = Home::new().command(repository().join("scripts/demo")).arg(BINARY).output().unwrap();
    assert_has!(Run::from(run).ok(), "TypeError", "discountFor", "cart.js:8", r#"code = "spring10""#);
}
