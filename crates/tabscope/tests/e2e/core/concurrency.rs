use serde_json::json;

use super::*;

#[test]
fn calls_on_one_page_keep_their_order_and_pages_do_not_wait_for_each_other() {
    let (tab, gate) = (Tab::with("<p>One"), Gate::new());
    let held = gate.clone();
    tab.site.route("/gate", move |_| Response::text("").held_until(&held));
    let other = tab.open(tab.site.cross_site_url("/"));
    let first =
        tab.begin("evaluate_script", json!({"pageId": 1, "function": "async () => { await fetch('/gate'); log(0) }"}));
    let rest: Vec<_> = (1..20)
        .map(|n| tab.begin("evaluate_script", json!({"pageId": 1, "function": format!("() => log({n})")})))
        .collect();
    eventually("the first call", || tab.site.hits("/gate") == 1);
    assert_eq!(tab.eval(other, "() => 'free'"), "free");
    tab.ok("list_console_messages", json!({"pageId": 1}));
    assert!(!first.is_done());
    gate.open();
    rest.into_iter().for_each(|call| assert!(!call.wait().is_error));
    assert_eq!(tab.js("logged"), json!((0..20).collect::<Vec<_>>()));
}

#[test]
fn cancelling_frees_the_page_even_from_an_endless_loop() {
    let tab = Tab::with("<p>Idle");
    let mark = "const request = new XMLHttpRequest; request.open('GET', '/begun', false); request.send();";
    for (round, rest) in [(1, "await new Promise(() => {})"), (2, "for (;;);")] {
        let call = tab.begin("evaluate_script", json!({"function": format!("async () => {{ {mark} {rest} }}")}));
        eventually("the script", || tab.site.hits("/begun") == round);
        call.cancel();
        assert_eq!(tab.js("6 * 7"), 42);
    }
    let silent = tab.site.route("/silent", |_| Response::held());
    let call = tab.begin("navigate_page", json!({"url": silent, "timeout": 60_000}));
    eventually("the request", || tab.site.hits("/silent") == 1);
    call.cancel();
    assert_has!(tab.snapshot(), "Idle");
}

#[test]
fn a_stuck_page_is_named_and_a_reload_frees_it() {
    let spin = "const request = new XMLHttpRequest; request.open('GET', '/spinning', false); request.send(); for (;;);";
    let tab = Tab::with(&format!("<p>Content<script>function spin() {{ {spin} }}</script>"));
    tab.ok("evaluate_script", json!({"function": "() => { setTimeout(spin, 100) }", "waitForStableDom": false}));
    eventually("the loop", || tab.site.hits("/spinning") == 1);
    assert_has!(tab.err("take_snapshot", json!({})), "not responding", "reload");
    tab.ok("list_console_messages", json!({}));
    tab.ok("navigate_page", json!({"type": "reload"}));
    assert_has!(tab.snapshot(), "Content");
}
