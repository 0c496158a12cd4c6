//! `tabscope serve --http`.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::*;

struct Http {
    child: Child,
    address: String,
    token: String,
    home: Home,
}

impl Http {
    fn start(home: Home, flags: &[&str]) -> Self {
        let log = home.path().join("stderr.txt");
        let mut command = home.command(BINARY);
        command.args(["serve", "--http", "0"]).args(flags).stdin(Stdio::null()).stderr(File::create(&log).unwrap());
        let mut server = Self { child: command.spawn().unwrap(), address: String::new(), token: String::new(), home };
        eventually("the server to listen", || {
            assert!(server.child.try_wait().unwrap().is_none(), "{}", fs::read_to_string(&log).unwrap());
            fs::read_to_string(&log).unwrap().contains("/mcp\n")
        });
        let said = fs::read_to_string(&log).unwrap();
        let after = |start| said.lines().find_map(|line| line.strip_prefix(start)).unwrap_or_default();
        server.address = after("Listening on http://").trim_end_matches("/mcp").to_owned();
        server.token = after("Bearer token: ").to_owned();
        server
    }

    fn launching(flags: &[&str]) -> Self {
        Self::start(Home::new(), &[flags, &[&format!("--chromeArg={LOOPBACK_ONLY}")]].concat())
    }

    /// The whole response. A header in `changed` replaces the usual one, or removes it if empty.
    fn send(&self, method: &str, changed: &[(&str, &str)], body: &str) -> String {
        let (bearer, length) = (format!("Bearer {}", self.token), body.len().to_string());
        let usual = [
            ("Host", self.address.as_str()),
            ("Authorization", &bearer),
            ("Accept", "application/json, text/event-stream"),
            ("Content-Type", "application/json"),
            ("Content-Length", &length),
        ];
        let kept = usual.iter().filter(|(name, _)| changed.iter().all(|(other, _)| other != name));
        let sent = kept.chain(changed).filter(|(_, value)| !value.is_empty());
        let head: String = sent.map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        // HTTP/1.0 gets a response without chunks, which ends with the connection.
        stream.write_all(format!("{method} /mcp HTTP/1.0\r\n{head}\r\n{body}").as_bytes()).unwrap();
        let mut response = Vec::new();
        let _ = stream.read_to_end(&mut response);
        String::from_utf8(response).unwrap()
    }

    fn greet(&self, changed: &[(&str, &str)]) -> String {
        let client = json!({"name": "tests", "version": "1"});
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {"roots": {}}, "clientInfo": client});
        self.send(
            "POST",
            changed,
            &json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}).to_string(),
        )
    }

    fn join(&self) -> Client<'_> {
        let response = self.greet(&[]);
        assert_has!(response, "serverInfo");
        let session = response.lines().find_map(|line| line.strip_prefix("mcp-session-id: ")).unwrap().to_owned();
        let client = Client { server: self, session };
        client.post(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }
}

impl Drop for Http {
    fn drop(&mut self) {
        signal(self.child.id(), "TERM");
        let _ = self.child.wait();
    }
}

struct Client<'a> {
    server: &'a Http,
    session: String,
}

impl Client<'_> {
    fn post(&self, message: Value) -> String {
        self.server.send("POST", &[("Mcp-Session-Id", &self.session)], &message.to_string())
    }

    #[track_caller]
    fn text(&self, tool: &str, arguments: Value, fails: bool) -> String {
        let params = json!({"name": tool, "arguments": arguments});
        let response = self.post(json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": params}));
        let last = response.lines().filter_map(|line| line.strip_prefix("data: ")).next_back();
        let message: Value = serde_json::from_str(last.unwrap_or_default()).expect(&response);
        assert_eq!(message["result"]["isError"], fails, "{tool}: {message}");
        message["result"]["content"][0]["text"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn ok(&self, tool: &str, arguments: Value) -> String {
        self.text(tool, arguments, false)
    }

    #[track_caller]
    fn err(&self, tool: &str, arguments: Value) -> String {
        self.text(tool, arguments, true)
    }

    fn leave(&self) {
        assert_has!(self.server.send("DELETE", &[("Mcp-Session-Id", &self.session)], ""), " 202 ");
    }
}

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
    assert_has!(server.send("POST", &[], &json!({"padding": "x".repeat(2000)}).to_string()), " 413 ");

    let home = Home::new();
    home.write("token.txt", "\u{feff}chosen-by-the-team\r\n");
    let server = Http::start(home, &["--tokenFile=token.txt"]);
    assert_eq!(server.token, "", "a chosen token is not printed");
    assert_has!(server.greet(&[("Authorization", "Bearer chosen-by-the-team")]), "serverInfo");
    let from_a_page = [("Authorization", "Bearer chosen-by-the-team"), ("Origin", "http://localhost:3000")];
    assert_has!(server.greet(&from_a_page), " 403 ");
    assert_has!(server.home.run(&["serve", "--http", &server.address]).fails(1), "Cannot listen");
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

#[test]
fn clients_of_a_remote_browser_keep_their_pages_and_files_apart() {
    let site = Site::start();
    let chrome = Chrome::start(&[&site.page("/owner", "<title>Owner</title>")]);
    let server = Http::start(Home::new(), &["--wsEndpoint", &chrome.ws_endpoint(), "--maxPagesPerClient=2"]);
    let (ada, bob) = (server.join(), server.join());
    let opened = ada.ok("new_page", json!({"url": site.page("/ada", "<h1>Ada's page</h1>")}));
    let id: u64 =
        opened.lines().find(|line| line.contains("/ada")).unwrap().split(':').next().unwrap().parse().unwrap();
    let upload = site.page("/bob", "<input type=file aria-label=File>");
    assert_lacks!(bob.ok("new_page", json!({"url": upload})), "/ada", "/owner");
    let by_id = json!({"name": "take_snapshot", "arguments": {"pageId": id}});
    assert_lacks!(bob.post(json!({"jsonrpc": "2.0", "id": 9, "method": "tools/call", "params": by_id})), "Ada's page");

    let saved = ada.ok("take_snapshot", json!({"filePath": "notes.txt"}));
    let file = saved.lines().find_map(|line| line.strip_prefix("Saved snapshot to ")).unwrap().trim_end_matches('.');
    assert_has!(fs::read_to_string(file).unwrap(), "Ada's page");
    bob.err("take_snapshot", json!({"filePath": file}));
    assert_has!(bob.err("navigate_page", json!({"url": format!("file://{file}")})), "file");
    assert_has!(fs::read_to_string(file).unwrap(), "Ada's page");

    let more = |n| json!({"url": site.page(&format!("/ada{n}"), "")});
    let refused = (0..2).map(|n| ada.post(json!({"jsonrpc": "2.0", "id": 5, "method": "tools/call", "params": {"name": "new_page", "arguments": more(n)}})));
    assert_has!(refused.collect::<Vec<_>>()[1], r#""isError":true"#, "2 pages");

    ada.leave();
    let cdp = chrome.cdp();
    eventually("Ada's pages to close", || !json!(cdp.pages()).to_string().contains("/ada"));
    eventually("Ada's files to go", || !fs::exists(file).unwrap());
    assert_has!(json!(cdp.pages()).to_string(), "/bob", "/owner");
    assert_has!(bob.ok("list_pages", json!({})), "/bob");

    let home = server.home.clone();
    drop(server);
    eventually("Bob's pages to go with the server", || !json!(cdp.pages()).to_string().contains("/bob"));
    assert_eq!(home.temp().read_dir().unwrap().count(), 0, "files were left behind");
}

/// `TABSCOPE_HTTP_SECONDS=60` makes a longer run of it.
#[test]
fn sixteen_official_clients_work_at_once_and_nothing_crosses() {
    let site = Site::start();
    site.route("/work", |_| Response::text("done"));
    let app = site.page(
        "/",
        "<h1></h1><button onclick='clicks++; console.log(me); fetch(`/work?${me}`)'>Work</button>
         <script>me = location.search.slice(1); clicks = 0; document.querySelector('h1').append(me);
         document.cookie = `${me}=1`; localStorage[me] = 1</script>",
    );
    let server = Http::launching(&[]);
    let seconds = std::env::var("TABSCOPE_HTTP_SECONDS").unwrap_or_else(|_| "3".to_owned());
    let mut clients = server.home.command(python_with_mcp());
    clients.arg(repository().join("crates/tabscope/tests/python/http_clients.py"));
    clients.args([&format!("http://{}/mcp", server.address), &server.token, &app, "16", &seconds]);
    let report = Run::from(clients.output().unwrap()).ok();
    println!("{report}");
    assert_has!(report, "16 clients made");
    for request in site.requests().iter().filter(|request| request.path == "/work") {
        assert_eq!(request.header("Cookie"), Some(format!("{}=1", request.query).as_str()));
    }
}
