//! What a page fetched, and why a request failed.

mod detail;
mod har;
mod reasons;

use tabscope_browser::logs::Request;

use crate::prelude::*;

const LIST_NETWORK_REQUESTS: &str = "list_network_requests";
const MAX_URL: usize = 300;
const DEFAULT_PAGE_SIZE: usize = 200;

#[rustfmt::skip]
pub const RESOURCE_TYPES: [&str; 19] = [
    "document", "stylesheet", "image", "media", "font", "script", "texttrack", "xhr", "fetch", "prefetch", "eventsource",
    "manifest", "signedexchange", "ping", "cspviolationreport", "preflight", "fedcm", "other", "websocket",
];

pub fn tools() -> Vec<Tool> {
    let list = "List the page's requests since the last navigation.";
    let get = "Show one request: headers, bodies, timing, initiator, socket frames, and why it failed.";
    vec![
        Tool::on_page(LIST_NETWORK_REQUESTS, &NETWORK, list, list_network_requests)
            .access(Access::Free)
            .writes_files()
            .deadline(120),
        Tool::on_page("get_network_request", &NETWORK, get, detail::get_network_request)
            .access(Access::Free)
            .writes_files(),
    ]
}

/// The status, or what stands in for one.
fn outcome(request: &Request) -> String {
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
    Row::of(request).line()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ListNetworkRequests {
    /// Only URLs with this text
    query: Option<String>,
    #[serde(default)]
    failed_only: bool,
    /// Such as fetch, xhr, document, script, image, websocket
    #[serde(default)]
    resource_types: Vec<String>,
    /// Those of earlier navigations too
    #[serde(default)]
    include_preserved_requests: bool,
    #[serde(flatten)]
    paging: Paging,
    /// Save them as HAR instead
    file_path: Option<FilePath>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    request_id: u32,
    method: String,
    url: Untrusted,
    status: String,
    #[serde(rename = "selectedInDevToolsUI")]
    selected: bool,
    #[serde(skip)]
    is_cors: bool,
}

impl Row {
    fn of(request: &Request) -> Self {
        let is_cors = request.failure.as_ref().is_some_and(|failure| failure.cors.is_some());
        let (method, url) = (clip(&request.method, 30), request.url().clip(MAX_URL));
        Self { request_id: request.id, method, url, status: outcome(request), selected: false, is_cors }
    }

    fn line(&self) -> Untrusted {
        let marks = [(self.is_cors, " CORS"), (self.selected, " [selected in the DevTools Network panel]")];
        let marks: String = marks.iter().filter(|(applies, _)| *applies).map(|(_, mark)| *mark).collect();
        let Self { request_id, method, url, status, .. } = self;
        phrase!("reqid={request_id} {method} {} [{status}]{marks}", url)
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Requests {
    #[serde(skip_serializing_if = "Option::is_none")]
    pagination: Option<Pagination>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    network_requests: Vec<Row>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dropped_requests: Option<usize>,
}

impl Section for Requests {
    const LIST: Option<&'static str> = Some("## Network requests");

    fn render(&self, out: &mut Text) {
        out.line("## Network requests");
        match &self.pagination {
            Some(pagination) => pagination.render(out),
            None => out.line("No requests found."),
        }
        self.dropped_requests
            .iter()
            .for_each(|count| out.line(format_args!("{count} older requests were dropped to bound memory.")));
        self.network_requests.iter().for_each(|row| out.line(row.line()));
    }
}

async fn list_network_requests(cx: Cx, page: Arc<Page>, args: ListNetworkRequests) -> Result {
    let types: Vec<_> = args.resource_types.iter().map(|kind| kind.to_lowercase()).collect();
    if let Some(kind) = types.iter().find(|kind| !RESOURCE_TYPES.contains(&kind.as_str())) {
        let why =
            format!("resourceTypes has {}, which is none of {}", quoted(&clip(kind, 40)), RESOURCE_TYPES.join(", "));
        return Err(Failure::invalid_arguments(LIST_NETWORK_REQUESTS, &why));
    }
    page.catch_up().await;
    let destination =
        args.file_path.map(|path| cx.destination(&path.or_extension("har"), FileKind::Har)).transpose()?;
    let kept = page.requests(args.include_preserved_requests);
    if kept.entries.is_empty() && page.is_on_web() {
        cx.say("Requests are recorded from the first use of a page. Reload it to see those of its loading.");
    }
    let mut entries = kept.entries;
    entries.retain(|it| (types.is_empty() || types.contains(&it.kind)) && (!args.failed_only || it.has_failed()));
    let query = args.query.as_deref();
    cx.searching(query, |search| entries.retain(|it| search.is_none_or(|search| search.matches(&it.url())))).await;
    let dropped_requests = Some(kept.dropped).filter(|count| *count > 0);
    if let Some(destination) = destination {
        let path = har::save(&cx, &page, &entries, &destination).await?;
        cx.say(format_args!("Saved {} requests to {}.", entries.len(), path.display()));
        dropped_requests.iter().for_each(|count| cx.say(format_args!("{count} older requests had been dropped.")));
        return Ok(());
    }
    let (shown, pagination) =
        args.paging.or_size(DEFAULT_PAGE_SIZE).cut(&entries, cx.room(), |it| it.url().len().min(MAX_URL) + 70);
    let selected = super::platform::selected_request(&cx, &page).await;
    cx.with_answer(|answer| answer.told_requests = types.is_empty() && query.is_none());
    cx.add(Requests {
        pagination: Some(pagination).filter(|_| !entries.is_empty()),
        network_requests: shown.iter().map(|it| Row { selected: selected == Some(it.id), ..Row::of(it) }).collect(),
        dropped_requests,
    });
    Ok(())
}
