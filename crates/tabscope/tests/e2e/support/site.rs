//! A web server on loopback whose answers a test controls to the byte.

use std::collections::HashMap;
use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

use tungstenite::WebSocket;
use tungstenite::handshake::derive_accept_key;
use tungstenite::protocol::Role;

use super::TIMEOUT;

#[derive(Debug, Clone)]
pub struct Request {
    pub method: String,
    /// Without the query.
    pub path: String,
    /// Without the `?`.
    pub query: String,
    /// By lower-case name.
    pub headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(&name.to_lowercase()).map(String::as_str)
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    fn read(stream: &TcpStream) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") {
            reader.read_until(b'\n', &mut head).ok().filter(|&read| read > 0)?;
        }
        let mut fields = [httparse::EMPTY_HEADER; 128];
        let mut parsed = httparse::Request::new(&mut fields);
        parsed.parse(&head).ok()?;
        let field = |field: &httparse::Header| (field.name.to_lowercase(), String::from_utf8_lossy(field.value).into());
        let headers: HashMap<String, String> = parsed.headers.iter().map(field).collect();
        let mut body = vec![0; headers.get("content-length").map_or(Some(0), |length| length.parse().ok())?];
        reader.read_exact(&mut body).ok()?;
        let (path, query) = parsed.path?.split_once('?').unwrap_or((parsed.path?, ""));
        Some(Self { method: parsed.method?.into(), path: path.into(), query: query.into(), headers, body })
    }
}

/// Holds responses back until the test opens it.
#[derive(Clone, Default)]
pub struct Gate(Arc<(Mutex<bool>, Condvar)>);

impl Gate {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn open(&self) {
        *self.0.0.lock().unwrap() = true;
        self.0.1.notify_all();
    }

    pub fn wait(&self) {
        drop(self.0.1.wait_timeout_while(self.0.0.lock().unwrap(), TIMEOUT * 2, |open| !*open));
    }
}

type WriteBody = Box<dyn FnOnce(&mut TcpStream) -> io::Result<()>>;

enum Body {
    Bytes(Vec<u8>),
    Streamed(WriteBody),
    Socket(Box<dyn FnOnce(WebSocket<TcpStream>)>),
    Dropped,
}

pub struct Response {
    status: u16,
    headers: Vec<(String, String)>,
    body: Body,
    delay: Duration,
    gate: Option<Gate>,
}

impl Response {
    fn with_body(body: Body) -> Self {
        Self { status: 200, headers: Vec::new(), body, delay: Duration::ZERO, gate: None }
    }

    /// This status and no body.
    pub fn empty(status: u16) -> Self {
        Self::with_body(Body::Bytes(Vec::new())).status(status)
    }

    pub fn bytes(content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self::with_body(Body::Bytes(body.into())).header("Content-Type", content_type)
    }

    pub fn html(body: impl Into<Vec<u8>>) -> Self {
        Self::bytes("text/html; charset=utf-8", body)
    }

    pub fn text(body: impl Into<Vec<u8>>) -> Self {
        Self::bytes("text/plain; charset=utf-8", body)
    }

    pub fn script(body: impl Into<Vec<u8>>) -> Self {
        Self::bytes("text/javascript; charset=utf-8", body)
    }

    pub fn json(body: serde_json::Value) -> Self {
        Self::bytes("application/json", body.to_string())
    }

    pub fn redirect(location: &str) -> Self {
        Self::empty(302).header("Location", location)
    }

    /// Sends the headers at once; the body ends when `write` returns.
    pub fn streamed(content_type: &str, write: impl FnOnce(&mut TcpStream) -> io::Result<()> + 'static) -> Self {
        Self::with_body(Body::Streamed(Box::new(write))).header("Content-Type", content_type)
    }

    pub fn websocket(request: &Request, talk: impl FnOnce(WebSocket<TcpStream>) + 'static) -> Self {
        let key = request.header("Sec-WebSocket-Key").unwrap_or_default();
        Self::with_body(Body::Socket(Box::new(talk)))
            .status(101)
            .header("Upgrade", "websocket")
            .header("Sec-WebSocket-Accept", &derive_accept_key(key.as_bytes()))
    }

    /// Never answers.
    pub fn held() -> Self {
        Self::dropped().held_until(&Gate::new())
    }

    /// Closes the connection without an answer.
    pub fn dropped() -> Self {
        Self::with_body(Body::Dropped)
    }

    pub fn status(mut self, status: u16) -> Self {
        self.status = status;
        self
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn delayed(mut self, delay: Duration) -> Self {
        self.delay = delay;
        self
    }

    pub fn held_until(mut self, gate: &Gate) -> Self {
        self.gate = Some(gate.clone());
        self
    }

    fn file(path: &Path) -> Self {
        let content_type = match path.extension().and_then(|extension| extension.to_str()).unwrap_or_default() {
            "html" => "text/html; charset=utf-8",
            "js" | "mjs" => "text/javascript; charset=utf-8",
            "css" => "text/css",
            "json" | "map" | "webmanifest" => "application/json",
            "png" => "image/png",
            "jpg" | "jpeg" => "image/jpeg",
            "svg" => "image/svg+xml",
            _ => "application/octet-stream",
        };
        fs::read(path).map_or_else(|_| Self::not_found(), |bytes| Self::bytes(content_type, bytes))
    }

    fn not_found() -> Self {
        Self::text("not found").status(404)
    }

    fn send(self, mut stream: TcpStream) -> io::Result<()> {
        if let Some(gate) = &self.gate {
            gate.wait();
        }
        thread::sleep(self.delay);
        let reason = tungstenite::http::StatusCode::from_u16(self.status).ok().and_then(|code| code.canonical_reason());
        let mut head = format!("HTTP/1.1 {} {}\r\n", self.status, reason.unwrap_or("Unknown"));
        head.extend(self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
        match self.body {
            Body::Bytes(bytes) => {
                head += &format!("Content-Length: {}\r\nConnection: close\r\n\r\n", bytes.len());
                stream.write_all(&[head.as_bytes(), &bytes].concat())
            }
            Body::Streamed(write) => {
                stream.write_all((head + "Connection: close\r\n\r\n").as_bytes())?;
                write(&mut stream)
            }
            Body::Socket(talk) => {
                stream.write_all((head + "Connection: Upgrade\r\n\r\n").as_bytes())?;
                talk(WebSocket::from_raw_socket(stream, Role::Server, None));
                Ok(())
            }
            Body::Dropped => Ok(()),
        }
    }
}

type Handler = Arc<dyn Fn(&Request) -> Response + Send + Sync>;

#[derive(Default)]
struct State {
    routes: Mutex<HashMap<String, Handler>>,
    folders: Mutex<Vec<(String, PathBuf)>>,
    requests: Mutex<Vec<Request>>,
    closed: AtomicBool,
}

impl State {
    fn answer(&self, request: &Request) -> Response {
        let route = self.routes.lock().unwrap().get(&request.path).cloned();
        if let Some(handler) = route {
            return handler(request);
        }
        if request.path == "/favicon.ico" {
            return Response::empty(204);
        }
        let folders = self.folders.lock().unwrap();
        let file = folders
            .iter()
            .rev()
            .find_map(|(prefix, folder)| Some(folder.join(request.path.strip_prefix(prefix)?.trim_start_matches('/'))));
        match file {
            Some(folder) if folder.is_dir() => Response::file(&folder.join("index.html")),
            Some(file) => Response::file(&file),
            None => Response::not_found(),
        }
    }
}

pub struct Site {
    port: u16,
    state: Arc<State>,
}

impl Site {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self { port: listener.local_addr().unwrap().port(), state: Arc::default() };
        let state = site.state.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !state.closed.load(Ordering::SeqCst)) {
                let state = state.clone();
                thread::spawn(move || {
                    let request = Request::read(&stream)?;
                    state.requests.lock().unwrap().push(request.clone());
                    stream.set_nodelay(true).ok()?;
                    state.answer(&request).send(stream).ok()
                });
            }
        });
        site
    }

    /// Serves HTML at a path and gives its URL.
    pub fn page(&self, path: &str, html: impl AsRef<str>) -> String {
        let html = html.as_ref().to_owned();
        self.route(path, move |_| Response::html(html.clone()))
    }

    /// Answers a path, whatever the query, and gives its URL. Each request has its own thread, so a handler may block.
    pub fn route(&self, path: &str, handler: impl Fn(&Request) -> Response + Send + Sync + 'static) -> String {
        self.state.routes.lock().unwrap().insert(path.to_owned(), Arc::new(handler));
        self.url(path)
    }

    pub fn serve_dir(&self, prefix: &str, folder: impl AsRef<Path>) {
        self.state.folders.lock().unwrap().push((prefix.to_owned(), folder.as_ref().to_owned()));
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// The same server under a name that the browser takes for another site.
    pub fn cross_site_url(&self, path: &str) -> String {
        format!("http://localhost:{}{path}", self.port)
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// Every request so far, in order of arrival.
    pub fn requests(&self) -> Vec<Request> {
        self.state.requests.lock().unwrap().clone()
    }

    /// How often a path was requested.
    pub fn hits(&self, path: &str) -> usize {
        self.state.requests.lock().unwrap().iter().filter(|request| request.path == path).count()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.state.closed.store(true, Ordering::SeqCst);
        // Wakes the listener, so that it sees the flag.
        let _ = TcpStream::connect(("127.0.0.1", self.port));
    }
}
