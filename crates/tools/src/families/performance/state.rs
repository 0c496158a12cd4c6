//! What a page keeps of its traces between calls.

use parking_lot::Mutex;
use tabscope_trace::Metadata;
use tabscope_trace::Report;

use super::names::Nodes;
use super::recorder::{Raw, Recorder};
use crate::files;
use crate::prelude::*;

/// What a page keeps between calls.
#[derive(Default)]
pub struct Traces {
    pub running: Mutex<Option<Running>>,
    pub last: Mutex<Option<Arc<(Report, Nodes)>>>,
    /// The last trace, if it could be saved nowhere.
    pub unsaved: Mutex<Option<Arc<Unsaved>>>,
}

impl Traces {
    pub fn forget_last(&self) {
        self.last.lock().take();
        self.unsaved.lock().take();
    }
}

pub struct Running {
    pub recorder: Recorder,
    pub file: Option<files::Destination>,
    /// What the summary should say about how the trace was taken.
    pub notes: Vec<&'static str>,
}

/// A recording that is still to be written.
pub struct Unsaved {
    pub raw: Raw,
    pub metadata: Metadata,
}
