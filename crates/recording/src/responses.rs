//! Reads a paused response, and makes the answer that takes its place.

use base64::prelude::*;
use tabscope_cdp::Session;
use tabscope_cdp::fetch::{FulfillRequest, GetResponseBody, Header, RequestPaused};
use tabscope_chrome::from_base64;
use tabscope_page::Page;
use tabscope_source::rewrite::{Refusal, pinning_attributes};

use crate::digests;
use crate::state::{MAX_REMEMBERED, Obstacle, state};

/// With its inline map. Rewriting a larger text would hold its page up for seconds.
pub(crate) const MAX_BYTES: usize = 40 << 20;

pub(crate) fn header<'a>(paused: &'a RequestPaused, name: &str) -> Option<&'a str> {
    paused.response_headers.iter().find(|it| it.name.eq_ignore_ascii_case(name)).map(|it| it.value.as_str())
}

/// The request can still be continued afterwards.
pub(crate) async fn body(session: &Session, paused: &RequestPaused) -> Option<Vec<u8>> {
    let answer = session.call(GetResponseBody { request_id: paused.request_id.clone() }).await.ok()?;
    if answer.base64_encoded { from_base64(&answer.body).ok() } else { Some(answer.body.into_bytes()) }
}

pub(crate) fn text_of(body: &[u8]) -> Result<&str, Obstacle> {
    if body.len() > MAX_BYTES { Err(Obstacle::TooLarge) } else { str::from_utf8(body).or(Err(Obstacle::OddText)) }
}

pub(crate) fn obstacle_of(refusal: Refusal) -> Obstacle {
    match refusal {
        Refusal::Unparsable => Obstacle::Unparsable,
        Refusal::HasOurMarks => Obstacle::OddText,
    }
}

pub(crate) fn learn_digests(page: &Page, text: &str) {
    let found: Vec<_> = digests::named_in(text).take(MAX_REMEMBERED).collect();
    let state = state(page);
    let known = &mut state.lock().digests;
    if known.len() < MAX_REMEMBERED {
        known.extend(found);
    }
}

pub(crate) fn learn_digests_of_document(page: &Page, html: &str) {
    learn_digests(page, html);
    if html.contains("sha") {
        pinning_attributes(html).for_each(|value| learn_digests(page, &value));
    }
}

pub(crate) fn is_pinned(page: &Page, code: &str) -> bool {
    let known = state(page).lock().digests.clone();
    digests::is_pinned(code, &known)
}

/// The response with another body. `replaced` takes the place of a header of its name.
pub(crate) fn with_body(paused: &RequestPaused, body: &[u8], replaced: Option<(&str, &str)>) -> FulfillRequest {
    let dropped = ["content-length", "content-encoding", "transfer-encoding", replaced.map_or("", |(name, _)| name)];
    let kept =
        paused.response_headers.iter().filter(|it| !dropped.iter().any(|name| it.name.eq_ignore_ascii_case(name)));
    let headers = kept.map(|it| (it.name.as_str(), it.value.as_str())).chain(replaced);
    FulfillRequest {
        request_id: paused.request_id.clone(),
        response_code: paused.response_status_code.unwrap_or(200),
        response_phrase: Some(&paused.response_status_text)
            .filter(|it| !it.is_empty())
            .map_or("OK".into(), String::clone),
        response_headers: headers.map(|(name, value)| Header { name: name.into(), value: value.into() }).collect(),
        body: BASE64_STANDARD.encode(body),
    }
}
