//! A recorded page behaves, and is told of, as any other. The language itself is tested in `calls`.

use super::*;

const FAILS: &str =
    "const sum = (a, b) => a + b; go.onclick = function pay() { const n = sum(1, 2); log(n, go.missing.amount) }";

fn error_line(reply: &str) -> &str {
    reply.lines().find_map(|line| line.split_once("Uncaught")).unwrap().1
}

#[test]
fn an_error_is_told_at_the_same_line_and_column() {
    assert_eq!(error_line(&go(&recorded("", FAILS))), error_line(&go(&scripted("", FAILS))));
}

#[test]
fn an_error_in_an_inline_script_is_told_at_the_same_column() {
    let tab = Tab::with(&format!("<button id=go>Go</button>\n<script>{FAILS}</script>"));
    let before = go(&tab);
    reload_recorded(&tab);
    assert_eq!(error_line(&go(&tab)), error_line(&before));
}

#[test]
fn the_apps_error_handler_gets_the_line_of_the_throw() {
    let tab = clicked("", "onerror = (text, url, line) => { log(line) };\ngo.onclick = () => {\n  null.x;\n\n}");
    assert_eq!(tab.js("logged"), json!([3]));
}

#[test]
fn a_logpoint_finds_its_line() {
    let tab = recorded("", "go.onclick = () => {\n  const n = 1 + 1;\n  log(n);\n}");
    tab.ok("set_logpoints", json!({"logpoints": ["app.js:3 'n is', n"]}));
    assert_has!(go(&tab), "n is 2 at app.js:3:3");
}

#[test]
fn a_function_that_is_sent_to_a_worker_as_text_runs_there() {
    let script = "function work() { postMessage([1, 2].map(n => n * 2)) }
        new Worker(URL.createObjectURL(new Blob([`(${work})()`]))).onmessage = e => log(e.data)";
    let tab = recorded("", script);
    eventually("the answer", || tab.js("logged") == json!([[2, 4]]));
}

fn with_worklet() -> Tab {
    let tab =
        scripted("", "const load = () => new OfflineAudioContext(1, 1, 8000).audioWorklet.addModule('/sound.js')");
    let code = "registerProcessor((text => text)('hum'), class extends AudioWorkletProcessor { process() {} })";
    tab.site.route("/sound.js", move |_| Response::script(code));
    tab
}

#[test]
fn a_worklet_starts() {
    assert_eq!(with_worklet().js("load().then(() => 'loaded')"), "loaded");
}

#[test]
fn a_rewritten_worklet_runs_without_a_recorder() {
    let tab = with_worklet();
    reload_recorded(&tab);
    assert_eq!(tab.js("load().then(() => 'loaded')"), "loaded");
}

#[test]
fn an_inline_script_has_its_own_text_in_the_document() {
    let tab = Tab::with("<script id=plain>log(1 + 1)</script><script id=late type=module>log(2 + 2)</script>");
    reload_recorded(&tab);
    assert_eq!(tab.js("[plain.text, late.text, logged]"), json!(["log(1 + 1)", "log(2 + 2)", [2, 4]]));
}

#[test]
fn the_window_has_no_new_property() {
    let (tab, names) = (scripted("", "var own = 1"), "Reflect.ownKeys(window).map(String).sort()");
    let before = tab.js(names);
    reload_recorded(&tab);
    assert_eq!(tab.js(names), before);
}

#[test]
fn a_rewritten_document_still_reaches_another_server_on_this_machine() {
    let (tab, api) = (recorded("", ""), Site::start());
    let url = api.route("/", |_| Response::text("hello").header("Access-Control-Allow-Origin", "*"));
    assert_eq!(tab.js(&format!("(await fetch('{url}')).text()")), "hello");
}

#[test]
fn the_network_log_has_a_script_as_it_was_served() {
    assert_has!(recorded("", "log(1 + 1)").request_detail("/app.js"), "\nlog(1 + 1)\n");
}

#[test]
fn a_mock_still_answers() {
    let tab = Tab::new(&["--categoryNetworkMocks"]);
    tab.show("");
    reload_recorded(&tab);
    tab.ok("mock_network", json!({"route": "/api", "bodyText": "mocked"}));
    assert_eq!(tab.js("(await fetch('/api')).text()"), "mocked");
}

#[test]
fn a_script_that_cannot_be_fetched_fails_as_before() {
    let tab = Tab::new(&[]);
    tab.site.route("/app.js", |_| Response::dropped());
    tab.show("<script src=/app.js onerror=log(1)></script><script src=/missing.js onerror=log(2)></script>");
    reload_recorded(&tab);
    assert_eq!(tab.js("logged"), json!([1, 2]));
}

#[test]
fn a_trace_says_that_the_page_is_recorded() {
    let tab = recorded("", "");
    assert_has!(
        tab.ok("performance_start_trace", json!({"reload": false, "autoStop": false})),
        "This page's calls are recorded"
    );
}

#[test]
fn a_heap_snapshot_says_that_the_page_is_recorded() {
    let tab = recorded("", "");
    let path = tab.temp().join("page.heapsnapshot");
    assert_has!(tab.ok("take_heapsnapshot", json!({"filePath": path})), "This page's calls are recorded");
}

#[test]
fn a_script_in_a_template_keeps_its_text() {
    let tab = recorded("<template id=row><script>log(1)</script></template>", "");
    assert_eq!(tab.js("row.content.textContent"), "log(1)");
}

#[test]
fn a_sandboxed_document_still_reaches_its_server() {
    let tab = Tab::new(&[]);
    let url = tab.site.route("/", |_| {
        Response::html("<script>var ready = true</script>").header("Content-Security-Policy", "sandbox allow-scripts")
    });
    tab.ok("navigate_page", json!({"url": url, "recordCalls": true}));
    assert_eq!(tab.js("(await fetch('/', {mode: 'no-cors'})).type"), "opaque");
}
