use crate::support::*;

const CLEAN: &str = "{\n  \"categoryNetwork\": false,\n  \"memoryDebugging\": true\n}\n";

fn tools(home: &Home, flags: &[&str]) -> Vec<String> {
    Server::builder().bare().home(home).flags(flags).start().tool_names()
}

#[test]
fn files_as_editors_save_them_give_the_clean_result() {
    let home = Home::new();
    let expected = tools(&home, &["--no-category-network", "--memoryDebugging"]);
    assert_ne!(expected, tools(&home, &[]));
    let utf16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let annotated =
        "// ours\n{\"$schema\": \"x\", \"category-network\": false, /* heap */ \"memory_debugging\": true,}";
    let forms: [Vec<u8>; 5] =
        [CLEAN.into(), format!("\u{feff}{CLEAN}").into(), CLEAN.replace('\n', "\r\n").into(), utf16, annotated.into()];
    for (number, form) in forms.iter().enumerate() {
        home.write("config.json", form);
        assert_eq!(tools(&home, &["--config", "config.json"]), expected, "form {number}");
    }
}

#[test]
fn a_file_that_cannot_be_used_names_the_cause() {
    let home = Home::new();
    let cases: [(&[u8], &str); 9] = [
        (br#"{"headles": true}"#, "headless"),
        (br#"{"headless": "sometimes"}"#, "headless"),
        (br#"{"headless": true, "headless": false}"#, "twice"),
        (br#"{"userDataDir": "C:\Users\ada"}"#, "backslash"),
        ("{“headless”: true}".as_bytes(), "curly quotes"),
        (b"{\"userDataDir\": \"caf\xe9\"}", "UTF-8"),
        (b"{\n\"headless\": true\n\"slim\": true}", "line 3"),
        (b"[]", "an object of options"),
        (b"", "empty"),
    ];
    for (content, cause) in cases {
        home.write("config.json", content);
        assert_has!(home.run(&["--config=config.json"]).fails(2), "config.json", cause);
    }
    assert_has!(home.run(&["--config=absent.json"]).fails(2), "absent.json");
    home.write("config.json", vec![b' '; 9 << 20]);
    assert_has!(home.run(&["--config=config.json"]).fails(2), "8 MiB");
}

#[test]
fn flags_win_and_paths_follow_the_file() {
    let home = Home::new();
    home.write("team/config.json", r#"{"headless": false, "isolated": true, "filesystemRoot": ["out"]}"#);
    let status = home.run(&["start", "--config=team/config.json", "--headless", "--userDataDir=profile"]).ok();
    home.run(&["stop"]).ok();
    assert_has!(status, r#""--headless""#, "--userDataDir", home.work().join("team/out").to_str().unwrap());
    assert_lacks!(status, "--isolated");

    for (kept, added) in [("allowedUrlPattern", "--blockedUrlPattern"), ("blockedUrlPattern", "--allowedUrlPattern")] {
        home.write("guards.json", format!(r#"{{"{kept}": ["http://one.test/*"]}}"#));
        assert_has!(
            home.run(&["--config=guards.json", added, "http://two.test/*"]).fails(2),
            kept,
            added,
            "guards.json"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_users_file_is_found_and_never_one_in_the_working_directory() {
    let home = Home::new();
    let usual = tools(&home, &[]);
    for planted in ["config.json", "tabscope.json", "tabscope/config.json"] {
        home.write(planted, CLEAN);
    }
    assert_eq!(tools(&home, &[]), usual);
    home.write("../home/.config/tabscope/config.json", CLEAN);
    assert!(!tools(&home, &[]).contains(&"list_network_requests".to_owned()));

    let file = home.path().join(".config/tabscope/config.json");
    std::fs::remove_file(&file).unwrap();
    symlink("moved.json", file).unwrap();
    assert_has!(home.run(&[]).fails(2), "config.json leads nowhere");
}

#[test]
fn a_watched_file_changes_the_tools_and_a_broken_one_changes_nothing() {
    let home = Home::new();
    home.write("config.json", "{}");
    let server = Server::builder().home(&home).flags(&["--config=config.json", "--watchConfig"]).start();
    assert_eq!(server.info["capabilities"]["tools"]["listChanged"], true);
    let lists_network = || server.tool_names().contains(&"list_network_requests".to_owned());
    assert!(lists_network());

    // Saved as editors do, by replacing the file.
    let saved = home.write("config.json.new", r#"{"categoryNetwork": false, "logFile": "later.log"}"#);
    std::fs::rename(saved, home.work().join("config.json")).unwrap();
    eventually("the notification", || !server.notifications("notifications/tools/list_changed").is_empty());
    assert!(!lists_network());
    assert_has!(server.err("list_network_requests", serde_json::json!({})), "categoryNetwork");
    assert_has!(server.stderr(), "after a restart: logFile");

    home.write("config.json", r#"{"categoryNetwork": tru"#);
    eventually("the warning", || server.stderr().contains("The earlier options stay in force"));
    assert!(!lists_network());
    home.write("config.json", "{}");
    eventually("the tools to return", lists_network);
}
