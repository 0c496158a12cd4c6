//! The requests and messages in a page's record.

use std::sync::Arc;
use std::time::Duration;

use tabscope_cdp::Session;
use tabscope_model::{Kept, Message, Request, SessionId, Untrusted};

use crate::Page;
use crate::state::State;

const BACKLOG_TIMEOUT: Duration = Duration::from_secs(3);

/// Lets the backlog of a tab that was just attached arrive. Later events come as they happen.
pub async fn catch_up(page: &Page) {
    let is_over = |state: &State| state.sessions.configured || state.dialogs.open.is_some() || state.crashed;
    page.holds_within(BACKLOG_TIMEOUT, is_over).await;
}

pub fn requests(page: &Page, with_earlier_documents: bool) -> Kept<Request> {
    page.state.lock().record.network().kept(with_earlier_documents)
}

pub fn request(page: &Page, id: u32) -> Option<Arc<Request>> {
    page.state.lock().record.network().get(id)
}

/// By the id that the protocol, DevTools and traces give it.
pub fn request_by_protocol_id(page: &Page, id: &str) -> Option<Arc<Request>> {
    page.state.lock().record.network().by_protocol_id(id)
}

/// When the page's document was requested, in seconds since 1970. For one that loaded before we came, when we came.
pub fn document_start(page: &Page) -> f64 {
    page.state.lock().load.start_wall_time
}

/// Chrome lets nobody listen to a tab that a link opens until its first script may already have run.
pub fn may_lack_first_requests(page: &Page) -> bool {
    let state = page.state.lock();
    state.info.opener_id.is_some() && state.load.arrivals <= 1 && !state.load.was_by_caller
}

pub fn messages(page: &Page, with_earlier_documents: bool) -> Kept<Message> {
    page.state.lock().record.console().kept(with_earlier_documents)
}

pub fn message(page: &Page, id: u32) -> Option<Arc<Message>> {
    page.state.lock().record.console().get(id)
}

/// Whether the message is of the document that the page shows.
pub fn is_current_message(page: &Page, id: u32) -> bool {
    page.state.lock().record.console().is_current(id)
}

/// The request that brought the page's document.
pub fn document_request(page: &Page) -> Option<Arc<Request>> {
    let state = page.state.lock();
    state.record.network().get(state.load.request?)
}

/// How many documents the page has shown since we came, besides the present one.
pub fn documents_left(page: &Page) -> u64 {
    page.state.lock().record.documents_left()
}

/// The session that a request or a message came through.
pub fn session_of(page: &Page, id: &SessionId) -> Session {
    page.chrome().session().connection().session(&id.0)
}

/// What keeps the development server from building the app just now.
pub fn build_error(page: &Page) -> Option<Untrusted> {
    page.state.lock().build_error.clone()
}

/// Gives the earlier one. A new document has none.
pub fn set_build_error(page: &Page, error: Option<Untrusted>) -> Option<Untrusted> {
    std::mem::replace(&mut page.state.lock().build_error, error)
}
