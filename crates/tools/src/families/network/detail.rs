//! One request, whole.

use serde_json::Map;
use tabscope_browser::logs::{Body, Direction, Request};
use tokio::time::timeout;

use super::{LIST_NETWORK_REQUESTS, header_pairs, outcome, reasons, request_line};
use crate::prelude::*;
use crate::reply::Stack;
use crate::reply::mask::Masker;

const MOST_BODY: usize = 10_000;
const MOST_HEADER: usize = 1000;
const MOST_MESSAGES: usize = 50;
const MOST_MESSAGE: usize = 300;
/// A body may have to come from a page that is stuck.
const BODY_PATIENCE: Duration = Duration::from_secs(12);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetNetworkRequest {
    reqid: Option<u32>,
    request_file_path: Option<FilePath>,
    /// Save the body here, byte for byte
    response_file_path: Option<FilePath>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Whole {
    network_request: Detail,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Detail {
    request_id: u32,
    method: String,
    url: String,
    status: String,
    #[serde(serialize_with = "as_object")]
    request_headers: Vec<(String, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    request_body: Option<Shown>,
    #[serde(serialize_with = "as_object", skip_serializing_if = "Vec::is_empty")]
    response_headers: Vec<(String, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    response_body: Option<Shown>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    blocked_cookies: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    messages: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    redirect_chain: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timing: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    initiator: Vec<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Shown {
    Content(String),
    /// Our own words about it.
    Note(String),
}

fn as_object<S: serde::Serializer>(pairs: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    let mut object = Map::new();
    for (name, value) in pairs {
        let joined =
            object.get(name).and_then(|it| it.as_str()).map_or(value.clone(), |earlier| format!("{earlier}\n{value}"));
        object.insert(name.clone(), joined.into());
    }
    object.serialize(serializer)
}

impl Section for Whole {
    fn render(&self, out: &mut Text) {
        let it = &self.network_request;
        let list = |out: &mut Text, heading: &str, lines: &[String]| {
            lines.first().into_iter().for_each(|_| out.line(format_args!("### {heading}")));
            lines.iter().for_each(|line| out.line(line));
        };
        let headers = |pairs: &[(String, String)]| {
            pairs.iter().map(|(name, value)| format!("- {name}:{value}")).collect::<Vec<_>>()
        };
        let body = |out: &mut Text, heading: &str, body: &Option<Shown>| match body {
            Some(Shown::Content(text)) => {
                out.line(format_args!("### {heading}"));
                out.block("", text);
            }
            Some(Shown::Note(note)) => list(out, heading, std::slice::from_ref(note)),
            None => {}
        };
        out.line(format_args!("## Request {}", it.url));
        out.line(format_args!("Status: {}", it.status));
        out.line(format_args!("Method: {}", it.method));
        it.timing.iter().for_each(|timing| out.line(format_args!("Timing: {timing}")));
        // The reasons come before the bulk, where no cut reaches them.
        list(out, "Request failed with", it.failure.as_slice());
        list(out, "Blocked cookies", &it.blocked_cookies.iter().map(|line| format!("- {line}")).collect::<Vec<_>>());
        list(out, "Initiator", &it.initiator);
        list(out, "Request Headers", &headers(&it.request_headers));
        body(out, "Request Body", &it.request_body);
        list(out, "Response Headers", &headers(&it.response_headers));
        body(out, "Response Body", &it.response_body);
        list(out, "Messages", &it.messages);
        list(out, "Redirect chain", &it.redirect_chain);
    }
}

pub async fn get_network_request(cx: Cx, page: Arc<Page>, args: GetNetworkRequest) -> Result {
    let for_ids = |failure: Failure| {
        failure.next_with(LIST_NETWORK_REQUESTS, format!("Call {LIST_NETWORK_REQUESTS} for the ids."))
    };
    let reqid = match args.reqid {
        Some(reqid) => Some(reqid),
        None => crate::families::platform::selected_request(&cx, &page).await,
    };
    let reqid = reqid
        .ok_or_else(|| for_ids(Failure::new("No reqid was given, and no request is selected in a DevTools window.")))?;
    page.catch_up().await;
    let missing =
        || for_ids(Failure::new(format!("Page {} has no request with reqid {reqid}, or has dropped it.", page.id())));
    let request = page.request(reqid).ok_or_else(missing)?;
    let masker = Masker::new(cx.options());
    let headers = |headers| {
        header_pairs(headers, masker).into_iter().map(|(name, value)| (name, clip(&value, MOST_HEADER))).collect()
    };

    let is_stream = matches!(request.kind.as_str(), "websocket" | "eventsource");
    let has_response = request.response.is_some() && !is_stream && request.kind != "preflight";
    let (sent, received, initiator) = tokio::join!(
        show_body(&cx, "Request", request.has_body, request.request_body(), args.request_file_path),
        show_body(&cx, "Response", has_response, request.response_body(), args.response_file_path),
        Stack::of(&page, &request.initiator.stack),
    );
    // A file that could not be saved fails the call, which still shows the rest.
    let unsaved = sent.as_ref().err().or(received.as_ref().err()).cloned();
    let hops = std::iter::successors(Some(request.clone()), |hop| page.request(hop.redirected_from?));
    let mut redirect_chain: Vec<_> = hops.skip(1).take(25).map(|hop| request_line(&hop)).collect();
    redirect_chain.reverse();
    let guard =
        url::Url::parse(&request.url).ok().and_then(|url| page.browser().settings().policy.check_request(&url).err());
    let explain = |failure| guard.map_or_else(|| reasons::failure(failure), |guard| guard.to_string());
    let network_request = Detail {
        request_id: request.id,
        method: request.method.clone(),
        url: clip(&request.url, 2000),
        status: outcome(&request),
        request_headers: headers(&request.headers),
        request_body: sent.ok().flatten(),
        response_headers: request.response.as_ref().map(|response| headers(&response.headers)).unwrap_or_default(),
        response_body: received.ok().flatten(),
        failure: request.failure.as_ref().filter(|it| !it.canceled || request.response.is_none()).map(explain),
        blocked_cookies: request.blocked_cookies.iter().map(reasons::cookie).collect(),
        messages: messages(&request, masker),
        redirect_chain,
        timing: timing(&request),
        initiator: initiator.lines(),
    };
    cx.add(Whole { network_request });
    unsaved.map_or(Ok(()), Err)
}

async fn show_body(
    cx: &Cx,
    whose: &str,
    exists: bool,
    fetch: impl Future<Output = tabscope_browser::Result<Body>>,
    path: Option<FilePath>,
) -> Result<Option<Shown>> {
    let body = match exists {
        true => timeout(BODY_PATIENCE, fetch)
            .await
            .map_or(Err("the page is not responding".into()), |it| it.map_err(|it| it.to_string())),
        false if path.is_none() => return Ok(None),
        false => Err("there is none".to_owned()),
    };
    let lower = whose.to_lowercase();
    Ok(Some(match (body, path) {
        (Err(why), Some(_)) => return Err(Failure::new(format!("The {lower} body was not saved: {why}."))),
        (Err(why), None) => Shown::Note(format!("<{whose} body not available: {why}>")),
        (Ok(body), Some(path)) => {
            let path = cx.files().write(&path.or_extension(&format!("network-{lower}")), &body.bytes).await?;
            Shown::Note(format!("Saved to {} ({} bytes).", path.display(), body.bytes.len()))
        }
        (Ok(body), None) => match body.text() {
            Some(text) if text.is_empty() => Shown::Note("<empty>".into()),
            Some(text) if text.len() <= MOST_BODY => Shown::Content(Masker::new(cx.options()).body(&text).into_owned()),
            Some(text) => {
                let start = Masker::new(cx.options()).body(&text[..text.floor_char_boundary(MOST_BODY)]).into_owned();
                Shown::Content(format!(
                    "{start}... <truncated>\n({} bytes in all; {lower}FilePath saves them)",
                    body.bytes.len()
                ))
            }
            None => Shown::Note(format!("<binary data, {} bytes; {lower}FilePath saves them>", body.bytes.len())),
        },
    }))
}

fn messages(request: &Request, masker: Masker) -> Vec<String> {
    let skipped = request.messages.len().saturating_sub(MOST_MESSAGES);
    let earlier = request.dropped_messages + skipped;
    let lines = request.messages.iter().skip(skipped).map(|message| {
        let direction = if message.direction == Direction::Sent { "sent" } else { "received" };
        let data = match message.kind.as_str() {
            "binary" if request.kind == "websocket" => format!("base64 {}", clip(&message.data, MOST_MESSAGE)),
            _ => clip(&masker.body(&message.data), MOST_MESSAGE),
        };
        format!(
            "- +{:.0} ms {direction} {}: {data}",
            (message.time - request.started) * 1000.0,
            clip(&message.kind, 60)
        )
    });
    let state = match (request.kind.as_str(), &request.close, request.ended) {
        ("websocket", Some((code, reason)), _) => Some(format!("Closed with code {code} {}", quoted(reason))),
        ("websocket" | "eventsource", None, Some(_)) => Some("Closed".into()),
        ("websocket" | "eventsource", None, None) => Some("Still open".into()),
        _ => None,
    };
    (earlier > 0)
        .then(|| format!("({earlier} earlier messages left out)"))
        .into_iter()
        .chain(lines)
        .chain(state)
        .collect()
}

fn timing(request: &Request) -> Option<String> {
    let response = request.response.as_ref();
    let total = request.ended.map(|ended| format!("{:.0} ms in all", (ended - request.started) * 1000.0));
    let phases = super::har::phases(request);
    let names = ["queued", "DNS", "connect", "TLS", "send", "server", "download"];
    let phases = names.iter().zip(phases).filter(|(_, ms)| *ms >= 1.0).map(|(name, ms)| format!("{name} {ms:.0}"));
    let origin =
        [(response?.from_service_worker, "from a service worker"), (response?.from_disk_cache, "from the cache")];
    let size = request.transferred.filter(|bytes| *bytes > 0).map(|bytes| format!("{bytes} bytes transferred"));
    let parts: Vec<_> = total
        .into_iter()
        .chain(phases)
        .chain(size)
        .chain(origin.iter().filter(|it| it.0).map(|it| it.1.into()))
        .collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}
