//! The frames that the compositor drew, and those that it had to drop.

use std::collections::HashMap;

use super::tables::{Handler, Timeline};
use crate::args;
use crate::args::data;
use crate::event::parse;

/// Each timeline holds the id of a layer tree, of which a process has one for each tab or frame that it draws.
#[derive(Default)]
pub struct Frames {
    pub begun: Timeline<u64>,
    pub drawn: Timeline<u64>,
    /// Chrome counts a frame as dropped only while something scrolls or is animated.
    pub dropped: Timeline<u64>,
    /// The id of the frame that a tree shows, by process and tree.
    pub trees: HashMap<(u32, u64), String>,
}

pub fn handler(name: &str) -> Option<Handler<Frames>> {
    fn tree(args: &str) -> Option<u64> {
        parse::<args::LayerTree>(args).map(|tree| tree.layer_tree_id)
    }
    Some(match name {
        "BeginFrame" => |frames, _, e| tree(e.args).map(|tree| frames.begun.push(e, tree)),
        "DrawFrame" => |frames, _, e| match e.phase {
            'e' => None,
            _ => tree(e.args).map(|tree| frames.drawn.push(e, tree)),
        },
        "DroppedFrame" => |frames, _, e| tree(e.args).map(|tree| frames.dropped.push(e, tree)),
        "SetLayerTreeId" => |frames, _, event| {
            let tree: args::LayerTree = data(event)?;
            frames.trees.insert((event.thread.pid, tree.layer_tree_id), tree.frame);
            Some(())
        },
        _ => return None,
    })
}

impl Frames {
    pub(super) fn finish(&mut self) {
        self.begun.sort();
        self.drawn.sort();
        self.dropped.sort();
    }
}
