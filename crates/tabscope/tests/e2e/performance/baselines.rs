//! Measuring several times, and comparing what was measured.

use serde_json::{Value, json};

use super::{START, STOP, click, succeed};
use crate::support::*;

const ANALYZE: &str = "performance_analyze_trace";

fn busy_page(site: &Site, ms: u32) -> String {
    site.page(
        "/",
        format!("<button onclick='for (const end = performance.now() + {ms}; performance.now() < end; );'>Go</button>"),
    )
}

fn saved_to(summary: &str) -> String {
    summary.split_once("was saved to ").unwrap().1.lines().next().unwrap().trim_end_matches('.').to_owned()
}

fn evaluate(function: &str) -> Value {
    json!({"tool": "evaluate_script", "arguments": json!({"function": function}).to_string()})
}

#[test]
fn two_single_traces_give_no_verdict_on_a_time() {
    let (server, site) = (Server::start(&[]), Site::start());
    let files = [20, 400].map(|ms| {
        let file = server.temp().join(format!("{ms}.json"));
        server.ok("navigate_page", json!({"url": busy_page(&site, ms)}));
        server.ok(START, json!({"reload": false, "autoStop": false, "filePath": file}));
        server.ok("click", json!({"uid": "button \"Go\""}));
        server.ok(STOP, json!({}));
        file
    });
    let compared = server.ok(ANALYZE, json!({"baseFilePath": files[0], "filePath": files[1]}));
    assert_has!(compared, " ms, no verdict", "runs: 10");
    assert_lacks!(compared, "better", "worse", "fixed", ": new");
}

#[test]
fn two_baselines_are_compared_by_a_test() {
    let (server, site) = (Server::start(&[]), Site::start());
    let files = [20, 400].map(|ms| {
        server.ok("navigate_page", json!({"url": busy_page(&site, ms)}));
        let summary = succeed(&server, START, json!({"reload": false, "runs": 4, "steps": [click("Go")]})).text;
        assert_has!(summary, "Medians (and ranges) of 4 runs: INP ");
        saved_to(&summary)
    });
    let compared = server.ok(ANALYZE, json!({"baseFilePath": files[0], "filePath": files[1]}));
    assert_has!(compared, "Metrics, of 4 → 4 runs:", "Mann-Whitney");
    assert_has!(compared.lines().find(|line| line.starts_with("  - INP: ")).unwrap(), "worse (p = 0.030)");
    assert_lacks!(compared.lines().find(|line| line.contains("needs more runs")).unwrap_or_default(), "INP");
}

/// Its click makes so many calls, in as many iterations. Its load makes a million of each.
fn counting_page(site: &Site, calls: u32) -> String {
    let script = "const pad = n => String(n).padStart(40).trim().length;
        function repeat(times) { let sum = 0; for (let n = 0; n < times; n++) sum += pad(n); return sum }
        repeat(1e6);";
    site.route("/app.js", move |_| Response::script(script).header("Cache-Control", "max-age=600"));
    site.page("/", format!("<script src=/app.js></script><button onclick='repeat({calls})'>Go</button>"))
}

#[test]
fn script_work_is_counted_exactly_though_the_script_is_cached_and_hot() {
    let (server, site) = (Server::start(&[]), Site::start());
    let files = [2_500_000, 3_000_000].map(|calls| {
        server.ok("navigate_page", json!({"url": counting_page(&site, calls)}));
        saved_to(&succeed(&server, START, json!({"reload": false, "runs": 2, "steps": [click("Go")]})).text)
    });
    let compared = server.ok(ANALYZE, json!({"baseFilePath": files[0], "filePath": files[1]}));
    assert_has!(compared, "calls and loop iterations: 5.00 million → 6.00 million, ");
}

#[test]
fn the_script_work_of_a_load_is_counted_without_that_of_our_own_scripts() {
    let (server, site) = (Server::start(&[]), Site::start());
    server.open(site.page("/", "<button>Go</button><script>for (let n = 0; n < 700; n++) document.title = n</script>"));
    let summary = succeed(&server, START, json!({"runs": 2, "steps": [click("Go")]})).text;
    assert_has!(summary, "calls and loop iterations: 700\n");
}

#[test]
fn each_loop_of_a_function_counts() {
    let (server, site) = (Server::start(&[]), Site::start());
    let loops = "for (let n = 0; n < 701; n++) { if (n % 2) x = n } for (let n = 0; n < 301; n++) { x = n }";
    server.open(site.page("/", format!("<h1>Loops</h1><script>{loops}</script>")));
    assert_has!(succeed(&server, START, json!({"runs": 2})).text, "calls and loop iterations: 1001\n");
}

#[test]
fn a_page_whose_service_worker_caches_its_script_is_timed_and_not_counted() {
    let (server, site) = (Server::start(&[]), Site::start());
    let worker =
        "oninstall = event => event.waitUntil(caches.open('all').then(it => it.add('/app.js')).then(skipWaiting));
        onactivate = () => clients.claim();
        onfetch = event => event.respondWith(caches.match(event.request).then(it => it ?? fetch(event.request)))";
    site.route("/worker.js", move |_| Response::script(worker));
    site.route("/app.js", |_| Response::script(cacheable_script()));
    let html = "<button onclick=go()>Go</button><script src=/app.js></script><script>navigator.serviceWorker.register('/worker.js')</script>";
    let page = server.open(site.page("/", html));
    eventually("the worker", || server.eval(page, "() => !!navigator.serviceWorker.controller") == true);
    let summary = succeed(&server, START, json!({"reload": false, "runs": 2, "steps": [click("Go")]})).text;
    assert_has!(summary, "Medians (and ranges) of 2 runs", "Script work was not counted");
    assert_lacks!(summary, "crashed");
}

/// Long enough for Chrome to keep its compiled code.
fn cacheable_script() -> String {
    format!("function go() {{ let sum = 0; for (let n = 0; n < 1e6; n++) sum += n }} go() // {}", "x".repeat(3000))
}

#[test]
fn a_trace_after_explaining_the_load_of_a_cached_script_does_not_crash_the_page() {
    let (server, site) = (Server::start(&[]), Site::start());
    site.route("/app.js", |_| Response::script(cacheable_script()).header("Cache-Control", "max-age=600"));
    server.open(site.page("/", "<button onclick=go()>Go</button><script src=/app.js></script>"));
    let reload = || drop(server.ok("navigate_page", json!({"type": "reload"})));
    (0..3).for_each(|_| reload());
    let steps = json!({"steps": [{"tool": "navigate_page", "arguments": {"type": "reload"}}, click("Go")]});
    assert_lacks!(server.ok("explain_steps", steps), "are unknown");
    reload();
    assert_lacks!(succeed(&server, START, json!({"reload": false, "steps": [click("Go")]})).text, "crashed");
}

#[test]
fn a_dialog_that_the_steps_leave_open_is_named() {
    let (server, site) = (Server::start(&[]), Site::start());
    server.open(site.page("/", "<button onclick='alert(`Saved`)'>Go</button>"));
    assert_lacks!(server.err(START, json!({"runs": 2, "steps": [click("Go")]})), "keeps it busy");
}

#[test]
fn script_work_is_not_counted_across_documents() {
    let (server, site) = (Server::start(&[]), Site::start());
    site.page("/next", "<h1>Next</h1>");
    server.open(site.page("/", "<button onclick='location = `/next`'>Go</button>"));
    let summary = succeed(&server, START, json!({"reload": false, "runs": 2, "steps": [click("Go")]})).text;
    assert_has!(summary, "Script work was not counted");
    assert_lacks!(summary, "loop iterations");
}

#[test]
fn each_run_starts_from_the_same_address_and_storage() {
    let (server, site) = (Server::start(&[]), Site::start());
    site.route("/seen", |_| Response::text(""));
    let page = server.open(site.page("/", "<h1>Cart</h1>"));
    server.eval(page, "() => localStorage.items = 5");
    let add = "async () => { await fetch('/seen', {method: 'POST', body: location.pathname + localStorage.items++}); history.pushState(null, '', '/paid') }";
    let running = server.begin(START, json!({"runs": 2, "steps": [evaluate(add)]}));
    eventually("the last run", || running.progress().iter().any(|it| it["message"] == "Run 2 of 2"));
    assert!(!running.wait().is_error);
    let seen: Vec<_> = site.requests().iter().filter(|it| it.path == "/seen").map(Request::text).collect();
    assert_eq!(seen, ["/5"; 6], "three runs to count, one to warm up, and two more");
}

#[test]
fn a_step_that_fails_says_in_which_run_and_leaves_no_trace_running() {
    let (server, site) = (Server::start(&[]), Site::start());
    server.open(site.page("/", "<h1>Cart</h1>"));
    let once = evaluate("() => { if (document.cookie) throw new Error('again'); document.cookie = 'done=1' }");
    assert_has!(
        server.err(START, json!({"runs": 2, "steps": [once]})),
        "In a run before the timed ones",
        "Step 1 of 1"
    );
    server.ok(START, json!({"reload": false, "autoStop": false}));
}

#[test]
fn arguments_that_cannot_work_are_refused_before_the_page_is_touched() {
    let (server, site) = (Server::start(&[]), Site::start());
    server.open(site.page("/", "<h1>Cart</h1>"));
    for (arguments, expected) in [
        (json!({"runs": 16}), "15"),
        (json!({"runs": 2, "autoStop": false}), "give steps"),
        (json!({"runs": 2, "coverage": true}), "record it by itself"),
        (json!({"coverage": true, "reload": false}), "coverage needs reload"),
        (json!({"steps": [{"tool": "clack"}]}), "No step was run"),
    ] {
        assert_has!(server.err(START, arguments), expected);
    }
    assert_eq!(site.hits("/"), 1);
}

/// The summary of a trace of one click, with `work(ms)` at hand.
fn trace_of_click(handler: &str, runs: Option<u32>) -> String {
    let (site, server) = (Site::start(), Server::start(&[]));
    let work = "function work(ms) { for (const end = performance.now() + ms; performance.now() < end; ); }";
    server.open(site.page("/", format!("<button id=go>Go</button><script>{work}\ngo.onclick = {handler}</script>")));
    succeed(&server, START, json!({"reload": false, "steps": [click("Go")], "runs": runs})).text
}

#[test]
fn each_run_waits_for_work_that_a_timer_puts_off() {
    assert_has!(trace_of_click("() => setTimeout(() => work(500), 900)", Some(2)), "ms in work");
}

#[test]
fn a_thread_that_is_full_of_short_tasks_is_not_quiet() {
    let frames = "function frame(_, left = 100) { left ? (work(30), requestAnimationFrame(() => frame(0, left - 1))) : finale() }
        function finale() { for (const end = performance.now() + 500; performance.now() < end; ); }";
    assert_has!(trace_of_click(&format!("frame; {frames}"), None), "ms in finale");
}
