//! When a trace stops, what it admits to lacking, and how the tools fail.

use serde_json::json;

use super::{START, STOP, site, succeed};
use crate::support::*;

#[test]
fn an_image_that_is_still_loading_is_waited_for_or_admitted() {
    let (server, site, gate) = (Server::start(&[]), Site::start(), Gate::new());
    let (page, held) = (server.open(site.page("/", "<h1>Shop</h1>")), gate.clone());
    site.route("/hero.bmp", move |_| site::bitmap(600, 280, 24).held_until(&held));
    let add_hero = "document.body.insertAdjacentHTML('beforeend', '<img id=hero src=/hero.bmp width=600 height=280>')";
    site.page("/", format!("<h1>Shop</h1><script>onload = () => setTimeout(() => {add_hero})</script>"));

    let gave_up = succeed(&server, START, json!({"pageId": page})).text;
    assert_has!(gave_up, "had not gone quiet", "LCP may be later: the image /hero.bmp was still loading");

    let waiting = server.begin(START, json!({"pageId": page, "ignoreCache": true}));
    eventually("the image to be requested again", || site.hits("/hero.bmp") == 2);
    // Longer than the silence that would otherwise end the trace.
    let asked = std::time::Instant::now();
    eventually("three seconds of loading", || asked.elapsed().as_secs() >= 3);
    gate.open();
    let waited = waiting.wait().text;
    assert_has!(waited.lines().find(|line| line.starts_with("  - LCP: ")).unwrap(), "IMG id='hero'");
    assert_lacks!(waited, "may be later");
}

#[test]
fn a_full_buffer_is_admitted_in_the_summary_and_the_file() {
    let (server, site) = (Server::start(&[]), Site::start());
    let (page, file) = (server.open(site.page("/", "<h1>Busy</h1>")), server.temp().join("full.json"));
    server.ok(START, json!({"pageId": page, "autoStop": false, "bufferMb": 2}));
    server.eval(page, "() => { for (let n = 0; n < 3000; n++) performance.mark('x'.repeat(2000) + n) }");
    assert_has!(succeed(&server, STOP, json!({"pageId": page, "filePath": file})).text, "data was lost");
    assert_has!(server.ok("performance_analyze_trace", json!({"filePath": file})), "data was lost");

    let whole = std::fs::read(&file).unwrap();
    std::fs::write(&file, &whole[..whole.len() / 2]).unwrap();
    assert_has!(server.err("performance_analyze_trace", json!({"filePath": file})), "full.json: the trace is cut off");
    std::fs::write(&file, r#"{"log": {"entries": []}}"#).unwrap();
    assert_has!(server.err("performance_analyze_trace", json!({"filePath": file})), "it is a HAR file");
}

#[test]
fn one_trace_runs_at_a_time_and_none_is_left_behind() {
    let (server, site) = (Server::start(&[]), Site::start());
    let [first, second] = ["/first", "/second"].map(|path| server.open(site.page(path, "<h1>Page</h1>")));
    let manual = |page: u64| json!({"pageId": page, "reload": false, "autoStop": false});
    let analyze = |set: &str, name: &str| {
        server.call("performance_analyze_insight", json!({"pageId": second, "insightSetId": set, "insightName": name}))
    };
    assert_has!(server.err(STOP, json!({"pageId": first})), "No performance trace is running");
    assert_has!(analyze("NAVIGATION_0", "Cache").text, "no finished trace");
    let outside = server.home().path().join("trace.json");
    assert_has!(server.err(START, json!({"pageId": first, "filePath": outside})), "Access denied");

    let cancelled = server.begin(START, json!({"pageId": first}));
    eventually("the reload", || site.hits("/first") == 2);
    cancelled.cancel();
    server.ok(START, manual(first));
    assert_has!(server.err(START, manual(first)), "already running on this page");
    assert_has!(server.err(START, manual(second)), "already running in this browser");
    server.ok("close_page", json!({"pageId": first}));

    server.ok(START, manual(second));
    assert_has!(server.err(STOP, json!({"pageId": second, "filePath": outside})), "Access denied");
    let summary = succeed(&server, STOP, json!({"pageId": second})).text;
    assert_has!(summary, "The performance trace has been stopped.", "## insight set id: NO_NAVIGATION");
    assert_has!(analyze("NO_NAVIGATION", "LCPBreakdown").text, "Not measured", "needs a page load");
    let (unknown_name, unknown_set) = (analyze("NO_NAVIGATION", "Speed"), analyze("NAVIGATION_7", "Cache"));
    assert!(unknown_name.is_error && unknown_set.is_error);
    assert_has!(unknown_name.text, "No Insight with the name Speed found.", "ForcedReflow");
    assert_has!(unknown_set.text, "NO_NAVIGATION: http");
}

#[test]
fn a_page_that_never_yields_is_traced_to_its_loop() {
    let (server, site) = (Server::start(&[]), Site::start());
    let spin = "function spin() { navigator.sendBeacon('/spinning'); for (;;) performance.now() }";
    let page = server.open(site.page("/", format!("<h1>Stuck</h1><script>{spin}</script>")));
    let gate = Gate::new();
    let held = gate.clone();
    site.route("/go", move |_| Response::text("").held_until(&held));
    server.ok(START, json!({"pageId": page, "reload": false, "autoStop": false}));
    server.eval(page, "() => { fetch('/go').then(spin) }");
    gate.open();
    eventually("the loop to start", || site.hits("/spinning") == 1);
    assert_has!(succeed(&server, STOP, json!({"pageId": page})).text, "Long tasks: ", " in spin (");
}

#[test]
fn a_trace_is_saved_whatever_happens_and_holds_nothing_that_was_typed() {
    let (server, site) = (Server::start(&[]), Site::start());
    server.open(site.page("/other", "<h1>Other</h1>"));
    let page =
        server.open(site.page("/", "<input type=password aria-label=Password><script>function own() {}</script>"));
    let [folder, file] = ["folder.json", "kept.json"].map(|name| server.temp().join(name));
    std::fs::create_dir(&folder).unwrap();
    let start = json!({"pageId": page, "reload": false, "autoStop": false, "filePath": file});
    server.ok(START, start.clone());
    server.ok("fill", json!({"pageId": page, "uid": "textbox \"Password\"", "value": "hunter2"}));
    assert_has!(server.err(STOP, json!({"pageId": page, "filePath": folder})), "is a folder");
    std::fs::write(&file, "someone else's").unwrap();
    let moved = server.err(STOP, json!({"pageId": page}));
    std::fs::remove_file(&file).unwrap();
    assert_has!(moved, "temporary file instead");
    let spare = moved.split_once("was saved to ").unwrap().1.lines().next().unwrap().trim_end_matches('.');

    server.ok(START, start);
    assert_has!(server.ok("close_page", json!({"pageId": page})), "was saved to", "kept.json");
    assert_has!(server.ok("performance_analyze_trace", json!({"filePath": file})), "NO_NAVIGATION");
    for path in [spare.as_ref(), file.as_path()] {
        let saved = std::fs::read_to_string(path).unwrap();
        assert!(saved.contains("function own()"), "no script in {}", path.display());
        assert_eq!(saved.lines().find(|line| line.contains("hunter2")), None);
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777, 0o600);
    }
}

#[test]
fn a_form_is_not_sent_again() {
    let (server, site) = (Server::start(&[]), Site::start());
    site.route("/save", |_| Response::redirect("/saved"));
    site.page("/saved", "<form method=post action=/order><button>Send</button></form>");
    site.page("/order", "<h1>Ordered</h1><iframe src=/saved></iframe>");
    server.open(site.page("/", "<form method=post action=/save><button>Send</button></form>"));
    server.ok("click", json!({"uid": "button \"Send\""}));
    // The redirect has made it a GET.
    server.ok(START, json!({"autoStop": false}));
    server.ok(STOP, json!({}));
    server.ok("click", json!({"uid": "button \"Send\""}));
    assert_has!(server.err(START, json!({})), "would send again", "reload false");
    assert_eq!([site.hits("/save"), site.hits("/order")], [1, 1]);
}

#[test]
fn a_page_that_has_moved_on_from_a_forms_answer_is_traced() {
    let (server, site) = (Server::start(&[]), Site::start());
    site.page("/order", "<button onclick=\"history.pushState(0, '', '/list')\">On</button>");
    site.page("/list", "<h1>Orders</h1>");
    server.open(site.page("/", "<form method=post action=/order><button>Send</button></form>"));
    server.ok("click", json!({"uid": "button \"Send\""}));
    server.ok("click", json!({"uid": "button \"On\""}));
    server.ok(START, json!({}));
    assert_eq!([site.hits("/order"), site.hits("/list")], [1, 1]);
}

#[test]
fn a_snapshot_is_no_work_of_the_page() {
    let (server, site) = (Server::start(&[]), Site::start());
    let rows = "<li><a href=#>Row</a> <b>new</b></li>".repeat(600);
    server.open(site.page("/", format!("<button onclick=\"this.textContent = 'Done'\">Go</button><ul>{rows}</ul>")));
    let file = server.temp().join("snapshot.json");
    server.ok(START, json!({"reload": false, "autoStop": false, "filePath": file}));
    server.ok("take_snapshot", json!({}));
    assert_lacks!(server.ok("click", json!({"uid": "button \"Go\""})), "\"Done\"");
    assert_lacks!(succeed(&server, STOP, json!({})).text, "tabscope:");
    // A loaded machine can make any task long, so this checks the mark by which the analysis knows ours.
    assert!(std::fs::read_to_string(file).unwrap().contains("DevToolsSession::DispatchProtocolCommandImpl"));
}

/// Whether fetching a cacheable file twice reaches the server only once.
fn is_cache_on(server: &Server, page: u64, site: &Site, path: &str) -> bool {
    site.route(path, |_| Response::text("kept").header("Cache-Control", "max-age=600"));
    for _ in 0..2 {
        server.eval(page, &format!("() => fetch('{path}').then(it => it.text())"));
    }
    site.hits(path) == 1
}

/// A page with a mock and an `ignoreCache` trace, each of which keeps the cache off.
fn mocked_and_traced(server: &Server, site: &Site) -> u64 {
    let page = server.open(site.page("/", "<h1>Shop</h1>"));
    server.ok("mock_network", json!({"pageId": page, "route": "/mocked", "bodyText": "mocked"}));
    server.ok(START, json!({"pageId": page, "reload": false, "autoStop": false, "ignoreCache": true}));
    page
}

#[test]
fn the_cache_stays_off_for_a_trace_after_the_last_mock_is_removed() {
    let (server, site) = (Server::start(&["--categoryNetworkMocks"]), Site::start());
    let page = mocked_and_traced(&server, &site);
    server.ok("remove_network_mock", json!({"pageId": page}));
    assert!(!is_cache_on(&server, page, &site, "/during"));
    server.ok(STOP, json!({"pageId": page}));
    assert!(is_cache_on(&server, page, &site, "/after"));
}

#[test]
fn the_cache_stays_off_for_a_mock_after_a_trace_stops() {
    let (server, site) = (Server::start(&["--categoryNetworkMocks"]), Site::start());
    let page = mocked_and_traced(&server, &site);
    server.ok(STOP, json!({"pageId": page}));
    assert!(!is_cache_on(&server, page, &site, "/during"));
    server.ok("remove_network_mock", json!({"pageId": page}));
    assert!(is_cache_on(&server, page, &site, "/after"));
}
