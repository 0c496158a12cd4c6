//! Keeps a target from running that has refused a command which the URL guards rely on.

use std::sync::Arc;

use tabscope_cdp::page::{Frame as FrameInfo, Navigate};
use tabscope_cdp::runtime::Evaluate;
use tabscope_cdp::{self as cdp, Session};
use tabscope_chrome::GuardRefusal;
use tabscope_chrome::guards::{DETACH_TIMEOUT, GuardCommands, is_refusal, resume};

use crate::Page;
use crate::state::State;

/// Lets a target run once it has taken `commands`.
pub(super) fn resume_when_guarded(page: &Arc<Page>, mut commands: GuardCommands) {
    let (page, session) = (page.clone(), commands.session().clone());
    if !commands.are_checked() {
        return resume(&session);
    }
    tokio::spawn(async move {
        match commands.early_refusal().await {
            None => resume(&session),
            Some(_) if page.holds_within(DETACH_TIMEOUT, |state| !state.sessions.has(&session)).await => {}
            // Closing a shared or service worker would end its pause too.
            Some(error) => stop_unguarded(&page, error, !page.is_worker),
        }
        page.update(|state| state.sessions.is_checking &= !state.sessions.is_main(&session));
        if let Some(error) = commands.late_refusal().await {
            stop_unguarded(&page, error, true);
        }
    });
}

/// For a guard's command to a target that is already running. Stops the page if the command was refused, unless
/// `has_gone` shows that its subject was going anyway.
pub(super) async fn check_refusal(page: &Page, error: cdp::Error, has_gone: impl Fn(&State) -> bool) {
    let matters = page.chrome().policy().has_patterns() && is_refusal(&error);
    if matters && !page.holds_within(DETACH_TIMEOUT, has_gone).await {
        stop_unguarded(page, error, true);
    }
}

pub(super) fn is_new_popup(page: &Page) -> bool {
    let state = page.state.lock();
    state.info.opener_id.is_some() && !state.was_open_before
}

fn holds_opener(page: &Page) -> bool {
    is_new_popup(page) && page.state.lock().sessions.is_checking
}

/// A person's own tab is only put out of use, never closed.
fn stop_unguarded(page: &Page, error: cdp::Error, closes: bool) {
    if page.has_ended() {
        return;
    }
    let refusal = GuardRefusal::new(error);
    page.chrome().report_refusal(&page.context_id, &refusal);
    page.end(tabscope_chrome::Error::Unguarded(refusal).into());
    if closes && !page.state.lock().was_open_before {
        // A paused popup holds its opener's process even after it is closed. Its tab stays paused, so nothing
        // loads, but the opener's script gets its blank window for a moment.
        if holds_opener(page)
            && let Ok(session) = page.session()
        {
            let expression = "delete window.WebSocket; delete window.WebSocketStream; delete window.WebTransport";
            session.call(Evaluate::new(expression)).ignore();
            resume(&session);
        }
        page.chrome().close_target(&page.target_id);
    }
}

/// A document that was loaded before we came, or prefetched, made no request that could be refused.
pub(super) fn blank_if_ruled_out(page: &Arc<Page>, session: &Session, frame: &FrameInfo) {
    if frame.url.starts_with("http") && page.chrome().policy().check_shown(&frame.url).is_err() {
        let blanked = session.call(Navigate { url: "about:blank".into(), frame_id: Some(frame.id.clone()) });
        let (page, id, url) = (page.clone(), frame.id.clone(), frame.url.clone());
        tokio::spawn(async move {
            let Err(error) = blanked.await else { return };
            check_refusal(&page, error, |state| state.frames.get(&id).is_none_or(|it| !it.url.starts_with(&url))).await;
        });
    }
}
