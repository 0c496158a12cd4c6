//! The page as text.

use std::io::Write;

use serde_json::{Map, Value, json};
use tabscope_browser::snapshot::{Change, Node};
use tabscope_reply::Search;

use crate::prelude::*;
use crate::sections::{change_line, node_line};

/// Of one name or value in a reply. A subtree of that one node, or a file, has more.
const MAX_TEXT: usize = 2000;
/// JSON parsers refuse deep nesting, so deeper nodes are listed at this level.
const MAX_NESTING: usize = 50;

pub fn tools() -> Vec<Tool> {
    let description = "Read the page as an accessibility tree, with a uid for each element. Prefer it to a screenshot.";
    vec![Tool::on_page(TAKE_SNAPSHOT, &DEBUGGING, description, take_snapshot).writes_files()]
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
struct TakeSnapshot {
    /// Only this subtree
    uid: Option<String>,
    /// Only lines with this text
    query: Option<String>,
    interactive_only: bool,
    /// Only changes since the last snapshot
    diff: bool,
    verbose: bool,
    page_idx: Option<usize>,
    file_path: Option<FilePath>,
}

#[derive(Serialize)]
struct Tree<'a> {
    #[serde(rename = "snapshot", serialize_with = "nested")]
    nodes: &'a [&'a Node],
    #[serde(skip_serializing_if = "Option::is_none")]
    pagination: Option<Pagination>,
    #[serde(skip)]
    top: usize,
    #[serde(skip)]
    max_text: usize,
    #[serde(skip)]
    selected: Option<String>,
}

impl Tree<'_> {
    fn render_nodes(&self, out: &mut Text) {
        for node in self.nodes {
            let mark = if self.selected.as_ref() == Some(&node.uid) {
                " [selected in the DevTools Elements panel]"
            } else {
                ""
            };
            let indent = "  ".repeat(node.depth.saturating_sub(self.top).min(MAX_NESTING));
            out.line(phrase!("{indent}{}{mark}", node_line(node, self.max_text)));
        }
    }
}

impl Section for Tree<'_> {
    const LIST: Option<&'static str> = Some("## Latest page snapshot");

    fn render(&self, out: &mut Text) {
        out.line("## Latest page snapshot");
        if let Some(pagination) = &self.pagination {
            pagination.render(out);
            out.line(format_args!("{TAKE_SNAPSHOT} takes pageIdx, and narrows by query, uid or interactiveOnly."));
        }
        self.render_nodes(out);
        if self.nodes.is_empty() {
            out.line("Nothing matches.");
        }
        if let Some(uid) = self.selected.as_ref().filter(|uid| self.nodes.iter().all(|node| node.uid != **uid)) {
            out.line(format_args!("The element selected in the DevTools Elements panel is uid={uid}."));
        }
    }

    fn rest_hint(&self) -> &'static str {
        "Pass filePath for all of it."
    }
}

/// A page of a snapshot that begins below the root has a root without an id.
fn nested<S: serde::Serializer>(nodes: &&[&Node], serializer: S) -> Result<S::Ok, S::Error> {
    fn siblings(nodes: &mut &[&Node], parent_depth: Option<usize>, nesting: usize) -> Vec<Value> {
        let mut all = Vec::new();
        while let Some((node, rest)) = nodes.split_first().filter(|(node, _)| Some(node.depth) > parent_depth) {
            *nodes = rest;
            let role = if node.role.is_empty() { "StaticText" } else { &node.role };
            let name = node.name().clip(MAX_TEXT);
            let texts = [("id", json!(node.uid)), ("role", json!(role)), ("name", json!(name))];
            let value = |value: Option<Untrusted>| value.map_or(true.into(), |value| json!(value.clip(MAX_TEXT)));
            let attributes = node.attributes().map(|(key, it)| (key, value(it)));
            let mut fields: Map<_, _> =
                texts.into_iter().chain(attributes).map(|(key, it)| (key.to_owned(), it)).collect();
            let children =
                if nesting < MAX_NESTING { siblings(nodes, Some(node.depth), nesting + 1) } else { Vec::new() };
            fields.extend((!children.is_empty()).then(|| ("children".into(), children.into())));
            all.push(fields.into());
        }
        all
    }
    match <[Value; 1]>::try_from(siblings(&mut { *nodes }, None, 0)) {
        Ok([root]) => root.serialize(serializer),
        Err(children) => json!({"children": children}).serialize(serializer),
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Diff {
    snapshot_changes: Vec<Untrusted>,
    #[serde(skip)]
    left_out: usize,
}

impl Section for Diff {
    fn render(&self, out: &mut Text) {
        out.line("## Changes since the last snapshot (+ new, ~ changed, - gone)");
        self.snapshot_changes.iter().for_each(|line| out.line(line));
        match (self.snapshot_changes.len(), self.left_out) {
            (0, _) => out.line("Nothing has changed."),
            (_, 0) => {}
            (_, more) => {
                out.line(format_args!("... and {more} more. Take a snapshot without diff for the whole page."))
            }
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Saved {
    snapshot_file_path: String,
}

impl Section for Saved {
    fn render(&self, out: &mut Text) {
        out.line(format_args!("Saved snapshot to {}.", self.snapshot_file_path));
    }
}

pub async fn add_snapshot(cx: &Cx, page: &Arc<Page>) -> Result {
    take_snapshot(cx.clone(), page.clone(), TakeSnapshot::default()).await
}

async fn take_snapshot(cx: Cx, page: Arc<Page>, args: TakeSnapshot) -> Result {
    let destination =
        args.file_path.map(|path| cx.destination(&path.or_extension("txt"), FileKind::Snapshot)).transpose()?;
    let root = match &args.uid {
        Some(uid) => Some(page.element_to_read(uid).await?.uid.clone()),
        None => None,
    };
    let selected = super::platform::selected_element(&cx, &page).await;
    let (snapshot, earlier) = page.snapshots().take(args.verbose).await?;
    let scope = root.as_ref().map_or(Some(&snapshot.nodes[..]), |root| snapshot.subtree(root)).ok_or_else(|| {
        Failure::new("That element is hidden, or has no line of its own in this snapshot.")
            .next("Give another uid, or pass verbose.")
    })?;
    let query = args.query.as_deref().map(str::trim).filter(|query| !query.is_empty());
    let is_wanted = |node: &Node, search: Option<&Search>| {
        let has_query = |search: &Search| search.matches(&node.name()) || search.matches(&node_line(node, usize::MAX));
        (node.interactive || !args.interactive_only) && search.is_none_or(has_query)
    };
    if let Some(earlier) = earlier.filter(|_| args.diff && destination.is_none()) {
        let in_scope = |uid: &String| {
            [&snapshot, &earlier].iter().filter_map(|it| it.subtree(root.as_ref()?)).flatten().any(|it| it.uid == *uid)
        };
        let mut changes = snapshot.changes_since(&earlier);
        changes.retain(|change| root.is_none() || in_scope(&change.node().uid));
        cx.searching(query, |search| changes.retain(|change| is_wanted(change.node(), search))).await;
        let (shown, _) = Paging::default().cut(&changes, cx.room(), |change| change_line(change, MAX_TEXT).len());
        page.snapshots().mark_seen(shown.iter().map(Change::node));
        let snapshot_changes = shown.iter().map(|change| change_line(change, MAX_TEXT)).collect();
        cx.add(Diff { snapshot_changes, left_out: changes.len() - shown.len() });
        return Ok(());
    }
    if args.diff && destination.is_none() {
        cx.say("There is no earlier snapshot of this document to compare with.");
    }
    let whole_rows = query.is_some() && !args.interactive_only;
    let nodes =
        cx.searching(query, |search| Node::with_context(scope, |node| is_wanted(node, search), whole_rows)).await;
    let top = scope.first().map_or(0, |node| node.depth);
    if let Some(destination) = destination {
        let mut text = Text::default();
        Tree { nodes: &nodes, pagination: None, top, max_text: usize::MAX, selected }.render_nodes(&mut text);
        cx.survey().await;
        let masker = cx.masker();
        let path = cx.save(&destination, move |file| file.write_all(masker.show_text(&text).as_bytes())).await?;
        page.snapshots().mark_seen(nodes);
        cx.add(Saved { snapshot_file_path: path.display().to_string() });
        return Ok(());
    }
    let max_text = if scope.len() == 1 { cx.room() } else { MAX_TEXT };
    let bytes = |node: &&Node| node_line(node, max_text).len() + 2 * node.depth.min(MAX_NESTING) + 1;
    let (nodes, pagination) = Paging { page_size: None, page_idx: args.page_idx }.cut(&nodes, cx.room(), bytes);
    page.snapshots().mark_seen(nodes.iter().copied());
    let pagination = Some(pagination).filter(|it| it.total_pages > 1 || it.invalid_page);
    cx.add(Tree { nodes, pagination, top, max_text, selected });
    Ok(())
}
