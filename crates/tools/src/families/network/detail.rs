//! One request, whole.

use tabscope_page::logs::{self, Direction, Headers, Request};

use super::bodies::{Shown, show_body};
use super::{reasons, server, server_timing};
use crate::prelude::*;
use crate::sections::{outcome_of, request_line};
use crate::stack::Stack;

const MAX_HEADER: usize = 1000;
const MAX_MESSAGES: usize = 50;
const MAX_MESSAGE: usize = 300;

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
    url: Untrusted,
    status: String,
    #[serde(serialize_with = "as_object")]
    request_headers: Vec<(String, Untrusted)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    request_body: Option<Shown>,
    #[serde(skip_serializing_if = "Option::is_none")]
    request_body_decoded_from: Option<&'static str>,
    #[serde(serialize_with = "as_object", skip_serializing_if = "Vec::is_empty")]
    response_headers: Vec<(String, Untrusted)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    response_body: Option<Shown>,
    #[serde(skip_serializing_if = "Option::is_none")]
    response_body_decoded_from: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<Untrusted>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    blocked_cookies: Vec<Untrusted>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    messages: Vec<Untrusted>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    redirect_chain: Vec<Untrusted>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timing: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    initiator: Vec<Untrusted>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    server: Vec<Untrusted>,
}

fn as_object<S: serde::Serializer>(pairs: &[(String, Untrusted)], serializer: S) -> Result<S::Ok, S::Error> {
    let repeats = pairs.chunk_by(|(name, _), (next, _)| name == next);
    serializer.collect_map(repeats.map(|all| (&all[0].0, Untrusted::join(all.iter().map(|(_, value)| value), "\n"))))
}

impl Section for Whole {
    fn render(&self, out: &mut Text) {
        let it = &self.network_request;
        let list = |out: &mut Text, heading: &str, lines: &[Untrusted]| {
            if !lines.is_empty() {
                out.line(format_args!("### {heading}"));
            }
            lines.iter().for_each(|line| out.line(line));
        };
        let headers = |pairs: &[(String, Untrusted)]| {
            pairs.iter().map(|(name, value)| phrase!("- {name}:{}", value)).collect::<Vec<_>>()
        };
        out.line(phrase!("## Request {}", &it.url));
        out.line(format_args!("Status: {}", it.status));
        out.line(format_args!("Method: {}", it.method));
        it.timing.iter().for_each(|timing| out.line(format_args!("Timing: {timing}")));
        // The reasons come before the bulk, where no cut reaches them.
        list(out, "Request failed with", it.failure.as_slice());
        list(out, "Blocked cookies", &it.blocked_cookies.iter().map(|line| phrase!("- {}", line)).collect::<Vec<_>>());
        list(out, "Server", &it.server);
        list(out, "Initiator", &it.initiator);
        list(out, "Request Headers", &headers(&it.request_headers));
        it.request_body.iter().for_each(|body| body.render("Request", out));
        list(out, "Response Headers", &headers(&it.response_headers));
        it.response_body.iter().for_each(|body| body.render("Response", out));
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
        None => tabscope_platform::devtools::selected_request(&page).await,
    };
    let reqid = reqid
        .ok_or_else(|| for_ids(Failure::new("No reqid was given, and no request is selected in a DevTools window.")))?;
    logs::catch_up(&page).await;
    let missing =
        || for_ids(Failure::new(format!("Page {} has no request with reqid {reqid}, or has dropped it.", page.id())));
    let request = logs::request(&page, reqid).ok_or_else(missing)?;
    let headers = |headers: &Headers| headers.iter().map(|(name, value)| (name, value.clip(MAX_HEADER))).collect();
    let destination = |path: Option<FilePath>, extension| {
        path.map(|path| cx.destination(&path.or_extension(extension), FileKind::Data)).transpose()
    };
    let request_file = destination(args.request_file_path, "network-request")?;
    let response_file = destination(args.response_file_path, "network-response")?;

    let is_stream = matches!(request.kind.as_str(), "websocket" | "eventsource");
    let has_response = request.response.is_some() && !is_stream && request.kind != "preflight";
    let (sent, received, initiator) = tokio::join!(
        show_body(&cx, &request, "Request", request.has_body, logs::request_body(&page, &request), request_file),
        show_body(
            &cx,
            &request,
            "Response",
            has_response,
            tabscope_recording::response_as_served(&page, &request),
            response_file
        ),
        Stack::of(&page, &request.initiator.stack),
    );
    // A file that could not be saved fails the call, which still shows the rest.
    let unsaved = sent.as_ref().err().or(received.as_ref().err()).cloned();
    let hops = std::iter::successors(Some(request.clone()), |hop| logs::request(&page, hop.redirected_from?));
    let mut redirect_chain: Vec<_> = hops.skip(1).take(25).map(|hop| request_line(&hop)).collect();
    redirect_chain.reverse();
    let guard = page.chrome().policy().refusal_of(&request.url());
    let explain = |failure| guard.map_or_else(|| reasons::failure(failure), |guard| Failure::from(guard).cause());
    let (sent, received) = (sent.ok().flatten(), received.ok().flatten());
    let network_request = Detail {
        request_id: request.id,
        method: request.method.clone(),
        url: request.url().clip(2000),
        status: outcome_of(&request),
        request_headers: headers(&request.headers),
        request_body_decoded_from: sent.as_ref().and_then(Shown::decoded_from),
        request_body: sent,
        response_headers: request.response.as_ref().map(|response| headers(&response.headers)).unwrap_or_default(),
        response_body_decoded_from: received.as_ref().and_then(Shown::decoded_from),
        response_body: received,
        failure: request.failure.as_ref().filter(|it| !it.canceled || request.response.is_none()).map(explain),
        blocked_cookies: request.blocked_cookies.iter().map(reasons::cookie).collect(),
        messages: messages(&request),
        redirect_chain,
        timing: timing(&request),
        initiator: initiator.lines(),
        server: [server::lines(&cx, &page, &request).await, server_timing::lines(&request)].concat(),
    };
    cx.with_answer(|answer| answer.told_requests.push(reqid));
    cx.add(Whole { network_request });
    unsaved.map_or(Ok(()), Err)
}

fn messages(request: &Request) -> Vec<Untrusted> {
    let skipped = request.messages.len().saturating_sub(MAX_MESSAGES);
    let earlier = request.dropped_messages + skipped;
    let lines = request.messages.iter().skip(skipped).map(|message| {
        let direction = if message.direction == Direction::Sent { "sent" } else { "received" };
        let data = match message.kind.as_str() {
            "binary" if request.kind == "websocket" => phrase!("base64 {}", message.data.clip(MAX_MESSAGE)),
            _ => message.data.clip(MAX_MESSAGE),
        };
        let after = (message.time - request.started) * 1000.0;
        phrase!("- +{after:.0} ms {direction} {}: {}", clip(&message.kind, 60), data)
    });
    let state = match (request.kind.as_str(), &request.close, request.ended) {
        ("websocket", Some((code, reason)), _) => Some(phrase!("Closed with code {code} {}", reason.clone().quoted())),
        ("websocket" | "eventsource", None, Some(_)) => Some("Closed".into()),
        ("websocket" | "eventsource", None, None) => Some("Still open".into()),
        _ => None,
    };
    (earlier > 0)
        .then(|| phrase!("({earlier} earlier messages left out)"))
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
