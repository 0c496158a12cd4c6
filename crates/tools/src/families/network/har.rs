//! HAR 1.2, masked like the replies and written an entry at a time.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use base64::prelude::*;
use serde_json::{Value, json};
use tabscope_browser::logs::{Body, Direction, Headers, Request};
use tokio::time::timeout;

use super::{header_pairs, reasons};
use crate::prelude::*;
use crate::reply::mask::Masker;

const BODY_PATIENCE: Duration = Duration::from_secs(10);

pub async fn save(cx: &Cx, page: &Page, requests: &[Arc<Request>], path: &FilePath) -> Result<PathBuf> {
    let masker = Masker::new(cx.options());
    let (path, file) = cx.files().create(path).await?;
    let mut out = BufWriter::new(file);
    let failed = |error: std::io::Error| Failure::new(format!("Cannot write {}: {error}.", path.display()));
    let creator = json!({"name": "tabscope", "version": env!("CARGO_PKG_VERSION")});
    write!(out, r#"{{"log":{{"version":"1.2","creator":{creator},"entries":["#).map_err(failed)?;
    // One body that a stuck page never gives is waited for; a hundred are not.
    let mut patience = if page.dialog().is_some() { Duration::from_millis(200) } else { BODY_PATIENCE };
    for (at, request) in requests.iter().enumerate() {
        let is_stream = matches!(request.kind.as_str(), "websocket" | "eventsource");
        let bodies = async {
            let sent = if request.has_body { request.request_body().await.ok() } else { None };
            (sent, if is_stream { None } else { request.response_body().await.ok() })
        };
        let (sent, received) =
            timeout(patience, bodies).await.inspect_err(|_| patience = Duration::from_millis(30)).unwrap_or_default();
        write!(out, "{}\n{}", if at == 0 { "" } else { "," }, entry(request, sent, received, masker))
            .map_err(failed)?;
        cx.progress(at as f64, Some(requests.len() as f64), "Writing the HAR file");
    }
    writeln!(out, "\n]}}}}").and_then(|()| out.flush()).map_err(failed)?;
    Ok(path)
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

fn entry(request: &Request, sent: Option<Body>, received: Option<Body>, masker: Masker) -> Value {
    let pair = |(name, value): (&str, &str)| json!({"name": name.trim(), "value": value});
    let headers = |headers: &Headers| {
        header_pairs(headers, masker).iter().map(|(name, value)| pair((name, value))).collect::<Vec<_>>()
    };
    let header = |headers: &Headers, wanted: &str| {
        header_pairs(headers, masker)
            .into_iter()
            .filter(|(name, _)| name == wanted)
            .map(|(_, value)| value)
            .collect::<Vec<_>>()
    };
    let response = request.response.clone().unwrap_or_default();
    // Parsing it again escapes the brackets of a mask, which no URL may hold.
    let url = url::Url::parse(&masker.urls(&request.url)).ok();
    let (cookies, set_cookies) = (header(&request.headers, "cookie"), header(&response.headers, "set-cookie"));
    let version = response.protocol.to_uppercase();
    let [blocked, dns, connect, ssl, send, wait, receive] = phases(request);
    let time: f64 = [blocked, dns, connect, send, wait, receive].iter().map(|ms| ms.max(0.0)).sum();
    let size = |body: &Option<Body>| body.as_ref().map_or(0, |body| body.bytes.len());
    let mut entry = json!({
        "startedDateTime": format!("{:.3}", jiff::Timestamp::from_millisecond((request.wall_time * 1000.0) as i64).unwrap_or_default()),
        "time": time,
        "request": {
            "method": request.method,
            "url": url.as_ref().map_or("about:invalid", url::Url::as_str),
            "httpVersion": version,
            "cookies": cookies.iter().flat_map(|line| line.split(';')).filter_map(|it| it.split_once('=')).map(pair).collect::<Vec<_>>(),
            "headers": headers(&request.headers),
            "queryString": url.iter().flat_map(|url| url.query_pairs()).map(|(name, value)| pair((&name, &value))).collect::<Vec<_>>(),
            "headersSize": -1,
            "bodySize": size(&sent),
        },
        "response": {
            "status": response.status,
            "statusText": response.status_text,
            "httpVersion": version,
            "cookies": set_cookies.iter().filter_map(|line| line.split(';').next()?.split_once('=')).map(pair).collect::<Vec<_>>(),
            "headers": headers(&response.headers),
            "content": {"size": size(&received), "mimeType": response.mime_type},
            "redirectURL": header(&response.headers, "location").concat(),
            "headersSize": -1,
            "bodySize": -1,
        },
        "cache": {},
        "timings": {"blocked": blocked, "dns": dns, "connect": connect, "ssl": ssl, "send": send, "wait": wait, "receive": receive},
        "_resourceType": request.kind,
    });
    let fill = |place: &mut Value, body: Body, encoding_key: &str| match body.text() {
        Some(text) => place["text"] = masker.body(&text).into(),
        None => (place["text"], place[encoding_key]) = (BASE64_STANDARD.encode(body.bytes).into(), "base64".into()),
    };
    if let Some(body) = sent {
        entry["request"]["postData"] = json!({"mimeType": header(&request.headers, "content-type").concat()});
        fill(&mut entry["request"]["postData"], body, "_encoding");
    }
    match received {
        Some(body) => fill(&mut entry["response"]["content"], body, "encoding"),
        None => entry["response"]["content"]["comment"] = "The browser has no body for this response.".into(),
    }
    if let Some(failure) = &request.failure {
        entry["response"]["_error"] = reasons::failure(failure).into();
    }
    let messages = request.messages.iter().map(|message| {
        let (kind, opcode) = (if message.direction == Direction::Sent { "send" } else { "receive" }, 1 + u8::from(message.kind == "binary"));
        json!({"type": kind, "time": request.wall_time + message.time - request.started, "opcode": opcode, "data": masker.body(&message.data)})
    });
    if !request.messages.is_empty() {
        entry[if request.kind == "websocket" { "_webSocketMessages" } else { "_eventSourceMessages" }] =
            messages.collect();
    }
    entry
}
