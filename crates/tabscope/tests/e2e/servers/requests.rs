//! What a Node server is told to have done for each request.

use super::*;

#[test]
fn logs_are_told_under_their_request_with_their_lines() {
    let served = Served::node(
        "exports.a = () => {\n console.log('seen', {n: 1})\n console.warn('low')\n console.error('bad') }",
    );
    let told = effect_with(&served.fetch("/a"), "/a [200]");
    assert_has!(
        told,
        "\n  Server log: seen { n: 1 } at routes.js:2",
        "\n  Server log: [warn] low at routes.js:3",
        "\n  Server error: bad at routes.js:4"
    );
    assert_lacks!(told, "matched by time");
}

#[test]
fn a_logger_that_writes_to_the_descriptor_is_heard() {
    let served = Served::node("exports.a = () => require('node:fs').writeSync(1, 'direct\\n')");
    assert_has!(served.fetch("/a"), "Server log: direct at routes.js:1");
}

#[test]
fn what_a_request_logs_after_reading_its_body_is_its_own() {
    let served = Served::node(
        "exports.a = (_, request) => new Promise(done => request.resume().on('end', () => done(console.log('read'))))",
    );
    let reply = served.ok(
        "evaluate_script",
        json!({"function": "() => fetch('/a', {method: 'POST', body: 'x'.repeat(300000)}).then(it => it.status)"}),
    );
    assert_has!(until_told(&served, reply, "Server log"), "Server log: read at routes.js:1");
}

/// Each request goes on only when `n` of them have come.
const MEETING: &str = "const waiting = [];
const meet = n => new Promise(go => waiting.push(go) >= n && waiting.splice(0).forEach(it => it()));
exports.a = async ({who, n}) => { console.log('before', who); await meet(n); console.error('after', who); throw new Error('failed for ' + who) }";

#[test]
fn concurrent_requests_of_one_page_are_not_mixed() {
    let reply = Served::node(MEETING).fetch("/a?who=ann&n=3 /a?who=bob&n=3 /a?who=cid&n=3");
    for (who, other) in [("ann", "bob"), ("bob", "cid"), ("cid", "ann")] {
        let told = effect_with(&reply, &format!("who={who}"));
        assert_has!(told, format!("before {who}"), format!("after {who}"), format!("failed for {who}"));
        assert_lacks!(told, other);
    }
}

#[test]
fn another_pages_request_is_not_told() {
    let served = Served::node(MEETING);
    let other = served.open(served.url("/"));
    let first = served.fetch_in(1, "/a?who=ann&n=2");
    let second = served.fetch_in(other, "/a?who=bob&n=2");
    let replies = first.wait().text + &served.ok("take_snapshot", json!({"pageId": 1}));
    assert_has!(replies, "failed for ann");
    assert_lacks!(replies + &served.ok("list_network_requests", json!({"pageId": 1})), "bob");
    assert_lacks!(second.wait().text, "for ann");
}

#[test]
fn another_programs_request_is_not_told() {
    let served = Served::node(MEETING);
    let click = served.fetch_in(1, "/a?who=ann&n=2");
    eventually("the page's request", || served.runner.output().contains("before ann"));
    get(served.port, "/a?who=bob&n=2");
    let replies = until_told(&served, click.wait().text, "failed for ann");
    assert_lacks!(replies + &served.ok("take_snapshot", json!({})), "bob");
}

#[test]
fn a_documents_work_is_told_with_its_navigation() {
    let served = Served::node("exports.a = () => { try { JSON.parse('{') } catch {} return 'fine' }");
    let reply = served.ok("navigate_page", json!({"url": served.url("/a")}));
    assert_has!(effect_with(&reply, "/a [200]"), "Server error: SyntaxError", "at routes.js:1, caught there");
}

#[test]
fn a_rejection_from_node_that_the_app_swallows_is_told() {
    let served = Served::node(
        "exports.a = async () => {\n try {\n await require('node:fs/promises').readFile('none.txt')\n } catch {} }",
    );
    assert_has!(served.fetch("/a"), "Server error: Error: ENOENT", "at routes.js:3");
}

#[test]
fn what_a_library_throws_and_catches_itself_is_not_told() {
    let home = Home::new();
    home.write("node_modules/careful/index.js", "const parse = text => JSON.parse(text);\nmodule.exports = text => { try { return parse(text) } catch { return null } }");
    home.write("routes.js", "exports.a = () => { try { console.log('got', require('careful')('{')) } catch {} }");
    let reply = Served::start(home, Setup::default()).fetch("/a");
    assert_has!(reply, "Server log: got null");
    assert_lacks!(reply, "Server error");
}

#[test]
fn a_try_that_does_not_await_is_not_said_to_catch_a_rejection() {
    let served = Served::node(
        "const load = async () => null.rate;\nexports.a = () => {\n try { load().catch(() => {}) } catch {} }",
    );
    let reply = served.fetch("/a");
    assert_has!(reply, "(reading 'rate') at routes.js:1");
    assert_lacks!(reply, "caught");
}

#[test]
fn the_handler_is_the_function_that_answered() {
    let home = Home::new();
    let app = "function requireUser(request, response) { response.send('<link rel=icon href=data:,>') }
require('express')().get('/', requireUser, function notRun() {}).listen(process.env.PORT, '127.0.0.1')";
    home.write("app.js", app);
    let served = Served::start(home, Setup { words: words_of("node app.js"), has_packages: true, ..Setup::default() });
    assert_has!(
        served.details("reqid=1 "),
        "Handler: requireUser (app.js:1), which sent the answer, for the route /\n"
    );
}

#[test]
fn exceptions_with_one_message_keep_their_own_lines_and_counts() {
    let served =
        Served::node("exports.a = () => {\n for (const n of [1, 2, 3]) try { null.rate } catch {}\n null.rate }");
    assert_has!(
        served.fetch("/a"),
        "at routes.js:2, caught there [3 times]",
        "at routes.js:3, caught around server.js:"
    );
}

#[test]
fn a_log_that_only_has_an_exceptions_words_is_told_too() {
    let served = Served::node(
        "exports.a = () => { try { throw new Error('Not found') } catch {}\n console.error('Card: Not found in vault') }",
    );
    assert_has!(served.fetch("/a"), "Error: Not found at routes.js:1", "Not found in vault at routes.js:2");
}

#[test]
fn an_error_of_a_class_of_its_own_has_its_message() {
    let routes = "function Refusal(message) { this.message = message }
exports.a = () => { for (const error of [new Refusal('no stock'), new DOMException('too slow', 'TimeoutError'), {code: 7}, 'text']) try { throw error } catch {} }";
    assert_has!(
        Served::node(routes).fetch("/a"),
        ": Refusal: no stock at",
        ": TimeoutError: too slow at",
        ": { code: 7 } at",
        ": text at"
    );
}

#[test]
fn a_request_that_throws_without_end_does_not_deafen_the_next() {
    let served = Served::node(
        "exports.b = () => new Promise(() => { for (let n = 0; n < 150; n++) try { null.many } catch {} });\nexports.a = () => { try { null.rate } catch {} }",
    );
    served.fetch("/b");
    assert_has!(served.fetch("/a"), "(reading 'rate') at routes.js:2");
}

#[test]
fn what_the_console_calls_an_error_in_no_request_is_told() {
    let served = Served::node("process.stdin.on('data', () => console.error('the job gave up'))");
    served.runner.type_line("go");
    assert_has!(
        until_told(&served, String::new(), "gave up"),
        "Server error, outside the page's requests: the job gave up at routes.js:1"
    );
}

#[test]
fn the_batches_of_pino_are_not_mixed() {
    let routes = "const pino = require('pino'), log = pino(pino.destination({sync: false})), waiting = [];
exports.a = async ({who}) => { await new Promise(go => waiting.push(go) == 3 && waiting.forEach(it => it()));\n log.error({who}, 'declined for ' + who) }";
    let reply = Served::node_with(routes, Setup { has_packages: true, ..Setup::default() })
        .fetch("/a?who=ann /a?who=bob /a?who=cid");
    for (who, other) in [("ann", "bob"), ("bob", "cid"), ("cid", "ann")] {
        let told = effect_with(&reply, &format!("who={who}"));
        assert_has!(told, format!("Server error: declined for {who} at routes.js:3"));
        assert_lacks!(told, other, "matched by time");
    }
}

#[test]
fn repeated_requests_are_counted() {
    let site = Site::start();
    let rates = site.route("/rates", |_| Response::text("1"));
    let served = Served::node(&format!(
        "exports.a = async () => {{ for (let n = 0; n < 3; n++) await (await fetch('{rates}')).text() }}"
    ));
    assert_has!(served.details(&served.fetch("/a")), "Requests: 3 in ", format!("- 3 times: GET {rates} [200]"));
}

#[test]
fn an_error_that_is_thrown_on_and_logged_is_told_once() {
    let served = Served::node(
        "const read = it => it.rate;\nexports.a = () => {\n try { read() } catch (error) { console.error(error); throw error } }",
    );
    let reply = served.fetch("/a");
    assert_eq!(reply.matches("reading 'rate'").count(), 1, "{reply}");
    assert_has!(served.details(&reply), "at read (routes.js:1)\n    > const read = it => it.rate;");
}

#[test]
fn an_error_after_the_answer_is_told_later_under_its_request() {
    let served = Served::node("exports.a = () => void setTimeout(() => console.error('too late'), 700)");
    let told = until_told(&served, served.fetch("/a"), "too late");
    assert_has!(told.rsplit("\n- ").next().unwrap(), "/a [200]", "Server error: too late at routes.js:1");
}

#[test]
fn a_request_that_hangs_tells_what_it_waits_for() {
    let site = Site::start();
    let stuck = site.route("/stuck", |_| Response::held());
    let served = Served::node(&format!("exports.a = () => fetch('{stuck}')"));
    assert_has!(
        effect_with(&served.fetch("/a"), "Request not finished"),
        format!("sent GET {stuck} [pending] at routes.js:1")
    );
}

#[test]
fn outgoing_requests_have_their_status_and_line() {
    let site = Site::start();
    let down = site.route("/down", |_| Response::empty(503));
    let served = Served::node(&format!(
        "exports.a = async () => {{\n await fetch('{down}?by=fetch')\n await new Promise(done => require('node:http').get('{down}?by=http', done)) }}"
    ));
    let details = served.details(&served.fetch("/a"));
    for (way, line) in [("fetch", 2), ("http", 3)] {
        assert_has!(
            details.lines().find(|it| it.contains(&format!("by={way} [503]"))).unwrap_or(&details),
            format!(" ms at routes.js:{line}")
        );
    }
}

#[test]
fn a_request_is_followed_through_a_proxy_that_is_not() {
    let served = Served::node("exports.a = () => console.log('behind')");
    let proxy = proxy_to(served.port);
    served.ok("navigate_page", json!({"url": proxy.url("/")}));
    assert_has!(served.fetch("/a"), "Server log: behind at routes.js:1");
}

#[test]
fn work_that_was_heard_before_its_response_came_is_told_with_that() {
    let served = Served::node("exports.a = () => console.log('long ago')");
    let (proxy, gate, port) = (proxy_to(served.port), Gate::new(), served.port);
    let held = gate.clone();
    proxy.route("/held", move |_| passed_on(port, "/a", "empty").held_until(&held));
    served.ok("navigate_page", json!({"url": proxy.url("/")}));
    assert_has!(served.fetch("/held"), "Request not finished");
    gate.open();
    assert_has!(until_told(&served, String::new(), "/held [200]"), "Server log: long ago");
}

#[test]
fn a_server_that_starts_after_the_page_opened_is_found() {
    let (home, [port]) = (Home::new(), free_ports());
    let server = Server::builder().home(&home).start();
    server.err("navigate_page", json!({"url": format!("http://127.0.0.1:{port}/a")}));
    home.write("routes.js", "exports.a = () => console.log('found')");
    let _runner = run_server(&home, port, &Setup::default());
    assert_has!(server.ok("navigate_page", json!({"url": format!("http://127.0.0.1:{port}/a")})), "Server log: found");
}

#[test]
fn a_server_in_a_child_process_is_followed() {
    let home = Home::new();
    home.write("parent.js", "require('node:child_process').fork('server.js')");
    home.write("routes.js", "exports.a = () => console.log('in the child')");
    let served = Served::start(home, Setup { words: words_of("node parent.js"), ..Setup::default() });
    assert_has!(served.fetch("/a"), "Server log: in the child at routes.js:1");
}

#[test]
fn a_flood_of_logs_takes_a_few_lines() {
    let served = Served::node("exports.a = () => { for (let n = 0; n < 20000; n++) console.log('row', n); null.x }");
    let reply = until_told(&served, served.fetch("/a"), "Server error: TypeError");
    assert!(reply.len() < 2000, "{reply}");
    assert_has!(served.details(&reply), "later queries, requests and logs were not kept");
}

#[test]
fn the_output_is_listed_with_its_requests_and_can_be_searched() {
    let served = Served::node("console.log('\\x1b[32mready\\x1b[0m');\nexports.a = () => console.warn('low stock')");
    let reqid = first_reqid(&served.fetch("/a"));
    assert_has!(
        served.output(),
        "Of node server.js",
        "[log] ready",
        format!("[warn] low stock at routes.js:2 reqid={reqid}")
    );
    assert_lacks!(served.ok("list_console_messages", json!({"server": true, "query": "ready"})), "low stock");
}

#[test]
fn without_a_runner_the_list_and_a_failed_request_say_how_to_get_one() {
    let tab = crate::core::Tab::with("");
    assert_has!(tab.err("list_console_messages", json!({"server": true})), "tabscope run -- COMMAND");
    tab.ok("navigate_page", json!({"url": tab.site.route("/bad", |_| Response::text("no").status(500))}));
    let reqid = first_reqid(&tab.ok("list_network_requests", json!({})));
    assert_has!(tab.ok("get_network_request", json!({"reqid": reqid})), "tabscope run -- COMMAND");
}

#[test]
fn explain_steps_tells_the_servers_part_under_its_step() {
    let served = Served::node("exports.a = () => null.rate");
    served.ok("fill", json!({"uid": "textbox \"Paths\"", "value": "/a"}));
    let reply =
        served.ok("explain_steps", json!({"steps": [{"tool": "click", "arguments": {"uid": "button \"Go\""}}]}));
    assert_eq!(reply.matches("Server error: TypeError").count(), 1, "{reply}");
    assert_lacks!(reply, "## Effects\n- Request");
}

#[test]
fn a_trace_splits_a_slow_response() {
    let site = Site::start();
    let slow = site.route("/slow", |_| Response::text("late").delayed(std::time::Duration::from_millis(400)));
    let served = Served::node(&format!("exports.a = async () => (await fetch('{slow}')).text()"));
    served.ok("navigate_page", json!({"url": served.url("/a")}));
    let reply = served.ok("performance_start_trace", json!({"reload": true, "autoStop": true}));
    assert_has!(reply, "### Slow responses on the server", " ms in 1 request, ", format!("sent GET {slow} [200]"));
}
