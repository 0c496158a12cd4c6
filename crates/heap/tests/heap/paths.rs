use tabscope_heap::PathLimits;

use crate::builder::{Heap, id};
use tabscope_model::Reveal;

#[test]
fn the_page_s_own_path_comes_first_and_rings_and_handles_are_left_out() {
    let (mut heap, global) = Heap::with_global();
    let handles = heap.child(0, "element", "1", "synthetic", "(Global handles)", 0);
    let listeners = heap.child(global, "element", "1", "native", "blink::EventTargetData", 1);
    let vector = heap.child(listeners, "element", "1", "native", "blink::Vector<Listener>", 1);
    let on_resize = heap.closure(vector, "callback", "onResize", 12);
    let context = heap.child(on_resize, "internal", "context", "object", "system / Context", 1);
    let list = heap.child(context, "context", "list", "native", "<ul>", 1);
    heap.edge(handles, "internal", "1", list);
    let item = heap.child(list, "element", "1", "native", "<li>", 1);
    heap.edge(item, "element", "1", list);
    let mut far = global;
    for name in ["App", "Store", "Page", "View", "Panel"] {
        far = heap.object(far, "part", name, 1);
    }
    heap.edge(far, "property", "root", list);
    let logged = heap.child(handles, "internal", "2 / DevTools console", "object", "Logged", 1);
    heap.edge(logged, "property", "list", list);

    let snapshot = heap.load();
    let paths = |node, limits| snapshot.retaining_paths(snapshot.node(id(node).into()).unwrap(), limits);
    let all = paths(list, PathLimits::default());
    let steps: Vec<_> =
        all.steps.iter().map(|step| format!("{} {} {}", step.depth, step.node_name.reveal(), step.folded)).collect();
    assert_eq!(steps[..4], ["0 system / Context 0", "1 onResize 0", "2 global 2", "0 Panel 0"]);
    assert_eq!((steps.len(), all.steps[8].joins, all.is_cut, all.is_held_by_tooling), (9, true, false, false));
    let source = all.steps[1].source.as_ref().unwrap();
    assert_eq!((&*source.url.reveal(), source.line), ("app.js", 12));

    for (limits, count) in [
        (PathLimits { max_siblings: 1, ..Default::default() }, 3),
        (PathLimits { max_nodes: 2, ..Default::default() }, 2),
        (PathLimits { max_depth: 1, ..Default::default() }, 2),
    ] {
        let cut = paths(list, limits);
        assert_eq!((cut.steps.len(), cut.is_cut), (count, true));
    }
    assert!(paths(logged, PathLimits::default()).is_held_by_tooling);
}
