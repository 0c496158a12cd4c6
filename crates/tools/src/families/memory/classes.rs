//! The heap as a whole: its totals, its classes, and what changed between two snapshots.

use serde_json::json;
use tabscope_heap::{Aggregate, Change, ChangedObject, ClassDiff, DiffTotals, Filter, NativeContext, Summary};
use tabscope_reply::Style;

use super::loading::{Loaded, answer};
use super::table::{HEADING, Listing, NameLength, Row, Table, kilobytes, signed_kilobytes, size_cell, write_csv};
use super::tool_names::{COMPARE, SUMMARY};
use crate::prelude::*;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetSummary {
    file_path: FilePath,
    #[serde(flatten)]
    names: NameLength,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Totals {
    heap_snapshot: Summary,
}

impl Row for NativeContext {
    const KEY: &'static str = "nativeContexts";
    const COLUMNS: &'static str = "nodeId,nodeName,selfSize,retainedSize,attributedSize";

    fn cells(&self) -> Vec<Untrusted> {
        let sizes = [self.self_size, self.retained_size, self.attributed_size].map(size_cell);
        [self.node_id.to_string().into(), self.node_name.clone()].into_iter().chain(sizes).collect()
    }
}

impl Section for Totals {
    fn render(&self, out: &mut Text) {
        let Summary { stats, static_data, native_context_sizes: realms, retained_by_context_summary: captured } =
            &self.heap_snapshot;
        out.line(HEADING);
        out.line(format_args!("Statistics: {}", json!(stats)));
        out.line(format_args!("Static Data: {}", json!(static_data)));
        out.line("### Native Contexts");
        write_csv(&realms.native_contexts, out);
        out.line(format_args!("Shared Size: {}", kilobytes(realms.shared_size)));
        out.line(format_args!("Unattributed Size: {}", kilobytes(realms.no_attribution_size)));
        out.line("### Retained by Context Summary");
        out.line(format_args!("Context count: {}", captured.context_count));
        for (label, size, count) in [
            ("Retained", captured.retained_by_context_size, captured.retained_by_context_count),
            ("Not retained", captured.not_retained_by_context_size, captured.not_retained_by_context_count),
        ] {
            out.line(format_args!("{label} by context size: {} ({count} objects)", kilobytes(size)));
        }
        out.line(format_args!("Total size: {}", kilobytes(captured.total_size)));
    }
}

pub async fn summary(cx: Cx, args: GetSummary) -> Result {
    let view = args.names.view(&cx);
    answer(&cx, &args.file_path, move |snapshot, _| {
        let mut summary = snapshot.summary();
        let contexts = &mut summary.native_context_sizes.native_contexts;
        contexts.iter_mut().for_each(|context| context.node_name = view.name(&context.node_name));
        Ok(Totals { heap_snapshot: summary })
    })
    .await
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum FilterName {
    ObjectsRetainedByDetachedDomNodes,
    ObjectsRetainedByConsole,
    ObjectsRetainedByEventHandlers,
    ObjectsRetainedByContexts,
    SharedNativeContext,
    NoNativeContext,
    AttributedToSpecificNativeContext,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetDetails {
    file_path: FilePath,
    filter_name: Option<FilterName>,
    /// The native context's nodeId, for attributedToSpecificNativeContext
    object_id: Option<u64>,
    #[serde(flatten)]
    listing: Listing,
}

impl GetDetails {
    fn filter(&self) -> Result<Option<Filter>> {
        let Some(name) = self.filter_name else { return Ok(self.object_id.map(Filter::NativeContext)) };
        Ok(Some(match name {
            FilterName::ObjectsRetainedByDetachedDomNodes => Filter::RetainedByDetachedDom,
            FilterName::ObjectsRetainedByConsole => Filter::RetainedByConsole,
            FilterName::ObjectsRetainedByEventHandlers => Filter::RetainedByEventHandlers,
            FilterName::ObjectsRetainedByContexts => Filter::RetainedByContexts,
            FilterName::SharedNativeContext => Filter::SharedNativeContext,
            FilterName::NoNativeContext => Filter::NoNativeContext,
            FilterName::AttributedToSpecificNativeContext => {
                Filter::NativeContext(self.object_id.ok_or_else(|| {
                    Failure::new("This filter needs objectId.").next(format!("{SUMMARY} lists the native contexts."))
                })?)
            }
        }))
    }
}

impl Row for Aggregate {
    const KEY: &'static str = "heapSnapshotAggregates";
    const COLUMNS: &'static str = "id,className,count,selfSize,retainedSize";

    fn cells(&self) -> Vec<Untrusted> {
        let Self { id, class_name, count, self_size, retained_size } = self;
        vec![
            id.to_string().into(),
            class_name.clone(),
            count.to_string().into(),
            size_cell(*self_size),
            size_cell(*retained_size),
        ]
    }
}

pub async fn details(cx: Cx, args: GetDetails) -> Result {
    let (view, filter) = (args.listing.view(&cx), args.filter()?);
    answer(&cx, &args.file_path, move |snapshot, _| {
        let all = snapshot.aggregates(filter)?;
        let row = |class: &Aggregate| Aggregate { class_name: view.name(&class.class_name), ..*class };
        Ok(Table::of(view.page(&all.classes, row))
            .under(format!("Objects: {}", all.object_count))
            .under(format!("Total shallow size: {}", kilobytes(all.total_self_size)))
            .with_totals(
                json!({"aggregateStats": {"objectCount": all.object_count, "totalSelfSize": all.total_self_size}}),
            ))
    })
    .await
}

#[derive(Deserialize, JsonSchema)]
pub struct GetInstances {
    #[serde(flatten)]
    details: GetDetails,
    /// From get_heapsnapshot_details
    id: u64,
}

pub async fn instances(cx: Cx, GetInstances { details, id }: GetInstances) -> Result {
    let (view, filter) = (details.listing.view(&cx), details.filter()?);
    answer(&cx, &details.file_path, move |snapshot, _| {
        Ok(Table::of(view.page(&snapshot.class_nodes(id, filter)?, |&node| view.node(snapshot.describe(node)))))
    })
    .await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Compare {
    /// The earlier one
    base_file_path: FilePath,
    current_file_path: FilePath,
    /// List the objects of the class with this index
    class_index: Option<usize>,
    #[serde(flatten)]
    listing: Listing,
}

impl Row for ClassDiff {
    const KEY: &'static str = "heapSnapshotClassDiffs";
    const COLUMNS: &'static str = "index,className,addedCount,removedCount,countDelta,addedSize,removedSize,sizeDelta";

    fn cells(&self) -> Vec<Untrusted> {
        let totals = &self.totals;
        vec![
            self.index.to_string().into(),
            self.class_name.clone(),
            totals.added_count.to_string().into(),
            totals.removed_count.to_string().into(),
            totals.count_delta.to_string().into(),
            size_cell(totals.added_size),
            size_cell(totals.removed_size),
            signed_kilobytes(totals.size_delta).trim_start_matches('+').into(),
        ]
    }
}

fn balance(totals: &DiffTotals) -> String {
    format!(
        "# new: {}, # deleted: {}, # delta: {:+}, alloc size: +{}, freed size: +{}, size delta: {}",
        totals.added_count,
        totals.removed_count,
        totals.count_delta,
        kilobytes(totals.added_size),
        kilobytes(totals.removed_size),
        signed_kilobytes(totals.size_delta)
    )
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct OneClass {
    pagination: Pagination,
    heap_snapshot_detailed_class_diff: ChangedObjects,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ChangedObjects {
    class_diff: ClassDiff,
    objects: Vec<ChangedObject>,
}

impl Section for OneClass {
    fn render(&self, out: &mut Text) {
        let ChangedObjects { class_diff, objects } = &self.heap_snapshot_detailed_class_diff;
        out.line(HEADING);
        out.line("### Heap Snapshot Detailed Diff");
        // The line begins with a name that the page chose, which must not pass for a heading or a uid.
        out.line(phrase!(
            "{}: {}",
            class_diff.class_name.clone().styled(Style::LineStart),
            balance(&class_diff.totals)
        ));
        self.pagination.render(out);
        out.line("Objects:");
        for object in objects {
            let sign = if object.change == Change::Added { '+' } else { '-' };
            out.line(format_args!("  {sign} @{} (self_size: {})", object.id, kilobytes(object.self_size)));
        }
    }
}

pub async fn compare(cx: Cx, args: Compare) -> Result {
    let view = args.listing.view(&cx);
    let base = Loaded::from(&cx, &args.base_file_path).await?.snapshot;
    let current = Loaded::from(&cx, &args.current_file_path).await?;
    let comparing = current.ask(&cx, move |current, watch| {
        let diffs = tabscope_heap::compare(&base, current, watch)?;
        let totals = DiffTotals::of(diffs.iter().flat_map(|diff| &diff.objects));
        let is_unrelated = totals.removed_count * 2 > base.aggregates(None)?.object_count
            && totals.added_count * 2 > current.aggregates(None)?.object_count;
        Ok((diffs, totals, is_unrelated))
    });
    let (diffs, totals, is_unrelated) = comparing.await?;
    if is_unrelated {
        cx.say("Most objects have no counterpart, as between two page loads or sessions. Rely on the deltas only.");
    }
    let row = |diff: &ClassDiff| ClassDiff { class_name: view.name(&diff.class_name), objects: Vec::new(), ..*diff };
    let Some(index) = args.class_index else {
        let table = Table::of(view.page(&diffs, row)).with_totals(json!({"classDiffStats": totals}));
        cx.add(table.under("### Heap Snapshot Diff").under(format!("Total: {}", balance(&totals))));
        return Ok(());
    };
    let diff = diffs.get(index).ok_or_else(|| {
        Failure::new(format!("There is no classIndex {index}: {} classes changed.", diffs.len()))
            .next(format!("Call {COMPARE} without it for the list."))
    })?;
    let (objects, pagination) = view.page(&diff.objects, |object| *object);
    cx.add(OneClass {
        pagination,
        heap_snapshot_detailed_class_diff: ChangedObjects { class_diff: row(diff), objects },
    });
    Ok(())
}
