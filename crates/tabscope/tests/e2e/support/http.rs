//! The binary as an MCP server on HTTP, with a small client.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use super::{BINARY, Home, LOOPBACK_ONLY, TIMEOUT, assert_has, eventually, signal};

pub struct Http {
    child: Child,
    pub address: String,
    pub token: String,
    pub home: Home,
}

impl Http {
    pub fn start(home: Home, flags: &[&str]) -> Self {
        Self::with_env(home, flags, &[])
    }

    pub fn with_env(home: Home, flags: &[&str], env: &[(&str, &OsStr)]) -> Self {
        let log = home.path().join("stderr.txt");
        let mut command = home.command(BINARY);
        command.envs(env.iter().copied());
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

    /// With a browser that resolves no name beyond loopback.
    pub fn launching(flags: &[&str]) -> Self {
        Self::start(Home::new(), &[flags, &[&format!("--chromeArg={LOOPBACK_ONLY}")]].concat())
    }

    /// The whole response. A header in `changed` replaces the usual one, or removes it if empty.
    pub fn send(&self, method: &str, changed: &[(&str, &str)], body: &str) -> String {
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
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        // HTTP/1.0 gets a response without chunks, which ends with the connection.
        stream.write_all(format!("{method} /mcp HTTP/1.0\r\n{head}\r\n{body}").as_bytes()).unwrap();
        let mut response = Vec::new();
        let _ = stream.read_to_end(&mut response);
        String::from_utf8(response).unwrap()
    }

    pub fn greet(&self, changed: &[(&str, &str)]) -> String {
        let client = json!({"name": "tests", "version": "1"});
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {"roots": {}}, "clientInfo": client});
        self.send(
            "POST",
            changed,
            &json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}).to_string(),
        )
    }

    pub fn join(&self) -> Client<'_> {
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

pub struct Client<'a> {
    server: &'a Http,
    session: String,
}

impl Client<'_> {
    pub fn post(&self, message: Value) -> String {
        self.server.send("POST", &[("Mcp-Session-Id", &self.session)], &message.to_string())
    }

    /// Gives the whole JSON-RPC response.
    #[track_caller]
    pub fn request(&self, method: &str, params: Value) -> Value {
        let response = self.post(json!({"jsonrpc": "2.0", "id": 2, "method": method, "params": params}));
        let last = response.lines().filter_map(|line| line.strip_prefix("data: ")).next_back();
        serde_json::from_str(last.unwrap_or_default()).expect(&response)
    }

    #[track_caller]
    fn text(&self, tool: &str, arguments: Value, fails: bool) -> String {
        let message = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        assert_eq!(message["result"]["isError"], fails, "{tool}: {message}");
        message["result"]["content"][0]["text"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn ok(&self, tool: &str, arguments: Value) -> String {
        self.text(tool, arguments, false)
    }

    #[track_caller]
    pub fn err(&self, tool: &str, arguments: Value) -> String {
        self.text(tool, arguments, true)
    }

    pub fn leave(&self) {
        assert_has!(self.server.send("DELETE", &[("Mcp-Session-Id", &self.session)], ""), " 202 ");
    }
}
