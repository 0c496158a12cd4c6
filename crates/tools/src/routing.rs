//! Which page a call means.

use std::sync::{Arc, Weak};

use serde_json::{Map, Value};
use tabscope_page::{Page, snapshot};
use tabscope_workspace::Workspace;

use crate::Ticket;
use crate::context::{Cx, Tool};
use crate::failure::{Failure, Result};
use crate::names::NEW_PAGE;
use crate::options::switches::PAGE_ID_ROUTING;
use crate::sections::page_line;
use crate::tool::{Access, Routing};

const MAX_LISTED: usize = 30;

/// Takes the page's own argument out of `arguments`.
pub async fn page_for(
    cx: &Cx,
    tool: &Tool,
    arguments: &mut Map<String, Value>,
    ticket: Option<&Ticket>,
) -> Result<Option<Arc<Page>>> {
    if tool.routing == Routing::None {
        return Ok(None);
    }
    if let Some(Ticket(turn)) = ticket {
        // Each earlier call gives up its ticket once it has found its page, within its own deadline.
        cx.deadline().excluding(turn.reached()).await;
    }
    let workspace = cx.workspace().await?;
    workspace.check_guards().map_err(|error| Failure::from(error).after("This call was not begun."))?;
    if let Some(wanted) = arguments.get("serviceWorkerId").and_then(Value::as_str) {
        let worker = workspace.extension_workers().into_iter().find(|worker| format!("sw-{}", worker.id()) == wanted);
        let missing = || {
            Failure::new(format!("No running service worker has the id {wanted:?}."))
                .next("Call list_pages for the ids.")
        };
        return worker.map(Some).ok_or_else(missing);
    }
    if tool.routing == Routing::OwnTab
        && let Some(page) = own_tab(cx, workspace).await?
    {
        workspace.select(&page);
        return Ok(Some(page));
    }
    let pages = workspace.pages();
    let page = match tool.page_argument().and_then(|name| arguments.shift_remove(name)) {
        Some(id) => {
            let page = pages.iter().find(|page| id == page.id()).cloned();
            page.ok_or_else(|| among(format!("No page found with id {id}."), workspace))?
        }
        None => match implied(cx, tool, arguments, workspace) {
            Some(page) => page,
            None if tool.routing == Routing::IfClear => return Ok(None),
            None if pages.is_empty() && tool.access == Access::Recover => workspace.open_page(None, false).await?,
            None if pages.is_empty() => return Err(among("No page found.".into(), workspace)),
            None => return Err(among("Several pages are open, so pageId is needed.".into(), workspace)),
        },
    };
    if matches!(tool.routing, Routing::LastUsed(_) | Routing::OwnTab) {
        workspace.select(&page);
    }
    Ok(Some(page))
}

#[derive(Default)]
struct OwnTab(tokio::sync::Mutex<Weak<Page>>);

/// The caller's tab in a person's browser, opened if need be. `None` where every tab is the caller's.
async fn own_tab(cx: &Cx, workspace: &Workspace) -> Result<Option<Arc<Page>>> {
    if workspace.is_private() || workspace.browser().await?.chrome().is_ours() {
        return Ok(None);
    }
    let slot = cx.slot::<OwnTab>();
    let mut own = slot.0.lock().await;
    let page = match own.upgrade() {
        Some(page) if !page.has_ended() && tabscope_page::targets::is_open(&page).await? => page,
        _ => workspace.open_page(None, false).await?,
    };
    *own = Arc::downgrade(&page);
    Ok(Some(page))
}

fn implied(cx: &Cx, tool: &Tool, arguments: &Map<String, Value>, workspace: &Workspace) -> Option<Arc<Page>> {
    let pages = workspace.pages();
    let uids = mentioned_uids(arguments);
    let by_uid = || pages.iter().find(|page| uids.iter().any(|uid| snapshot::issued(page, uid))).cloned();
    if !cx.options().on(&PAGE_ID_ROUTING) || matches!(tool.routing, Routing::LastUsed(_) | Routing::OwnTab) {
        return cx.page_of_steps().or_else(|| workspace.selected());
    }
    // The tab that the browser starts with does not count while it is blank.
    let counts = |page: &&Arc<Page>| pages.len() == 1 || !(page.status().is_untouched && page.status().is_first_tab);
    let only = match &pages.iter().filter(counts).collect::<Vec<_>>()[..] {
        [only] => Some(Arc::clone(only)),
        _ => None,
    };
    by_uid().or_else(|| cx.page_of_steps()).or(only)
}

/// The values of the arguments that hold uids, in lists too.
fn mentioned_uids(arguments: &Map<String, Value>) -> Vec<&str> {
    let mut uids = Vec::new();
    for (name, value) in arguments {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        uids.extend(items.iter().filter(|_| name.ends_with("uid") || name == "args").filter_map(Value::as_str));
        uids.extend(items.iter().filter_map(Value::as_object).flat_map(mentioned_uids));
    }
    uids
}

fn among(cause: String, workspace: &Workspace) -> Failure {
    let pages = workspace.pages();
    let failure = Failure::new(cause);
    if pages.is_empty() {
        return failure.next_with(NEW_PAGE, format!("Call {NEW_PAGE} to open one."));
    }
    let more = pages.len().checked_sub(MAX_LISTED + 1).map(|more| format!("and {} more", more + 1));
    failure
        .next("The open pages:")
        .details(pages.iter().take(MAX_LISTED).map(|page| page_line(workspace, page)).chain(more.map(Into::into)))
}
