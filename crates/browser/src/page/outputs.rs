//! What input does to web storage, cookies, the clipboard and media. The wrappers report the rest of its outputs.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::Deserialize;
use tabscope_model::{Event, Fact, Output, Untrusted};
use tokio::time::timeout;

use super::Page;
use crate::cdp::Pending;
use crate::cdp::network::{Cookie, Cookies, GetCookies};

const COOKIE_TIMEOUT: Duration = Duration::from_secs(1);

/// What `js/outputs.js` has seen in one frame.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FrameOutputs {
    storage: Vec<StorageChange>,
    has_copied: bool,
    media: Vec<(Untrusted, bool)>,
}

#[derive(Deserialize)]
struct StorageChange {
    store: Untrusted,
    written: Vec<Untrusted>,
    removed: Vec<Untrusted>,
}

impl FrameOutputs {
    pub fn into_list(self) -> impl Iterator<Item = Output> {
        let stored = self.storage.into_iter().map(|StorageChange { store, written, removed }| Output::Stored {
            store,
            written,
            removed,
        });
        let media = self.media.into_iter().map(|(element, plays)| Output::Media { element, plays });
        stored.chain(self.has_copied.then_some(Output::Clipboard)).chain(media)
    }
}

/// The cookies of the page's frames before an action, on their way from the browser.
pub(super) struct EarlierCookies {
    urls: Vec<String>,
    answer: Pending<Cookies>,
}

impl Page {
    pub(super) fn note_outputs(&self, outputs: impl IntoIterator<Item = Output>) {
        outputs.into_iter().for_each(|output| self.journal(Event::Fact(Fact::Output(output))));
    }

    pub(super) fn ask_for_cookies(&self) -> Option<EarlierCookies> {
        let urls: Vec<_> = self.frames().into_iter().map(|it| it.url).filter(|url| url.starts_with("http")).collect();
        let session = self.session().ok().filter(|_| !urls.is_empty())?;
        Some(EarlierCookies { answer: session.call(GetCookies { urls: Some(urls.clone()) }), urls })
    }

    pub(super) async fn note_cookie_changes(&self, EarlierCookies { urls, answer }: EarlierCookies) -> Option<()> {
        let now = self.session().ok()?.call(GetCookies { urls: Some(urls) });
        let (earlier, now) = timeout(COOKIE_TIMEOUT, futures::future::try_join(answer, now)).await.ok()?.ok()?;
        self.note_outputs(cookie_changes(&earlier.cookies, &now.cookies));
        None
    }
}

/// A cookie that only expires later has not changed.
fn cookie_changes(earlier: &[Cookie], now: &[Cookie]) -> Option<Output> {
    let lacking = |all: &[Cookie], others: &[Cookie], by_value: bool| {
        let is_twin = |a: &Cookie, b: &Cookie| {
            (&a.name, &a.domain, &a.path) == (&b.name, &b.domain, &b.path) && (!by_value || a.value == b.value)
        };
        let names = all.iter().filter(|it| !others.iter().any(|other| is_twin(it, other))).map(|it| it.name.clone());
        names.collect::<BTreeSet<_>>().into_iter().map(Untrusted::from).collect::<Vec<_>>()
    };
    let (written, removed) = (lacking(now, earlier, true), lacking(earlier, now, false));
    (written.len() + removed.len() > 0).then(|| Output::Stored { store: "Cookies".into(), written, removed })
}
