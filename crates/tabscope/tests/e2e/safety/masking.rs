//! Secrets are known by their name, their shape or their value, and nothing else is touched.

use super::*;

const JWT: &str = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhZGEifQ.c2lnbmVkLWJ5LW5vYm9keS1hdC1hbGw";
const TOKEN: &str = "Vt4kQ9zLw2Xe7RbN5c";

#[test]
fn a_value_logged_after_its_name_is_masked() {
    assert_has!(console_after(&format!("console.log('token', '{TOKEN}')")), "token <redacted> (2 args)");
}

#[test]
fn a_long_token_in_a_logged_object_is_masked() {
    let list = console_after(&format!("console.log({{value: '{JWT}' + 'x'.repeat(200)}})"));
    assert_has!(list, r#"{value: "<redacted>"}"#);
}

#[test]
fn a_key_in_a_script_is_masked() {
    let tab = Tab::new(&[]);
    tab.site.route("/app.js", |_| Response::script(format!("var config = {{apiKey: \"{TOKEN}\", retries: 3}}")));
    tab.show("<script src=/app.js></script>");
    assert_has!(tab.request_detail("/app.js [200]"), r#"{apiKey: "<redacted>", retries: 3}"#);
}

#[test]
fn a_bearer_token_in_storage_is_masked() {
    let tab = Tab::with(&format!("<script>localStorage.h = 'Bearer {TOKEN}'; localStorage.theme = 'dark'</script>"));
    assert_has!(
        tab.ok("manage_storage", json!({"action": "list", "kind": "local"})),
        "h=Bearer <redacted>",
        "theme=dark"
    );
}

#[test]
fn a_query_does_not_match_part_of_a_masked_value() {
    let tab = Tab::with(&format!("<p>Go to /x?token={TOKEN} now"));
    assert_has!(tab.ok("take_snapshot", json!({"query": &TOKEN[..8]})), "Nothing matches.");
}

#[test]
fn a_wait_does_not_confirm_part_of_a_masked_value() {
    let tab = Tab::with(&format!("<p>Go to /x?token={TOKEN} now"));
    assert_has!(tab.err("wait_for", json!({"text": [&TOKEN[..8]], "timeout": 300})), "Timed out");
}

#[test]
fn a_wait_finds_the_text_beside_a_secret() {
    let tab = Tab::with(&format!("<p>Password:</p><p>Sign   in</p><p>Go to /x?token={TOKEN} now"));
    for text in ["Sign in", "Go to", "now"] {
        assert_has!(tab.ok("wait_for", json!({"text": [text]})), "found");
    }
}

#[test]
fn a_cookie_is_masked_where_it_has_no_name() {
    let tab = Tab::new(&[]);
    let url = tab.site.route("/in", |_| {
        Response::html(format!("<p>Ref {TOKEN}")).header("Set-Cookie", &format!("s={TOKEN}; HttpOnly"))
    });
    tab.ok("navigate_page", json!({"url": url}));
    assert_has!(tab.snapshot(), "Ref <redacted>");
}

#[test]
fn a_stored_token_is_masked_in_a_scripts_result() {
    let tab = Tab::with(&format!("<script>localStorage.accessToken = [...'{}'].reverse().join('')</script>", TOKEN));
    assert_eq!(tab.js("localStorage.accessToken"), MASK);
}

#[test]
fn a_token_from_an_unread_response_is_masked_in_the_page() {
    let tab = Tab::new(&[]);
    tab.site.route("/login", |_| Response::json(json!({"access_token": TOKEN})));
    tab.show("<button onclick=\"fetch('/login').then(it => it.json()).then(it => this.after('Got ' + it.access_token))\">Go</button>");
    assert_lacks!(tab.click("button \"Go\""), TOKEN);
    assert_has!(tab.listed("take_snapshot", "Got"), "Got <redacted>");
}

#[test]
fn a_secret_is_masked_before_its_line_is_cut() {
    let padding = "x ".repeat(243);
    let list = console_after(&format!("console.log('token={TOKEN}'); console.log('{padding}{TOKEN} and more')"));
    assert_lacks!(list, &TOKEN[..6]);
}

#[test]
fn one_client_does_not_learn_from_another() {
    let (server, site) = (Http::launching(&[]), Site::start());
    let (first, second) = (server.join(), server.join());
    first.ok("navigate_page", json!({"url": site.page("/a", "") + "?token=" + TOKEN}));
    second.ok("navigate_page", json!({"url": site.page("/b", format!("<p>Order {TOKEN}"))}));
    assert_has!(second.ok("take_snapshot", json!({})), TOKEN);
}

const SIGN_IN: &str = "fetch('/login', {method: 'POST'}).then(it => it.json()).then(it => it.access_token)";

fn with_login() -> Tab {
    let tab = Tab::new(&[]);
    tab.site.route("/login", |_| Response::json(json!({"access_token": TOKEN})));
    tab
}

#[test]
fn a_token_from_a_document_that_was_left_is_masked() {
    let tab = with_login();
    tab.site.page("/home", "<script>console.log('as', localStorage.t)</script>");
    tab.show(&format!("<script>{SIGN_IN}.then(it => {{ localStorage.t = it; location = '/home' }})</script>"));
    assert_has!(tab.listed("list_console_messages", "as "), "as <redacted>");
}

#[test]
fn a_token_from_a_popup_is_masked() {
    let tab = with_login();
    tab.site
        .page("/popup", format!("<script>onload = () => {SIGN_IN}.then(it => opener.console.log('as', it))</script>"));
    tab.show("<button onclick=\"window.open('/popup')\">Go</button>");
    tab.click("button \"Go\"");
    assert_has!(tab.listed("list_console_messages", "as "), "as <redacted>");
}

#[test]
fn a_key_from_a_settings_script_is_masked() {
    let tab = Tab::new(&[]);
    tab.site.route("/env.js", |_| Response::script(format!("window.ENV = {{API_KEY: '{TOKEN}'}}")));
    tab.show("<script src=/env.js></script><script>console.log('using', ENV.API_KEY)</script>");
    assert_has!(tab.listed("list_console_messages", "using"), "using <redacted>");
}

#[test]
fn a_search_for_a_key_is_shown() {
    let tab = Tab::with("<input aria-label='Search API keys'>");
    tab.fill("textbox \"Search API keys\"", "web-prod-01");
    assert_has!(tab.snapshot(), "web-prod-01");
}
