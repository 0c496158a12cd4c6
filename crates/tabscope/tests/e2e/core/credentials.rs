//! Where the credentials among `extraHttpHeaders` go.

use serde_json::json;

use super::*;

const APP: &str = "app.shop.localhost";
const API: &str = "api.shop.localhost";
const OTHER: &str = "ads.other.localhost";
const TOKEN: &str = "Bearer fake-token";

fn url(tab: &Tab, host: &str, path: &str) -> String {
    format!("http://{host}:{}{path}", tab.site.port())
}

fn visit(tab: &Tab, host: &str, path: &str, html: &str) {
    tab.site.page(path, html);
    tab.ok("navigate_page", json!({"url": url(tab, host, path)}));
}

fn give_headers(tab: &Tab) -> String {
    let headers = json!({"Authorization": TOKEN, "Cookie": "id=fake", "X-Api-Key": "fake-key", "X-Team": "web"});
    tab.ok("emulate", json!({"extraHttpHeaders": headers}))
}

/// A page of `APP` that has been given the headers.
fn signed_in(flags: &[&str]) -> Tab {
    let tab = Tab::new(flags);
    visit(&tab, APP, "/start", "<body>");
    give_headers(&tab);
    tab
}

fn load_image(tab: &Tab, url: &str) {
    tab.js(&format!("void (new Image().src = '{url}')"));
}

#[track_caller]
fn request(tab: &Tab, path: &str) -> Request {
    let find = || tab.site.requests().into_iter().find(|it| it.path == path && it.method != "OPTIONS");
    eventually(path, || find().is_some());
    find().unwrap()
}

#[track_caller]
fn credentials(tab: &Tab, path: &str) -> usize {
    let request = request(tab, path);
    ["authorization", "cookie", "x-api-key"].iter().filter(|name| request.header(name).is_some()).count()
}

#[test]
fn another_sites_image_gets_no_credential() {
    let tab = signed_in(&[]);
    load_image(&tab, &url(&tab, OTHER, "/image"));
    assert_eq!(credentials(&tab, "/image"), 0);
}

#[test]
fn another_sites_image_gets_the_other_headers() {
    let tab = signed_in(&[]);
    load_image(&tab, &url(&tab, OTHER, "/image"));
    assert_eq!(request(&tab, "/image").header("x-team"), Some("web"));
}

#[test]
fn every_kind_of_request_to_the_own_site_gets_credentials() {
    let tab = signed_in(&[]);
    for kind in ["dedicated", "shared", "service"] {
        tab.site.route(&format!("/{kind}.js"), move |_| Response::script(format!("fetch('/{kind}')")));
    }
    let html = format!(
        "<img src={}><iframe src={}></iframe><script>fetch('/fetch', {{method: 'POST', body: 'sent'}});
        kept = [new Worker('/dedicated.js'), new SharedWorker('/shared.js')];
        navigator.serviceWorker.register('/service.js')</script>",
        url(&tab, API, "/image"),
        url(&tab, API, "/frame")
    );
    visit(&tab, APP, "/document", &html);
    let paths = ["/document", "/image", "/frame", "/fetch", "/dedicated.js", "/dedicated", "/shared", "/service"];
    assert_eq!(paths.map(|path| (path, credentials(&tab, path))), paths.map(|path| (path, 3)));
}

#[test]
fn nothing_in_another_sites_frame_gets_credentials() {
    let tab = signed_in(&[]);
    tab.site.route("/worker.js", |_| Response::script("fetch('/worker')"));
    tab.site.page("/frame", "<script>fetch('/fetch'); kept = new Worker('/worker.js')</script>");
    visit(&tab, APP, "/", &format!("<iframe src={}></iframe>", url(&tab, OTHER, "/frame")));
    assert_eq!(["/frame", "/fetch", "/worker"].map(|path| credentials(&tab, path)), [0; 3]);
}

#[test]
fn a_redirect_keeps_credentials_only_until_it_leaves_the_site() {
    let tab = signed_in(&[]);
    for (from, host, to) in [("/first", API, "/second"), ("/second", OTHER, "/away"), ("/away", APP, "/back")] {
        let location = url(&tab, host, to);
        tab.site.route(from, move |_| Response::redirect(&location));
    }
    load_image(&tab, "/first");
    assert_eq!(["/first", "/second", "/away", "/back"].map(|path| credentials(&tab, path)), [3, 3, 0, 0]);
}

#[test]
fn a_navigation_that_redirects_to_another_site_loses_credentials() {
    let tab = signed_in(&[]);
    let location = url(&tab, OTHER, "/away");
    tab.site.route("/first", move |_| Response::redirect(&location));
    tab.site.page("/away", format!("<img src={}>", url(&tab, APP, "/image")));
    tab.ok("navigate_page", json!({"url": url(&tab, APP, "/first")}));
    assert_eq!(["/first", "/away", "/image"].map(|path| credentials(&tab, path)), [3, 0, 0]);
}

#[test]
fn another_sites_page_cannot_send_credentials_to_the_pinned_site() {
    let tab = signed_in(&[]);
    let app = url(&tab, APP, "");
    let html = format!("<meta name=referrer content=no-referrer><img src={app}/image><a href={app}/link>Go</a>");
    visit(&tab, OTHER, "/other", &html);
    tab.click("link \"Go\"");
    assert_eq!(["/other", "/image", "/link"].map(|path| credentials(&tab, path)), [0; 3]);
}

#[test]
fn navigating_back_to_the_pinned_site_sends_credentials() {
    let tab = signed_in(&[]);
    visit(&tab, OTHER, "/other", "");
    visit(&tab, APP, "/back", "<img src=/image>");
    assert_eq!(["/back", "/image"].map(|path| credentials(&tab, path)), [3; 2]);
}

#[test]
fn a_blank_page_pins_the_site_that_it_opens_next() {
    let tab = Tab::new(&[]);
    give_headers(&tab);
    visit(&tab, APP, "/first", &format!("<img src={}>", url(&tab, API, "/image")));
    visit(&tab, OTHER, "/second", "");
    assert_eq!(["/first", "/image", "/second"].map(|path| credentials(&tab, path)), [3, 3, 0]);
}

#[test]
fn an_address_is_a_site_of_its_own() {
    let tab = Tab::with("<body>");
    give_headers(&tab);
    tab.show(&format!("<img src=/own><img src={}>", tab.site.cross_site_url("/other")));
    assert_eq!(["/own", "/other"].map(|path| credentials(&tab, path)), [3, 0]);
}

#[test]
fn credentials_given_on_https_never_go_over_http() {
    let (tab, home) = (Tab::new(&["--acceptInsecureCerts"]), Home::new());
    let tls = super::attaching::TlsPort::before(tab.site.port(), home.work());
    tab.site.page("/secure", "<body>");
    tab.ok("navigate_page", json!({"url": format!("https://{APP}:{}/secure", tls.1)}));
    give_headers(&tab);
    load_image(&tab, "/image");
    assert_eq!(credentials(&tab, "/image"), 3);
    visit(&tab, APP, "/plain", "");
    assert_eq!(credentials(&tab, "/plain"), 0);
}

#[test]
fn a_later_emulate_without_headers_keeps_the_pinned_site() {
    let tab = signed_in(&[]);
    visit(&tab, OTHER, "/other", "");
    tab.ok("emulate", json!({"colorScheme": "dark"}));
    visit(&tab, OTHER, "/again", "");
    visit(&tab, APP, "/back", "");
    assert_eq!(["/again", "/back"].map(|path| credentials(&tab, path)), [0, 3]);
}

#[test]
fn cleared_credentials_go_nowhere() {
    let tab = signed_in(&[]);
    tab.ok("emulate", json!({"extraHttpHeaders": ""}));
    load_image(&tab, "/image");
    assert_eq!(credentials(&tab, "/image"), 0);
}

#[test]
fn credentials_outlast_a_mock() {
    let tab = signed_in(&["--categoryNetworkMocks"]);
    tab.ok("mock_network", json!({"route": "/mocked", "bodyText": "mocked"}));
    assert_eq!(tab.js("await fetch('/beside').then(() => fetch('/mocked')).then(it => it.text())"), "mocked");
    tab.ok("remove_network_mock", json!({}));
    load_image(&tab, "/after");
    assert_eq!(["/beside", "/after"].map(|path| credentials(&tab, path)), [3; 2]);
}

#[test]
fn a_mock_outlasts_credentials() {
    let tab = signed_in(&["--categoryNetworkMocks"]);
    tab.ok("mock_network", json!({"route": "/mocked", "bodyText": "mocked"}));
    tab.ok("emulate", json!({"extraHttpHeaders": ""}));
    assert_eq!(tab.js("await (await fetch('/mocked')).text()"), "mocked");
}

#[test]
fn credentials_leave_the_cache_on() {
    let tab = signed_in(&[]);
    tab.site.route("/cached", |_| Response::text("kept").header("Cache-Control", "max-age=600"));
    for _ in 0..2 {
        tab.js("await (await fetch('/cached')).text()");
    }
    assert_eq!(tab.site.hits("/cached"), 1);
}

#[test]
fn a_running_service_worker_passes_requests_on_with_credentials() {
    let tab = Tab::new(&[]);
    let worker = "onactivate = () => clients.claim(); onfetch = event => event.respondWith(fetch(event.request.url + '-served'))";
    tab.site.route("/service.js", move |_| Response::script(worker));
    visit(&tab, APP, "/", "<script>navigator.serviceWorker.register('/service.js')</script>");
    eventually("the worker to take over", || tab.js("!!navigator.serviceWorker.controller") == true);
    give_headers(&tab);
    load_image(&tab, "/image");
    assert_eq!(credentials(&tab, "/image-served"), 3);
}

#[test]
fn the_reply_names_the_site_of_the_credentials() {
    let tab = Tab::new(&[]);
    visit(&tab, APP, "/", "");
    assert_has!(
        give_headers(&tab),
        "Sent only to shop.localhost and its subdomains: Authorization, Cookie, X-Api-Key."
    );
}

#[test]
fn a_credential_that_is_no_valid_header_is_refused() {
    let headers = json!({"extraHttpHeaders": {"Authorization": "fake\nvalue"}});
    assert_has!(Tab::with("<body>").err("emulate", headers), "Authorization");
}

#[test]
fn a_fetch_to_another_host_of_the_site_gets_credentials() {
    let tab = signed_in(&[]);
    tab.site.route("/data", |_| {
        Response::text("data")
            .header("Access-Control-Allow-Origin", "*")
            .header("Access-Control-Allow-Headers", "*, authorization")
    });
    assert_eq!(tab.js(&format!("await (await fetch('{}')).text()", url(&tab, API, "/data"))), "data");
    assert_eq!(credentials(&tab, "/data"), 3);
}

#[test]
fn credentials_are_sent_under_a_url_pattern() {
    let tab = signed_in(&["--blockedUrlPattern=*://*:*/secret/*"]);
    load_image(&tab, "/image");
    assert_eq!(credentials(&tab, "/image"), 3);
}

#[test]
fn a_running_worker_gets_credentials() {
    let tab = Tab::new(&[]);
    tab.site.route("/worker.js", |_| Response::script("onmessage = () => fetch('/late'); fetch('/started')"));
    visit(&tab, APP, "/", "<script>worker = new Worker('/worker.js')</script>");
    request(&tab, "/started");
    give_headers(&tab);
    tab.js("worker.postMessage(0)");
    assert_eq!(credentials(&tab, "/late"), 3);
}
