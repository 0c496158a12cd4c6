//! What a caller asks of an action, and what it sees of the page.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use tabscope_model::{ActionKind, Untrusted};

use crate::snapshot::{Change, Line};

/// What a caller is about to do.
pub struct Intent {
    /// Names the action in a later reply.
    pub label: Untrusted,
    pub kind: ActionKind,
    pub wait: Wait,
    /// Whether the caller will be told of changed lines, so that those from before must be set apart.
    pub tells_changes: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wait {
    /// For a frame at least, and then for what the action started.
    ForFrame,
    /// As `ForFrame`. But once the page has changed, not for timers and animations that are known to change nothing.
    ForWhatMatters,
    /// For what the action started, if anything.
    IfStarted,
    Never,
}

/// What was seen of the DOM around an action. The rest of its effects are in the journal.
#[derive(Clone, Default)]
pub struct Observed {
    /// How the page had changed, since the caller was last told, before the action began.
    pub earlier_changes: Vec<Change>,
    pub seen: Seen,
    /// How much longer the action's longest animation runs.
    pub animation: Option<Duration>,
    /// The page after the action, if settling ended with a look at it.
    pub outline: Option<Arc<Line>>,
    /// A frame was too busy to say.
    pub is_unresponsive: bool,
}

/// What `js/effects/changes.js` reports of the DOM.
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Seen {
    pub changed: bool,
    /// Outside the control that was pressed, whose own ripple or focus ring is no effect.
    pub changed_elsewhere: bool,
    pub scrolled: bool,
    /// The pointer was pressed on something whose content is not in the DOM.
    pub is_on_canvas: bool,
    /// What took the focus, unless that is merely the control that was pressed.
    pub focused: Option<Untrusted>,
}

impl Seen {
    pub(super) fn add(&mut self, other: Self) {
        self.changed |= other.changed;
        self.changed_elsewhere |= other.changed_elsewhere;
        self.scrolled |= other.scrolled;
        self.is_on_canvas |= other.is_on_canvas;
        self.focused = other.focused.or(self.focused.take());
    }
}
