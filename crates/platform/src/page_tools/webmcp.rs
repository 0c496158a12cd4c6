//! Tools that a page registers with WebMCP, by script or as forms.

use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tabscope_browser::page::{Frame, OnDrop};
use tabscope_browser::{Error, Page, Result};
use tabscope_model::{Reveal, Untrusted};
use tokio::sync::mpsc::unbounded_channel;

use super::{PageTool, json_text, json_value, number_repeated_names};
use crate::explain;

const SWITCH_ON: &str = "Use a recent Chrome, started with --enable-features=WebMCP.";

pub struct Offer {
    pub tools: Vec<PageTool>,
    /// The frames that did not answer in time.
    pub late: usize,
    registrations: Vec<Registration>,
    page: Arc<Page>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Registration {
    #[serde(flatten)]
    tool: PageTool,
    #[serde(default)]
    frame_id: String,
    /// The form, if the tool is one.
    backend_node_id: Option<i64>,
    #[serde(default)]
    awaits_submission: bool,
}

pub enum Outcome {
    Output(Untrusted),
    /// It threw, or its result says that it is an error.
    Failed(Untrusted),
    /// The tool is a form that does not submit itself. It has been filled in.
    AwaitsSubmission,
    /// Its document went away before it answered.
    Navigated,
}

impl Offer {
    pub async fn of(page: &Arc<Page>) -> Result<Self> {
        #[derive(Deserialize)]
        struct Added {
            tools: Vec<Registration>,
        }
        let found = Arc::new(Mutex::new(Vec::<Registration>::new()));
        let heard = found.clone();
        let _listening = page.listen(move |_, event| {
            if event.method == "WebMCP.toolsAdded" {
                heard.lock().extend(event.parse::<Added>().into_iter().flat_map(|added| added.tools));
            }
        });
        // Each time, this tells of the tools of the session's own frame before it is answered.
        let asked: Vec<_> = page.frame_sessions().iter().map(|it| it.run("WebMCP.enable", json!({}))).collect();
        let mut asked = asked.into_iter();
        if let Some(main) = asked.next() {
            main.await.map_err(|error| explain(error, "use WebMCP", SWITCH_ON))?;
        }
        // A frame that is busy or gone must not hide the tools of the others.
        let deadline = tokio::time::Instant::now() + std::time::Duration::from_secs(2);
        let mut late = 0;
        for frame in asked {
            late += usize::from(tokio::time::timeout_at(deadline, frame).await.is_err());
        }
        let mut registrations = std::mem::take(&mut *found.lock());
        let frames = page.frames();
        let shares_session = |frame: &&Frame| {
            frames.iter().any(|parent| frame.parent.as_ref() == Some(&parent.id) && parent.session == frame.session)
        };
        for frame in frames.iter().filter(shares_session) {
            let asked = tokio::time::timeout_at(deadline, ask_frame(page, frame)).await;
            late += usize::from(asked.is_err());
            registrations.extend(asked.ok().flatten().into_iter().flatten());
        }
        if registrations.is_empty() {
            check_available(page).await?;
        }
        // The main frame comes first, so that an inner one cannot take a name from it.
        registrations.sort_by_key(|it| frames.iter().position(|frame| frame.id == it.frame_id).unwrap_or(usize::MAX));
        let mut seen = std::collections::HashSet::new();
        registrations.retain(|it| seen.insert((it.frame_id.clone(), it.tool.name.clone())));
        let frame_url = |id: &str| page.frame(id).filter(|frame| frame.parent.is_some()).map(|frame| frame.url());
        let mut tools: Vec<_> =
            registrations.iter().map(|it| PageTool { frame_url: frame_url(&it.frame_id), ..it.tool.clone() }).collect();
        number_repeated_names(&mut tools);
        Ok(Self { tools, late, registrations, page: page.clone() })
    }

    /// Dropping the future cancels the invocation.
    pub async fn execute(&self, index: usize, input: &Value) -> Result<Outcome> {
        let gone = || Error::Other("The tool's frame has gone. List the tools again.".into());
        let Registration { tool, frame_id, backend_node_id, awaits_submission } =
            self.registrations.get(index).ok_or_else(gone)?;
        let frame = self.page.frame(frame_id).ok_or_else(gone)?;
        let (heard, mut news) = unbounded_channel();
        let _listening = self.page.listen(move |_, event| {
            if matches!(event.method, "WebMCP.toolResponded" | "Page.frameNavigated" | "Page.frameDetached") {
                let _ = heard.send(event.parse::<Value>().unwrap_or_default());
            }
        });
        self.page.note_input();
        let params = json!({"frameId": frame_id, "toolName": tool.name.reveal(), "input": input});
        let begun = frame.session.call::<Value>("WebMCP.invokeTool", params).await;
        let begun = begun.map_err(|error| explain(error, "run the tool", "List the tools again."))?;
        let unless_answered = OnDrop(|| frame.session.send("WebMCP.cancelInvocation", begun.clone()));
        let waits = *awaits_submission
            || backend_node_id.is_some() && json_value(tool.annotations.as_ref())["autosubmit"] != true;
        if waits {
            // A form that cannot take the input says so before this is answered.
            frame.session.ping().await?;
        }
        let outcome = loop {
            let answer = match news.try_recv() {
                Ok(answer) => answer,
                Err(_) if waits => break Ok(Outcome::AwaitsSubmission),
                Err(_) => news.recv().await.ok_or(Error::Closed)?,
            };
            if answer["invocationId"] == begun["invocationId"] {
                break Ok(read_answer(answer));
            }
            if self.page.frame(frame_id).is_none_or(|now| now.document != frame.document) {
                break Ok(Outcome::Navigated);
            }
        };
        unless_answered.cancel();
        outcome
    }
}

/// Chrome tells of the tools of a frame within its parent's process only as they are added.
async fn ask_frame(page: &Page, frame: &Frame) -> Option<Vec<Registration>> {
    let tools: Vec<Registration> =
        page.call_isolated(frame, include_str!("../../js/frame-tools.js"), json!([])).await.ok()?;
    Some(tools.into_iter().map(|tool| Registration { frame_id: frame.id.clone(), ..tool }).collect())
}

fn read_answer(mut answer: Value) -> Outcome {
    if answer["status"] == "Completed" {
        let output = answer["output"].take();
        return if output["isError"] == true {
            Outcome::Failed(json_text(&output))
        } else {
            Outcome::Output(json_text(&output))
        };
    }
    let thrown = &answer["exception"];
    let reasons = [&thrown["description"], &thrown["value"], &answer["errorText"], &answer["status"]];
    let why = reasons.iter().filter_map(|it| it.as_str()).find(|it| !it.is_empty()).unwrap_or_default();
    Outcome::Failed(why.into())
}

/// "No tools" would mislead where the page had no way to register any.
async fn check_available(page: &Page) -> Result<()> {
    let expression = "[isSecureContext, 'modelContext' in document || 'modelContext' in navigator]";
    let found: Value =
        page.session()?.call("Runtime.evaluate", json!({"expression": expression, "returnByValue": true})).await?;
    match &found["result"]["value"] {
        state if state[1] == true || !page.is_on_web() => Ok(()),
        state if state[0] == false => Err(Error::Other("WebMCP is only for pages on https or localhost.".into())),
        _ => Err(Error::other(format!("WebMCP is switched off in this browser. {SWITCH_ON}"))),
    }
}
