//! Which code is recorded, and how the rest is named.

use super::*;

fn recorded_page(html: &str) -> (Tab, String) {
    let tab = Tab::with(html);
    let reply = reload_recorded(&tab);
    (tab, reply)
}

#[test]
fn an_inline_script_is_recorded_with_the_lines_of_its_document() {
    let (tab, _) =
        recorded_page("<button id=go>Go</button>\n<script>\ngo.onclick = function pay() { log(6 * 7) }</script>");
    go(&tab);
    assert_has!(ask(&tab, json!({})), "pay (http://127.0.0.1:", "/:4)", "6 * 7 = 42");
}

#[test]
fn modules_that_import_each_other_are_recorded() {
    let tab = Tab::new(&[]);
    tab.site.route("/a.js", |_| Response::script("import './b.js'; export function early() { return 'hoisted' }"));
    tab.site.route("/b.js", |_| Response::script("import {early} from './a.js'; log(early())"));
    tab.show("<script type=module src=/a.js></script>");
    reload_recorded(&tab);
    assert_has!(ask(&tab, json!({"function": "early"})), "early (a.js:1)", "returned \"hoisted\"");
}

#[test]
fn a_message_leads_into_a_worker_and_back() {
    let tab = scripted(
        "",
        "const worker = new Worker('/work.js'); worker.onmessage = function done(e) { go.title = e.data };\ngo.onclick = function ask() { worker.postMessage(4) }",
    );
    tab.site.route("/work.js", |_| Response::script("onmessage = function square(e) { postMessage(e.data * e.data) }"));
    reload_recorded(&tab);
    go(&tab);
    tab.ok("wait_for", json!({"uid": "css=[title]"}));
    assert_in_order(
        &ask(&tab, json!({"action": 2})),
        &["ask (app.js:2)", "Through postMessage, square (work.js:1)", "= 16", "Through postMessage, done"],
    );
}

#[test]
fn a_call_into_a_frame_of_the_same_origin_is_in_the_tree() {
    let tab = scripted("<iframe src=/inner></iframe>", "go.onclick = function outer() { frames[0].inner(5) }");
    tab.site.page("/inner", "<script>function inner(n) { return n + 1 }</script>");
    reload_recorded(&tab);
    go(&tab);
    assert_in_order(&ask(&tab, json!({})), &["outer (app.js:1)", "\n  inner (inner:1): n = 5; returned 6"]);
}

#[test]
fn a_frame_of_another_site_is_recorded() {
    let tab = Tab::new(&[]);
    tab.site.page("/inner", "<button id=go>Go</button><script src=/inner.js></script>");
    tab.site.route("/inner.js", |_| Response::script("go.onclick = function inside() { go.title = 2 + 3 }"));
    tab.show(&format!("<iframe src={}></iframe>", tab.site.cross_site_url("/inner")));
    reload_recorded(&tab);
    go(&tab);
    assert_has!(ask(&tab, json!({})), "On click, inside", "→ 5");
}

#[test]
fn a_tab_that_a_recorded_page_opens_is_recorded() {
    let tab = clicked("", "go.onclick = function press() { opener ? log(1) : open('/') }");
    tab.ok("click", json!({"pageId": 2, "uid": "button \"Go\""}));
    assert_has!(ask(&tab, json!({"pageId": 2})), "On click, press");
}

#[test]
fn the_calls_before_a_navigation_are_kept() {
    let tab = clicked("", "go.onclick = function leave() { location.search = 'page=' + (1 + 1) }");
    assert_has!(ask(&tab, json!({"action": 2})), "On click, leave", "\"page=2\"");
}

#[test]
fn a_library_is_left_alone() {
    let tab = scripted("<script src=/node_modules/lib.js></script>", "go.onclick = () => theirs(function own() {})");
    tab.site.route("/node_modules/lib.js", |_| Response::script("function theirs(f) { f() }"));
    assert_lacks!(reload_recorded(&tab), "Not recorded");
    go(&tab);
    assert_has!(ask(&tab, json!({})), "2 calls of 2 functions", "own (");
}

#[test]
fn a_script_with_an_integrity_attribute_runs_untouched_and_is_named() {
    let tab = Tab::new(&[]);
    tab.site.route("/app.js", |_| Response::script("alert('Hello, world.');"));
    tab.show("<script>alert = log</script><script src=/app.js integrity='sha256-qznLcsROx4GACP2dm0UCKCzCG+HiZ1guq6ZZDob/Tng='></script>");
    assert_has!(reload_recorded(&tab), "Not recorded: http://127.0.0.1:", "/app.js, as an integrity attribute");
    assert_eq!(tab.js("logged"), json!(["Hello, world."]));
}

#[test]
fn a_strict_policy_is_no_obstacle() {
    let tab = Tab::new(&[]);
    tab.site.route("/app.js", |_| Response::script("go.onclick = function pay() {}"));
    let policy = "script-src 'self'; require-trusted-types-for 'script'";
    let url = tab.site.route("/", move |_| {
        Response::html("<button id=go>Go</button><script src=/app.js></script>")
            .header("Content-Security-Policy", policy)
    });
    tab.ok("navigate_page", json!({"url": url, "recordCalls": true}));
    go(&tab);
    assert_has!(ask(&tab, json!({})), "On click, pay");
}

#[test]
fn a_script_with_a_syntax_error_fails_as_before_and_is_named() {
    let reply = reload_recorded(&scripted("", "let = = 1"));
    assert_has!(reply, "SyntaxError", "/app.js, as it could not be parsed");
}

#[test]
fn a_minified_script_without_a_map_is_named() {
    let script = format!("var a=0;{}", "a+=1;".repeat(5000));
    assert_has!(reload_recorded(&scripted("", script.leak())), "/app.js, as it is minified");
}

#[test]
fn a_script_from_the_http_cache_is_recorded() {
    let tab = Tab::new(&[]);
    tab.site.route("/app.js", |_| {
        Response::script("go.onclick = function pay() {}").header("Cache-Control", "max-age=1000, immutable")
    });
    tab.show("<button id=go>Go</button><script src=/app.js></script>");
    tab.ok("navigate_page", json!({"url": tab.site.url("/?again"), "recordCalls": true}));
    go(&tab);
    assert_has!(ask(&tab, json!({})), "On click, pay");
    assert_eq!(tab.site.hits("/app.js"), 1);
}

#[test]
fn a_script_that_a_service_worker_serves_is_named() {
    let tab = scripted("", "navigator.serviceWorker.register('/worker.js')");
    let worker = "onfetch = e => { if (e.request.url.endsWith('app.js')) e.respondWith(new Response('log(1)')) }";
    tab.site.route("/worker.js", move |_| Response::script(worker));
    tab.ok("navigate_page", json!({"type": "reload"}));
    tab.js("navigator.serviceWorker.ready.then(() => 1)");
    assert_has!(reload_recorded(&tab), "/app.js, as a service worker");
}

#[test]
fn a_document_of_unknown_length_is_recorded() {
    let tab = Tab::new(&[]);
    let html = b"<button id=go>Go</button><script>go.onclick = function pay() {}</script>";
    let url = tab.site.route("/", |_| Response::streamed("text/html", |out| std::io::Write::write_all(out, html)));
    tab.ok("navigate_page", json!({"url": url, "recordCalls": true}));
    go(&tab);
    assert_has!(ask(&tab, json!({})), "On click, pay");
}

#[test]
fn a_document_that_never_ends_is_shown_and_named() {
    let (tab, end) = (Tab::new(&[]), Gate::new());
    let held = end.clone();
    let url = tab.site.route("/", move |_| {
        let held = held.clone();
        Response::streamed("text/html", move |out| {
            std::io::Write::write_all(out, b"<h1>Live</h1>").map(|()| held.wait())
        })
    });
    assert_has!(
        tab.ok("navigate_page", json!({"url": url, "recordCalls": true, "timeout": 4000})),
        "the server streams that document"
    );
    assert_has!(tab.snapshot(), "Live");
    end.open();
}

#[test]
fn a_file_is_recorded() {
    let tab = Tab::new(&[]);
    let url = format!("file://{}/scripts/demo-shop/index.html", repository().display());
    tab.ok("navigate_page", json!({"url": url, "recordCalls": true}));
    tab.click("button \"Apply\"");
    assert_has!(ask(&tab, json!({})), "applyCoupon", "caught TypeError");
}

#[test]
fn a_tab_without_an_opener_is_recorded() {
    let tab = recorded("<a href=/ target=_blank>New</a>", "go.onclick = function press() {}");
    tab.click("link \"New\"");
    tab.ok("click", json!({"pageId": 2, "uid": "button \"Go\""}));
    assert_has!(ask(&tab, json!({"pageId": 2})), "On click, press");
}

/// The page gets the hash of `/pinned.js` by this markup.
fn assert_pinned_script_runs(html: &str) {
    let tab = Tab::new(&[]);
    tab.site.route("/pinned.js", |_| Response::script("alert('Hello, world.');"));
    tab.site.page("/hash", "sha256-qznLcsROx4GACP2dm0UCKCzCG+HiZ1guq6ZZDob/Tng=");
    tab.show(&format!("<script>alert = text => document.title = text</script>{html}"));
    reload_recorded(&tab);
    assert_eq!(tab.js("(await window.loading, document.title)"), "Hello, world.");
}

#[test]
fn an_escaped_hash_pins_its_script() {
    assert_pinned_script_runs(
        "<script src=/pinned.js integrity='sha256-qznLcsROx4GACP2dm0UCKCzCG&#43;HiZ1guq6ZZDob/Tng='></script>",
    );
}

#[test]
fn a_hash_that_the_page_fetches_pins_its_script() {
    assert_pinned_script_runs(
        "<script>loading = fetch('/hash').then(it => it.text()).then(text => new Promise(onload => {
            const given = {src: '/pinned.js', integrity: text.match(/sha256-.{44}/)[0], onload, onerror: onload};
            document.head.append(Object.assign(document.createElement('script'), given));
        }))</script>",
    );
}
