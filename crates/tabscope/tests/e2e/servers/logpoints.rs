//! Logpoints in a Node server.

use super::*;

const ROUTES: &str = "exports.a = ({n}) => {\n const total = n * 2\n return String(total)\n}";

#[track_caller]
fn set(server: &Server, logpoint: &str) -> String {
    server.ok("set_logpoints", json!({"logpoints": [logpoint]}))
}

#[test]
fn a_logpoint_tells_its_values_under_the_request_and_prints_nothing() {
    let served = Served::node(ROUTES);
    assert_has!(set(&served, "routes.js:3 'total', {total}"), "- routes.js:3:", "[bound on the server]");
    assert_has!(
        effect_with(&served.fetch("/a?n=21"), "/a?n=21"),
        "Server log: [logpoint] total { total: 42 } at routes.js:3"
    );
    assert_lacks!(served.runner.output(), "42");
}

#[test]
fn cleared_logpoints_log_no_more() {
    let served = Served::node(ROUTES);
    set(&served, "routes.js:3 total");
    served.ok("set_logpoints", json!({"logpoints": []}));
    assert_lacks!(served.fetch("/a?n=21"), "logpoint");
}

#[test]
fn a_logpoint_that_throws_says_so_and_the_request_goes_on() {
    let served = Served::node(ROUTES);
    set(&served, "routes.js:3 nothing.here");
    let reply = served.fetch("/a?n=21");
    assert_has!(reply, "/a?n=21 [200]", "threw ReferenceError: nothing is not defined");
    assert_lacks!(reply, "Server error");
}

#[test]
fn a_line_without_code_is_refused() {
    let served = Served::node(ROUTES);
    assert_has!(served.err("set_logpoints", json!({"logpoints": ["routes.js:99 n"]})), "routes.js has only 4 lines");
}

#[test]
fn a_logpoint_binds_before_a_module_that_loads_later_runs() {
    let served = Served::node("exports.a = () => require('./late.js')(4)");
    served.home.write("late.js", "module.exports = n => {\n return n + 1\n}");
    assert_has!(set(&served, "late.js:2 n"), "It binds if the page or a Node server loads one");
    assert_has!(served.fetch("/a"), "[logpoint] 4 at late.js:2");
}

#[test]
fn without_scripts_no_logpoint_reaches_the_server() {
    let served = Served::node_with(ROUTES, Setup { flags: &["--no-javascriptEvaluation"], ..Setup::default() });
    served.err("set_logpoints", json!({"logpoints": ["routes.js:3 process.stdout.write('ran')"]}));
    served.fetch("/a?n=1");
    assert_lacks!(served.runner.output(), "ran");
}

fn logs_a_compiled_line(stack: Stack) {
    let shop = Shop::open(stack);
    set(&shop.server, &format!("{} 'cents', item.cents", shop.app.faulty_line(Bug::Value)));
    let reply = shop.show(Bug::Value, "[logpoint]");
    assert_has!(reply, "[logpoint] cents ", format!("at {}", shop.app.faulty_line(Bug::Value)));
    assert_lacks!(reply, "threw", "undefined");
}

#[test]
fn a_logpoint_follows_the_map_of_tsx() {
    logs_a_compiled_line(Stack::Express);
}

#[test]
fn a_logpoint_follows_the_map_of_vite() {
    logs_a_compiled_line(Stack::Vite);
}

#[test]
fn a_logpoint_follows_the_map_of_a_route_that_next_compiles_later() {
    logs_a_compiled_line(Stack::Next);
}
