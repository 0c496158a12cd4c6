//! Turns console calls, uncaught errors, the browser's own log and DevTools issues into messages.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use tabscope_model::{Argument, CallFrame, Kept, Message, Untrusted, clip};

use super::values::{ExceptionDetails, RemoteObject};
use crate::Page;
use crate::cdp::runtime::{ConsoleApiCalled, ExceptionThrown, StackTrace};
use crate::cdp::{Event, audits, log};
use crate::page::world;
use crate::sources::frames_of;

/// The URL of the code that a logpoint runs.
pub(crate) const LOGPOINT_URL: &str = "tabscope:logpoint";
const MAX_CAUSE_BYTES: usize = 10_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Called {
    #[serde(rename = "type")]
    kind: String,
    args: Vec<RemoteObject>,
    stack_trace: Option<StackTrace>,
    timestamp: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Thrown {
    exception_details: ExceptionDetails,
    timestamp: f64,
}

pub(crate) fn message_of(event: Event) -> Option<Message> {
    let (mut message, milliseconds) = match event.method {
        ConsoleApiCalled::METHOD => {
            let Called { kind, args, stack_trace, timestamp } = event.parse()?;
            let mut message = Message::new(&kind, "", args.iter().map(argument_of));
            let top = stack_trace.as_ref().and_then(|stack| stack.call_frames.first());
            message.is_logpoint = top.is_some_and(|frame| frame.url == LOGPOINT_URL);
            message.stack = stack_or(stack_trace, None, None, 0);
            (message, timestamp)
        }
        ExceptionThrown::METHOD => {
            let Thrown { exception_details: details, timestamp } = event.parse()?;
            let mut message = Message::new("error", &details.text, details.exception.iter().map(argument_of));
            message.stack =
                stack_or(details.stack_trace, details.url, Some(details.line_number), details.column_number);
            (message, timestamp)
        }
        log::EntryAdded::METHOD => {
            // A worker's messages come through its own session too.
            let entry =
                event.parse_typed::<log::EntryAdded>().map(|it| it.entry).filter(|entry| entry.source != "worker")?;
            let is_resource = |url: &&String| entry.source == "network" && !url.starts_with("tabscope:");
            let resource = entry.url.as_ref().filter(is_resource).filter(|url| !entry.text.contains(*url));
            let text = resource.map_or(entry.text.clone(), |url| format!("{} {url}", entry.text));
            let mut message = Message::new(&entry.level, &text, []);
            message.stack =
                stack_or(entry.stack_trace, entry.url.filter(|_| entry.source != "network"), entry.line_number, 0);
            message.request_id = entry.network_request_id;
            (message, entry.timestamp)
        }
        audits::IssueAdded::METHOD => {
            let issue = event.parse_typed::<audits::IssueAdded>()?.issue;
            (super::issues::describe(&issue.code, &issue.details)?, super::wall_time() * 1000.0)
        }
        _ => return None,
    };
    if message.kind == "warning" {
        message.kind = "warn".into();
    }
    message.wall_time = milliseconds / 1000.0;
    Some(message)
}

fn argument_of(value: &RemoteObject) -> Argument {
    let mut argument = Argument::default();
    argument.set_text(&value.text());
    (argument.is_string, argument.stack) = (value.kind == "string", value.own_stack());
    argument.object_id = value.object_id.clone().filter(|_| value.has_more() || value.is_error());
    argument
}

/// The stack or, without one, the one position that is known.
fn stack_or(trace: Option<StackTrace>, url: Option<String>, line: Option<i64>, column: i64) -> Vec<CallFrame> {
    let frames = trace.map(frames_of).filter(|frames| !frames.is_empty());
    frames.or_else(|| Some(vec![CallFrame::of("", url?, line?, column)])).unwrap_or_default()
}

impl Page {
    pub fn messages(&self, with_earlier_documents: bool) -> Kept<Message> {
        self.state.lock().record.console().kept(with_earlier_documents)
    }

    pub fn message(&self, id: u32) -> Option<Arc<Message>> {
        self.state.lock().record.console().get(id)
    }

    /// The uid of a node that a message names. A node of a document that has been left has none.
    pub async fn uid_in_message(&self, message: &Message, backend_node_id: i64) -> Option<String> {
        self.state.lock().record.console().is_current(message.id).then_some(())?;
        self.uid_for_node(&self.session_by_id(&message.session), backend_node_id).await.ok()
    }

    /// Asks the page for what previews leave out, down to `depth` levels. Objects of a document that is gone keep
    /// their preview. A page that is stuck never answers, so give this a deadline.
    pub async fn expand(&self, message: &mut Message, depth: u8) {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Described {
            text: Option<String>,
            causes: Vec<String>,
            is_node: bool,
        }
        let session = &self.session_by_id(&message.session);
        for argument in &mut message.arguments {
            let Some(object) = argument.object_id.clone() else { continue };
            let receiver = json!({"objectId": object, "silent": true});
            let answer =
                world::call(session, receiver, include_str!("../../js/describe.js").into(), json!([depth]), true).await;
            let Ok(described) = answer.and_then(world::by_value::<Described>) else { continue };
            described.text.iter().for_each(|text| argument.set_text(text));
            let causes = described.causes.iter().map(|cause| CallFrame::split_stack(cause));
            argument.causes =
                causes.map(|(text, stack)| (Untrusted::from(clip(text, MAX_CAUSE_BYTES)).clip(1000), stack)).collect();
            if described.is_node {
                let node: Value =
                    session.call("DOM.describeNode", json!({"objectId": object})).await.unwrap_or_default();
                argument.uid =
                    self.uid_for_node(session, node["node"]["backendNodeId"].as_i64().unwrap_or_default()).await.ok();
            }
        }
    }
}
