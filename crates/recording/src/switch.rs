//! Switches the recording of a page on and off, from its next document on.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::join_all;
use tabscope_intercept::{ResponseEditor, set_response_editor};
use tabscope_page::{Page, Result, cache};

use crate::state::state;
use crate::{documents, recorders, scripts};

pub(crate) const EDITOR: ResponseEditor = |page, session, paused| match paused.resource_type.as_str() {
    "Document" => documents::edit(page, session, paused).boxed(),
    _ => scripts::edit(page, session, paused).boxed(),
};

pub async fn set(page: &Arc<Page>, is_on: bool) -> Result<()> {
    let was_on = {
        let state = state(page);
        let mut state = state.lock();
        state.untouched.clear();
        std::mem::replace(&mut state.is_on, is_on)
    };
    if was_on == is_on {
        return Ok(());
    }
    if is_on {
        // This empties the page's memory cache, which would answer with scripts as they were served.
        drop(cache::bypass(page));
        // A page that is stuck answers only once the navigation has freed it.
        let installing = join_all(page.frame_sessions().iter().map(|session| recorders::install(page, session)));
        tokio::spawn(installing);
    } else {
        recorders::uninstall(page);
    }
    tabscope_intercept::update_response_editor(page, is_on.then_some(EDITOR)).await
}

/// For a page that a recorded one has opened, and that has no session yet.
pub(crate) fn inherit(page: &Page, has_early_document: bool) {
    let state = state(page);
    let mut state = state.lock();
    (state.is_on, state.has_early_document) = (true, has_early_document);
    set_response_editor(page, Some(EDITOR));
}
