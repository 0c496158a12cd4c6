//! What has happened on a page since its last reply.

use std::sync::Arc;
use tabscope_model::Untrusted;

use super::{Dialog, Page};
use crate::{Download, DownloadState};

/// More errors and failures than this between two replies are only counted.
const MAX_PROBLEMS: usize = 40;

#[derive(Clone)]
pub enum Effect {
    /// `request` is the reqid of the document, if one was fetched.
    Navigated {
        url: Untrusted,
        request: Option<u32>,
    },
    NewTab(Arc<Page>),
    /// A dialog that was answered on the caller's standing instruction.
    Answered {
        dialog: Dialog,
        accepted: bool,
    },
    Download {
        id: String,
        download: Download,
    },
    ConsoleError(u32),
    FailedRequest(u32),
    /// An action began this request, and it had no answer when the wait ended.
    PendingRequest(u32),
    /// A mock could not answer, for this reason, so its request was aborted.
    MockFailed(String),
    /// How many more there were.
    More(usize),
}

#[derive(Default)]
pub(crate) struct Journal {
    entries: Vec<Effect>,
    unlisted: usize,
    running_downloads: usize,
}

impl Journal {
    pub fn push(&mut self, effect: Effect) {
        let problem = |effect: &Effect| match *effect {
            Effect::ConsoleError(id) => Some((true, id)),
            Effect::FailedRequest(id) => Some((false, id)),
            _ => None,
        };
        let this = problem(&effect);
        if this.is_some() && self.entries.iter().any(|other| problem(other) == this) {
            return;
        }
        // Rare effects keep some room when a page floods its console.
        if self.entries.len() < MAX_PROBLEMS + if this.is_some() { 0 } else { 20 } {
            self.entries.push(effect);
        } else {
            self.unlisted += 1;
        }
    }

    /// Only where the page ended up matters.
    pub fn navigated(&mut self, url: &str, request: Option<u32>) {
        let earlier = self.entries.extract_if(.., |effect| matches!(effect, Effect::Navigated { .. })).last();
        let request = request.or(if let Some(Effect::Navigated { request, .. }) = earlier { request } else { None });
        self.entries.insert(0, Effect::Navigated { url: url.into(), request });
    }

    pub fn new_tabs(&self) -> Vec<Arc<Page>> {
        self.entries
            .iter()
            .filter_map(|it| if let Effect::NewTab(page) = it { Some(page.clone()) } else { None })
            .collect()
    }

    pub fn has_finished_downloading(&self) -> bool {
        self.running_downloads == 0 && self.entries.iter().any(|effect| matches!(effect, Effect::Download { .. }))
    }
}

impl Page {
    /// Everything since the last time this was called; but nothing during an action, whose own reply will tell it.
    pub fn take_effects(&self) -> Vec<Effect> {
        let state = &mut *self.state.lock();
        if state.activity.is_acting() {
            return Vec::new();
        }
        let journal = &mut state.effects;
        let unlisted = std::mem::take(&mut journal.unlisted);
        journal.entries.drain(..).chain((unlisted > 0).then_some(Effect::More(unlisted))).collect()
    }

    pub(crate) fn on_mock_failed(&self, why: &str) {
        self.update(|state| {
            state.effects.entries.retain(|effect| !matches!(effect, Effect::MockFailed(_)));
            state.effects.push(Effect::MockFailed(why.to_owned()));
        });
    }

    pub(crate) fn on_opened_tab(&self, tab: &Arc<Page>) {
        self.update(|state| state.effects.push(Effect::NewTab(tab.clone())));
    }

    pub(crate) fn on_download(&self, id: &str, download: Download) {
        self.update(|state| {
            let journal = &mut state.effects;
            let change = if download.state == DownloadState::Running { 1 } else { -1 };
            journal.running_downloads = journal.running_downloads.saturating_add_signed(change);
            journal.entries.retain(|effect| !matches!(effect, Effect::Download { id: other, .. } if other == id));
            journal.push(Effect::Download { id: id.to_owned(), download });
        });
    }
}
