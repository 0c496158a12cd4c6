//! Single objects of a snapshot, and their neighbours.

use tabscope_heap::{EdgeInfo, EdgeOrder, EdgeQuery, NodeInfo, NodeOrder, ObjectDetails, ObjectQuery};

use super::loading::{Loaded, answer};
use super::sources::locate;
use super::table::{HEADING, Listing, NameLength, Row, Table, distance, kilobytes, size_cell, size_range, write_csv};
use crate::prelude::*;

/// Of each end of a dominator chain. That of a long list has a link for every item.
const MAX_DOMINATORS: usize = 25;

impl Row for NodeInfo {
    const KEY: &'static str = "heapSnapshotNodes";
    const COLUMNS: &'static str = "nodeId,nodeName,type,distance,selfSize,retainedSize";

    fn cells(&self) -> Vec<Untrusted> {
        let cells =
            [self.id.to_string().into(), self.name.clone(), self.kind.as_str().into(), distance(self.distance).into()];
        cells.into_iter().chain([self.self_size, self.retained_size].map(size_cell)).collect()
    }
}

impl Row for EdgeInfo {
    const KEY: &'static str = "heapSnapshotNodes";
    const COLUMNS: &'static str = "name,type,nodeId,nodeName,selfSize,retainedSize";
    const BEGINS_WITH_PAGE_TEXT: bool = true;

    fn cells(&self) -> Vec<Untrusted> {
        let cells =
            [self.name.clone(), self.kind.as_str().into(), self.node.id.to_string().into(), self.node.name.clone()];
        cells.into_iter().chain([self.node.self_size, self.node.retained_size].map(size_cell)).collect()
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum NodeSort {
    RetainedSize,
    SelfSize,
    Id,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Query {
    file_path: FilePath,
    /// Regular expression for the name or class
    class_name: Option<String>,
    /// Regular expression for a property that it has
    property_name: Option<String>,
    /// Such as object, closure, string, native
    node_type: Option<String>,
    /// 10KB (at least), -1MB or 1MB-2MB
    retained_size: Option<String>,
    /// A range, as retainedSize
    self_size: Option<String>,
    is_detached: Option<bool>,
    sort_by: Option<NodeSort>,
    #[serde(flatten)]
    listing: Listing,
}

pub async fn query(cx: Cx, args: Query) -> Result {
    let view = args.listing.view(&cx);
    let query = ObjectQuery {
        class_name: args.class_name,
        property_name: args.property_name,
        node_type: args.node_type,
        retained_size: size_range(args.retained_size.as_deref())?,
        self_size: size_range(args.self_size.as_deref())?,
        is_detached: args.is_detached,
        order: match args.sort_by {
            None | Some(NodeSort::RetainedSize) => NodeOrder::RetainedSize,
            Some(NodeSort::SelfSize) => NodeOrder::SelfSize,
            Some(NodeSort::Id) => NodeOrder::Id,
        },
    };
    let masker = cx.masker();
    answer(&cx, &args.file_path, move |snapshot, watch| {
        Ok(Table::of(view.page(&snapshot.query(&query, &masker, watch)?, |&node| view.node(snapshot.describe(node)))))
    })
    .await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum EdgeSort {
    RetainedSize,
    SelfSize,
    Name,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetEdges {
    file_path: FilePath,
    node_id: u64,
    sort_by: Option<EdgeSort>,
    /// Of the target: 10KB (at least), -1MB or 1MB-2MB
    retained_size: Option<String>,
    /// Default true
    exclude_primitives: Option<bool>,
    #[serde(flatten)]
    listing: Listing,
}

pub async fn edges(cx: Cx, args: GetEdges) -> Result {
    let view = args.listing.view(&cx);
    let query = EdgeQuery {
        retained_size: size_range(args.retained_size.as_deref())?,
        exclude_primitives: args.exclude_primitives.unwrap_or(true),
        order: match args.sort_by {
            None | Some(EdgeSort::RetainedSize) => EdgeOrder::RetainedSize,
            Some(EdgeSort::SelfSize) => EdgeOrder::SelfSize,
            Some(EdgeSort::Name) => EdgeOrder::Name,
        },
    };
    answer(&cx, &args.file_path, move |snapshot, _| {
        let edges = snapshot.edges(snapshot.node(args.node_id)?, &query);
        Ok(Table::of(view.page(&edges, |&edge| view.edge(snapshot.describe_edge(edge)))))
    })
    .await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetRetainers {
    file_path: FilePath,
    node_id: u64,
    #[serde(flatten)]
    listing: Listing,
}

pub async fn retainers(cx: Cx, args: GetRetainers) -> Result {
    let view = args.listing.view(&cx);
    answer(&cx, &args.file_path, move |snapshot, _| {
        let edges = snapshot.retainers(snapshot.node(args.node_id)?);
        Ok(Table::of(view.page(&edges, |&edge| view.edge(snapshot.describe_retainer(edge)))))
    })
    .await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OneObject {
    pub file_path: FilePath,
    pub node_id: u64,
    #[serde(flatten)]
    pub names: NameLength,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Dominator {
    node_id: u32,
    node_name: Untrusted,
    self_size: u64,
    retained_size: u64,
}

impl Row for Dominator {
    const KEY: &'static str = "heapSnapshotDominators";
    const COLUMNS: &'static str = "nodeId,nodeName,selfSize,retainedSize";

    fn cells(&self) -> Vec<Untrusted> {
        vec![
            self.node_id.to_string().into(),
            self.node_name.clone(),
            size_cell(self.self_size),
            size_cell(self.retained_size),
        ]
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Chain {
    heap_snapshot_dominators: Vec<Dominator>,
    omitted_dominators: usize,
}

impl Section for Chain {
    fn render(&self, out: &mut Text) {
        out.line(HEADING);
        out.line("### Dominator Chain");
        write_csv(&self.heap_snapshot_dominators, out);
        if self.omitted_dominators > 0 {
            out.line(format_args!(
                "Showing both ends; {} more follow row {MAX_DOMINATORS}. Ask about that row's object for them.",
                self.omitted_dominators
            ));
        }
    }
}

pub async fn dominators(cx: Cx, args: OneObject) -> Result {
    let view = args.names.view(&cx);
    answer(&cx, &args.file_path, move |snapshot, _| {
        let mut chain = snapshot.dominator_chain(snapshot.node(args.node_id)?);
        let omitted_dominators = chain.len().saturating_sub(2 * MAX_DOMINATORS);
        if omitted_dominators > 0 {
            chain.drain(MAX_DOMINATORS..MAX_DOMINATORS + omitted_dominators);
        }
        let rows = chain.into_iter().map(|node| {
            let NodeInfo { id, name, self_size, retained_size, .. } = view.node(snapshot.describe(node));
            Dominator { node_id: id, node_name: name, self_size, retained_size }
        });
        Ok(Chain { heap_snapshot_dominators: rows.collect(), omitted_dominators })
    })
    .await
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Details {
    heap_snapshot_object_details: ObjectDetails,
}

impl Section for Details {
    fn render(&self, out: &mut Text) {
        let ObjectDetails { node, detachedness, edge_count, retainer_count, source } =
            &self.heap_snapshot_object_details;
        out.line(HEADING);
        out.line("### Object Details");
        let detachedness = ["unknown", "attached", "detached"].get(usize::from(*detachedness)).unwrap_or(&"unknown");
        out.line(format_args!("id: @{}", node.id));
        out.line(phrase!("name: {}", &node.name));
        for (label, value) in [
            ("type", node.kind.clone()),
            ("detachedness", (*detachedness).to_owned()),
            ("selfSize", kilobytes(node.self_size)),
            ("retainedSize", kilobytes(node.retained_size)),
            ("distance", distance(node.distance)),
            ("edgeCount", edge_count.to_string()),
            ("retainerCount", retainer_count.to_string()),
        ] {
            out.line(format_args!("{label}: {value}"));
        }
        source.iter().for_each(|source| out.line(phrase!("source: {}", source.place())));
    }
}

pub async fn details(cx: Cx, args: OneObject) -> Result {
    let loaded = Loaded::from(&cx, &args.file_path).await?;
    let view = args.names.view(&cx);
    let asking = loaded.ask(&cx, move |snapshot, _| {
        let details = snapshot.details(snapshot.node(args.node_id)?);
        Ok(ObjectDetails { node: view.node(details.node), ..details })
    });
    let mut details = asking.await?;
    locate(loaded.page.as_ref(), details.source.iter_mut().collect()).await;
    cx.add(Details { heap_snapshot_object_details: details });
    Ok(())
}
