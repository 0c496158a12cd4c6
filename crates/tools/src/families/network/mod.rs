//! What a page fetched, and why a request failed.

mod bodies;
mod detail;
mod har;
mod reasons;
mod server;
mod server_timing;

use tabscope_page::logs::{self, Request};

use crate::prelude::*;
use crate::sections::{MAX_URL_BYTES, outcome_of, request_line, seconds_into_document};

/// How many later requests are looked at for one that was answered first.
const MAX_RIVALS: usize = 50;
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
    /// Seconds since the page's document was requested.
    start: f64,
    end: Option<f64>,
    /// The reqid of a later request to the same path that was answered first.
    #[serde(skip_serializing_if = "Option::is_none")]
    overtaken_by: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    graphql_operation: Option<Untrusted>,
    #[serde(skip_serializing_if = "Option::is_none")]
    graphql_error: Option<Untrusted>,
    #[serde(skip)]
    summary: Untrusted,
}

impl Row {
    /// `later` are the requests that began after it.
    fn of(page: &Page, request: &Request, later: &[Arc<Request>]) -> Self {
        let start = seconds_into_document(page, request.wall_time);
        let graphql = request.graphql.as_ref();
        Self {
            request_id: request.id,
            method: clip(&request.method, 30),
            url: request.url().clip(MAX_URL_BYTES),
            status: outcome_of(request),
            selected: false,
            start,
            end: request.ended.map(|ended| seconds_into_document(page, request.wall_time + ended - request.started)),
            overtaken_by: later.iter().take(MAX_RIVALS).find(|other| other.overtook(request)).map(|other| other.id),
            graphql_operation: graphql.map(|graphql| graphql.operation.clone()),
            graphql_error: graphql.and_then(|graphql| Some(graphql.error.as_ref()?.clip(200))),
            summary: request_line(request),
        }
    }

    fn line(&self) -> Untrusted {
        let (start, end) = (self.start, self.end.map(|end| format!("..{end:.3}")).unwrap_or_default());
        let rival = self.overtaken_by.map(|id| format!(", ended after the later reqid={id}")).unwrap_or_default();
        let selected = if self.selected { " [selected in the DevTools Network panel]" } else { "" };
        phrase!("{}{selected} {start:+.3}{end}s{rival}", &self.summary)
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
    logs::catch_up(&page).await;
    let destination =
        args.file_path.map(|path| cx.destination(&path.or_extension("har"), FileKind::Har)).transpose()?;
    let kept = logs::requests(&page, args.include_preserved_requests);
    if kept.entries.is_empty() && page.status().is_on_web {
        cx.say("Requests are recorded from the first use of a page. Reload it to see those of its loading.");
    }
    if logs::may_lack_first_requests(&page) {
        cx.say(
            "Another page opened this tab, so the requests of its first script may be missing. Reload it to see all.",
        );
    }
    let mut entries = kept.entries.clone();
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
        args.paging.or_size(DEFAULT_PAGE_SIZE).cut(&entries, cx.room(), |it| it.url().len().min(MAX_URL_BYTES) + 90);
    let selected = tabscope_platform::devtools::selected_request(&page).await;
    cx.with_answer(|answer| answer.told_requests = shown.iter().map(|request| request.id).collect());
    let row = |request: &Arc<Request>| {
        let later = &kept.entries[kept.entries.partition_point(|other| other.id <= request.id)..];
        Row { selected: selected == Some(request.id), ..Row::of(&page, request, later) }
    };
    cx.add(Requests {
        pagination: (!entries.is_empty()).then_some(pagination),
        network_requests: shown.iter().map(row).collect(),
        dropped_requests,
    });
    Ok(())
}
