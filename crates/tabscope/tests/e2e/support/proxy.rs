//! A debugging endpoint in front of a real browser, which refuses chosen commands as another browser might.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::net::TcpStream;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::{Error, Message, WebSocket};

use super::{Chrome, Request, Response, Site};

/// A method, the type of target that refuses it, and whether it does so only once.
type Rule = Arc<Mutex<Option<(String, String, bool)>>>;

pub struct RefusingProxy {
    site: Site,
    rule: Rule,
}

impl RefusingProxy {
    pub fn before(chrome: &Chrome) -> Self {
        let proxy = Self { site: Site::start(), rule: Rule::default() };
        let (endpoint, port, rule) = (chrome.ws_endpoint(), chrome.port(), proxy.rule.clone());
        proxy.site.route("/browser", move |request| upgrade(request, &endpoint, port, rule.clone()));
        proxy
    }

    /// For `--wsEndpoint`.
    pub fn ws_endpoint(&self) -> String {
        self.site.url("/browser").replace("http", "ws")
    }

    /// From now on, targets of this type (`browser`, `tab`, `page`, `iframe`, `worker`, …) refuse `method`.
    pub fn refuse(&self, method: &str, target_type: &str) {
        *self.rule.lock().unwrap() = Some((method.into(), target_type.into(), false));
    }

    /// As Chrome does in the middle of a navigation.
    pub fn refuse_once(&self, method: &str, target_type: &str) {
        *self.rule.lock().unwrap() = Some((method.into(), target_type.into(), true));
    }
}

fn upgrade(request: &Request, endpoint: &str, port: u16, rule: Rule) -> Response {
    let browser = tungstenite::client(endpoint, TcpStream::connect(("127.0.0.1", port)).unwrap()).unwrap().0;
    Response::websocket(request, move |client| _ = relay(client, browser, &rule))
}

fn relay(mut client: WebSocket<TcpStream>, mut browser: WebSocket<TcpStream>, rule: &Rule) -> Option<()> {
    for socket in [&client, &browser] {
        socket.get_ref().set_read_timeout(Some(Duration::from_millis(1))).ok()?;
        socket.get_ref().set_nodelay(true).ok()?;
    }
    let mut types = HashMap::from([(Value::Null, json!("browser"))]);
    loop {
        for command in arrived(&mut client)? {
            let is_refused = rule.lock().unwrap().as_ref().is_some_and(|(method, kind, _)| {
                command["method"] == *method && types.get(&command["sessionId"]).is_some_and(|it| it == kind)
            });
            if is_refused {
                let is_passing = rule.lock().unwrap().take_if(|(.., is_once)| *is_once).is_some();
                let message = if is_passing { "Not attached to an active page" } else { "Not supported" };
                let refusal = json!({"id": command["id"], "error": {"code": -32601, "message": message}});
                client.send(Message::text(refusal.to_string())).ok()?;
            } else {
                browser.send(Message::text(command.to_string())).ok()?;
            }
        }
        for message in arrived(&mut browser)? {
            if message["method"] == "Target.attachedToTarget" {
                types.insert(message["params"]["sessionId"].clone(), message["params"]["targetInfo"]["type"].clone());
            }
            client.send(Message::text(message.to_string())).ok()?;
        }
    }
}

/// The messages that are waiting, or `None` once the socket is closed.
fn arrived(socket: &mut WebSocket<TcpStream>) -> Option<Vec<Value>> {
    let mut messages = Vec::new();
    loop {
        match socket.read() {
            Ok(message) => messages.extend(serde_json::from_slice::<Value>(&message.into_data())),
            Err(Error::Io(error)) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                return Some(messages);
            }
            Err(_) => return None,
        }
    }
}
