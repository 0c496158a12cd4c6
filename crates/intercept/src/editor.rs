//! Lets one feature change the documents and scripts that a page gets from its servers.

use std::sync::Arc;

use futures::future::{BoxFuture, OptionFuture};
use parking_lot::Mutex;
use tabscope_cdp::Session;
use tabscope_cdp::fetch::{ContinueRequest, FailRequest, FulfillRequest, RequestPaused};
use tabscope_page::Page;

/// The script of a worker, and the modules that it imports, are of the last.
pub(crate) const RESOURCE_TYPES: [&str; 3] = ["Document", "Script", "Other"];

/// Gives the answer that takes the place of a response, or `None` to let that through.
pub type ResponseEditor = fn(Arc<Page>, Session, RequestPaused) -> BoxFuture<'static, Option<FulfillRequest>>;

#[derive(Default)]
struct Editor(Mutex<Option<ResponseEditor>>);

/// For the sessions that attach from now on.
pub fn set_response_editor(page: &Page, editor: Option<ResponseEditor>) {
    *page.slot::<Editor>().0.lock() = editor;
}

pub(crate) fn of(page: &Page) -> Option<ResponseEditor> {
    *page.slot::<Editor>().0.lock()
}

pub(crate) async fn answer(page: Arc<Page>, session: Session, paused: RequestPaused) {
    let request_id = paused.request_id.clone();
    let edited = OptionFuture::from(of(&page).map(|edit| edit(page, session.clone(), paused))).await.flatten();
    let is_answered = OptionFuture::from(edited.map(|it| session.call(it))).await.is_some_and(|it| it.is_ok());
    // An answer that Chrome will not take must not leave the request hanging.
    if !is_answered && session.call(ContinueRequest { request_id: request_id.clone(), headers: None }).await.is_err() {
        session.call(FailRequest { request_id, error_reason: "Failed" }).ignore();
    }
}
