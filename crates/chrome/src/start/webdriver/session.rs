//! A WebDriver session, from asking for it to its end.

use std::io::{Cursor, Write};
use std::path::Path;
use std::time::Duration;

use base64::prelude::*;
use reqwest::Method;
use serde_json::{Value, json};
use tabscope_cdp::Transport;
use tokio::process::Child;
use tokio::time::{sleep, timeout};
use url::Url;

use super::endpoint::Endpoint;
use super::keeper;
use crate::start::{arguments, attach};
use crate::{EndpointRefusal, Error, Policy, Result, StartError, WebDriver};

/// How long one call waits for a browser. The request itself stays in the grid's queue.
pub const QUEUE_TIMEOUT: Duration = Duration::from_secs(20);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(8);
/// Well within any idle time-out of a grid, which may count only WebDriver's commands as use.
const HEARTBEAT: Duration = Duration::from_secs(5);
const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_UPLOAD_BYTES: u64 = 100 << 20;

pub struct Session {
    endpoint: Endpoint,
    id: String,
    keeper: tokio::sync::Mutex<Child>,
}

pub async fn start(how: &WebDriver, policy: &Policy) -> Result<(Session, Transport)> {
    let no_session = |refusal| StartError::NoSession { place: how.place(), refusal };
    let endpoint = Endpoint::new(how.url.clone()).map_err(no_session)?;
    let request = json!({"capabilities": {"alwaysMatch": capabilities(how, policy)}});
    let asked = keeper::ask(&endpoint, request).await;
    let (keeper, created) = asked.map_err(|error| StartError::CannotAskEndpoint { why: error.to_string() })?;
    let created = created.map_err(no_session)?;
    let id = created["sessionId"].as_str().ok_or_else(|| no_session(EndpointRefusal::Foreign(200)))?.to_owned();
    let session = Session { endpoint, id, keeper: keeper.into() };
    match session.connect(&created["capabilities"]).await {
        Ok(transport) => Ok((session, transport)),
        Err(why) => {
            session.end().await;
            Err(StartError::SessionUnreachable { place: how.place(), why }.into())
        }
    }
}

/// The user's capabilities win, and their browser arguments come after ours.
fn capabilities(how: &WebDriver, policy: &Policy) -> Value {
    // A driver must not answer the dialogs that a caller is asked about.
    let mut all = json!({"browserName": "chrome", "unhandledPromptBehavior": "ignore"});
    how.capabilities.iter().for_each(|(name, value)| all[name] = value.clone());
    let is_edge = all["browserName"].as_str().is_some_and(|name| name.to_lowercase().contains("edge"));
    let name = if is_edge { "ms:edgeOptions" } else { "goog:chromeOptions" };
    let mut options = all[name].as_object().cloned().unwrap_or_default();
    let given = options.get("args").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    let mut switches = how.switches.clone();
    // Drivers take a switch without its dashes too.
    switches.extra_args.extend(given.map(|switch| format!("--{}", switch.trim_start_matches('-'))));
    options.insert("args".into(), arguments::switches(&switches, policy).into());
    all[name] = options.into();
    all
}

impl Session {
    async fn send(&self, method: Method, path: &[&str], body: Option<&Value>) -> Result<Value, EndpointRefusal> {
        self.endpoint.send(method, &[&["session", &self.id], path].concat(), body).await
    }

    async fn connect(&self, granted: &Value) -> Result<Transport, String> {
        let by_vendor = |name: &str| granted[name]["debuggerAddress"].as_str();
        match (granted["se:cdp"].as_str(), by_vendor("goog:chromeOptions").or(by_vendor("ms:edgeOptions"))) {
            (Some(address), _) => self.connect_through_grid(address).await,
            (None, Some(address)) => {
                let connecting = timeout(CONNECT_TIMEOUT, self.connect_directly(address));
                connecting.await.unwrap_or_else(|_| Err(format!("its debugger address, {address}, does not answer")))
            }
            (None, None) => Err("it has neither se:cdp nor a debugger address".into()),
        }
    }

    /// A grid in a container names its inner address, so the endpoint's own is tried first. Only that one gets the
    /// endpoint's credentials.
    async fn connect_through_grid(&self, address: &str) -> Result<Transport, String> {
        let named = Url::parse(address).map_err(|_| "its se:cdp is no URL")?;
        let url = &self.endpoint.url;
        let own = url.origin().ascii_serialization().replacen("http", "ws", 1) + &named[url::Position::BeforePath..];
        let user = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        let basic = BASE64_STANDARD.encode(Vec::from_iter(percent_encoding::percent_decode_str(&user)));
        let credentials = Vec::from_iter((user != ":").then(|| ("Authorization".to_owned(), format!("Basic {basic}"))));
        let mut why = String::new();
        for (address, headers) in [(own.as_str(), credentials), (address, Vec::new())] {
            why = match timeout(CONNECT_TIMEOUT, Transport::websocket(address, &headers)).await {
                Ok(Ok(transport)) => return Ok(transport),
                Ok(Err(error)) => error.to_string(),
                Err(_) => "no answer".into(),
            };
        }
        Err(format!("its se:cdp, at {}, failed with: {why}", named.origin().ascii_serialization()))
    }

    async fn connect_directly(&self, address: &str) -> Result<Transport, String> {
        let mut url = Url::parse(&format!("http://{address}")).map_err(|_| "its debugger address is malformed")?;
        // "localhost" is the driver's machine.
        if matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            let _ = url.set_host(self.endpoint.url.host_str());
        }
        let place = &url[url::Position::BeforeHost..url::Position::AfterPort];
        let silent = |why| format!("its debugger address, {place}, does not answer ({why})");
        // Behind a tunnel, another browser may have that port here. A window's handle is its target's id.
        let window = self.send(Method::GET, &["window"], None).await.map_err(|refusal| refusal.to_string())?;
        let targets: Vec<Value> = attach::ask_port(url.as_str(), "/json/list").await.map_err(silent)?;
        if !targets.iter().any(|target| target["id"] == window) {
            return Err(format!("another browser answers at its debugger address, {place}"));
        }
        let socket = attach::socket_of(url.as_str()).await.map_err(silent)?;
        Transport::websocket(&socket, &[]).await.map_err(|error| silent(error.to_string()))
    }

    /// Keeps the session from idling out, and returns when it is lost. A lost machine closes no connection.
    pub async fn until_lost<F: Future>(&self, ping_browser: impl Fn() -> F) {
        loop {
            sleep(HEARTBEAT).await;
            let is_lost = match timeout(HEARTBEAT_TIMEOUT, self.send(Method::GET, &["timeouts"], None)).await {
                Ok(Ok(_)) => false,
                Ok(Err(refusal)) if refusal.is_about_a_lost_session() => true,
                _ => timeout(HEARTBEAT_TIMEOUT, ping_browser()).await.is_err(),
            };
            if is_lost {
                return;
            }
        }
    }

    /// Copies a file to the browser's machine, and gives its path there.
    pub async fn upload(&self, path: &Path) -> Result<String> {
        let failed = |why: String| Error::Upload { path: path.to_owned(), why };
        let owned = path.to_owned();
        let archive = tokio::task::spawn_blocking(move || zipped(&owned)).await.map_err(|it| failed(it.to_string()))?;
        let body = json!({"file": BASE64_STANDARD.encode(archive.map_err(|error| failed(error.to_string()))?)});
        let sent = match self.send(Method::POST, &["se", "file"], Some(&body)).await {
            // The command is not in the standard, and a driver has it under another name than a grid.
            Err(EndpointRefusal::Error { code, .. }) if code == "unknown command" => {
                self.send(Method::POST, &["file"], Some(&body)).await
            }
            sent => sent,
        };
        let sent = sent.map_err(|refusal| failed(refusal.to_string()))?;
        sent.as_str().map(str::to_owned).ok_or_else(|| failed("the endpoint gave no path".into()))
    }

    /// Returns once the session is deleted. If that takes long, the keeper finishes alone.
    pub async fn end(&self) {
        // Waiting closes the keeper's input.
        let _ = timeout(Duration::from_secs(4), async { self.keeper.lock().await.wait().await }).await;
    }
}

/// The form in which an endpoint takes a file.
fn zipped(path: &Path) -> std::io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    if metadata.is_dir() || metadata.len() > MAX_UPLOAD_BYTES {
        let limit =
            format!("a WebDriver endpoint takes single files of up to {} MB. Give such a file", MAX_UPLOAD_BYTES >> 20);
        return Err(std::io::Error::other(limit));
    }
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive
        .start_file(path.file_name().unwrap_or_default().to_string_lossy(), zip::write::SimpleFileOptions::default())?;
    archive.write_all(&std::fs::read(path)?)?;
    Ok(archive.finish()?.into_inner())
}
