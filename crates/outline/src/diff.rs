//! The difference between two outlines, at a cost that follows what they do not share.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use tabscope_model::{Untrusted, phrase};

use crate::line::{Key, Line};

#[derive(Clone)]
pub enum Difference {
    Added,
    Changed,
    /// With where it is now, such as `after "Tea"`.
    Moved(Untrusted),
    /// With how many descendants went too.
    Removed(usize),
}

struct Entry<'a> {
    line: &'a Arc<Line>,
    parent: Option<&'a Line>,
    previous: Option<&'a Line>,
    depth: usize,
}

/// The lines in reading order, without the descendants of those that `other` shares.
fn unshared<'a>(root: &'a Arc<Line>, other: &'a Arc<Line>) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    let mut left = vec![(Entry { line: root, parent: None, previous: None, depth: 0 }, Some(other))];
    while let Some((entry, other)) = left.pop() {
        let Entry { line, depth, .. } = entry;
        entries.push(entry);
        if other.is_some_and(|other| Arc::ptr_eq(line, other)) {
            continue;
        }
        let others: FxHashMap<_, _> = other.iter().flat_map(|it| &it.children).map(|it| (it.key, it)).collect();
        for (at, child) in line.children.iter().enumerate().rev() {
            let previous = at.checked_sub(1).map(|before| &*line.children[before]);
            let entry = Entry { line: child, parent: Some(line), previous, depth: depth + 1 };
            left.push((entry, others.get(&child.key).copied()));
        }
    }
    entries
}

/// A move of the focus alone is no difference, and neither is text that was drawn again the same. Removals come last.
pub fn differences(earlier: &Arc<Line>, now: &Arc<Line>) -> Vec<(Arc<Line>, Difference)> {
    let (before, after) = (unshared(earlier, now), unshared(now, earlier));
    let origins = origins(&before, &after);
    let moved = moves(&before, &after, &origins);
    let mut all = Vec::new();
    for (at, (entry, origin)) in after.iter().zip(&origins).enumerate() {
        let (line, was) = (entry.line, origin.map(|origin| before[origin.at].line));
        let difference = match was {
            Some(was) if was.key == line.key && !Arc::ptr_eq(was, line) && !reads_the_same(was, line) => {
                Some(Difference::Changed)
            }
            Some(was) if was.key == line.key => None,
            // Whoever holds the uid of a control needs its new one.
            Some(was) if !line.interactive && reads_the_same(was, line) => None,
            _ => Some(Difference::Added),
        };
        let difference = if moved.contains(&at) { Some(Difference::Moved(place_of(entry))) } else { difference };
        all.extend(difference.map(|difference| (line.clone(), difference)));
    }
    let kept: FxHashSet<_> = origins.iter().flatten().map(|origin| origin.at).collect();
    let mut at = 0;
    while let Some(entry) = before.get(at) {
        let gone_inside = (at + 1..before.len()).take_while(|it| before[*it].depth > entry.depth && !kept.contains(it));
        let inside = if kept.contains(&at) { 0 } else { gone_inside.count() };
        all.extend((!kept.contains(&at)).then(|| (entry.line.clone(), Difference::Removed(inside))));
        at += 1 + inside;
    }
    all
}

#[derive(Clone, Copy)]
struct Origin {
    at: usize,
    /// It is the same node, or the only one that read the same.
    is_certain: bool,
}

/// For each line of `after`, the line of `before` that is the same node or that it was drawn in place of.
fn origins(before: &[Entry], after: &[Entry]) -> Vec<Option<Origin>> {
    let mut places: FxHashMap<Key, usize> = before.iter().enumerate().map(|(at, it)| (it.line.key, at)).collect();
    let same = |entry: &Entry| places.remove(&entry.line.key).map(|at| Origin { at, is_certain: true });
    let mut origins: Vec<_> = after.iter().map(same).collect();
    let mut gone: HashMap<(&str, &str), (VecDeque<usize>, usize)> = HashMap::new();
    for (at, Entry { line, .. }) in before.iter().enumerate().filter(|(_, it)| places.contains_key(&it.line.key)) {
        let (twins, count) = gone.entry((line.role, &line.name)).or_default();
        twins.push_back(at);
        *count += 1;
    }
    for (Entry { line, .. }, origin) in after.iter().zip(&mut origins).filter(|(_, origin)| origin.is_none()) {
        let Some((twins, count)) = gone.get_mut(&(line.role, line.name.as_str())) else { continue };
        *origin = twins.pop_front().map(|at| Origin { at, is_certain: *count == 1 && !line.name.is_empty() });
    }
    origins
}

/// The places in `after` of the fewest lines whose moving explains the new order, without those that went along.
fn moves(before: &[Entry], after: &[Entry], origins: &[Option<Origin>]) -> FxHashSet<usize> {
    let known = origins.iter().enumerate().filter_map(|(at, origin)| Some((at, origin.filter(|it| it.is_certain)?.at)));
    let known: Vec<_> = known.collect();
    let in_order = longest_rising(&known.iter().map(|(_, was_at)| *was_at).collect::<Vec<_>>());
    let lasting = std::cell::LazyCell::new(|| {
        let lasts =
            |(at, was_at): &(usize, usize)| Some(after[*at].line.key).filter(|key| *key == before[*was_at].line.key);
        known.iter().filter_map(lasts).collect::<FxHashSet<_>>()
    });
    let (mut moved, mut carried) = (FxHashSet::default(), FxHashSet::default());
    for (&(at, was_at), is_in_order) in known.iter().zip(in_order) {
        let [parent, old_parent] =
            [&after[at], &before[was_at]].map(|it| it.parent.map(|it| it.key).unwrap_or_default());
        let has_new_parent = parent != old_parent && lasting.contains(&parent) && lasting.contains(&old_parent);
        if !is_in_order || has_new_parent {
            carried.insert(after[at].line.key);
            moved.extend((parent != old_parent || !carried.contains(&parent)).then_some(at));
        }
    }
    moved
}

/// Whether each number is in one of the longest subsequences that rise.
fn longest_rising(numbers: &[usize]) -> Vec<bool> {
    let (mut ends, mut links) = (Vec::<usize>::new(), Vec::with_capacity(numbers.len()));
    for (at, number) in numbers.iter().enumerate() {
        let length = ends.partition_point(|end| numbers[*end] < *number);
        links.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        ends.splice(length..ends.len().min(length + 1), [at]);
    }
    let mut members = vec![false; numbers.len()];
    std::iter::successors(ends.last().copied(), |at| links[*at]).for_each(|at| members[at] = true);
    members
}

fn place_of(entry: &Entry) -> Untrusted {
    match (entry.previous, entry.parent) {
        (Some(previous), _) => phrase!("after {}", previous.summary()),
        (None, Some(parent)) if parent.role != "RootWebArea" && !parent.name.is_empty() => {
            phrase!("to the start of {}", parent.label())
        }
        (None, Some(parent)) if parent.children.len() > 1 => phrase!("before {}", parent.children[1].summary()),
        (None, parent) => phrase!("into {}", parent.map_or("", |parent| parent.role)),
    }
}

fn reads_the_same(a: &Line, b: &Line) -> bool {
    let [states, others] = [a, b].map(|line| line.attributes.iter().filter(|(name, _)| !name.starts_with("focus")));
    a.role == b.role && a.name == b.name && states.eq(others)
}

#[cfg(test)]
mod tests {
    use tabscope_model::Reveal;

    use super::*;

    /// Each line is the node with that number.
    fn list(items: &[(u32, &str)]) -> Arc<Line> {
        let line = |&(node, name): &(u32, &str)| {
            Arc::new(Line { key: Key { node, ..Key::default() }, name: name.into(), ..Line::default() })
        };
        Arc::new(Line { role: "RootWebArea", children: items.iter().map(line).collect(), ..Line::default() })
    }

    fn told(earlier: &[(u32, &str)], now: &[(u32, &str)]) -> Vec<String> {
        let word = |(line, difference): (Arc<Line>, Difference)| match difference {
            Difference::Added => format!("+{}", line.name),
            Difference::Changed => format!("~{}", line.name),
            Difference::Moved(place) => format!("{} {}", line.name, place.reveal()),
            Difference::Removed(_) => format!("-{}", line.name),
        };
        differences(&list(earlier), &list(now)).into_iter().map(word).collect()
    }

    #[test]
    fn a_rotation_is_one_move() {
        assert_eq!(told(&[(1, "a"), (2, "b"), (3, "c")], &[(2, "b"), (3, "c"), (1, "a")]), ["a after c"]);
    }

    #[test]
    fn a_list_drawn_anew_in_another_order_has_moved() {
        assert_eq!(told(&[(1, "a"), (2, "b"), (3, "c")], &[(4, "c"), (5, "a"), (6, "b")]), ["c before a"]);
    }

    #[test]
    fn a_removal_moves_nothing() {
        assert_eq!(told(&[(1, "a"), (2, "x"), (3, "b"), (4, "x")], &[(5, "b"), (6, "x")]), ["-a", "-x"]);
    }
}
