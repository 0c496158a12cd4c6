//! Looks for the secrets that no event brings, before a reply that could show one.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use tabscope_cdp::network::{Cookie, GetCookies};
use tabscope_injected as js;
use tabscope_model::{Reveal, Role, Untrusted};
use tabscope_page::world;
use tabscope_page::{Frame, Page, witness};
use tokio::time::timeout;

use super::answers::Weight;

const LATE_ANSWER_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_FRAMES: usize = 10;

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

pub async fn survey_secrets(page: &Arc<Page>, survey: Survey) {
    if page.has_crashed() || page.has_ended() {
        return;
    }
    let is_held_up = page.dialog().is_some() || page.pending_navigation().is_some();
    let time_limit = page.stretch(if is_held_up { Survey::Quick } else { survey }.time_limit());
    let page = page.clone();
    let work = async move {
        let (frames, mut tabs) = (page.frames(), page.browser().pages());
        // A popup or a worker may have fetched what this page shows.
        tabs.retain(|tab| tab.context_id() == page.context_id() && (tab.dialog().is_none() || tab.id() == page.id()));
        let weights = if survey == Survey::Quick { &[Weight::Light][..] } else { &[Weight::Light, Weight::Heavy] };
        let mut answers = Vec::new();
        for tab in &tabs {
            answers.extend(weights.iter().filter_map(|weight| super::answers::finish(tab, *weight)));
        }
        let frames = &frames[..if is_held_up || page.is_worker() { 0 } else { frames.len().min(MAX_FRAMES) }];
        tokio::join!(
            futures::future::OptionFuture::from((!is_held_up).then(|| survey_cookies(&page))),
            join_all(frames.iter().map(|frame| survey_frame(&page, frame, survey))),
            join_all(answers),
        );
    };
    // Each value is asked for once, so the work must outlast a caller that stops waiting.
    let task = tokio::spawn(async move {
        let _ = timeout(LATE_ANSWER_TIMEOUT, work).await;
    });
    let _ = timeout(time_limit, task).await;
}

async fn survey_cookies(page: &Page) -> Option<()> {
    let all = page.session().ok()?.call(GetCookies::default()).await.ok()?;
    for Cookie { name, value, http_only, .. } in all.cookies {
        witness::tell(page, &Untrusted::with_role(value, Role::Cookie { name: name.into(), is_http_only: http_only }));
    }
    None
}

async fn survey_frame(page: &Page, frame: &Frame, survey: Survey) {
    let thorough = async {
        if survey == Survey::Thorough {
            witness_values(page, frame, js::new_deeply_kept_values()).await;
        }
    };
    tokio::join!(witness_values(page, frame, js::new_kept_values()), thorough);
}

/// The call gives names with their values.
async fn witness_values(page: &Page, frame: &Frame, call: js::Call) {
    let values: Vec<(String, String)> = world::call(page, frame, call).await.unwrap_or_default();
    for (name, value) in values {
        witness::tell(page, &Untrusted::with_role(value, Role::Field(name.into())));
    }
}
