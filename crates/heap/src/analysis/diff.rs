//! What was made and what was freed between two snapshots of one heap.

use std::cmp::Reverse;

use super::secrets::title_of;
use rustc_hash::FxHashMap;
use serde::Serialize;
use tabscope_model::Untrusted;

use crate::graph::Node;
use crate::model::classes::{Class, Classes};
use crate::{Result, Snapshot, Watch};

#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DiffTotals {
    pub added_count: u64,
    pub removed_count: u64,
    pub count_delta: i64,
    pub added_size: u64,
    pub removed_size: u64,
    pub size_delta: i64,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ClassDiff {
    pub index: usize,
    pub class_name: Untrusted,
    #[serde(flatten)]
    pub totals: DiffTotals,
    /// The largest first.
    #[serde(skip)]
    pub objects: Vec<ChangedObject>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ChangedObject {
    pub id: u32,
    pub self_size: u64,
    pub change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Change {
    Added,
    Deleted,
}

impl DiffTotals {
    pub fn of<'a>(objects: impl IntoIterator<Item = &'a ChangedObject>) -> Self {
        let mut totals = Self::default();
        for object in objects {
            let (count, size) = match object.change {
                Change::Added => (&mut totals.added_count, &mut totals.added_size),
                Change::Deleted => (&mut totals.removed_count, &mut totals.removed_size),
            };
            *count += 1;
            *size += object.self_size;
        }
        totals.count_delta = totals.added_count as i64 - totals.removed_count as i64;
        totals.size_delta = totals.added_size as i64 - totals.removed_size as i64;
        totals
    }
}

/// The classes that changed, the one that grew most first. An object that changed class, as an element does when it
/// is detached, leaves one and joins the other.
pub fn compare(base: &Snapshot, current: &Snapshot, watch: &Watch) -> Result<Vec<ClassDiff>> {
    let base_classes = current.classes.assign_alike(&base.graph, watch)?;
    let mut numbers: FxHashMap<&Class, u32> = FxHashMap::default();
    let mut diffs = Vec::new();
    let [after, before] = [(current, &current.classes), (base, &base_classes)].map(|(snapshot, classes)| {
        let numbers = classes.list.iter().map(|class| {
            *numbers.entry(class).or_insert_with(|| {
                let class_name = title_of(&class.name);
                diffs.push(ClassDiff { index: 0, class_name, totals: DiffTotals::default(), objects: Vec::new() });
                diffs.len() as u32 - 1
            })
        });
        members(snapshot, classes, &numbers.collect::<Vec<_>>())
    });
    for (change, snapshot, these, others) in
        [(Change::Added, current, &after, &before), (Change::Deleted, base, &before, &after)]
    {
        watch.check()?;
        let mut others = others.iter().map(|&(key, _)| key).peekable();
        for &(key @ (id, class), node) in these {
            while others.next_if(|&other| other < key).is_some() {}
            if others.peek() != Some(&key) {
                diffs[class as usize].objects.push(ChangedObject { id, self_size: snapshot.self_size(node), change });
            }
        }
    }
    diffs.retain(|diff| !diff.objects.is_empty());
    for diff in &mut diffs {
        diff.totals = DiffTotals::of(&diff.objects);
        diff.objects.sort_by_key(|object| Reverse(object.self_size));
    }
    diffs.sort_by_key(|diff| Reverse(diff.totals.size_delta));
    diffs.iter_mut().enumerate().for_each(|(index, diff)| diff.index = index);
    Ok(diffs)
}

/// Each object that has a size, in the order of its id and its class's number.
fn members(snapshot: &Snapshot, classes: &Classes, numbers: &[u32]) -> Vec<((u32, u32), Node)> {
    let sized = snapshot.graph.nodes().filter(|&node| snapshot.self_size(node) > 0);
    let mut members: Vec<_> = sized.map(|node| ((snapshot.graph.id(node), numbers[classes.of(node)]), node)).collect();
    members.sort_unstable();
    members
}
