//! What the open action has sent and touched.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::snapshot::Line;

#[derive(Default)]
pub(crate) struct Activity {
    /// Counts all that was ever sent that a page's script can react to.
    pub inputs: u64,
    /// How many traces and heap measurements are running, which nothing of ours may disturb.
    pub measurements: u32,
    pub expects_download: bool,
    /// The input was of the kind that opens a link in a new tab.
    pub may_open_tab: bool,
    pub reads_page: bool,
    /// Whether the open action looks at storage, cookies and the clipboard.
    pub reads_outputs: bool,
    pub was_delivered: bool,
    /// The frames that the open action has touched.
    pub frames: BTreeSet<String>,
}

/// How the page was when a trial began.
pub(crate) struct Trial {
    pub outline: Arc<Line>,
    pub moves: u64,
}
