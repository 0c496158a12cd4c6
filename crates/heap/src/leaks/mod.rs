//! What grows with every repetition of some steps.
//!
//! An object's id stays the same from snapshot to snapshot, which tells in which repetition it was made. Each new
//! object hangs from an older one, its anchor: a cache, a list of listeners, a parent element. An anchor leaks if
//! it holds objects of one class from every repetition, and the anchor or that class was larger after each. The
//! first condition rules out what is only replaced, and the second a buffer that has reached its limit.

mod census;
mod holdings;
mod series;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub use census::Census;
use census::{SMALLEST_RISE, is_dom, large_slots};
use holdings::Cohort;
use serde::Serialize;
use series::Series;
use tabscope_model::Untrusted;

use crate::analysis::secrets::title_of;
use crate::graph::Node;
use crate::model::routes::Holder;
use crate::{PathStep, Result, Snapshot, Source, Watch};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Leak {
    /// The class that says most about the leak comes first.
    pub classes: Vec<Growth>,
    /// With all that the objects keep alive.
    pub bytes_per_repetition: u64,
    /// One of the objects, in the last snapshot.
    pub node_id: u32,
    pub node_name: Untrusted,
    /// From that object towards a root.
    pub path: Vec<PathStep>,
    /// The functions that were running when it was made, innermost first. Empty unless allocations were tracked.
    pub allocation_stack: Vec<Source>,
    /// Of the function, or of the object's constructor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub definition: Option<Source>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Growth {
    pub class_name: Untrusted,
    /// The least that any repetition added. 0 for a collection that grows without new objects.
    pub count_per_repetition: usize,
}

impl Snapshot {
    /// Tells where the objects of leaks that a later snapshot found were made, if that one has forgotten.
    pub fn add_allocation_stacks(&self, leaks: &mut [Leak]) {
        for leak in leaks.iter_mut().filter(|leak| leak.allocation_stack.is_empty()) {
            let node = self.graph.nodes().find(|node| self.graph.id(*node) == leak.node_id);
            leak.allocation_stack.extend(node.into_iter().flat_map(|node| self.allocation_stack(node)));
        }
    }

    /// The leaks, largest first. `earlier` has one census from before each repetition; this snapshot follows the last.
    pub fn leaks(&self, earlier: &[Census], watch: &Watch) -> Result<Vec<Leak>> {
        if earlier.is_empty() {
            return Ok(Vec::new());
        }
        let now = Census::of(self);
        let series = Series { snapshot: self, censuses: earlier.iter().chain([&now]).collect() };
        let mut leaks = Vec::new();
        let mut anchors = Vec::new();
        // A list that is reached from both ends has two anchors, and neither holds something from every repetition.
        let mut scattered: BTreeMap<usize, Cohort> = BTreeMap::new();
        for (anchor, holding) in series.holdings(watch)? {
            let anchor_grows = series.retained_sizes(anchor.node).is_sorted_by(|a, b| a < b);
            let bytes = holding.bytes_per_repetition();
            let (growing, rest): (Vec<_>, Vec<_>) = holding.cohorts.into_iter().partition(|(_, cohort)| {
                cohort.growth() > 0 && (anchor_grows || series.class_growth(cohort.example.0) > 0)
            });
            if growing.is_empty() {
                for (class, cohort) in rest {
                    scattered.entry(class).and_modify(|known| known.absorb(&cohort)).or_insert(cohort);
                }
            } else {
                anchors.push(anchor.node);
                leaks.extend(series.leak(growing.into_iter().map(|(_, cohort)| cohort).collect(), bytes));
            }
        }

        scattered.retain(|_, cohort| cohort.growth() > 0 && series.class_growth(cohort.example.0) > 0);
        for (class, cohort) in series.multiplying_elements() {
            scattered.entry(class).or_insert(cohort);
        }
        let reported: Vec<_> = leaks.iter().flat_map(|leak| &leak.classes).map(|growth| &growth.class_name).collect();
        scattered.retain(|&class, _| !reported.contains(&&title_of(&self.classes.list[class].name)));
        let bytes = scattered.values().map(|cohort| cohort.bytes).sum::<u64>() / series.repetitions() as u64;
        leaks.extend(series.leak(scattered.into_values().collect(), bytes));
        leaks.extend(series.swelling_collections(&anchors));
        leaks.extend(series.swelling_values(&anchors));
        leaks.sort_by_key(|leak| Reverse(leak.bytes_per_repetition));
        Ok(leaks)
    }
}

impl Series<'_> {
    fn leak(&self, mut cohorts: Vec<Cohort>, bytes_per_repetition: u64) -> Option<Leak> {
        let graph = &self.snapshot.graph;
        let prominence = |cohort: &Cohort| {
            let (node, place) = cohort.example;
            (!graph.is_detached(node), graph.kind(node).is_string() || graph.raw_name(node) == "Text", place)
        };
        let first = cohorts.iter().map(prominence).min()?;
        cohorts.sort_by_key(|cohort| (prominence(cohort) != first, Reverse(cohort.bytes)));
        let classes = cohorts.iter().map(|cohort| Growth {
            class_name: title_of(self.snapshot.classes.name_of(cohort.example.0)),
            count_per_repetition: cohort.growth(),
        });
        Some(self.describe(cohorts[0].example.0, classes.collect(), bytes_per_repetition))
    }

    fn describe(&self, node: Node, classes: Vec<Growth>, bytes_per_repetition: u64) -> Leak {
        let snapshot = self.snapshot;
        let hops = snapshot.fold(&snapshot.route(node).collect::<Vec<_>>());
        Leak {
            classes,
            bytes_per_repetition,
            node_id: snapshot.graph.id(node),
            node_name: snapshot.title(node),
            path: hops.iter().enumerate().map(|(depth, hop)| snapshot.path_step(hop, depth)).collect(),
            allocation_stack: snapshot.allocation_stack(node).collect(),
            definition: snapshot.definition(node),
        }
    }

    /// Nodes that were parsed from markup have no lasting id, so only their number shows that they pile up.
    fn multiplying_elements(&self) -> BTreeMap<usize, Cohort> {
        let snapshot = self.snapshot;
        let (graph, routes) = (&snapshot.graph, snapshot.routes());
        // The example of a class is a node whose attributes have become more common.
        let mut examples: BTreeMap<usize, (usize, Node, usize)> = BTreeMap::new();
        let held = routes.order.iter().take_while(|&&node| routes.holder(node) <= Holder::Browser);
        for (place, &node) in held.enumerate().filter(|&(_, &node)| is_dom(graph, node)) {
            let count = |index: usize| self.censuses[index].elements.get(graph.raw_name(node)).copied().unwrap_or(0);
            let rise = count(self.repetitions()).saturating_sub(count(0));
            let example = examples.entry(snapshot.classes.of(node)).or_insert((rise, node, place));
            if rise > example.0 {
                *example = (rise, node, place);
            }
        }
        let cohorts = examples.into_iter().map(|(class, (_, node, place))| {
            let counts = vec![self.class_growth(node); self.repetitions()];
            let bytes = snapshot.self_size(node).saturating_mul(counts.iter().sum::<usize>() as u64);
            (class, Cohort { counts, example: (node, place), bytes })
        });
        cohorts.filter(|(_, cohort)| cohort.growth() > 0).collect()
    }

    /// Collections that fill with numbers or with old objects. Their stores grow in leaps, so not every time.
    fn swelling_collections(&self, reported: &[Node]) -> Vec<Leak> {
        let graph = &self.snapshot.graph;
        let swelling = graph.nodes().filter_map(|node| {
            let sizes = self.censuses.iter().map(|census| census.collections.get(&graph.id(node)).copied());
            let sizes = sizes.collect::<Option<Vec<u64>>>()?;
            let leaps = sizes.windows(2).filter(|pair| pair[0] < pair[1]).count();
            let swells = sizes.is_sorted() && leaps >= self.repetitions().div_ceil(2).max(2);
            (swells && reported.binary_search(&node).is_err()).then(|| {
                let growth = Growth { class_name: title_of(graph.raw_name(node)), count_per_repetition: 0 };
                self.describe(node, vec![growth], (sizes[self.repetitions()] - sizes[0]) / self.repetitions() as u64)
            })
        });
        swelling.collect()
    }

    /// Strings, buffers and the like that an old object replaces with a larger one every time.
    fn swelling_values(&self, reported: &[Node]) -> Vec<Leak> {
        let snapshot = self.snapshot;
        let holders = snapshot.graph.nodes().filter(|node| reported.binary_search(node).is_err());
        let swelling = holders.flat_map(|node| large_slots(snapshot, node)).filter_map(|(slot, value)| {
            let sizes = self.censuses.iter().map(|census| census.slots.get(&slot).copied());
            let sizes = sizes.collect::<Option<Vec<u64>>>()?;
            let is_new = self.censuses[self.repetitions() - 1].retained_size(snapshot.graph.id(value)).is_none();
            let rises = || sizes.windows(2).map(|pair| pair[1].saturating_sub(pair[0]));
            let (least, greatest) = (rises().min()?, rises().max()?);
            // A value that merely varies may rise two or three times in a row, but hardly by the same amount.
            let swells = least >= SMALLEST_RISE && (self.repetitions() > 3 || greatest - least <= least / 8);
            (is_new && swells).then(|| (value, (sizes[self.repetitions()] - sizes[0]) / self.repetitions() as u64))
        });
        let leaks = swelling.collect::<BTreeMap<_, _>>().into_iter().map(|(value, bytes)| {
            let growth = Growth { class_name: title_of(snapshot.classes.name_of(value)), count_per_repetition: 0 };
            self.describe(value, vec![growth], bytes)
        });
        leaks.collect()
    }
}
