//! Chrome UX Report data, from a mock of its API.

use serde_json::{Value, json};

use super::{START, STOP, site, succeed};
use crate::support::*;

const KEY: &str = "made-up-key";

/// Knows the origin and no single page, until it is told that the key is wrong.
fn mock_api(api: &Site) -> String {
    api.route("/v1/records:queryRecord", |request| {
        let query: Value = serde_json::from_slice(&request.body).unwrap();
        let metrics = json!({
            "largest_contentful_paint": {"percentiles": {"p75": 3100}},
            "cumulative_layout_shift": {"percentiles": {"p75": "0.12"}},
        });
        match query["url"].as_str() {
            Some(url) if url.ends_with("/refused") => Response::empty(403),
            Some(_) => Response::json(json!({"error": {"code": 404, "status": "NOT_FOUND"}})).status(404),
            None => Response::json(json!({"record": {"key": query, "metrics": metrics}})),
        }
    })
}

/// Pages under this origin are made up in the browser, so they have a public name and no private address.
const PUBLIC: &str = "https://www.example.com";

fn field_line(server: &Server, page: u64, url: &str) -> String {
    server.ok("navigate_page", json!({"pageId": page, "url": url}));
    server.ok(START, json!({"pageId": page, "reload": false, "autoStop": false}));
    let text = succeed(server, STOP, json!({"pageId": page})).text;
    assert_lacks!(text, KEY);
    text.lines().find(|line| line.starts_with("Metrics (field / real users): ")).unwrap().into()
}

fn start(api: &Site, key: &str, flags: &[&str]) -> (Server, u64) {
    let server = site::builder()
        .flags(&["--categoryNetworkMocks"])
        .flags(flags)
        .env("TABSCOPE_CRUX_ENDPOINT", mock_api(api))
        .env("CRUX_API_KEY", key)
        .start();
    let page = server.open("about:blank");
    for origin in [PUBLIC, "http://wiki.corp"] {
        server.ok("mock_network", json!({"pageId": page, "route": format!("{origin}/*"), "bodyText": "Shop"}));
    }
    (server, page)
}

#[test]
fn only_a_public_page_is_looked_up_and_without_its_query() {
    let (api, site) = (Site::start(), Site::start());
    let (server, page) = start(&api, KEY, &[]);
    for url in [site.page("/", "<h1>Local</h1>"), site::public_url(&site, "/"), "http://wiki.corp/".into()] {
        assert_has!(field_line(&server, page, &url), "n/a (not a public host)");
    }
    assert!(api.requests().is_empty());

    let line = field_line(&server, page, &format!("{PUBLIC}/cart?user=ada#total"));
    assert_has!(line, "LCP 3100 ms, CLS 0.120 (75th percentile, this origin, desktop)");
    let sent: Vec<Value> =
        api.requests().iter().map(|request| serde_json::from_slice(&request.body).unwrap()).collect();
    let expected = [
        json!({"url": format!("{PUBLIC}/cart"), "formFactor": "DESKTOP"}),
        json!({"origin": PUBLIC, "formFactor": "DESKTOP"}),
    ];
    assert_eq!((sent, &api.requests()[0].query), (expected.into(), &format!("key={KEY}")));
    assert_has!(field_line(&server, page, &format!("{PUBLIC}/refused")), "answered 403; check CRUX_API_KEY");
}

#[test]
fn nothing_is_sent_without_a_key_or_with_the_flag_off() {
    let api = Site::start();
    for (key, flags) in [("", &[][..]), (KEY, &["--no-performance-crux"])] {
        let (server, page) = start(&api, key, flags);
        assert_has!(field_line(&server, page, PUBLIC), "n/a");
    }
    assert!(api.requests().is_empty());
}
