//! What input does to web storage, cookies, the clipboard and media. The wrappers report the rest of its outputs.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::Deserialize;
use tabscope_cdp::Pending;
use tabscope_cdp::network::{Cookie, Cookies, GetCookies};
use tabscope_model::{Fact, Output, Untrusted};
use tokio::time::timeout;

use crate::{Page, journal};

const COOKIE_TIMEOUT: Duration = Duration::from_secs(1);

/// What `js/effects/outputs.js` has seen in one frame.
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

pub(super) fn note_outputs(page: &Page, outputs: impl IntoIterator<Item = Output>) {
    outputs.into_iter().for_each(|output| journal::add_fact(page, Fact::Output(output)));
}

pub(super) fn ask_for_cookies(page: &Page) -> Option<EarlierCookies> {
    let urls: Vec<_> = page.frames().into_iter().map(|it| it.url).filter(|url| url.starts_with("http")).collect();
    if urls.is_empty() {
        return None;
    }
    let session = page.session().ok()?;
    Some(EarlierCookies { answer: session.call(GetCookies { urls: Some(urls.clone()) }), urls })
}

pub(super) async fn note_cookie_changes(page: &Page, EarlierCookies { urls, answer }: EarlierCookies) {
    let Ok(session) = page.session() else { return };
    let now = session.call(GetCookies { urls: Some(urls) });
    if let Ok(Ok((earlier, now))) = timeout(COOKIE_TIMEOUT, futures::future::try_join(answer, now)).await {
        note_outputs(page, cookie_changes(&earlier.cookies, &now.cookies));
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
