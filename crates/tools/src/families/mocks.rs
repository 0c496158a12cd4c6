//! Made-up answers to a page's requests.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use futures::FutureExt;
use tabscope_chrome::{Policy, UrlPattern};
use tabscope_intercept::{Mock, MockAnswer, MockFilter, MockRequest, MockResponse};
use url::Url;

use super::network::RESOURCE_TYPES;
use crate::files::Files;
use crate::prelude::*;

static MOCKS: Category =
    Category::new("Network mocks", "categoryNetworkMocks", false, "Offer mock_network and remove_network_mock");
pub static FLAGS: &[&Flag] = &[&MOCKS.switch];

const MOCK_NETWORK: &str = "mock_network";
const MAX_BODY_BYTES: u64 = 50 << 20;
const MAX_REDIRECTS: usize = 10;
const UPSTREAM_TIMEOUT: Duration = Duration::from_secs(30);

pub fn tools() -> Vec<Tool> {
    let mock = "Answer matching requests yourself, from now on. With only filters, list the mocks and their hits.";
    let way = "Save the real body with get_network_request's responseFilePath, edit that file, and pass it as body.";
    vec![
        Tool::on_page(MOCK_NETWORK, &MOCKS, mock, mock_network).way_without_mask(way),
        Tool::on_page(
            "remove_network_mock",
            &MOCKS,
            "Remove the mocks with this route or type, or all of them.",
            remove_network_mock,
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Filter {
    /// URL pattern, such as *://*:*/api/*
    #[schemars(length(min = 1))]
    route: Option<String>,
    #[schemars(extend("enum" = &RESOURCE_TYPES[..RESOURCE_TYPES.len() - 1]))]
    resource_type: Option<String>,
    method: Option<String>,
}

impl Filter {
    fn settle(self) -> Result<MockFilter> {
        // A bare path means that path on any server.
        let whole = |route: String| if route.starts_with('/') { format!("*://*:*{route}") } else { route };
        let route = self.route.map(|route| UrlPattern::parse(&whole(route))).transpose().map_err(Failure::new)?;
        Ok(MockFilter {
            route,
            resource_type: self.resource_type,
            method: self.method.map(|method| method.to_uppercase()),
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct MockNetwork {
    #[serde(flatten)]
    filter: Filter,
    body_text: Option<String>,
    /// A file to answer with, read anew each time
    body: Option<FilePath>,
    /// A URL to fetch the answer from
    upstream: Option<String>,
    #[schemars(range(min = 200, max = 599))]
    status: Option<u16>,
    /// JSON object
    headers: Option<String>,
    /// Alone, it delays the real response
    #[schemars(range(max = 600_000))]
    delay_ms: Option<u64>,
    /// Fail the request
    #[serde(default)]
    abort: bool,
}

enum Content {
    /// The real response.
    Real,
    Abort,
    Text(String),
    File(Files, FilePath),
    Upstream(Url, Policy),
}

struct Recipe {
    content: Content,
    status: Option<u16>,
    headers: BTreeMap<String, String>,
    delay: Duration,
}

impl Recipe {
    async fn answer(&self, request: MockRequest) -> Result<MockAnswer, String> {
        tokio::time::sleep(self.delay).await;
        let plain = |body| MockResponse {
            status: 200,
            headers: vec![("content-type".into(), self.content.media_type())],
            body,
        };
        let mut response = match &self.content {
            Content::Real => return Ok(MockAnswer::Pass),
            Content::Abort => return Ok(MockAnswer::Abort),
            Content::Text(text) => plain(text.clone().into_bytes()),
            Content::File(files, path) => plain(files.read(path, MAX_BODY_BYTES).map_err(|failure| failure.masked())?),
            Content::Upstream(url, policy) => fetch_upstream(url.clone(), policy, &request.method).await?,
        };
        response.status = self.status.unwrap_or(response.status);
        response.headers.retain(|(name, _)| !self.headers.keys().any(|own| own.eq_ignore_ascii_case(name)));
        response.headers.extend(self.headers.clone());
        Ok(MockAnswer::Respond(response))
    }
}

impl Content {
    fn media_type(&self) -> String {
        match self {
            Self::File(_, path) => {
                mime_guess::from_ext(&path.extension().unwrap_or_default()).first_or_octet_stream().to_string()
            }
            Self::Text(text) if serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok() => {
                "application/json".into()
            }
            Self::Text(text) if text.trim_start().starts_with('<') => "text/html; charset=utf-8".into(),
            _ => "text/plain; charset=utf-8".into(),
        }
    }
}

/// Without the page's credentials, and within the URL guards at each hop.
async fn fetch_upstream(mut url: Url, policy: &Policy, method: &str) -> Result<MockResponse, String> {
    if !matches!(method, "GET" | "HEAD") {
        return Err(format!("upstream answers only GET and HEAD, not {method}"));
    }
    let client = tabscope_chrome::http_client().timeout(UPSTREAM_TIMEOUT).build().map_err(|error| error.to_string())?;
    for _ in 0..MAX_REDIRECTS {
        policy.check_request(&url).map_err(|error| Failure::from(error).masked())?;
        let mut response = client.get(url.clone()).send().await.map_err(|error| error.to_string())?;
        let text = |name: &str| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
        if response.status().is_redirection()
            && let Some(next) = text("location")
        {
            url = url.join(&next).map_err(|error| error.to_string())?;
            continue;
        }
        let headers =
            ["content-type", "sourcemap"].iter().filter_map(|name| Some((name.to_string(), text(name)?))).collect();
        let mut body = Vec::new();
        while let Some(piece) = response.chunk().await.map_err(|error| error.to_string())? {
            body.extend(piece);
            if body.len() as u64 > MAX_BODY_BYTES {
                return Err(format!("the upstream body is over {} MB", MAX_BODY_BYTES >> 20));
            }
        }
        return Ok(MockResponse { status: response.status().as_u16(), headers, body });
    }
    Err("upstream redirects too often".into())
}

async fn mock_network(cx: Cx, page: Arc<Page>, args: MockNetwork) -> Result {
    let invalid = |why| Failure::invalid_arguments(MOCK_NETWORK, why);
    let (filter, policy) = (args.filter.settle()?, page.chrome().policy());
    let headers: BTreeMap<String, String> = serde_json::from_str(args.headers.as_deref().unwrap_or("{}"))
        .map_err(|_| invalid(r#"headers must be like {"X-Name": "value"}"#))?;
    let is_shaped = args.status.is_some() || !headers.is_empty();
    let (content, source) = match (args.body_text, args.body, args.upstream, args.abort) {
        (None, None, None, false) if !is_shaped && args.delay_ms.is_none() => return list(&cx, &page, &filter),
        (None, None, None, false) if !is_shaped => (Content::Real, "the real response".into()),
        (None, None, None, true) if !is_shaped => (Content::Abort, "abort".into()),
        (text, None, None, false) => {
            let text = text.unwrap_or_default();
            (Content::Text(text.clone()), format!("{} bytes of text", text.len()))
        }
        (None, Some(path), None, false) => {
            (Content::File(cx.files(), path.clone()), cx.files().open(&path)?.0.display().to_string())
        }
        (None, None, Some(address), false) => {
            let url = Url::parse(&address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
            let url = url.ok_or_else(|| invalid("upstream must be a full http or https URL"))?;
            policy.check_request(&url)?;
            (Content::Upstream(url, policy.clone()), address)
        }
        _ => {
            return Err(invalid(
                "give at most one of bodyText, body, upstream and abort, and no status or headers with abort",
            ));
        }
    };
    let has_body = matches!(content, Content::Text(_) | Content::File(..));
    if !matches!(content, Content::Real | Content::Abort)
        && matches!(filter.resource_type.as_deref(), Some("script" | "document"))
    {
        page.chrome().policy().check_scripts("Mocking a script or a document")?;
    }
    let own_type =
        headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type")).map(|(_, value)| value.clone());
    let details = [
        has_body.then(|| format!(" ({})", own_type.unwrap_or_else(|| content.media_type()))),
        args.status.map(|status| format!(", status {status}")),
        args.delay_ms.map(|ms| format!(", after {ms} ms")),
    ];
    let summary = source + &details.into_iter().flatten().collect::<String>();
    let recipe = Arc::new(Recipe {
        content,
        status: args.status,
        headers,
        delay: Duration::from_millis(args.delay_ms.unwrap_or(0)),
    });
    let respond = move |request| {
        let recipe = recipe.clone();
        async move { recipe.answer(request).await }.boxed()
    };
    tabscope_intercept::add_mock(&page, Mock::new(filter.clone(), summary, respond)).await?;
    cx.say("Network mock configured. It answers from now on; the cache and service workers are passed by while there are mocks.");
    list(&cx, &page, &filter)
}

fn list(cx: &Cx, page: &Arc<Page>, filter: &MockFilter) -> Result {
    let mocks: Vec<_> =
        tabscope_intercept::mocks(page).into_iter().filter(|mock| filter.selects(&mock.filter)).collect();
    if mocks.is_empty() {
        cx.say("No network mocks match. To add one, give bodyText, body, upstream, status, delayMs or abort.");
    }
    for mock in mocks {
        let Mock { filter: MockFilter { route, resource_type, method }, summary, hits, errors, last_error, .. } =
            &*mock;
        let only: String = method.iter().chain(resource_type).map(|part| format!(" [{part}]")).collect();
        cx.say(format_args!("{}{only} -> {summary}", route.as_ref().map_or("*", UrlPattern::as_str)));
        let last = last_error.lock().as_ref().map(|error| format!(" Last error: {error}")).unwrap_or_default();
        cx.say(format_args!(
            "  Since configured: {} hits, {} errors.{last}",
            hits.load(Ordering::Relaxed),
            errors.load(Ordering::Relaxed)
        ));
    }
    Ok(())
}

async fn remove_network_mock(cx: Cx, page: Arc<Page>, filter: Filter) -> Result {
    let count = tabscope_intercept::remove_mocks(&page, &filter.settle()?).await?;
    cx.say(format_args!("Removed {count} network mock{}.", if count == 1 { "" } else { "s" }));
    Ok(())
}
