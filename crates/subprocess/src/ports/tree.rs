//! Walking a tree of processes.

use std::collections::HashSet;

/// `root` and its descendants, parents first. Ids are used again, so a table of parents may hold a circle.
pub fn descendants(root: u32, children: impl Fn(u32) -> Vec<u32>) -> Vec<u32> {
    let (mut found, mut seen) = (vec![root], HashSet::from([root]));
    let mut next = 0;
    while let Some(&pid) = found.get(next) {
        found.extend(children(pid).into_iter().filter(|child| seen.insert(*child)));
        next += 1;
    }
    found
}

/// As `descendants`, from pairs of a process and its parent.
pub fn descendants_by_parents(root: u32, parents: &[(u32, u32)]) -> Vec<u32> {
    descendants(root, |pid| parents.iter().filter(|(_, parent)| *parent == pid).map(|(child, _)| *child).collect())
}
