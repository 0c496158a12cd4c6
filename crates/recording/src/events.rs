//! Follows a recorded page: its actions, its documents and what its recorders send.

use std::sync::Arc;
use std::time::Duration;

use tabscope_cdp::page::FrameNavigated;
use tabscope_cdp::runtime::BindingCalled;
use tabscope_cdp::{Event, Session};
use tabscope_model::{ActionKind, Request, Reveal, Untrusted};
use tabscope_page::world::Report;
use tabscope_page::{Page, PageEvent, SessionKind, action, journal};

use crate::recorders::{self, BINDING};
use crate::state::{Obstacle, is_on, is_recorded, kept, note_untouched, read, state};
use crate::{responses, scripts, servers, switch, updates};

/// Notes are fetched this long after an action, so that neither its reply nor the next question waits for them.
const COLLECT_DELAY: Duration = Duration::from_millis(100);
const MAX_INBOX_BYTES: usize = 4 << 20;
const MAX_INBOX_CHUNKS: usize = 500;
const MAX_NUMBERS: usize = 200;
const MAX_LOADERS: usize = 20;

pub fn on_event(page: &Arc<Page>, event: PageEvent) {
    match event {
        PageEvent::Protocol(_, event) if event.is::<FrameNavigated>() => on_navigated(page, event),
        PageEvent::Protocol(session, event) if event.is::<BindingCalled>() => on_binding(page, session, event),
        PageEvent::OpenedBy { target_id, can_access_opener }
            if page.browser().page_of(target_id).is_some_and(|opener| is_on(&opener)) =>
        {
            switch::inherit(page, !can_access_opener)
        }
        PageEvent::Attached(session, SessionKind::DedicatedWorker) if is_recorded(page) => {
            recorders::install_in_worker(session)
        }
        PageEvent::Attached(session, SessionKind::Main | SessionKind::Frame) if is_on(page) => {
            tokio::spawn(recorders::install(page, session));
        }
        PageEvent::Detached(session) => state(page).lock().installed.retain(|(of, _)| of != session),
        PageEvent::WillNavigate(waits) if is_recorded(page) => {
            let page = page.clone();
            waits.add(async move {
                recorders::collect(&page).await;
                Ok(())
            });
        }
        PageEvent::ActionBegan { kind, label } => on_action_began(page, kind, label),
        PageEvent::ActionEnded => on_action_ended(page),
        PageEvent::RequestFinished(request) if request.kind == "script" && is_on(page) => {
            on_script_loaded(page, request)
        }
        _ => {}
    }
}

fn on_navigated(page: &Page, event: Event) {
    let Some(FrameNavigated { frame, kind }) =
        event.parse().filter(|it: &FrameNavigated| it.frame.id == page.target_id())
    else {
        return;
    };
    let (state, is_new) = (state(page), kind != "BackForwardCacheRestore");
    let mut state = state.lock();
    if state.is_on && is_new {
        state.recorded_loaders.push_front(frame.loader_id.clone());
        state.recorded_loaders.truncate(MAX_LOADERS);
    }
    state.is_document_recorded = state.recorded_loaders.contains(&frame.loader_id);
    let has_loaded = state.is_on && is_new;
    drop(state);
    if has_loaded {
        note_load(page);
    }
}

fn note_load(page: &Page) {
    // A page that another has opened loads before any action of its own.
    if state(page).lock().action == 0 {
        begin_action(page, ActionKind::Navigation, &Untrusted::default());
        state(page).lock().backdate_first_phase();
    }
    kept(page)
        .lock()
        .record
        .last_action_mut()
        .into_iter()
        .for_each(|it| (it.has_loaded, it.is_recorded) = (true, true));
}

fn on_binding(page: &Arc<Page>, session: &Session, event: Event) {
    let Some(call) = event.parse::<BindingCalled>() else { return };
    if [Report::PASSWORD, Report::NUMBER].contains(&call.name.as_str()) {
        return note_secret_input(page);
    } else if call.name != BINDING {
        return;
    }
    if let Some(hashes) = call.payload.strip_prefix("integrity ") {
        return responses::learn_digests(page, hashes);
    } else if let Some(held) = call.payload.strip_prefix("update ") {
        return drop(tokio::spawn(updates::rewrite(
            page.clone(),
            session.clone(),
            call.execution_context_id,
            held.into(),
        )));
    }
    let state = state(page);
    // A tab without an opener has its document before we hear of navigations, so its recorder is the first sign of it.
    if is_on(page) && state.lock().action == 0 {
        state.lock().is_document_recorded = true;
        note_load(page);
    }
    let mut state = state.lock();
    let action = state.action.max(1);
    state.inbox.push((call.payload, action));
    let bytes: usize = state.inbox.iter().take(MAX_INBOX_CHUNKS).map(|(chunk, _)| chunk.len()).sum();
    if bytes > MAX_INBOX_BYTES || state.inbox.len() == MAX_INBOX_CHUNKS {
        take_in_later(page);
    }
}

/// Has the short texts and the key codes of the open action masked, or else those of the last one.
pub fn note_secret_input(page: &Page) {
    kept(page).lock().record.last_action_mut().into_iter().for_each(|it| it.has_secret_input = true);
}

fn take_in_later(page: &Arc<Page>) {
    let page = page.clone();
    tokio::task::spawn_blocking(move || read(&page, |_, _| ()));
}

fn begin_action(page: &Page, kind: ActionKind, label: &Untrusted) -> u32 {
    let (number, id) = (kept(page).lock().record.begin_action(kind, label.clone()), journal::next_action(page));
    let state = state(page);
    let mut state = state.lock();
    state.action = number;
    state.note_phase(Some((number, false)));
    state.numbers.push_back((id, number));
    while state.numbers.len() > MAX_NUMBERS {
        state.numbers.pop_front();
    }
    number
}

fn on_action_began(page: &Page, kind: ActionKind, label: &Untrusted) {
    let is_outermost = {
        let state = state(page);
        let mut state = state.lock();
        state.open_actions += 1;
        let is_outermost = state.open_actions == 1 && (state.is_on || state.is_document_recorded);
        state.is_action_open |= is_outermost;
        is_outermost
    };
    // The code that a dialog holds up goes on before any order reaches its recorder, so it stays in its action.
    if is_outermost && kind != ActionKind::Navigation && page.dialog().is_some() {
        let (id, state) = (journal::next_action(page), state(page));
        let mut state = state.lock();
        let number = state.action;
        state.numbers.push_back((id, number));
    } else if is_outermost {
        recorders::begin_phase(page, begin_action(page, kind, label), false);
    }
}

fn on_action_ended(page: &Arc<Page>) {
    let state = state(page);
    let (action, is_recorded) = {
        let mut state = state.lock();
        state.open_actions = state.open_actions.saturating_sub(1);
        if state.open_actions > 0 || !std::mem::take(&mut state.is_action_open) {
            return;
        }
        let (action, is_recorded) = (state.action, state.is_document_recorded);
        state.note_phase(is_recorded.then_some((action, true)));
        (action, is_recorded)
    };
    if !is_recorded {
        return kept(page).lock().record.last_action_mut().into_iter().for_each(|it| it.is_recorded = false);
    }
    recorders::begin_phase(page, action, true);
    let page = Arc::downgrade(page);
    tokio::spawn(async move {
        tokio::time::sleep(COLLECT_DELAY).await;
        let page = page.upgrade().filter(|page| state.lock().action == action && !action::is_measured(page))?;
        recorders::collect(&page).await;
        take_in_later(&page);
        servers::collect_from_servers(&page).await;
        Some(())
    });
}

fn on_script_loaded(page: &Page, request: &Request) {
    let url = request.url();
    let url = url.reveal();
    let is_fetched = url.starts_with("http") && matches!(request.status(), Some(200 | 304));
    if is_fetched && is_recorded(page) && scripts::may_be_apps(&url) && !state(page).lock().seen.contains(&*url) {
        note_untouched(page, &url, Obstacle::NotFetched);
    }
}
