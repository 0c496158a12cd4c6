//! Counts and sizes per class.

use std::cmp::Reverse;

use super::secrets::title_of;
use serde::Serialize;
use tabscope_model::Untrusted;

use crate::graph::Node;
use crate::{Error, Filter, Result, Snapshot};

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Aggregate {
    /// The same under every filter, and whenever this file is loaded.
    pub id: u64,
    pub class_name: Untrusted,
    pub count: u64,
    pub self_size: u64,
    /// An instance that another instance keeps alive is counted once.
    pub retained_size: u64,
}

#[derive(Debug)]
pub struct Aggregates {
    pub object_count: u64,
    pub total_self_size: u64,
    /// The largest retained size first.
    pub classes: Vec<Aggregate>,
}

impl Snapshot {
    /// Objects without a size of their own are left out, as in DevTools.
    pub fn aggregates(&self, filter: Option<Filter>) -> Result<Aggregates> {
        let selection = self.select(filter)?;
        let mut classes = vec![Aggregate::default(); self.classes.list.len()];
        // The dominators of the current node, each with the class of which it is the outermost instance.
        let mut open: Vec<(Node, Option<u32>)> = Vec::new();
        let mut is_open = vec![false; classes.len()];
        for &node in &self.dominators.preorder {
            let dominator = self.dominators.immediate[node.at()];
            while let Some((_, closed)) = open.pop_if(|(above, _)| *above != dominator) {
                closed.into_iter().for_each(|class| is_open[class as usize] = false);
            }
            let class = self.classes.of(node);
            let mut opened = None;
            if self.self_size(node) > 0 && selection.contains(node) {
                classes[class].count += 1;
                classes[class].self_size += self.self_size(node);
                if !std::mem::replace(&mut is_open[class], true) {
                    classes[class].retained_size += self.retained_size(node);
                    opened = Some(class as u32);
                }
            }
            open.push((node, opened));
        }
        for (id, (aggregate, class)) in (1..).zip(classes.iter_mut().zip(&self.classes.list)) {
            aggregate.id = id;
            aggregate.class_name = title_of(&class.name);
        }
        classes.retain(|class| class.count > 0);
        classes.sort_by_key(|class| Reverse(class.retained_size));
        Ok(Aggregates {
            object_count: classes.iter().map(|class| class.count).sum(),
            total_self_size: classes.iter().map(|class| class.self_size).sum(),
            classes,
        })
    }

    /// The instances of a class, the largest retained size first.
    pub fn class_nodes(&self, id: u64, filter: Option<Filter>) -> Result<Vec<Node>> {
        if !(1..=self.classes.list.len() as u64).contains(&id) {
            return Err(Error::NoSuchClass(id));
        }
        let selection = self.select(filter)?;
        let instances = self.graph.nodes().filter(|&node| self.classes.of(node) as u64 == id - 1);
        let mut nodes: Vec<_> =
            instances.filter(|&node| self.self_size(node) > 0 && selection.contains(node)).collect();
        nodes.sort_unstable_by_key(|&node| (Reverse(self.retained_size(node)), node));
        Ok(nodes)
    }
}
