//! Builds of real React and Vue apps, whose slow parts are traced to their own code.

use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

use super::{START, STOP, click, succeed};
use crate::support::*;

struct App {
    server: Server,
    site: Site,
}

impl App {
    fn built(mode: &str) -> Self {
        let (server, site) = (Server::start(&[]), Site::start());
        let out = server.home().path().join("dist");
        std::fs::create_dir(&out).unwrap();
        Run::from(
            Command::new("node").arg(npm_set("performance").join("build.mjs")).arg(mode).arg(&out).output().unwrap(),
        )
        .ok();
        site.serve_dir("/dist", &out);
        site.route("/totals", |_| Response::json(json!([1, 2])).delayed(Duration::from_millis(600)));
        Self { server, site }
    }

    fn page(&self, path: &str, scripts: &[&str]) -> String {
        let scripts: String =
            scripts.iter().map(|it| format!("<script type=module src=/dist/{it}.js></script>")).collect();
        self.site.page(path, format!("<link rel=stylesheet href=/dist/orders.css><div id=app></div>{scripts}"))
    }

    fn orders(mode: &str) -> Self {
        let app = Self::built(mode);
        app.server.open(app.page("/", &["orders"]));
        app
    }

    /// The summary of a trace of `work`.
    fn trace(&self, work: impl FnOnce(&Server)) -> String {
        self.server.ok(START, json!({"reload": false, "autoStop": false}));
        work(&self.server);
        succeed(&self.server, STOP, json!({})).text
    }

    fn trace_click(&self, button: &str) -> String {
        self.trace(|server| drop(server.ok("click", json!({"uid": format!("button \"{button}\"")}))))
    }

    fn insight(&self, name: &str, mut arguments: Value) -> String {
        arguments["insightName"] = json!(name);
        self.server.ok("performance_analyze_insight", arguments)
    }
}

fn wait_until(server: &Server, condition: &str) {
    let function = format!("async () => {{ while (!({condition})) await new Promise(it => setTimeout(it, 20)) }}");
    server.ok("evaluate_script", json!({"function": function}));
}

#[test]
fn a_click_that_is_slow_in_a_library_names_the_apps_function() {
    let summary = App::orders("production").trace_click("Export");
    assert_has!(
        summary,
        " in buildExport (src/orders.jsx:10:",
        "from handleExport (src/orders.jsx:31:",
        " in lodash-es"
    );
}

#[test]
fn the_samples_answer_questions() {
    let app = App::orders("production");
    app.trace_click("Export");
    assert_has!(
        app.insight("CpuProfile", json!({"query": "buildexport"})),
        "called by handleExport",
        "calling cloneDeep"
    );
    assert_has!(app.insight("CpuProfile", json!({"groupBy": "package"})), "- lodash-es: ");
    assert_has!(app.insight("CpuProfile", json!({"fromMs": 1e7})), "That time has no samples");
}

#[test]
fn renders_are_counted_in_a_production_build() {
    let app = App::orders("production");
    assert_has!(app.trace_click("Star"), "insight name: Renders", "Orders (src/orders.jsx:28:");
    let renders = app.insight("Renders", json!({}));
    let line = |name: &str| renders.lines().find(|line| line.starts_with(name)).unwrap_or_default().to_owned();
    assert_has!(line("- OrderRow (src/orders.jsx:20:"), "rendered 300 times", "with its parent");
    assert_has!(line("- Note (src/orders.jsx:24:"), "rendered 300 times", "onPick is a new function");
}

#[test]
fn a_development_build_also_names_the_state_and_the_line_of_the_prop() {
    let app = App::orders("development");
    app.trace_click("Star");
    assert_has!(app.insight("Renders", json!({})), "its state changed: stars", "(src/orders.jsx:49:");
}

#[test]
fn the_renders_of_a_load_come_from_reacts_own_log() {
    let app = App::orders("development");
    app.server.ok(START, json!({}));
    assert_has!(app.insight("Renders", json!({})), "Orders", "rendered 1 time");
}

#[test]
fn the_counter_leaves_nothing_in_the_app() {
    let app = App::orders("production");
    app.trace_click("Star");
    let root = "Object.entries(app).find(([key]) => key.startsWith('__reactContainer'))[1].stateNode";
    let is_plain = app.server.ok(
        "evaluate_script",
        json!({"function": format!("() => 'value' in Object.getOwnPropertyDescriptor({root}, 'current')")}),
    );
    assert_has!(is_plain, "true");
}

#[test]
fn renders_of_vue_are_counted() {
    let app = App::built("development");
    app.server.open(app.page("/", &["list"]));
    assert_has!(app.trace_click("Add"), "Row (src/list.js:6:", "rendered 50 times", "because of its props: total");
}

#[test]
fn an_animation_that_drops_frames_names_its_function_and_properties() {
    let summary = App::orders("production").trace(|server| {
        server.ok("click", json!({"uid": "button \"Animate\""}));
        wait_until(server, "document.title == 'Animated'");
    });
    assert_has!(summary, "frames dropped", "requestAnimationFrame callbacks", " in rank (src/orders.jsx:16:");
    assert_has!(summary, "animates ", "box-shadow", "width");
}

#[test]
fn a_scroll_that_drops_frames_names_its_handler() {
    let scroll = "async () => { onscroll = rank; for (let n = 0; n < 30; n++) { scrollBy(0, 50); await new Promise(requestAnimationFrame) } }";
    let summary =
        App::orders("production").trace(|server| drop(server.ok("evaluate_script", json!({"function": scroll}))));
    assert_has!(summary, "insight name: Smoothness", "\"scroll\" handlers took", " in rank (src/orders.jsx:16:");
}

#[test]
fn a_busy_worker_is_waited_for_and_named() {
    let app = App::built("production");
    let html = "<button onclick=worker.postMessage(0)>Crunch</button><script>const worker = new Worker('/dist/worker.js')</script>";
    app.server.open(app.site.page("/", html));
    let summary = succeed(&app.server, START, json!({"reload": false, "steps": [click("Crunch")]})).text;
    assert_has!(summary, "Worker /dist/worker.js ran scripts for", " in crunchPrimes (src/worker.js:1:");
}

#[track_caller]
fn assert_explains_late_text(detail: &str) {
    assert_has!(detail, " in sumUp (src/report.jsx:3:", "idle while loading /totals", "(src/report.jsx:1:");
    assert_lacks!(detail, "image");
}

#[test]
fn a_render_delay_names_the_fetch_and_the_function_before_it() {
    let app = App::built("production");
    app.server.open(app.page("/", &["orders"]) + "#report");
    assert_has!(succeed(&app.server, START, json!({})).text, "Not requested until");
    assert_explains_late_text(&app.insight("LCPBreakdown", json!({})));
}

#[test]
fn so_does_that_of_a_soft_navigation() {
    let app = App::orders("production");
    let wait = json!({"tool": "wait_for", "arguments": json!({"text": ["revenue"]}).to_string()});
    let summary = succeed(&app.server, START, json!({"reload": false, "steps": [click("Report"), wait]})).text;
    assert_has!(summary, "(soft navigation)");
    assert_explains_late_text(&app.insight("LCPBreakdown", json!({})));
}

#[test]
fn unused_code_is_told_by_package_and_original_file() {
    let app = App::orders("production");
    assert_has!(succeed(&app.server, START, json!({"coverage": true})).text, "insight name: UnusedCode", "react-dom: ");
    assert_has!(app.insight("UnusedCode", json!({})), "- lodash-es: ", "- src/admin.js: ", "- src/orders.css: ");
}

#[test]
fn a_package_in_two_bundles_is_one_finding() {
    let app = App::built("production");
    app.server.open(app.page("/", &["orders", "sorter"]));
    app.trace(|_| {});
    let wasted =
        regex::Regex::new(r#"\n- "lodash-es" wastes \d\d\.\d kB by being in /dist/orders.js, /dist/sorter.js"#)
            .unwrap();
    let detail = app.insight("DuplicatedJavaScript", json!({}));
    assert!(wasted.is_match(&detail), "{detail}");
}

#[test]
fn the_scripts_of_a_page_that_was_left_are_not_this_ones() {
    let app = App::built("production");
    app.server.open(app.page("/", &["orders", "sorter"]));
    app.server.ok("navigate_page", json!({"url": app.page("/list", &["list"])}));
    assert_lacks!(app.trace(|_| {}), "DuplicatedJavaScript");
    assert_eq!(app.site.hits("/dist/sorter.js.map"), 0);
}
