//! The requests of an action, and the lists of all.

use std::io::Write;

use super::*;

fn graphql(operation: &str) -> String {
    format!(
        "fetch('/graphql', {{method: 'POST', body: JSON.stringify({{query: '{operation} {{ id }}'}}), signal: window.signal}})"
    )
}

fn with_graphql(handler: &str, answer: Value) -> Tab {
    let tab = with_button(handler, "");
    tab.site.route("/graphql", move |_| Response::json(answer.clone()));
    tab
}

#[test]
fn a_successful_fetch_is_told_with_its_time() {
    let told = effects(&with_button("await (await fetch('/ok')).json()", "").click(GO));
    assert!(regex::Regex::new(r"^- Request: reqid=\d+ GET \S+/ok \[200\] \d+ ms$").unwrap().is_match(&told), "{told}");
}

#[test]
fn a_graphql_error_is_a_failed_request() {
    let tab = with_graphql(
        &format!("await (await {}).json()", graphql("mutation Pay")),
        json!({"errors": [{"message": "No funds"}]}),
    );
    assert_has!(effects(&tab.click(GO)), "Request failed", "[200] mutation Pay, GraphQL error \"No funds\"");
    assert_has!(tab.ok("list_network_requests", json!({"failedOnly": true})), "mutation Pay");
}

#[test]
fn a_request_is_waited_for_after_an_aborted_one_to_the_same_url() {
    let tab = Tab::new(&[]);
    tab.site.route("/graphql", |_| Response::json(json!({"data": {}})).delayed(std::time::Duration::from_millis(300)));
    tab.show(&format!(
        "<button onclick=\"signal = undefined; ask().then(() => this.after('Done'))\">Go</button><script>const ask = () => {};
         setTimeout(() => {{ signal = AbortSignal.timeout(50); ask().catch(() => ask()).catch(() => log(1)); ask().catch(() => {{}}) }}, 1500)</script>",
        graphql("query Cart")
    ));
    eventually("the abort", || tab.js("logged.length") == 1);
    assert_has!(effects(&tab.click(GO)), "\"Done\"");
}

#[test]
fn a_stream_is_named_while_it_lasts() {
    let (tab, gate) = (with_button("await (await fetch('/stream')).text()", ""), Gate::new());
    let held = gate.clone();
    tab.site.route("/stream", move |_| {
        let held = held.clone();
        Response::streamed("text/x-component", move |out| out.write_all(b"shell").map(|()| held.wait()))
    });
    assert_has!(effects(&tab.click(GO)), "Response still streaming", "/stream [200]");
    gate.open();
    assert_has!(told_later(&tab, "/stream [200]"), "from click");
}

#[test]
fn a_list_names_a_response_that_was_overtaken() {
    let (tab, gate) = (Tab::with(""), Gate::new());
    let held = gate.clone();
    tab.site.route("/items", move |request| match request.text().as_str() {
        "books" => Response::text("").held_until(&held),
        _ => Response::text(""),
    });
    tab.js("void (ask = body => fetch('/items', {method: 'POST', body}).then(it => it.text()), first = ask('books'), await ask('games'))");
    gate.open();
    tab.js("first");
    let list = tab.listed("list_network_requests", "ended after the later reqid=3");
    assert!(
        regex::Regex::new(r"reqid=2 POST \S+ \[200\] \+\d+\.\d{3}\.\.\d+\.\d{3}s, ended after")
            .unwrap()
            .is_match(&list),
        "{list}"
    );
}

#[test]
fn a_list_of_messages_gives_times() {
    let list = Tab::with("<script>console.log('hello')</script>").listed("list_console_messages", "hello");
    assert!(regex::Regex::new(r"(?m)hello .* \+\d+\.\d\ds$").unwrap().is_match(&list), "{list}");
}

#[test]
fn a_list_says_what_it_may_lack_of_a_tab_that_a_link_opened() {
    let tab = Tab::with("<a href=/popup target=_blank>Open</a>");
    tab.site.page("/popup", "<script>fetch('/broken')</script>");
    tab.click("link \"Open\"");
    assert_has!(tab.ok("list_network_requests", json!({"pageId": 2})), "may be missing. Reload");
}
