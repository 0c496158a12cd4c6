//! A small second process that asks for a session and deletes it again, even when the server is killed outright.
//!
//! It reads one line, the order, and writes one, the answer. It deletes the session when its input closes.

use std::time::Duration;

use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Child;
use tokio::time::timeout;

use super::endpoint::Endpoint;
use crate::start::helper;
use crate::{EndpointRefusal, Result};

pub const ARGUMENT: &str = "__webdriver";
/// For a browser that is starting when the server leaves. A grid drops a queued request whose connection closes.
const LATE_SESSION_TIMEOUT: Duration = Duration::from_secs(20);
const DELETE_TIMEOUT: Duration = Duration::from_secs(20);

/// On standard input, since other users can read a process's arguments.
#[derive(Serialize, Deserialize)]
struct Order {
    url: String,
    request: Value,
}

/// Gives the keeper, and the new session's `value`.
pub async fn ask(endpoint: &Endpoint, request: Value) -> std::io::Result<(Child, Result<Value, EndpointRefusal>)> {
    let mut keeper = helper::command(ARGUMENT)?.stdout(std::process::Stdio::piped()).spawn()?;
    let mut answer = String::new();
    if let (Some(input), Some(output)) = (&mut keeper.stdin, keeper.stdout.take()) {
        let order = serde_json::to_string(&Order { url: endpoint.url.to_string(), request })?;
        input.write_all(format!("{order}\n").as_bytes()).await?;
        BufReader::new(output).read_line(&mut answer).await?;
    }
    Ok((keeper, serde_json::from_str(&answer)?))
}

pub fn run() -> Option<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().ok()?;
    let done = runtime.block_on(keep());
    runtime.shutdown_background();
    done
}

async fn keep() -> Option<()> {
    let mut input = BufReader::new(tokio::io::stdin()).lines();
    let Order { url, request } = serde_json::from_str(&input.next_line().await.ok()??).ok()?;
    let endpoint = Endpoint::new(url.parse().ok()?).ok()?;
    let mut creating = std::pin::pin!(endpoint.send(Method::POST, &["session"], Some(&request)));
    let created = tokio::select! {
        created = &mut creating => {
            // If the server has gone, the write fails and the input is closed.
            let _ = std::io::Write::write_all(&mut std::io::stdout(), (serde_json::to_string(&created).ok()? + "\n").as_bytes());
            let _ = input.next_line().await;
            created
        }
        _ = input.next_line() => timeout(LATE_SESSION_TIMEOUT, creating).await.ok()?,
    };
    let session = created.ok()?;
    let path = ["session", session["sessionId"].as_str()?];
    timeout(DELETE_TIMEOUT, endpoint.send(Method::DELETE, &path, None)).await.ok()?.ok().map(drop)
}
