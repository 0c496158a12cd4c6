//! Takes each event of a page's sessions into its state.

use std::sync::Arc;

use serde::Deserialize;
use tabscope_model::Untrusted;

use super::frames::FrameInfo;
use super::navigate::Stage;
use super::{Effect, Page, State};
use crate::cdp::{Event, Session};

/// The fields of the frame events that matter here.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrameEvent {
    frame_id: String,
    parent_frame_id: Option<String>,
    reason: Option<String>,
    disposition: Option<String>,
    url: Option<String>,
}

#[derive(Deserialize)]
struct Navigated {
    frame: FrameInfo,
    #[serde(rename = "type")]
    kind: String,
}

impl Page {
    pub(crate) fn on_event(self: &Arc<Self>, session: &Session, event: Event) {
        match event.method.split_once('.') {
            Some(("Page", "frameNavigated")) => self.on_navigated(session, event),
            Some(("Page", name)) => drop(self.update(|state| self.on_page_event(state, session, name, event))),
            Some(("Fetch", "requestPaused")) => self.on_request_paused(session, event),
            Some(("Runtime", "bindingCalled")) => {
                self.on_password_binding(event);
                self.update(|state| state.network.on_binding(event));
            }
            Some(("Inspector", "targetCrashed")) if !self.is_worker => self.update(|state| on_crash(state, session)),
            Some(("Inspector", "targetReloadedAfterCrash")) => {
                // A service worker that starts again waits for us as it did the first time.
                if !self.has_ended() {
                    super::guards::resume(session);
                }
                self.update(|state| state.crashed &= !state.sessions.is_main(session));
            }
            Some(("Network", "loadingFinished")) => {
                self.record(session, event);
                self.survey_if_sign_in(event);
            }
            _ => self.record(session, event),
        }
        self.notify_listeners(session, event);
    }

    /// Takes a console or network event into the logs.
    pub(crate) fn record(&self, session: &Session, event: Event) {
        let witness = |text: &Untrusted| self.witness(text);
        self.update(|state| {
            let effect = if event.method.starts_with("Network.") {
                state.network.on_event(session, event, state.activity.is_acting(), &witness).map(Effect::FailedRequest)
            } else {
                state.console.on_event(session, event, &witness).map(Effect::ConsoleError)
            };
            effect.into_iter().for_each(|effect| state.effects.push(effect));
        });
    }

    fn on_navigated(self: &Arc<Self>, session: &Session, event: Event) {
        let Some(Navigated { frame, kind }) = event.parse() else { return };
        let restored = kind == "BackForwardCacheRestore";
        self.blank_if_ruled_out(session, &frame);
        let url = frame.unreachable_url.clone().unwrap_or_else(|| format!("{}{}", frame.url, frame.url_fragment));
        self.witness(&url.as_str().into());
        self.update(|state| {
            state.frames.moved(&frame.id, frame.parent_id.as_deref(), session);
            state.frames.get_mut(&frame.id).into_iter().for_each(|frame| frame.url = url.clone());
            if frame.id != self.target_id {
                return;
            }
            state.credentials.on_commit(&frame);
            let kept = self.browser.settings.navigations_saved;
            state.console.begin_navigation(kept);
            let request = state.network.begin_navigation(kept, &frame.loader_id);
            state.load.commit(if restored { Stage::Loaded } else { Stage::Committed }, request);
            state.load.was_posted = request.and_then(|id| state.network.get(id)).map(|it| it.method == "POST");
            state.load.is_error_page = frame.unreachable_url.is_some();
            state.uids.forget_dead(&state.frames);
            (state.crashed, state.has_passwords) = (false, restored);
            state.effects.navigated(&url, request);
            state.info.url = url;
        });
        if frame.id == self.target_id {
            self.forget_snapshots();
        }
        if restored {
            self.learn_frames(session);
            // Frames in other processes stay attached while in the cache, and announce nothing either.
            self.frame_sessions().iter().skip(1).for_each(|session| self.learn_frames(session));
        }
    }

    fn on_page_event(&self, state: &mut State, session: &Session, name: &str, event: Event) -> Option<()> {
        let is_main = state.sessions.is_main(session);
        match name {
            "javascriptDialogOpening" => state.on_dialog(session, event.parse()?),
            "javascriptDialogClosed" => state.on_dialog_closed(event.parse()?),
            "domContentEventFired" if is_main => state.load.stage = state.load.stage.max(Stage::Parsed),
            "loadEventFired" if is_main => state.load.stage = Stage::Loaded,
            "downloadWillBegin" => state.activity.expects_download = true,
            "frameAttached"
            | "frameDetached"
            | "frameRequestedNavigation"
            | "frameStartedNavigating"
            | "frameStoppedLoading"
            | "navigatedWithinDocument" => self.on_frame_event(state, session, name, event.parse()?),
            _ => {}
        }
        None
    }

    fn on_frame_event(&self, state: &mut State, session: &Session, name: &str, event: FrameEvent) {
        let load = &mut state.load;
        match name {
            "frameAttached" => state.frames.add(&event.frame_id, event.parent_frame_id.as_deref(), session, ""),
            // A frame that is swapped lives on in another process.
            "frameDetached" if event.reason.as_deref() != Some("swap") => state.frames.remove(&event.frame_id),
            _ if event.frame_id != self.target_id => {}
            "frameRequestedNavigation" if event.disposition.as_deref() == Some("currentTab") => {
                state.credentials.is_page_navigating = true;
                load.request(event.url);
            }
            "frameStartedNavigating" => load.start(event.url),
            "frameStoppedLoading" => {
                state.credentials.is_page_navigating = false;
                (load.requested, load.stage) = (None, Stage::Loaded);
            }
            "navigatedWithinDocument" => {
                let url = event.url.unwrap_or_default();
                self.witness(&url.as_str().into());
                load.move_within_document(&url);
                if url != state.frames.get(&event.frame_id).map_or("", |frame| &frame.url) {
                    state.effects.navigated(&url, None);
                }
                state.frames.get_mut(&event.frame_id).into_iter().for_each(|frame| frame.url = url.clone());
                state.info.url = url;
            }
            _ => {}
        }
    }
}

fn on_crash(state: &mut State, session: &Session) {
    state.network.abandon(session);
    if state.sessions.is_main(session) {
        (state.crashed, state.crash_is_news) = (true, true);
        (state.dialogs.open, state.load.requested) = (None, None);
    }
}
