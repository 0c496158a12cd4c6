//! Tells each client what its pages hold, so that it knows a secret before a reply could show it without its name.

use std::sync::{Arc, Weak};
use std::time::Duration;

use futures::future::join_all;
use parking_lot::RwLock;
use serde::Deserialize;
use serde_json::json;
use tabscope_model::{Reveal, Role, Untrusted};

use crate::Page;
use crate::cdp::Event;
use crate::inspect::Cookie;
use crate::logs::Request;
use crate::page::Frame;

/// A reply waits no longer. What comes later is still told.
const SURVEY_TIMEOUT: Duration = Duration::from_millis(400);
const LATE_ANSWER_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_SURVEYED_FRAMES: usize = 10;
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
        #[derive(Deserialize)]
        struct All {
            cookies: Vec<Cookie>,
        }
        let all: All = self.session().ok()?.call("Network.getCookies", json!({})).await.ok()?;
        all.cookies.iter().for_each(|cookie| self.witness(&cookie.value()));
        None
    }

    async fn survey_frame(&self, frame: &Frame) {
        let values: Vec<(String, String)> = self.call_in(frame, "newKeptValues", json!([])).await.unwrap_or_default();
        for (name, value) in values {
            self.witness(&Untrusted::with_role(value, Role::Field(name.into())));
        }
    }

    async fn survey_bodies(&self) {
        let requests = self.state.lock().network.take_unsurveyed();
        join_all(requests.iter().map(|request| self.survey_body(request))).await;
    }

    /// The answer to a sign-in is read at once, since its tab may close before any reply is written.
    pub(crate) fn survey_if_sign_in(self: &Arc<Self>, event: Event) -> Option<()> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Finished<'a> {
            request_id: &'a str,
        }
        let request = self.request_by_protocol_id(event.parse::<Finished>()?.request_id)?;
        let page = (request.method == "POST" && request.is_worth_surveying()).then(|| self.clone())?;
        tokio::spawn(tokio::time::timeout(LATE_ANSWER_TIMEOUT, async move { page.survey_body(&request).await }));
        None
    }

    async fn survey_body(&self, request: &Request) {
        let body = request.response_body().await.ok().filter(|body| body.size() <= MAX_SURVEYED_BODY_BYTES);
        body.and_then(|body| body.text()).iter().for_each(|text| self.witness(text));
    }
}
