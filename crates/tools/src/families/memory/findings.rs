//! Waste that one snapshot shows: repeated strings, and captured variables that nothing reads.

use tabscope_heap::{ContextInfo, DuplicateString};

use super::loading::answer;
use super::table::{HEADING, Listing, Row, Table, kilobytes, size_cell, size_range};
use crate::prelude::*;

const MAX_COPIES: usize = 5;
/// A bundle's outermost function can have thousands.
const MAX_DEAD_FIELDS: usize = 10;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetDuplicates {
    file_path: FilePath,
    #[serde(flatten)]
    listing: Listing,
}

impl Row for DuplicateString {
    const KEY: &'static str = "heapSnapshotDuplicateStrings";
    const COLUMNS: &'static str = "value,count,totalSelfSize,totalRetainedSize,truncated,nodeIds";
    const BEGINS_WITH_PAGE_TEXT: bool = true;

    fn cells(&self) -> Vec<Untrusted> {
        let ids = self.nodes.iter().map(|node| format!("@{}", node.id));
        let more = (self.count > self.nodes.len()).then(|| "...".to_owned());
        vec![
            self.value.clone(),
            self.count.to_string().into(),
            size_cell(self.total_self_size),
            size_cell(self.total_retained_size),
            self.truncated.to_string().into(),
            ids.chain(more).collect::<Vec<_>>().join(" ").into(),
        ]
    }
}

pub async fn duplicate_strings(cx: Cx, args: GetDuplicates) -> Result {
    let view = args.listing.view(&cx);
    answer(&cx, &args.file_path, move |snapshot, watch| {
        let page = view.page(&snapshot.duplicate_strings(watch)?, |group| {
            let string = snapshot.describe_duplicates(group, MAX_COPIES);
            DuplicateString { value: view.name(&string.value), ..string }
        });
        Ok(Table::of(page).under("### Duplicate Strings"))
    })
    .await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AnalyzeContexts {
    file_path: FilePath,
    /// Of a context's dead variables: 10KB (at least), -1MB or 1MB-2MB
    retained_size: Option<String>,
    /// Only contexts of this ScopeInfo
    scope_info_node_id: Option<u64>,
    #[serde(flatten)]
    listing: Listing,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Analysis {
    pagination: Pagination,
    heap_snapshot_context_analysis: Contexts,
}

#[derive(Serialize)]
struct Contexts {
    contexts: Vec<Entry>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    #[serde(flatten)]
    info: ContextInfo,
    omitted_fields: usize,
}

impl Section for Analysis {
    fn render(&self, out: &mut Text) {
        out.line(HEADING);
        out.line("### Context Analysis");
        self.pagination.render(out);
        if self.pagination.total == 0 {
            out.line("No closure was found to keep a variable that it cannot read.");
        }
        for Entry { info: ContextInfo { scope, context }, omitted_fields } in
            &self.heap_snapshot_context_analysis.contexts
        {
            let size = kilobytes(context.dead_fields_retained_size_sum);
            out.line(phrase!("#### Context @{} in `{}` — {size}", context.context_node_id, &scope.script_name));
            let fields = scope.context_field_count;
            out.line(format_args!(
                "Script @{}, ScopeInfo @{}, offsets {}-{}, {fields} context field{}",
                scope.script_node_id,
                scope.scope_info_node_id,
                scope.scope_start,
                scope.scope_end,
                if fields == 1 { "" } else { "s" }
            ));
            for field in &context.dead_fields {
                let size = kilobytes(field.retained_size);
                out.line(phrase!("- `{}` ({} @{}) — {size}", &field.name, &field.value_name, field.value_node_id));
            }
            if *omitted_fields > 0 {
                out.line(format_args!("- and {omitted_fields} smaller ones"));
            }
        }
    }
}

pub async fn contexts(cx: Cx, args: AnalyzeContexts) -> Result {
    let (view, size) = (args.listing.view(&cx), size_range(args.retained_size.as_deref())?);
    answer(&cx, &args.file_path, move |snapshot, watch| {
        let found = snapshot.wasteful_contexts(size, args.scope_info_node_id, watch)?;
        let (contexts, pagination) = view.page_of_lines(
            &found,
            |context| 2 + context.dead_field_count().min(MAX_DEAD_FIELDS),
            |context| {
                let mut info = snapshot.describe_context(context);
                info.scope.script_name = view.name(&info.scope.script_name);
                info.context.dead_fields.truncate(MAX_DEAD_FIELDS);
                for field in &mut info.context.dead_fields {
                    field.value_name = view.name(&field.value_name);
                    field.name = view.name(&field.name);
                }
                Entry { omitted_fields: context.dead_field_count() - info.context.dead_fields.len(), info }
            },
        );
        Ok(Analysis { pagination, heap_snapshot_context_analysis: Contexts { contexts } })
    })
    .await
}
