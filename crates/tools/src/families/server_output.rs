//! What the page's servers have printed, for `list_console_messages`.

use tabscope_servers::{Level, OutputLine};

use crate::prelude::*;
use crate::sections::seconds_into_document;
use crate::sections::servers::{at_first, stack_lines};

const MAX_LINE_TEXT: usize = 500;
const MAX_TRACEBACK_TEXT: usize = 2000;
const DEFAULT_PAGE_SIZE: usize = 100;

pub struct Filter<'a> {
    pub types: &'a [&'a str],
    pub query: Option<&'a str>,
    pub with_stacks: bool,
    pub paging: Paging,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    #[serde(rename = "type")]
    kind: &'static str,
    text: Untrusted,
    /// Seconds since the page's document was requested.
    time: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    reqid: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    matched_by_time: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stack_trace: Vec<Untrusted>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listing {
    servers: Vec<Untrusted>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pagination: Option<Pagination>,
    server_output: Vec<Row>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dropped_messages: Option<usize>,
}

impl Section for Listing {
    const LIST: Option<&'static str> = Some("## Server output");

    fn render(&self, out: &mut Text) {
        out.line("## Server output");
        self.servers.iter().for_each(|server| out.line(phrase!("Of {}", server)));
        match &self.pagination {
            Some(pagination) => pagination.render(out),
            None => out.line("<no output found>"),
        }
        self.dropped_messages
            .iter()
            .for_each(|count| out.line(format_args!("{count} older lines were dropped to bound memory.")));
        for Row { kind, text, time, reqid, matched_by_time, stack_trace } in &self.server_output {
            let doubt = if *matched_by_time { " (matched by time)" } else { "" };
            let request = reqid.map(|reqid| format!(" reqid={reqid}{doubt}")).unwrap_or_default();
            out.line(phrase!("[{kind}] {}{request} {time:+.2}s", text));
            stack_trace.iter().for_each(|line| out.line(phrase!("  {}", line)));
        }
    }
}

fn kind_of(line: &OutputLine) -> &'static str {
    match line.level {
        Level::Log => "log",
        Level::Warning => "warn",
        Level::Error => "error",
    }
}

/// The newest line comes first, as a server's output is long and its end matters most.
pub async fn list(cx: &Cx, page: &Page, Filter { types, query, with_stacks, paging }: Filter<'_>) -> Result {
    if !page.chrome().settings().follows_servers {
        return Err(
            Failure::new("Following servers is switched off.").next("Start tabscope with --shareServers to use it.")
        );
    }
    let output = tabscope_servers::output_of(page).await;
    if output.servers.is_empty() {
        return Err(match output.has_foreign_runner {
            true => {
                Failure::new("The server runs under another version of tabscope.").next("Start it again with this one.")
            }
            false => Failure::new("No server runs under tabscope for this user.")
                .next("Start it in a terminal as `tabscope run -- COMMAND`, such as `tabscope run -- npm run dev`."),
        });
    }
    let mut lines: Vec<_> =
        output.lines.iter().rev().filter(|it| types.is_empty() || types.contains(&kind_of(it))).collect();
    cx.searching(query, |search| lines.retain(|it| search.is_none_or(|search| search.matches(&it.text)))).await;
    let text_of = |line: &OutputLine| match with_stacks && line.stack.is_empty() {
        true => line.text.clip(MAX_TRACEBACK_TEXT),
        false if with_stacks => line.summary.clip(MAX_LINE_TEXT),
        false => phrase!("{}{}", line.summary.clip(MAX_LINE_TEXT), at_first(&line.stack)),
    };
    let bytes =
        |line: &&OutputLine| text_of(line).len() + 50 + if with_stacks { 100 * line.stack.len() + 200 } else { 0 };
    let (shown, pagination) = paging.or_size(DEFAULT_PAGE_SIZE).cut(&lines, cx.room(), bytes);
    let row = |line: &&OutputLine| Row {
        kind: kind_of(line),
        text: text_of(line),
        time: seconds_into_document(page, line.wall_time),
        reqid: line.request.map(|(reqid, _)| reqid),
        matched_by_time: line.request.is_some_and(|(_, is_by_time)| is_by_time),
        stack_trace: if with_stacks { stack_lines(&line.stack) } else { Vec::new() },
    };
    let server = |(command, ports, is_running): &(Untrusted, Vec<u16>, bool)| {
        let ports: Vec<_> = ports.iter().take(5).map(u16::to_string).collect();
        let place = if ports.is_empty() { "no port".into() } else { format!("port {}", ports.join(", ")) };
        phrase!(
            "{}, on {place}{}. The newest line is first.",
            command.clip(200),
            if *is_running { "" } else { ", which has ended" }
        )
    };
    cx.add(Listing {
        servers: output.servers.iter().map(server).collect(),
        pagination: (!lines.is_empty()).then_some(pagination),
        server_output: shown.iter().map(row).collect(),
        dropped_messages: Some(output.dropped).filter(|count| *count > 0),
    });
    Ok(())
}
