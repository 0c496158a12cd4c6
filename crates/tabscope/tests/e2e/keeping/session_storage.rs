//! A sign-in that lives in one tab's session storage.

use std::path::PathBuf;

use serde_json::json;

use crate::core::Tab;
use crate::support::*;

const PORTAL: &str = "<button onclick=\"sessionStorage.account = 'kim'; location.reload()\">Sign in</button>
    <button onclick='sessionStorage.clear(); location.reload()'>Sign out</button>
    <h1 id=h></h1><script>h.textContent = sessionStorage.account ? 'Signed in' : 'Signed out'</script>";

fn saved() -> (Tab, PathBuf) {
    let tab = Tab::with(PORTAL);
    tab.click("button \"Sign in\"");
    let path = tab.temp().join("state.json");
    assert_has!(tab.ok("manage_storage", json!({"action": "save", "filePath": path})), "Session storage entries: 1.");
    (tab, path)
}

/// Another browser, which has loaded the state while it showed `url`.
fn loaded_at(url: Option<&str>) -> Tab {
    let (Tab { site, server: _first }, path) = saved();
    let tab = Tab { server: Server::start(&["--allowUnrestrictedPaths"]), site };
    url.iter().for_each(|url| drop(tab.ok("navigate_page", json!({"url": tab.site.url(url)}))));
    tab.ok("manage_storage", json!({"action": "load", "filePath": path}));
    tab.ok("navigate_page", json!({"url": tab.site.url("/")}));
    tab
}

#[test]
fn a_page_of_the_site_loads_it() {
    assert_has!(loaded_at(Some("/")).snapshot(), "Signed in");
}

#[test]
fn a_blank_page_has_it_once_it_comes_to_the_site() {
    assert_has!(loaded_at(None).snapshot(), "Signed in");
}

#[test]
fn a_reload_does_not_undo_a_sign_out() {
    let tab = loaded_at(None);
    tab.click("button \"Sign out\"");
    tab.ok("navigate_page", json!({"type": "reload"}));
    assert_has!(tab.snapshot(), "Signed out");
}

#[test]
fn each_new_tab_starts_from_the_flag() {
    let (tab, path) = saved();
    let server = Server::start(&["--storageState", path.to_str().unwrap()]);
    for _ in 0..2 {
        assert_eq!(server.eval(server.open(tab.site.url("/")), "() => h.textContent"), "Signed in");
    }
}
