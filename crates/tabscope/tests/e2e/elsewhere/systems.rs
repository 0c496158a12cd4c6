//! Browsers that behave in their own way: on macOS, and within an app.

use super::*;

/// The field's value and selection after the keys, with the caret at first before "four".
fn after_keys_on_macos(keys: &str) -> serde_json::Value {
    let tab = Tab::new(&["--chromeArg=--user-agent=Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)"]);
    tab.show("<textarea id=field>one\ntwo three four</textarea><script>field.focus(); field.setSelectionRange(14, 14)</script>");
    tab.ok("press_key", json!({"key": keys}));
    tab.js("[field.value, field.selectionStart, field.selectionEnd]")
}

#[test]
fn meta_with_an_arrow_moves_to_the_end_of_the_line_on_macos() {
    assert_eq!(after_keys_on_macos("Meta+ArrowLeft"), json!(["one\ntwo three four", 4, 4]));
}

#[test]
fn shift_makes_that_a_selection() {
    assert_eq!(after_keys_on_macos("Meta+Shift+ArrowUp"), json!(["one\ntwo three four", 0, 14]));
}

#[test]
fn meta_with_backspace_deletes_to_the_start_of_the_line_on_macos() {
    assert_eq!(after_keys_on_macos("Meta+Backspace"), json!(["one\nfour", 4, 4]));
}

/// Electron's refusal, before a real browser.
fn app_without_tabs() -> (Server, RefusingProxy, Chrome) {
    let chrome = Chrome::start(&["data:text/html,<button onclick=\"this.textContent = 'Saved'\">Save</button>"]);
    let proxy = RefusingProxy::before(&chrome);
    proxy.refuse("Target.createTarget", "browser");
    (Server::bare(&["--wsEndpoint", &proxy.ws_endpoint()]), proxy, chrome)
}

#[test]
fn an_apps_own_window_is_driven() {
    let (server, _proxy, _chrome) = app_without_tabs();
    server.ok("wait_for", json!({"text": ["Save"]}));
    assert_has!(server.ok("click", json!({"uid": "button \"Save\""})), "Saved");
}

#[test]
fn an_app_that_opens_no_tabs_says_so() {
    let (server, _proxy, _chrome) = app_without_tabs();
    assert_has!(server.err("new_page", json!({"url": "about:blank"})), "Electron", "Use a page that is open");
}
