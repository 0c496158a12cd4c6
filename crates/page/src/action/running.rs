//! The beginning and the end of an action.

use std::sync::Arc;
use std::time::Duration;

use tabscope_injected as js;
use tabscope_model::{ActionId, ActionKind, Cursor, Untrusted};

use super::activity::{is_measured, rest_wrappers, watched_frames};
use crate::snapshot::Line;
use crate::state::Activity;
use crate::wrappers::Mode;
use crate::{Page, PageEvent, world, wrappers};

/// How long passing text is still reported after an action that left something under way.
const LINGER_TIME: Duration = Duration::from_secs(15);

/// An action that is open. It ends when this is dropped.
pub(crate) struct Running<'a> {
    pub(super) page: &'a Page,
    pub(super) id: ActionId,
    pub(super) kind: ActionKind,
    /// Where the page was when it began.
    pub(super) cursor: Cursor,
    pub(super) arrivals: u64,
    pub(super) document: u64,
    /// The page before the action, if that may pass over what is quiet.
    pub(super) outline_before: Option<Arc<Line>>,
}

pub(crate) fn begin(page: &Page, kind: ActionKind, label: Untrusted) -> Running<'_> {
    page.emit(PageEvent::ActionBegan { kind, label: &label });
    if !is_measured(page) && page.state.lock().record.open_action().is_none() {
        wrappers::set_mode(page, if kind == ActionKind::Input { Mode::Follow } else { Mode::Watch });
    }
    page.update(|state| {
        let Activity { inputs, measurements, .. } = state.activity;
        let reads_page = measurements == 0 && kind != ActionKind::Navigation;
        let kind = if kind == ActionKind::Input && measurements > 0 { ActionKind::Other } else { kind };
        let reads_outputs = kind == ActionKind::Input;
        state.activity = Activity { inputs, measurements, reads_page, reads_outputs, ..Activity::default() };
        let (id, cursor) = (state.record.begin_action(kind, label), state.record.journal().end());
        Running {
            page,
            id,
            kind,
            cursor,
            arrivals: state.load.arrivals,
            document: state.frames.main_document(),
            outline_before: None,
        }
    })
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let page = self.page;
        let is_under_way = page.update(|state| {
            state.record.end_action();
            !state.record.under_way(self.id, page.now()).is_empty()
        });
        let linger = if is_under_way { LINGER_TIME } else { Duration::ZERO };
        watched_frames(page).iter().for_each(|frame| world::tell(page, frame, js::end_watch(linger.as_secs() * 1000)));
        if page.state.lock().record.open_action().is_none() && !is_measured(page) {
            rest_wrappers(page);
        }
        page.emit(PageEvent::ActionEnded);
    }
}
