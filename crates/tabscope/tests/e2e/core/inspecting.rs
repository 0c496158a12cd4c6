use serde_json::json;

use super::*;

#[test]
fn the_cascade_shows_winners_losers_layers_inheritance_and_the_box() {
    let tab = Tab::new(&[]);
    let css = ":root { --brand: #06c; color: gray; margin: 0 }
@layer base { button { color: green; padding: 1px !important } }
.btn { color: var(--brand); padding: 4px 8px !important; colour: red; margin: 3px }
@media (min-width: 10px) { .btn { margin-top: 9px; border: 2px solid } }
.btn::before { content: '>' }";
    tab.site.route("/app.css", move |_| Response::bytes("text/css", css));
    tab.show("<link rel=stylesheet href=/app.css>\n<style>.btn { width: 100px; height: 30px }</style><button class=btn style=width:50px>Go</button>");
    let text = tab.ok("get_css_styles", json!({"uid": "button \">Go\"", "pageSize": 20}));
    assert_has!(
        text,
        "Styles for button.btn (uid:",
        "Box: 50x30 at (11, 17); padding 1px; border 2px; margin 9px 3px 3px 3px;",
        "  .btn (<style>:3) {\n    [overloaded] width: 100px;",
        "  @media (min-width: 10px) {\n    .btn (app.css:4) {",
        "color: var(--brand);\n    [overloaded] padding: 4px 8px !important;\n    [invalid] colour: red;\n    margin: 3px;",
        "  @layer base {\n    button (app.css:2) {\n      [overloaded] color: green;\n      padding: 1px !important;",
        "(user agent stylesheet)",
        "Pseudo-element ::before:",
        "  Inherited from html:\n    :root (app.css:1) {\n      --brand: #06c;\n      [overloaded] color: gray;\n    }",
    );
    let narrow = tab.ok("get_css_styles", json!({"uid": "button \">Go\"", "properties": ["color"]}));
    assert_has!(narrow, "Computed color: rgb(0, 102, 204)");
    assert_lacks!(narrow, "width:");
}

#[test]
fn mocks_answer_across_origins_and_navigations_until_removed() {
    let tab = Tab::new(&["--categoryNetworkMocks"]);
    tab.site.route("/api/cart", |_| Response::text("real"));
    tab.site.route("/elsewhere", |_| Response::text("upstream"));
    tab.show("<p>Idle");
    let mock = |arguments| tab.ok("mock_network", arguments);
    let get = |url: &str, method: &str| {
        tab.js(&format!("await fetch('{url}', {{method: '{method}', credentials: 'include', headers: {{'X-Team': 'web'}}}}).then(async it => [it.status, it.headers.get('x-mock'), await it.text()], () => 'failed')"))
    };
    let far = tab.site.cross_site_url("/api/cart");
    mock(
        json!({"route": "*://*:*/api/*", "method": "put", "status": 418, "headers": {"X-Mock": "yes"}, "bodyText": "tea", "delayMs": 20}),
    );
    tab.ok("navigate_page", json!({"type": "reload"}));
    assert_eq!((get(&far, "PUT"), get("/api/cart", "GET")), (json!([418, "yes", "tea"]), json!([200, null, "real"])));

    let file = tab.temp().join("cart.json");
    std::fs::write(&file, "[1]").unwrap();
    assert_has!(
        mock(json!({"route": "/api/cart", "resourceType": "fetch", "body": file})),
        "cart.json (application/json)"
    );
    std::fs::write(&file, "[2]").unwrap();
    assert_eq!(get("/api/cart", "GET")[2], "[2]");
    mock(json!({"route": "/up", "upstream": tab.site.url("/elsewhere")}));
    mock(json!({"route": "/cut", "abort": true}));
    assert_eq!(
        [get("/up", "GET")[2].clone(), get("/up", "POST"), get("/cut", "GET")],
        ["upstream", "failed", "failed"]
    );
    assert_has!(mock(json!({})), "[PUT] -> 3 bytes", "2 hits, 1 errors. Last error: upstream answers only GET");
    assert_has!(tab.ok("remove_network_mock", json!({"route": "/cut"})), "Removed 1 network mock.");
    assert_has!(tab.ok("remove_network_mock", json!({})), "Removed 3 network mocks.");
    assert_eq!(get("/api/cart", "PUT")[2], "real");
}

#[test]
fn storage_is_read_and_changed_for_the_pages_own_site_only() {
    let tab = Tab::new(&[]);
    tab.site.route("/in", |_| {
        Response::html("in").header("Set-Cookie", "sid=fake-sid; HttpOnly; Path=/deep; Max-Age=9999")
    });
    for url in [tab.site.cross_site_url("/in"), tab.site.url("/in")] {
        tab.ok("navigate_page", json!({"url": url}));
    }
    tab.show("<script>localStorage.theme = 'dark'; localStorage.authToken = 'fake-token'; localStorage.user = JSON.stringify({name: 'ada', jwt: 'fake-jwt'})</script>");
    let manage = |action: &str, kind: &str, name: Option<&str>, value: Option<&str>| {
        tab.call("manage_storage", json!({"action": action, "kind": kind, "name": name, "value": value})).text
    };
    let listed = manage("list", "cookies", None, None) + &manage("list", "local", None, None);
    assert_has!(
        listed,
        "## Cookies (1)\n- sid=<redacted>; Domain=127.0.0.1; Path=/deep; Expires=",
        "HttpOnly",
        "- theme=dark",
        "\"name\":\"ada\""
    );
    assert_lacks!(listed, "fake-");
    manage("set", "cookies", Some("lang"), Some("fr"));
    manage("set", "cookies", Some("sid"), Some("other"));
    manage("set", "session", Some("step"), Some("2"));
    manage("delete", "local", Some("theme"), None);
    assert_has!(manage("delete", "local", Some("theme"), None), "There is no \"theme\"");
    assert_eq!(tab.js("[document.cookie, sessionStorage.step, localStorage.length]"), json!(["lang=fr", "2", 2]));
    assert_has!(manage("clear", "cookies", None, None), "Deleted 2");
    assert_has!(manage("list", "cookies", None, None), "(0)");
    tab.ok("navigate_page", json!({"url": tab.site.cross_site_url("/")}));
    assert_has!(manage("list", "cookies", None, None), "sid=");
    tab.ok("new_page", json!({"url": tab.site.cross_site_url("/"), "isolatedContext": "other"}));
    assert_has!(tab.ok("manage_storage", json!({"pageId": 2, "action": "list", "kind": "cookies"})), "(0)");
}

#[test]
fn a_plain_button_has_no_empty_declaration() {
    let styles = Tab::with("<button>Go</button>").ok("get_css_styles", json!({"uid": "\"Go\""}));
    assert_has!(styles, "font: -webkit-small-control");
    assert_lacks!(styles, ": ;");
}
