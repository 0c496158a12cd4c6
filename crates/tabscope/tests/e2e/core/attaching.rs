use serde_json::json;

use super::*;

use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A port that forwards WebSocket upgrades to the browser once `gate` opens, and answers anything else with 404.
/// Gives the port and the text of each upgrade request.
fn gated_port(chrome: &Chrome, gate: &Gate) -> (u16, Arc<std::sync::Mutex<Vec<String>>>) {
    use std::io::{Read, Write};
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, target, gate, upgrades) =
        (listener.local_addr().unwrap().port(), chrome.port(), gate.clone(), Arc::default());
    let seen: Arc<std::sync::Mutex<Vec<String>>> = Arc::clone(&upgrades);
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let mut head = vec![0; 8192];
            let length = client.read(&mut head).unwrap();
            let text = String::from_utf8_lossy(&head[..length]).to_lowercase();
            if !text.contains("upgrade") {
                client.write_all(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n").unwrap();
                continue;
            }
            seen.lock().unwrap().push(text);
            let gate = gate.clone();
            std::thread::spawn(move || {
                gate.wait();
                let mut browser = TcpStream::connect(("127.0.0.1", target)).unwrap();
                browser.write_all(&head[..length]).unwrap();
                let (mut from, mut to) = (browser.try_clone().unwrap(), client.try_clone().unwrap());
                std::thread::spawn(move || std::io::copy(&mut from, &mut to));
                std::io::copy(&mut client, &mut browser)
            });
        }
    });
    (port, upgrades)
}

#[test]
fn many_tabs_are_listed_at_once_and_only_a_used_one_is_attached() {
    let (chrome, site) = (Chrome::start(&["--renderer-process-limit=2"]), Site::start());
    let cdp = chrome.cdp();
    site.page("/frozen", "<script>fetch('/spinning'); setTimeout(() => { for (;;); }, 50)</script>");
    cdp.call(
        "Target.createTarget",
        json!({"url": site.page("/used", "<title>Used</title><script>console.log('early')</script><p>Mine")}),
    );
    let context = cdp.call("Target.createBrowserContext", json!({}))["browserContextId"].clone();
    cdp.call("Target.createTarget", json!({"url": site.cross_site_url("/frozen"), "browserContextId": context}));
    for _ in 0..37 {
        cdp.call("Target.createTarget", json!({"url": "about:blank", "background": true}));
    }
    eventually("the pages", || site.hits("/spinning") == 1 && cdp.pages().iter().any(|page| page["title"] == "Used"));

    let server = Server::bare(&["--browserUrl", &chrome.url()]);
    let listing = server.ok("list_pages", json!({}));
    assert_eq!(listing.lines().count(), 1 + 40, "{listing}");
    let attached = || cdp.pages().iter().filter(|page| page["attached"] == true).count();
    assert_eq!(attached(), 0);
    let used: u64 =
        listing.lines().find(|line| line.contains("Used")).unwrap().split(':').next().unwrap().parse().unwrap();
    assert_has!(server.ok("take_snapshot", json!({"pageId": used})), "Mine");
    assert_has!(server.ok("list_console_messages", json!({"pageId": used})), "early");
    assert_eq!(attached(), 1);

    server.close();
    eventually("detaching", || attached() == 0);
    assert_eq!(cdp.pages().len(), 40);
}

#[test]
fn calls_share_one_connection_attempt_and_auto_connect_needs_no_http() {
    let (chrome, gate, home) = (Chrome::start(&[]), Gate::new(), Home::new());
    let (port, upgrades) = gated_port(&chrome, &gate);
    let path = chrome.ws_endpoint().split_once(&chrome.port().to_string()).unwrap().1.to_owned();
    home.write("DevToolsActivePort", format!("{port}\r\n{path}\r\n"));
    let server = Server::bare(&["--autoConnect", "--userDataDir", home.work().to_str().unwrap()]);
    let calls = ["list_pages", "take_snapshot", "list_pages"].map(|tool| server.begin(tool, json!({})));
    eventually("the upgrade", || !upgrades.lock().unwrap().is_empty());
    server.tools();
    gate.open();
    calls.into_iter().map(Pending::wait).for_each(|reply| assert!(!reply.is_error, "{}", reply.text));
    assert_eq!(upgrades.lock().unwrap().len(), 1);

    let by_url = Server::bare(&["--browserUrl", &format!("http://127.0.0.1:{port}")]);
    assert_has!(by_url.err("list_pages", json!({})), "404", "--autoConnect");
    let with_headers =
        Server::bare(&["--wsEndpoint", &format!("ws://127.0.0.1:{port}{path}"), "--wsHeaders", r#"{"X-Team":"web"}"#]);
    with_headers.ok("list_pages", json!({}));
    assert_has!(upgrades.lock().unwrap()[1], "x-team: web");
}

#[test]
fn a_huge_binary_frame_is_read_and_a_disconnect_fails_calls_at_once() {
    let (site, listings) = (Site::start(), Arc::new(AtomicUsize::new(0)));
    site.route("/browser", move |request| {
        let listings = listings.clone();
        Response::websocket(request, move |mut socket| {
            while let Ok(message) = socket.read() {
                let command: Value = serde_json::from_slice(&message.into_data()).unwrap();
                let is_listing = command["method"] == "Target.getTargets";
                if is_listing && listings.fetch_add(1, Ordering::Relaxed) == 1 {
                    return;
                }
                let padding = "x".repeat(if is_listing { 70 << 20 } else { 0 });
                let answer =
                    format!(r#"{{"id":{},"result":{{"targetInfos":[],"padding":"{padding}"}}}}"#, command["id"]);
                socket.send(tungstenite::Message::binary(answer.into_bytes())).unwrap();
            }
        })
    });
    let server = Server::bare(&["--wsEndpoint", &site.url("/browser").replace("http", "ws")]);
    assert_has!(server.ok("list_pages", json!({})), "No page is open");
    assert_has!(server.err("list_pages", json!({})), "disconnected");
    assert_has!(server.ok("list_pages", json!({})), "reconnected");
}

#[test]
fn a_tab_closed_from_outside_is_noticed_and_its_id_is_not_used_again() {
    let (chrome, site) = (Chrome::start(&[]), Site::start());
    let (server, cdp) = (Server::bare(&["--wsEndpoint", &chrome.ws_endpoint()]), chrome.cdp());
    assert_eq!(server.open(site.page("/a", "<p>A")), 2);
    let tab = cdp.pages().into_iter().find(|page| page["url"] == site.url("/a")).unwrap();
    cdp.call("Target.closeTarget", json!({"targetId": tab["targetId"]}));
    let mut replies = String::new();
    eventually("the notice", || {
        replies += &server.ok("list_pages", json!({}));
        replies.contains("the selected page, 2, was closed")
    });
    assert_eq!(server.open(site.url("/a")), 3);
}

/// Ends its process when dropped.
pub struct TlsPort(std::process::Child, pub u16);

impl TlsPort {
    /// TLS in front of a plain port, with a self-signed certificate that it leaves in `folder` as `cert.pem`.
    pub fn before(port: u16, folder: &std::path::Path) -> Self {
        use std::io::BufRead;
        use std::process::{Command, Stdio};
        let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem \
            -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
        assert!(
            Command::new("openssl")
                .args(request.split_whitespace())
                .current_dir(folder)
                .output()
                .unwrap()
                .status
                .success()
        );
        // A reset must end both sides: Chrome holds every new tab for a client that seems to be there still.
        let script = "const read = require('fs').readFileSync;
            require('tls').createServer({key: read('key.pem'), cert: read('cert.pem')}, secure =>
              require('stream').pipeline(secure, require('net').connect(+process.argv[1], '127.0.0.1'), secure, () => {}),
            ).listen(0, '127.0.0.1', function () { console.log(String(this.address().port)) })";
        let mut node = Command::new("node");
        let mut this = Self(
            node.args(["-e", script, &port.to_string()]).current_dir(folder).stdout(Stdio::piped()).spawn().unwrap(),
            0,
        );
        this.1 =
            std::io::BufReader::new(this.0.stdout.take().unwrap()).lines().next().unwrap().unwrap().parse().unwrap();
        this
    }
}

impl Drop for TlsPort {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
fn certificates_are_checked_for_the_endpoint_and_for_pages() {
    let (chrome, site, home, other_home) = (Chrome::start(&[]), Site::start(), Home::new(), Home::new());
    let (debugging, web) =
        (TlsPort::before(chrome.port(), home.work()), TlsPort::before(site.port(), other_home.work()));
    let endpoint = chrome
        .ws_endpoint()
        .replace(&format!("ws://127.0.0.1:{}", chrome.port()), &format!("wss://127.0.0.1:{}", debugging.1));
    assert_has!(Server::bare(&["-w", &endpoint]).err("list_pages", json!({})), "certificate");

    site.page("/", "<title>Secure</title>");
    let trusting = |flags: &[&str]| {
        Server::builder()
            .bare()
            .env("SSL_CERT_FILE", home.work().join("cert.pem"))
            .flags(&["-w", &endpoint])
            .flags(flags)
            .start()
    };
    let page = json!({"url": format!("https://127.0.0.1:{}/", web.1)});
    assert_has!(trusting(&[]).err("new_page", page.clone()), "ERR_CERT_AUTHORITY_INVALID", "--acceptInsecureCerts");
    assert_has!(trusting(&["--acceptInsecureCerts"]).ok("new_page", page), "Secure (https:");
}

/// A slim server on a browser in which a person has a tab open at `/mine`.
fn slim_beside_a_person() -> (Server, Site, Cdp, Chrome) {
    let site = Site::start();
    site.page("/work", "<title>Work</title>");
    let chrome = Chrome::start(&[&site.page("/mine", "<title>Mine</title>")]);
    let cdp = chrome.cdp();
    eventually("the person's tab", || titles(&cdp) == ["Mine"]);
    (Server::bare(&["--slim", "--browserUrl", &chrome.url()]), site, cdp, chrome)
}

fn titles(cdp: &Cdp) -> Vec<String> {
    let mut titles: Vec<_> = cdp.pages().iter().map(|page| page["title"].as_str().unwrap().to_owned()).collect();
    titles.sort();
    titles
}

#[test]
fn slim_navigates_in_one_tab_of_its_own() {
    let (server, site, cdp, _chrome) = slim_beside_a_person();
    server.ok("navigate", json!({"url": site.page("/first", "<title>First</title>")}));
    server.ok("navigate", json!({"url": site.url("/work")}));
    assert_eq!(titles(&cdp), ["Mine", "Work"]);
}

#[test]
fn slim_evaluates_only_in_its_own_tab() {
    let (server, site, _, _chrome) = slim_beside_a_person();
    assert_has!(server.ok("evaluate", json!({"script": "location.href"})), "about:blank");
    server.ok("navigate", json!({"url": site.url("/work")}));
    assert_has!(server.ok("evaluate", json!({"script": "document.title"})), "Work");
}

#[test]
fn slim_takes_screenshots_of_its_own_tab() {
    let (server, site, cdp, _chrome) = slim_beside_a_person();
    server.ok("navigate", json!({"url": site.url("/work")}));
    let picture = || std::fs::read(server.ok("screenshot", json!({})).lines().next().unwrap()).unwrap();
    let before = picture();
    let paint = |tab: &str| cdp.eval(&cdp.attach(tab), "document.documentElement.style.background = 'red'");
    paint("/mine");
    assert!(picture() == before);
    paint("/work");
    assert!(picture() != before);
}

#[test]
fn slim_opens_another_tab_when_its_own_was_closed() {
    let (server, site, cdp, _chrome) = slim_beside_a_person();
    server.ok("navigate", json!({"url": site.url("/work")}));
    let own = cdp.pages().into_iter().find(|page| page["title"] == "Work").unwrap();
    cdp.call("Target.closeTarget", json!({"targetId": own["targetId"]}));
    eventually("the tab to close", || cdp.pages().iter().all(|page| page["targetId"] != own["targetId"]));
    server.ok("navigate", json!({"url": site.url("/work")}));
    assert_eq!(titles(&cdp), ["Mine", "Work"]);
}
