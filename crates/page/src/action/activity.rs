//! What the open action sends and touches, and measurements, during which it must read nothing.

use std::sync::Arc;

use tabscope_chrome::OnDrop;
use tabscope_injected as js;
use tabscope_model::Event;

use crate::wrappers::Mode;
use crate::{Frame, Page, Result, journal, world, wrappers};

/// Call just before sending something that the page's scripts may react to.
pub fn note_input(page: &Page) {
    page.state.lock().activity.inputs += 1;
    journal::add(page, Event::Input);
}

/// As [`note_input`], for a change of the page's surroundings, which leaves a blank tab unused.
pub fn note_setting(page: &Page) {
    journal::add(page, Event::Input);
}

/// Says whether the input that does the action's job has been sent, as opposed to what leads up to it.
pub fn note_delivery(page: &Page, is_sent: bool) {
    page.state.lock().activity.was_delivered = is_sent;
}

/// For input of the kind that opens a link in a new tab, for which the browser names no opener.
pub fn note_request_for_tab(page: &Page) {
    page.state.lock().activity.may_open_tab = true;
}

/// Until the guard is dropped, the wrappers stand aside, and actions run without reading the page.
pub fn begin_measuring(page: &Arc<Page>) -> impl Send + Sync + use<> {
    page.state.lock().activity.measurements += 1;
    rest_wrappers(page);
    let (page, bare_documents) = (Arc::downgrade(page), wrappers::begin_documents_bare(page));
    let measuring = OnDrop(move || {
        let Some(page) = page.upgrade() else { return };
        page.state.lock().activity.measurements -= 1;
        rest_wrappers(&page);
    });
    (bare_documents, measuring)
}

pub(super) fn rest_wrappers(page: &Page) {
    wrappers::set_mode(page, if is_measured(page) { Mode::Bare } else { Mode::Idle });
}

pub fn is_measured(page: &Page) -> bool {
    page.state.lock().activity.measurements > 0
}

pub async fn next_paint(page: &Page) -> Result<()> {
    world::call(page, &page.main_frame()?, js::next_paint()).await
}

/// Has the open action follow this frame too.
pub async fn watch(page: &Page, frame: &Frame) {
    let (is_new, call) = {
        let activity = &mut page.state.lock().activity;
        (activity.frames.insert(frame.id.clone()), js::watch_changes(activity.reads_page, activity.reads_outputs))
    };
    if is_new {
        // A frame that fails is going away.
        let _ = world::call::<()>(page, frame, call).await;
    }
}

pub fn watched_frames(page: &Page) -> Vec<Frame> {
    let touched = page.state.lock().activity.frames.clone();
    page.frames().into_iter().filter(|frame| frame.parent.is_none() || touched.contains(&frame.id)).collect()
}
