//! What crosses the socket: one JSON value a line.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::settings::Mode;

/// The first line on every connection. It is how a command learns that it has met another version, so every version
/// must send the fields outside `setup`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub version: String,
    pub pid: u32,
    pub mode: Mode,
    pub start_date: String,
    pub has_open_pages: bool,
    /// The options in force, as flags, with secrets masked.
    pub args: Vec<String>,
    /// `None` if the process is of another version, which describes itself in other ways.
    #[serde(flatten)]
    pub setup: Option<Setup>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Setup {
    /// Options that the watched config file has changed, and that are not in force.
    pub awaiting_restart: Vec<String>,
    pub headless: bool,
    /// The browser is someone else's, and outlives the process.
    pub attached: bool,
    /// It has the tools of `--guide` in place of the usual ones.
    pub guide_only: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    Call(ToolCall),
    /// A call to make if the connection ends, however the command died.
    AtHangUp(Option<ToolCall>),
    /// Asks for what the process was started with.
    Settings,
    /// Asks for the options in force, unmasked.
    Options,
    Stop,
}

#[derive(Serialize, Deserialize)]
pub struct ToolCall {
    pub tool: String,
    pub arguments: Map<String, Value>,
    pub cwd: Option<PathBuf>,
}

impl ToolCall {
    /// A call from this process's working directory. Null arguments are left out.
    pub fn new(tool: &str, arguments: impl IntoIterator<Item = (impl Into<String>, Value)>) -> Self {
        let given = arguments.into_iter().filter(|(_, value)| !value.is_null());
        Self {
            tool: tool.to_owned(),
            arguments: given.map(|(name, value)| (name.into(), value)).collect(),
            cwd: std::env::current_dir().ok().filter(|cwd| cwd.to_str().is_some()),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Event {
    Progress {
        done: f64,
        total: Option<f64>,
        message: String,
    },
    /// The call is still running.
    Pulse,
    Reply(Reply),
    Settings(crate::settings::Settings),
    Options(Map<String, Value>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    pub text: String,
    pub is_error: bool,
    pub error_kind: tabscope_tools::FailureKind,
    /// Pairs of media type and base64.
    pub images: Vec<(String, String)>,
    pub structured: Map<String, Value>,
}

pub fn line(message: &impl Serialize) -> std::io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    Ok(line)
}

/// The options as `Status::args` shows them.
pub fn as_flags(options: &tabscope_tools::Options) -> Vec<String> {
    fn spell(name: &str, value: &Value) -> Vec<String> {
        match value {
            _ if matches!(name, "wsHeaders" | "webdriverCapabilities") => vec![format!("--{name}=<redacted>")],
            // A hosted browser's key may be in any part of its address.
            Value::String(text)
                if matches!(name, "webdriverUrl" | "wsEndpoint")
                    && let Ok(url) = url::Url::parse(text) =>
            {
                let origin = url.origin().ascii_serialization();
                vec![format!(
                    "--{name}={origin}{}",
                    if text.trim_end_matches('/') == origin { "" } else { "/<redacted>" }
                )]
            }
            // A proxy needs no scheme, by which the usual masking knows a URL.
            Value::String(text)
                if (name == "proxyServer" || text.starts_with("--proxy-server"))
                    && let Some((_, host)) = text.rsplit_once('@') =>
            {
                let flag = if name == "proxyServer" { "" } else { "--proxy-server=" };
                vec![format!("--{name}={flag}<redacted>@{host}")]
            }
            Value::Bool(true) => vec![format!("--{name}")],
            Value::Array(items) => items.iter().flat_map(|item| spell(name, item)).collect(),
            Value::String(text) => vec![format!("--{name}={}", tabscope_reply::Masker::default().show(&text.into()))],
            other => vec![format!("--{name}={other}")],
        }
    }
    let mut given: Vec<_> = options.given().iter().collect();
    given.sort_by_key(|&(name, _)| name);
    given.into_iter().flat_map(|(name, value)| spell(name, value)).collect()
}
