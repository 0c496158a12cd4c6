//! Tells each client what its pages hold, so that it knows a secret before a reply could show it without its name.

use std::sync::{Arc, Weak};
use std::time::Duration;

use futures::future::join_all;
use parking_lot::{Mutex, RwLock};
use serde_json::json;
use tabscope_model::{Headers, Message, Request, RequestChange, Reveal, Role, Untrusted, WireHeaders};

use crate::Page;
use crate::cdp::network::{Cookie, GetCookies};
use crate::logs::Body;
use crate::page::Frame;

/// A reply waits no longer. What comes later is still told.
const SURVEY_TIMEOUT: Duration = Duration::from_millis(400);
const LATE_ANSWER_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_SURVEYED_FRAMES: usize = 10;
const MAX_SURVEYED_REQUESTS: usize = 20;
const MAX_SURVEYED_TRANSFER_BYTES: u64 = 64 << 10;
const MAX_SURVEYED_SCRIPT_BYTES: u64 = 2 << 10;
const MAX_SURVEYED_BODY_BYTES: usize = 256 << 10;

type Listener = dyn Fn(&Untrusted) + Send + Sync;

/// Hears text that may hold a secret, in wire order. It must not wait for anything.
pub type Witness = Arc<Listener>;

/// Each with the browser context that it is about, or `None` for all.
#[derive(Default)]
pub(crate) struct Witnesses(RwLock<Vec<(Option<String>, Weak<Listener>)>>);

impl Witnesses {
    pub fn add(&self, context_id: Option<String>, witness: &Witness) {
        let mut all = self.0.write();
        all.retain(|(_, witness)| witness.strong_count() > 0);
        all.push((context_id, Arc::downgrade(witness)));
    }
}

impl Page {
    pub(crate) fn witness(&self, text: &Untrusted) {
        let all = self.browser().witnesses.0.read();
        let own = all.iter().filter(|(context_id, _)| context_id.as_ref().is_none_or(|id| id == self.context_id()));
        own.filter_map(|(_, witness)| witness.upgrade()).for_each(|witness| witness(text));
    }

    /// Tells of what no event brings: cookies, web storage, hidden fields and the latest small response bodies.
    pub async fn survey_secrets(self: &Arc<Self>) {
        if self.dialog().is_some() || self.has_crashed() || self.has_ended() || self.pending_navigation().is_some() {
            return;
        }
        let page = self.clone();
        let survey = async move {
            let (frames, mut tabs) = (page.frames(), page.browser().pages());
            // A popup or a worker may have fetched what this page shows.
            tabs.retain(|tab| tab.context_id() == page.context_id() && tab.dialog().is_none());
            let frames = frames.iter().take(MAX_SURVEYED_FRAMES).filter(|_| !page.is_worker());
            tokio::join!(
                page.survey_cookies(),
                join_all(frames.map(|frame| page.survey_frame(frame))),
                join_all(tabs.iter().map(|tab| tab.survey_bodies())),
            );
        };
        // Each value is asked for once, so the work must outlast a caller that stops waiting.
        let task = tokio::spawn(tokio::time::timeout(LATE_ANSWER_TIMEOUT, survey));
        let _ = tokio::time::timeout(self.stretch(SURVEY_TIMEOUT), task).await;
    }

    async fn survey_cookies(&self) -> Option<()> {
        let all = self.session().ok()?.call(GetCookies::default()).await.ok()?;
        for Cookie { name, value, http_only, .. } in all.cookies {
            self.witness(&Untrusted::with_role(value, Role::Cookie { name: name.into(), is_http_only: http_only }));
        }
        None
    }

    async fn survey_frame(&self, frame: &Frame) {
        let values: Vec<(String, String)> = self.call_in(frame, "newKeptValues", json!([])).await.unwrap_or_default();
        for (name, value) in values {
            self.witness(&Untrusted::with_role(value, Role::Field(name.into())));
        }
    }

    /// Reads the latest small responses, each once. Answers to a POST are the likeliest to hand out a secret, so other
    /// traffic does not push them out.
    async fn survey_bodies(&self) {
        let (kept, surveyed) = (self.logs().requests(true).entries, self.slot::<Surveyed>());
        let latest = |is_get: bool| {
            let all = kept.iter().rev().filter(move |it| (it.method == "GET") == is_get);
            all.filter(|it| is_worth_surveying(it)).take(MAX_SURVEYED_REQUESTS)
        };
        let latest: Vec<_> = latest(false).chain(latest(true)).collect();
        let done = std::mem::replace(&mut *surveyed.0.lock(), latest.iter().map(|it| it.id).collect());
        join_all(latest.iter().filter(|it| !done.contains(&it.id)).map(|request| self.survey_body(request))).await;
    }

    /// Gives the body too, if it is text.
    pub(crate) async fn survey_body(&self, request: &Request) -> Option<Untrusted> {
        let text = self.logs().response_body(request).await.ok()?.text()?;
        if text.len() <= MAX_SURVEYED_BODY_BYTES {
            self.witness(&text);
        }
        Some(text)
    }

    pub(crate) fn witness_change(&self, change: &RequestChange) {
        let witness_headers = |headers: &Headers| headers.iter().for_each(|(_, value)| self.witness(&value));
        match change {
            RequestChange::Began { request, .. } => {
                self.witness(&request.url());
                self.note_visit(&request.url().reveal(), false);
                witness_headers(&request.headers);
                Body::sent_with(request).and_then(|body| body.text()).iter().for_each(|text| self.witness(text));
            }
            RequestChange::WireHeaders(WireHeaders { headers, .. }) | RequestChange::Handshake { headers, .. } => {
                witness_headers(headers)
            }
            RequestChange::Message(message) => self.witness(&message.data),
            _ => {}
        }
    }

    pub(crate) fn witness_message(&self, message: &Message) {
        let text = message.text();
        self.witness(&text);
        if message.arguments.len() > 1 {
            // A name and its value may lie in two arguments.
            self.witness(&text.reveal().into());
        }
    }
}

/// The reqids of the responses that the last survey covered.
#[derive(Default)]
struct Surveyed(Mutex<Vec<u32>>);

/// A very small script is likely to be an app's settings.
pub(crate) fn is_worth_surveying(request: &Request) -> bool {
    // A script from the cache takes no bytes on the wire, however large it is.
    let length = request.response.as_ref().and_then(|it| it.headers.get("content-length")?.reveal().parse().ok());
    let is_script = request.kind == "script"
        && length.is_none_or(|length: u64| length <= MAX_SURVEYED_SCRIPT_BYTES)
        && !crate::sources::is_library(&request.url().reveal());
    let limit = if is_script { MAX_SURVEYED_SCRIPT_BYTES } else { MAX_SURVEYED_TRANSFER_BYTES };
    (request.may_name_secrets() || is_script) && request.transferred.is_some_and(|bytes| bytes <= limit)
}
