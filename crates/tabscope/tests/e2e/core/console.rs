use serde_json::json;

use super::*;

#[test]
fn messages_come_from_every_source_with_contents_and_positions() {
    let tab = Tab::new(&[]);
    tab.site.page("/frame", "<script>console.info('from the frame')</script>");
    tab.site.route("/worker.js", |_| Response::script("console.log('from the worker')"));
    tab.site.route("/shared.js", |_| Response::script("console.log('from the shared worker')"));
    tab.site.route("/bad.js", |_| Response::script("\n  let a = ;"));
    tab.site.route("/app.js", |_| {
        Response::script(
            "console.log({a: {b: 1}}, new Map([[1, 2]]), new Set(['x']), document.querySelector('p'));
for (let n = 0; n < 3; n++) console.warn('%cagain %s', 'color: red', 'and again');
Promise.reject(new RangeError('Too far'));
(function plan() { setTimeout(function later() { throw new Error('Late') }) })(); new Worker('/worker.js'); new SharedWorker('/shared.js'); setInterval(() => { debugger }, 50);
console.log({user: 'ada', password: 'fake-password'}, 'Bearer fake-token-value');",
        )
    });
    let frame = tab.site.cross_site_url("/frame");
    tab.show(&format!("<p id=text>Text</p><img src=/missing.png><form><label for=nobody>Lost</label><input name=a></form><iframe src={frame}></iframe><script src=/app.js></script><script src=/bad.js></script>"));
    for late in ["from the frame", "from the worker", "from the shared worker", "[issue]"] {
        tab.listed("list_console_messages", late);
    }
    let list = tab.listed("list_console_messages", "missing.png");
    assert_has!(
        list,
        r#"[log] {a: {b: 1}} Map(1) {1 => 2} Set(1) {"x"} <p id="text"> (4 args) at app.js:1:9"#,
        "[warn] again and again (3 args) [3 times] at app.js:2:37",
        "[error] Uncaught (in promise) RangeError: Too far (0 args) at app.js:3:16",
        "Uncaught SyntaxError: Unexpected token ';' (0 args) at bad.js:2:11",
        "/missing.png (0 args) reqid=",
    );
    assert_lacks!(list, "fake-");
    assert_has!(tab.ok("list_console_messages", json!({"query": "fake-pa"})), "<no console messages found>");
    assert_eq!(list.matches("from the worker").count(), 1);
    assert_has!(tab.message_detail("Error: Late"), "at later (app.js:4:", "--- setTimeout ---\nat plan (app.js:4:20)");
    assert_has!(
        tab.message_detail("ada"),
        "> console.log({user: 'ada', password: '<redacted>'}, 'Bearer <redacted>');"
    );
    assert_has!(tab.message_detail("Map(1)"), "Arg #0: {a: {b: 1}}", "Arg #3: <p id=\"text\"> uid=");
    assert_has!(
        tab.message_detail("Too far"),
        "### Stack trace\nat <anonymous> (app.js:3:16)\n  > Promise.reject(new RangeError('Too far'));"
    );
    assert_has!(
        tab.message_detail("for attribute names no element"),
        "Set it to the id",
        "### Affected resources\nuid="
    );
    assert_has!(tab.ok("list_console_messages", json!({"query": "AGAIN", "types": ["warn"]})), "Showing 1-1 of 1");
    assert_eq!(tab.js("await new Promise(done => setTimeout(done, 120, 'never paused'))"), "never paused");
}

#[test]
fn a_flood_is_bounded_and_counted_and_spares_the_errors() {
    let tab = Tab::with(
        "<script>console.error('first trouble'); for (let n = 0; n < 5000; n++) console.log('line ' + n); console.log('x'.repeat(3e6))</script>",
    );
    let list = tab.listed("list_console_messages", "dropped");
    assert_has!(list, "first trouble", "older messages were dropped", "Next page: 1");
    eventually("the long one", || tab.ok("list_console_messages", json!({"query": "xxx"})).contains("<truncated"));
    assert_has!(
        tab.ok("list_console_messages", json!({"query": "line 499", "pageSize": 4, "pageIdx": 2})),
        "Showing 9-10 of 10 (Page 3 of 3).",
        "line 4999"
    );
}
