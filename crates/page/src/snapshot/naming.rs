//! Names for an element that outlast its uid.

use std::sync::Arc;

use serde::Deserialize;
use tabscope_model::{Untrusted, phrase};
use tabscope_outline::{Key, Line, NodeId};

use super::matching::matching;

const MAX_NAME_BYTES: usize = 100;

/// What `traitsOf` of `js/locators/selectors.js` gives.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Traits {
    /// The element, and then its nearest ancestors.
    nodes: Vec<NodeId>,
    selector: Untrusted,
    /// The selector goes by an id or the like, and not by a place.
    is_named: bool,
}

impl Traits {
    /// Its line, and what a tool takes in place of its uid. The most lasting name comes first. With `is_exact`, no
    /// control around it and no text within it stands for it.
    pub fn lasting_names(&self, root: &Arc<Line>, document: u64, is_exact: bool) -> (Option<Key>, Vec<Untrusted>) {
        let is_near = |line: &&Arc<Line>| line.key.document == document && self.nodes.contains(&line.element);
        let near: Vec<_> = root.descendants().map(|(line, _)| line).filter(is_near).collect();
        let of = |node: &NodeId| near.iter().filter(|line| line.element == *node).copied().collect::<Vec<_>>();
        let own = self.nodes.first().map(of).unwrap_or_default().into_iter().find(|it| !it.plain_name().is_empty());
        // A press on a text within a tab or an option means that control. One within a whole panel means the text.
        let control = self.nodes.iter().flat_map(of).find(|line| line.interactive);
        let is_small = |line: &&Arc<Line>| own.is_none() || line.descendants().nth(3).is_none();
        let line = if is_exact { own.filter(|line| !line.is_text()) } else { control.filter(is_small).or(own) };
        let line = line.filter(|line| line.plain_name().len() <= MAX_NAME_BYTES && line.role != "RootWebArea");
        let by_name = line.and_then(|line| {
            let alike = matching(root, line.role, line.plain_name());
            let place = alike.iter().position(|other| other.key == line.key)? + 1;
            let is_unique = alike.len() == 1;
            let name = if is_unique { line.label() } else { phrase!("{} nth={place}", line.label()) };
            Some((name, is_unique && !line.plain_name().is_empty() || !self.is_named))
        });
        let selector = phrase!("css={}", &self.selector);
        let names = match by_name {
            Some((name, true)) => vec![name, selector],
            Some((name, false)) => vec![selector, name],
            None => vec![selector],
        };
        (line.map(|line| line.key), names)
    }
}
