//! A copy of a document that is kept up to date by its changes, and the ways to read it: as an outline of lines with
//! roles, names and states, as text, and as Markdown. Nothing here talks to a browser.

mod diff;
mod element;
mod line;
mod markdown;
mod mirror;
mod names;
mod probe;
mod reuse;
mod roles;
mod shape;
mod sight;
mod states;
mod text;
mod tidy;
mod unnamed;

use std::sync::Arc;

pub use diff::{Difference, differences};
pub use element::NodeId;
pub use line::{Key, Line, label};
pub use mirror::{Mirror, Update};
pub use probe::ElementState;
pub use reuse::Sighting;
pub use roles::may_be_role;
use rustc_hash::FxHashMap;
pub use text::{Presence, TextSearch};

/// What has been made of each child frame, by its `<iframe>`.
pub type Frames<T> = FxHashMap<NodeId, T>;

/// A mirror, and the parts of its outline that still hold.
pub struct Document {
    number: u64,
    mirror: Mirror,
    cache: shape::Cache,
}

impl Document {
    /// `number` tells its lines from those of other documents.
    pub fn new(number: u64) -> Self {
        Self { number, mirror: Mirror::default(), cache: shape::Cache::default() }
    }

    pub fn number(&self) -> u64 {
        self.number
    }

    pub fn mirror(&self) -> &Mirror {
        &self.mirror
    }

    pub fn mirror_mut(&mut self) -> &mut Mirror {
        &mut self.mirror
    }

    /// Shapes only what has changed since the last call. The rest is the same `Arc` as then.
    pub fn outline(&mut self, frames: Frames<Arc<Line>>) -> Arc<Line> {
        self.cache.invalidate(self.mirror.take_changed(), &self.mirror);
        shape::outline(&self.mirror, self.number, frames, Some(&mut self.cache))
    }

    /// With a line for every element that is rendered.
    pub fn verbose_outline(&self, frames: Frames<Arc<Line>>) -> Arc<Line> {
        shape::outline(&self.mirror, self.number, frames, None)
    }
}
