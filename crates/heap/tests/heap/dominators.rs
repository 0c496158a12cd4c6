use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};
use tabscope_model::Reveal;

use crate::builder::{Heap, id, info};

#[test]
fn dominators_and_retained_sizes_agree_with_petgraph() {
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        let count = random.usize(2..120);
        let mut heap = Heap::new();
        let mut oracle = DiGraph::<u64, ()>::new();
        oracle.add_node(0);
        // From long chains to bushes, and from trees to dense graphs.
        let reach = random.usize(1..=count);
        let mut edges = vec![(0, 1, true)];
        for node in 1..count {
            let size = random.u64(1..1000);
            heap.node(if node == 1 { "synthetic" } else { "object" }, "A", size);
            oracle.add_node(size);
            if node > 1 {
                edges.push((random.usize(node.saturating_sub(reach).max(1)..node), node, true));
            }
        }
        for _ in 0..random.usize(0..=count * [1, 1, 4][seed as usize % 3]) / (1 + seed as usize % 4) {
            edges.push((random.usize(1..count), random.usize(0..count), random.u8(0..4) > 0));
        }
        random.shuffle(&mut edges);
        for (from, to, is_strong) in edges {
            heap.edge(from, if is_strong { "property" } else { "weak" }, "p", to);
            if is_strong {
                oracle.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
            }
        }

        let snapshot = heap.load();
        let expected = simple_fast(&oracle, NodeIndex::new(0));
        let mut retained = vec![0; count];
        for node in oracle.node_indices() {
            let chain: Vec<usize> = expected.dominators(node).unwrap().map(NodeIndex::index).collect();
            chain.iter().for_each(|&above| retained[above] += oracle[node]);
            let found = snapshot.dominator_chain(snapshot.node(id(node.index()).into()).unwrap());
            let found: Vec<u32> = found.into_iter().map(|above| snapshot.describe(above).id).collect();
            assert_eq!(found, chain.into_iter().map(id).collect::<Vec<_>>(), "seed {seed}");
        }
        assert_eq!((0..count).map(|node| info(&snapshot, node).retained_size).collect::<Vec<_>>(), retained);
        let class = snapshot.aggregates(None).unwrap().classes.into_iter().find(|class| class.class_name == "A");
        assert_eq!(
            class.map_or(0, |class| class.retained_size),
            retained[1] - oracle[NodeIndex::new(1)],
            "seed {seed}"
        );
    }
}

#[test]
fn a_long_list_that_an_array_also_holds_needs_no_recursion_or_quadratic_time() {
    let (mut heap, global) = Heap::with_global();
    let mut links = vec![heap.object(global, "head", "Link", 1)];
    for index in 0..50_000 {
        links.push(heap.object(links[index], "next", "Link", 1));
    }
    let last = links[50_000];
    let array = heap.object(last, "all", "Array", 1);
    let items: Vec<_> = (0..50_000).map(|_| heap.child(array, "element", "0", "object", "Item", 1)).collect();
    items.iter().for_each(|&item| heap.edge(global, "element", "0", item));
    let snapshot = heap.load();
    assert_eq!(info(&snapshot, links[0]).retained_size, 50_002);

    let paths = snapshot.retaining_paths(snapshot.node(id(last).into()).unwrap(), Default::default());
    let steps: Vec<_> = paths.steps.iter().map(|step| (step.node_name.reveal(), step.folded)).collect();
    assert_eq!(steps, [("Link".into(), 0), ("global".into(), 49_999)]);
}
