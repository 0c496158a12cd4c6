//! Turns console calls, uncaught errors, the browser's own log and DevTools issues into messages.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;
use tabscope_model::{Argument, CallFrame, Kept, Message, Untrusted, clip};

use crate::cdp::runtime::{CallFunctionOn, ConsoleApiCalled, ExceptionThrown, RemoteObject, StackTrace};
use crate::cdp::{Event, audits, dom, log};
use crate::sources::logged_frames;
use crate::{Page, script};

/// The URL of the code that a logpoint runs.
pub(crate) const LOGPOINT_URL: &str = "tabscope:logpoint";
/// The name of the console through which a script of ours reports with a stack. Its messages are not logged.
pub const OWN_CONSOLE: &str = "tabscope";
const MAX_CAUSE_BYTES: usize = 10_000;

pub(crate) fn message_of(event: Event) -> Option<Message> {
    let (mut message, milliseconds) = match event.method {
        ConsoleApiCalled::METHOD => {
            let ConsoleApiCalled { kind, args, stack_trace, timestamp, context, .. } = event.parse()?;
            (!context.starts_with(OWN_CONSOLE)).then_some(())?;
            let mut message = Message::new(&kind, "", args.iter().map(argument_of));
            let top = stack_trace.as_ref().and_then(|stack| stack.call_frames.first());
            message.is_logpoint = top.is_some_and(|frame| frame.url == LOGPOINT_URL);
            message.stack = stack_or(stack_trace, None, None, 0);
            (message, timestamp)
        }
        ExceptionThrown::METHOD => {
            let ExceptionThrown { exception_details: details, timestamp } = event.parse()?;
            let mut message = Message::new("error", &details.text, details.exception.iter().map(argument_of));
            message.stack =
                stack_or(details.stack_trace, details.url, Some(details.line_number), details.column_number);
            (message, timestamp)
        }
        log::EntryAdded::METHOD => {
            // A worker's messages come through its own session too.
            let entry = event.parse::<log::EntryAdded>().map(|it| it.entry).filter(|entry| entry.source != "worker")?;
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
            let issue = event.parse::<audits::IssueAdded>()?.issue;
            (super::issues::describe(&issue.code, &issue.details)?, super::wall_time() * 1000.0)
        }
        _ => return None,
    };
    if message.kind == "warning" {
        message.kind = "warn".into();
    }
    // An error's own stack is only text. The versions of its scripts are those that the message came from.
    for frame in message.arguments.iter_mut().flat_map(|argument| &mut argument.stack) {
        let namesake = message.stack.iter().find(|other| other.url == frame.url);
        frame.script_id = namesake.map(|other| other.script_id.clone()).unwrap_or_default();
    }
    message.wall_time = milliseconds / 1000.0;
    Some(message)
}

fn argument_of(value: &RemoteObject) -> Argument {
    let mut argument = Argument::default();
    argument.set_text(&script::text_of(value));
    (argument.is_string, argument.stack) = (value.kind == "string", script::stack_of(value));
    argument.object_id = value.object_id.clone().filter(|_| script::has_more(value));
    argument
}

/// The stack or, without one, the one position that is known.
fn stack_or(trace: Option<StackTrace>, url: Option<String>, line: Option<i64>, column: i64) -> Vec<CallFrame> {
    let frames = trace.map(logged_frames).filter(|frames| !frames.is_empty());
    frames.or_else(|| Some(vec![CallFrame::of("", url?, line?, column)])).unwrap_or_default()
}

/// What a page has logged and fetched.
#[derive(Clone, Copy)]
pub struct Logs<'a> {
    pub(crate) page: &'a Page,
}

impl Page {
    pub fn logs(&self) -> Logs<'_> {
        Logs { page: self }
    }
}

impl Logs<'_> {
    pub fn messages(self, with_earlier_documents: bool) -> Kept<Message> {
        self.page.state.lock().record.console().kept(with_earlier_documents)
    }

    pub fn message(self, id: u32) -> Option<Arc<Message>> {
        self.page.state.lock().record.console().get(id)
    }

    /// The uid of a node that a message names. A node of a document that has been left has none.
    pub async fn uid_in_message(self, message: &Message, backend_node_id: i64) -> Option<String> {
        self.page.state.lock().record.console().is_current(message.id).then_some(())?;
        self.page.uid_for_node(&self.page.session_by_id(&message.session), backend_node_id).await.ok()
    }

    /// Asks the page for what previews leave out, down to `depth` levels. Objects of a document that is gone keep
    /// their preview. A page that is stuck never answers, so give this a deadline.
    pub async fn expand(self, message: &mut Message, depth: u8) {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Described {
            text: Option<String>,
            causes: Vec<String>,
            is_node: bool,
        }
        let session = &self.page.session_by_id(&message.session);
        for argument in &mut message.arguments {
            let Some(object) = argument.object_id.clone() else { continue };
            let call = CallFunctionOn {
                function_declaration: format!(
                    "function (depth) {{ {}; return describeLogged(this, depth) }}",
                    script::VALUE_HELPERS
                ),
                object_id: Some(object.clone()),
                arguments: script::arguments(json!([depth])),
                return_by_value: true,
                silent: true,
                ..CallFunctionOn::default()
            };
            let Ok(described) = script::call(session, call).await.and_then(script::parse::<Described>) else {
                continue;
            };
            described.text.iter().for_each(|text| argument.set_text(text));
            let causes = described.causes.iter().map(|cause| CallFrame::split_stack(cause));
            argument.causes =
                causes.map(|(text, stack)| (Untrusted::from(clip(text, MAX_CAUSE_BYTES)).clip(1000), stack)).collect();
            if described.is_node
                && let Ok(found) = session.call(dom::DescribeNode::object(object)).await
            {
                argument.uid = self.page.uid_for_node(session, found.node.backend_node_id).await.ok();
            }
        }
    }
}
