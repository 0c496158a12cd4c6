//! Ten tools for a model that only guides: the same code, with `tabId` for the page and `id` for the element.

use serde_json::{Map, Value};
use tabscope_page::evaluation::{self, Script};
use tabscope_page::navigation::{self, Destination};
use tabscope_page::snapshot::{self, Node};
use tabscope_page::targets;
use tabscope_reply::{Data, DataFormat, data};

use super::common::GUIDE;
use super::highlight::{self, ABOUT_HIGHLIGHT, without_element};
use super::waits;
use crate::Options;
use crate::families::navigation::{WAY_TO_MASKED_URL, go};
use crate::families::script;
use crate::options::browser::JAVASCRIPT;
use crate::prelude::*;
use crate::tool::Routing;

pub static GUIDE_MODE: Flag =
    Flag::new("guide", "Tools", FlagKind::OFF, "Offer only the ten tools that guiding a person needs")
        .conflicts(&["slim"]);

/// Of one name, value, title or URL.
const MAX_TEXT: usize = 300;

pub fn tools() -> Vec<Tool> {
    let about_snapshot = "Read the tab as a list of elements, each with an id to highlight.";
    let on_tab = [
        Tool::on_page(GUIDE_SNAPSHOT, &GUIDE, about_snapshot, snapshot).read_only().bare(),
        Tool::on_page("focus_tab", &GUIDE, "Bring a tab to the front.", focus_tab).access(Access::Free),
        Tool::on_page("navigate", &NAVIGATION, "Open a URL in the tab.", navigate)
            .access(Access::Recover)
            .way_without_mask(WAY_TO_MASKED_URL),
        Tool::on_page("evaluate", &DEBUGGING, "Run JavaScript in the tab; get the last value as JSON.", evaluate)
            .needs(&JAVASCRIPT)
            .bare(),
        Tool::on_page(HIGHLIGHT, &GUIDE, ABOUT_HIGHLIGHT, highlight),
        waits::wait_for_action_tool(wait_for_action),
    ];
    let on_tab = on_tab.into_iter().chain(without_element());
    let about_tabs = "List the open tabs. Other tools take an id as tabId, and without it use the tab last used.";
    [Tool::new("list_tabs", &GUIDE, about_tabs, list_tabs).read_only().bare().deadline(150)]
        .into_iter()
        .chain(on_tab.map(|tool| tool.routing(Routing::LastUsed(Some("tabId")))))
        .map(|tool| tool.only_in(&GUIDE_MODE))
        .collect()
}

/// Renames the usual tools' arguments under `--guide`, for a caller that knows only those.
pub fn spelled_for_mode(arguments: Map<String, Value>, options: &Options) -> Map<String, Value> {
    let rename = |name: String| match name.as_str() {
        "pageId" if options.on(&GUIDE_MODE) => "tabId".into(),
        "uid" if options.on(&GUIDE_MODE) => "id".into(),
        _ => name,
    };
    arguments.into_iter().map(|(name, value)| (rename(name), value)).collect()
}

/// As many of the rows as fit, as one JSON array, which a cut would spoil. A last row tells of the rest.
fn fit_rows(
    cx: &Cx,
    rows: &[Data],
    page_idx: Option<usize>,
    note: impl Fn(&Pagination) -> Data,
) -> Result<(Data, Pagination)> {
    let paging = Paging { page_size: None, page_idx };
    let (shown, pagination) = paging.cut(rows, cx.room(), |row| row.size() + 1);
    if pagination.invalid_page {
        return Err(Failure::new(format!("The last pageIdx is {}.", pagination.total_pages - 1)).next("Start from 0."));
    }
    let all: Vec<_> = shown.iter().cloned().chain(pagination.has_next_page.then(|| note(&pagination))).collect();
    Ok((Data::of(&all), pagination))
}

#[derive(Serialize)]
struct Tabs {
    pages: Data,
}

impl Section for Tabs {
    fn render(&self, out: &mut Text) {
        out.data(self.pages.clone(), DataFormat::Json);
    }
}

async fn list_tabs(cx: Cx, _: NoArguments) -> Result {
    let workspace = cx.workspace().await?;
    targets::refresh(&*workspace.browser().await?).await?;
    let row =
        |page: &Arc<Page>| data!({"id": page.id(), "title": page.title().clip(100), "url": page.url().clip(MAX_TEXT)});
    let rows: Vec<_> = workspace.pages().iter().map(row).collect();
    let note =
        |at: &Pagination| data!({"id": null, "title": format!("{} more tabs", at.total - at.end_index), "url": ""});
    cx.add(Tabs { pages: fit_rows(&cx, &rows, None, note)?.0 });
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Snapshot {
    /// For the rest of a long list
    page_idx: Option<usize>,
}

fn node_row(node: &Node) -> Data {
    let state = |(name, value): (&str, Option<Untrusted>)| match (name, value) {
        ("disableable" | "focusable", _) => None,
        (name, None) => Some(name.into()),
        ("checked" | "pressed" | "haspopup" | "invalid", Some(value)) => Some(phrase!("{name}={}", value.clip(20))),
        _ => None,
    };
    data!({
        "id": node.uid,
        "role": if node.role.is_empty() { "StaticText" } else { node.role },
        "name": node.name().clip(MAX_TEXT),
        "value": node.value().unwrap_or_default().clip(MAX_TEXT),
        "states": node.attributes().filter_map(state).collect::<Vec<_>>(),
    })
}

async fn snapshot(cx: Cx, page: Arc<Page>, args: Snapshot) -> Result {
    let snapshot = snapshot::take(&page, false).await?;
    let rows: Vec<_> = snapshot.nodes.iter().map(node_row).collect();
    let note = |at: &Pagination| {
        let name = format!("{} more: call snapshot with pageIdx {}", at.total - at.end_index, at.current_page + 1);
        data!({"id": "", "role": "note", "name": name, "value": "", "states": []})
    };
    let (rows, shown) = fit_rows(&cx, &rows, args.page_idx, note)?;
    cx.with_answer(|answer| answer.reply.message.data(rows, DataFormat::Json));
    snapshot::mark_seen(&page, &snapshot.nodes[shown.start_index..shown.end_index]);
    Ok(())
}

async fn focus_tab(cx: Cx, page: Arc<Page>, _: NoArguments) -> Result {
    navigation::bring_to_front(&page).await?;
    cx.say(format_args!("Tab {} is in front.", page.id()));
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
struct Navigate {
    url: String,
}

async fn navigate(cx: Cx, page: Arc<Page>, args: Navigate) -> Result {
    go(&cx, &page, Destination::Url(args.url).into()).await
}

#[derive(Deserialize, JsonSchema)]
struct Evaluate {
    script: String,
}

async fn evaluate(cx: Cx, page: Arc<Page>, args: Evaluate) -> Result {
    cx.say(script::result(&cx, evaluation::evaluate(&page, Script::Classic(&args.script)).await?).await);
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Highlight {
    id: String,
    /// Plain text, in the person's language
    tip: String,
    /// Adds a button with this label, which also ends the wait
    next_label: Option<String>,
}

async fn highlight(cx: Cx, page: Arc<Page>, Highlight { id, tip, next_label }: Highlight) -> Result {
    highlight::highlight(cx, page, highlight::Highlight { uid: id, tip, next_label }).await
}

#[derive(Deserialize, JsonSchema)]
struct WaitForAction {
    /// In place of the highlighted element
    id: Option<String>,
    /// ms, default 45000
    timeout: Option<u64>,
}

async fn wait_for_action(cx: Cx, page: Arc<Page>, WaitForAction { id, timeout }: WaitForAction) -> Result {
    waits::wait_for_action(cx, page, waits::WaitForAction { uid: id, timeout }).await
}
