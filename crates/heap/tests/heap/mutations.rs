//! A damaged file is refused or analysed; it never panics or hangs. `scripts/fuzz` makes a long run.

use serde_json::json;
use tabscope_heap::{Census, EdgeQuery, Filter, ObjectQuery, Snapshot, Watch, compare};

use crate::builder::{read, varied};

fn ask_everything(snapshot: &Snapshot, original: &Snapshot) {
    let watch = Watch::default();
    let summary = snapshot.summary();
    assert_eq!(snapshot.aggregates(None).unwrap().total_self_size, summary.retained_by_context_summary.total_size);
    for filter in [Filter::RetainedByDetachedDom, Filter::RetainedByConsole, Filter::RetainedByEventHandlers] {
        snapshot.class_nodes(1, Some(filter)).unwrap();
    }
    for node in snapshot.query(&ObjectQuery::default(), &Default::default(), &watch).unwrap() {
        let details = snapshot.details(node);
        assert!((details.node.self_size..=summary.stats.total).contains(&details.node.retained_size));
        snapshot.dominator_chain(node);
        snapshot.retaining_paths(node, Default::default());
        snapshot.edges(node, &EdgeQuery::default()).into_iter().for_each(|edge| _ = snapshot.describe_edge(edge));
        snapshot.retainers(node).into_iter().for_each(|edge| _ = snapshot.describe_retainer(edge));
    }
    for group in snapshot.duplicate_strings(&watch).unwrap() {
        snapshot.describe_duplicates(&group, 2);
    }
    for context in snapshot.wasteful_contexts(Default::default(), None, &watch).unwrap_or_default() {
        snapshot.describe_context(&context);
    }
    compare(original, snapshot, &watch).unwrap();
    snapshot.leaks(&[Census::of(original)], &watch).unwrap();
}

#[test]
fn no_mutation_of_a_file_causes_a_panic() {
    let rounds = std::env::var("TABSCOPE_FUZZ_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap());
    let whole = varied();
    let original = read(whole.to_string().as_bytes()).unwrap();
    let tables = ["nodes", "edges", "edges", "edges", "locations", "scopes", "scope_uses", "trace_function_infos"];
    let mut loaded = 0;
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut json = whole.clone();
        for _ in 0..random.usize(1..8) {
            let table = json[random.choice(tables).unwrap()].as_array_mut().unwrap();
            let cell = random.usize(..table.len());
            // Mostly a value from the same column, which rewires the graph and still loads.
            table[cell] = match random.u8(..12) {
                0 => json!(random.choice([-1, 0, 1, 255, u32::MAX.into(), 1 << 49, i64::MAX]).unwrap()),
                _ => table.get(cell % 6 + 6 * random.usize(..=table.len() / 6)).unwrap_or(&table[cell]).clone(),
            };
        }
        let mut bytes = json.to_string().into_bytes();
        if seed % 3 == 0 {
            let at = random.usize(..bytes.len());
            let end = bytes.len().min(at + random.usize(..4));
            bytes.splice(at..end, random.choice(*b"[]{},:\"\\-09 \xff"));
        }
        if let Ok(snapshot) = read(&bytes) {
            ask_everything(&snapshot, &original);
            loaded += 1;
        }
    }
    assert!(loaded > rounds / 5, "only {loaded} mutants reached the analysis");
}
