//! What is heard from the page while steps run, before any of it is traced to the sources.

use serde::Deserialize;
use tabscope_model::{CallFrame, Reason, Untrusted};

use crate::remote::Site;
use crate::{Change, Value};

/// A library's frames may lie far above the app's.
pub(crate) const MAX_FRAMES: usize = 160;

pub(crate) struct Heard {
    pub what: Note,
    /// With its asynchronous parents.
    pub frames: Vec<CallFrame>,
    /// Those of the app's innermost frame.
    pub variables: Vec<Value>,
}

/// Those that have a `kind` come from `js/probes.js`.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub(crate) enum Note {
    Update {
        id: u32,
    },
    #[serde(alias = "plainRender")]
    Render(Box<RenderNote>),
    Write {
        element: Untrusted,
        part: Untrusted,
    },
    /// Without a part, the node was removed.
    WatchedWrite {
        watch: usize,
        part: Option<Untrusted>,
    },
    /// A promise of the browser's was rejected, at which no debugger stops.
    Rejected {
        text: String,
    },
    #[serde(skip)]
    Thrown {
        text: String,
        is_uncaught: bool,
    },
    /// A line of `at` ran.
    #[serde(skip)]
    Reached,
    /// With the protocol's id.
    #[serde(skip)]
    Answered(String),
}

#[derive(Deserialize)]
pub(crate) struct RenderNote {
    pub name: Untrusted,
    pub definition: Site,
    pub count: u64,
    pub why: Reason,
    pub changes: Vec<Change>,
    /// Where it was given its props.
    pub site: Option<Site>,
    #[serde(default)]
    pub updates: Vec<u32>,
}
