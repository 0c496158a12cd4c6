//! Asks the browser for what no script can see: listeners, closed shadow roots, and roles that are set from within.

use std::sync::Arc;

use compact_str::CompactString;
use futures::future::join_all;
use rustc_hash::FxHashSet as HashSet;
use serde_json::json;
use tabscope_cdp::Session;
use tabscope_cdp::accessibility::{AxNode, GetPartialAxTree};
use tabscope_cdp::dom::{DescribeNode, GetOuterHtml, ResolveNode, Resolved};
use tabscope_cdp::dom_debugger::GetEventListeners;
use tabscope_cdp::dom_snapshot::CaptureSnapshot;
use tabscope_cdp::runtime::{CallArgument, CallFunctionOn, ReleaseObject, ReleaseObjectGroup};
use tabscope_chrome::script;
use tabscope_injected as js;
use tabscope_outline::NodeId;

use super::mirror::{update, with_mirror};
use crate::state::{Live, Surveyor, Tree};
use crate::{Frame, Page, Result, world};

/// With more new subtrees than this, one survey of the document is quicker.
const MAX_ROOTS: usize = 16;
/// A document of this size is surveyed whole each time.
const SMALL_DOCUMENT: usize = 500;
/// With more shadow trees than this, one snapshot of the DOM is quicker than a search of each.
const MAX_SHADOW_TREES: usize = 200;
const MAX_ROUNDS: usize = 2;
const MAX_ARGUMENTS: usize = 2000;
const MAX_OPAQUE_ELEMENTS: usize = 300;
const MAX_KEPT_IDS: usize = 200_000;
const PRESS_EVENTS: &[&str] = &["click", "dblclick", "mousedown", "mouseup", "pointerdown"];

/// How far to search for listeners and closed shadow roots, which nothing announces.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// In what is new. For an action that has already looked, and goes on to its next element.
    Again,
    /// In what is new, and all over a small document.
    Quick,
    Thorough,
}

/// A handle to a node, released when dropped.
struct Handle<'a>(&'a Session, String);

impl Drop for Handle<'_> {
    fn drop(&mut self) {
        self.0.call(ReleaseObject { object_id: std::mem::take(&mut self.1) }).ignore();
    }
}

/// Brings the mirror up to date, with all that the page's script has to be shown.
pub(super) async fn survey(
    page: &Page,
    frame: &Frame,
    live: &Arc<Live>,
    surveyor: &mut Surveyor,
    depth: Depth,
) -> Result<()> {
    let was_complete = std::mem::take(&mut surveyor.is_complete);
    let arrivals = update(page, frame, live).await?;
    let is_small = with_mirror(page, frame, |mirror| mirror.size() <= SMALL_DOCUMENT);
    let is_partial = was_complete && (depth == Depth::Again || depth == Depth::Quick && !is_small);
    let mut roots = if is_partial { arrivals } else { None };
    // A closed shadow root that is found has listeners of its own.
    for _ in 0..MAX_ROUNDS {
        if roots.as_ref().is_some_and(Vec::is_empty) {
            break;
        }
        roots = survey_once(page, frame, live, surveyor, roots.filter(|roots| roots.len() <= MAX_ROOTS)).await?;
    }
    surveyor.is_complete = roots.is_some_and(|roots| roots.is_empty());
    consult(page, frame, live, surveyor).await;
    Ok(())
}

/// Searches the subtrees, or with `None` the document. Gives what has arrived meanwhile, in the same form.
async fn survey_once(
    page: &Page,
    frame: &Frame,
    live: &Arc<Live>,
    surveyor: &mut Surveyor,
    roots: Option<Vec<NodeId>>,
) -> Result<Option<Vec<NodeId>>> {
    let is_all = roots.is_none();
    let roots = roots.unwrap_or_else(|| vec![with_mirror(page, frame, |mirror| mirror.top())]);
    let (listening, has_unknown_roots) = search(page, frame, &roots, surveyor).await;
    let enclosed = if has_unknown_roots { shadowed_nodes(frame, |it| it.is_enclosed).await? } else { Vec::new() };
    if surveyor.ids.len() + surveyor.trees.len() > MAX_KEPT_IDS {
        (surveyor.ids, surveyor.trees) = Default::default();
    }
    let strangers: HashSet<_> =
        listening.iter().chain(&enclosed).filter(|it| !surveyor.ids.contains_key(it)).copied().collect();
    let mut arrivals = Some(Vec::new());
    if !strangers.is_empty() {
        for nodes in Vec::from_iter(strangers).chunks(MAX_ARGUMENTS) {
            surveyor.ids.extend(nodes.iter().copied().zip(adopt(page, frame, nodes).await?));
        }
        arrivals = update(page, frame, live).await?;
    }
    let listening = listening.iter().filter_map(|node| surveyor.ids.get(node)).copied();
    live.document.lock().mirror_mut().set_listeners(listening, is_all);
    Ok(arrivals)
}

/// The nodes in the subtrees that listen for presses, and whether there are closed shadow roots that the mirror lacks.
async fn search(page: &Page, frame: &Frame, roots: &[NodeId], surveyor: &mut Surveyor) -> (Vec<i64>, bool) {
    let hosts: Vec<_> = with_mirror(page, frame, |it| roots.iter().map(|root| it.hosts_within(*root)).collect());
    let has_many = hosts.iter().map(Vec::len).sum::<usize>() > MAX_SHADOW_TREES;
    let searched = if has_many { &[][..] } else { &hosts[..] };
    let shadows = searched.iter().flatten().map(|(host, _)| Tree::Shadow(*host));
    let trees: Vec<_> = roots.iter().copied().map(Tree::Light).chain(shadows).collect();
    let describe = async |tree: Tree| {
        let handle = handle_of(page, frame, tree).await?;
        Some((tree, frame.session.call(DescribeNode::object(&handle.1)).await.ok()?.node.backend_node_id))
    };
    let described =
        join_all(trees.iter().copied().filter(|tree| !surveyor.trees.contains_key(tree)).map(describe)).await;
    surveyor.trees.extend(described.into_iter().flatten());

    let lacks_roots = async |(root, hosts): (&NodeId, &Vec<(NodeId, bool)>)| {
        let backend_node_id = *surveyor.trees.get(&Tree::Light(*root))?;
        let markup = frame.session.call(GetOuterHtml { backend_node_id, include_shadow_dom: true }).await.ok()?;
        let closed = markup.outer_html.matches(r#"<template shadowrootmode="closed""#).count();
        (closed > hosts.iter().filter(|(_, is_closed)| *is_closed).count()).then_some(())
    };
    let nodes = trees.iter().filter_map(|tree| surveyor.trees.get(tree));
    let (listening, lacking) = tokio::join!(
        join_all(nodes.map(|node| listening_within(&frame.session, *node))),
        join_all(roots.iter().zip(&hosts).map(lacks_roots)),
    );
    let mut listening: Vec<_> = listening.into_iter().flatten().flatten().collect();
    if has_many {
        listening.extend(shadowed_nodes(frame, |node| node.is_clickable).await.unwrap_or_default());
    }
    (listening, lacking.iter().any(Option::is_some))
}

async fn handle_of<'a>(page: &Page, frame: &'a Frame, tree: Tree) -> Option<Handle<'a>> {
    let path = |node| with_mirror(page, frame, |mirror| mirror.path(node));
    let call = match tree {
        Tree::Light(element) => js::node_at(&path(element)),
        Tree::Shadow(host) => js::shadow_root_at(&path(host)),
    };
    let found = world::entered(page, frame)?.call(call).await.ok()?;
    Some(Handle(&frame.session, found.object_id?))
}

/// The mirror's id for a node that the protocol named, or 0 if the node is not in this frame.
pub(super) async fn id_of(page: &Page, frame: &Frame, backend_node_id: i64) -> Result<NodeId> {
    Ok(adopt(page, frame, &[backend_node_id]).await?.first().copied().unwrap_or_default())
}

async fn adopt(page: &Page, frame: &Frame, nodes: &[i64]) -> Result<Vec<NodeId>> {
    let (session, context_id) = (&frame.session, world::context_id(page, frame).await?);
    let object_group = format!("tabscope-adopt-{}", nodes.first().unwrap_or(&0));
    let resolve = |&backend_node_id| ResolveNode {
        backend_node_id,
        execution_context_id: Some(context_id),
        object_group: Some(object_group.clone()),
    };
    let resolved = join_all(nodes.iter().map(|node| session.call(resolve(node)))).await;
    let argument = |resolved: Result<Resolved, tabscope_cdp::Error>| {
        resolved.ok().and_then(|it| it.object.object_id).map_or(CallArgument::value(json!(null)), CallArgument::object)
    };
    let adopt = js::adopt_nodes(resolved.into_iter().map(argument).collect()).within(context_id);
    let adopted = script::call(session, CallFunctionOn { return_by_value: true, ..adopt });
    session.call(ReleaseObjectGroup { object_group }).ignore();
    Ok(script::parse(adopted.await?)?)
}

/// A custom element can give itself a role and states through `ElementInternals`, which leaves no attribute.
async fn consult(page: &Page, frame: &Frame, live: &Live, surveyor: &mut Surveyor) {
    let unknown = |id: &NodeId| !surveyor.plain.contains(id);
    let opaque: Vec<_> =
        with_mirror(page, frame, |it| it.opaque_elements().filter(unknown).take(MAX_OPAQUE_ELEMENTS).collect());
    let ask = async |id: NodeId| {
        let handle = handle_of(page, frame, Tree::Light(id)).await?;
        let tree = frame.session.call(GetPartialAxTree { object_id: Some(handle.1.clone()), ..Default::default() });
        Some((id, tree.await.ok()?.nodes.into_iter().next().filter(|node| !node.ignored)?))
    };
    for (id, node) in join_all(opaque.into_iter().map(ask)).await.into_iter().flatten() {
        if node.role() == "generic" {
            surveyor.plain.insert(id);
        } else {
            live.document.lock().mirror_mut().imply(id, aria_attributes(&node));
        }
    }
}

/// Asks in the page's own world, and without `pierce`. Otherwise Chrome also lists the listeners of other worlds than
/// the handle's, and doing so corrupts the renderer, which crashes soon after.
async fn listening_within(session: &Session, backend_node_id: i64) -> Option<Vec<i64>> {
    let resolved = session.call(ResolveNode { backend_node_id, ..Default::default() }).await.ok()?;
    let handle = Handle(session, resolved.object.object_id?);
    let listeners = session.call(GetEventListeners { object_id: handle.1.clone(), depth: -1 }).await.ok()?.listeners;
    let presses = listeners.into_iter().filter(|listener| PRESS_EVENTS.contains(&listener.kind.as_str()));
    Some(presses.filter_map(|listener| listener.backend_node_id).collect())
}

fn aria_attributes(node: &AxNode) -> Vec<(CompactString, CompactString)> {
    let states = [
        "checked",
        "disabled",
        "expanded",
        "hasPopup",
        "invalid",
        "pressed",
        "readonly",
        "required",
        "selected",
        "valuemax",
        "valuemin",
        "valuetext",
    ];
    let states =
        states.into_iter().filter_map(|name| Some((format!("aria-{}", name.to_lowercase()), node.property(name)?)));
    let own = [("role", node.role()), ("aria-label", node.name()), ("aria-valuenow", node.value.text())];
    states
        .chain(own.map(|(name, value)| (name.into(), value)))
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}

struct ShadowedNode {
    /// Its tree is closed.
    is_enclosed: bool,
    /// It reacts to clicks, and is of no kind that always does.
    is_clickable: bool,
}

/// Those of the frame's nodes in shadow trees that are wanted.
async fn shadowed_nodes(frame: &Frame, is_wanted: fn(ShadowedNode) -> bool) -> Result<Vec<i64>> {
    let snapshot = frame.session.call(CaptureSnapshot { computed_styles: Vec::new() }).await?;
    let text = |index: &i64| snapshot.strings.get(*index as usize).map_or("", CompactString::as_str);
    let Some(nodes) = snapshot.documents.iter().find(|it| text(&it.frame_id) == frame.id).map(|it| &it.nodes) else {
        return Ok(Vec::new());
    };
    let clickable: HashSet<_> = nodes.is_clickable.index.iter().collect();
    let is_control = |at: usize| {
        matches!(nodes.node_name.get(at).map(text), Some("A" | "BUTTON" | "INPUT" | "LABEL" | "SELECT" | "TEXTAREA"))
    };
    let types = nodes.shadow_root_type.index.iter().zip(&nodes.shadow_root_type.value);
    let wanted = types.filter(|(at, kind)| {
        let is_clickable = clickable.contains(at) && !is_control(**at);
        is_wanted(ShadowedNode { is_enclosed: text(kind) == "closed", is_clickable })
    });
    Ok(wanted.filter_map(|(at, _)| nodes.backend_node_id.get(*at)).copied().collect())
}
