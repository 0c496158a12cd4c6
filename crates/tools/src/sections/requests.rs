//! A request on one line, and the times of requests and messages.

use tabscope_page::Page;
use tabscope_page::logs::{self, Request};
use tabscope_reply::{Untrusted, clip, phrase};

pub const MAX_URL_BYTES: usize = 300;

/// The status, or what stands in for one.
pub fn outcome_of(request: &Request) -> String {
    match (&request.failure, request.status()) {
        // The page stopped reading, or the response became a download.
        (Some(failure), Some(status)) if failure.canceled || status >= 400 && failure.cors.is_none() => {
            status.to_string()
        }
        (Some(failure), _) => failure.error.clone(),
        (None, Some(status)) => status.to_string(),
        (None, None) if request.ended.is_some() => "closed".into(),
        (None, None) => "pending".into(),
    }
}

pub fn request_line(request: &Request) -> Untrusted {
    let (id, method, status) = (request.id, clip(&request.method, 30), outcome_of(request));
    let cors = if request.failure.as_ref().is_some_and(|failure| failure.cors.is_some()) { " CORS" } else { "" };
    let asks = |scheme| {
        request.response.as_ref().is_some_and(|it| it.status == 401 && it.headers.says("www-authenticate", scheme))
    };
    let is_challenge = asks("Basic") || asks("Digest");
    let sign_in = if is_challenge { " (it asks for a password, which emulate takes as httpCredentials)" } else { "" };
    let graphql = request.graphql.iter().flat_map(|graphql| {
        let operation = (!graphql.operation.is_empty()).then(|| phrase!(" {}", &graphql.operation));
        operation
            .into_iter()
            .chain(graphql.error.as_ref().map(|it| phrase!(", GraphQL error {}", it.clip(200).quoted())))
    });
    phrase!(
        "reqid={id} {method} {} [{status}]{cors}{sign_in}{}",
        request.url().clip(MAX_URL_BYTES),
        graphql.collect::<Untrusted>()
    )
}

/// Such as ` 31 ms`, once it has ended.
pub fn duration_of(request: &Request) -> String {
    request.ended.map(|ended| format!(" {:.0} ms", (ended - request.started) * 1000.0)).unwrap_or_default()
}

/// To the millisecond. Negative for what an earlier document did.
pub fn seconds_into_document(page: &Page, wall_time: f64) -> f64 {
    ((wall_time - logs::document_start(page)) * 1000.0).round() / 1000.0
}
