use serde_json::json;

use super::word_after;
use crate::support::*;

#[test]
fn a_web_app_is_installed_launched_and_removed() {
    let site = Site::start();
    let icon =
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="512" height="512"><rect width="512" height="512"/></svg>"#;
    site.route("/icon.svg", move |_| Response::bytes("image/svg+xml", icon));
    site.route("/manifest.json", |_| {
        Response::json(json!({"name": "Notes", "id": "/notes", "start_url": "/start", "display": "standalone",
            "icons": [{"src": "/icon.svg", "sizes": "any", "type": "image/svg+xml"}],
            "file_handlers": [{"action": "/open", "accept": {"text/plain": [".txt"]}}]}))
    });
    let start = site.page("/start", r#"<title>Notes</title><link rel="manifest" href="/manifest.json">"#);
    let (inner, blocked) = (site.page("/inner", "<title>Inner</title>"), site.page("/blocked", ""));
    let server = Server::start(&["--categoryPwa", "--blockedUrlPattern=*://*:*/blocked"]);
    let (id, app) = (site.url("/notes"), json!({"manifestId": site.url("/notes")}));

    let install =
        |id: &str, url: &str| json!({"manifestId": id, "installUrlOrBundleUrl": url, "displayMode": "standalone"});
    assert_has!(server.err("launch_pwa", app.clone()), "No installed app");
    assert_has!(server.err("install_pwa", install(&start, &start)), "Cannot install", "manifestId must be");
    assert_has!(server.err("install_pwa", install(&id, &blocked)), "--blockedUrlPattern");
    let bundle = url::Url::from_file_path(server.home().path().join("app.swbn")).unwrap();
    assert_has!(server.err("install_pwa", install(&id, bundle.as_str())), "Access denied");
    server.ok("install_pwa", install(&id, &start));

    let page: u64 = word_after(&server.ok("launch_pwa", app.clone()), "as page ").parse().unwrap();
    let state = "() => [document.title, matchMedia('(display-mode: standalone)').matches]";
    assert_eq!(server.eval(page, state), json!(["Notes", true]));
    assert_has!(server.ok("get_os_app_state", app.clone()), "Badge count: 0", "/open opens text/plain (.txt)");
    server.eval(page, "() => navigator.setAppBadge(7)");
    eventually("the badge", || server.ok("get_os_app_state", app.clone()).contains("Badge count: 7"));
    let second = word_after(&server.ok("launch_pwa", json!({"manifestId": id, "url": inner})), "as page ");
    assert_eq!(server.eval(second.parse().unwrap(), state), json!(["Inner", true]));
    assert_has!(server.err("launch_pwa", json!({"manifestId": id, "url": blocked})), "--blockedUrlPattern");
    assert_eq!(site.hits("/blocked"), 0);

    site.route("/start", move |_| Response::redirect(&blocked));
    assert_has!(server.err("launch_pwa", app.clone()), "shows an error", "--blockedUrlPattern");
    site.route("/start", |_| Response::dropped());
    assert_has!(server.err("launch_pwa", app.clone()), "shows an error", "/start did not load");

    server.ok("uninstall_pwa", app.clone());
    eventually("its windows to close", || !server.ok("list_pages", json!({})).contains("/start"));
    assert_has!(server.err("uninstall_pwa", app), "No installed app");
}
