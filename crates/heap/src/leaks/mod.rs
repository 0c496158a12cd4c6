//! What grows with every repetition of some steps.
//!
//! An object's id stays the same from snapshot to snapshot, which tells in which repetition it was made. Each new
//! object hangs from an older one, its anchor: a cache, a list of listeners, a parent element. An anchor leaks if
//! it holds objects of one class from every repetition, and the anchor or that class was larger after each. The
//! first condition rules out what is only replaced, and the second a buffer that has reached its limit.

mod census;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub use census::Census;
use serde::Serialize;

use crate::analysis::paths::is_internal;
use crate::analysis::realms::maker;
use crate::graph::{Kind, Link, Node};
use crate::model::classes::class_name;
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
    pub node_name: String,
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
    pub class_name: String,
    /// The least that any repetition added. 0 for a collection that grows without new objects.
    pub count_per_repetition: usize,
}

/// The new objects of one class.
struct Cohort {
    /// How many each repetition made.
    counts: Vec<usize>,
    /// The one nearest the anchor, and its place in the search.
    example: (Node, usize),
    bytes: u64,
}

impl Cohort {
    fn growth(&self) -> usize {
        self.counts.iter().copied().min().unwrap_or(0)
    }
}

#[derive(Default)]
struct Holding {
    cohorts: BTreeMap<usize, Cohort>,
    /// Of all new objects, internal ones too.
    bytes: u64,
}

impl Snapshot {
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
            let anchor_grows = series.retained_sizes(anchor).is_sorted_by(|a, b| a < b);
            let (growing, rest): (Vec<_>, Vec<_>) = holding
                .cohorts
                .into_iter()
                .partition(|(_, cohort)| cohort.growth() > 0 && (anchor_grows || series.class_grows(cohort)));
            if growing.is_empty() {
                rest.into_iter().for_each(|(class, cohort)| merge(&mut scattered, class, cohort));
            } else {
                anchors.push(anchor);
                leaks.extend(series.leak(growing.into_iter().map(|(_, cohort)| cohort).collect(), holding.bytes));
            }
        }
        let is_reported = |class: usize| {
            leaks.iter().flat_map(|leak| &leak.classes).any(|known| known.class_name == self.classes.list[class].name)
        };
        scattered.retain(|&class, cohort| cohort.growth() > 0 && series.class_grows(cohort) && !is_reported(class));
        let bytes = scattered.values().map(|cohort| cohort.bytes).sum();
        leaks.extend(series.leak(scattered.into_values().collect(), bytes));
        leaks.extend(series.swelling_collections(&anchors));
        leaks.sort_by_key(|leak| Reverse(leak.bytes_per_repetition));
        Ok(leaks)
    }
}

fn merge(cohorts: &mut BTreeMap<usize, Cohort>, class: usize, more: Cohort) {
    if let Some(known) = cohorts.get_mut(&class) {
        known.counts.iter_mut().zip(more.counts).for_each(|(count, more)| *count += more);
        known.bytes += more.bytes;
    } else {
        cohorts.insert(class, more);
    }
}

struct Series<'a> {
    snapshot: &'a Snapshot,
    /// The last is of `snapshot`.
    censuses: Vec<&'a Census>,
}

impl Series<'_> {
    fn repetitions(&self) -> usize {
        self.censuses.len() - 1
    }

    /// The repetition that made an object, from 0, or `None` for one that was there before.
    fn birth(&self, node: Node) -> Option<usize> {
        let id = self.snapshot.graph.id(node);
        self.censuses.iter().position(|census| census.retained_size(id).is_some())?.checked_sub(1)
    }

    fn retained_sizes(&self, node: Node) -> impl Iterator<Item = u64> {
        let id = self.snapshot.graph.id(node);
        self.censuses.iter().map(move |census| census.retained_size(id).unwrap_or(0))
    }

    fn class_grows(&self, cohort: &Cohort) -> bool {
        let class = class_name(&self.snapshot.graph, cohort.example.0);
        self.censuses.iter().map(|census| census.count(&class)).is_sorted_by(|a, b| a < b)
    }

    /// The page's new objects, by anchor.
    fn holdings(&self, watch: &Watch) -> Result<BTreeMap<Node, Holding>> {
        let snapshot = self.snapshot;
        let (graph, routes) = (&snapshot.graph, snapshot.routes());
        let mut holdings: BTreeMap<Node, Holding> = BTreeMap::new();
        // `None` for what is not the page's.
        let mut anchors = vec![None; graph.len()];
        let held = routes.order.iter().take_while(|&&node| routes.holder(node) <= Holder::Browser);
        for (place, &node) in held.enumerate() {
            watch.check()?;
            let inherited = routes.arrival(node).map_or(Some(Node::ROOT), |edge| anchors[graph.source(edge).at()]);
            // A listener that an isolated world added hangs from the page's DOM, and still is not the page's.
            let Some(anchor) = inherited.filter(|_| !maker(graph, node).is_some_and(|at| routes.is_isolated(at)))
            else {
                continue;
            };
            let Some(birth) = self.birth(node) else {
                anchors[node.at()] = Some(if self.can_anchor(node) { node } else { anchor });
                continue;
            };
            anchors[node.at()] = Some(anchor);
            let holding = holdings.entry(anchor).or_default();
            holding.bytes += snapshot.self_size(node);
            if self.is_authored(node) {
                let cohort = holding.cohorts.entry(snapshot.classes.of(node)).or_insert_with(|| Cohort {
                    counts: vec![0; self.repetitions()],
                    example: (node, place),
                    bytes: 0,
                });
                cohort.counts[birth] += 1;
                cohort.bytes += snapshot.self_size(node);
            }
        }
        Ok(holdings)
    }

    /// A store is replaced as it grows, so its owner stands for it. Blink's owners tell timers from listeners.
    fn can_anchor(&self, node: Node) -> bool {
        let graph = &self.snapshot.graph;
        !is_internal(graph, node) || graph.kind(node) == Kind::Native && !graph.raw_name(node).contains(['<', '/'])
    }

    /// Whether the page's code made the object, rather than the browser for its own records.
    fn is_authored(&self, node: Node) -> bool {
        let graph = &self.snapshot.graph;
        match graph.kind(node) {
            _ if self.snapshot.self_size(node) == 0 || is_internal(graph, node) || graph.is_context(node) => false,
            Kind::Native => self.is_dom(node) || graph.child(node, Link::Property, "__proto__").is_some(),
            _ => true,
        }
    }

    fn is_dom(&self, node: Node) -> bool {
        let graph = &self.snapshot.graph;
        let name = graph.raw_name(node);
        graph.kind(node) == Kind::Native && (name.starts_with('<') || name == "Text")
    }

    fn leak(&self, mut cohorts: Vec<Cohort>, bytes: u64) -> Option<Leak> {
        let graph = &self.snapshot.graph;
        cohorts.sort_by_key(|cohort| {
            let (node, place) = cohort.example;
            (!(graph.is_detached(node) && self.is_dom(node)), graph.kind(node).is_string(), place)
        });
        let classes = cohorts.iter().map(|cohort| Growth {
            class_name: self.snapshot.classes.name_of(cohort.example.0).to_owned(),
            count_per_repetition: cohort.growth(),
        });
        Some(self.describe(cohorts.first()?.example.0, classes.collect(), bytes))
    }

    fn describe(&self, node: Node, classes: Vec<Growth>, bytes: u64) -> Leak {
        let snapshot = self.snapshot;
        let hops = snapshot.fold(&snapshot.route(node).collect::<Vec<_>>());
        Leak {
            classes,
            bytes_per_repetition: bytes / self.repetitions() as u64,
            node_id: snapshot.graph.id(node),
            node_name: snapshot.name(node).into_owned(),
            path: hops.iter().enumerate().map(|(depth, hop)| snapshot.path_step(hop, depth)).collect(),
            allocation_stack: snapshot.allocation_stack(node).collect(),
            definition: snapshot.definition(node),
        }
    }

    /// Collections that fill with numbers or with old objects. Their stores grow in leaps, so not every time.
    fn swelling_collections(&self, reported: &[Node]) -> Vec<Leak> {
        let snapshot = self.snapshot;
        let (graph, routes) = (&snapshot.graph, snapshot.routes());
        let collections = graph.nodes().filter(|&node| {
            self.censuses.iter().all(|census| census.collections.contains_key(&graph.id(node)))
                && routes.holder(node) <= Holder::Browser
                && reported.binary_search(&node).is_err()
                && !maker(graph, node).is_some_and(|at| routes.is_isolated(at))
        });
        let swelling = collections.filter_map(|node| {
            let sizes: Vec<u64> = self.censuses.iter().map(|census| census.collections[&graph.id(node)]).collect();
            let leaps = sizes.windows(2).filter(|pair| pair[0] < pair[1]).count();
            (sizes.is_sorted() && leaps >= self.repetitions().div_ceil(2).max(2)).then(|| {
                let growth = Growth { class_name: graph.raw_name(node).to_owned(), count_per_repetition: 0 };
                self.describe(node, vec![growth], sizes[sizes.len() - 1] - sizes[0])
            })
        });
        swelling.collect()
    }
}
