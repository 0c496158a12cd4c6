//! Looks for the secrets that no event brings, before a reply that could show one.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use serde_json::json;
use tabscope_model::{Reveal, Role, Untrusted};
use tokio::time::timeout;

use super::answers::Weight;
use crate::Page;
use crate::cdp::network::{Cookie, GetCookies};
use crate::page::{Extension, Frame};

const LATE_ANSWER_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_FRAMES: usize = 10;
const SCRIPTS: Extension = Extension { name: "kept-secrets", scripts: &[tabscope_injected::KEPT_SECRETS] };

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Survey {
    /// Cookies, web storage, fields and small answers.
    Quick,
    /// Also large answers, small scripts, IndexedDB and the recovery codes that the page lists.
    Thorough,
}

impl Survey {
    /// A reply waits no longer. What comes later is still told.
    fn time_limit(self) -> Duration {
        Duration::from_millis(if self == Self::Quick { 400 } else { 2000 })
    }
}

impl Page {
    pub async fn survey_secrets(self: &Arc<Self>, survey: Survey) {
        if self.has_crashed() || self.has_ended() {
            return;
        }
        let is_held_up = self.dialog().is_some() || self.pending_navigation().is_some();
        let page = self.clone();
        let work = async move {
            let (frames, mut tabs) = (page.frames(), page.browser().pages());
            // A popup or a worker may have fetched what this page shows.
            tabs.retain(|tab| {
                tab.context_id() == page.context_id() && (tab.dialog().is_none() || tab.id() == page.id())
            });
            let weights = if survey == Survey::Quick { &[Weight::Light][..] } else { &[Weight::Light, Weight::Heavy] };
            let mut answers = Vec::new();
            for tab in &tabs {
                answers.extend(weights.iter().filter_map(|weight| tab.finish_answers(*weight)));
            }
            let frames = &frames[..if is_held_up || page.is_worker() { 0 } else { frames.len().min(MAX_FRAMES) }];
            tokio::join!(
                futures::future::OptionFuture::from((!is_held_up).then(|| page.survey_cookies())),
                join_all(frames.iter().map(|frame| page.survey_frame(frame, survey))),
                join_all(answers),
            );
        };
        // Each value is asked for once, so the work must outlast a caller that stops waiting.
        let task = tokio::spawn(async move {
            let _ = timeout(LATE_ANSWER_TIMEOUT, work).await;
        });
        let _ = timeout(self.stretch(if is_held_up { Survey::Quick } else { survey }.time_limit()), task).await;
    }

    async fn survey_cookies(&self) -> Option<()> {
        let all = self.session().ok()?.call(GetCookies::default()).await.ok()?;
        for Cookie { name, value, http_only, .. } in all.cookies {
            self.witness(&Untrusted::with_role(value, Role::Cookie { name: name.into(), is_http_only: http_only }));
        }
        None
    }

    async fn survey_frame(&self, frame: &Frame, survey: Survey) {
        let thorough = async {
            if survey == Survey::Thorough && self.extend_world(frame, &SCRIPTS).await.is_ok() {
                self.witness_values(frame, "newDeeplyKeptValues").await;
            }
        };
        tokio::join!(self.witness_values(frame, "newKeptValues"), thorough);
    }

    /// `function` gives names with their values.
    async fn witness_values(&self, frame: &Frame, function: &str) {
        let values: Vec<(String, String)> = self.call_in(frame, function, json!([])).await.unwrap_or_default();
        for (name, value) in values {
            self.witness(&Untrusted::with_role(value, Role::Field(name.into())));
        }
    }
}
