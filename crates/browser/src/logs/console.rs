//! Console messages, uncaught errors, the browser's own log and DevTools issues, as one list.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use tabscope_model::{Reveal, Role, Untrusted};

use super::issues::Issue;
use super::store::{Entry, Kept, Store};
use super::values::{ExceptionDetails, RemoteObject};
use crate::cdp::{Event, Session};
use crate::page::world;
use crate::sources::{CallFrame, StackTrace};
use crate::{Page, clip};

const MAX_TEXT: usize = 10_000;
const MAX_ARGUMENTS: usize = 30;
const MAX_AFFECTED: usize = 20;
const MAX_NAME_BYTES: usize = 60;

#[derive(Clone)]
pub struct Message {
    pub id: u32,
    /// `log`, `error`, `warn`, `issue` and so on.
    pub kind: String,
    /// What comes before the arguments, or the whole text if there are none.
    prefix: String,
    pub arguments: Vec<Argument>,
    /// Where it was logged or thrown.
    pub stack: Vec<CallFrame>,
    /// How many times it came in a row.
    pub count: u32,
    /// The protocol's id of the request that it is about.
    pub request_id: Option<String>,
    pub issue: Option<Issue>,
    /// The length of [`Self::text`], unless [`Page::expand`] may add to it. Paging reads this of every message.
    pub final_length: Option<usize>,
    pub session: Session,
}

#[derive(Clone, PartialEq)]
pub struct Argument {
    text: String,
    is_string: bool,
    /// For an error, where it was made.
    pub stack: Vec<CallFrame>,
    /// Set when the page can tell more than `text`.
    object_id: Option<String>,
    /// For an error, the text and stack of its cause, of that one's cause, and so on. Filled by [`Page::expand`].
    pub causes: Vec<(Untrusted, Vec<CallFrame>)>,
    /// For a DOM node. Filled by [`Page::expand`].
    pub uid: Option<String>,
}

impl From<&RemoteObject> for Argument {
    fn from(value: &RemoteObject) -> Self {
        Self {
            text: clip(&value.text(), MAX_TEXT),
            is_string: value.kind == "string",
            stack: value.own_stack(),
            object_id: value.object_id.clone().filter(|_| value.has_more() || value.is_error()),
            causes: Vec::new(),
            uid: None,
        }
    }
}

impl Argument {
    /// As the value of the word that `before` ends with, as in `console.log('token', token)`.
    fn after(&self, before: &str) -> Untrusted {
        let is_separator = |it: char| it.is_whitespace() || matches!(it, ':' | '=' | '>' | '-');
        let before = before.trim_end_matches(is_separator);
        let name = before.rsplit(char::is_whitespace).next().filter(|name| name.len() <= MAX_NAME_BYTES);
        match name.filter(|_| self.is_string && !self.text.contains(char::is_whitespace)) {
            Some(name) => Untrusted::with_role(&self.text, Role::Field(name.into())),
            None => (&self.text).into(),
        }
    }
}

impl Message {
    /// The line that a console shows, with `%s` and its kin filled in.
    pub fn text(&self) -> Untrusted {
        let mut rest = self.arguments.iter();
        let mut parts = Vec::from_iter((!self.prefix.is_empty()).then(|| Untrusted::from(&self.prefix)));
        let mut before = "";
        if self.prefix.is_empty() && self.arguments.len() > 1 && self.arguments[0].is_string {
            let mut pieces = rest.next().map_or("", |format| &format.text).split('%');
            before = pieces.next().unwrap_or_default();
            let (mut line, mut words) = (Vec::new(), before.to_owned());
            for piece in pieces {
                match piece.starts_with(['s', 'd', 'i', 'f', 'o', 'O', 'c']).then(|| rest.next()).flatten() {
                    Some(_) if piece.starts_with('c') => words += &piece[1..],
                    Some(argument) => {
                        let value = argument.after(&words);
                        line.extend([std::mem::replace(&mut words, piece[1..].to_owned()).into(), value]);
                    }
                    None => words.extend(["%", piece]),
                }
                before = piece.get(1..).unwrap_or_default();
            }
            parts.push(line.into_iter().chain([words.into()]).collect());
        }
        parts.extend(rest.map(|argument| argument.after(std::mem::replace(&mut before, &argument.text))));
        Untrusted::join(parts, " ")
    }

    /// One for each argument.
    pub fn argument_texts(&self) -> impl Iterator<Item = Untrusted> {
        let mut before = "";
        self.arguments.iter().map(move |argument| argument.after(std::mem::replace(&mut before, &argument.text)))
    }

    /// The stack that best names the cause: an error's own, else where the message came from.
    pub fn cause_stack(&self) -> &[CallFrame] {
        let thrown_here = |own: &&Vec<CallFrame>| self.stack.first().is_some_and(|top| own[0].is_near(top));
        let own = self.arguments.iter().map(|argument| &argument.stack).find(|stack| !stack.is_empty());
        // The protocol's stack also has the async parents.
        own.filter(|own| !thrown_here(own)).unwrap_or(&self.stack)
    }

    /// What was thrown is no argument.
    pub fn arguments_logged(&self) -> usize {
        if self.prefix.is_empty() { self.arguments.len() } else { 0 }
    }

    /// Whether [`Page::expand`] has anything to ask.
    pub fn has_objects(&self) -> bool {
        self.arguments.iter().any(|argument| argument.object_id.is_some())
    }

    fn repeats(&self, other: &Self) -> bool {
        // Objects that look alike in a preview may differ inside.
        let same = |(a, b): (&Argument, &Argument)| a.text == b.text && (a.object_id.is_none() || !a.stack.is_empty());
        (&self.kind, &self.prefix, self.arguments.len()) == (&other.kind, &other.prefix, other.arguments.len())
            && self.stack.first() == other.stack.first()
            && self.arguments.iter().zip(&other.arguments).all(same)
    }
}

impl Entry for Message {
    fn is_problem(&self) -> bool {
        matches!(self.kind.as_str(), "error" | "assert" | "issue")
    }
}

#[derive(Default)]
pub(crate) struct ConsoleLog(Store<Message>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Called {
    #[serde(rename = "type")]
    kind: String,
    args: Vec<RemoteObject>,
    stack_trace: Option<StackTrace>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Thrown {
    exception_details: ExceptionDetails,
}

#[derive(Deserialize)]
struct Logged {
    entry: LogEntry,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LogEntry {
    source: String,
    level: String,
    text: String,
    url: Option<String>,
    line_number: Option<i64>,
    stack_trace: Option<StackTrace>,
    network_request_id: Option<String>,
}

impl ConsoleLog {
    /// Gives the id of a message that is an error of the page's code.
    pub fn on_event(&mut self, session: &Session, event: Event, witness: &impl Fn(&Untrusted)) -> Option<u32> {
        let level = |level: String| if level == "warning" { "warn".to_owned() } else { level };
        let message = |kind: String, prefix: &str, arguments: &[RemoteObject], stack: Vec<CallFrame>| Message {
            id: 0,
            kind: level(kind),
            prefix: clip(prefix, MAX_TEXT),
            arguments: arguments.iter().take(MAX_ARGUMENTS).map(Argument::from).collect(),
            stack,
            count: 1,
            request_id: None,
            issue: None,
            final_length: None,
            session: session.clone(),
        };
        let stack_or = |trace: Option<StackTrace>, url: Option<String>, line, column| {
            let frames = trace.map(StackTrace::flatten).filter(|frames| !frames.is_empty());
            frames.or_else(|| Some(vec![CallFrame::at(url?, line?, column)])).unwrap_or_default()
        };
        let message = match event.method {
            "Runtime.consoleAPICalled" => {
                let called: Called = event.parse()?;
                message(called.kind, "", &called.args, stack_or(called.stack_trace, None, None, 0))
            }
            "Runtime.exceptionThrown" => {
                let details = event.parse::<Thrown>()?.exception_details;
                let stack =
                    stack_or(details.stack_trace, details.url, Some(details.line_number), details.column_number);
                message("error".into(), &details.text, details.exception.as_slice(), stack)
            }
            "Log.entryAdded" => {
                // A worker's messages come through its own session too.
                let entry = event.parse::<Logged>().map(|it| it.entry).filter(|entry| entry.source != "worker")?;
                let is_resource = |url: &&String| entry.source == "network" && !url.starts_with("tabscope:");
                let resource = entry.url.as_ref().filter(is_resource).filter(|url| !entry.text.contains(*url));
                let text = resource.map_or(entry.text.clone(), |url| format!("{} {url}", entry.text));
                let stack =
                    stack_or(entry.stack_trace, entry.url.filter(|_| entry.source != "network"), entry.line_number, 0);
                Message { request_id: entry.network_request_id, ..message(entry.level, &text, &[], stack) }
            }
            "Audits.issueAdded" => {
                let issue = Issue::describe(&event.parse::<Value>()?["issue"])?;
                Message {
                    issue: Some(issue.clone()),
                    ..message("issue".into(), &issue.title.reveal(), &[], issue.stack)
                }
            }
            _ => return None,
        };
        let text = message.text();
        witness(&text);
        if message.arguments.len() > 1 {
            // A name and its value may lie in two arguments.
            witness(&text.reveal().into());
        }
        // A failed request is an effect of its own.
        let is_error = matches!(message.kind.as_str(), "error" | "assert") && message.request_id.is_none();
        Some(self.add(message)).filter(|_| is_error)
    }

    fn add(&mut self, message: Message) -> u32 {
        let earlier = match &message.issue {
            Some(_) => self.0.since(0).find(|other| other.issue.is_some() && other.prefix == message.prefix),
            None => self.0.since(0).next_back().filter(|last| last.repeats(&message)),
        };
        if let Some(earlier) = earlier.map(|earlier| earlier.id).and_then(|id| self.0.get_mut(id)) {
            earlier.count = earlier.count.saturating_add(1);
            if let (Some(all), Some(new)) = (&mut earlier.issue, message.issue) {
                all.affected.extend(new.affected);
                all.affected.truncate(MAX_AFFECTED);
            }
            return earlier.id;
        }
        let stacks = message.arguments.iter().flat_map(|argument| &argument.stack).chain(&message.stack);
        let bytes = message.prefix.len()
            + message.arguments.iter().map(|argument| argument.text.len() + 150).sum::<usize>()
            + stacks.map(|frame| frame.url.len() + frame.function.len() + 100).sum::<usize>();
        let may_grow = message.arguments.iter().any(|it| it.object_id.is_some() && it.stack.is_empty());
        let final_length = (!may_grow).then(|| message.text().len());
        self.0.add(bytes, |id| Message { id, final_length, ..message })
    }

    pub fn begin_navigation(&mut self, kept: u64) {
        self.0.begin_navigation(kept, |_| false);
    }
}

impl Page {
    pub fn messages(&self, with_earlier_navigations: bool) -> Kept<Message> {
        self.state.lock().console.0.kept(with_earlier_navigations)
    }

    pub fn message(&self, id: u32) -> Option<Arc<Message>> {
        self.state.lock().console.0.get(id).cloned()
    }

    /// Whether the message is of the page's present document, so that its node ids still mean something.
    pub fn is_current(&self, message: &Message) -> bool {
        self.state.lock().console.0.since(message.id.saturating_sub(1)).next().is_some_and(|it| it.id == message.id)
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
        let session = &message.session;
        for argument in &mut message.arguments {
            let Some(object) = &argument.object_id else { continue };
            let receiver = json!({"objectId": object, "silent": true});
            let answer =
                world::call(session, receiver, include_str!("../../js/describe.js").into(), json!([depth]), true).await;
            let Ok(described) = answer.and_then(world::by_value::<Described>) else { continue };
            argument.text = clip(described.text.as_ref().unwrap_or(&argument.text), MAX_TEXT);
            let causes = described.causes.iter().map(|cause| CallFrame::split_stack(cause));
            argument.causes =
                causes.map(|(text, stack)| (Untrusted::from(clip(text, MAX_TEXT)).clip(1000), stack)).collect();
            if described.is_node {
                let node: Value =
                    session.call("DOM.describeNode", json!({"objectId": object})).await.unwrap_or_default();
                argument.uid =
                    self.uid_for_node(session, node["node"]["backendNodeId"].as_i64().unwrap_or_default()).await.ok();
            }
        }
    }
}
