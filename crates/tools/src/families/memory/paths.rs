//! Retaining paths, with functions at their original positions.

use serde_json::{Value, json};
use tabscope_heap::{PathLimits, PathStep, RetainingPaths};

use super::loading::Loaded;
use super::objects::OneObject;
use super::sources::locate;
use super::table::{HEADING, View, distance};
use crate::prelude::*;

pub const ANONYMOUS: &str = "<anonymous>";
/// More than any reply could hold; they keep the tree, and its nesting in JSON, small.
const DEEPEST: usize = 50;
const MAX_STEPS: usize = 1000;

/// Gives each step the names that the reply shows. Call it after `locate`, which finds a function's original name.
pub fn name_steps(steps: &mut [PathStep], view: View) {
    for step in steps {
        step.node_name = view.name(step.source.as_ref().map_or(&step.node_name, |source| &source.function));
        step.edge_name = view.name(&step.edge_name);
    }
}

pub fn step_line(step: &PathStep) -> Untrusted {
    let PathStep { node_id, node_name, edge_type, edge_name, .. } = step;
    let name = node_name.or(if step.source.is_some() { ANONYMOUS } else { "" });
    let parts = [
        Some(phrase!("<- @{node_id} {} via {edge_type} {} (distance: {})", name, edge_name, distance(step.distance))),
        step.source.as_ref().map(|source| phrase!(" at {}", source.place())),
        (step.folded > 0).then(|| phrase!(" [{} folded]", step.folded)),
        step.joins.then(|| " [shown elsewhere]".into()),
    ];
    parts.into_iter().flatten().collect()
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Paths {
    #[serde(serialize_with = "as_tree")]
    heap_snapshot_retaining_paths: RetainingPaths,
}

fn as_tree<S: serde::Serializer>(paths: &RetainingPaths, serializer: S) -> Result<S::Ok, S::Error> {
    fn branches(steps: &[PathStep]) -> Value {
        let depth = steps.first().map_or(0, |step| step.depth);
        let branch = |steps: &[PathStep]| {
            let mut step = json!(steps[0]);
            step["children"] = branches(&steps[1..]);
            step
        };
        steps.chunk_by(|_, next| next.depth > depth).map(branch).collect()
    }
    json!({"paths": branches(&paths.steps), "isCut": paths.is_cut, "isHeldByTooling": paths.is_held_by_tooling})
        .serialize(serializer)
}

impl Section for Paths {
    fn render(&self, out: &mut Text) {
        let paths = &self.heap_snapshot_retaining_paths;
        out.line(HEADING);
        out.line("### Retaining Paths");
        paths.steps.iter().for_each(|step| out.line(phrase!("{}{}", "  ".repeat(step.depth), step_line(step))));
        if paths.is_cut {
            out.line("There is more: raise maxSiblings, maxNodes or maxDepth, or ask about an object shown here.");
        } else if paths.steps.is_empty() {
            out.line("Nothing retains this object: it is a root, or only weak references lead to it.");
        }
        if paths.is_held_by_tooling {
            out.line("Only the console, the debugger or an isolated world holds this object; the page does not.");
        }
    }

    fn rest_hint(&self) -> &'static str {
        "Lower maxNodes or maxNameLength."
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetPaths {
    #[serde(flatten)]
    object: OneObject,
    /// Steps in one path; default 30
    max_depth: Option<usize>,
    /// Steps in all; default 30
    max_nodes: Option<usize>,
    /// Retainers of one object; default 3
    max_siblings: Option<usize>,
}

pub async fn retaining_paths(cx: Cx, args: GetPaths) -> Result {
    let usual = PathLimits::default();
    let limits = PathLimits {
        max_depth: args.max_depth.unwrap_or(usual.max_depth).min(DEEPEST),
        max_nodes: args.max_nodes.unwrap_or(usual.max_nodes).min(MAX_STEPS),
        max_siblings: args.max_siblings.unwrap_or(usual.max_siblings),
    };
    let OneObject { file_path, node_id, names } = args.object;
    let loaded = Loaded::from(&cx, &file_path).await?;
    let view = names.view(&cx);
    let asking = loaded.ask(&cx, move |snapshot, _| Ok(snapshot.retaining_paths(snapshot.node(node_id)?, limits)));
    let mut paths = asking.await?;
    locate(loaded.page.as_ref(), paths.steps.iter_mut().filter_map(|step| step.source.as_mut()).collect()).await;
    name_steps(&mut paths.steps, view);
    cx.add(Paths { heap_snapshot_retaining_paths: paths });
    Ok(())
}
