//! SvelteKit's answers: JSON around devalue, and then a line for each promise that has ended.

use serde_json::Value;

use crate::data::{Data, Part};
use crate::devalue::{self, Promises};
use crate::walk::Walk;

pub fn decode(body: &[u8], walk: &mut Walk) -> Option<Vec<Part>> {
    let mut lines = serde_json::Deserializer::from_slice(body).into_iter::<Value>();
    let first = lines.next()?.ok()?;
    // The last line of an open stream may be cut short.
    let whole = lines.filter(|line| !line.as_ref().is_err_and(serde_json::Error::is_eof));
    let chunks: Vec<Value> = whole.collect::<Result<_, _>>().ok()?;
    let promises = chunks
        .iter()
        .map(|chunk| Some((chunk.get("id")?.as_u64()?, chunk.get("data").map(Ok).or(chunk.get("error").map(Err))?)));
    let promises: Promises = promises.collect::<Option<_>>()?;
    match first.get("type")?.as_str()? {
        "data" => nodes(first.get("nodes")?.as_array()?, &promises, walk),
        kind @ ("success" | "failure") => {
            let document = serde_json::from_str(first.get("data")?.as_str()?).ok()?;
            let label = format!("Action's {kind}, status {}", first.get("status")?.as_u64()?);
            Some(vec![Part::new(label, devalue::decode(&document, &promises, walk)?)])
        }
        _ => None,
    }
}

/// There is a node for each layout, outermost first, and the last is the page's. The page comes first here.
fn nodes(nodes: &[Value], promises: &Promises, walk: &mut Walk) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    for (at, node) in nodes.iter().enumerate().rev().filter(|(_, node)| !node.is_null()) {
        let data = match node.get("type")?.as_str()? {
            "data" => devalue::decode(node.get("data")?, promises, walk)?,
            "skip" => Data::note("not loaded again"),
            _ => walk.plain(node)?,
        };
        parts.push(Part::new(if at + 1 == nodes.len() { "Page".into() } else { format!("Layout {}", at + 1) }, data));
        if !walk.spend(0) {
            break;
        }
    }
    (!parts.is_empty()).then_some(parts)
}
