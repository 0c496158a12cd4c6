//! From the file to a [`Graph`] in which every index is in range.

mod header;
mod scanner;
mod tables;

use std::io::{Read, Seek};

use header::Header;
pub(crate) use scanner::READ_PERCENT;
use scanner::Scanner;

use crate::error::damaged;
use crate::graph::Graph;
use crate::{Error, Result, Watch};

const MAX_HEADER_BYTES: usize = 1 << 20;
/// Above any real heap, and far enough below `u64::MAX` that sums of sizes need no checks.
const MAX_HEAP_BYTES: u64 = 1 << 50;

pub(crate) fn read(mut input: impl Read + Seek, watch: &Watch) -> Result<Graph> {
    let length = input.seek(std::io::SeekFrom::End(0))?;
    if length == 0 {
        return Err(Error::Foreign("it is empty".into()));
    }
    let mut header = None;
    // A program that sorts keys puts the tables before the header that describes them; that takes a second pass.
    loop {
        input.rewind()?;
        if let Some(graph) = pass(&mut Scanner::new(&mut input, length, watch), length, &mut header)? {
            return check(graph);
        }
    }
}

/// Reads every table, or gives `None` on finding the header after some of them.
fn pass(scanner: &mut Scanner<impl Read>, length: u64, header: &mut Option<Header>) -> Result<Option<Graph>> {
    open_object(scanner)?;
    let mut graph = Graph::default();
    let mut seen = Vec::new();
    let mut is_first = true;
    while !scanner.take(b'}')? {
        if !is_first {
            scanner.expect(b',')?;
        }
        let mut key = Vec::new();
        scanner.raw_string(&mut keep_up_to(&mut key, 64))?;
        let key = String::from_utf8_lossy(&key).trim_matches('"').to_owned();
        scanner.expect(b':')?;
        match header {
            None if key == "snapshot" => {
                let mut json = Vec::new();
                scanner.raw_value(&mut keep_up_to(&mut json, MAX_HEADER_BYTES))?;
                *header = Some(Header::parse(&json, length)?);
                if !is_first {
                    return Ok(None);
                }
            }
            Some(_) if seen.contains(&key) => return damaged(format!("it has two `{key}` tables")),
            Some(header) if tables::read(&key, scanner, header, &mut graph)? => seen.push(key),
            _ => scanner.raw_value(&mut |_| {})?,
        }
        is_first = false;
    }
    let Some(header) = header else {
        return Err(Error::Foreign("it is JSON without a `snapshot` entry, perhaps a trace or a profile".into()));
    };
    if let Some(missing) = ["nodes", "edges", "strings"].iter().find(|table| !seen.iter().any(|key| key == *table)) {
        return damaged(format!("it has no `{missing}` table"));
    }
    graph.extra_native_bytes = header.extra_native_bytes;
    Ok(Some(graph))
}

fn keep_up_to(kept: &mut Vec<u8>, limit: usize) -> impl FnMut(&[u8]) {
    move |piece| kept.extend_from_slice(&piece[..piece.len().min(limit - kept.len())])
}

fn open_object(scanner: &mut Scanner<impl Read>) -> Result<()> {
    match scanner.ahead()? {
        [0xEF, 0xBB, 0xBF, ..] => scanner.advance(3),
        [0x1F, 0x8B, ..] => return Err(Error::Foreign("it is compressed with gzip; unpack it first".into())),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => return Err(Error::Foreign("it is UTF-16; save it as UTF-8".into())),
        _ => {}
    }
    if scanner.take(b'{')? { Ok(()) } else { Err(Error::Foreign("it does not begin with a JSON object".into())) }
}

/// Checks what one table says about another.
fn check(mut graph: Graph) -> Result<Graph> {
    if graph.len() == 0 {
        return damaged("it has no objects");
    }
    if graph.first_edges.last() != Some(&(graph.targets.len() as u32)) {
        return damaged("its objects and its header disagree on the number of references");
    }
    let edge_names = graph.labels.iter().zip(&graph.links);
    let edge_names = edge_names.filter(|(_, link)| !graph.edge_types[**link as usize].0.is_indexed());
    let function_names = graph.traced_functions.iter().flat_map(|function| [&function.name, &function.script_name]);
    let names = graph.names.iter().chain(edge_names.map(|(name, _)| name));
    if names.chain(&graph.scope_variables).chain(function_names).max() >= Some(&(graph.strings.ends.len() as u32)) {
        return damaged("it refers to a string that it does not have");
    }
    if graph
        .scopes
        .last()
        .is_some_and(|last| last.variables.end > graph.scope_variables.len() || last.uses.end > graph.scope_uses.len())
    {
        return damaged("its scopes list more variables than it has");
    }
    if graph.trace_frames.values().any(|frame| frame.function as usize >= graph.traced_functions.len()) {
        return damaged("an allocation stack refers to a function that it does not have");
    }
    let total = graph.nodes().fold(graph.extra_native_bytes, |sum, node| sum.saturating_add(graph.sizes.get(node)));
    if total > MAX_HEAP_BYTES {
        return damaged("its objects add up to more than a petabyte");
    }
    graph.locations.sort_unstable_by_key(|location| location.node);
    Ok(graph)
}
