//! How each session of a page is configured before it runs.

use std::sync::Arc;

use tabscope_cdp::emulation::SetFocusEmulationEnabled;
use tabscope_cdp::page::{FrameTree, GetFrameTree};
use tabscope_cdp::target::TargetInfo;
use tabscope_cdp::{Session, audits, inspector, log, network, page, runtime, target};
use tabscope_chrome::events::session_id;
use tabscope_chrome::guards::{GuardCommands, guard_script};
use tabscope_chrome::wall_time;
use tabscope_model::Event;

use super::guards::{blank_if_ruled_out, check_refusal, resume_when_guarded};
use crate::state::Sessions;
use crate::{Page, PageEvent, SessionKind, cache, emulation, world, wrappers};

/// How much of a page's response bodies the browser keeps for us.
const BODY_BUFFER: u64 = 256 << 20;

pub(super) fn on_attached(page: &Arc<Page>, session: &Session) {
    let settings = page.chrome().settings();
    let has_window = settings.source.switches().is_some_and(|it| !it.headless);
    page.update(|state| {
        let is_checking = settings.policy.has_patterns();
        state.sessions = Sessions { main: Some(session.clone()), is_checking, ..Sessions::default() };
        state.load.start_wall_time = wall_time();
        state.fixed_size = if has_window { None } else { settings.viewport };
        if !page.is_worker {
            state.frames.reset(&page.target_id, session, &state.info.url);
        }
    });
    let guards = configure(page, session, page.is_worker);
    cache::set_from_start(page, session);
    page.emit(PageEvent::Attached(session, SessionKind::Main));
    let (own, configured) = (page.clone(), session.ping());
    tokio::spawn(async move {
        let _ = configured.await;
        own.update(|state| state.sessions.configured = true);
    });
    resume_when_guarded(page, guards);
    if has_window
        && page.status().is_tab
        && let Some((width, height)) = settings.viewport
    {
        let page = page.clone();
        tokio::spawn(async move { emulation::resize_window(&page, width, height).await });
    }
}

/// `announce` runs while the frame or worker is still paused.
pub(super) fn on_child_attached(page: &Arc<Page>, session: &Session, info: &TargetInfo, announce: impl FnOnce()) {
    let is_frame = info.kind == "iframe";
    page.update(|state| {
        if is_frame {
            state.sessions.frames.push(session.clone());
            state.frames.moved(&info.target_id, info.parent_frame_id.as_deref(), session);
            state.frames.set_url(&info.target_id, &info.url);
        } else {
            state.sessions.workers.push(session.clone());
        }
    });
    let guards = configure(page, session, !is_frame);
    if is_frame {
        cache::set_from_start(page, session);
    }
    page.emit(PageEvent::Attached(session, if is_frame { SessionKind::Frame } else { SessionKind::DedicatedWorker }));
    announce();
    resume_when_guarded(page, guards);
}

pub(super) fn on_detached(page: &Arc<Page>, session: &Session) {
    page.update(|state| {
        state.own_contexts.retain(|it| it.session != *session);
        if state.sessions.is_main(session) {
            state.sessions = Sessions::default();
            state.frames = Default::default();
        }
        state.sessions.frames.retain(|other| other != session);
        state.sessions.workers.retain(|other| other != session);
        state.frames.lost(session);
        state.record.apply(page.now(), Event::SessionEnded(session_id(session)));
    });
    page.emit(PageEvent::Detached(session));
}

/// Sent without waiting: a paused target answers some of these only after it is resumed. A target that lacks a
/// domain, as workers and older browsers do, refuses its command and works without.
fn configure(page: &Arc<Page>, session: &Session, is_worker: bool) -> GuardCommands {
    let mut guards = GuardCommands::new(page.chrome().policy(), session);
    let (max_total_buffer_size, max_resource_buffer_size) = (BODY_BUFFER, BODY_BUFFER / 2);
    guards.call(network::Enable { max_total_buffer_size, max_resource_buffer_size, max_post_data_size: 65_536 });
    session.call(network::ConfigureDurableMessages { max_total_buffer_size, max_resource_buffer_size }).ignore();
    if !is_worker {
        guards.call(page::Enable {});
        // A prerendered page would take this one's place as another target.
        if page.state.lock().sessions.is_main(session) {
            guards.call(page::SetPrerenderingAllowed { is_allowed: false });
        }
        // Keeps frames, timers and focus going in a tab that is not in front.
        session.call(SetFocusEmulationEnabled { enabled: true }).ignore();
        learn_frames(page, session);
    }
    session.call(runtime::Enable {}).ignore();
    if !is_worker {
        wrappers::install(session);
        world::prepare(session);
    }
    match guard_script(page.chrome().policy()) {
        Some(guard) if is_worker => guards.call(runtime::Evaluate::new(guard)),
        Some(source) => {
            guards.call(page::AddScriptToEvaluateOnNewDocument { source, world_name: None, run_immediately: true })
        }
        None => {}
    }

    session.call(log::Enable {}).ignore();
    session.call(audits::Enable {}).ignore();
    session.call(inspector::Enable {}).ignore();
    crate::emulation::set_from_start(page, session, is_worker, &mut guards);
    guards.call(target::SetAutoAttach::paused(&["iframe", "worker", "worklet"]));
    guards
}

/// Adds the frames that no event will announce: those from before we attached, or from the back/forward cache.
pub(super) fn learn_frames(page: &Arc<Page>, session: &Session) {
    let (page, session) = (page.clone(), session.clone());
    let answer = session.call(GetFrameTree {});
    tokio::spawn(async move {
        let mut queue = match answer.await {
            Ok(answer) => vec![answer.frame_tree],
            Err(error) => return check_refusal(&page, error, |state| !state.sessions.has(&session)).await,
        };
        page.update(|state| {
            while let Some(FrameTree { frame, child_frames }) = queue.pop() {
                blank_if_ruled_out(&page, &session, &frame);
                state.frames.add(&frame.id, frame.parent_id.as_deref(), &session, &frame.url);
                // A tab without an opener may commit before it takes any command, and so without an event.
                if let Some(known) = state.frames.get_mut(&frame.id).filter(|known| known.url.is_empty()) {
                    known.url = frame.url;
                }
                queue.extend(child_frames);
            }
        });
    });
}
