//! What following does not do to a server.

use super::*;

#[test]
fn no_request_gets_a_header() {
    let site = Site::start();
    let elsewhere = site.route("/x", |_| Response::text("x").header("Access-Control-Allow-Origin", "*"));
    let served = Served::node(&format!(
        "exports.a = async (_, request, response) => (await fetch('{elsewhere}'), JSON.stringify([request.headers, response.getHeaders()]))"
    ));
    let reply = served.fetch(&format!("/a {elsewhere}"));
    assert_has!(reply, "Server: sent ", "sec-fetch-dest");
    assert_lacks!(served.eval(1, "() => out.textContent").to_string(), "tabscope");
    assert_eq!(site.hits("/x"), 2);
    assert!(site.requests().iter().all(|request| request.headers.iter().all(|(name, _)| !name.contains("tabscope"))));
}

#[test]
fn another_programs_request_is_answered_as_it_would_be_alone() {
    let served = Served::node("exports.a = () => 'plain'");
    assert_lacks!(get(served.port, "/a"), "tabscope");
}

#[test]
fn the_server_goes_on_unfollowed_when_tabscope_is_killed() {
    let served = Served::node("exports.a = () => { try { null.x } catch {} return 'alive' }");
    served.ok("set_logpoints", json!({"logpoints": ["routes.js:1 process.stdout.write('logpoint')"]}));
    signal(served.pid(), "KILL");
    let as_browser = || exchange(served.port, "GET /a HTTP/1.0\r\nsec-fetch-dest: empty\r\n\r\n");
    eventually("the end of following", || !as_browser().contains("tabscope"));
    let before = served.runner.output();
    assert_has!(as_browser(), "alive");
    assert_eq!(served.runner.output(), before);
}

#[test]
fn a_debugger_statement_does_not_stop_the_server() {
    assert_has!(Served::node("exports.a = () => { debugger; return 'past it' }").fetch("/a"), "past it");
}

#[test]
fn a_busy_server_does_not_hold_up_a_reply() {
    let served = Served::node("exports.a = () => { console.log('spinning'); for (;;); }");
    assert_has!(served.fetch("/a"), "Request not finished");
    assert_has!(served.output(), "spinning");
}

#[cfg(unix)]
#[test]
fn a_suspended_runner_does_not_hold_up_a_reply() {
    let served = Served::node("exports.a = () => 'answered'");
    signal(served.runner.pid(), "STOP");
    assert_has!(served.fetch("/a"), "answered");
}

#[cfg(target_os = "linux")]
#[test]
fn no_port_opens_and_the_channel_is_the_users_alone() {
    let served = Served::node("exports.a = () => null.x");
    served.fetch("/a");
    assert_has!(served.output(), format!("on port {}.", served.port));
    let folder = served.home.path().join(".cache/tabscope/run");
    assert!(folder.join(format!("{}.run", served.runner.pid())).exists());
    assert_eq!(mode_of(&folder), 0o700);
}

#[cfg(unix)]
#[test]
fn the_server_goes_on_and_is_heard_when_its_runner_is_killed() {
    let mut served = Served::node("exports.a = ({n}) => (console.log('request', n), 'alive')");
    signal(served.runner.pid(), "KILL");
    served.runner.wait_for_exit();
    (0..20).for_each(|n| assert_has!(get(served.port, &format!("/a?n={n}")), "alive"));
    eventually("the last line", || served.runner.output().contains("request 19"));
}

#[cfg(unix)]
#[test]
fn a_suspended_runner_does_not_stop_a_silent_server() {
    let served = Served::node("exports.a = () => 'alive'");
    signal(served.runner.pid(), "STOP");
    let request = format!("GET /a?{} HTTP/1.0\r\nsec-fetch-dest: empty\r\n\r\n", "x".repeat(1900));
    (0..500).for_each(|_| assert_has!(exchange(served.port, &request), "alive"));
}

#[test]
fn a_method_that_the_app_gives_all_responses_still_runs() {
    let home = Home::new();
    let app = "const app = require('express')(), {end} = app.response;
app.response.end = function () { return end.call(this, '<link rel=icon href=data:,>Overridden') };
app.get('/', (_, response) => response.type('html').end('Plain')).listen(process.env.PORT, '127.0.0.1')";
    home.write("app.js", app);
    let served = Served::start(home, Setup { words: words_of("node app.js"), has_packages: true, ..Setup::default() });
    assert_has!(served.ok("take_snapshot", json!({})), "Overridden");
}
