//! Where in a script an object comes from.

use serde::Serialize;
use tabscope_model::{Reveal, Untrusted, is_our_script, phrase};

use super::Snapshot;
use crate::graph::{Graph, Kind, Node};

/// V8 records at most 64 frames; the bound also ends a ring in a damaged file.
const MAX_FRAMES: usize = 128;

/// A position in a script as it ran, before any source map. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    pub function: Untrusted,
    pub url: Untrusted,
    pub line: u32,
    pub column: u32,
}

impl Source {
    /// `url:line:column`
    pub fn place(&self) -> Untrusted {
        let Self { line, column, .. } = self;
        phrase!("{}:{line}:{column}", self.url.or("<anonymous>"))
    }

    /// Whether it is in a script that the page loaded, not in one that was evaluated or is tabscope's.
    pub fn is_in_page_script(&self) -> bool {
        !self.url.is_empty() && !is_our_script(&self.url.reveal())
    }
}

pub fn script_of(graph: &Graph, closure: Node) -> Option<Node> {
    let shared = graph.field(closure, "shared")?;
    graph.field(shared, "script").or_else(|| graph.field(shared, "script_or_debug_info"))
}

pub fn script_url(graph: &Graph, script: Node) -> &str {
    graph.field(script, "name").map_or("", |name| graph.raw_name(name))
}

impl Snapshot {
    fn script(&self, script_id: u32) -> Option<Node> {
        let graph = &self.graph;
        let scripts = self.scripts.get_or_init(|| {
            let closures = graph.locations.iter().filter(|at| graph.kind(Node(at.node)) == Kind::Closure);
            closures.filter_map(|at| Some((at.script_id, script_of(graph, Node(at.node))?))).collect()
        });
        scripts.get(&script_id).copied()
    }

    /// Where a function, or the constructor of an object, is written.
    pub(crate) fn definition(&self, node: Node) -> Option<Source> {
        let at = self.graph.location(node)?;
        Some(Source {
            function: self.graph.raw_name(node).into(),
            url: script_url(&self.graph, self.script(at.script_id)?).into(),
            line: at.line.checked_add(1)?,
            column: at.column.checked_add(1)?,
        })
    }

    /// The functions that were running when an object was made, innermost first, if allocations were tracked.
    pub(crate) fn allocation_stack(&self, node: Node) -> impl Iterator<Item = Source> {
        let graph = &self.graph;
        let innermost = graph.trace_ids.get(node.at()).and_then(|id| graph.trace_frames.get(id));
        let frames = std::iter::successors(innermost, |frame| graph.trace_frames.get(&frame.caller?));
        let functions = frames.take(MAX_FRAMES).map(|frame| &graph.traced_functions[frame.function as usize]);
        functions.filter(|function| function.line > 0).map(|function| Source {
            function: graph.strings.get(function.name).into(),
            url: graph.strings.get(function.script_name).into(),
            line: function.line,
            column: function.column,
        })
    }
}
