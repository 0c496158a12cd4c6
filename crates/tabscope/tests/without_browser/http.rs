//! Who is let in by `tabscope serve --http`.

use serde_json::json;

use crate::support::*;

#[test]
fn token_host_origin_and_size_are_checked() {
    let flags = ["--allowedHost=grid.test", "--allowedOrigin=https://app.test:443", "--maxRequestBytes=2000"];
    let server = Http::launching(&flags);
    assert!(server.address.starts_with("127.0.0.1:"), "{}", server.address);
    let status = |changed: &[(&str, &str)]| server.greet(changed)[9..12].to_owned();
    assert_eq!(status(&[]), "200");
    assert_eq!(status(&[("Authorization", "")]), "401");
    assert_eq!(status(&[("Authorization", "Bearer wrong-token")]), "401");
    assert_eq!(status(&[("Host", "other.test")]), "403");
    assert_eq!(status(&[("Host", "grid.test:8000")]), "200");
    assert_eq!(status(&[("Origin", "https://other.test")]), "403");
    assert_eq!(status(&[("Origin", "https://app.test")]), "200");
    let allowed = "access-control-allow-origin: https://app.test";
    assert_has!(server.greet(&[("Origin", "https://app.test")]), allowed, "expose-headers: mcp-session-id");
    let preflight = |origin| {
        let asked = [("Access-Control-Request-Method", "POST"), ("Access-Control-Request-Headers", "authorization")];
        server.send("OPTIONS", &[("Origin", origin), ("Authorization", ""), asked[0], asked[1]], "")
    };
    assert_has!(preflight("https://app.test"), " 200 ", allowed, "allow-headers: authorization");
    for other in ["https://other.test", "https://app.test:8443", "http://app.test"] {
        assert_lacks!(preflight(other), "allow-origin");
    }
    assert_has!(server.send("POST", &[], &json!({"padding": "x".repeat(2000)}).to_string()), " 413 ");

    let home = Home::new();
    home.write("token.txt", "\u{feff}chosen-by-the-team\r\n");
    let server = Http::start(home, &["--tokenFile=token.txt"]);
    assert_eq!(server.token, "", "a chosen token is not printed");
    assert_has!(server.greet(&[("Authorization", "Bearer chosen-by-the-team")]), "serverInfo");
    let from_a_page = [("Authorization", "Bearer chosen-by-the-team"), ("Origin", "http://localhost:3000")];
    assert_has!(server.greet(&from_a_page), " 403 ");
    assert_has!(server.home.run(&["serve", "--http", &server.address]).fails(1), "Cannot listen");
    assert_has!(server.home.run(&["serve", "--http", "abc"]).fails(2), "HOST:PORT");
    server.home.write("token.txt", "\n");
    assert_has!(server.home.run(&["serve", "--http=0", "--tokenFile=token.txt"]).fails(1), "at least 8");
}

#[test]
fn a_place_is_freed_when_its_client_leaves_or_falls_silent() {
    let server = Http::launching(&["--maxClients=2"]);
    let (first, _second) = (server.join(), server.join());
    assert_has!(server.greet(&[]), "limit of 2 clients", "--maxClients");
    first.leave();
    eventually("the place of the client that left", || server.greet(&[]).contains("serverInfo"));

    let server = Http::launching(&["--maxClients=1", "--clientTimeout=1"]);
    let silent = server.join();
    eventually("the place of the silent client", || server.greet(&[]).contains("serverInfo"));
    assert_has!(silent.post(json!({"jsonrpc": "2.0", "id": 3, "method": "tools/list"})), " 404 ");
}
