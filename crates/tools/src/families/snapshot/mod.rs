//! The page as text.

mod filter;
mod sections;

use std::collections::HashMap;
use std::io::Write;

use filter::Filter;
use sections::{Diff, MAX_NESTING, MAX_TEXT, Markdown, Saved, Tree};
use tabscope_inspect::pictures;
use tabscope_page::element;
use tabscope_page::geometry::{self, Wanted};
use tabscope_page::snapshot::{self, Change, Node, Snapshot};

use crate::files::Destination;
use crate::prelude::*;
use crate::sections::{change_line, node_line};

/// After a wait, a larger snapshot gives way to the matches and the changes.
const MAX_WHOLE_BYTES: usize = 4000;
/// About what a box adds to a line.
const BOX_BYTES: usize = 32;

pub fn tools() -> Vec<Tool> {
    let description = "Read the page as an accessibility tree, with a uid for each element. Prefer it to a screenshot.";
    vec![Tool::on_page(TAKE_SNAPSHOT, &DEBUGGING, description, take_snapshot).writes_files()]
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
struct TakeSnapshot {
    /// Only this subtree
    uid: Option<String>,
    /// Only lines with this text
    query: Option<String>,
    /// Lines around each match
    context: Option<usize>,
    interactive_only: bool,
    /// Only changes since the last snapshot
    diff: bool,
    /// Markdown, no uids
    as_text: bool,
    boxes: bool,
    verbose: bool,
    page_idx: Option<usize>,
    file_path: Option<FilePath>,
}

impl TakeSnapshot {
    fn filter(&self) -> Filter<'_> {
        let query = self.query.as_deref().map(str::trim).filter(|query| !query.is_empty());
        Filter { query, context: self.context.unwrap_or(0), interactive_only: self.interactive_only }
    }

    fn paging(&self) -> Paging {
        Paging { page_size: None, page_idx: self.page_idx }
    }
}

pub async fn add_snapshot(cx: &Cx, page: &Arc<Page>) -> Result {
    take_snapshot(cx.clone(), page.clone(), TakeSnapshot::default()).await
}

/// The whole snapshot if that is short, else the lines with one of `texts`, and what has changed.
pub async fn add_outcome_of_wait(cx: &Cx, page: &Arc<Page>, texts: &[String]) -> Result {
    let outline = snapshot::outline(page).await?;
    let mut sizes = outline.lines().scan(0, |bytes, (line, depth)| {
        *bytes += crate::sections::line_length(line) + 2 * depth;
        Some(*bytes)
    });
    if sizes.all(|bytes| bytes < MAX_WHOLE_BYTES) {
        return add_snapshot(cx, page).await;
    }
    let changes = snapshot::changes_in(page, &outline);
    let snapshot = snapshot::flatten(page, &outline);
    let mut is_picked = vec![false; snapshot.nodes.len()];
    for text in texts {
        let picks = cx.searching(Some(text.trim()), |search| filter::name_matches(&snapshot.nodes, search)).await;
        is_picked.iter_mut().zip(picks).for_each(|(is_picked, pick)| *is_picked |= pick);
    }
    let nodes = snapshot::with_ancestors(&snapshot.nodes, &is_picked, true);
    let (nodes, pagination) = Paging::default().cut(&nodes, MAX_WHOLE_BYTES / 2, |node| line_bytes(node, 500));
    snapshot::mark_seen(page, nodes.iter().copied());
    let shown = match (nodes.is_empty(), pagination.has_next_page) {
        (true, _) => "",
        (false, true) => "Only the first matches are shown. ",
        (false, false) => "Only the matches are shown. ",
    };
    cx.say(format_args!("{shown}The page has {} lines, which {TAKE_SNAPSHOT} gives.", snapshot.nodes.len()));
    if !nodes.is_empty() {
        cx.add(Tree { nodes, max_text: 500, ..Tree::default() });
    }
    if !changes.is_empty() {
        add_diff(cx, page, &changes, MAX_WHOLE_BYTES / 2, 500);
    }
    Ok(())
}

fn line_bytes(node: &Node, max_text: usize) -> usize {
    node_line(node, max_text).len() + 2 * node.depth.min(MAX_NESTING) + 1
}

async fn take_snapshot(cx: Cx, page: Arc<Page>, args: TakeSnapshot) -> Result {
    let read = || read_page(cx.clone(), page.clone(), args.clone());
    // Changes are given only once.
    if args.diff { read().await } else { cx.read_current_code(&page, read).await }
}

async fn read_page(cx: Cx, page: Arc<Page>, args: TakeSnapshot) -> Result {
    if args.as_text && (args.diff || args.boxes || args.verbose || args.interactive_only) {
        return Err(Failure::invalid_arguments(
            TAKE_SNAPSHOT,
            "asText does not go with diff, boxes, verbose or interactiveOnly",
        ));
    }
    let extension = if args.as_text { "md" } else { "txt" };
    let destination = args
        .file_path
        .clone()
        .map(|path| cx.destination(&path.or_extension(extension), FileKind::Snapshot))
        .transpose()?;
    let root = match &args.uid {
        Some(uid) => Some(element::to_read(&page, uid).await?.uid.clone()),
        None => None,
    };
    if args.as_text {
        return add_markdown(&cx, &page, &args, root.as_deref(), destination).await;
    }
    let selected = tabscope_platform::devtools::selected_element(&page).await;
    let wants_changes = args.diff && destination.is_none();
    let (snapshot, earlier) = match wants_changes {
        true => snapshot::take_with_changes(&page, args.verbose).await?,
        false => (snapshot::take(&page, args.verbose).await?, None),
    };
    let scope = root.as_ref().map_or(Some(&snapshot.nodes[..]), |root| snapshot::subtree(&page, &snapshot, root));
    let scope = scope.ok_or_else(|| {
        Failure::new("That element is hidden, or has no line of its own in this snapshot.")
            .next("Give another uid, or pass verbose.")
    })?;
    if let Some((earlier, changes)) = earlier {
        add_changes(&cx, &page, args.filter(), changes, root.as_deref().map(|root| (root, scope, &earlier))).await;
        return Ok(());
    }
    if wants_changes {
        cx.say("There is no earlier snapshot of this document to compare with.");
    }
    let filter = args.filter();
    let nodes = cx.searching(filter.query, |search| filter.apply(scope, search)).await;
    let top = scope.iter().map(|node| node.depth).min().unwrap_or_default();
    if let Some(destination) = destination {
        let (boxes, mut text) = (boxes_of(&page, &nodes, args.boxes).await?, Text::default());
        Tree { nodes: &nodes, pagination: None, top, max_text: usize::MAX, selected, boxes }.render_nodes(&mut text);
        save(&cx, &destination, move |masker| masker.show_text(&text)).await?;
        snapshot::mark_seen(&page, nodes);
        return Ok(());
    }
    let max_text = if scope.len() == 1 { cx.room() } else { MAX_TEXT };
    let bytes = |node: &&Node| line_bytes(node, max_text) + if args.boxes { BOX_BYTES } else { 0 };
    let (nodes, pagination) = args.paging().cut(&nodes, cx.room(), bytes);
    let boxes = boxes_of(&page, nodes, args.boxes).await?;
    snapshot::mark_seen(&page, nodes.iter().copied());
    let pagination = Some(pagination).filter(|it| it.total_pages > 1 || it.invalid_page);
    cx.add(Tree { nodes, pagination, top, max_text, selected, boxes });
    Ok(())
}

async fn boxes_of(page: &Arc<Page>, nodes: &[&Node], are_wanted: bool) -> Result<HashMap<String, [i64; 4]>> {
    let boxes = if are_wanted { geometry::boxes(page, nodes, Wanted::All).await? } else { Vec::new() };
    let rounded =
        |(node, found): (&&Node, Option<[f64; 4]>)| Some((node.uid.clone(), found?.map(|it| it.round() as i64)));
    Ok(nodes.iter().zip(boxes).filter_map(rounded).collect())
}

/// `scope` has the uid that the changes are limited to, its lines now, and the earlier snapshot.
async fn add_changes(
    cx: &Cx,
    page: &Page,
    filter: Filter<'_>,
    mut changes: Vec<Change>,
    scope: Option<(&str, &[Node], &Snapshot)>,
) {
    if let Some((root, now, earlier)) = scope {
        let nodes = now.iter().chain(snapshot::subtree(page, earlier, root).unwrap_or_default());
        let uids: std::collections::HashSet<_> = nodes.map(|node| &node.uid).collect();
        changes.retain(|change| uids.contains(&change.node.uid));
    }
    cx.searching(filter.query, |search| changes.retain(|change| filter.takes(&change.node, search))).await;
    add_diff(cx, page, &changes, cx.room(), MAX_TEXT);
}

fn add_diff(cx: &Cx, page: &Page, changes: &[Change], room: usize, max_text: usize) {
    let (shown, _) = Paging::default().cut(changes, room, |change| change_line(change, max_text).len());
    snapshot::mark_seen(page, shown.iter().map(|change| &change.node));
    let snapshot_changes = shown.iter().map(|change| change_line(change, max_text)).collect();
    cx.add(Diff { snapshot_changes, left_out: changes.len() - shown.len() });
}

async fn add_markdown(
    cx: &Cx,
    page: &Page,
    args: &TakeSnapshot,
    root: Option<&str>,
    destination: Option<Destination>,
) -> Result {
    let (unfolded, lacking) = pictures::unfold_text(page).await?;
    let (all, filter) = (snapshot::markdown(page, root).await?, args.filter());
    drop(unfolded);
    super::screenshot::tell_lacking(cx, &lacking);
    let lines = cx.searching(filter.query, |search| filter.apply_to_text(all, search)).await;
    if let Some(destination) = destination {
        return save(cx, &destination, move |masker| masker.show(&Untrusted::join(lines, "\n")) + "\n").await;
    }
    let (shown, pagination) = args.paging().cut(&lines, cx.room(), |line| line.len() + 1);
    let pagination = Some(pagination).filter(|it| it.total_pages > 1 || it.invalid_page);
    cx.add(Markdown { text: Untrusted::join(shown, "\n"), pagination, is_filtered: filter.query.is_some() });
    Ok(())
}

async fn save(
    cx: &Cx,
    destination: &Destination,
    text: impl FnOnce(&tabscope_reply::Masker) -> String + Send + 'static,
) -> Result {
    cx.survey().await;
    let masker = cx.masker();
    let path = cx.save(destination, move |file| file.write_all(text(&masker).as_bytes())).await?;
    cx.add(Saved { snapshot_file_path: path.display().to_string() });
    Ok(())
}
