//! Running a caller's JavaScript.

use tabscope_page::action::Wait;
use tabscope_page::evaluation::{self, Script};
use tabscope_page::{DialogAnswer, dialog, element};
use tabscope_reply::save_unmasked;

use crate::acting::finished;
use crate::action::{EvaluateScript, ScriptFormat};
use crate::options::browser::JAVASCRIPT;
use crate::prelude::*;

const MAX_SOURCE_BYTES: u64 = 20 << 20;

pub fn tools() -> Vec<Tool> {
    let description = "Run a JavaScript function in the page and get its result as JSON.";
    let tool =
        Tool::on_page(EVALUATE_SCRIPT, &DEBUGGING, description, evaluate_script).access(Access::Act).needs(&JAVASCRIPT);
    vec![
        tool.writes_files()
            .deadline(55)
            .positional(&["function"])
            .lists_argument_with("serviceWorkerId", "categoryExtensions"),
    ]
}

async fn evaluate_script(cx: Cx, page: Arc<Page>, args: EvaluateScript) -> Result {
    let invalid = |why| Err(Failure::invalid_arguments(EVALUATE_SCRIPT, why));
    let source = match (args.function, &args.source_path) {
        (Some(source), None) => source,
        (None, Some(path)) => encoding_rs::UTF_8.decode(&cx.files().read(path, MAX_SOURCE_BYTES)?).0.into_owned(),
        _ => return invalid("give either function or sourcePath"),
    };
    let is_classic = args.format == Some(ScriptFormat::Script);
    if !args.args.is_empty() && (is_classic || args.service_worker_id.is_some()) {
        return invalid("args go only to a function in a page");
    }
    let destination =
        args.file_path.map(|path| cx.destination(&path.or_extension("json"), FileKind::Data)).transpose()?;
    let answer = args.dialog_action.map(|action| match action.as_str() {
        "accept" => DialogAnswer::Accept(None),
        "dismiss" => DialogAnswer::Dismiss,
        _ => DialogAnswer::Accept(Some(action)),
    });
    // Only when told to is a page left that asks to stay.
    let answers = dialog::answer_all(&page, answer.clone(), answer.or(Some(DialogAnswer::Accept(None))));
    let work = async {
        let mut elements = Vec::new();
        for uid in &args.args {
            elements.push(element::to_act_on(&page, uid).await?);
        }
        evaluation::evaluate(
            &page,
            if is_classic { Script::Classic(&source) } else { Script::Function(&source, &elements) },
        )
        .await
    };
    let wait = if args.wait_for_stable_dom == Some(false) { Wait::Never } else { Wait::IfStarted };
    let outcome = cx.act(&page, wait, work).await?;
    drop(answers);
    let value = finished(outcome, "the script had a result")?;
    let json = result(&cx, value).await;
    if let Some(destination) = destination {
        let path = cx.save(&destination, move |file| save_unmasked(&json, file)).await?;
        cx.say(format_args!("Script ran on page. Output saved to {}.", path.display()));
    } else {
        cx.say("Script ran on page and returned:");
        cx.say_block("json", json);
    }
    if cx.with_answer(|answer| answer.observed.seen.changed) {
        cx.read_changes(&page).await;
    }
    Ok(())
}

/// What to show of a script's value. A script may give a secret that the page keeps, without its name.
pub async fn result(cx: &Cx, value: Option<Untrusted>) -> Untrusted {
    if value.is_some() {
        cx.survey_as(tabscope_workspace::Survey::Quick).await;
    }
    value.unwrap_or_else(|| "undefined".into())
}
