//! The HTTP side of W3C WebDriver.

use std::time::Duration;

use reqwest::Method;
use reqwest::header::CONTENT_TYPE;
use serde_json::Value;
use url::Url;

use crate::system::root_cause;
use crate::{EndpointRefusal, Result, http_client};

/// A driver's message may go on with a stack and a description of its host.
const MAX_MESSAGE_BYTES: usize = 400;

/// Its address may hold credentials, in any part but the origin.
#[derive(Clone)]
pub struct Endpoint {
    pub url: Url,
    client: reqwest::Client,
}

impl Endpoint {
    pub fn new(url: Url) -> Result<Self, EndpointRefusal> {
        let client = http_client().no_proxy().connect_timeout(Duration::from_secs(10)).build();
        Ok(Self { url, client: client.map_err(|error| EndpointRefusal::Unreachable(root_cause(&error)))? })
    }

    /// Gives the answer's `value`. It has no time limit.
    pub async fn send(&self, method: Method, path: &[&str], body: Option<&Value>) -> Result<Value, EndpointRefusal> {
        let mut url = self.url.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(path);
        }
        // Selenium Grid refuses JSON that does not name its encoding.
        let mut request = self.client.request(method, url).header(CONTENT_TYPE, "application/json; charset=utf-8");
        if let Some(body) = body {
            request = request.json(body);
        }
        let response =
            request.send().await.map_err(|error| EndpointRefusal::Unreachable(root_cause(&error.without_url())))?;
        let status = response.status();
        let value = response.json::<Value>().await.ok().and_then(|mut answer| Some(answer.get_mut("value")?.take()));
        let value = value.ok_or(EndpointRefusal::Foreign(status.as_u16()))?;
        match value["error"].as_str() {
            None if status.is_success() => Ok(value),
            None => Err(EndpointRefusal::Foreign(status.as_u16())),
            Some(code) => {
                let lines = value["message"].as_str().unwrap_or(code).lines().map(str::trim);
                let lines: Vec<_> = lines.take_while(|line| !line.contains(" info: ")).collect();
                // A driver quotes a path that it does not know.
                let (path, mut message) = (self.url.path().trim_matches('/'), lines.join(" "));
                if !path.is_empty() {
                    message = message.replace(path, "…");
                }
                Err(EndpointRefusal::Error {
                    code: code.into(),
                    message: tabscope_model::clip(&message, MAX_MESSAGE_BYTES),
                })
            }
        }
    }
}
