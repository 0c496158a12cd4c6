//! Takes each event of a page's sessions into its state.

use std::sync::Arc;
use std::time::Duration;

use tabscope_cdp::runtime::{
    BindingCalled, ExecutionContextCreated, ExecutionContextDestroyed, ExecutionContextsCleared,
};
use tabscope_cdp::{Event, Session, debugger, inspector, network, page};
use tabscope_chrome::events::{change_of, message_of, session_id};
use tabscope_chrome::guards::resume;
use tabscope_chrome::wall_time;
use tabscope_model::{self as model, Fact, Request, RequestChange, Reveal, Role, Untrusted};
use tokio::time::timeout;

use super::guards::blank_if_ruled_out;
use super::sessions::learn_frames;
use crate::state::{OwnContext, Posting, Stage, State};
use crate::world::Report;
use crate::{Page, PageEvent, dialog, journal, logs, pauses, snapshot, witness, wrappers};

const MAX_GRAPHQL_BYTES: u64 = 2 << 20;
const GRAPHQL_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) fn on_event(page: &Arc<Page>, session: &Session, event: Event) {
    match (event.method, event.domain()) {
        (page::FrameNavigated::METHOD, _) => on_navigated(page, session, event),
        (_, page::DOMAIN) => _ = page.update(|state| on_page_event(page, state, session, event)),
        (ExecutionContextCreated::METHOD | ExecutionContextDestroyed::METHOD | ExecutionContextsCleared::METHOD, _) => {
            on_context_event(&mut page.state.lock().own_contexts, session, event)
        }
        (_, debugger::DOMAIN) => pauses::on_event(page, session, event),
        (BindingCalled::METHOD, _) => event.parse().iter().for_each(|call| on_report(page, session, call)),
        (inspector::TargetCrashed::METHOD, _) if !page.is_worker => on_crash(page, session),
        (inspector::TargetReloadedAfterCrash::METHOD, _) => {
            // A service worker that starts again waits for us as it did the first time.
            if !page.has_ended() {
                resume(session);
            }
            page.update(|state| state.crashed &= !state.sessions.is_main(session));
        }
        _ => record(page, session, event),
    }
    page.emit(PageEvent::Protocol(session, event));
}

fn on_context_event(contexts: &mut Vec<OwnContext>, session: &Session, event: Event) {
    if let Some(ExecutionContextCreated { context }) = event.parse() {
        if context.aux_data["isDefault"] == true {
            let frame_id = context.aux_data["frameId"].as_str().unwrap_or_default().to_owned();
            contexts.push(OwnContext { session: session.clone(), id: context.id, frame_id });
        }
    } else if let Some(ExecutionContextDestroyed { execution_context_id }) = event.parse() {
        contexts.retain(|it| it.session != *session || it.id != execution_context_id);
    } else if event.is::<ExecutionContextsCleared>() {
        contexts.retain(|it| it.session != *session);
    }
}

/// For a report from one of our scripts in the page.
fn on_report(page: &Page, session: &Session, call: &BindingCalled) {
    match call.name.as_str() {
        Report::PASSING_TEXT => journal::add_fact(page, Fact::TextPassed(call.payload.as_str().into())),
        Report::PASSWORD => witness::tell_password(page, &call.payload),
        Report::NUMBER => {
            if let Some((digits, names)) = call.payload.split_once('\n') {
                witness::tell(page, &Untrusted::with_role(digits, Role::Field(names.into())));
            }
        }
        _ => wrappers::on_report(page, session, call),
    }
}

/// Takes a console or network event into the record.
pub(super) fn record(page: &Arc<Page>, session: &Session, event: Event) {
    if event.domain() == network::DOMAIN {
        if let Some((id, change)) = change_of(session_id(session), event) {
            record_change(page, id, change);
        }
    } else if let Some(mut message) = message_of(event) {
        message.session = session_id(session);
        witness::tell_message(page, &message);
        journal::add(page, model::Event::Message(message.into()));
    }
}

fn record_change(page: &Arc<Page>, protocol_id: String, change: RequestChange) {
    witness::tell_change(page, &change);
    if let RequestChange::Began { request, .. } = &change {
        page.emit(PageEvent::RequestBegan(request));
    }
    let finished = matches!(change, RequestChange::Finished { .. }).then(|| protocol_id.clone());
    journal::add(page, model::Event::Request(protocol_id, change));
    if let Some(request) = finished.and_then(|id| logs::request_by_protocol_id(page, &id)) {
        page.emit(PageEvent::RequestFinished(&request));
        if request.graphql.is_some() {
            tokio::spawn(read_graphql_answer(page.clone(), request));
        }
    }
}

/// GraphQL's errors decide whether its request failed, so they cannot wait for a reply to ask.
async fn read_graphql_answer(page: Arc<Page>, request: Arc<Request>) {
    let mut text = None;
    if request.transferred.is_some_and(|bytes| bytes <= MAX_GRAPHQL_BYTES)
        && let Ok(Ok(body)) = timeout(GRAPHQL_TIMEOUT, logs::response_body(&page, &request)).await
    {
        text = body.text();
    }
    journal::add(&page, model::Event::Request(request.protocol_id.clone(), RequestChange::GraphQlAnswer(text)));
}

fn on_crash(page: &Page, session: &Session) {
    journal::add(page, model::Event::SessionEnded(session_id(session)));
    page.update(|state| {
        state.own_contexts.retain(|it| it.session != *session);
        if state.sessions.is_main(session) {
            (state.crashed, state.crashes) = (true, state.crashes + 1);
            (state.dialogs.open, state.load.requested) = (None, None);
        }
    });
}

fn on_navigated(page: &Arc<Page>, session: &Session, event: Event) {
    let Some(page::FrameNavigated { frame, kind }) = event.parse() else { return };
    let restored = kind == "BackForwardCacheRestore";
    blank_if_ruled_out(page, session, &frame);
    let url = frame.unreachable_url.clone().unwrap_or_else(|| format!("{}{}", frame.url, frame.url_fragment));
    witness::tell(page, &url.as_str().into());

    page.update(|state| {
        state.frames.moved(&frame.id, frame.parent_id.as_deref(), session);
        state.frames.set_url(&frame.id, &url);
        if frame.id != page.target_id {
            return;
        }

        let (kept_documents, loader_id) = (page.chrome().settings().navigations_saved, frame.loader_id.clone());
        state.record.apply(page.now(), model::Event::Committed { url: (&url).into(), loader_id, kept_documents });
        let request = state.record.network().by_protocol_id(&frame.loader_id);
        state.load.commit(if restored { Stage::Loaded } else { Stage::Committed }, request.as_ref().map(|it| it.id));
        state.load.start_wall_time = request.as_ref().map_or_else(wall_time, |it| it.wall_time);
        state.load.posting = Posting::of(&url, request.map(|it| it.method == "POST"));
        state.load.is_error_page = frame.unreachable_url.is_some();
        state.uids.forget_dead(&state.frames);
        (state.crashed, state.trial, state.excused_animation_end, state.build_error) = (false, None, None, None);
        state.info.url = url;
    });
    if frame.id == page.target_id {
        snapshot::forget(page);
        page.emit(PageEvent::Committed(&frame));
    }
    if restored {
        learn_frames(page, session);
        // Frames in other processes stay attached while in the cache, and announce nothing either.
        page.frame_sessions().iter().skip(1).for_each(|session| learn_frames(page, session));
    }
}

fn on_page_event(page: &Page, state: &mut State, session: &Session, event: Event) -> Option<()> {
    let is_main = state.sessions.is_main(session);
    match event.method {
        page::JavascriptDialogOpening::METHOD => dialog::on_opening(state, page.now(), session, event.parse()?),
        page::JavascriptDialogClosed::METHOD => dialog::on_closed(state, event.parse()?),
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
        _ => on_loading_event(page, state, event)?,
    }
    None
}

fn on_loading_event(page: &Page, state: &mut State, event: Event) -> Option<()> {
    let is_main = |frame_id: &str| frame_id == page.target_id;
    match event.method {
        page::FrameRequestedNavigation::METHOD => {
            let it = event.parse::<page::FrameRequestedNavigation>()?;
            if is_main(&it.frame_id) && it.disposition == "currentTab" {
                state.load.request(it.url);
            }
        }
        page::FrameStartedNavigating::METHOD => {
            let it = event.parse::<page::FrameStartedNavigating>().filter(|it| is_main(&it.frame_id))?;
            state.load.start(it.url);
        }
        page::FrameStoppedLoading::METHOD => {
            event.parse::<page::FrameStoppedLoading>().filter(|it| is_main(&it.frame_id))?;

            (state.load.requested, state.load.stage) = (None, Stage::Loaded);
        }
        page::NavigatedWithinDocument::METHOD => {
            let page::NavigatedWithinDocument { url, navigation_type, .. } =
                event.parse::<page::NavigatedWithinDocument>().filter(|it| is_main(&it.frame_id))?;
            state.load.posting.on_move(&url, navigation_type == "historyApi");
            witness::tell(page, &url.as_str().into());
            state.load.move_within_document(&url);
            let frame = state.frames.get_mut(&page.target_id)?;
            if std::mem::replace(&mut frame.url, url.clone()) != url {
                state.record.apply(page.now(), model::Event::MovedWithinDocument { url: (&url).into() });
            }
            state.info.url = url;
        }
        _ => {}
    }
    None
}
