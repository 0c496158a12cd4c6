//! The bodies of frameworks, and `Server-Timing`, in `get_network_request`.

use super::*;

/// A password that only its name gives away, and a token. In both formats, a name is far from its value.
const TURBO_STREAM: &str =
    r#"[{"_1":4,"_2":5,"_3":6},"password","token","city","hunter2","Zx81Qw7LmN4pR2sT9vB6","Köln"]"#;
const DEVALUE: &str = r#"[{"password":1,"token":2,"city":3},"hunter2","Zx81Qw7LmN4pR2sT9vB6","Köln"]"#;
const MASKED: &str = r#"{"password":"<redacted>","token":"<redacted>","city":"Köln"}"#;

/// A tab whose page has fetched this answer.
fn fetched(path: &str, answer: impl Fn() -> Response + Send + Sync + 'static) -> Tab {
    let tab = Tab::with("");
    tab.site.route(path, move |_| answer());
    tab.js(&format!("(await (await fetch('{path}')).text()).length"));
    tab
}

fn fetched_turbo_stream() -> Tab {
    fetched("/account.data", || Response::bytes("text/x-script", TURBO_STREAM))
}

#[test]
fn turbo_stream_is_decoded_and_masked() {
    let detail = fetched_turbo_stream().request_detail("/account.data");
    assert_has!(detail, "Decoded from turbo-stream; responseFilePath saves the raw body.", MASKED);
}

#[test]
fn devalue_is_decoded_and_masked() {
    let tab = fetched("/a/_payload.json", || Response::bytes("application/json", DEVALUE));
    assert_has!(tab.request_detail("_payload.json"), "Decoded from devalue", MASKED);
}

#[test]
fn props_of_server_components_are_masked() {
    let rows = "1:I[7,[],\"Account\"]\n2:T14,Zx81Qw7LmN4pR2sT9vB6\
        0:[\"$\",\"$L1\",null,{\"token\":\"$2\",\"password\":\"hunter2\",\"credentials\":{\"value\":\"Pq55Rt8Ym2Kd7Hs3\"},\
        \"children\":[\"$\",\"input\",null,{\"name\":\"password\",\"defaultValue\":\"swordfish9\"}]}]\n";
    let detail = fetched("/account", move || Response::bytes("text/x-component", rows)).request_detail("/account");
    assert_has!(detail, r#"<Account token="<redacted>" password="<redacted>""#);
    assert_lacks!(detail, "Pq55Rt8Ym2Kd7Hs3", "swordfish9");
}

#[test]
fn a_token_that_only_decoding_names_is_masked_elsewhere() {
    let tab = fetched("/a/_payload.json", || Response::bytes("application/json", DEVALUE));
    assert_eq!(tab.js("(await (await fetch('/a/_payload.json')).json())[2]"), "<redacted>");
}

#[test]
fn a_file_gets_the_raw_body() {
    let tab = fetched_turbo_stream();
    let (reqid, path) = (id_on_line(&tab.listed("list_network_requests", ".data"), ".data"), tab.temp().join("a.txt"));
    tab.ok("get_network_request", json!({"reqid": reqid, "responseFilePath": path}));
    assert_eq!(std::fs::read_to_string(path).unwrap(), TURBO_STREAM);
}

#[test]
fn a_malformed_payload_is_shown_as_it_is() {
    let detail = fetched("/cart", || Response::bytes("text/x-component", "Bad gateway")).request_detail("/cart");
    assert_has!(detail, "### Response Body\n```\nBad gateway\n```");
}

#[test]
fn server_timing_is_listed() {
    let timed = || {
        let first =
            Response::text("ok").header("Server-Timing", r#"db;dur=53.2;desc="Orders, with lines", auth;dur=4"#);
        first.header("Server-Timing", "cache;desc=miss")
    };
    let lines = "### Server\nServer-Timing:\n- db \"Orders, with lines\" 53.2 ms\n- auth 4 ms\n- cache \"miss\"\n";
    assert_has!(fetched("/orders", timed).request_detail("/orders"), lines);
}

#[cfg(unix)]
#[test]
fn an_action_and_a_navigation_of_next_are_shown_as_their_data() {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Pid, Signal, kill_process_group};

    struct Group(std::process::Child);
    impl Drop for Group {
        fn drop(&mut self) {
            let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
            let _ = self.0.wait();
        }
    }

    let (app, tab) = (App::new(Stack::Next), Tab::new(&[]));
    let words = app.words();
    let _next = Group(app.prepare(tab.home().command(&words[0]).args(&words[1..])).process_group(0).spawn().unwrap());
    app.wait_until_listening();
    tab.ok("navigate_page", json!({"url": app.url("/"), "timeout": 90_000}));
    let is_hydrated = "Object.keys(document.querySelector('button')).some(key => key.startsWith('__reactProps'))";
    eventually("the page's hydration", || tab.js(is_hydrated) == true);
    let click_until = |bug, text: &str| {
        tab.click(&tab.uid(1, &app.control(bug)));
        tab.ok("wait_for", json!({"text": [text], "timeout": 60_000}));
    };

    click_until(Bug::Swallowed, "Shipping: unavailable");
    let action = tab.request_detail("POST");
    assert_has!(action, "Decoded from a server action's arguments", r#"[{"country":"DE"}]"#);
    assert_has!(action, r#"Result: {"country":"DE","estimate":"unavailable"}"#);

    click_until(Bug::Value, "13.39 EUR");
    let navigation = tab.request_detail("/cart?_rsc");
    assert_has!(navigation, "```\nPage:\n<main>\n <p>2 × Notebook at 6.50 EUR</p>", " <p>13.39 EUR</p>\n</main>");
    assert_lacks!(navigation, "parallelRouterKey", "/_next/static/chunks/node_modules");
}
