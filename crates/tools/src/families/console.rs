//! What a page logged, and where from.

use futures::future::join_all;
use tabscope_page::logs::{self, Affected, Message};
use tabscope_source::Location;
use tokio::time::timeout;

use super::server_output::{self, Filter};
use crate::prelude::*;
use crate::sections::seconds_into_document;
use crate::stack::{Libraries, Stack};

const LIST_CONSOLE_MESSAGES: &str = "list_console_messages";
const MAX_LINE_TEXT: usize = 500;
const DEFAULT_PAGE_SIZE: usize = 200;
/// The contents of objects come from the page, which may be stuck. Previews stand in for them.
const EXPANSION_TIMEOUT: Duration = Duration::from_secs(1);

#[rustfmt::skip]
const TYPES: [&str; 20] = [
    "log", "debug", "info", "error", "warn", "dir", "dirxml", "table", "trace", "clear", "startGroup", "startGroupCollapsed",
    "endGroup", "assert", "profile", "profileEnd", "count", "timeEnd", "verbose", "issue",
];

pub fn tools() -> Vec<Tool> {
    let list = "List console messages, errors and issues since the last navigation, with source positions.";
    let get = "Show one console message whole: arguments, stack and source line.";
    vec![
        Tool::on_page(LIST_CONSOLE_MESSAGES, &DEBUGGING, list, list_console_messages)
            .access(Access::Free)
            .read_only()
            .lists_argument_with("serviceWorkerId", "categoryExtensions"),
        Tool::on_page("get_console_message", &DEBUGGING, get, get_console_message).access(Access::Free).read_only(),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ListConsoleMessages {
    /// Only those with this text
    query: Option<String>,
    /// Such as error, warn, log, issue
    #[serde(default)]
    types: Vec<String>,
    #[serde(default)]
    include_stack_traces: bool,
    /// Those of earlier navigations too
    #[serde(default)]
    include_preserved_messages: bool,
    /// The output of the server under `tabscope run`
    #[serde(default)]
    server: bool,
    #[serde(flatten)]
    paging: Paging,
    #[expect(dead_code, reason = "it chooses the page")]
    service_worker_id: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    id: u32,
    #[serde(rename = "type")]
    kind: String,
    #[serde(flatten)]
    wording: Wording,
    /// Seconds since the page's document was requested.
    time: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Untrusted>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reqid: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_one_text")]
    stack_trace: Vec<Untrusted>,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Wording {
    Message { text: Untrusted, args_count: usize },
    Issue { title: Untrusted },
}

fn as_one_text<S: serde::Serializer>(lines: &[Untrusted], serializer: S) -> Result<S::Ok, S::Error> {
    Untrusted::join(lines, "\n").serialize(serializer)
}

impl Row {
    fn of(page: &Page, message: &Message, text: Untrusted, stack: &Stack, with_stack: bool) -> Self {
        let is_issue = message.issue.is_some();
        Self {
            id: message.id,
            kind: message.kind.clone(),
            wording: if is_issue {
                Wording::Issue { title: text }
            } else {
                Wording::Message { text, args_count: message.arguments_logged() }
            },
            time: seconds_into_document(page, message.wall_time),
            count: Some(message.count).filter(|count| *count > 1 || is_issue),
            source: stack.culprit().map(Location::place),
            reqid: message
                .request_id
                .as_deref()
                .and_then(|id| logs::request_by_protocol_id(page, id))
                .map(|request| request.id),
            stack_trace: if with_stack { stack.lines() } else { Vec::new() },
        }
    }

    fn line(&self) -> Untrusted {
        let body = match (&self.wording, self.count) {
            (Wording::Issue { title }, count) => phrase!("{} (count: {})", title, count.unwrap_or(1)),
            (Wording::Message { text, args_count }, None) => phrase!("{} ({args_count} args)", text),
            (Wording::Message { text, args_count }, Some(count)) => {
                phrase!("{} ({args_count} args) [{count} times]", text)
            }
        };
        let source =
            self.source.as_ref().filter(|_| self.stack_trace.is_empty()).map(|source| phrase!(" at {}", source));
        let links: Untrusted = source.into_iter().chain(self.reqid.map(|reqid| phrase!(" reqid={reqid}"))).collect();
        let Self { id, kind, time, .. } = self;
        phrase!("msgid={id} [{kind}] {}{} {time:+.2}s", body, links)
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Messages {
    #[serde(skip_serializing_if = "Option::is_none")]
    pagination: Option<Pagination>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    console_messages: Vec<Row>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dropped_messages: Option<usize>,
}

impl Section for Messages {
    const LIST: Option<&'static str> = Some("## Console messages");

    fn render(&self, out: &mut Text) {
        out.line("## Console messages");
        match &self.pagination {
            Some(pagination) => pagination.render(out),
            None => out.line("<no console messages found>"),
        }
        self.dropped_messages
            .iter()
            .for_each(|count| out.line(format_args!("{count} older messages were dropped to bound memory.")));
        for row in &self.console_messages {
            out.line(row.line());
            row.stack_trace.iter().for_each(|line| out.line(phrase!("  {}", line)));
        }
    }
}

async fn expand(page: &Page, messages: &mut [Arc<Message>], depth: u8) {
    if page.dialog().is_none() && !page.has_crashed() {
        let with_objects = messages.iter_mut().filter(|message| message.has_objects());
        let all = join_all(
            with_objects.map(|message| tabscope_inspect::console::expand(page, Arc::make_mut(message), depth)),
        );
        let _ = timeout(EXPANSION_TIMEOUT, all).await;
    }
}

async fn list_console_messages(cx: Cx, page: Arc<Page>, args: ListConsoleMessages) -> Result {
    let types: Vec<_> = args.types.iter().map(|kind| if kind == "warning" { "warn" } else { kind.as_str() }).collect();
    if let Some(kind) = types.iter().find(|kind| !TYPES.contains(kind)) {
        let why = format!("types has {}, which is none of {}", quoted(&clip(kind, 40)), TYPES.join(", "));
        return Err(Failure::invalid_arguments(LIST_CONSOLE_MESSAGES, &why));
    }
    if args.server {
        let (query, with_stacks) = (args.query.as_deref(), args.include_stack_traces);
        return server_output::list(&cx, &page, Filter { types: &types, query, with_stacks, paging: args.paging })
            .await;
    }
    logs::catch_up(&page).await;
    let kept = logs::messages(&page, args.include_preserved_messages);
    let mut entries = kept.entries;
    entries.retain(|it| types.is_empty() || types.contains(&it.kind.as_str()));
    let query = args.query.as_deref();
    cx.searching(query, |search| entries.retain(|it| search.is_none_or(|search| search.matches(&it.text())))).await;
    let bytes = |it: &Arc<Message>| {
        let text = it.final_length.map_or(MAX_LINE_TEXT, |length| length.min(MAX_LINE_TEXT));
        text + 100 + if args.include_stack_traces { 100 + 70 * it.cause_stack().len().min(14) } else { 0 }
    };
    let (shown, pagination) = args.paging.or_size(DEFAULT_PAGE_SIZE).cut(&entries, cx.room(), bytes);
    let mut messages = shown.to_vec();
    let located: Vec<_> = shown.iter().map(|message| Some(&**message)).collect();
    let (stacks, ()) =
        tokio::join!(Stack::of_messages(&page, &located, Libraries::Mapped), expand(&page, &mut messages, 3));
    let row = |(message, stack): (&Arc<Message>, &Stack)| {
        Row::of(&page, message, message.brief().clip(MAX_LINE_TEXT), stack, args.include_stack_traces)
    };
    cx.with_answer(|answer| answer.told_messages = messages.iter().map(|message| message.id).collect());
    cx.add(Messages {
        pagination: (!entries.is_empty()).then_some(pagination),
        console_messages: messages.iter().zip(&stacks).map(row).collect(),
        dropped_messages: Some(kept.dropped).filter(|count| *count > 0),
    });
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
struct GetConsoleMessage {
    msgid: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Whole {
    console_message: Detail,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Detail {
    #[serde(flatten)]
    row: Row,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    args: Vec<Untrusted>,
    /// Further stacks, each under its heading: the causes, and where an error was logged.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related_stacks: Vec<(Untrusted, Vec<Untrusted>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    affected_resources: Vec<Resource>,
}

#[derive(Serialize)]
struct Resource {
    #[serde(skip_serializing_if = "Option::is_none")]
    uid: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    request: Option<u32>,
    data: Untrusted,
}

impl Section for Whole {
    fn render(&self, out: &mut Text) {
        let Detail { row, args, related_stacks, description, affected_resources } = &self.console_message;
        let (Wording::Message { text, .. } | Wording::Issue { title: text }) = &row.wording;
        out.line(format_args!("ID: {}", row.id));
        out.line(phrase!("Message: {}> {}", &row.kind, text));
        description.iter().for_each(|description| out.line(*description));
        row.reqid.iter().for_each(|reqid| out.line(format_args!("Request: reqid={reqid}")));
        let resource = |it: &Resource| {
            let links =
                it.uid.iter().map(|uid| format!("uid={uid} ")).chain(it.request.map(|reqid| format!("reqid={reqid} ")));
            phrase!("{}data={}", links.collect::<String>(), &it.data)
        };
        let arguments = args.iter().enumerate().map(|(at, text)| phrase!("Arg #{at}: {}", text));
        let resources = affected_resources.iter().map(resource);
        let lists = [
            ("Arguments", arguments.collect()),
            ("Affected resources", resources.collect()),
            ("Stack trace", row.stack_trace.clone()),
        ];
        for (heading, lines) in lists.iter().filter(|(_, lines)| !lines.is_empty()) {
            out.line(format_args!("### {heading}"));
            lines.iter().for_each(|line| out.line(line));
        }
        for (heading, lines) in related_stacks {
            out.line(heading);
            lines.iter().for_each(|line| out.line(line));
        }
    }
}

async fn get_console_message(cx: Cx, page: Arc<Page>, args: GetConsoleMessage) -> Result {
    let missing = || {
        Failure::new(format!("Page {} has no message with msgid {}, or has dropped it.", page.id(), args.msgid))
            .next_with(LIST_CONSOLE_MESSAGES, format!("Call {LIST_CONSOLE_MESSAGES} for the ids."))
    };
    let mut messages = [logs::message(&page, args.msgid).ok_or_else(missing)?];
    expand(&page, &mut messages, 6).await;
    let [message] = &messages;
    let causes = message.arguments.iter().flat_map(|argument| &argument.causes);
    let mut related: Vec<_> = causes.map(|(text, frames)| (phrase!("Caused by: {}", text), &frames[..])).collect();
    if message.cause_stack() != message.stack && !message.stack.is_empty() {
        related.push(("### Logged or rethrown at".into(), &message.stack));
    }
    let frames: Vec<_> = [message.cause_stack()].into_iter().chain(related.iter().map(|(_, frames)| *frames)).collect();
    let mut stacks = Stack::of_each(&page, &frames, Libraries::Mapped).await.into_iter();
    let argument = |(it, text): (&tabscope_page::logs::Argument, Untrusted)| {
        phrase!("{}{}", text, it.uid.as_ref().map(|uid| format!(" uid={uid}")).unwrap_or_default())
    };
    let affected =
        message.issue.iter().flat_map(|issue| &issue.affected).map(|affected| resource(&page, message, affected));
    // A lone argument would only repeat the message.
    let shows_arguments =
        message.arguments.len() > 1 || message.arguments.iter().any(|argument| argument.uid.is_some());
    let text = message.text().clip(if shows_arguments { MAX_LINE_TEXT } else { usize::MAX });
    let console_message = Detail {
        row: Row::of(&page, message, text, &stacks.next().unwrap_or_default(), true),
        args: message
            .arguments
            .iter()
            .zip(message.argument_texts())
            .filter(|_| shows_arguments)
            .map(argument)
            .collect(),
        related_stacks: related
            .iter()
            .zip(stacks)
            .map(|((heading, _), stack)| (heading.clone(), stack.lines()))
            .collect(),
        description: message.issue.as_ref().map(|issue| issue.advice),
        affected_resources: join_all(affected).await,
    };
    cx.with_answer(|answer| answer.told_messages.push(message.id));
    cx.add(Whole { console_message });
    Ok(())
}

async fn resource(page: &Page, message: &Message, affected: &Affected) -> Resource {
    let node = affected.backend_node_id;
    let uid = futures::future::OptionFuture::from(
        node.map(|node| timeout(EXPANSION_TIMEOUT, tabscope_inspect::console::uid_in_message(page, message, node))),
    );
    Resource {
        uid: uid.await.and_then(|answer| answer.ok()?),
        request: affected
            .request_id
            .as_deref()
            .and_then(|id| logs::request_by_protocol_id(page, id))
            .map(|request| request.id),
        data: affected.data.clone(),
    }
}
