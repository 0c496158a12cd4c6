//! The binary as an MCP server on stdio, with a small client.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use base64::prelude::*;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::{BINARY, Home, LOOPBACK_ONLY, TIMEOUT, browsers, eventually};

#[derive(Debug, Clone)]
pub struct Reply {
    pub text: String,
    pub is_error: bool,
    pub images: Vec<Image>,
    /// `Null` without `--experimentalStructuredContent`.
    pub structured: Value,
}

#[derive(Debug, Clone)]
pub struct Image {
    pub mime_type: String,
    pub bytes: Vec<u8>,
}

impl Reply {
    fn from_message(message: &Value) -> Self {
        assert!(message["error"].is_null(), "protocol error: {message}");
        let result = &message["result"];
        let parts =
            |kind: &'static str| result["content"].as_array().unwrap().iter().filter(move |p| p["type"] == kind);
        let image = |part: &Value| Image {
            mime_type: part["mimeType"].as_str().unwrap().to_owned(),
            bytes: BASE64_STANDARD.decode(part["data"].as_str().unwrap()).unwrap(),
        };
        Self {
            text: parts("text").map(|part| part["text"].as_str().unwrap()).collect::<Vec<_>>().join("\n"),
            is_error: result["isError"] == true,
            images: parts("image").map(image).collect(),
            structured: result["structuredContent"].clone(),
        }
    }
}

#[derive(Default)]
enum Roots {
    #[default]
    NotOffered,
    NeverAnswered,
    Listed(Vec<PathBuf>),
}

#[derive(Default)]
pub struct Builder {
    flags: Vec<String>,
    bare: bool,
    env: Vec<(OsString, OsString)>,
    home: Option<Home>,
    roots: Roots,
    elicitation: Option<Value>,
    without_handshake: bool,
}

impl Builder {
    pub fn flags(mut self, flags: &[&str]) -> Self {
        self.flags.extend(flags.iter().map(|flag| flag.to_string()));
        self
    }

    /// Leaves out the default flags.
    pub fn bare(mut self) -> Self {
        self.bare = true;
        self
    }

    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.env.push((name.as_ref().to_owned(), value.as_ref().to_owned()));
        self
    }

    /// Runs as the user of an earlier server (`server.home()`) or of a `Home::new()`.
    pub fn home(mut self, home: &Home) -> Self {
        self.home = Some(home.clone());
        self
    }

    pub fn roots(mut self, roots: &[&Path]) -> Self {
        self.roots = Roots::Listed(roots.iter().map(|root| root.to_path_buf()).collect());
        self
    }

    /// Offers roots and never answers a request for them.
    pub fn silent_roots(mut self) -> Self {
        self.roots = Roots::NeverAnswered;
        self
    }

    /// Offers elicitation, and gives this result to each question. With `Null`, it leaves them open.
    pub fn answering(mut self, result: Value) -> Self {
        self.elicitation = Some(result);
        self
    }

    pub fn without_handshake(mut self) -> Self {
        self.without_handshake = true;
        self
    }

    pub fn start(self) -> Server {
        let home = self.home.unwrap_or_default();
        let stderr = NamedTempFile::new_in(home.root()).unwrap();
        let mut command = home.command(BINARY);
        if !self.bare {
            command.args(["--headless", "--isolated", &format!("--chromeArg={LOOPBACK_ONLY}")]);
            if !self.flags.iter().any(|flag| flag.starts_with("--executablePath")) {
                command.args(browsers::flags());
            }
        }
        command.args(&self.flags).envs(self.env);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(stderr.path()).unwrap());
        let mut child = command.spawn().unwrap();

        let mut capabilities = if matches!(self.roots, Roots::NotOffered) { json!({}) } else { json!({"roots": {}}) };
        self.elicitation.iter().for_each(|_| capabilities["elicitation"] = json!({}));
        let wire = Arc::new(Wire {
            input: Mutex::new(child.stdin.take()),
            waiting: Mutex::new(Some(HashMap::new())),
            ..Wire::default()
        });
        let (reader, output) = (wire.clone(), child.stdout.take().unwrap());
        thread::spawn(move || reader.read(output, &self.roots, self.elicitation.as_ref()));

        let mut server = Server { pid: child.id(), child: Mutex::new(child), wire, stderr, home, info: Value::Null };
        if !self.without_handshake {
            let client = json!({"name": "tests", "version": "1"});
            let hello = json!({"protocolVersion": "2025-11-25", "capabilities": capabilities, "clientInfo": client});
            server.info = server.request("initialize", hello)["result"].take();
            server.wire.write(json!({"method": "notifications/initialized"}));
        }
        server
    }
}

#[derive(Default)]
struct Wire {
    input: Mutex<Option<ChildStdin>>,
    last_id: AtomicU64,
    /// `None` once the server has closed its output.
    waiting: Mutex<Option<HashMap<u64, Sender<Value>>>>,
    notifications: Mutex<Vec<Value>>,
}

impl Wire {
    fn write(&self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        if let Some(input) = self.input.lock().unwrap().as_mut() {
            // A server that has gone shows as a missing reply.
            let _ = input.write_all(format!("{message}\n").as_bytes());
        }
    }

    fn read(&self, output: ChildStdout, roots: &Roots, elicitation: Option<&Value>) {
        for line in BufReader::new(output).lines().map_while(Result::ok) {
            let Ok(message) = serde_json::from_str::<Value>(&line) else {
                eprintln!("the server wrote something other than JSON to stdout: {line}");
                break;
            };
            match (message["method"].as_str(), roots) {
                (Some("roots/list"), Roots::Listed(roots)) => {
                    let root = |path| json!({"uri": url::Url::from_file_path(path).unwrap().as_str()});
                    let roots: Vec<_> = roots.iter().map(root).collect();
                    self.write(json!({"id": message["id"], "result": {"roots": roots}}));
                }
                (Some("elicitation/create"), _) => {
                    self.notifications.lock().unwrap().push(message.clone());
                    if let Some(result) = elicitation.filter(|result| !result.is_null()) {
                        self.write(json!({"id": message["id"], "result": result}));
                    }
                }
                (Some(_), _) => self.notifications.lock().unwrap().push(message),
                (None, _) => {
                    let id = message["id"].as_u64().unwrap_or_default();
                    if let Some(waiter) = self.waiting.lock().unwrap().as_mut().and_then(|all| all.remove(&id)) {
                        let _ = waiter.send(message);
                    }
                }
            }
        }
        self.waiting.lock().unwrap().take();
    }
}

/// A request in flight.
pub struct Pending {
    id: u64,
    what: String,
    wire: Arc<Wire>,
    reply: Receiver<Value>,
}

impl Pending {
    #[track_caller]
    pub fn wait(self) -> Reply {
        Reply::from_message(&self.message())
    }

    pub fn cancel(self) {
        self.wire.write(json!({"method": "notifications/cancelled", "params": {"requestId": self.id}}));
    }

    pub fn is_done(&self) -> bool {
        !self.wire.waiting.lock().unwrap().as_ref().is_some_and(|all| all.contains_key(&self.id))
    }

    /// The progress notifications of this call so far.
    pub fn progress(&self) -> Vec<Value> {
        let all = self.wire.notifications.lock().unwrap();
        all.iter()
            .map(|message| message["params"].clone())
            .filter(|params| params["progressToken"] == self.id)
            .collect()
    }

    #[track_caller]
    fn message(self) -> Value {
        match self.reply.recv_timeout(TIMEOUT) {
            Ok(message) => message,
            Err(error) => panic!("no reply to {}: {error}", self.what),
        }
    }
}

pub struct Server {
    /// The result of `initialize`.
    pub info: Value,
    pid: u32,
    child: Mutex<Child>,
    wire: Arc<Wire>,
    stderr: NamedTempFile,
    home: Home,
}

impl Server {
    /// Headless and isolated, with no name resolution beyond loopback.
    pub fn start(flags: &[&str]) -> Self {
        Self::builder().flags(flags).start()
    }

    /// With these flags alone.
    pub fn bare(flags: &[&str]) -> Self {
        Self::builder().bare().flags(flags).start()
    }

    pub fn builder() -> Builder {
        Builder::default()
    }

    pub fn send(&self, method: &str, mut params: Value) -> Pending {
        let id = self.wire.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let (waiter, reply) = mpsc::channel();
        if let Some(waiting) = self.wire.waiting.lock().unwrap().as_mut() {
            waiting.insert(id, waiter);
        }
        let what = format!("{method} {:.300}", params.to_string());
        if method == "tools/call" {
            params["_meta"]["progressToken"] = json!(id);
        }
        self.wire.write(json!({"id": id, "method": method, "params": params}));
        Pending { id, what, wire: self.wire.clone(), reply }
    }

    /// Any request; gives the whole JSON-RPC response.
    #[track_caller]
    pub fn request(&self, method: &str, params: Value) -> Value {
        self.send(method, params).message()
    }

    pub fn begin(&self, tool: &str, arguments: Value) -> Pending {
        self.send("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Reply {
        self.begin(tool, arguments).wait()
    }

    /// The text of a call that must succeed.
    #[track_caller]
    pub fn ok(&self, tool: &str, arguments: Value) -> String {
        let reply = self.call(tool, arguments);
        assert!(!reply.is_error, "{tool} failed:\n{}", reply.text);
        reply.text
    }

    /// The text of a call that must fail.
    #[track_caller]
    pub fn err(&self, tool: &str, arguments: Value) -> String {
        let reply = self.call(tool, arguments);
        assert!(reply.is_error, "{tool} should have failed:\n{}", reply.text);
        reply.text
    }

    /// Opens a page and gives its id.
    #[track_caller]
    pub fn open(&self, url: impl AsRef<str>) -> u64 {
        let text = self.ok("new_page", json!({"url": url.as_ref()}));
        let selected = text.lines().find(|line| line.contains(" [selected]"));
        let id = selected.and_then(|line| line.split(':').next()?.parse().ok());
        id.unwrap_or_else(|| panic!("no selected page in:\n{text}"))
    }

    /// The uid of the element named `Save`, or `button "Save"`. An element is preferred to text and to the page.
    #[track_caller]
    pub fn uid(&self, page: u64, name: &str) -> String {
        let snapshot = self.ok("take_snapshot", json!({"pageId": page}));
        let wanted = if name.contains('"') { name.to_owned() } else { format!("\"{name}\"") };
        let nodes = snapshot.lines().filter_map(|line| line.trim_start().strip_prefix("uid=")?.split_once(' '));
        let rank =
            |rest: &str| (rest.starts_with("RootWebArea"), rest.contains(&format!("={wanted}")), rest.starts_with('"'));
        match nodes.filter(|(_, rest)| rest.contains(&wanted)).min_by_key(|(_, rest)| rank(rest)) {
            Some((uid, _)) => uid.to_owned(),
            None => panic!("no {wanted} in:\n{snapshot}"),
        }
    }

    /// What a function returns in the page; `undefined` is `Null`.
    #[track_caller]
    pub fn eval(&self, page: u64, function: &str) -> Value {
        let text = self.ok("evaluate_script", json!({"pageId": page, "function": function}));
        match text.lines().skip_while(|line| !line.ends_with("```json")).nth(1) {
            Some("undefined") => Value::Null,
            line => serde_json::from_str(line.unwrap_or_default()).unwrap_or_else(|error| panic!("{error}:\n{text}")),
        }
    }

    /// The entries of `tools/list`.
    pub fn tools(&self) -> Vec<Value> {
        self.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone()
    }

    pub fn tool_names(&self) -> Vec<String> {
        self.tools().iter().map(|tool| tool["name"].as_str().unwrap().to_owned()).collect()
    }

    /// The parameters of each notification of this method so far.
    pub fn notifications(&self, method: &str) -> Vec<Value> {
        self.messages(method).iter_mut().map(|message| message["params"].take()).collect()
    }

    /// Each notification or request of this method that the server has sent so far.
    pub fn messages(&self, method: &str) -> Vec<Value> {
        self.wire.notifications.lock().unwrap().iter().filter(|message| message["method"] == method).cloned().collect()
    }

    /// The server's TMPDIR, where file tools may read and write.
    pub fn temp(&self) -> &Path {
        self.home.temp()
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    pub fn pid(&self) -> u32 {
        self.pid
    }

    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.stderr.path()).unwrap()).into_owned()
    }

    /// Closes the server's input, as a client does when it leaves, and waits for the exit.
    #[track_caller]
    pub fn close(&self) -> ExitStatus {
        self.wire.input.lock().unwrap().take();
        self.wait_for_exit()
    }

    #[track_caller]
    pub fn wait_for_exit(&self) -> ExitStatus {
        eventually("the server to exit", || self.child.lock().unwrap().try_wait().unwrap().is_some());
        self.child.lock().unwrap().wait().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("stderr of server {}:\n{}", self.pid, self.stderr());
        }
        let Ok(child) = self.child.get_mut() else { return };
        if matches!(child.try_wait(), Ok(None)) {
            super::signal(self.pid, "TERM");
        }
        let deadline = Instant::now() + Duration::from_secs(15);
        while matches!(child.try_wait(), Ok(None)) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(10));
        }
        let _ = child.kill();
        let _ = child.wait();
    }
}
