//! The bugs of the full-stack apps, each led to its line by the click that shows it.

use super::*;

#[track_caller]
fn assert_told(shop: &Shop, bug: Bug, sign: &str) {
    let reply = shop.show(bug, sign);
    let line = reply.lines().rfind(|line| line.contains(sign)).unwrap();
    assert_has!(line, format!("at {}", shop.app.faulty_line(bug)));
}

/// One app serves for all its bugs, as its start takes most of the time.
fn leads_each_bug_to_its_line(stack: Stack) {
    let shop = Shop::open(stack);
    let go_home = || shop.server.ok("navigate_page", json!({"url": shop.app.url("/"), "timeout": 100_000}));
    let shop_steps = [
        (Bug::Error, "Server error: TypeError"),
        (Bug::Swallowed, ", caught there"),
        (Bug::Queries, "50 of them"),
        (Bug::Crash, "crashed"),
    ];
    for (bug, sign) in shop_steps {
        assert_told(&shop, bug, sign);
        if bug != Bug::Crash && shop.server.eval(1, "() => location.pathname + location.search") != "/" {
            go_home();
            shop.await_hydration(stack);
        }
    }
}

#[test]
fn express_on_postgres_under_tsx() {
    leads_each_bug_to_its_line(Stack::Express);
}

#[test]
fn hono_under_watch() {
    leads_each_bug_to_its_line(Stack::Hono);
}

#[test]
fn next_on_turbopack() {
    leads_each_bug_to_its_line(Stack::Next);
}

#[test]
fn next_on_webpack() {
    leads_each_bug_to_its_line(Stack::NextOnWebpack);
}

#[test]
fn vite_with_server_rendering() {
    leads_each_bug_to_its_line(Stack::Vite);
}

#[test]
fn flask_has_its_error_matched_by_time() {
    let shop = Shop::open(Stack::Flask);
    let reply = shop.show(Bug::Error, "Server error");
    assert_has!(effect_with(&reply, "[500]"), format!("at {} (matched by time)", shop.app.faulty_line(Bug::Error)));
}

#[test]
fn flask_has_its_crash_told() {
    assert_told(&Shop::open(Stack::Flask), Bug::Crash, "crashed");
}

#[test]
fn express_names_its_handler_and_route() {
    let shop = Shop::open(Stack::Express);
    let reqid = first_reqid(&shop.show(Bug::Queries, "50 of them"));
    let handler = shop.app.line_with("src/routes.ts", "await listOrders()");
    assert_has!(
        shop.server.ok("get_network_request", json!({"reqid": reqid})),
        "### Server",
        format!("({handler}), which sent the answer, for the route /api/orders")
    );
}
