//! Writes small snapshots. Object `n` has the id `2n + 1`, and object 0 is the root.

use std::io::Cursor;

use serde_json::{Value, json};
use tabscope_heap::{NodeInfo, Result, Snapshot, Watch};

const NODE_TYPES: [&str; 12] = [
    "hidden",
    "array",
    "string",
    "object",
    "code",
    "closure",
    "number",
    "native",
    "synthetic",
    "concatenated string",
    "sliced string",
    "object shape",
];
const EDGE_TYPES: [&str; 7] = ["context", "element", "property", "internal", "hidden", "shortcut", "weak"];

#[derive(Clone, Default)]
pub struct Heap {
    /// Type, name, size and detachedness.
    nodes: Vec<[u64; 4]>,
    edges: Vec<Vec<[u64; 3]>>,
    strings: Vec<String>,
    locations: Vec<u64>,
}

pub fn id(node: usize) -> u32 {
    node as u32 * 2 + 1
}

pub fn read(bytes: &[u8]) -> Result<Snapshot> {
    Snapshot::read(Cursor::new(bytes), &Watch::default())
}

pub fn info(snapshot: &Snapshot, node: usize) -> NodeInfo {
    snapshot.describe(snapshot.node(id(node).into()).unwrap())
}

impl Heap {
    pub fn new() -> Self {
        let mut heap = Self::default();
        heap.node("synthetic", "", 0);
        heap
    }

    /// With a global object, which is returned too.
    pub fn with_global() -> (Self, usize) {
        let mut heap = Self::new();
        let global = heap.child(0, "shortcut", "global", "object", "global", 10);
        (heap, global)
    }

    pub fn string(&mut self, text: &str) -> u64 {
        self.strings.iter().position(|known| known == text).unwrap_or_else(|| {
            self.strings.push(text.to_owned());
            self.strings.len() - 1
        }) as u64
    }

    pub fn node(&mut self, kind: &str, name: &str, size: u64) -> usize {
        let kind = NODE_TYPES.iter().position(|known| *known == kind).unwrap() as u64;
        let name = self.string(name);
        self.nodes.push([kind, name, size, 0]);
        self.edges.push(Vec::new());
        self.nodes.len() - 1
    }

    pub fn edge(&mut self, from: usize, kind: &str, name: &str, to: usize) {
        let label = if ["element", "hidden"].contains(&kind) { name.parse().unwrap() } else { self.string(name) };
        let kind = EDGE_TYPES.iter().position(|known| *known == kind).unwrap() as u64;
        self.edges[from].push([kind, label, to as u64 * 6]);
    }

    pub fn child(&mut self, from: usize, link: &str, label: &str, kind: &str, name: &str, size: u64) -> usize {
        let node = self.node(kind, name, size);
        self.edge(from, link, label, node);
        node
    }

    pub fn object(&mut self, from: usize, property: &str, class: &str, size: u64) -> usize {
        self.child(from, "property", property, "object", class, size)
    }

    /// A function written in `app.js`, at a line counted from 1.
    pub fn closure(&mut self, from: usize, property: &str, name: &str, line: u64) -> usize {
        let closure = self.child(from, "property", property, "closure", name, 32);
        let shared = self.child(closure, "internal", "shared", "code", name, 0);
        let script = self.child(shared, "internal", "script", "code", "system / Script", 0);
        self.child(script, "internal", "name", "string", "app.js", 0);
        self.locations.extend([closure as u64 * 6, 7, line - 1, 0]);
        closure
    }

    /// One of V8's numeric fields.
    pub fn number(&mut self, from: usize, field: &str, value: i64) {
        let number = self.child(from, "internal", field, "number", "int", 0);
        self.child(number, "internal", "value", "string", &value.to_string(), 0);
    }

    pub fn set_detachedness(&mut self, node: usize, state: u64) {
        self.nodes[node][3] = state;
    }

    pub fn set_size(&mut self, node: usize, size: u64) {
        self.nodes[node][2] = size;
    }

    pub fn cut_edges(&mut self, node: usize) {
        self.edges[node].clear();
    }

    pub fn json(&self) -> Value {
        let nodes = self.nodes.iter().zip(&self.edges).enumerate().flat_map(|(index, (node, edges))| {
            [node[0], node[1], id(index).into(), node[2], edges.len() as u64, node[3]]
        });
        json!({
            "snapshot": {
                "meta": {
                    "node_fields": ["type", "name", "id", "self_size", "edge_count", "detachedness"],
                    "node_types": [NODE_TYPES, "string", "number", "number", "number", "number"],
                    "edge_fields": ["type", "name_or_index", "to_node"],
                    "edge_types": [EDGE_TYPES, "string_or_number", "node"],
                    "location_fields": ["object_index", "script_id", "line", "column"],
                },
                "node_count": self.nodes.len(),
                "edge_count": self.edges.iter().map(Vec::len).sum::<usize>(),
            },
            "nodes": nodes.collect::<Vec<_>>(),
            "edges": self.edges.concat().concat(),
            "locations": self.locations,
            "strings": self.strings,
        })
    }

    pub fn load(&self) -> Snapshot {
        read(self.json().to_string().as_bytes()).unwrap()
    }
}

/// A little of everything, with scopes and allocation stacks. `unused` is captured, and no living function reads it.
pub fn varied() -> Value {
    let (mut heap, global) = Heap::with_global();
    let handles = heap.child(0, "element", "1", "synthetic", "(Global handles)", 0);
    let realm = heap.child(handles, "internal", "1", "native", "system / NativeContext", 100);
    heap.edge(realm, "internal", "global_proxy_object", global);
    heap.child(handles, "internal", "2 / DevTools console", "object", "Logged", 70);

    let listener = heap.child(global, "element", "1", "native", "V8EventListener", 40);
    let closure = heap.closure(global, "onResize", "onResize", 12);
    let (shared, script) = (closure + 1, closure + 2);
    heap.edge(listener, "element", "1", closure);
    heap.number(shared, "scope_id", 20);
    let context = heap.child(closure, "internal", "context", "object", "system / Context", 24);
    let scope_info = heap.child(context, "internal", "scope_info", "code", "system / ScopeInfo", 8);
    heap.number(scope_info, "scope_id", 10);
    heap.child(context, "context", "unused", "object", "Array", 4000);
    let list = heap.child(context, "context", "list", "native", "<ul class=\"a\">", 100);
    heap.set_detachedness(list, 2);
    for _ in 0..2 {
        let point = heap.object(global, "point", "Object", 20);
        let text = heap.child(point, "property", "label", "concatenated string", "(concatenated string)", 20);
        heap.child(text, "internal", "first", "string", "é\"\n", 16);
        heap.child(text, "internal", "second", "string", "b", 16);
    }

    let variables = ["unused", "list"].map(|name| heap.string(name));
    let (function, url) = (heap.string("build"), heap.string("app.js"));
    let mut json = heap.json();
    let meta = &mut json["snapshot"]["meta"];
    meta["scope_fields"] =
        json!(["script_node_index", "scope_id", "depth", "scope_context_vars_count", "scope_uses_count"]);
    meta["scope_context_var_fields"] = json!(["name"]);
    meta["scope_use_fields"] = json!(["declaring_scope_id", "slot_index"]);
    meta["trace_function_info_fields"] = json!(["function_id", "name", "script_name", "script_id", "line", "column"]);
    meta["trace_node_fields"] = json!(["id", "function_info_index", "count", "size", "children"]);
    json["snapshot"]["trace_function_count"] = json!(1);
    let at = script * 6;
    json["scopes"] = json!([at, -2, 0, 0, 0, at, 10, 1, 2, 0, at, 20, 2, 0, 1, at, 30, 2, 0, 1]);
    json["scope_context_vars"] = json!(variables);
    json["scope_uses"] = json!([10, 1, 10, 0]);
    json["trace_function_infos"] = json!([1, function, url, 7, 3, 1]);
    json["trace_tree"] = json!([1, 0, 0, 0, [2, 0, 1, 8, []]]);
    json
}
