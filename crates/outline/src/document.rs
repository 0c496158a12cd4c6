//! A document: its mirror, and its outline.

use std::sync::Arc;

use crate::element::Frames;
use crate::line::Line;
use crate::mirror::Mirror;
use crate::shape;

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
