use serde_json::json;

use super::*;

#[test]
fn a_request_shows_its_bodies_chain_and_timing_with_credentials_masked() {
    let fetch = "await (await fetch('/old?page=2&access_token=fake-url', {method: 'POST', body: JSON.stringify({user: 'ada', password: 'fake-body'}),
        headers: {Authorization: 'Bearer fake-header', 'X-Api-Key': 'fake-key'}})).text()";
    let exchange = |flags: &[&str]| {
        let tab = Tab::new(flags);
        tab.site.route("/old", |_| Response::redirect("/new?token=fake-next").status(307));
        tab.site.route("/new", |_| {
            Response::json(json!({"ok": true, "refreshToken": "fake-answer"}))
                .header("Set-Cookie", "next=fake-set; HttpOnly")
        });
        tab.show("<script>document.cookie = 'session=fake-cookie'</script>");
        tab.js(fetch);
        let detail = tab.request_detail("/new");
        (tab, detail)
    };
    let (tab, detail) = exchange(&[]);
    assert_has!(
        detail,
        "Status: 200",
        "ms in all",
        "- authorization:Bearer <redacted>",
        "- cookie:session=<redacted>",
        "- set-cookie:next=<redacted>; HttpOnly"
    );
    assert_has!(
        detail,
        r#"{"user":"ada","password":"<redacted>"}"#,
        r#"{"ok":true,"#,
        "### Redirect chain\nreqid=2 POST",
        "page=2&access_token=<redacted> [307]"
    );
    let har = tab.temp().join("all.har");
    tab.ok("list_network_requests", json!({"filePath": har}));
    let saved = std::fs::read_to_string(&har).unwrap();
    assert_lacks!(
        [detail, tab.ok("list_network_requests", json!({})), saved.clone()].concat(),
        "fake-url",
        "fake-body",
        "fake-header",
        "fake-key",
        "fake-next",
        "fake-answer",
        "fake-set"
    );
    assert_has!(saved, r#"{\"ok\":true,"#);
    let validate = "require('har-validator').har(JSON.parse(require('fs').readFileSync(process.argv[1]))).catch(error => { console.error(error.errors); process.exit(1) })";
    assert!(
        std::process::Command::new("node")
            .args(["-e", validate])
            .arg(har)
            .current_dir(npm_set("bundles"))
            .status()
            .unwrap()
            .success()
    );

    assert_has!(
        exchange(&["--no-redact-network-headers"]).1,
        "Bearer fake-header",
        "session=fake-cookie",
        "token=fake-next",
        "fake-body"
    );
}

#[test]
fn bodies_are_saved_byte_for_byte_and_outlast_a_navigation() {
    let tab = Tab::with("<p>Idle");
    let binary: Vec<u8> = (0..=255).rev().collect();
    let bodies = [
        ("binary", "application/octet-stream", binary.clone()),
        ("legacy", "text/plain; charset=shift_jis", b"\x93\xfa\x96\x7b".to_vec()),
        ("large", "text/plain", b"0123456789".repeat(3_000_000)),
    ];
    for (name, kind, body) in bodies.clone() {
        tab.site.route(&format!("/{name}"), move |_| Response::bytes(kind, body.clone()));
        tab.js(&format!(
            "(await (await fetch('/{name}', {{method: 'POST', body: new Uint8Array([255, 0, 1])}})).blob()).size"
        ));
    }
    assert_has!(tab.request_detail("/binary"), "<binary data, 256 bytes");
    assert_has!(tab.request_detail("/legacy"), "日本");
    assert_has!(tab.request_detail("/large"), "... <truncated>", "30000000 bytes in all");
    tab.ok("navigate_page", json!({"url": tab.site.cross_site_url("/")}));
    let list = tab.ok("list_network_requests", json!({"includePreservedRequests": true, "resourceTypes": ["fetch"]}));
    let (sent, received) = (tab.temp().join("sent.bin"), tab.temp().join("received.bin"));
    for (name, _, body) in bodies {
        tab.ok(
            "get_network_request",
            json!({"reqid": id_on_line(&list, name), "requestFilePath": sent, "responseFilePath": received}),
        );
        assert!(std::fs::read(&received).unwrap() == body, "{name}");
        assert_eq!(std::fs::read(&sent).unwrap(), [255, 0, 1]);
    }
}

#[test]
fn the_browsers_reason_for_a_failure_is_given() {
    let tab = Tab::with("<p>Idle");
    tab.site.route("/closed", |_| Response::text("no"));
    tab.site.route("/cookie", |_| Response::text("").header("Set-Cookie", "tracker=fake-value; SameSite=None"));
    tab.site.route("/worker.js", |_| Response::script("fetch('/from-worker')"));
    let (closed, cookie) = (tab.site.cross_site_url("/closed"), tab.site.cross_site_url("/cookie"));
    tab.js(&format!("(new Worker('/worker.js'), await Promise.allSettled([fetch('{closed}?plain'), fetch('{closed}?put', {{method: 'PUT'}}), fetch('{cookie}', {{mode: 'no-cors', credentials: 'include'}})]), 0)"));
    assert_has!(
        tab.request_detail("?plain"),
        "### Request failed with\nnet::ERR_FAILED. CORS: the response has no Access-Control-Allow-Origin header"
    );
    assert_has!(
        tab.request_detail(&format!("PUT {closed}")),
        "the preflight response has no Access-Control-Allow-Origin"
    );
    tab.listed("list_network_requests", &format!("OPTIONS {closed}?put [200]"));
    let detail = tab.request_detail("/cookie");
    // Which reason comes first depends on whether this build of Chromium blocks third-party cookies.
    assert_has!(detail, "### Blocked cookies\n- tracker was not stored: ");
    tab.js("await fetch('/cookie?own').then(() => 0)");
    assert_has!(tab.request_detail("?own"), "tracker was not stored: SameSite=None needs Secure");
    assert_lacks!(detail, "fake-value");
    tab.listed("list_network_requests", "/from-worker [404]");
    let failed = tab.ok("list_network_requests", json!({"failedOnly": true, "query": "closed"}));
    assert_has!(failed, "Showing 1-2 of 2");
}

#[test]
fn sockets_and_event_streams_show_their_messages_at_once() {
    use std::io::Write;
    use tungstenite::protocol::CloseFrame;
    let (tab, never) = (Tab::with("<p>Idle"), Gate::new());
    tab.site.route("/socket", |request| {
        Response::websocket(request, |mut socket| {
            socket.read().unwrap();
            socket.send("welcome".into()).unwrap();
            socket.close(Some(CloseFrame { code: 4001.into(), reason: "expired".into() })).unwrap();
            while socket.read().is_ok() {}
        })
    });
    tab.site.route("/events", move |_| {
        let never = never.clone();
        Response::streamed("text/event-stream", move |stream| {
            stream.write_all(b"event: price\ndata: 42\n\n").map(|()| never.wait())
        })
    });
    tab.js("await new Promise(done => { const socket = new WebSocket(`ws://${location.host}/socket`); socket.onopen = () => socket.send('hello'); socket.onclose = () => done(0) })");
    tab.js("await new Promise(done => new EventSource('/events').addEventListener('price', () => done(0)))");
    assert_has!(
        tab.ok("list_network_requests", json!({"resourceTypes": ["websocket"]})),
        "Showing 1-1 of 1",
        "/socket [101]"
    );
    assert_has!(
        tab.request_detail("/socket"),
        "sent text: hello",
        "received text: welcome",
        "Closed with code 4001 \"expired\""
    );
    assert_has!(tab.request_detail("/events"), "received price: 42", "Still open");
}

#[test]
fn a_page_that_never_stops_fetching_is_kept_within_bounds() {
    let tab = Tab::with("<p>Idle");
    tab.js("await fetch('/first-failure').then(() => 0)");
    let flood = "await (async () => { const url = URL.createObjectURL(new Blob(['x'])); for (let n = 0; n < 16; n++) await Promise.all(Array.from({length: 100}, () => fetch(url).then(it => it.text()))) })()";
    tab.js(flood);
    tab.js(flood);
    assert_has!(tab.ok("list_network_requests", json!({})), "older requests were dropped", "/first-failure [404]");
}

#[test]
fn a_request_body_that_the_page_packed_is_shown_as_text() {
    let tab = Tab::with("");
    tab.js("fetch('/events', {method: 'POST', headers: {'Content-Encoding': 'gzip'}, body: await new Response(
        new Blob(['page viewed']).stream().pipeThrough(new CompressionStream('gzip'))).arrayBuffer()}).then(it => it.status)");
    assert_has!(tab.request_detail("/events"), "page viewed");
}
