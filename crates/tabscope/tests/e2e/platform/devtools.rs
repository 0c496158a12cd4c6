use serde_json::json;

use crate::support::*;

/// What a click on an element in the Elements panel, and on a row of the Network panel, comes to.
const SELECT: &str = "(async () => {
    const [Common, SDK, Logs, Forward] = await Promise.all(['core/common/common', 'core/sdk/sdk', 'models/logs/logs',
        'panels/network/forward/forward'].map(path => import(`./${path}.js`)));
    const dom = SDK.TargetManager.TargetManager.instance().primaryPageTarget().model(SDK.DOMModel.DOMModel);
    const id = await dom.querySelector((await dom.requestDocument()).id, '#pay');
    await Common.Revealer.reveal(dom.nodeForId(id));
    const request = Logs.NetworkLog.NetworkLog.instance().requests().findLast(it => it.url().endsWith('/price'));
    await Common.Revealer.reveal(Forward.UIRequestLocation.UIRequestLocation.tab(request, 'headers-component'));
    return true;
})().catch(() => false)";

#[test]
fn what_a_person_selects_in_devtools_reaches_the_tools() {
    let site = Site::start();
    site.route("/price", |_| Response::text("twelve"));
    let chrome = Chrome::start(&[&site.page("/shop", "<button>Back</button><button id=pay>Pay</button>")]);
    let (person, server) = (chrome.cdp(), Server::bare(&["--browserUrl", &chrome.url()]));
    let shop = person.attach("/shop");
    assert_has!(server.err("get_network_request", json!({})), "no request is selected");

    let opened = person.call("Target.openDevTools", json!({"targetId": person.pages()[0]["targetId"]}));
    let window = person.call("Target.attachToTarget", json!({"targetId": opened["targetId"], "flatten": true}));
    let window = window["sessionId"].as_str().unwrap();
    eventually("DevTools to load", || {
        person.eval(window, "location.protocol + document.readyState") == "devtools:complete"
    });
    // A window that is still starting up forgets what is selected, so the person selects until it holds.
    eventually("the selection", || {
        person.eval(&shop, "fetch('/price').then(it => it.text())");
        person.eval(window, SELECT) == true && !server.call("get_network_request", json!({})).is_error
    });
    eventually("the element in the snapshot", || {
        let snapshot = server.ok("take_snapshot", json!({}));
        snapshot.lines().any(|line| line.contains("button \"Pay\"") && line.contains("DevTools"))
    });
    assert_has!(server.ok("get_network_request", json!({})), "/price", "twelve");

    assert_lacks!(server.ok("list_pages", json!({})), "devtools://");
    let listing = Server::bare(&["--browserUrl", &chrome.url(), "--experimentalDevtools"]);
    assert_has!(listing.ok("list_pages", json!({})), "devtools://");
}

#[test]
fn the_pages_of_extensions_are_listed_only_on_request() {
    let home = Home::new();
    home.write("viewer/manifest.json", json!({"manifest_version": 3, "name": "Viewer", "version": "1"}).to_string());
    let view = home.write("viewer/view.html", "<title>Viewer</title>");
    let chrome = Chrome::start(&["--enable-unsafe-extension-debugging"]);
    let person = chrome.cdp();
    let loaded = person.call("Extensions.loadUnpacked", json!({"path": view.parent()}));
    let url = format!("chrome-extension://{}/view.html", loaded["id"].as_str().unwrap());
    person.call("Target.createTarget", json!({"url": url}));
    person.attach("view.html");
    let pages = |flag: &str| Server::bare(&["--browserUrl", &chrome.url(), flag]).ok("list_pages", json!({}));
    assert_has!(pages("--experimentalIncludeAllPages"), url);
    assert_lacks!(pages("--no-experimental-include-all-pages"), url);
}
