//! The totals of a snapshot.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::Serialize;
use tabscope_model::Untrusted;

use super::realms::{self, Realm};
use crate::Snapshot;
use crate::graph::{Kind, Node};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub stats: Statistics,
    pub static_data: StaticData,
    pub native_context_sizes: NativeContextSizes,
    pub retained_by_context_summary: RetainedByContexts,
}

#[derive(Debug, Default, Serialize)]
pub struct Statistics {
    pub total: u64,
    pub native: NativeBytes,
    pub v8heap: HeapBytes,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NativeBytes {
    pub total: u64,
    pub typed_arrays: u64,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HeapBytes {
    pub total: u64,
    pub code: u64,
    pub js_arrays: u64,
    pub strings: u64,
    pub system: u64,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StaticData {
    pub node_count: usize,
    pub root_node_index: usize,
    pub total_size: u64,
    #[serde(rename = "maxJSObjectId")]
    pub max_js_object_id: u32,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NativeContextSizes {
    /// The largest share first.
    pub native_contexts: Vec<NativeContext>,
    pub shared_size: u64,
    pub no_attribution_size: u64,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NativeContext {
    pub node_id: u32,
    pub node_name: Untrusted,
    pub self_size: u64,
    pub retained_size: u64,
    pub attributed_size: u64,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RetainedByContexts {
    pub context_count: usize,
    pub retained_by_context_size: u64,
    pub retained_by_context_count: u64,
    pub not_retained_by_context_size: u64,
    pub not_retained_by_context_count: u64,
    pub total_size: u64,
}

impl Snapshot {
    pub fn summary(&self) -> Summary {
        let stats = self.statistics();
        // V8 gives odd ids to objects of the JavaScript heap, and even ones to native objects.
        let max_js_object_id = self.graph.ids.iter().copied().filter(|id| id % 2 == 1).max().unwrap_or(0);
        Summary {
            static_data: StaticData {
                node_count: self.graph.len(),
                root_node_index: Node::ROOT.at(),
                total_size: stats.total,
                max_js_object_id,
            },
            stats,
            native_context_sizes: self.native_context_sizes(),
            retained_by_context_summary: self.context_totals(),
        }
    }

    fn statistics(&self) -> Statistics {
        let graph = &self.graph;
        let mut native = NativeBytes { total: graph.extra_native_bytes, typed_arrays: 0 };
        let mut heap = HeapBytes::default();
        let mut retainer_counts = vec![0_u8; graph.len()];
        for &target in &graph.targets {
            retainer_counts[target as usize] = retainer_counts[target as usize].saturating_add(1);
        }
        for node in graph.nodes() {
            let size = self.self_size(node);
            match graph.kind(node) {
                Kind::Hidden => heap.system += size,
                Kind::Code => heap.code += size,
                kind if kind.is_string() => heap.strings += size,
                Kind::Native => {
                    native.total += size;
                    native.typed_arrays += if graph.raw_name(node) == "system / JSArrayBufferData" { size } else { 0 };
                }
                _ if graph.raw_name(node) == "Array" => {
                    let own_store = graph.field(node, "elements").filter(|store| retainer_counts[store.at()] == 1);
                    heap.js_arrays += size + own_store.map_or(0, |store| self.self_size(store));
                }
                _ => {}
            }
        }
        let total = self.retained_size(Node::ROOT) + graph.extra_native_bytes;
        heap.total = total - native.total;
        Statistics { total, native, v8heap: heap }
    }

    fn native_context_sizes(&self) -> NativeContextSizes {
        let graph = &self.graph;
        let mut sizes: FxHashMap<Realm, u64> = FxHashMap::default();
        for (node, realm) in graph.nodes().zip(realms::attribute(graph)) {
            *sizes.entry(realm).or_default() += self.self_size(node);
        }
        let size_of = |realm| sizes.get(&realm).copied().unwrap_or(0);
        let contexts = graph.nodes().filter(|&node| graph.is_native_context(node));
        let mut native_contexts: Vec<_> = contexts
            .map(|node| NativeContext {
                node_id: graph.id(node),
                node_name: self.title(node),
                self_size: self.self_size(node),
                retained_size: self.retained_size(node),
                attributed_size: size_of(Realm::of(node)),
            })
            .collect();
        native_contexts.sort_by_key(|context| Reverse(context.attributed_size));
        NativeContextSizes {
            native_contexts,
            shared_size: size_of(Realm::SHARED),
            no_attribution_size: size_of(Realm::NONE),
        }
    }

    fn context_totals(&self) -> RetainedByContexts {
        let retained = self.retained_by_contexts();
        let mut totals = RetainedByContexts::default();
        for node in self.graph.nodes().filter(|&node| self.self_size(node) > 0) {
            let (size, count) = if retained.contains(node.at()) {
                (&mut totals.retained_by_context_size, &mut totals.retained_by_context_count)
            } else {
                (&mut totals.not_retained_by_context_size, &mut totals.not_retained_by_context_count)
            };
            *size += self.self_size(node);
            *count += 1;
            totals.total_size += self.self_size(node);
            totals.context_count += usize::from(self.graph.is_context(node));
        }
        totals
    }
}
