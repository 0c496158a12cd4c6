//! Where the nodes of a snapshot are drawn.

use std::sync::Arc;

use serde::Serialize;
use serde_json::json;

use super::Node;
use crate::{Page, Result};

/// Which nodes get their box.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Wanted {
    All,
    /// Not those that something covers.
    Uncovered,
    /// Nor those outside the viewport.
    InView,
}

impl Page {
    /// For each node, its x, y, width and height in the main frame's viewport, in CSS pixels.
    pub async fn boxes(self: &Arc<Self>, nodes: &[&Node], wanted: Wanted) -> Result<Vec<Option<[f64; 4]>>> {
        let mut all = vec![None; nodes.len()];
        for frame in self.frames() {
            let places: Vec<_> = (0..nodes.len())
                .filter(|at| nodes[*at].key.document == frame.document && nodes[*at].key.node != 0)
                .collect();
            if places.is_empty() {
                continue;
            }
            let ids: Vec<_> = places.iter().map(|at| nodes[*at].key.node).collect();
            let mut boxes: Vec<Option<[f64; 4]>> = self.call_in(&frame, "boxesAt", json!([ids, wanted])).await?;
            if frame.parent.is_some() {
                self.element_from(&frame, "() => document").await?.to_main_frame(boxes.iter_mut().flatten()).await?;
            }
            places.into_iter().zip(boxes).for_each(|(at, found)| all[at] = found);
        }
        Ok(all)
    }
}
