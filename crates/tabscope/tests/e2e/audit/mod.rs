//! Lighthouse audits.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::*;

const FLAWED: &str = r#"<!doctype html><title>Shop</title><meta name="viewport" content="width=device-width">
    <h1>Shop</h1><button id="nameless" data-token="swordfish" onclick="window.clicked = true"></button>
    <input type="password" value="hunter2-secret"><div id="host"></div>
    <script>
      host.attachShadow({mode: 'open'}).innerHTML = '<img id="bare" src="/logo.svg">';
      console.error('the cart is broken, password: "swordfish"');
    </script>"#;

/// One installation serves all tests, and later runs.
pub fn cache() -> PathBuf {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
    let mut install = std::process::Command::new(BINARY);
    let said = Run::from(install.args(["install", "lighthouse"]).env("XDG_CACHE_HOME", &cache).output().unwrap()).ok();
    assert_has!(said, "lighthouse-");
    cache
}

fn start(flags: &[&str]) -> Server {
    Server::builder().flags(flags).env("XDG_CACHE_HOME", cache()).start()
}

/// The uid of the first node listed for a failed audit.
#[track_caller]
fn failing_uid(text: &str, audit: &str) -> String {
    let mut lines = text.lines().skip_while(|line| !line.starts_with(&format!("- {audit} [")));
    let node = lines.nth(3).and_then(|line| line.strip_prefix("  - uid=")?.split(' ').next());
    node.unwrap_or_else(|| panic!("no uid for {audit} in:\n{text}")).to_owned()
}

const SETUP: &str = "() => [innerWidth, navigator.userAgent, matchMedia('(prefers-color-scheme: dark)').matches]";

#[test]
fn a_navigation_audit_sees_the_page_signed_in_and_names_its_faults_by_uid() {
    let site = Site::start();
    site.route("/robots.txt", |_| Response::text("Nonsense: here"));
    site.route("/logo.svg", |_| Response::bytes("image/svg+xml", r#"<svg xmlns="http://www.w3.org/2000/svg"/>"#));
    let sign_in = site.route("/sign-in", |_| Response::redirect("/shop").header("Set-Cookie", "user=ann"));
    site.route("/shop", |request| match request.header("cookie") {
        Some("user=ann") => Response::html(FLAWED),
        _ => Response::empty(403),
    });
    let server = start(&["--experimentalStructuredContent"]);
    let page = server.open(sign_in);
    server.eval(page, "() => localStorage.cart = 'three items'");
    server.ok("emulate", json!({"pageId": page, "viewport": "700x500", "colorScheme": "dark", "userAgent": "Mine"}));
    let folder = server.temp().join("audit");

    let call = server.begin("lighthouse_audit", json!({"device": "mobile", "outputDirPath": folder}));
    eventually("progress", || !call.progress().is_empty());
    let Reply { text, structured, is_error, .. } = call.wait();
    assert!(!is_error, "{text}");
    assert_has!(text, "Mode: navigation", "Device: mobile", "(accessibility)", "(best-practices)", "(seo)");
    assert_has!(text, "(agentic-browsing)", "- errors-in-console [best-practices]", "the cart is broken", "- label [");
    assert_has!(text, "- robots-txt [seo]", "Nonsense: here");
    assert_lacks!(format!("{text}{structured}"), "hunter2", "swordfish", "could not run");
    assert_eq!(structured["lighthouseResult"]["summary"]["url"], site.url("/shop"));
    let is_from_phone = |request: &Request| request.header("user-agent").unwrap().contains("Android");
    assert!(site.requests().iter().any(|request| request.path == "/shop" && is_from_phone(request)));

    let image = json!({"function": "image => image.id", "args": [failing_uid(&text, "image-alt")]});
    assert_has!(server.ok("evaluate_script", image), "\"bare\"");
    server.ok("click", json!({"uid": failing_uid(&text, "button-name")}));
    assert_eq!(server.eval(page, "() => [window.clicked, localStorage.cart]"), json!([true, "three items"]));
    assert_eq!(server.eval(page, SETUP), json!([700, "Mine", true]));

    let report: Value = serde_json::from_slice(&fs::read(folder.join("report.json")).unwrap()).unwrap();
    assert_eq!(report["audits"]["button-name"]["score"], 0);
    let html = fs::read_to_string(folder.join("report.html")).unwrap();
    assert!(html.contains("__LIGHTHOUSE_JSON__") && !html.contains("hunter2"));
}

#[test]
fn a_snapshot_audit_takes_the_page_as_it_is_and_unsaved_work_is_not_left() {
    let site = Site::start();
    let url = site.page(
        "/",
        r#"<!doctype html><html lang="en"><title>Draft</title><meta name="viewport" content="width=device-width">
        <style>a { display: none } @media (width < 500px) { a { display: block; height: 40px } }</style>
        <a href="/" id="narrow"></a>
        <button onclick="document.body.append(document.createElement('select'))">More</button>
        <script>onbeforeunload = event => event.preventDefault()</script>"#,
    );
    let server = start(&[]);
    assert_has!(server.err("lighthouse_audit", json!({})), "only http and https", "snapshot");
    let page = server.open(url);
    server.ok("click", json!({"uid": "button \"More\""}));
    let before = server.eval(page, SETUP);
    let outside = json!({"outputDirPath": server.home().path()});
    assert_has!(server.err("lighthouse_audit", outside), "Access denied");
    server.ok("performance_start_trace", json!({"reload": false, "autoStop": false}));
    assert_has!(server.err("lighthouse_audit", json!({})), "Call performance_stop_trace");
    server.ok("performance_stop_trace", json!({}));
    assert_has!(server.err("lighthouse_audit", json!({})), "asked to stay", "snapshot");

    let text = server.ok("lighthouse_audit", json!({"mode": "snapshot"}));
    assert_has!(text, "Mode: snapshot", "Device: desktop", "- select-name [", "report.html");
    assert_lacks!(text, "link-name");
    let text = server.ok("lighthouse_audit", json!({"mode": "snapshot", "device": "mobile"}));
    let link = json!({"function": "link => link.id", "args": [failing_uid(&text, "link-name")]});
    assert_has!(server.ok("evaluate_script", link), "\"narrow\"");
    assert_eq!(site.hits("/"), 1);
    eventually("the page's own size", || server.eval(page, SETUP) == before);
}

#[test]
fn cancelling_ends_lighthouse_and_restores_the_page() {
    let (site, gate) = (Site::start(), Gate::new());
    let held = gate.clone();
    site.route("/slow.svg", move |_| Response::empty(404).held_until(&held));
    let html = "<h1>Slow</h1><script>if (innerWidth != 640) document.write('<img src=/slow.svg>')</script>";
    let server = start(&["--viewport=640x480"]);
    let page = server.open(site.page("/", html));
    let before = server.eval(page, SETUP);
    let runners = || {
        let listed =
            Run::from(std::process::Command::new("ps").args(["-A", "-o", "ppid=,args="]).output().unwrap()).ok();
        let is_own = |line: &&str| line.trim_start().starts_with(&format!("{} ", server.pid()));
        listed.lines().filter(is_own).filter(|line| line.contains("main.mjs")).count()
    };

    let call = server.begin("lighthouse_audit", json!({"device": "mobile"}));
    eventually("the page to load as on a phone", || site.hits("/slow.svg") > 0);
    assert_eq!(runners(), 1);
    call.cancel();
    eventually("Lighthouse to end", || runners() == 0);
    gate.open();
    eventually("the page's own emulation", || server.eval(page, SETUP) == before);
    assert_has!(server.ok("take_snapshot", json!({})), "heading \"Slow\"");
}

#[test]
fn url_guards_hold_for_what_lighthouse_and_the_page_load() {
    let (site, forbidden) = (Site::start(), Site::start());
    let elsewhere = forbidden.url("/moved");
    site.route("/llms.txt", move |_| Response::redirect(&elsewhere));
    site.route("/robots.txt", |_| Response::text("Nonsense: here"));
    site.page("/inner", "<h2>Inner</h2><script>new Worker('data:text/javascript,')</script>");
    let html = format!(
        r#"<h1>Guarded</h1><img src="{}"><iframe src="{}"></iframe><script>
        const knock = () => new Promise(done => new WebSocket('ws://127.0.0.1:{}/socket').onclose = done);
        (async () => {{ for (let i = 0; i < 40; i++) await knock().then(() => new Promise(go => setTimeout(go, 200))) }})();
        //# sourceMappingURL={}
        </script>"#,
        forbidden.url("/image"),
        site.cross_site_url("/inner"),
        forbidden.port(),
        forbidden.url("/map"),
    );
    let blocked = format!("--blockedUrlPattern=http://127.0.0.1:{}/*", forbidden.port());
    let server = start(&[&blocked]);
    let page = server.open(site.page("/", html));
    assert_has!(server.ok("lighthouse_audit", json!({})), "- frame-title [accessibility]", "Nonsense: here");
    server.eval(page, "() => knock().then(() => {})");
    assert_eq!(site.hits("/llms.txt"), 1);
    assert_eq!(forbidden.requests().iter().map(|request| &request.path).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn an_http_clients_audit_holds_nothing_of_another_client() {
    let site = Site::start();
    let flag = format!("--chromeArg={LOOPBACK_ONLY}");
    let server = Http::with_env(Home::new(), &[&flag], &[("XDG_CACHE_HOME", cache().as_os_str())]);
    let (mine, theirs) = (server.join(), server.join());
    let chatter = "<script>setInterval(() => { console.error('their-secret'); fetch('/their-secret') }, 500)</script>";
    theirs.ok("navigate_page", json!({"url": site.page("/their-secret", chatter)}));
    site.page("/mine", "<h1>Mine</h1><button></button>");
    let form = site.page("/form", "<form method=post action=/mine><button>Send</button></form>");
    mine.ok("navigate_page", json!({"url": form}));
    mine.ok("click", json!({"uid": "button \"Send\""}));
    let text = mine.ok("lighthouse_audit", json!({}));
    assert_has!(text, "- button-name [", "POST, which was not sent again");
    assert_eq!(site.requests().iter().filter(|request| request.method == "POST").count(), 1);
    let report = text.lines().find_map(|line| line.strip_prefix("- ").filter(|path| path.ends_with("report.json")));
    assert_lacks!(fs::read_to_string(report.unwrap()).unwrap() + &text, "their-secret");
}
