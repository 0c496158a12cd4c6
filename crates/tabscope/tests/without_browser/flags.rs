use crate::support::*;

#[test]
fn a_switch_has_many_spellings() {
    let lists_network = |flags: &[&str]| Server::bare(flags).tool_names().contains(&"list_network_requests".to_owned());
    let off: [&[&str]; 5] = [
        &["--no-category-network"],
        &["--no-categoryNetwork"],
        &["--categoryNetwork=false"],
        &["--category-network", "false", "--headless"],
        &["--categoryNetwork", "--no-category-network"],
    ];
    for flags in off {
        assert!(!lists_network(flags), "{flags:?}");
    }
    let on: [&[&str]; 3] = [&[], &["--category-network", "true"], &["--no-category-network", "--categoryNetwork"]];
    for flags in on {
        assert!(lists_network(flags), "{flags:?}");
    }
}

#[test]
fn values_lists_and_aliases_reach_the_options() {
    let home = Home::new();
    let flags =
        ["--chrome-arg", "--mute-audio", "--chromeArg=--lang=de", "--workspace", "a", "~/b", "-e", "bin/chrome"];
    let status = home.run(&[&["start"], &flags[..]].concat()).ok();
    home.run(&["stop"]).ok();
    assert_has!(
        status,
        r#""--chromeArg=--mute-audio","--chromeArg=--lang=de""#,
        format!("--filesystemRoot={}", home.work().join("a").display()),
        format!("--filesystemRoot={}", home.path().join("b").display()),
        format!("--executablePath={}", home.work().join("bin/chrome").display()),
    );
}

#[test]
fn mistakes_name_their_fix() {
    let home = Home::new();
    let refusal = |flags: &[&str]| home.run(flags).fails(2);
    assert_has!(refusal(&["--headles"]), "--headless");
    assert_has!(refusal(&["--user-data-dri=x"]), "--userDataDir");
    assert_has!(refusal(&["--no-headles"]), "headless");
    assert_has!(refusal(&["--isolated", "--userDataDir=x"]), "isolated", "userDataDir");
    assert_has!(refusal(&["--channel=nightly"]), "canary");
    assert_has!(refusal(&["--screenshotQuality=high"]), "screenshotQuality", "number");
    assert_has!(refusal(&["--logFile", "--headless"]), "--logFile", "value");
    assert_has!(refusal(&["--watchConfig"]), "--config");
}

#[test]
fn a_pattern_that_would_guard_nothing_is_refused() {
    let home = Home::new();
    let refusal = |arguments: &[&str]| String::from_utf8(home.command(BINARY).args(arguments).output().unwrap().stderr);
    assert_has!(refusal(&["--blockedUrlPattern=localhost:3000"]).unwrap(), "it has no scheme");
    let config = home.work().join("config.json");
    std::fs::write(&config, r#"{"allowedUrlPattern": []}"#).unwrap();
    assert_has!(refusal(&["--config", config.to_str().unwrap()]).unwrap(), "is an empty list");
}

#[test]
fn a_connection_that_cannot_manage_apps_is_refused_at_start() {
    let unused = Site::start();
    let refused = Home::new().run(&["--categoryPwa", "--browserUrl", &unused.url("")]);
    assert_ne!(refused.code, Some(0));
    assert_has!(refused.stderr, "--categoryPwa cannot work", "Leave out --browserUrl");
}
