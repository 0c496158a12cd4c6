//! Answers a page's requests in place of the network.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use base64::prelude::*;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use tabscope_cdp::fetch::{FailRequest, FulfillRequest, Header, RequestPaused};
use tabscope_cdp::network::{Request, SetBypassServiceWorker};
use tabscope_cdp::{Done, Pending, Session};
use tabscope_chrome::UrlPattern;
use tabscope_page::cache::{self, CacheBypass};
use tabscope_page::{Page, journal, logs};
use url::Url;

/// Which requests a mock is for. What is left out matches all.
#[derive(Clone, Default)]
pub struct MockFilter {
    pub route: Option<UrlPattern>,
    pub resource_type: Option<String>,
    pub method: Option<String>,
}

pub struct MockRequest {
    pub method: String,
}

pub struct MockResponse {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

pub enum MockAnswer {
    Respond(MockResponse),
    Abort,
    /// On to the real server.
    Pass,
}

type Responder = dyn Fn(MockRequest) -> BoxFuture<'static, Result<MockAnswer, String>> + Send + Sync;

pub struct Mock {
    pub filter: MockFilter,
    /// What it answers with, in the caller's words.
    pub summary: String,
    pub hits: AtomicUsize,
    pub errors: AtomicUsize,
    pub last_error: Mutex<Option<String>>,
    respond: Box<Responder>,
}

#[derive(Default)]
struct Registered {
    /// Oldest first.
    all: Mutex<Vec<Arc<Mock>>>,
    /// Held while there are mocks: the cache answers without a request, and so would pass them by.
    cache_bypass: Mutex<Option<CacheBypass>>,
}

impl Mock {
    pub fn new(
        filter: MockFilter,
        summary: String,
        respond: impl Fn(MockRequest) -> BoxFuture<'static, Result<MockAnswer, String>> + Send + Sync + 'static,
    ) -> Self {
        let (hits, errors, last_error) = Default::default();
        Self { filter, summary, hits, errors, last_error, respond: Box::new(respond) }
    }
}

impl MockFilter {
    /// Whether `other` is this filter in each part that this one gives.
    pub fn selects(&self, other: &Self) -> bool {
        self.parts().iter().zip(other.parts()).all(|(own, other)| own.is_none() || *own == other)
    }

    pub(crate) fn parts(&self) -> [Option<&str>; 3] {
        [self.route.as_ref().map(UrlPattern::as_str), self.resource_type.as_deref(), self.method.as_deref()]
    }
}

pub fn mocks(page: &Page) -> Vec<Arc<Mock>> {
    page.slot::<Registered>().all.lock().clone()
}

pub(crate) fn has_any(page: &Page) -> bool {
    !page.slot::<Registered>().all.lock().is_empty()
}

pub(crate) fn update<T>(page: &Arc<Page>, change: impl FnOnce(&mut Vec<Arc<Mock>>) -> T) -> T {
    let registered = page.slot::<Registered>();
    let mut all = registered.all.lock();
    let result = change(&mut all);
    let mut bypass = registered.cache_bypass.lock();
    if all.is_empty() {
        *bypass = None;
    } else {
        bypass.get_or_insert_with(|| cache::bypass(page));
    }
    result
}

/// Sends a mock's answer to a paused request. `None` if the request is to go on to the network.
pub(crate) async fn send_answer(page: &Page, session: &Session, paused: &RequestPaused) -> Option<Pending<Done>> {
    if !has_any(page) {
        return None;
    }
    let request_id = paused.request_id.clone();
    match answer(page, paused).await {
        MockAnswer::Pass => None,
        MockAnswer::Abort => Some(session.call(FailRequest { request_id, error_reason: "Failed" })),
        MockAnswer::Respond(response) => Some(session.call(fulfilment(request_id, response, &paused.request))),
    }
}

/// A service worker answers without a request, and so would pass the mocks by. A paused session cannot be awaited.
pub(crate) fn bypass_service_workers(session: &Session, bypass: bool) {
    session.call(SetBypassServiceWorker { bypass }).ignore();
}

async fn answer(page: &Page, paused: &RequestPaused) -> MockAnswer {
    let (request, policy) = (&paused.request, &page.chrome().policy());
    let Some(url) = Url::parse(&request.url).ok().filter(|url| policy.check_request(url).is_ok()) else {
        return MockAnswer::Abort;
    };
    // Interception calls a fetch an XHR; the log knows better, if it has heard of the request yet.
    let logged =
        paused.network_id.as_deref().and_then(|id| logs::request_by_protocol_id(page, id)).map(|it| it.kind.clone());
    let kind = paused.resource_type.to_lowercase();
    let announced = request.preflight_method();
    let is_kind = |wanted: &String| match &logged {
        _ if announced.is_some() => true,
        Some(logged) => logged == wanted,
        None => *wanted == kind || kind == "xhr" && matches!(wanted.as_str(), "fetch" | "eventsource"),
    };
    let fits = |mock: &Arc<Mock>| {
        let MockFilter { route, resource_type, method } = &mock.filter;
        route.as_ref().is_none_or(|route| route.matches(&url))
            && resource_type.as_ref().is_none_or(is_kind)
            && method.as_ref().is_none_or(|method| method == announced.unwrap_or(&request.method))
    };
    let Some(mock) = mocks(page).into_iter().rfind(fits) else { return MockAnswer::Pass };
    if let Some(method) = announced {
        let asked = [("methods", method), ("headers", request.header("access-control-request-headers").unwrap_or("*"))];
        let headers = asked.map(|(what, value)| (format!("access-control-allow-{what}"), value.to_owned())).into();
        return MockAnswer::Respond(MockResponse { status: 204, headers, body: Vec::new() });
    }
    mock.hits.fetch_add(1, Ordering::Relaxed);
    let is_data =
        matches!(kind.as_str(), "xhr" | "fetch" | "eventsource" | "image" | "media" | "font" | "stylesheet" | "ping");
    let outcome = match (mock.respond)(MockRequest { method: request.method.clone() }).await {
        Ok(MockAnswer::Respond(_)) if policy.no_scripts && !is_data => {
            Err(format!("a mocked {kind} could run code, which --javascriptEvaluation=false forbids"))
        }
        other => other,
    };
    outcome.unwrap_or_else(|error| {
        mock.errors.fetch_add(1, Ordering::Relaxed);
        journal::add_fact(page, tabscope_model::Fact::MockFailed(error.clone()));
        *mock.last_error.lock() = Some(error);
        MockAnswer::Abort
    })
}

/// Lets any origin read the response, unless the mock has CORS headers of its own.
fn fulfilment(request_id: String, mut response: MockResponse, request: &Request) -> FulfillRequest {
    let has_cors = response.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("access-control-allow-origin"));
    if !has_cors && let Some(origin) = request.header("origin") {
        let exposed = response.headers.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ");
        let cors = [("allow-origin", origin), ("allow-credentials", "true"), ("expose-headers", &exposed)];
        response.headers.extend(cors.map(|(name, value)| (format!("access-control-{name}"), value.to_owned())));
    }
    let phrase = reqwest::StatusCode::from_u16(response.status).ok().and_then(|status| status.canonical_reason());
    FulfillRequest {
        request_id,
        response_code: response.status,
        response_phrase: phrase.unwrap_or("Mocked").into(),
        response_headers: response.headers.into_iter().map(|(name, value)| Header { name, value }).collect(),
        body: BASE64_STANDARD.encode(response.body),
    }
}
