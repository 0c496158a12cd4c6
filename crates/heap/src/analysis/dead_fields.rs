//! Captured variables that no living function can read. All closures made in one run of a function share one
//! context, so any one of them keeps every captured variable alive, also those that only the others used.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tabscope_model::Untrusted;

use crate::graph::{Graph, Kind, Link, Node, Scope};
use crate::model::sources::{script_of, script_url};
use crate::{Error, Result, SizeRange, Snapshot, Watch};

/// Deeper than any real nesting of scopes; it ends a ring of contexts in a damaged file.
const MAX_NESTING: usize = 1000;

/// A context with dead variables.
#[derive(Clone, Debug)]
pub struct WastefulContext {
    context: Node,
    scope_info: Node,
    scope: usize,
    /// The name and the value of each.
    dead: Vec<(u32, Node)>,
    dead_size: u64,
}

impl WastefulContext {
    pub fn dead_field_count(&self) -> usize {
        self.dead.len()
    }
}

#[derive(Debug, Serialize)]
pub struct ContextInfo {
    pub scope: ScopeFacts,
    pub context: ContextFacts,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ContextFacts {
    pub context_node_id: u32,
    pub retained_size: u64,
    pub dead_fields_retained_size_sum: u64,
    /// The largest first.
    pub dead_fields: Vec<DeadField>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ScopeFacts {
    pub scope_info_node_id: u32,
    pub script_node_id: u32,
    pub script_name: Untrusted,
    /// Offsets into the script.
    pub scope_start: u32,
    pub scope_end: u32,
    pub context_field_count: usize,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DeadField {
    pub name: Untrusted,
    pub value_node_id: u32,
    pub value_name: Untrusted,
    pub value_type: String,
    pub self_size: u64,
    pub retained_size: u64,
}

impl Snapshot {
    /// The contexts whose dead variables retain the most first.
    pub fn wasteful_contexts(
        &self,
        dead_size: SizeRange,
        scope_info_id: Option<u64>,
        watch: &Watch,
    ) -> Result<Vec<WastefulContext>> {
        let graph = &self.graph;
        if !graph.has_scopes {
            return Err(Error::NoScopes);
        }
        let wanted_scope = scope_info_id.map(|id| self.node(id)).transpose()?;
        let mut liveness = Liveness::new(graph);
        for node in graph.nodes().filter(|&node| self.distance(node).is_some()) {
            watch.check()?;
            liveness.visit(node);
        }
        let mut found = Vec::new();
        for (&context, &(scope_info, scope)) in &liveness.contexts {
            let is_global = graph.field(scope_info, "scope_type_name").is_some_and(|name| {
                // Any later script can read these.
                ["SCRIPT_SCOPE", "REPL_MODE_SCOPE"].contains(&graph.raw_name(name))
            });
            if is_global || wanted_scope.is_some_and(|wanted| wanted != scope_info) {
                continue;
            }
            let variables = graph.edges(context).filter(|&edge| graph.link(edge) == Link::Variable);
            let values: FxHashMap<u32, Node> =
                variables.map(|edge| (graph.labels[edge.at()], graph.target(edge))).collect();
            let slots = (0..).zip(&graph.scope_variables[graph.scopes[scope].variables.clone()]);
            let dead = slots.filter(|&(slot, _)| !liveness.read.contains(&(context, slot)));
            let mut dead: Vec<_> = dead.filter_map(|(_, &name)| Some((name, *values.get(&name)?))).collect();
            dead.sort_by_key(|&(_, value)| Reverse(self.retained_size(value)));
            let size = dead.iter().fold(0, |sum, &(_, value)| self.retained_size(value).saturating_add(sum));
            if !dead.is_empty() && dead_size.contains(size) {
                found.push(WastefulContext { context, scope_info, scope, dead, dead_size: size });
            }
        }
        found.sort_unstable_by_key(|found| (Reverse(found.dead_size), found.context));
        Ok(found)
    }

    pub fn describe_context(&self, found: &WastefulContext) -> ContextInfo {
        let graph = &self.graph;
        let scope = &graph.scopes[found.scope];
        let dead_fields = found.dead.iter().map(|&(name, value)| DeadField {
            name: graph.strings.get(name).into(),
            value_node_id: graph.id(value),
            value_name: self.title(value),
            value_type: graph.type_name(value).to_owned(),
            self_size: self.self_size(value),
            retained_size: self.retained_size(value),
        });
        let context = ContextFacts {
            context_node_id: graph.id(found.context),
            retained_size: self.retained_size(found.context),
            dead_fields_retained_size_sum: found.dead_size,
            dead_fields: dead_fields.collect(),
        };
        let scope = ScopeFacts {
            scope_info_node_id: graph.id(found.scope_info),
            script_node_id: graph.id(scope.script),
            script_name: script_url(graph, scope.script).into(),
            scope_start: graph.value_of(found.scope_info, "start_position").unwrap_or(0),
            scope_end: graph.value_of(found.scope_info, "end_position").unwrap_or(0),
            context_field_count: scope.variables.len(),
        };
        ContextInfo { scope, context }
    }
}

struct Liveness<'a> {
    graph: &'a Graph,
    /// By script and scope id.
    scopes: FxHashMap<(Node, i64), usize>,
    /// For a function's scope: the slots that it and the functions inside it read, by declaring scope.
    reads: FxHashMap<usize, FxHashMap<i64, FxHashSet<u32>>>,
    /// The contexts that living functions see, with their ScopeInfo and scope.
    contexts: FxHashMap<Node, (Node, usize)>,
    /// The slots of those contexts that can still be read.
    read: FxHashSet<(Node, u32)>,
}

impl<'a> Liveness<'a> {
    fn new(graph: &'a Graph) -> Self {
        let scopes = graph.scopes.iter().enumerate().map(|(index, scope)| ((scope.script, scope.id), index)).collect();
        Self { graph, scopes, reads: Default::default(), contexts: Default::default(), read: Default::default() }
    }

    /// Notes what `node` can read, if it is a function or a suspended generator.
    fn visit(&mut self, node: Node) -> Option<()> {
        let graph = self.graph;
        let function = match graph.kind(node) {
            Kind::Closure => node,
            // A generator that has finished continues at -1.
            Kind::Object if graph.value_of::<i64>(node, "continuation")? != -1 => graph.field(node, "function")?,
            _ => return None,
        };
        let script = script_of(graph, function)?;
        let scope = *self.scopes.get(&(script, graph.value_of(graph.field(function, "shared")?, "scope_id")?))?;
        // The top level of a script or module runs only once.
        if node == function && graph.scopes[scope].depth == 0 {
            return None;
        }
        let reads = self.reads.entry(scope).or_insert_with(|| reads_within(graph, &graph.scopes[scope..]));
        let chain = std::iter::successors(graph.field(node, "context"), |&context| graph.field(context, "previous"));
        for context in chain.take_while(|&context| graph.is_context(context)).take(MAX_NESTING) {
            let known = self.contexts.get(&context).copied().or_else(|| {
                let scope_info = graph.field(context, "scope_info")?;
                Some((scope_info, *self.scopes.get(&(script, graph.value_of(scope_info, "scope_id")?))?))
            });
            if let Some(known @ (_, declaring)) = known {
                self.contexts.insert(context, known);
                let slots = reads.get(&graph.scopes[declaring].id).into_iter().flatten();
                self.read.extend(slots.map(|&slot| (context, slot)));
            }
        }
        Some(())
    }
}

/// What the first of `scopes` and those nested in it read.
fn reads_within(graph: &Graph, scopes: &[Scope]) -> FxHashMap<i64, FxHashSet<u32>> {
    let outer = &scopes[0];
    let last = scopes[1..].iter().take_while(|inner| inner.depth > outer.depth).last().unwrap_or(outer);
    let mut reads: FxHashMap<i64, FxHashSet<u32>> = FxHashMap::default();
    for &(declaring, slot) in &graph.scope_uses[outer.uses.start..last.uses.end] {
        reads.entry(declaring).or_default().insert(slot);
    }
    reads
}
