//! Tools that a page registers with WebMCP, by script or as forms.

use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use tabscope_cdp::page::{FrameDetached, FrameNavigated};
use tabscope_cdp::runtime::Evaluate;
use tabscope_cdp::web_mcp::{CancelInvocation, Enable, InvokeTool, Tool, ToolResponded, ToolsAdded};
use tabscope_chrome::OnDrop;
use tabscope_injected as js;
use tabscope_model::{Reveal, Untrusted};
use tabscope_page::{Frame, Page, action, world};
use tokio::sync::mpsc::unbounded_channel;

use super::{PageTool, json_text, json_value, number_repeated_names};
use crate::{Attempt, Error, Result};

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
    #[serde(skip)]
    frame_id: String,
    /// The form, if the tool is one.
    #[serde(skip)]
    backend_node_id: Option<i64>,
    #[serde(default)]
    awaits_submission: bool,
}

impl From<Tool> for Registration {
    fn from(wire: Tool) -> Self {
        let tool = PageTool {
            name: wire.name.into(),
            description: wire.description.into(),
            input_schema: wire.input_schema.as_ref().map(json_text),
            annotations: wire.annotations.as_ref().map(json_text),
            group: None,
            frame_url: None,
        };
        Self { tool, frame_id: wire.frame_id, backend_node_id: wire.backend_node_id, awaits_submission: false }
    }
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
        let found = Arc::new(Mutex::new(Vec::<Registration>::new()));
        let heard = found.clone();
        let _listening = page.listen(move |_, event| {
            if let Some(ToolsAdded { tools }) = event.parse() {
                heard.lock().extend(tools.into_iter().map(Registration::from));
            }
        });
        // Each time, this tells of the tools of the session's own frame before it is answered.
        let asked: Vec<_> = page.frame_sessions().iter().map(|it| it.call(Enable {})).collect();
        let mut asked = asked.into_iter();
        if let Some(main) = asked.next() {
            main.await.map_err(|error| Attempt::UseWebMcp.failed(error))?;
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
        let Registration { tool, frame_id, backend_node_id, awaits_submission } =
            self.registrations.get(index).ok_or(Error::ToolFrameGone)?;
        let frame = self.page.frame(frame_id).ok_or(Error::ToolFrameGone)?;
        let (heard, mut news) = unbounded_channel();
        let _listening = self.page.listen(move |_, event| {
            // `None` says that a document has gone, which may be the tool's.
            if event.is::<ToolResponded>() || event.is::<FrameNavigated>() || event.is::<FrameDetached>() {
                let _ = heard.send(event.parse::<ToolResponded>());
            }
        });
        action::note_input(&self.page);
        let invoke =
            InvokeTool { frame_id: frame_id.clone(), tool_name: tool.name.reveal().into(), input: input.clone() };
        let begun = frame.session.call(invoke).await;
        let invocation_id = begun.map_err(|error| Attempt::RunTool.failed(error))?.invocation_id;
        let unless_answered =
            OnDrop(|| frame.session.call(CancelInvocation { invocation_id: invocation_id.clone() }).ignore());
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
                Err(_) => news.recv().await.ok_or(tabscope_page::Error::Closed)?,
            };
            if let Some(answer) = answer.filter(|answer| answer.invocation_id == invocation_id) {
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
    let tools: Vec<Registration> = world::call(page, frame, js::frame_tools()).await.ok()?;
    Some(tools.into_iter().map(|tool| Registration { frame_id: frame.id.clone(), ..tool }).collect())
}

fn read_answer(answer: ToolResponded) -> Outcome {
    if answer.status == "Completed" {
        let output = answer.output;
        return if output["isError"] == true {
            Outcome::Failed(json_text(&output))
        } else {
            Outcome::Output(json_text(&output))
        };
    }
    let thrown = &answer.exception;
    let reasons =
        [thrown.description.as_deref(), thrown.value.as_str(), Some(&answer.error_text), Some(&answer.status)];
    let why = reasons.into_iter().flatten().find(|it| !it.is_empty()).unwrap_or_default();
    Outcome::Failed(why.into())
}

/// "No tools" would mislead where the page had no way to register any.
async fn check_available(page: &Page) -> Result<()> {
    let expression = js::web_mcp_support().expression();
    let found = page.session()?.call(Evaluate { return_by_value: true, ..Evaluate::new(expression) }).await?;
    match &found.result.value {
        state if state[1] == true || !page.status().is_on_web => Ok(()),
        state if state[0] == false => Err(Error::WebMcpInsecure),
        _ => Err(Error::WebMcpOff),
    }
}
