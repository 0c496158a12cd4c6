//! The path of every call: find the tool, check the arguments, find the page, wait its turn, run, conclude.

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::OptionFuture;
use serde_json::{Map, Value};
use tabscope_page::{Error, Page, dialog};
use tabscope_reply::{Untrusted, phrase};
use tabscope_scripts::hot_update;
use tokio::time::sleep;

use crate::context::{Cx, Tool};
use crate::failure::{Failure, FailureKind, Result};
use crate::files::OVERWRITE;
use crate::tool::Access;
use crate::{Ticket, arguments, masked_input, routing, sections};

/// A page or a browser that does not answer a trivial command for this long is reported as not responding.
const SILENCE: Duration = Duration::from_secs(8);
/// A call that is over sooner has no need to ask whether the browser is alive.
const PROBE_DELAY: Duration = Duration::from_millis(500);

/// Runs one tool, and leaves its whole reply in `cx`. A step of another call has no ticket.
pub(crate) async fn run(cx: &Cx, name: &str, arguments: Map<String, Value>, ticket: Option<Ticket>) {
    // Both halves are boxed, as the future of a whole call would nest too deeply for the compiler.
    let outcome = tokio::select! {
        biased;
        outcome = dispatch(cx, name, arguments, ticket).boxed() => outcome.map_err(|it| it.in_view_of(cx.page().as_deref())),
        () = async { sleep(PROBE_DELAY).await; cx.browser_silence(SILENCE - PROBE_DELAY * 2).await } => Err(Failure::silent_browser()),
        allowed = cx.deadline().passed() => Err(Failure::late(allowed, cx.page().as_deref()).await),
    };
    conclude(cx, outcome).boxed().await;
}

/// Adds what every reply tells: notices, the page's state, its effects, and the failure if there is one.
async fn conclude(cx: &Cx, outcome: Result) {
    let page = cx.page();
    let mut answer = cx.with_answer(std::mem::take);
    for note in answer.notes.drain(..) {
        answer.reply.message.line(note);
    }
    if let Err(failure) = outcome {
        answer.failure = Some(failure.explain(|tool| cx.offers(tool), page.as_ref()).await);
    }
    // A wait never holds what the person typed, which effects could. The page's next reply tells them.
    let is_explained_by_status = answer.failure.as_ref().is_some_and(|it| it.kind != FailureKind::ElementLost);
    if is_explained_by_status || cx.tool().is_some_and(|tool| !tool.bare) {
        sections::add_status(&mut answer, cx, cx.client().workspace.as_ref().ok(), page.as_ref()).await;
    }
    cx.with_answer(|own| *own = answer);
}

/// The tool, if this caller may use it, and the arguments as it takes them.
pub(crate) fn prepare(
    cx: &Cx,
    name: &str,
    arguments: Map<String, Value>,
) -> Result<(&'static Tool, Map<String, Value>)> {
    let tool = cx.registry().find(name, cx.options(), cx.caller().all_categories)?;
    let arguments =
        arguments::check(tool.schema(), arguments, "").map_err(|why| Failure::invalid_arguments(name, &why))?;
    masked_input::check(tool, &arguments)?;
    Ok((tool, arguments))
}

async fn dispatch(cx: &Cx, name: &str, arguments: Map<String, Value>, ticket: Option<Ticket>) -> Result {
    let (tool, mut arguments) = prepare(cx, name, arguments)?;
    cx.set_tool(tool, label(tool, &arguments), arguments.shift_remove(OVERWRITE).is_some_and(|value| value == true));
    let asked =
        arguments.get("timeout").and_then(Value::as_u64).map(|ms| Duration::from_millis(ms.min(u32::MAX.into())));
    cx.deadline().allow(tool.deadline + asked.unwrap_or_default());
    if tool.early.is_some_and(|answer| answer(cx, &arguments)) {
        return Ok(());
    }
    let Some(page) = routing::page_for(cx, tool, &mut arguments, ticket.as_ref()).await? else {
        drop(ticket);
        return (tool.handler)(cx.clone(), None, arguments.into()).await;
    };
    match tool.access {
        Access::Watch | Access::Free => drop(ticket),
        _ => cx.take_turn(&page, ticket).await?,
    }
    cx.set_page(&page);
    cx.deadline().allow(page.stretch(tool.deadline) + asked.unwrap_or_default());
    page.attach().await?;
    if let Some(obstacle) = obstacle(&page, tool.access) {
        return Err(obstacle.into());
    }
    // First in the renderer's queue, so that the tool's own work cannot make the page look stuck.
    let probe = matches!(tool.access, Access::Read | Access::Act).then(|| page.responds(page.stretch(SILENCE)));
    tokio::select! {
        biased;
        outcome = run_on_current_code(cx, tool, &page, arguments) => outcome,
        error = interruption(&page, tool.access) => Err(error.into()),
        Some(false) = OptionFuture::from(probe) => Err(Failure::stuck(&page)),
    }
}

/// An edit that the development server has announced is let in first.
async fn run_on_current_code(cx: &Cx, tool: &Tool, page: &Arc<Page>, arguments: Map<String, Value>) -> Result {
    let is_read = tool.access == Access::Read;
    if is_read && !cx.is_step() {
        hot_update::allow_for_edit(page).await;
    }
    if is_read || tool.access == Access::Act {
        hot_update::finish(page).await;
    }
    if matches!(tool.access, Access::Act | Access::Steps) {
        tabscope_servers::connect(page).await;
    }
    let outcome = (tool.handler)(cx.clone(), Some(page.clone()), arguments.into()).await;
    cx.with_answer(|answer| answer.has_read_page = is_read);
    outcome
}

impl Cx {
    /// Reads once more if an edit has arrived meanwhile.
    pub(crate) async fn read_current_code<F: Future<Output = Result>>(
        &self,
        page: &Page,
        read: impl Fn() -> F,
    ) -> Result {
        read().await?;
        if hot_update::is_pending(page) {
            self.with_answer(std::mem::take);
            hot_update::finish(page).await;
            read().await?;
        }
        Ok(())
    }
}

/// The tool, with its element if it has one.
fn label(tool: &Tool, arguments: &Map<String, Value>) -> Untrusted {
    match arguments.get("uid").and_then(Value::as_str) {
        Some(uid) => phrase!("{} {}", tool.name, Untrusted::from(uid).clip(80)),
        None => tool.name.into(),
    }
}

fn obstacle(page: &Page, access: Access) -> Option<Error> {
    if !matches!(access, Access::Read | Access::Act | Access::Watch) {
        return None;
    }
    page.dialog().map(Error::from).or(page.has_crashed().then_some(Error::Crashed))
}

async fn interruption(page: &Page, access: Access) -> Error {
    let trouble = async {
        tokio::select! {
            dialog = dialog::opened(page) => dialog.into(),
            error = page.broken() => error,
        }
    };
    match access {
        Access::Read | Access::Watch => trouble.await,
        // The action gets a moment to report the dialog or the closing as its own result.
        Access::Act => {
            let error = trouble.await;
            sleep(Duration::from_millis(if matches!(error, Error::Crashed) { 0 } else { 1200 })).await;
            error
        }
        Access::Recover => page.ended().await,
        Access::Steps | Access::Free => pending().await,
    }
}
