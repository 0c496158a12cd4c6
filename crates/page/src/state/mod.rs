//! What is known of a page, as plain data. One lock holds it, so that each event changes it in one step.

mod activity;
mod dialogs;
mod emulation;
mod frames;
mod load;
mod mirrors;
mod sessions;
mod uids;

use std::collections::{HashMap, HashSet};

pub(crate) use activity::{Activity, Trial};
pub use dialogs::{Dialog, DialogAnswer};
pub use emulation::{Emulation, Viewport};
pub use frames::Frame;
pub(crate) use frames::Frames;
pub(crate) use load::{Posting, Stage};
pub(crate) use mirrors::{Baselines, Live, Mirrors, Progress, Surveyor, Tree};
pub(crate) use sessions::{OwnContext, Sessions};
use tabscope_cdp::target::TargetInfo;
use tabscope_model::{Record, Time, Untrusted};
pub use uids::Node;

use crate::Error;

#[derive(Default)]
pub(crate) struct State {
    pub info: TargetInfo,
    pub sessions: Sessions,
    pub frames: Frames,
    /// The execution context in which each frame's own scripts run.
    pub own_contexts: Vec<OwnContext>,
    /// By document and name, the execution context of each isolated world that has been entered.
    pub worlds: HashMap<(u64, String), i64>,
    /// The documents and names of the scripts that have been added to our world on demand.
    pub extensions: HashSet<(u64, &'static str)>,
    pub load: load::Load,
    pub dialogs: dialogs::Dialogs,
    pub record: Record,
    /// What keeps the development server from building the app just now.
    pub build_error: Option<Untrusted>,
    pub activity: Activity,
    pub trial: Option<Trial>,
    /// When the animations end that a click did not wait for.
    pub excused_animation_end: Option<Time>,
    /// How often the debugger has paused the page, and whether it does so now. `None` unless it may.
    pub pauses: Option<(u64, bool)>,
    pub emulation: Emulation,
    /// A viewport size that the window itself could not give.
    pub fixed_size: Option<(u32, u32)>,
    /// How many leases keep the HTTP cache off.
    pub cache_bypasses: usize,
    pub uids: uids::Uids,
    pub is_first_tab: bool,
    pub was_open_before: bool,
    pub is_private: bool,
    /// It serves our own work, and no client sees it.
    pub is_scratch: bool,
    pub crashed: bool,
    pub crashes: u64,
    pub ended: Option<Error>,
}

impl State {
    /// What belongs to a document that is gone would only hold memory.
    pub fn forget_dead_worlds(&mut self) {
        self.worlds.retain(|(document, _), _| self.frames.showing(*document).is_some());
        self.extensions.retain(|(document, _)| self.frames.showing(*document).is_some());
    }

    /// The page has been let stay, at its `beforeunload` dialog.
    pub fn stay(&mut self) {
        self.dialogs.stays += 1;
        self.load.requested = None;
    }
}
