use std::fs;

use serde_json::json;

use crate::support::*;

const SIGN_IN: &str = "<title>Sign in</title><form action=/home method=post>
    <input name=user aria-label=User><input name=password type=password aria-label=Password><button>Sign in</button></form>";

#[cfg(unix)]
#[test]
fn a_script_signs_in_checks_the_console_saves_a_screenshot_and_stops_at_a_bad_uid() {
    let site = Site::start();
    site.route("/home", |_| Response::html("<h1>Welcome, Ada</h1><script>console.warn('quota low')</script>"));
    let script = r#"
        set -e
        tabscope() { "$BINARY" "$@"; }
        tabscope new_page "$APP"
        user=$(tabscope take_snapshot | sed -n 's/.*uid=\([^ ]*\) textbox "User".*/\1/p')
        tabscope fill "$user" ada
        echo 'open sesame' | tabscope fill 'textbox "Password"' -
        tabscope click 'button "Sign in"'
        tabscope wait_for Welcome Failed
        tabscope list_console_messages --types warn error | grep 'quota low'
        mkdir shots && cd shots
        tabscope take_screenshot --file-path home.png
        tabscope click nope
        echo 'not reached'
    "#;
    let shell = Shell::new();
    let mut command = shell.command("sh");
    command.args(["-c", script]).env("BINARY", BINARY).env("APP", site.page("/", SIGN_IN));
    let run = Run::from(command.output().unwrap());

    assert_lacks!(run.stdout, "not reached", "nope");
    assert_has!(run.fails(1), r#"Element uid "nope" not found"#);
    assert_eq!(
        site.requests().iter().find(|request| request.path == "/home").unwrap().text(),
        "user=ada&password=open+sesame"
    );
    assert!(fs::read(shell.work().join("shots/home.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn arguments_follow_the_schema_and_json_keeps_one_shape() {
    let site = Site::start();
    let shell = Shell::with_daemon(&[]);
    let opened = shell.run(&["--output-format", "json", "new_page", &site.page("/", SIGN_IN)]).json();
    assert_eq!(
        (&opened["isError"], &opened["images"], &opened["pages"][1]["id"]),
        (&json!(false), &json!([]), &json!(2))
    );
    let values = || shell.run(&["evaluate_script", "() => [...document.forms[0]].map(field => field.value)"]).ok();

    shell.run(&["fill", "2", "textbox \"User\"", "-7"]).ok();
    shell.run(&["fill", "--include-snapshot", "textbox \"Password\"", "2"]).ok();
    assert_has!(values(), r#"["-7","2",""]"#);
    shell.run(&["fill", "textbox \"User\"", "--", "-"]).ok();
    shell.run(&["fill", "textbox \"Password\"", "--value=-"]).ok();
    assert_has!(values(), r#"["-","-",""]"#);
    let fields = json!([{"uid": "textbox \"User\"", "value": "東京"}, {"uid": "textbox \"Password\"", "value": "a b"}]);
    shell.run_with_input(&["fill_form", "-"], &format!("\u{feff}{fields:#}\r\n")).ok();
    assert_has!(values(), r#"["東京","a b",""]"#);
    shell.run(&["navigate_page", &site.page("/next", "")]).ok();
    assert_has!(shell.run(&["navigate_page", "2", "--type=reload"]).ok(), "reloaded", "/next");
    shell.run(&["resize_page", "640", "480"]).ok();
    assert_has!(shell.run(&["evaluate_script", "() => innerWidth", "--page-id=2"]).ok(), "640");

    // An optional category needs no flag here.
    shell.run(&["click_at", "5", "5"]).ok();
    shell.write("extension/manifest.json", r#"{"manifest_version": 3, "name": "Relative", "version": "1"}"#);
    shell.run(&["install_extension", "extension"]).ok();
    assert_has!(shell.run(&["list_extensions"]).ok(), "Relative");

    let shot = shell.run(&["take_screenshot", "--format", "jpeg", "--output-format=json"]).json();
    let file = shot["images"][0]["filePath"].as_str().unwrap();
    assert!(fs::read(file).unwrap().starts_with(b"\xff\xd8"));
    assert_has!(shot["text"].as_str().unwrap(), format!("Saved to {file}."));

    let outside = shell.path().join("outside.txt");
    shell.run(&["take_snapshot", "--filePath", outside.to_str().unwrap()]).fails(1);
    assert!(!outside.exists());

    for (words, code, cause) in [(["click", "nope"], 1, "not found"), (["click", "--dbl"], 2, "--dblClick")] {
        let run = shell.run(&[&words[..], &["--output-format=json"]].concat());
        let printed = run.json();
        assert_eq!((&printed["isError"], &printed["images"]), (&json!(true), &json!([])));
        assert_has!(printed["text"].as_str().unwrap(), cause);
        assert_has!(printed["errorMessage"].as_str().unwrap(), cause);
        assert_has!(run.fails(code), cause);
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_command_frees_its_page() {
    let site = Site::start();
    let shell = Shell::with_daemon(&[]);
    shell.run(&["new_page", &site.page("/", "<p>Idle")]).ok();
    let spin = "() => { navigator.sendBeacon('/began'); for (;;); }";
    let mut stuck = shell.command(BINARY).args(["evaluate_script", spin]).spawn().unwrap();
    eventually("the script to begin", || site.hits("/began") == 1);
    signal(stuck.id(), "INT");
    stuck.wait().unwrap();
    assert_has!(shell.run(&["evaluate_script", "() => 6 * 7"]).ok(), "42");
}

#[cfg(target_os = "linux")]
#[test]
fn long_work_shows_progress_on_a_terminal_alone() {
    let site = Site::start();
    let shell = Shell::with_daemon(&[]);
    shell.run(&["new_page", &site.page("/", "<p>Idle")]).ok();
    let wait = |program: &str, words: &[&str]| {
        let mut command = shell.command(program);
        command
            .args(words)
            .env("TERM", "xterm")
            .stdin(std::process::Stdio::null())
            .stdout(std::process::Stdio::piped())
            .stderr(std::process::Stdio::piped());
        command.spawn().unwrap()
    };
    let piped = wait(BINARY, &["wait_for", "Ready", "--timeout=100000"]);
    // script(1) gives the command a terminal, and records what is drawn on it.
    let on_terminal = wait("script", &["-qefc", &format!("'{BINARY}' wait_for Ready --timeout=100000"), "screen.txt"]);
    let screen = || fs::read_to_string(shell.work().join("screen.txt")).unwrap_or_default();
    eventually("the progress bar", || screen().contains("Still working"));
    shell.run(&["evaluate_script", "() => document.body.append('Ready')"]).ok();
    Run::from(on_terminal.wait_with_output().unwrap()).ok();
    assert_eq!(Run::from(piped.wait_with_output().unwrap()).stderr, "");
}
