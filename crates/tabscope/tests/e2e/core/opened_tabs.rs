//! A tab that a page opens has that page's settings from its first request.

use super::*;

const BLANK: &str = "<a href=/next target=_blank>Open</a>";
const SETTINGS: &str = "[screen.width, navigator.language, matchMedia('(prefers-color-scheme: dark)').matches]";

fn emulating(html: &str) -> Tab {
    let tab = Tab::with(html);
    tab.site.page("/next", format!("<script>fetch(`/report?${{{SETTINGS}}}`)</script>"));
    let headers = json!({"Authorization": "Bearer fake", "X-Team": "web"});
    let settings = json!({"viewport": "390x844,mobile", "userAgent": "Phone", "locale": "de-DE", "colorScheme": "dark", "extraHttpHeaders": headers});
    tab.ok("emulate", settings);
    tab
}

#[track_caller]
fn request(tab: &Tab, start: &str) -> Request {
    let find = || tab.site.requests().into_iter().find(|it| it.path.starts_with(start));
    eventually(start, || find().is_some());
    find().unwrap()
}

#[track_caller]
fn assert_emulated(request: &Request) {
    let headers = ["user-agent", "x-team", "authorization"].map(|name| request.header(name));
    assert_eq!(headers, [Some("Phone"), Some("web"), Some("Bearer fake")]);
    assert_has!(request.header("accept-language").unwrap(), "de-DE");
}

/// Chrome may run the first script of a tab without an opener before it takes any command.
#[test]
fn a_links_tab_is_emulated_as_its_page_is() {
    let tab = emulating(BLANK);
    tab.click("\"Open\"");
    assert_emulated(&request(&tab, "/next"));
    request(&tab, "/report");
    assert_eq!(tab.eval(2, &format!("() => `${{{SETTINGS}}}`")), "390,de-DE,true");
}

#[test]
fn a_scripts_window_is_emulated_as_its_page_is() {
    let tab = emulating("<button onclick=\"window.open('/next')\">Open</button>");
    tab.click("\"Open\"");
    assert_emulated(&request(&tab, "/next"));
    assert_eq!(request(&tab, "/report").query, "390,de-DE,true");
}

#[test]
fn a_tab_from_a_middle_click_is_told() {
    let reply = emulating("<a href=/next>Open</a>").ok("click", json!({"uid": "\"Open\"", "button": "middle"}));
    assert_has!(reply, "Opened a new tab, page 2");
}

#[test]
fn a_tab_from_a_click_with_a_modifier_is_emulated_once_it_is_open() {
    let tab = emulating("<a href=/next>Open</a>");
    tab.ok("click", json!({"uid": "\"Open\"", "modifiers": ["Shift"]}));
    tab.eval(2, "async () => void await fetch('/later')");
    assert_emulated(&request(&tab, "/later"));
}

#[test]
fn a_tab_of_another_site_gets_no_credential() {
    let tab = emulating("<a id=link target=_blank>Open</a>");
    tab.js(&format!("link.href = '{}'", tab.site.cross_site_url("/next")));
    tab.click("\"Open\"");
    let first = request(&tab, "/next");
    assert_eq!([first.header("x-team"), first.header("authorization")], [Some("web"), None]);
}

#[test]
fn a_mock_answers_a_links_tab() {
    let tab = Tab::new(&["--categoryNetworkMocks"]);
    tab.show(BLANK);
    let page = json!({"route": "/next", "bodyText": "<!doctype html><script>fetch('/mocked')</script>", "headers": r#"{"Content-Type": "text/html"}"#});
    tab.ok("mock_network", page);
    tab.click("\"Open\"");
    request(&tab, "/mocked");
    assert_eq!(tab.site.hits("/next"), 0);
}
