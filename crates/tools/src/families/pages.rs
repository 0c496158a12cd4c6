//! Listing, opening, choosing and closing pages.

use tabscope_page::navigation::{self, Destination, Navigation};

use super::navigation::{WAY_TO_MASKED_URL, go, record_calls, time_limit};
use super::page_list::{add_pages, list_pages};
use crate::action::{ClosePage, DialogChoice, NewPage, SelectPage};
use crate::prelude::*;
use crate::tool::Routing;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(LIST_PAGES, &NAVIGATION, "List the open pages with their ids.", list_pages).read_only(),
        Tool::new(NEW_PAGE, &NAVIGATION, "Open a URL in a new tab.", new_page).way_without_mask(WAY_TO_MASKED_URL),
        Tool::on_page(SELECT_PAGE, &NAVIGATION, "Make a page the selected one.", select_page)
            .routing(Routing::Subject)
            .access(Access::Free),
        Tool::on_page(CLOSE_PAGE, &NAVIGATION, "Close a page.", close_page)
            .routing(Routing::Subject)
            .access(Access::Free),
    ]
}

async fn new_page(cx: Cx, args: NewPage) -> Result {
    let url = crate::sign_in::secrets::SecretsFile::expand_url(cx.options(), &cx.masker(), args.url)?;
    let workspace = cx.workspace().await?;
    workspace.browser().await?.chrome().policy().check_navigation(&url)?;
    let page =
        workspace.open_page(args.isolated_context.as_deref().filter(|name| !name.is_empty()), args.background).await?;
    cx.take_turn(&page, None).await?;
    workspace.select(&page);
    cx.set_page(&page);
    record_calls(&page, args.record_calls).await?;
    let arrived =
        go(&cx, &page, Navigation { timeout: time_limit(args.timeout), ..Destination::Url(url).into() }).await;
    add_pages(&cx).await?;
    arrived
}

async fn select_page(cx: Cx, page: Arc<Page>, args: SelectPage) -> Result {
    cx.workspace().await?.select(&page);
    if args.bring_to_front {
        navigation::bring_to_front(&page).await?;
    }
    add_pages(&cx).await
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
    tokio::join!(super::platform::before_close(&cx, &page), super::performance::before_close(&cx, &page));
    let closed = navigation::close(&page, args.handle_before_unload == Some(DialogChoice::Accept)).await;
    if was_selected && closed.is_err() {
        workspace.select(&page);
    }
    closed?;
    add_pages(&cx).await
}
