//! The masker learns from what a page receives and keeps, and never from a guess.

use super::*;

const TOKEN: &str = "q8Zr2LmX94hTw7Kd5Vb3";
const SHOW: &str = "<button onclick='out.textContent = held'>Show</button><p id=out></p>";

#[track_caller]
fn assert_masked_when_shown(tab: &Tab) {
    let replies = tab.click("button \"Show\"") + &tab.snapshot();
    assert_has!(replies, MASK);
    assert_lacks!(replies, TOKEN);
}

fn fetching(session: Value) -> Tab {
    let tab = Tab::with(SHOW);
    tab.site.route("/session", move |_| Response::json(session.clone()));
    tab.site.route("/other", |_| Response::json(json!({"ok": true})));
    tab
}

const FETCH_SESSION: &str = "void (held = (await (await fetch('/session')).json()).access_token)";

#[test]
fn a_token_stays_masked_however_many_requests_follow() {
    let tab = fetching(json!({"access_token": TOKEN}));
    let others = "await Promise.all(Array.from({length: 100}, async () => (await fetch('/other')).text()))";
    tab.js(&format!("{FETCH_SESSION}, void {others}"));
    assert_masked_when_shown(&tab);
}

#[test]
fn a_token_in_a_large_answer_is_masked() {
    let tab = fetching(json!({"rows": vec!["a row of the table"; 50_000], "access_token": TOKEN}));
    tab.js(FETCH_SESSION);
    assert_masked_when_shown(&tab);
}

/// Only the database gives the token a name.
fn keeping(record: &str, key: &str) -> Tab {
    let tab = Tab::with(&format!(
        "{SHOW}<script>const held = '{TOKEN}', request = indexedDB.open('app');
        request.onupgradeneeded = () => request.result.createObjectStore('kept').put({record}, '{key}');
        const ready = new Promise(done => (request.onsuccess = () => done(request.result.close())))</script>"
    ));
    tab.js("await ready");
    tab
}

#[test]
fn a_token_in_a_record_of_indexed_db_is_masked() {
    assert_masked_when_shown(&keeping("{user: {accessToken: held}}", "current"));
}

#[test]
fn a_token_under_a_key_of_indexed_db_is_masked() {
    assert_masked_when_shown(&keeping("held", "refresh_token"));
}

#[test]
fn the_look_into_indexed_db_does_not_block_an_upgrade() {
    let tab = keeping("held", "refresh_token");
    assert_masked_when_shown(&tab);
    let upgrade = "new Promise(done => Object.assign(indexedDB.open('app', 2), {onblocked: done, onsuccess: done}))";
    assert_eq!(tab.js(&format!("(await {upgrade}).type")), "success");
}

#[test]
fn a_key_in_a_script_of_the_development_server_is_masked() {
    let (tab, path) = (Tab::new(&[]), "/node_modules/vite/dist/client/env.mjs");
    // As long as Vite's is, with its source map.
    let source = format!("const defines = {{\"__API_KEY__\": \"{TOKEN}\"}}\n//{}", "A".repeat(3500));
    tab.site.route(path, move |_| Response::script(source.clone()));
    tab.show(&format!("{SHOW}<script src={path}></script><script>held = defines.__API_KEY__</script>"));
    assert_masked_when_shown(&tab);
}

#[test]
fn the_name_in_a_cookie_that_scripts_cannot_read_is_shown() {
    let tab = Tab::new(&[]);
    let page =
        |_: &Request| Response::html("<h1>northwind2024</h1>").header("Set-Cookie", "tenant=northwind2024; HttpOnly");
    tab.ok("navigate_page", json!({"url": tab.site.route("/", page)}));
    assert_has!(tab.snapshot(), "heading \"northwind2024\"");
}

const PASSWORD_FIELD: &str = "<input type=password aria-label=Password>";

#[test]
fn a_password_that_is_the_title_of_the_page_is_masked_only_in_its_field() {
    let tab = Tab::with(&format!("<title>Grafana</title><h1>Welcome to grafana</h1>{PASSWORD_FIELD}"));
    tab.fill("textbox \"Password\"", "grafana");
    assert_has!(tab.snapshot(), "\"Grafana\"", "Welcome to grafana", "value=\"<redacted>\"");
}

#[test]
fn a_password_that_a_reply_has_shown_as_a_word_stays_readable() {
    let tab = Tab::with(&format!("<h1>Powered by keycloak</h1>{PASSWORD_FIELD}"));
    tab.snapshot();
    tab.fill("textbox \"Password\"", "keycloak");
    assert_has!(tab.snapshot(), "Powered by keycloak");
}
