//! Someone's own browser, to attach to, and a raw CDP client that plays the person using it.

use std::fs;
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::Mutex;

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use super::{Home, LOOPBACK_ONLY, TIMEOUT, browsers, eventually, program};

const NAMES: &[&str] = &["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", MACOS];
const MACOS: &str = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

pub struct Chrome {
    child: Child,
    port: u16,
    socket_path: String,
    profile: PathBuf,
    _home: Home,
}

impl Chrome {
    pub fn executable() -> PathBuf {
        assert!(browsers::are_allowed(), "a test that needs a browser belongs in tests/e2e/");
        program(NAMES)
    }

    /// Headless, with a debugging port. It opens the URL among `arguments`, or else a blank tab.
    pub fn start(arguments: &[&str]) -> Self {
        let home = Home::new();
        let profile = home.path().join("profile");
        let mut command = home.command(Self::executable());
        command.args(["--headless", "--remote-debugging-port=0", "--no-first-run", "--disable-gpu", LOOPBACK_ONLY]);
        command.args(["--disable-background-networking", "--disable-component-update", "--disable-quic"]);
        command.args(["--password-store=basic", "--use-mock-keychain"]);
        command.arg(format!("--user-data-dir={}", profile.display())).args(arguments);
        #[cfg(unix)]
        if rustix::process::geteuid().is_root() {
            command.arg("--no-sandbox");
        }
        if arguments.iter().all(|argument| argument.starts_with('-')) {
            command.arg("about:blank");
        }
        let child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let mut chrome = Self { child, port: 0, socket_path: String::new(), profile, _home: home };
        eventually("the browser's debugging port", || {
            let written = fs::read_to_string(chrome.profile.join("DevToolsActivePort")).unwrap_or_default();
            let Some((port, path)) = written.trim().split_once('\n') else { return false };
            (chrome.port, chrome.socket_path) = (port.parse().unwrap(), path.to_owned());
            true
        });
        chrome
    }

    /// For `--browserUrl`.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// For `--wsEndpoint`.
    pub fn ws_endpoint(&self) -> String {
        format!("ws://127.0.0.1:{}{}", self.port, self.socket_path)
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// The user data directory, for `--autoConnect`.
    pub fn profile(&self) -> &Path {
        &self.profile
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn cdp(&self) -> Cdp {
        let stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        stream.set_nodelay(true).unwrap();
        let socket = tungstenite::client(self.ws_endpoint(), stream).unwrap().0;
        Cdp(Mutex::new(Connection { socket, last_id: 0, events: Vec::new() }))
    }
}

impl Drop for Chrome {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub struct Cdp(Mutex<Connection>);

struct Connection {
    socket: WebSocket<TcpStream>,
    last_id: u64,
    events: Vec<Value>,
}

impl Cdp {
    /// The result of a command to the browser.
    #[track_caller]
    pub fn call(&self, method: &str, params: Value) -> Value {
        self.call_in("", method, params)
    }

    /// The result of a command to an attached target.
    #[track_caller]
    pub fn call_in(&self, session: &str, method: &str, params: Value) -> Value {
        let id = self.send(session, method, params);
        let mut connection = self.0.lock().unwrap();
        loop {
            let mut message: Value = serde_json::from_slice(&connection.socket.read().unwrap().into_data()).unwrap();
            if message["id"] == id {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            if message["method"].is_string() {
                connection.events.push(message);
            }
        }
    }

    /// Sends a command without waiting for its result. An empty session means the browser.
    pub fn send(&self, session: &str, method: &str, params: Value) -> u64 {
        let mut connection = self.0.lock().unwrap();
        connection.last_id += 1;
        let mut message = json!({"id": connection.last_id, "method": method, "params": params});
        if !session.is_empty() {
            message["sessionId"] = json!(session);
        }
        connection.socket.send(Message::text(message.to_string())).unwrap();
        connection.last_id
    }

    /// The events that arrived before the last result.
    pub fn events(&self) -> Vec<Value> {
        self.0.lock().unwrap().events.clone()
    }

    /// The `TargetInfo` of every tab.
    pub fn pages(&self) -> Vec<Value> {
        let targets = self.call("Target.getTargets", json!({}));
        targets["targetInfos"].as_array().unwrap().iter().filter(|target| target["type"] == "page").cloned().collect()
    }

    /// Attaches to the tab whose URL holds this text, once there is one, and gives the session.
    #[track_caller]
    pub fn attach(&self, url_part: &str) -> String {
        let mut page = None;
        eventually(&format!("a tab at {url_part}"), || {
            page = self.pages().into_iter().find(|page| page["url"].as_str().unwrap().contains(url_part));
            page.is_some()
        });
        let params = json!({"targetId": page.unwrap()["targetId"], "flatten": true});
        self.call("Target.attachToTarget", params)["sessionId"].as_str().unwrap().to_owned()
    }

    /// The value of an expression, awaited.
    #[track_caller]
    pub fn eval(&self, session: &str, expression: &str) -> Value {
        let params = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let mut result = self.call_in(session, "Runtime.evaluate", params);
        assert!(result["exceptionDetails"].is_null(), "{expression}: {result}");
        result["result"]["value"].take()
    }

    /// A trusted click at a point of the viewport.
    pub fn click(&self, session: &str, x: f64, y: f64) {
        for kind in ["mouseMoved", "mousePressed", "mouseReleased"] {
            let button = if kind == "mouseMoved" { "none" } else { "left" };
            let event = json!({"type": kind, "x": x, "y": y, "button": button, "clickCount": 1});
            self.call_in(session, "Input.dispatchMouseEvent", event);
        }
    }
}
