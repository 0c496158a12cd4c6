use serde_json::json;

use super::*;

/// The processes whose command line holds this text.
fn processes(text: &str) -> Vec<(u32, String)> {
    let listing = std::process::Command::new("ps").args(["-eww", "-o", "pid=,args="]).output().unwrap().stdout;
    let listing = String::from_utf8_lossy(&listing).into_owned();
    let parse = |line: &str| line.trim().split_once(' ').map(|(pid, args)| (pid.parse().unwrap(), args.to_owned()));
    listing.lines().filter(|line| line.contains(text)).filter_map(parse).collect()
}

/// The processes of the browser that this server launched: they name its private temporary folder.
fn browser_of(server: &Server) -> Vec<(u32, String)> {
    processes(&format!("--user-data-dir={}", server.temp().display()))
}

#[test]
fn a_browser_that_exits_is_quoted_with_the_fix() {
    let home = Home::new();
    for (said, fix) in [
        ("error while loading shared libraries: libnss3.so", "Install the package"),
        ("No usable sandbox! If you are running on Ubuntu with AppArmor", "user namespaces"),
        ("Missing X server or $DISPLAY", "--headless"),
    ] {
        let browser = home.script("browser", &format!("echo '{said}' >&2; exit 1"));
        let server =
            Server::builder().bare().home(&home).flags(&["--isolated", "-e", browser.to_str().unwrap()]).start();
        assert_has!(server.err("list_pages", json!({})), said, fix);
    }
    assert_has!(
        Server::bare(&["-e", "/no/such/chrome"]).err("list_pages", json!({})),
        "/no/such/chrome",
        "--executablePath"
    );
    assert_has!(Server::bare(&["--channel=canary"]).err("list_pages", json!({})), "canary channel");
}

#[cfg(target_os = "linux")]
#[test]
fn a_packaged_chromium_is_found_and_a_windows_one_is_passed_over() {
    let google_chrome = "/opt/google/chrome/chrome";
    if std::path::Path::new(google_chrome).exists() {
        // It cannot be hidden, and comes before any Chromium.
        return assert_has!(Home::new().run(&["doctor"]).ok(), google_chrome);
    }
    let reports =
        "echo \"ran $0 $*\" | tr ' ' '\\n' | /bin/grep -E 'ran|/|proxy|mute|sync|features' | tr '\\n' ' ' >&2; exit 1";
    let reports = format!("PATH=/usr/bin:/bin; {reports}");
    let home = Home::new();
    home.script("chrome.exe", &reports);
    let flatpak = home.path().join(".local/share/flatpak/exports/bin/org.chromium.Chromium");
    std::fs::create_dir_all(flatpak.parent().unwrap()).unwrap();
    std::fs::rename(home.script("flatpak", &reports), &flatpak).unwrap();
    let start = |flags: &[&str]| {
        let builder = Server::builder()
            .bare()
            .home(&home)
            .env("PATH", home.work())
            .env("XDG_DATA_HOME", home.path().join(".local/share"));
        builder.flags(flags).start().err("list_pages", json!({}))
    };
    assert_has!(start(&[]), "org.chromium.Chromium", ".cache/chrome-devtools-mcp/chrome-profile", "--disable-sync");

    home.script("chromium-browser", &reports);
    let flags = ["--proxyServer=127.0.0.1:9", "--chromeArg=--mute-audio", "--ignoreDefaultChromeArg=--disable-sync"];
    let error = start(&flags);
    assert_has!(error, "chromium-browser", "--proxy-server=127.0.0.1:9", "--mute-audio");
    assert_lacks!(error, "--disable-sync", "chrome.exe");
}

#[test]
fn nothing_outlives_the_server_however_it_ends() {
    for ending in ["input", "TERM", "KILL"] {
        let tab = Tab::with("<p>Open");
        assert!(!browser_of(&tab).is_empty());
        if ending == "input" {
            assert!(tab.close().success())
        } else {
            signal(tab.pid(), ending)
        }
        let has_profile = || {
            std::fs::read_dir(tab.temp())
                .unwrap()
                .flatten()
                .any(|it| it.file_name().to_string_lossy().contains("profile"))
        };
        eventually(ending, || browser_of(&tab).is_empty() && !has_profile());
    }
}

#[test]
fn a_crashed_page_and_a_dead_browser_are_named_and_recover() {
    let tab = Tab::with("<p>Content");
    browser_of(&tab)
        .iter()
        .filter(|(_, args)| args.contains("--type=renderer"))
        .for_each(|(pid, _)| signal(*pid, "KILL"));
    eventually("the crash", || tab.ok("list_pages", json!({})).contains("[crashed]"));
    assert_has!(tab.err("take_snapshot", json!({})), "The page crashed", "reload");
    tab.ok("navigate_page", json!({"type": "reload"}));
    assert_has!(tab.snapshot(), "Content");

    let waiting = tab.begin("wait_for", json!({"text": ["never"], "timeout": 60_000}));
    tab.js("1");
    browser_of(&tab).iter().filter(|(_, args)| !args.contains("--type=")).for_each(|(pid, _)| signal(*pid, "KILL"));
    assert_has!(waiting.wait().text, "exited or disconnected");
    assert_has!(
        tab.err("take_snapshot", json!({"pageId": 1})),
        "restarted",
        "No page found with id 1",
        "2: about:blank"
    );
    assert_eq!(tab.open(tab.site.url("/")), 3);
}

#[test]
fn the_default_profile_keeps_a_sign_in_and_is_never_shared() {
    let (home, site) = (Home::new(), Site::start());
    site.route("/in", |_| Response::html("in").header("Set-Cookie", "user=ada; Max-Age=9999"));
    let start = |flags: &[&str]| Server::builder().home(&home).flags(&["--isolated=false"]).flags(flags).start();
    let first = start(&[]);
    first.open(site.url("/in"));
    let second = start(&[]);
    assert_has!(second.ok("list_pages", json!({})), "temporary one");
    let profile = home.path().join(".cache/chrome-devtools-mcp/chrome-profile");
    assert_has!(start(&["--userDataDir", profile.to_str().unwrap()]).err("list_pages", json!({})), "in use");
    first.close();

    // Another client of the profile, with the keys that chrome-devtools-mcp uses, reads the cookie too.
    let output = home
        .command(Chrome::executable())
        .args([
            "--headless",
            "--no-sandbox",
            "--disable-background-networking",
            "--password-store=basic",
            "--use-mock-keychain",
            "--dump-dom",
        ])
        .arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        .args([
            format!("--user-data-dir={}", profile.display()),
            site.page("/who", "<script>document.write(document.cookie)</script>"),
        ])
        .output();
    assert_has!(String::from_utf8_lossy(&output.unwrap().stdout), "user=ada");
    let again = start(&[]);
    assert_eq!(again.eval(again.open(site.url("/who")), "() => document.cookie"), "user=ada");
}
