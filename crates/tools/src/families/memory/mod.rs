//! Heap snapshots: taking them, asking about them, and finding leaks with a series of them.

mod capture;
mod classes;
mod findings;
mod leaks;
mod loading;
mod objects;
mod paths;
mod series;
mod sources;
mod table;
mod tool_names;

use tool_names::{COMPARE, DETAILS, QUERY, RETAINING_PATHS, SUMMARY, TAKE};

use crate::prelude::*;

const CLASS_NODES: &str = "get_heapsnapshot_class_nodes";

/// In seconds. Chrome needs minutes to write a snapshot of some gigabytes.
const DEADLINE: u64 = 600;

static MEMORY_DEBUGGING: Flag =
    Flag::new("memoryDebugging", "Tools", FlagKind::OFF, "Offer the tools that analyse heap snapshots and find leaks")
        .alias("experimentalMemory");

pub static FLAGS: &[&Flag] = &[&MEMORY_DEBUGGING];

pub fn tools() -> Vec<Tool> {
    let take =
        Tool::on_page(TAKE, &MEMORY, "Save a snapshot of the page's JavaScript heap.", capture::take).writes_files();
    let leaks = "Repeat steps that should leave the page as it was, such as opening and closing a view, and report what \
        grows every time, with its retaining path and source position.";
    let close = "Free the memory of a loaded heap snapshot. The file stays.";
    let changing = [Tool::on_page("find_memory_leaks", &MEMORY, leaks, leaks::find).access(Access::Recover)];
    let reading = [
        Tool::new("close_heapsnapshot", &MEMORY, close, loading::close),
        Tool::new(SUMMARY, &MEMORY, "Give a heap snapshot's totals, by kind and by native context.", classes::summary),
        Tool::new(DETAILS, &MEMORY, "List a heap snapshot's classes, by retained size.", classes::details),
        Tool::new(CLASS_NODES, &MEMORY, "List the instances of a class in a heap snapshot.", classes::instances),
        Tool::new(COMPARE, &MEMORY, "List what was made and freed between two heap snapshots.", classes::compare),
        Tool::new(QUERY, &MEMORY, "Find objects in a heap snapshot by name, property, type or size.", objects::query),
        Tool::new(
            "get_heapsnapshot_object_details",
            &MEMORY,
            "Show one heap object: sizes, distance from the root, source position.",
            objects::details,
        ),
        Tool::new("get_heapsnapshot_edges", &MEMORY, "List what a heap object refers to.", objects::edges),
        Tool::new("get_heapsnapshot_retainers", &MEMORY, "List what refers to a heap object.", objects::retainers),
        Tool::new(
            "get_heapsnapshot_dominators",
            &MEMORY,
            "List the objects that every path to a heap object passes through.",
            objects::dominators,
        ),
        Tool::new(
            RETAINING_PATHS,
            &MEMORY,
            "Show why a heap object is alive: its paths to a root, the most useful first.",
            paths::retaining_paths,
        ),
        Tool::new(
            "get_heapsnapshot_duplicate_strings",
            &MEMORY,
            "List the strings that a heap snapshot holds more than once.",
            findings::duplicate_strings,
        ),
        Tool::new(
            "analyze_heapsnapshot_contexts",
            &MEMORY,
            "List variables that closures keep alive although none of them can read them any more.",
            findings::contexts,
        ),
    ];
    let analysing = changing.into_iter().chain(reading.map(Tool::read_only)).map(|tool| tool.needs(&MEMORY_DEBUGGING));
    [take].into_iter().chain(analysing).map(|tool| tool.deadline(DEADLINE)).collect()
}
