//! HAR 1.2, masked like the replies and written an entry at a time.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use futures::{StreamExt, stream};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tabscope_page::logs::{self, Body, Direction, Headers, Request};
use tabscope_reply::{Data, Style};
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::reasons;
use crate::files::Destination;
use crate::prelude::*;

const BODIES_AT_ONCE: usize = 8;
const BODY_TIMEOUT: Duration = Duration::from_secs(10);

/// What the writer is handed. Without `End`, the call was cancelled and the file is given up.
enum Piece {
    Entry(Data),
    End,
}

pub async fn save(cx: &Cx, page: &Page, requests: &[Arc<Request>], destination: &Destination) -> Result<PathBuf> {
    // One body that a stuck page never gives is waited for; a hundred are not.
    let time_limit = &Mutex::new(if page.dialog().is_some() { Duration::from_millis(200) } else { BODY_TIMEOUT });
    let with_bodies = |request: Arc<Request>| async move {
        let is_stream = matches!(request.kind.as_str(), "websocket" | "eventsource");
        let bodies = async {
            let sent = if request.has_body { logs::request_body(page, &request).await.ok() } else { None };
            (sent, if is_stream { None } else { tabscope_recording::response_as_served(page, &request).await.ok() })
        };
        let limit = *time_limit.lock();
        let bodies = timeout(limit, bodies).await.inspect_err(|_| *time_limit.lock() = Duration::from_millis(200));
        (request, bodies.unwrap_or_default())
    };
    let read = |requests: Vec<Arc<Request>>| stream::iter(requests).map(with_bodies).buffered(BODIES_AT_ONCE);
    // An early entry may hold a secret that only a later body names.
    let masker = cx.masker();
    cx.survey().await;
    let mut naming = read(requests.iter().filter(|request| request.may_name_secrets()).cloned().collect());
    while let Some((request, (sent, received))) = naming.next().await {
        tokio::task::block_in_place(|| {
            sent.iter().chain(&received).flat_map(|body| body.readings(&request)).for_each(|it| masker.learn(&it))
        });
    }

    let (pieces, mut received) = mpsc::channel(1);
    let writing = cx.save(destination, move |file| {
        let (mut out, mut separator) = (BufWriter::new(file), "");
        let creator = json!({"name": "tabscope", "version": env!("CARGO_PKG_VERSION")});
        write!(out, r#"{{"log":{{"version":"1.2","creator":{creator},"entries":["#)?;
        while let Piece::Entry(entry) = received.blocking_recv().ok_or(std::io::ErrorKind::Interrupted)? {
            write!(out, "{}\n{}", std::mem::replace(&mut separator, ","), masker.show_data(&entry))?;
        }
        writeln!(out, "\n]}}}}").and_then(|()| out.flush())
    });
    let reading = async {
        let mut all = read(requests.to_vec()).enumerate();
        while let Some((at, (request, (sent, received)))) = all.next().await {
            pieces.send(Piece::Entry(Data::build(|| entry(&request, sent, received)))).await?;
            cx.progress(at as f64, Some(requests.len() as f64), "Writing the HAR file");
        }
        pieces.send(Piece::End).await
    };
    // Sending fails only when the writer has, and that has the reason.
    tokio::join!(writing, reading).0
}

/// Milliseconds blocked, in DNS, connecting, in TLS, sending, waiting and receiving; -1 for what did not happen.
pub fn phases(request: &Request) -> [f64; 7] {
    let total = request.ended.map_or(0.0, |ended| (ended - request.started) * 1000.0).max(0.0);
    let Some(it) = request.response.as_ref().and_then(|response| response.timing) else {
        return [-1.0, -1.0, -1.0, -1.0, 0.0, 0.0, total];
    };
    let span = |start: f64, end: f64| if start < 0.0 { -1.0 } else { (end - start).max(0.0) };
    let before = (it.request_time - request.started) * 1000.0;
    let first = [it.dns_start, it.connect_start, it.send_start].into_iter().find(|start| *start >= 0.0).unwrap_or(0.0);
    [
        (before + first).max(0.0),
        span(it.dns_start, it.dns_end),
        span(it.connect_start, it.connect_end),
        span(it.ssl_start, it.ssl_end),
        span(it.send_start, it.send_end).max(0.0),
        span(it.send_end.max(0.0), it.receive_headers_end),
        (total - before - it.receive_headers_end).max(0.0),
    ]
}

fn entry(request: &Request, sent: Option<Body>, received: Option<Body>) -> Value {
    fn pairs(pairs: impl IntoIterator<Item = (impl Serialize, Untrusted)>) -> Value {
        pairs.into_iter().map(|(name, value)| json!({"name": name, "value": value})).collect()
    }
    let header = |headers: &Headers, wanted: &str| {
        headers.iter().filter(|(name, _)| name == wanted).map(|(_, value)| value).collect::<Untrusted>()
    };
    let response = request.response.clone().unwrap_or_default();
    let version = response.protocol.to_uppercase();
    let [blocked, dns, connect, ssl, send, wait, receive] = phases(request);
    let time: f64 = [blocked, dns, connect, send, wait, receive].iter().map(|ms| ms.max(0.0)).sum();
    let size = |body: &Option<Body>| body.as_ref().map_or(0, Body::size);
    let mut entry = json!({
        "startedDateTime": format!("{:.3}", jiff::Timestamp::from_millisecond((request.wall_time * 1000.0) as i64).unwrap_or_default()),
        "time": time,
        "request": {
            "method": request.method,
            "url": request.url().styled(Style::Url),
            "httpVersion": version,
            "cookies": pairs(request.headers.cookies()),
            "headers": pairs(request.headers.iter()),
            "queryString": pairs(request.parameters()),
            "headersSize": -1,
            "bodySize": size(&sent),
        },
        "response": {
            "status": response.status,
            "statusText": response.status_text,
            "httpVersion": version,
            "cookies": pairs(response.headers.cookies()),
            "headers": pairs(response.headers.iter()),
            "content": {"size": size(&received), "mimeType": response.mime_type},
            "redirectURL": header(&response.headers, "location"),
            "headersSize": -1,
            "bodySize": -1,
        },
        "cache": {},
        "timings": {"blocked": blocked, "dns": dns, "connect": connect, "ssl": ssl, "send": send, "wait": wait, "receive": receive},
        "_resourceType": request.kind,
    });
    let fill = |place: &mut Value, body: Body, encoding_key: &str| match body.text() {
        Some(text) => place["text"] = json!(text),
        None => (place["text"], place[encoding_key]) = (json!(body.into_base64()), "base64".into()),
    };
    if let Some(body) = sent {
        entry["request"]["postData"] = json!({"mimeType": header(&request.headers, "content-type")});
        match body.text().is_none() && !header(&request.headers, "content-encoding").is_empty() {
            true => {
                entry["request"]["postData"]["comment"] =
                    "A compressed body cannot be masked, so it is left out.".into()
            }
            false => fill(&mut entry["request"]["postData"], body, "_encoding"),
        }
    }
    match received {
        Some(body) => fill(&mut entry["response"]["content"], body, "encoding"),
        None => entry["response"]["content"]["comment"] = "The browser has no body for this response.".into(),
    }
    if let Some(failure) = &request.failure {
        entry["response"]["_error"] = json!(reasons::failure(failure));
    }
    let messages = request.messages.iter().map(|message| {
        let (kind, opcode) = (if message.direction == Direction::Sent { "send" } else { "receive" }, 1 + u8::from(message.kind == "binary"));
        json!({"type": kind, "time": request.wall_time + message.time - request.started, "opcode": opcode, "data": message.data})
    });
    if !request.messages.is_empty() {
        entry[if request.kind == "websocket" { "_webSocketMessages" } else { "_eventSourceMessages" }] =
            messages.collect();
    }
    entry
}
