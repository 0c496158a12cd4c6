//! Moving a page on, and answering its dialogs.

use tabscope_inspect::edits;
use tabscope_page::navigation::{self, Arrival, Destination, Navigation};
use tabscope_page::{DialogAnswer, action, loading, logs};

use super::page_list::add_pages;
use crate::action::{DialogChoice, HandleDialog, NavigatePage, NavigationKind};
use crate::prelude::*;
use crate::sign_in::secrets::{Piece, SecretsFile};

pub const WAY_TO_MASKED_URL: &str = "Click the link itself, go back or reload, or give the URL with its real value.";

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::on_page(NAVIGATE_PAGE, &NAVIGATION, "Go to a URL, back or forward, or reload.", navigate_page)
            .access(Access::Recover)
            .way_without_mask(WAY_TO_MASKED_URL),
        Tool::on_page(
            HANDLE_DIALOG,
            &INPUT,
            "Answer an open alert, confirm, prompt or beforeunload dialog.",
            handle_dialog,
        )
        .access(Access::Free),
    ]
}

/// 0 means the default.
pub fn time_limit(milliseconds: Option<u64>) -> Option<Duration> {
    milliseconds.filter(|ms| *ms > 0).map(|ms| Duration::from_millis(ms.min(u32::MAX.into())))
}

async fn navigate_page(cx: Cx, page: Arc<Page>, args: NavigatePage) -> Result {
    let to = match (args.kind.unwrap_or(NavigationKind::Url), args.url) {
        (NavigationKind::Url, Some(url)) => Destination::Url(SecretsFile::expand_url(cx.options(), &cx.masker(), url)?),
        (NavigationKind::Url, None) => {
            return Err(Failure::invalid_arguments(NAVIGATE_PAGE, "give a url, or the type back, forward or reload"));
        }
        (NavigationKind::Back, _) => Destination::Back,
        (NavigationKind::Forward, _) => Destination::Forward,
        (NavigationKind::Reload, _) => Destination::Reload { ignore_cache: args.ignore_cache },
    };
    let leave_anyway = args.handle_before_unload == Some(DialogChoice::Accept);
    let init_script = args.init_script.filter(|script| !script.is_empty());
    record_calls(&page, args.record_calls).await?;
    go(&cx, &page, Navigation { to, leave_anyway, init_script, timeout: time_limit(args.timeout) }).await?;
    add_pages(&cx).await
}

/// Without a wish, the page stays as it is.
pub async fn record_calls(page: &Arc<Page>, wish: Option<bool>) -> Result {
    if let Some(is_on) = wish {
        tabscope_recording::set(page, is_on).await?;
    }
    Ok(())
}

/// Navigates, and says how it went.
pub async fn go(cx: &Cx, page: &Page, navigation: Navigation) -> Result {
    let verb = match navigation.to {
        Destination::Url(_) => Some("navigated"),
        Destination::Back => Some("navigated back"),
        Destination::Forward => Some("navigated forward"),
        Destination::Reload { .. } => None,
    };
    let posts_again = verb.is_none() && loading::came_from_post(page).await;
    let arrival = navigation::navigate(page, navigation).await;
    cx.with_answer(|answer| answer.told_arrival = true);
    let Arrival::Page { url, status, loaded } = arrival? else {
        cx.say("The URL is a download, so the page stays where it was.");
        return Ok(());
    };
    let url = url.clip(500);
    match (status.filter(|status| *status >= 400), verb) {
        (Some(status), _) => {
            cx.say(phrase!("Navigated to {}, but the server answered with HTTP status {status}.", url))
        }
        (None, Some(verb)) => cx.say(phrase!("Successfully {verb} to {}.", url)),
        (None, None) => cx.say("Successfully reloaded the page."),
    }
    if posts_again {
        cx.say("The page was the answer to a form, which was sent again.");
    }
    if !loaded && page.dialog().is_none() {
        let waiting =
            logs::requests(page, false).entries.into_iter().filter(|it| it.ended.is_none() && it.failure.is_none());
        let waiting: Vec<_> = waiting.take(3).map(|request| crate::sections::request_line(&request)).collect();
        cx.say(phrase!("It has not finished loading. {}", Untrusted::join(waiting, "; ")));
    }
    Ok(())
}

/// For a tool that reloads unless it is told otherwise: refuses if that would lose what was entered.
pub async fn keep_edits(page: &Page, next: &str) -> Result {
    match edits::edited_field(page).await {
        Some(field) => Err(Failure::new(phrase!("A reload would lose what was entered in {}.", field)).next(next)),
        None => Ok(()),
    }
}

async fn handle_dialog(cx: Cx, page: Arc<Page>, args: HandleDialog) -> Result {
    let accept = args.action == DialogChoice::Accept;
    let pieces = args.prompt_text.as_deref().map(Piece::split);
    let secrets = SecretsFile::for_typing(cx.options(), &cx.masker(), pieces.iter().flatten())?;
    let origin = page.dialog().map(|dialog| dialog.origin).unwrap_or_default();
    let text = pieces.map(|pieces| secrets.expand(&pieces, &origin)).transpose()?;
    let answer = if accept { DialogAnswer::Accept(text) } else { DialogAnswer::Dismiss };
    cx.claim_actions(&page);
    let observed = action::answer_dialog(&page, cx.label(), &answer).await?;
    cx.with_answer(|answer| answer.observed = observed);
    cx.say(format_args!("Successfully {} the dialog", if accept { "accepted" } else { "dismissed" }));
    cx.read_changes(&page).await;
    add_pages(&cx).await
}
