//! Which lines of a snapshot a call asks for.

use std::collections::HashSet;

use tabscope_page::snapshot::Node;
use tabscope_reply::{Search, Untrusted};

use crate::sections::node_line;

const MAX_GAPS: usize = 3;

#[derive(Clone, Copy)]
pub struct Filter<'a> {
    pub query: Option<&'a str>,
    /// How many lines before and after each match come with it.
    pub context: usize,
    pub interactive_only: bool,
}

impl Filter<'_> {
    pub fn takes(self, node: &Node, search: Option<&Search>) -> bool {
        let has_query = |search: &Search| search.matches(&node.name()) || search.matches(&node_line(node, usize::MAX));
        (node.interactive || !self.interactive_only) && search.is_none_or(has_query)
    }

    pub fn apply<'n>(self, nodes: &'n [Node], search: Option<&Search>) -> Vec<&'n Node> {
        let mut is_picked: Vec<_> = nodes.iter().map(|node| self.takes(node, search)).collect();
        if let Some(search) = search {
            pick_sentences(nodes, &mut is_picked, search);
            is_picked = widened(&is_picked, self.context);
            is_picked.iter_mut().zip(nodes).for_each(|(is_picked, node)| *is_picked &= self.takes(node, None));
        }
        // What is sought may be in a part that could not be read.
        let gaps = is_picked.iter_mut().zip(nodes).filter(|(_, node)| node.has_attribute("unavailable"));
        gaps.take(MAX_GAPS).for_each(|(is_picked, _)| *is_picked = true);
        tabscope_page::snapshot::with_ancestors(nodes, &is_picked, search.is_some() && !self.interactive_only)
    }

    /// Blank lines do not count as context.
    pub fn apply_to_text(self, mut lines: Vec<Untrusted>, search: Option<&Search>) -> Vec<Untrusted> {
        let Some(search) = search else { return lines };
        lines.retain(|line| !line.is_empty());
        let is_match: Vec<_> = lines.iter().map(|line| search.matches_without_markup(line)).collect();
        lines
            .into_iter()
            .zip(widened(&is_match, self.context))
            .filter_map(|(line, keep)| keep.then_some(line))
            .collect()
    }
}

/// For each node, whether its name, its value or the sentence that it is part of has the text.
pub fn name_matches(nodes: &[Node], search: Option<&Search>) -> Vec<bool> {
    let Some(search) = search else { return Vec::new() };
    let mut is_picked: Vec<_> =
        nodes.iter().map(|node| [node.name()].into_iter().chain(node.value()).any(|it| search.matches(&it))).collect();
    pick_sentences(nodes, &mut is_picked, search);
    is_picked
}

/// Picks the lines of each sentence that has the text only when it is read across them.
fn pick_sentences(nodes: &[Node], is_picked: &mut [bool], search: &Search) {
    let sentences = nodes.iter().flat_map(|node| node.sentences());
    let crossing = sentences
        .filter(|(run, sentence)| search.matches(sentence) && !run.iter().any(|line| search.matches(&line.name())));
    let keys: HashSet<_> = crossing.flat_map(|(run, _)| run).map(|line| line.key).collect();
    if !keys.is_empty() {
        is_picked.iter_mut().zip(nodes).for_each(|(is_picked, node)| *is_picked |= keys.contains(&node.key));
    }
}

/// True wherever a pick is at most `reach` places away.
fn widened(picks: &[bool], reach: usize) -> Vec<bool> {
    let (mut wide, mut filled) = (vec![false; picks.len()], 0);
    for at in (0..picks.len()).filter(|at| picks[*at]) {
        let end = at.saturating_add(reach).saturating_add(1).min(picks.len());
        wide[at.saturating_sub(reach).max(filled)..end].fill(true);
        filled = end;
    }
    wide
}
