//! Turns console calls, uncaught errors, the browser's own log and DevTools issues into messages.

use tabscope_cdp::runtime::{ConsoleApiCalled, ExceptionThrown, RemoteObject, StackTrace};
use tabscope_cdp::{Event, audits, log};
use tabscope_model::{Argument, CallFrame, Message, is_our_script};

use super::stack::logged_frames;
use crate::{script, wall_time};

/// The URL of the code that a logpoint runs.
pub const LOGPOINT_URL: &str = "tabscope:logpoint";
/// The name of the console through which a script of ours reports with a stack. Its messages are not logged.
pub const OWN_CONSOLE: &str = "tabscope";

pub fn message_of(event: Event) -> Option<Message> {
    let (mut message, milliseconds) = match event.method {
        ConsoleApiCalled::METHOD => {
            let ConsoleApiCalled { kind, args, stack_trace, timestamp, context, .. } = event.parse()?;
            if context.starts_with(OWN_CONSOLE) {
                return None;
            }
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
            let is_resource = |url: &&String| entry.source == "network" && !is_our_script(url);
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
            (super::issues::describe(&issue.code, &issue.details)?, wall_time() * 1000.0)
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
    argument.object_id = if script::has_more(value) { value.object_id.clone() } else { None };
    argument
}

/// The stack or, without one, the one position that is known.
fn stack_or(trace: Option<StackTrace>, url: Option<String>, line: Option<i64>, column: i64) -> Vec<CallFrame> {
    let frames = trace.map(logged_frames).filter(|frames| !frames.is_empty());
    frames.or_else(|| Some(vec![CallFrame::of("", url?, line?, column)])).unwrap_or_default()
}
