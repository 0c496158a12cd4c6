//! Each insight on a page that triggers it and on the same page fixed.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::oracle::{self, States};
use super::{START, STOP, insight, site, succeed, uid_of};
use crate::support::*;

const LOAD_FAILURES: [&str; 14] = [
    "CLSCulprits",
    "Cache",
    "CharacterSet",
    "DocumentLatency",
    "DuplicatedJavaScript",
    "FontDisplay",
    "ImageDelivery",
    "LCPBreakdown",
    "LCPDiscovery",
    "LegacyJavaScript",
    "ModernHTTP",
    "NetworkDependencyTree",
    "RenderBlocking",
    "Viewport",
];

#[track_caller]
fn assert_state(states: &States, names: &[&str], expected: Option<&str>) {
    for name in names {
        assert_eq!(states.get(*name).map(String::as_str), expected, "{name} in {states:?}");
    }
}

/// A loaded machine can make any page slow, so a timed insight must fail exactly when its time is over the limit.
#[track_caller]
fn assert_follows_time(reply: &Reply, states: &States, name: &str, metric: &str, limit: f64) {
    let ms = reply.structured["traceMetrics"].as_array().unwrap().last().unwrap()[metric].as_f64().unwrap();
    assert_state(states, &[name], Some(if ms > limit { "failed" } else { "informative" }));
}

fn trace_load(server: &Server, url: &str, file: &Path) -> (u64, Reply) {
    let page = server.open(url);
    server.ok("emulate", json!({"pageId": page, "viewport": "800x600x1,mobile"}));
    (page, succeed(server, START, json!({"pageId": page, "ignoreCache": true, "filePath": file})))
}

#[test]
fn a_slow_load_fails_every_loading_insight_and_the_fixed_page_none() {
    let (server, site) = (site::builder().start(), Site::start());
    let [slow_file, fixed_file] = ["slow.json", "fixed.json.gz"].map(|name| server.temp().join(name));
    let (page, slow) = trace_load(&server, &format!("{}?token=hunter2hunter2", site::slow_load(&site)), &slow_file);
    assert_has!(slow.text, "The raw trace data was saved to", "## insight set id: NAVIGATION_0", "    - Load delay: ");
    assert_lacks!(format!("{}{}", slow.text, slow.structured), "hunter2");
    let states = oracle::agrees(&slow, &slow_file);
    assert_state(&states, &LOAD_FAILURES, Some("failed"));
    assert_state(&states, &["ThirdParties"], Some("informative"));
    LOAD_FAILURES.iter().for_each(|name| assert_has!(slow.text, format!("  - insight name: {name}\n")));
    assert!(slow.text.find("name: LCPBreakdown") < slow.text.find("name: CharacterSet"), "{}", slow.text);

    // The box that grew is blamed, and not the unsized logo that had loaded a second before.
    let shifts = insight(&server, page, "CLSCulprits");
    let worst = shifts.lines().find(|line| line.contains(" moved ")).unwrap();
    assert_has!(worst, "\"P id='story'\" moved", "\"DIV id='banner'\" changed size", "by showBanner (slow/");
    assert_lacks!(worst, "logo");
    let id_of = |uid: &str| {
        server.ok("evaluate_script", json!({"pageId": page, "function": "(node) => node.id", "args": [uid]}))
    };
    assert_has!(id_of(uid_of(worst, "DIV id='banner'")), "\"banner\"");
    assert_has!(id_of(uid_of(&slow.text, "IMG id='hero'")), "\"hero\"");

    let details = [
        ("Cache", "/slow/hero.bmp has no cache lifetime"),
        ("DocumentLatency", "The server took"),
        ("DuplicatedJavaScript", "\"node_modules/dates/index.js\" wastes 3.0 kB"),
        ("FontDisplay", "/slow/brand.woff2 has font-display: auto"),
        ("ImageDelivery", "/slow/hero.bmp wastes 476.1 kB"),
        ("LCPDiscovery", "neither in the HTML nor preloaded"),
        ("LegacyJavaScript", "Array.from, String.startsWith"),
        ("NetworkDependencyTree", "\n      - /slow/brand.woff2 done at"),
        ("RenderBlocking", "/slow/theme.css took"),
        ("ThirdParties", "\"localhost\": "),
    ];
    details
        .iter()
        .for_each(|(name, expected)| assert_has!(insight(&server, page, name), expected, "## How to fix it:"));
    server.ok("navigate_page", json!({"pageId": page, "url": "about:blank"}));
    assert_lacks!(insight(&server, page, "CLSCulprits"), "uid=");

    let (_, fixed) = trace_load(&server, &site::fixed_load(&site), &fixed_file);
    let states = oracle::agrees(&fixed, &fixed_file);
    assert_follows_time(&fixed, &states, "LCPBreakdown", "LCP", 2500.0);
    let untimed: Vec<_> =
        LOAD_FAILURES.into_iter().filter(|name| *name != "LCPBreakdown").chain(["ThirdParties"]).collect();
    assert_state(&states, &untimed, None);

    let compared = server.ok("performance_analyze_trace", json!({"filePath": fixed_file, "baseFilePath": slow_file}));
    assert_has!(compared, "→ 0.000, better", "  - RenderBlocking: fixed.", "  - CLSCulprits: fixed.");
    // The same slow page, now from the cache and on a desktop.
    let (page, warm_file) = (server.open(site::slow_load(&site)), server.temp().join("warm.json"));
    succeed(&server, START, json!({"pageId": page, "autoStop": false}));
    succeed(&server, STOP, json!({"pageId": page, "filePath": warm_file}));
    let unlike = server.ok("performance_analyze_trace", json!({"filePath": warm_file, "baseFilePath": slow_file}));
    assert_has!(unlike, "ignoreCache differs: true → false", "viewport differs: 800x600x1,mobile → none");
    assert_has!(unlike, "  - Viewport: measured in one trace only.");
    let regressed = server.ok("performance_analyze_trace", json!({"filePath": slow_file, "baseFilePath": fixed_file}));
    assert_has!(regressed, "  - ImageDelivery: new.", "cause: /slow/hero.bmp");
}

fn trace_clicks(server: &Server, url: &str, name: &str) -> (u64, Reply, PathBuf) {
    let (page, file) = (server.open(url), server.temp().join(name));
    let started = server.ok(START, json!({"pageId": page, "autoStop": false, "selectorStats": true}));
    assert_has!(started, "The performance trace is being recorded.");
    // By script, so that the one real click is the slowest interaction however loaded the machine is.
    server.eval(page, "() => measure.click()");
    eventually("the rows to be measured", || server.eval(page, "() => measure.textContent") == "Measured");
    server.ok("click", json!({"pageId": page, "uid": "button \"Sort\""}));
    (page, succeed(server, STOP, json!({"pageId": page, "filePath": file})), file)
}

#[test]
fn a_slow_click_is_traced_to_its_element_and_original_line() {
    let (server, site) = (site::builder().start(), Site::start());
    let (page, slow, file) = trace_clicks(&server, &site::slow_app(&site), "slow.json.gz");
    let states = oracle::agrees(&slow, &file);
    assert_state(&states, &["INPBreakdown", "ForcedReflow"], Some("failed"));
    assert_state(&states, &["DOMSize", "SlowCSSSelector"], Some("informative"));
    assert_has!(
        slow.text,
        "in sortOrders (src/orders.ts:12:10)",
        "forced by measureRows (src/orders.ts:32:",
        "Long tasks: "
    );
    let inp = slow.text.lines().find(|line| line.starts_with("  - INP: ")).unwrap();
    assert_eq!(uid_of(inp, "BUTTON id='sort'"), server.uid(page, "Sorted"));
    assert_has!(insight(&server, page, "DOMSize"), "2500 children in uid=");
    assert_has!(insight(&server, page, "SlowCSSSelector"), r#""[class*=\"z\"] *" took"#);

    // The file alone is enough: this server has no browser to start.
    let offline = Server::builder().home(server.home()).flags(&["--executablePath=/no/such/chrome"]).start();
    let detail = offline.ok("performance_analyze_trace", json!({"filePath": file, "insightName": "INPBreakdown"}));
    assert_has!(detail, "\"click\" on \"BUTTON id='sort'\"", "sortOrders (src/orders.ts:12:10)", "Long task of");

    let (_, fixed, file) = trace_clicks(&server, &site::fixed_app(&site), "fixed.json");
    let states = oracle::agrees(&fixed, &file);
    assert_follows_time(&fixed, &states, "INPBreakdown", "INP", 200.0);
    assert_state(&states, &["ForcedReflow", "DOMSize"], None);
    assert_lacks!(fixed.text, "[class*=");
}

#[test]
fn a_redirect_and_a_soft_navigation_each_get_their_set() {
    let (server, site) = (site::builder().start(), Site::start());
    let go = "history.pushState(null, '', '/second'); document.body.insertAdjacentHTML('beforeend', '<h1>The second view of the app</h1>')";
    let target = site.page(
        "/first",
        format!("<meta name=viewport content=width=device-width><button onclick=\"{go}\">Next</button>"),
    );
    let redirect = site.route("/old", move |_| Response::redirect(&target));
    let (page, file) = (server.open(site.page("/", "<h1>Home</h1>")), server.temp().join("app"));
    server.ok(START, json!({"pageId": page, "reload": false, "autoStop": false, "filePath": file}));
    // Chrome records a tab that opens meanwhile, and neither it nor its source map may reach the file.
    site.route("/other.js", |_| Response::script("var mine = 1;\n//# sourceMappingURL=/private-to-another-tab.map"));
    site.route("/private-to-another-tab.map", |_| Response::json(json!({"version": 3, "sources": [], "mappings": ""})));
    site.page("/private-to-another-tab", "<script src=/other.js></script>");
    let other = server.open(site.cross_site_url("/private-to-another-tab"));
    server.ok("close_page", json!({"pageId": other}));
    server.ok("navigate_page", json!({"pageId": page, "url": redirect}));
    server.ok("click", json!({"pageId": page, "uid": "button \"Next\""}));
    let reply = succeed(&server, STOP, json!({"pageId": page}));

    let file = file.with_extension("json");
    assert_state(&oracle::agrees(&reply, &file), &["DocumentLatency"], Some("failed"));
    assert_has!(reply.text, "/second (soft navigation)");
    assert_has!(
        server.ok("performance_analyze_insight", json!({"pageId": page, "insightName": "document latency"})),
        "1 redirect took"
    );
    assert!(!std::fs::read_to_string(file).unwrap().contains("private-to-another-tab"));
}

#[test]
fn the_handler_of_a_filled_field_counts_towards_inp() {
    let (server, site) = (site::builder().start(), Site::start());
    let script = "function search() { for (const end = performance.now() + 400; performance.now() < end; ); }";
    let page =
        server.open(site.page("/", format!("<input aria-label=Find oninput=search()><script>{script}</script>")));
    let uid = server.uid(page, "Find");
    server.ok(START, json!({"pageId": page, "reload": false, "autoStop": false}));
    server.ok("fill", json!({"pageId": page, "uid": uid, "value": "café"}));
    let reply = succeed(&server, STOP, json!({"pageId": page}));
    assert!(reply.structured["traceMetrics"][0]["INP"].as_f64() >= Some(400.0), "{}", reply.text);
    assert_eq!(server.eval(page, "() => document.querySelector('input').value"), "café");
}
