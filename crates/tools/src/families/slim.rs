//! Three tools for a model with little room. With no tool to answer a dialog, they dismiss each one and say so.

use tabscope_page::action::Wait;
use tabscope_page::evaluation::{self, Script};
use tabscope_page::navigation::{self, Arrival, Destination};
use tabscope_page::{DialogAnswer, dialog};

use super::navigation::WAY_TO_MASKED_URL;
use crate::acting::finished;
use crate::options::browser::JAVASCRIPT;
use crate::prelude::*;
use crate::tool::Routing;

pub fn tools() -> Vec<Tool> {
    let tools = [
        Tool::on_page("navigate", &NAVIGATION, "Open a URL.", navigate).way_without_mask(WAY_TO_MASKED_URL),
        Tool::on_page("evaluate", &DEBUGGING, "Run JavaScript in the page; get the last value as JSON.", evaluate)
            .needs(&JAVASCRIPT),
        Tool::on_page("screenshot", &DEBUGGING, "Save a picture of the page; get its path.", screenshot).writes_files(),
    ];
    tools.into_iter().map(|tool| tool.only_in(&SLIM).routing(Routing::OwnTab).access(Access::Recover)).collect()
}

async fn without_dialogs(page: &Page) -> Result<impl Send + use<'_>> {
    dialog::dismiss(page).await?;
    Ok(dialog::answer_all(page, Some(DialogAnswer::Dismiss), Some(DialogAnswer::Dismiss)))
}

/// `work`, unless the page crashes first or has crashed.
async fn while_alive<T>(page: &Page, work: impl Future<Output = Result<T>>) -> Result<T> {
    let _answers = without_dialogs(page).await?;
    tokio::select! {
        biased;
        error = page.broken() => Err(Failure::from(error).next("Navigate again.")),
        outcome = work => outcome,
    }
}

#[derive(Deserialize, JsonSchema)]
struct Navigate {
    url: String,
}

async fn navigate(cx: Cx, page: Arc<Page>, args: Navigate) -> Result {
    let _answers = without_dialogs(&page).await?;
    let arrival = navigation::navigate(&page, Destination::Url(args.url).into()).await.map_err(|error| match error {
        tabscope_page::Error::Stayed => Failure::from(error).next("Save or clear the form first."),
        other => other.into(),
    });
    cx.with_answer(|answer| answer.told_arrival = true);
    match arrival? {
        Arrival::Page { url, status: Some(status @ 400..), .. } => {
            cx.say(phrase!("Navigated to {}. HTTP status {status}.", url))
        }
        Arrival::Page { url, .. } => cx.say(phrase!("Navigated to {}.", url)),
        Arrival::Download => cx.say("The URL is a download."),
    }
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
struct Evaluate {
    script: String,
}

async fn evaluate(cx: Cx, page: Arc<Page>, args: Evaluate) -> Result {
    let work = async {
        finished(
            cx.act(&page, Wait::IfStarted, evaluation::evaluate(&page, Script::Classic(&args.script))).await?,
            "the script had a result",
        )
    };
    let value = while_alive(&page, work).await?;
    cx.say(super::script::result(&cx, value).await);
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Screenshot {
    file_path: Option<FilePath>,
}

async fn screenshot(cx: Cx, page: Arc<Page>, args: Screenshot) -> Result {
    cx.say(while_alive(&page, super::screenshot::save_viewport(&cx, &page, args.file_path)).await?.display());
    Ok(())
}
