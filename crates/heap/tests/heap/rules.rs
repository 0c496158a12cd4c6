//! The rules by which DevTools arrives at its names and numbers.

use tabscope_heap::{
    Change, ContextInfo, EdgeOrder, EdgeQuery, Filter, NodeOrder, ObjectQuery, SizeRange, Snapshot, Watch, compare,
};
use tabscope_model::{Reveal, Untrusted};

use crate::builder::{Heap, id, info, read, varied};

fn classes(snapshot: &Snapshot, filter: Option<Filter>) -> Vec<String> {
    let classes = snapshot.aggregates(filter).unwrap().classes;
    let mut lines: Vec<_> =
        classes.iter().map(|class| format!("{} x{}", class.class_name.reveal(), class.count)).collect();
    lines.sort();
    lines
}

#[test]
fn weak_edges_and_weak_map_tables_retain_nothing() {
    let (mut heap, global) = Heap::with_global();
    let map = heap.object(global, "map", "WeakMap", 10);
    let table = heap.child(map, "internal", "table", "array", "", 0);
    let holder = heap.object(global, "holder", "Holder", 10);
    let inner = heap.object(holder, "inner", "Holder", 10);
    let key = heap.object(inner, "key", "Key", 10);
    let value = heap.node("object", "Value", 500);
    let pair = format!(
        "part of key (Key @{}) -> value (Value @{}) pair in WeakMap (table @{})",
        id(key),
        id(value),
        id(table)
    );
    heap.edge(table, "internal", &format!("2 / {pair}"), value);
    heap.edge(key, "internal", &format!("1 / {pair}"), value);
    heap.edge(table, "weak", "3", key);
    let garbage = heap.child(global, "weak", "ref", "object", "Garbage", 7);

    let snapshot = heap.load();
    assert_eq!([map, key, global].map(|node| info(&snapshot, node).retained_size), [10, 510, 550]);
    assert_eq!([key, value, garbage].map(|node| info(&snapshot, node).distance), [Some(4), Some(5), None]);
    assert_eq!(snapshot.summary().stats.total, 557);
    assert_eq!(snapshot.retainers(snapshot.node(id(key).into()).unwrap()).len(), 1);
}

#[test]
fn a_store_counts_towards_its_only_owner() {
    let (mut heap, global) = Heap::with_global();
    let [a, b] = ["a", "b"].map(|name| heap.object(global, name, "Array", 16));
    let own = heap.child(a, "internal", "elements", "array", "", 5_000_000_000);
    let shared = heap.child(a, "internal", "properties", "array", "", 40);
    heap.edge(b, "internal", "elements", shared);
    let snapshot = heap.load();
    assert_eq!([a, own, b, shared].map(|node| info(&snapshot, node).self_size), [5_000_000_016, 0, 16, 40]);
    assert_eq!(info(&snapshot, global).retained_size, 5_000_000_082);
}

#[test]
fn classes_come_from_tags_shapes_and_types() {
    let (mut heap, global) = Heap::with_global();
    let body = heap.child(global, "property", "body", "native", "<body id=\"x\">", 1);
    let list = heap.child(global, "property", "list", "native", "<ul class=\"x y\">", 1);
    heap.set_detachedness(body, 1);
    heap.set_detachedness(list, 2);
    heap.child(list, "element", "1", "native", "Text", 1);
    let style = heap.child(list, "element", "2", "native", "Style", 1);
    heap.edge(body, "element", "1", style);
    let objects = [&["x", "y"][..], &["x", "y"], &["y", "z,", "x"], &["x"]].map(|properties| {
        let object = heap.object(global, "o", "Object", 1);
        properties.iter().for_each(|name| heap.edge(object, "property", name, global));
        object
    });
    heap.closure(global, "f", "f", 1);
    let snapshot = heap.load();
    assert_eq!(
        classes(&snapshot, None),
        [
            "<body> x1",
            "Detached <ul> x1",
            "Detached Text x1",
            "Function x1",
            "Object x1",
            "Style x1",
            "global x1",
            "{x, y} x3"
        ]
    );
    assert_eq!(info(&snapshot, objects[2]).name, r#"{y, "z,", x}"#);
}

#[test]
fn filters_queries_duplicates_and_dead_variables() {
    let snapshot = read(varied().to_string().as_bytes()).unwrap();
    let watch = Watch::default();
    assert_eq!(classes(&snapshot, Some(Filter::RetainedByConsole)), ["Logged x1"]);
    assert_eq!(classes(&snapshot, Some(Filter::RetainedByDetachedDom)), ["Detached <ul> x1"]);
    assert_eq!(classes(&snapshot, Some(Filter::NoNativeContext)), ["Logged x1"]);
    assert_eq!(classes(&snapshot, Some(Filter::RetainedByContexts)).len(), 4);
    assert!(classes(&snapshot, Some(Filter::RetainedByEventHandlers)).contains(&"Function x1".to_owned()));
    assert!(snapshot.aggregates(Some(Filter::NativeContext(1))).unwrap_err().to_string().contains("not a native"));

    let names = |query: ObjectQuery| -> Vec<Untrusted> {
        snapshot
            .query(&query, &Default::default(), &watch)
            .unwrap()
            .into_iter()
            .map(|node| snapshot.describe(node).name)
            .collect()
    };
    let class = |name: &str| ObjectQuery { class_name: Some(name.into()), ..Default::default() };
    assert_eq!(names(class("^function$")), ["onResize"]);
    assert_eq!(names(class("(global h")), ["(Global handles)"]);
    assert_eq!(
        names(ObjectQuery { property_name: Some("LABEL".into()), ..Default::default() }),
        ["{label}", "{label}"]
    );
    let self_size = "70-0.1kB".parse().unwrap();
    assert_eq!(
        names(ObjectQuery { self_size, is_detached: Some(false), order: NodeOrder::Id, ..Default::default() }),
        ["system / NativeContext", "Logged"]
    );
    for bad in ["", "-", "big", "2MB-1MB", "1,5MB", "1-2-3"] {
        assert!(bad.parse::<SizeRange>().is_err(), "{bad}");
    }

    let groups = snapshot.duplicate_strings(&watch).unwrap();
    let copies = snapshot.describe_duplicates(&groups[0], 1);
    assert_eq!(
        (groups.len(), &*copies.value.reveal(), copies.count, copies.total_retained_size),
        (3, "é\"\nb", 2, 104)
    );

    let contexts = snapshot.wasteful_contexts(SizeRange::default(), None, &watch).unwrap();
    let ContextInfo { scope, context } = snapshot.describe_context(&contexts[0]);
    let dead: Vec<_> = context.dead_fields.iter().map(|field| (field.name.reveal(), field.retained_size)).collect();
    assert_eq!((dead, &*scope.script_name.reveal()), (vec![("unused".into(), 4000)], "app.js"));
    assert!(snapshot.wasteful_contexts("5KB".parse().unwrap(), None, &watch).unwrap().is_empty());

    let query = EdgeQuery { retained_size: "50-".parse().unwrap(), order: EdgeOrder::Name, ..Default::default() };
    let edges = snapshot.edges(snapshot.node(context.context_node_id.into()).unwrap(), &query);
    assert_eq!(edges.into_iter().map(|edge| snapshot.describe_edge(edge).name).collect::<Vec<_>>(), ["list", "unused"]);
}

#[test]
fn a_comparison_counts_by_id_and_class() {
    let (mut heap, global) = Heap::with_global();
    let element = heap.child(global, "property", "element", "native", "<p>", 50);
    let point = |heap: &mut Heap| {
        let point = heap.object(global, "point", "Object", 20);
        heap.edge(point, "property", "x", global);
        point
    };
    point(&mut heap);
    let base = heap.load();
    let added = point(&mut heap);
    heap.set_detachedness(element, 2);

    let diffs = compare(&base, &heap.load(), &Watch::default()).unwrap();
    let rows: Vec<_> = diffs.iter().map(|diff| (diff.class_name.reveal(), diff.totals.size_delta)).collect();
    assert_eq!(rows, [("Detached <p>".into(), 50), ("{x}".into(), 20), ("<p>".into(), -50)]);
    assert_eq!((diffs[1].objects[0].id, diffs[1].objects[0].change), (id(added), Change::Added));
}
