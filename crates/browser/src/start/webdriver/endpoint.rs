//! The HTTP side of W3C WebDriver.

use std::time::Duration;

use reqwest::Method;
use reqwest::header::CONTENT_TYPE;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use crate::start::root_cause;

/// A driver's message may go on with a stack and a description of its host.
const MAX_MESSAGE_BYTES: usize = 400;

#[derive(Serialize, Deserialize)]
pub enum Refusal {
    /// Nothing answered, for this reason.
    Unreachable(String),
    /// An answer that is not WebDriver's, with its HTTP status.
    Foreign(u16),
    Error {
        code: String,
        message: String,
    },
}

impl Refusal {
    pub fn is_about_a_lost_session(&self) -> bool {
        matches!(self, Self::Error { code, .. } if code == "invalid session id")
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Unreachable(why) => write!(out, "{why}"),
            Self::Foreign(status) => write!(out, "HTTP status {status}, and no WebDriver answer"),
            Self::Error { message, .. } => write!(out, "{}", message.trim_end_matches('.')),
        }
    }
}

/// Its address may hold credentials, in any part but the origin.
#[derive(Clone)]
pub struct Endpoint {
    pub url: Url,
    client: reqwest::Client,
}

impl Endpoint {
    pub fn new(url: Url) -> Result<Self, Refusal> {
        let client = crate::http_client().no_proxy().connect_timeout(Duration::from_secs(10)).build();
        Ok(Self { url, client: client.map_err(|error| Refusal::Unreachable(root_cause(&error)))? })
    }

    /// Gives the answer's `value`. It has no time limit.
    pub async fn send(&self, method: Method, path: &[&str], body: Option<&Value>) -> Result<Value, Refusal> {
        let mut url = self.url.clone();
        url.path_segments_mut().into_iter().for_each(|mut segments| _ = segments.pop_if_empty().extend(path));
        // Selenium Grid refuses JSON that does not name its encoding.
        let request = self.client.request(method, url).header(CONTENT_TYPE, "application/json; charset=utf-8");
        let request = body.into_iter().fold(request, reqwest::RequestBuilder::json);
        let response = request.send().await.map_err(|error| Refusal::Unreachable(root_cause(&error.without_url())))?;
        let status = response.status();
        let value = response.json::<Value>().await.ok().and_then(|mut answer| Some(answer.get_mut("value")?.take()));
        let value = value.ok_or(Refusal::Foreign(status.as_u16()))?;
        match value["error"].as_str() {
            None if status.is_success() => Ok(value),
            None => Err(Refusal::Foreign(status.as_u16())),
            Some(code) => {
                let lines = value["message"].as_str().unwrap_or(code).lines().map(str::trim);
                let lines: Vec<_> = lines.take_while(|line| !line.contains(" info: ")).collect();
                // A driver quotes a path that it does not know.
                let path = Some(self.url.path().trim_matches('/')).filter(|path| !path.is_empty());
                let message = path.into_iter().fold(lines.join(" "), |message, path| message.replace(path, "…"));
                Err(Refusal::Error { code: code.into(), message: crate::clip(&message, MAX_MESSAGE_BYTES) })
            }
        }
    }
}
