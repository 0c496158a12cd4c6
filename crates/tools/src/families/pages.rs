//! Listing, opening, choosing and closing pages.

use tabscope_browser::Workspace;
use tabscope_browser::page::{Destination, Navigation};

use super::navigation::{Answer, WAY_TO_MASKED_URL, go, time_limit};
use crate::prelude::*;
use crate::tool::Routing;

pub const LIST_PAGES: &str = "list_pages";
pub const NEW_PAGE: &str = "new_page";
pub const SELECT_PAGE: &str = "select_page";
pub const CLOSE_PAGE: &str = "close_page";

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(LIST_PAGES, &NAVIGATION, "List the open pages with their ids.", list_pages).read_only().deadline(150),
        Tool::new(NEW_PAGE, &NAVIGATION, "Open a URL in a new tab.", new_page)
            .way_without_mask(WAY_TO_MASKED_URL)
            .deadline(150),
        Tool::on_page(SELECT_PAGE, &NAVIGATION, "Make a page the selected one.", select_page)
            .routing(Routing::Subject)
            .access(Access::Free),
        Tool::on_page(CLOSE_PAGE, &NAVIGATION, "Close a page.", close_page)
            .routing(Routing::Subject)
            .access(Access::Free),
    ]
}

#[derive(Serialize)]
struct Pages {
    pages: Vec<Listed>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    id: u32,
    url: Untrusted,
    title: Untrusted,
    selected: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    isolated_context: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<&'static str>,
}

impl Listed {
    fn of(workspace: &Workspace, page: &Page, selected: Option<u32>) -> Self {
        Self {
            id: page.id(),
            title: page.title().clip(100),
            url: page.url().or("about:blank").clip(300),
            selected: selected == Some(page.id()),
            isolated_context: workspace.context_name(page),
            state: if page.has_crashed() { Some("crashed") } else { page.dialog().map(|_| "dialog open") },
        }
    }

    fn line(&self) -> Untrusted {
        let place = if self.title.is_empty() { self.url.clone() } else { phrase!("{} ({})", &self.title, &self.url) };
        let context = self.isolated_context.as_ref().map(|name| format!(" isolatedContext={name}"));
        let marks =
            [self.selected.then(|| " [selected]".into()), context, self.state.map(|state| format!(" [{state}]"))];
        phrase!("{}: {}{}", self.id, place, marks.into_iter().flatten().collect::<String>())
    }
}

impl Section for Pages {
    const LIST: Option<&'static str> = Some("## Pages");

    fn render(&self, out: &mut Text) {
        out.line("## Pages");
        self.pages.iter().for_each(|page| out.line(page.line()));
        if self.pages.is_empty() {
            out.line("No page is open.");
        }
    }

    fn rest_hint(&self) -> &'static str {
        "Close some pages, or raise the limit."
    }
}

pub fn page_line(workspace: &Workspace, page: &Page) -> Untrusted {
    Listed::of(workspace, page, None).line()
}

/// Ends the reply with the list of pages, except within steps.
pub async fn add_pages(cx: &Cx) -> Result {
    if cx.is_step() { Ok(()) } else { list_pages(cx.clone(), NoArguments {}).await }
}

async fn list_pages(cx: Cx, _: NoArguments) -> Result {
    let workspace = cx.workspace().await?;
    workspace.browser().await?.refresh_targets().await?;
    let selected = workspace.selected().map(|page| page.id());
    cx.add(Pages { pages: workspace.pages().iter().map(|page| Listed::of(workspace, page, selected)).collect() });
    super::platform::after_pages(&cx).await;
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct NewPage {
    url: String,
    #[serde(default)]
    background: bool,
    /// Pages with the same name share cookies and storage, apart from all others
    isolated_context: Option<String>,
    /// ms
    timeout: Option<u64>,
}

async fn new_page(cx: Cx, args: NewPage) -> Result {
    let workspace = cx.workspace().await?;
    workspace.browser().await?.settings().policy.check_navigation(&args.url)?;
    let page =
        workspace.open_page(args.isolated_context.as_deref().filter(|name| !name.is_empty()), args.background).await?;
    let _turn = page.lane().join();
    workspace.select(&page);
    cx.set_page(&page);
    let arrived =
        go(&cx, &page, Navigation { timeout: time_limit(args.timeout), ..Destination::Url(args.url).into() }).await;
    add_pages(&cx).await?;
    arrived
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SelectPage {
    #[serde(default)]
    bring_to_front: bool,
}

async fn select_page(cx: Cx, page: Arc<Page>, args: SelectPage) -> Result {
    cx.workspace().await?.select(&page);
    if args.bring_to_front {
        page.bring_to_front().await?;
    }
    add_pages(&cx).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ClosePage {
    handle_before_unload: Option<Answer>,
}

async fn close_page(cx: Cx, page: Arc<Page>, args: ClosePage) -> Result {
    let workspace = cx.workspace().await?;
    // A browser with a window quits with its last tab.
    let Some(other) = workspace.pages().into_iter().rfind(|other| other.id() != page.id()) else {
        return Err(
            Failure::new("The last open page cannot be closed.").next("Leave it open, or navigate it to about:blank.")
        );
    };
    let was_selected = workspace.selected().is_some_and(|selected| selected.id() == page.id());
    if was_selected {
        workspace.select(&other);
    }
    super::platform::before_close(&cx, &page).await;
    let closed = page.close(args.handle_before_unload == Some(Answer::Accept)).await;
    if was_selected && closed.is_err() {
        workspace.select(&page);
    }
    closed?;
    add_pages(&cx).await
}
