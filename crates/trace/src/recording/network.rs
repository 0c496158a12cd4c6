//! Joins the events of each request.

use std::collections::HashMap;

use super::tables::{Handler, Site};
use crate::args;
use crate::args::{Timing, data};
use crate::event::{Event, Micros};

/// The other response headers are not kept.
const HEADERS_READ: [&str; 8] = [
    "cache-control",
    "content-encoding",
    "content-type",
    "date",
    "expires",
    "link",
    "pragma",
    "x-content-encoding-over-network",
];

#[derive(Default)]
pub struct Network {
    partial: HashMap<String, Box<Request>>,
    /// In order of their start, once the trace has been read.
    pub requests: Vec<Request>,
}

#[derive(Default)]
pub struct Request {
    /// The last hop.
    pub sent: args::SendRequest,
    pub response: Option<args::Response>,
    /// Of the script that asked for it, innermost first.
    pub stack: Box<[Site]>,
    /// The process that sent it.
    pub pid: u32,
    pub start: Micros,
    /// When the last hop started.
    pub redirected: Micros,
    /// When the last byte arrived.
    pub finish: Option<Micros>,
    pub transferred: f64,
    pub decoded: f64,
    /// When each hop was sent and to which URL, the last included.
    pub hops: Vec<(Micros, String)>,
    /// The browser's view of a navigation's hops, which starts before the renderer's.
    announced: Vec<Micros>,
    later_priority: Option<String>,
    later_blocking: Option<String>,
}

pub fn handler(name: &str) -> Option<Handler<Network>> {
    Some(match name {
        "ResourceWillSendRequest" => |network, _, e| update(network, e, |request, _| request.announced.push(e.ts)),
        "ResourceChangePriority" => {
            |network, _, e| update(network, e, |request, sent| request.later_priority = Some(sent.priority))
        }
        "PreloadRenderBlockingStatusChange" => {
            |network, _, e| update(network, e, |request, sent| request.later_blocking = Some(sent.render_blocking))
        }
        "ResourceSendRequest" => |network, texts, event| {
            let mut sent = data(event).filter(|sent: &args::SendRequest| !sent.url.starts_with("data:"))?;
            let request = network.partial.entry(sent.request_id.clone()).or_default();
            request.hops.push((event.ts, sent.url.clone()));
            if request.stack.is_empty() {
                request.stack = texts.sites(&sent.stack_trace);
            }
            sent.stack_trace = sent.stack_trace.map(|stack| stack.into_iter().take(1).collect());
            if event.ts >= request.redirected {
                (request.redirected, request.pid, request.sent) = (event.ts, event.thread.pid, sent);
            }
            Some(())
        },
        "ResourceReceiveResponse" => |network, _, event| {
            let mut response: args::Response = data(event)?;
            if let Some(headers) = &mut response.headers {
                headers.retain(|header| HEADERS_READ.iter().any(|name| header.name.eq_ignore_ascii_case(name)));
                headers.shrink_to_fit();
            }
            let id = std::mem::take(&mut response.request_id);
            network.partial.entry(id).or_default().response = Some(response);
            Some(())
        },
        "ResourceFinish" => |network, _, event| {
            let finish: args::Finish = data(event)?;
            let request = network.partial.entry(finish.request_id).or_default();
            request.finish = Some(if finish.finish_time > 0.0 { finish.finish_time * 1e6 } else { event.ts });
            (request.transferred, request.decoded) = (finish.encoded_data_length, finish.decoded_body_length);
            Some(())
        },
        _ => return None,
    })
}

fn update(
    network: &mut Network,
    event: &Event<'_>,
    change: impl FnOnce(&mut Request, args::SendRequest),
) -> Option<()> {
    let sent: args::SendRequest = data(event)?;
    change(network.partial.entry(sent.request_id.clone()).or_default(), sent);
    Some(())
}

impl Network {
    pub(super) fn finish(&mut self) {
        for mut request in std::mem::take(&mut self.partial).into_values() {
            if !["http:", "https:", "file:", "blob:"].iter().any(|scheme| request.sent.url.starts_with(scheme)) {
                continue;
            }
            request.hops.sort_by(|a, b| a.0.total_cmp(&b.0));
            request.announced.sort_by(f64::total_cmp);
            request.start =
                request.announced.first().or(request.hops.first().map(|hop| &hop.0)).copied().unwrap_or(0.0);
            request.redirected = request.announced.last().copied().unwrap_or(request.redirected);
            if let Some(priority) = request.later_priority.take() {
                request.sent.priority = priority;
            }
            if let Some(blocking) = request.later_blocking.take() {
                request.sent.render_blocking = blocking;
            }
            self.requests.push(*request);
        }
        self.requests
            .sort_by(|a, b| a.start.total_cmp(&b.start).then_with(|| a.sent.request_id.cmp(&b.sent.request_id)));
    }
}

impl Request {
    pub fn url(&self) -> &str {
        &self.sent.url
    }

    /// Whether this is, or was redirected from, `url`.
    pub fn fetches(&self, url: &str) -> bool {
        self.hops.iter().any(|(_, hop)| hop == url)
    }

    /// The URL that the page asked for.
    pub fn first_url(&self) -> &str {
        self.hops.first().map_or(self.url(), |(_, url)| url)
    }

    pub fn end(&self) -> Micros {
        self.finish.unwrap_or(self.redirected).max(self.start)
    }

    pub fn duration_ms(&self) -> f64 {
        (self.end() - self.start) / 1e3
    }

    pub fn mime_type(&self) -> &str {
        self.response.as_ref().map_or("", |response| &response.mime_type)
    }

    pub fn timing(&self) -> Option<&Timing> {
        self.response.as_ref()?.timing.as_ref()
    }

    pub fn first_byte(&self) -> Option<Micros> {
        match self.timing() {
            Some(timing) => Some(timing.request_time * 1e6 + timing.first_byte_ms() * 1e3),
            None => self.url().starts_with("file:").then_some(self.start),
        }
    }

    pub fn headers_end(&self) -> Option<Micros> {
        self.timing().map(|timing| timing.request_time * 1e6 + timing.receive_headers_end * 1e3)
    }

    /// Whether less than its body crossed the network, as it was cached or did not finish.
    pub fn was_spared(&self) -> bool {
        let is_unchanged = self.response.as_ref().is_some_and(|response| response.status_code == 304);
        is_unchanged || self.transferred <= 0.0 || (self.transferred < self.decoded && !self.is_compressed())
    }

    /// When the request left the browser, after any wait for a connection.
    pub fn sent_at(&self) -> Micros {
        self.timing().map_or(self.start, |timing| timing.request_time * 1e6 + timing.send_start * 1e3)
    }

    /// All values of a response header, joined by commas.
    pub fn header(&self, name: &str) -> Option<String> {
        let headers = self.response.as_ref()?.headers.iter().flatten();
        let values: Vec<_> =
            headers.filter(|header| header.name.eq_ignore_ascii_case(name)).map(|h| &*h.value).collect();
        (!values.is_empty()).then(|| values.join(", "))
    }

    pub fn is_compressed(&self) -> bool {
        let encoding = self.header("content-encoding").or_else(|| self.header("x-content-encoding-over-network"));
        encoding.is_some_and(|encoding| !encoding.eq_ignore_ascii_case("identity"))
    }

    pub fn is_static(&self) -> bool {
        matches!(&*self.sent.resource_type, "Font" | "Image" | "Media" | "Script" | "Stylesheet")
    }

    /// Whether it is a script, or data that a script fetched.
    pub fn feeds_scripts(&self) -> bool {
        matches!(&*self.sent.resource_type, "Script" | "Fetch" | "XHR")
            || self.sent.initiator.as_ref().is_some_and(|it| matches!(&*it.fetch_type, "fetch" | "xmlhttprequest"))
    }

    pub fn blocks_rendering(&self) -> bool {
        matches!(&*self.sent.render_blocking, "blocking" | "in_body_parser_blocking")
    }

    /// The document, style sheet or script that asked for this.
    pub fn initiator_url(&self) -> Option<&str> {
        let declared = self.sent.initiator.as_ref().map(|initiator| &*initiator.url).filter(|url| !url.is_empty());
        declared.or_else(|| Some(&*self.sent.stack_trace.as_ref()?.first()?.url)).filter(|url| !url.is_empty())
    }
}

impl Timing {
    pub fn first_byte_ms(&self) -> f64 {
        self.receive_headers_start.unwrap_or(self.receive_headers_end)
    }
}
