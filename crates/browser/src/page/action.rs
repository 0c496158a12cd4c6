//! Runs one action on a page, and tells how it ended.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use futures::future::OptionFuture;
use serde::Deserialize;
use serde_json::json;
use tabscope_model::{ActionId, ActionKind, Cursor, Event, Interrupter, Interruption, Outcome, Untrusted};
use tokio::time::timeout;

use super::wrappers::Mode;
use super::{Frame, Page, State};
use crate::snapshot::{Care, Change, Line};
use crate::sources::AsyncStacks;
use crate::{Error, Result};

/// A command fails a moment before the news that its page has closed.
const CLOSING_TIMEOUT: Duration = Duration::from_secs(1);
/// The changes from before an action are not worth a longer wait.
const EARLIER_CHANGES_TIMEOUT: Duration = Duration::from_secs(2);
/// How long passing text is still reported after an action that left something under way.
const LINGER_TIME: Duration = Duration::from_secs(15);

/// What a caller is about to do.
pub struct Intent {
    /// Names the action in a later reply.
    pub label: Untrusted,
    pub kind: ActionKind,
    pub wait: Wait,
    /// Whether the caller will be told of changed lines, so that those from before must be set apart.
    pub tells_changes: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wait {
    /// For a frame at least, and then for what the action started.
    ForFrame,
    /// As `ForFrame`. But once the page has changed, not for timers and animations that are known to change nothing.
    ForWhatMatters,
    /// For what the action started, if anything.
    IfStarted,
    Never,
}

/// What was seen of the DOM around an action. The rest of its effects are in the journal.
#[derive(Clone, Default)]
pub struct Observed {
    /// How the page had changed, since the caller was last told, before the action began.
    pub earlier_changes: Vec<Change>,
    pub seen: Seen,
    /// How much longer the action's longest animation runs.
    pub animation: Option<Duration>,
    /// The page after the action, if settling ended with a look at it.
    pub outline: Option<Arc<Line>>,
    /// A frame was too busy to say.
    pub is_unresponsive: bool,
}

/// What `js/changes.js` reports of the DOM.
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Seen {
    pub changed: bool,
    /// Outside the control that was pressed, whose own ripple or focus ring is no effect.
    pub changed_elsewhere: bool,
    pub scrolled: bool,
    /// The pointer was pressed on something whose content is not in the DOM.
    pub is_on_canvas: bool,
    /// What took the focus, unless that is merely the control that was pressed.
    pub focused: Option<Untrusted>,
}

impl Seen {
    pub(super) fn add(&mut self, other: Self) {
        self.changed |= other.changed;
        self.changed_elsewhere |= other.changed_elsewhere;
        self.scrolled |= other.scrolled;
        self.is_on_canvas |= other.is_on_canvas;
        self.focused = other.focused.or(self.focused.take());
    }
}

#[derive(Default)]
pub(crate) struct Activity {
    /// Counts all that was ever sent that a page's script can react to.
    pub inputs: u64,
    /// How many traces and heap measurements are running, which nothing of ours may disturb.
    measurements: u32,
    pub expects_download: bool,
    /// The input was of the kind that opens a link in a new tab.
    pub may_open_tab: bool,
    pub(super) reads_page: bool,
    /// Whether the open action looks at storage, cookies and the clipboard.
    reads_outputs: bool,
    was_delivered: bool,
    /// The frames that the open action has touched.
    frames: BTreeSet<String>,
}

/// An action that is open. It ends when this is dropped.
pub(crate) struct Running<'a> {
    pub(super) page: &'a Page,
    pub(super) id: ActionId,
    pub(super) kind: ActionKind,
    /// Where the page was when it began.
    pub(super) cursor: Cursor,
    pub(super) arrivals: u64,
    pub(super) document: u64,
    /// The page before the action, if that may pass over what is quiet.
    pub(super) outline_before: Option<Arc<Line>>,
    _async_stacks: Option<AsyncStacks>,
}

impl Page {
    /// Runs `work`, and then waits for the navigation, timers, requests, animations and DOM changes that it started.
    /// `observed` is filled even if it fails.
    pub async fn perform<T>(
        &self,
        intent: Intent,
        observed: &mut Observed,
        work: impl Future<Output = Result<T>>,
    ) -> Result<Outcome<T>> {
        // The clicks among a call's steps are told as one.
        let is_click_step = intent.wait == Wait::ForWhatMatters && !intent.tells_changes;
        if !is_click_step {
            self.outlast_excused().await;
        }
        let mut running = self.begin_action(intent.kind, intent.label);
        let Activity { inputs, reads_outputs, .. } = self.state.lock().activity;
        let cookies = reads_outputs.then(|| self.ask_for_cookies()).flatten();
        let watched = async {
            // Also holds the action back from a page that is stuck, where it would happen after the call had failed.
            match self.main_frame() {
                Ok(frame) if intent.wait != Wait::Never => {
                    self.watch(&frame).await;
                    if intent.tells_changes && !self.is_measured() {
                        let changes =
                            timeout(self.stretch(EARLIER_CHANGES_TIMEOUT), self.snapshots().catch_up(Care::Quick))
                                .await;
                        observed.earlier_changes = changes.ok().flatten().unwrap_or_default();
                    }
                    let _ = timeout(self.stretch(EARLIER_CHANGES_TIMEOUT), self.review_late_timers()).await;
                    // The observer of `explain` is to see all that follows.
                    if intent.wait == Wait::ForWhatMatters && !self.is_measured() && self.pause_count().is_none() {
                        running.outline_before = self.snapshots().last_outline();
                    }
                }
                _ => _ = self.session()?.ping().await,
            }
            work.await
        };
        let result = tokio::select! {
            biased;
            result = watched => result,
            dialog = self.dialog_opened() => Err(dialog.into()),
            why = self.ended() => Err(why),
        };
        let had_input = self.state.lock().activity.inputs > inputs;
        let by = match result {
            Ok(value) => {
                if intent.wait != Wait::Never {
                    running.settle(intent.wait != Wait::IfStarted, observed).await;
                }
                OptionFuture::from(cookies.map(|earlier| self.note_cookie_changes(earlier))).await;
                return Ok(if observed.is_unresponsive { Outcome::Unverified(value) } else { Outcome::Done(value) });
            }
            Err(Error::Dialog { .. }) if had_input => Interrupter::Dialog,
            Err(Error::Closed) if had_input => Interrupter::Closing,
            Err(Error::Cdp(_)) if had_input && self.holds_within(CLOSING_TIMEOUT, has_closed).await => {
                Interrupter::Closing
            }
            Err(error) => return Err(error),
        };
        Ok(Outcome::Interrupted(Interruption { by, was_delivered: self.state.lock().activity.was_delivered }))
    }

    pub(crate) fn begin_action(&self, kind: ActionKind, label: Untrusted) -> Running<'_> {
        let is_measured = self.is_measured();
        let async_stacks = (!is_measured).then(|| self.record_async_stacks());
        if !is_measured && self.state.lock().record.open_action().is_none() {
            self.set_wrapper_mode(if kind == ActionKind::Input { Mode::Follow } else { Mode::Watch });
        }
        self.update(|state| {
            let Activity { inputs, measurements, .. } = state.activity;
            let reads_page = measurements == 0 && kind != ActionKind::Navigation;
            let kind = if kind == ActionKind::Input && measurements > 0 { ActionKind::Other } else { kind };
            let reads_outputs = kind == ActionKind::Input;
            state.activity = Activity { inputs, measurements, reads_page, reads_outputs, ..Activity::default() };
            let (id, cursor) = (state.record.begin_action(kind, label), state.record.journal().end());
            Running {
                page: self,
                id,
                kind,
                cursor,
                arrivals: state.load.arrivals,
                document: state.frames.main_document(),
                outline_before: None,
                _async_stacks: async_stacks,
            }
        })
    }

    /// Call just before sending something that the page's scripts may react to.
    pub fn note_input(&self) {
        self.state.lock().activity.inputs += 1;
        self.journal(Event::Input);
    }

    /// As [`Self::note_input`], for a change of the page's surroundings, which leaves a blank tab unused.
    pub fn note_setting(&self) {
        self.journal(Event::Input);
    }

    /// Says whether the input that does the action's job has been sent, as opposed to what leads up to it.
    pub(crate) fn note_delivery(&self, is_sent: bool) {
        self.state.lock().activity.was_delivered = is_sent;
    }

    /// Until the guard is dropped, the wrappers stand aside, and actions run without reading the page.
    pub fn begin_measuring(self: &Arc<Self>) -> impl Send + Sync + use<> {
        self.state.lock().activity.measurements += 1;
        self.rest_wrappers();
        let (page, bare_documents) = (Arc::downgrade(self), self.begin_documents_bare());
        let measuring = super::OnDrop(move || {
            let Some(page) = page.upgrade() else { return };
            page.state.lock().activity.measurements -= 1;
            page.rest_wrappers();
        });
        (bare_documents, measuring)
    }

    fn rest_wrappers(&self) {
        self.set_wrapper_mode(if self.is_measured() { Mode::Bare } else { Mode::Idle });
    }

    pub fn is_measured(&self) -> bool {
        self.state.lock().activity.measurements > 0
    }

    pub async fn next_paint(&self) -> Result<()> {
        self.call_in(&self.main_frame()?, "nextPaint", json!([])).await
    }

    /// Has the open action follow this frame too.
    pub(crate) async fn watch(&self, frame: &Frame) {
        let (is_new, arguments) = {
            let activity = &mut self.state.lock().activity;
            (activity.frames.insert(frame.id.clone()), json!([activity.reads_page, activity.reads_outputs]))
        };
        if is_new {
            // A frame that fails is going away.
            let _ = self.call_in::<()>(frame, "watchChanges", arguments).await;
        }
    }

    pub(crate) fn watched_frames(&self) -> Vec<Frame> {
        let touched = self.state.lock().activity.frames.clone();
        self.frames().into_iter().filter(|frame| frame.parent.is_none() || touched.contains(&frame.id)).collect()
    }

    /// `work`, or `None` if the page starts to leave first: from then on it answers no evaluation.
    pub(crate) async fn unless_leaving<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let document = self.state.lock().frames.main_document();
        let leaving = |state: &State| state.load.requested.is_some() || state.frames.main_document() != document;
        tokio::select! {
            biased;
            done = work => Some(done),
            () = self.until(|state| leaving(state).then_some(())) => None,
        }
    }
}

fn has_closed(state: &State) -> bool {
    matches!(state.ended, Some(Error::Closed))
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let page = self.page;
        let is_under_way = page.update(|state| {
            state.record.end_action();
            !state.record.under_way(self.id, page.now()).is_empty()
        });
        let linger = if is_under_way { LINGER_TIME } else { Duration::ZERO };
        page.watched_frames().iter().for_each(|frame| page.tell(frame, "endWatch", &[json!(linger.as_secs() * 1000)]));
        if page.state.lock().record.open_action().is_none() && !page.is_measured() {
            page.rest_wrappers();
        }
    }
}
