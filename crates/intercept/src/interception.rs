//! The one owner of the `Fetch` domain on a page's sessions, which mocks, credentials and an editor of responses share.

use std::sync::Arc;

use futures::future::join_all;
use tabscope_cdp::fetch::{self, ContinueRequest, FailRequest, Header, RequestPattern, RequestPaused};
use tabscope_cdp::{Event, Session};
use tabscope_page::{Page, PageEvent, Result, SessionKind};

use crate::{credentials, editor, http_auth, mocks};

pub fn on_event(page: &Arc<Page>, event: PageEvent) {
    match event {
        PageEvent::Protocol(session, event) if event.is::<RequestPaused>() => on_request_paused(page, session, event),
        PageEvent::Protocol(session, event) if event.is::<fetch::AuthRequired>() => {
            http_auth::on_auth_required(page, session, event)
        }
        PageEvent::Protocol(_, event) => credentials::on_loading_event(page, event),
        PageEvent::Attached(session, SessionKind::Main | SessionKind::Frame) => set_from_start(page, session),
        PageEvent::Committed(frame) => credentials::on_commit(page, frame),
        PageEvent::OpenedBy { target_id, .. } if let Some(opener) = page.browser().page_of(target_id) => {
            credentials::inherit(page, &opener);
            http_auth::inherit(page, &opener);
            mocks::update(page, |all| *all = mocks::mocks(&opener));
        }
        _ => {}
    }
}

/// Switches interception on or off, after a change of mocks or credentials.
pub(crate) async fn update(page: &Page) -> Result<()> {
    let is_on = is_needed(page);
    let switch = |session: &Session| {
        if is_on { session.call(command(page)) } else { session.call(fetch::Disable {}) }
    };
    let answers = join_all(page.frame_sessions().iter().map(switch)).await;
    // Only the main session counts: a frame may be going.
    Ok(answers.into_iter().next().transpose().map(drop)?)
}

/// For the new session of a page, a frame, or a shared or service worker. The requests of a dedicated worker are
/// paused on the session of its frame.
fn set_from_start(page: &Page, session: &Session) {
    if mocks::has_any(page) {
        mocks::bypass_service_workers(session, true);
    }
    if is_needed(page) {
        session.call(command(page)).ignore();
    }
}

fn is_needed(page: &Page) -> bool {
    pauses_requests(page) || editor::of(page).is_some()
}

fn pauses_requests(page: &Page) -> bool {
    mocks::has_any(page) || credentials::may_be_sent(page) || http_auth::is_set(page)
}

fn command(page: &Page) -> fetch::Enable {
    let all = || RequestPattern { url_pattern: "*", ..Default::default() };
    let edited = editor::RESOURCE_TYPES.into_iter().filter(|_| editor::of(page).is_some());
    let responses =
        edited.map(|kind| RequestPattern { resource_type: Some(kind), request_stage: Some("Response"), ..all() });
    let patterns = pauses_requests(page).then(all).into_iter().chain(responses).collect();
    fetch::Enable { patterns: Some(patterns), handle_auth_requests: http_auth::is_set(page) }
}

fn on_request_paused(page: &Arc<Page>, session: &Session, event: Event) {
    let Some(paused) = event.parse::<RequestPaused>() else { return };
    if paused.response_status_code.is_some() || paused.response_error_reason.is_some() {
        return drop(tokio::spawn(editor::answer(page.clone(), session.clone(), paused)));
    }
    http_auth::pin_origin(page, &paused);
    let (page, session) = (page.clone(), session.clone());
    tokio::spawn(async move {
        let added = credentials::for_request(&page, &paused).await;
        let answer = mocks::send_answer(&page, &session, &paused).await;
        let answer = answer.unwrap_or_else(|| session.call(continuation(&paused, added)));
        // An answer that Chrome will not take must not leave the request hanging.
        if answer.await.is_err() {
            session.call(FailRequest { request_id: paused.request_id, error_reason: "Failed" }).ignore();
        }
    });
}

/// `added` replaces the request's own headers of the same names. Chrome does not carry it over a redirect.
fn continuation(paused: &RequestPaused, added: Vec<(String, String)>) -> ContinueRequest {
    let headers = (!added.is_empty()).then(|| {
        let mut own = paused.request.headers.clone();
        own.retain(|name, _| !added.iter().any(|(it, _)| it.eq_ignore_ascii_case(name)));
        own.into_iter().chain(added).map(|(name, value)| Header { name, value }).collect()
    });
    ContinueRequest { request_id: paused.request_id.clone(), headers }
}
