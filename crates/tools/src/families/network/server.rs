//! All that a server did for one request.

use tabscope_page::logs::Request;
use tabscope_servers::{Note, QueryGroup, SentRequest, Work};

use crate::prelude::*;
use crate::sections::servers::{
    at_first, counted, handler_line, milliseconds, note_line, sent_line, stack_lines, time_split,
};

const MAX_QUERIES: usize = 15;
const MAX_REQUESTS: usize = 15;
const MAX_NOTES: usize = 30;
const MAX_LONG_NOTES: usize = 5;
const MAX_STACKS: usize = 3;

/// Empty for a request that went to no server under `tabscope run`, unless that would have helped.
pub async fn lines(cx: &Cx, page: &Page, request: &Arc<Request>) -> Vec<Untrusted> {
    let Some(work) = tabscope_servers::work_of(page, std::slice::from_ref(request)).await.pop().flatten() else {
        let would_help =
            request.status().is_some_and(|status| status >= 500) && tabscope_servers::could_follow(page, request);
        let hint = "Start the server as `tabscope run -- COMMAND`, and its errors, logs and queries are told here.";
        return would_help.then(|| hint.into()).into_iter().collect();
    };
    cx.with_answer(|answer| answer.told_work.push(request.id));
    let mut lines = Vec::new();
    lines.extend(handler_line(&work));
    lines.extend(time_split(&work).map(|time| phrase!("Time: {time}")));
    lines.extend(note_lines(&work.notes));
    lines.extend(query_lines(&work));
    lines.extend(request_lines(&work));
    lines.extend(
        (work.left_out > 0).then(|| phrase!("{} later queries, requests and logs were not kept.", work.left_out)),
    );
    if !work.is_exact && work.notes.is_empty() {
        lines.push("The server printed no error or warning while this request was open.".into());
    }
    lines
}

fn more(count: usize, shown: usize, what: &str) -> Option<Untrusted> {
    (count > shown).then(|| phrase!("... and {} more {what}", count - shown))
}

/// Errors come first, and the first of them have their stacks.
fn note_lines(notes: &[Note]) -> Vec<Untrusted> {
    let (errors, logs): (Vec<_>, Vec<_>) = notes.iter().partition(|note| note.is_error());
    let mut lines = Vec::new();
    for (at, note) in errors.iter().chain(&logs).take(MAX_NOTES).enumerate() {
        lines.push(note_line(&note.with_whole_text(), if at < MAX_LONG_NOTES { 2000 } else { 300 }));
        if at < errors.len().min(MAX_STACKS) && !note.is_echo {
            lines.extend(stack_lines(&note.stack).iter().map(|line| phrase!("  {}", line)));
        }
    }
    lines.extend(more(notes.len(), MAX_NOTES, "logs"));
    lines
}

/// The first of like requests stands for the rest.
fn request_lines(work: &Work) -> Vec<Untrusted> {
    let (mut groups, mut others) = (Vec::<(&SentRequest, usize)>::new(), 0);
    for sent in &work.requests {
        match groups.iter().position(|(first, _)| sent.repeats(first)) {
            Some(at) => groups[at].1 += 1,
            None if groups.len() < MAX_REQUESTS => groups.push((sent, 1)),
            None => others += 1,
        }
    }
    let heading =
        (!groups.is_empty()).then(|| phrase!("Requests: {} in {}", work.requests.len(), milliseconds(work.request_ms)));
    let line = |(first, count): &(&SentRequest, usize)| {
        phrase!("- {}{}", if *count > 1 { format!("{count} times: ") } else { String::new() }, sent_line(first))
    };
    heading.into_iter().chain(groups.iter().map(line)).chain(more(others, 0, "requests")).collect()
}

/// In their order. Where there are too many, those that took longest.
fn query_lines(work: &Work) -> Vec<Untrusted> {
    let mut groups: Vec<_> = work.queries.iter().enumerate().collect();
    groups.sort_by(|(_, a), (_, b)| b.failures.cmp(&a.failures).then(b.ms.total_cmp(&a.ms)));
    groups.truncate(MAX_QUERIES);
    groups.sort_by_key(|(at, _)| *at);
    let heading =
        (!groups.is_empty()).then(|| phrase!("Queries: {} in {}", work.query_count(), milliseconds(work.query_ms)));
    let lines = groups.iter().map(|(_, group)| query_line(group));
    heading.into_iter().chain(lines).chain(more(work.queries.len(), MAX_QUERIES, "statements")).collect()
}

fn query_line(group: &QueryGroup) -> Untrusted {
    let facts = [
        (group.count > 1).then(|| format!("{} times", group.count)),
        Some(milliseconds(group.ms)),
        group.rows.map(|rows| counted(rows as usize, "row", "rows")),
        (group.failures > 0).then(|| format!("{} failed", group.failures)),
    ];
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let values = |values: &Vec<Untrusted>| phrase!("({})", Untrusted::join(values, ", ").clip_with(200, "…"));
    let examples = group.examples.iter().map(values).chain((group.count > group.examples.len()).then(|| "…".into()));
    let with = if group.examples.is_empty() {
        Untrusted::default()
    } else {
        phrase!(" with {}", Untrusted::join(examples, ", "))
    };
    let caller = group.stack.get(1).map(|it| phrase!(", called at {}", it.file_and_line())).unwrap_or_default();
    phrase!("- {facts}: {}{}{}{}", group.sql.clip(400), with, at_first(&group.stack), caller)
}
