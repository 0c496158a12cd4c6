//! The short account of what has happened on a page since its last reply.

use std::sync::Arc;

use serde::Serialize;
use tabscope_browser::page::Effect;
use tabscope_browser::snapshot::Change;
use tabscope_browser::{DownloadState, Page, Workspace};
use tabscope_reply::{Section, Text, Untrusted, clip, phrase};

use super::Stack;
use crate::families::network::request_line;
use crate::families::snapshot::{TAKE_SNAPSHOT, change_line};
use crate::output::Answer;

/// Of console errors, of failed requests, of pending ones, and of nodes that are gone.
const MAX_PER_KIND: usize = 5;
const MAX_CHANGE_BYTES: usize = 3000;

#[derive(Default, Serialize)]
pub struct Effects {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    effects: Vec<Untrusted>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    changes: Vec<Untrusted>,
}

impl Section for Effects {
    fn render(&self, out: &mut Text) {
        out.line("## Effects");
        self.effects.iter().for_each(|effect| out.line(phrase!("- {}", effect)));
        if !self.changes.is_empty() {
            out.line("- Page changes (+ new, ~ changed, - gone):");
            self.changes.iter().for_each(|change| out.line(phrase!("  {}", change)));
        }
    }
}

impl Effects {
    pub async fn gather(workspace: &Workspace, page: &Arc<Page>, reply: &Answer) -> Option<Self> {
        let mut effects = Vec::new();
        let (mut errors, mut failed, mut pending, mut unlisted) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for effect in page.take_effects() {
            match effect {
                Effect::Navigated { .. } if reply.told_arrival => {}
                Effect::Navigated { url, request } => {
                    let request = request.and_then(|id| page.request(id));
                    let outcome = request
                        .and_then(|it| it.status().map(|it| it.to_string()).or(it.failure.clone().map(|it| it.error)));
                    effects.push(phrase!(
                        "Navigated to {}{}",
                        url.clip(300),
                        outcome.map(|it| format!(" [{it}]")).unwrap_or_default()
                    ));
                }
                Effect::NewTab(tab) if workspace.pages().iter().any(|page| Arc::ptr_eq(page, &tab)) => {
                    effects.push(phrase!("Opened a new tab, page {}: {}", tab.id(), tab.url().clip(300)));
                }
                Effect::NewTab(_) => effects.push("Opened a new tab, which has closed again".into()),
                Effect::Answered { dialog, accepted } => {
                    let verb = if accepted { "Accepted" } else { "Dismissed" };
                    effects.push(phrase!("{verb} a dialog ({}: {})", dialog.kind, dialog.message.clip(200)));
                }
                Effect::Download { download, .. } => effects.push(match download.state {
                    DownloadState::Running => phrase!("Downloading {}", download.name),
                    DownloadState::Saved(Some(path)) => phrase!("Downloaded {} to {}", download.name, path.display()),
                    DownloadState::Saved(None) => {
                        phrase!("Downloaded {} to the browser's download folder", download.name)
                    }
                    DownloadState::Failed => phrase!("The download of {} failed or was cancelled", download.name),
                }),
                Effect::MockFailed(why) => effects.push(phrase!("A mock could not answer: {}", clip(&why, 300))),
                Effect::ConsoleError(id) => errors.extend(page.message(id).filter(|_| !reply.told_errors)),
                Effect::FailedRequest(id) => failed.extend(page.request(id).filter(|_| !reply.told_requests)),
                Effect::PendingRequest(id) => pending.extend(page.request(id).filter(|it| it.ended.is_none())),
                Effect::More(count) => unlisted += if reply.told_errors || reply.told_requests { 0 } else { count },
            }
        }
        effects.extend(
            page.pending_navigation()
                .filter(|_| page.dialog().is_none())
                .map(|url| phrase!("Still navigating to {}", url.clip(300))),
        );
        unlisted += errors.len().saturating_sub(MAX_PER_KIND) + failed.len().saturating_sub(MAX_PER_KIND);
        errors.truncate(MAX_PER_KIND);
        let stacks = Stack::of_each(page, &errors.iter().map(|error| error.cause_stack()).collect::<Vec<_>>()).await;
        for (error, stack) in errors.iter().zip(stacks) {
            let place = stack.culprit().map(|position| phrase!(" at {}", position.place())).unwrap_or_default();
            effects.push(phrase!("Console error msgid={}: {}{}", error.id, error.text().clip(300), place));
        }
        effects.extend(failed.iter().take(MAX_PER_KIND).map(|it| phrase!("Request failed: {}", request_line(it))));
        effects
            .extend(pending.iter().take(MAX_PER_KIND).map(|it| phrase!("Request not finished: {}", request_line(it))));
        effects.extend((unlisted > 0).then(|| phrase!("{unlisted} more errors or failed requests")));

        let (mut changes, mut room) = (Vec::new(), MAX_CHANGE_BYTES);
        // Removals come last and matter least: a modal dialog takes the whole page away.
        let is_removal = |change: &Change| matches!(change, Change::Removed(..));
        let present = reply.changes.iter().take_while(|change| !is_removal(change)).count();
        for change in reply.changes.iter().take(present + MAX_PER_KIND) {
            let line = change_line(change, 500);
            let Some(left) = room.checked_sub(line.len()) else { break };
            page.mark_seen([change.node()]);
            changes.push(line);
            room = left;
        }
        match reply.changes.get(changes.len()..).unwrap_or_default() {
            [] => {}
            rest if rest.iter().all(is_removal) => changes.push(phrase!("... and {} more gone", rest.len())),
            rest => changes.push(phrase!("... and {} more; {TAKE_SNAPSHOT} shows them", rest.len())),
        }
        (!effects.is_empty() || !changes.is_empty()).then_some(Self { effects, changes })
    }
}
