//! The elements that fit a description, as a caller is shown them.

use std::sync::Arc;

use tabscope_model::{Untrusted, phrase};
use tabscope_outline::Line;

use super::uids::{mark_seen, number};
use crate::snapshot::Node;
use crate::{Error, Page};

pub(super) const MAX_CANDIDATES: usize = 8;

/// The elements that fit a description.
pub struct Matches {
    /// The first few.
    pub nodes: Vec<Node>,
    /// For each, what tells it from the others besides its line.
    pub(super) hints: Vec<Untrusted>,
    pub(super) wanted: Untrusted,
}

pub(super) fn listed(page: &Page, lines: Vec<&Arc<Line>>, wanted: Untrusted) -> Matches {
    let nodes = number(page, lines.into_iter().take(MAX_CANDIDATES).map(|line| (line, 0)), false);
    mark_seen(page, &nodes);
    Matches { hints: vec![Untrusted::default(); nodes.len()], nodes, wanted }
}

pub(crate) fn no_single_match(page: &Page, Matches { nodes, hints, wanted }: Matches, several: bool) -> Error {
    let frames = page.frames();
    let describe = |(node, hint): (&Node, Untrusted)| {
        let own = if node.is_text() && node.plain_name().is_empty() {
            Untrusted::default()
        } else {
            phrase!(" {}", node.label())
        };
        let mark = if node.has_attribute("invisible") { " invisible" } else { "" };
        let row = node.row_label().map(|row| phrase!(" at {}", row)).unwrap_or_default();
        let frame = frames.iter().skip(1).find(|frame| frame.document == node.key.document);
        let frame = frame.map(|frame| phrase!(" in the frame {}", frame.url().clip(100))).unwrap_or_default();
        phrase!("uid={}{}{mark}{}{}{}", &node.uid, own, hint, row, frame)
    };
    Error::NoSingleMatch { wanted, several, candidates: nodes.iter().zip(hints).map(describe).collect() }
}
