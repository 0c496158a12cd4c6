//! Takes each event of a page's sessions into its state.

use std::sync::Arc;

use tabscope_model::{self as model, RequestChange};

use super::navigate::Stage;
use super::posted::Posting;
use super::{Page, State, session_id};
use crate::cdp::runtime::{
    BindingCalled, ExecutionContextCreated, ExecutionContextDestroyed, ExecutionContextsCleared,
};
use crate::cdp::{Event, Session, debugger, fetch, inspector, network, page};
use crate::logs;

impl Page {
    pub(crate) fn on_event(self: &Arc<Self>, session: &Session, event: Event) {
        match (event.method, event.domain()) {
            (page::FrameNavigated::METHOD, _) => self.on_navigated(session, event),
            (_, page::DOMAIN) => _ = self.update(|state| self.on_page_event(state, session, event)),
            (ExecutionContextCreated::METHOD | ExecutionContextDestroyed::METHOD, _) => {
                self.on_context_event(session, event)
            }
            (ExecutionContextsCleared::METHOD, _) => {
                self.forget_contexts(session);
                self.on_debugger_event(session, event);
            }
            (_, debugger::DOMAIN) => _ = self.on_debugger_event(session, event),
            (fetch::AuthRequired::METHOD, _) => self.on_auth_required(session, event),
            (fetch::RequestPaused::METHOD, _) => self.on_request_paused(session, event),
            (BindingCalled::METHOD, _) => event.parse().iter().for_each(|call| self.on_report(session, call)),
            (inspector::TargetCrashed::METHOD, _) if !self.is_worker => self.on_crash(session),
            (inspector::TargetReloadedAfterCrash::METHOD, _) => {
                // A service worker that starts again waits for us as it did the first time.
                if !self.has_ended() {
                    super::guards::resume(session);
                }
                self.update(|state| state.crashed &= !state.sessions.is_main(session));
            }
            _ => self.record(session, event),
        }
        self.notify_listeners(session, event);
    }

    /// From one of our scripts in the page.
    fn on_report(&self, session: &Session, call: &BindingCalled) {
        self.on_wrapper_report(session, call);
        self.on_text_report(call);
        self.on_password_report(call);
    }

    /// Takes a console or network event into the record.
    pub(crate) fn record(self: &Arc<Self>, session: &Session, event: Event) {
        if event.domain() == network::DOMAIN {
            self.on_socket_frame(event);
            let Some((id, change)) = logs::network::change_of(session_id(session), event) else { return };
            let finished = matches!(change, RequestChange::Finished { .. }).then(|| id.clone());
            self.witness_change(&change);
            self.journal(model::Event::Request(id, change));
            finished.as_ref().and_then(|id| self.read_if_from_dev_server(id));
            finished.and_then(|id| self.read_if_urgent(&id));
        } else if let Some(mut message) = logs::console::message_of(event) {
            message.session = session_id(session);
            self.witness_message(&message);
            self.journal(model::Event::Message(message.into()));
        }
    }

    fn on_crash(&self, session: &Session) {
        self.journal(model::Event::SessionEnded(session_id(session)));
        self.forget_contexts(session);
        self.update(|state| {
            if state.sessions.is_main(session) {
                (state.crashed, state.crash_is_news) = (true, true);
                state.crashes += 1;
                (state.dialogs.open, state.load.requested) = (None, None);
            }
        });
    }

    fn on_navigated(self: &Arc<Self>, session: &Session, event: Event) {
        let Some(page::FrameNavigated { frame, kind }) = event.parse() else { return };
        let restored = kind == "BackForwardCacheRestore";
        self.blank_if_ruled_out(session, &frame);
        let url = frame.unreachable_url.clone().unwrap_or_else(|| format!("{}{}", frame.url, frame.url_fragment));
        self.witness(&url.as_str().into());
        self.note_visit(&frame.url, frame.id == self.target_id);
        self.update(|state| {
            state.frames.moved(&frame.id, frame.parent_id.as_deref(), session);
            state.frames.get_mut(&frame.id).into_iter().for_each(|frame| frame.url = url.clone());
            if frame.id != self.target_id {
                return;
            }
            state.credentials.on_commit(&frame);
            let (kept_documents, loader_id) = (self.browser.settings.navigations_saved, frame.loader_id.clone());
            state.record.apply(self.now(), model::Event::Committed { url: (&url).into(), loader_id, kept_documents });
            let request = state.record.network().by_protocol_id(&frame.loader_id);
            state
                .load
                .commit(if restored { Stage::Loaded } else { Stage::Committed }, request.as_ref().map(|it| it.id));
            state.load.start_wall_time = request.as_ref().map_or_else(logs::wall_time, |it| it.wall_time);
            state.load.posting = Posting::of(&url, request.map(|it| it.method == "POST"));
            state.load.is_error_page = frame.unreachable_url.is_some();
            state.uids.forget_dead(&state.frames);
            (state.crashed, state.trial, state.excused_animation_end) = (false, None, None);
            state.info.url = url;
        });
        if frame.id == self.target_id {
            self.note_session_entries_set(&frame.url);
            self.snapshots().forget();
            self.forget_build_error();
        }
        if restored {
            self.learn_frames(session);
            // Frames in other processes stay attached while in the cache, and announce nothing either.
            self.frame_sessions().iter().skip(1).for_each(|session| self.learn_frames(session));
        }
    }

    fn on_page_event(&self, state: &mut State, session: &Session, event: Event) -> Option<()> {
        let is_main = state.sessions.is_main(session);
        match event.method {
            page::JavascriptDialogOpening::METHOD => state.on_dialog(self.now(), session, event.parse()?),
            page::JavascriptDialogClosed::METHOD => state.on_dialog_closed(event.parse()?),
            page::DomContentEventFired::METHOD if is_main => state.load.stage = state.load.stage.max(Stage::Parsed),
            page::LoadEventFired::METHOD if is_main => state.load.stage = Stage::Loaded,
            page::DownloadWillBegin::METHOD => state.activity.expects_download = true,
            page::FrameAttached::METHOD => {
                let page::FrameAttached { frame_id, parent_frame_id } = event.parse()?;
                state.frames.add(&frame_id, Some(&parent_frame_id), session, "");
            }
            page::FrameDetached::METHOD => {
                // A frame that is swapped lives on in another process.
                let detached = event.parse::<page::FrameDetached>().filter(|it| it.reason != "swap")?;
                state.frames.remove(&detached.frame_id);
            }
            _ => self.on_loading_event(state, event)?,
        }
        None
    }

    fn on_loading_event(&self, state: &mut State, event: Event) -> Option<()> {
        let is_main = |frame_id: &str| frame_id == self.target_id;
        match event.method {
            page::FrameRequestedNavigation::METHOD => {
                let it = event.parse::<page::FrameRequestedNavigation>()?;
                (is_main(&it.frame_id) && it.disposition == "currentTab").then_some(())?;
                state.credentials.is_page_navigating = true;
                state.load.request(it.url);
            }
            page::FrameStartedNavigating::METHOD => {
                let it = event.parse::<page::FrameStartedNavigating>().filter(|it| is_main(&it.frame_id))?;
                state.load.start(it.url);
            }
            page::FrameStoppedLoading::METHOD => {
                event.parse::<page::FrameStoppedLoading>().filter(|it| is_main(&it.frame_id))?;
                state.credentials.is_page_navigating = false;
                (state.load.requested, state.load.stage) = (None, Stage::Loaded);
            }
            page::NavigatedWithinDocument::METHOD => {
                let page::NavigatedWithinDocument { url, navigation_type, .. } =
                    event.parse::<page::NavigatedWithinDocument>().filter(|it| is_main(&it.frame_id))?;
                state.load.posting.on_move(&url, navigation_type == "historyApi");
                self.witness(&url.as_str().into());
                state.load.move_within_document(&url);
                let frame = state.frames.get_mut(&self.target_id)?;
                if std::mem::replace(&mut frame.url, url.clone()) != url {
                    state.record.apply(self.now(), model::Event::MovedWithinDocument { url: (&url).into() });
                }
                state.info.url = url;
            }
            _ => {}
        }
        None
    }
}
