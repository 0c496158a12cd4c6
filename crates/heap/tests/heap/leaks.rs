use tabscope_heap::{Census, Watch};

use crate::builder::Heap;
use tabscope_model::Reveal;

/// Runs `repeat` four times on a heap with a global `Array`, and names what leaks.
fn leaks(mut repeat: impl FnMut(&mut Heap, usize, usize)) -> Vec<String> {
    let (mut heap, global) = Heap::with_global();
    let array = heap.object(global, "all", "Array", 16);
    let mut earlier = Vec::new();
    repeat(&mut heap, array, 0);
    for round in 1..=4 {
        earlier.push(Census::of(&heap.load()));
        repeat(&mut heap, array, round);
    }
    let leaks = heap.load().leaks(&earlier, &Watch::default()).unwrap();
    let describe = |leak: &tabscope_heap::Leak| {
        format!(
            "{} +{}, {} B",
            leak.classes[0].class_name.reveal(),
            leak.classes[0].count_per_repetition,
            leak.bytes_per_repetition
        )
    };
    leaks.iter().map(describe).collect()
}

fn push(heap: &mut Heap, array: usize) -> usize {
    heap.child(array, "element", "0", "object", "Entry", 100)
}

#[test]
fn what_grows_every_time_is_a_leak() {
    let entries = leaks(|heap, array, _| {
        let entry = push(heap, array);
        heap.child(entry, "property", "text", "string", "text", 20);
    });
    assert_eq!(entries, ["Entry +1, 120 B"]);

    let numbers = leaks(|heap, array, round| heap.set_size(array, [100, 200, 200, 500, 500][round]));
    assert_eq!(numbers, ["Array +0, 100 B"]);

    // The array refers to the first and the last link, so the search reaches the list from both ends.
    let mut links = Vec::new();
    let list = leaks(|heap, array, _| {
        let link = heap.node("object", "Link", 10);
        if let Some(&last) = links.last() {
            heap.edge(last, "property", "next", link);
            heap.edge(link, "property", "previous", last);
        }
        links.push(link);
        heap.cut_edges(array);
        heap.edge(array, "element", "0", links[0]);
        heap.edge(array, "element", "1", link);
    });
    assert_eq!(list, ["Link +1, 10 B"]);
}

#[test]
fn what_is_replaced_bounded_made_once_or_held_by_the_debugger_is_no_leak() {
    let replaced = leaks(|heap, array, _| {
        heap.cut_edges(array);
        push(heap, array);
    });
    let mut entries = Vec::new();
    let bounded = leaks(|heap, array, round| {
        entries.extend((0..if round == 0 { 6 } else { 1 }).map(|_| push(heap, array)));
        heap.cut_edges(array);
        entries[round..].iter().for_each(|&entry| heap.edge(array, "element", "0", entry));
    });
    let once = leaks(|heap, array, round| (0..if round == 2 { 50 } else { 0 }).for_each(|_| _ = push(heap, array)));
    let logged = leaks(|heap, _, _| {
        let handles = heap.child(0, "element", "1", "synthetic", "(Global handles)", 0);
        heap.child(handles, "internal", "1 / DevTools console", "object", "Logged", 100);
    });
    assert_eq!([replaced, bounded, once, logged].concat(), [""; 0]);
}
