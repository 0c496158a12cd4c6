//! What is heard from the page while steps run, before any of it is traced to the sources.

use std::sync::Arc;

use serde::Deserialize;
use tabscope_model::{CallFrame, Reason, Request, Time, Untrusted};

use crate::explanation::Run;
use crate::remote::Site;
use crate::value::{ChangeNote, Value};

/// A library's frames may lie far above the app's.
pub(crate) const MAX_FRAMES: usize = 160;

/// What has been observed in one step.
#[derive(Default)]
pub(crate) struct Heard {
    pub observations: Vec<Observation>,
    /// Read in a pause of our probes, for the note that follows it.
    pub next_variables: Vec<Value>,
}

pub(crate) struct Observation {
    /// On the journal's clock.
    pub time: Time,
    pub note: Note,
    /// With its asynchronous parents.
    pub frames: Vec<CallFrame>,
    /// Those of the app's innermost frame.
    pub variables: Vec<Value>,
}

/// Those that have a `kind` come from `js/explain/probes.js`.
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
    WatchedWrite(WatchNote),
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
    Reached(Run),
    /// Its answer came, or it failed.
    #[serde(skip)]
    Answered(Arc<Request>),
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct WatchNote {
    pub watch: usize,
    /// Without this, the node was added or removed.
    pub part: Option<Untrusted>,
    pub is_added: bool,
    /// That of the write, if it was made before the node was watched.
    pub stack: Option<String>,
    /// The components that rendered the node, from the inside out.
    pub owners: Vec<(Untrusted, Site)>,
}

#[derive(Deserialize)]
pub(crate) struct RenderNote {
    pub name: Untrusted,
    pub definition: Site,
    /// How many states of React it has.
    #[serde(default)]
    pub states: usize,
    pub count: u64,
    pub why: Reason,
    pub changes: Vec<ChangeNote>,
    /// Where it was given its props.
    pub site: Option<Site>,
    #[serde(default)]
    pub updates: Vec<u32>,
}

#[derive(Deserialize)]
pub(crate) struct UnrenderedNote {
    pub name: Untrusted,
    pub file: Option<String>,
    /// Set if it may be a library's.
    pub definition: Option<Site>,
    pub copy: Option<String>,
    pub changes: Vec<ChangeNote>,
}
