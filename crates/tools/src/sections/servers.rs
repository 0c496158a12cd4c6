//! What a server did, in short lines for the effects of a call.

use tabscope_reply::{Untrusted, phrase};
use tabscope_servers::{Change, ChangeKind, Level, Note, NoteKind, QueryGroup, SentRequest, Work};
use tabscope_source::Location;

const MAX_NOTES: usize = 5;
/// A Node process reports no more of one request's exceptions.
const MAX_THROWS: u32 = 100;
const MAX_TEXT: usize = 300;

pub fn at_first(stack: &[Location]) -> Untrusted {
    stack.first().map(|it| phrase!(" at {}", it.file_and_line())).unwrap_or_default()
}

/// Without columns, which most languages do not give. The first frame has its source line below it.
pub fn stack_lines(stack: &[Location]) -> Vec<Untrusted> {
    let mut lines: Vec<_> =
        stack.iter().map(|it| phrase!("at {} ({})", it.function.or("<anonymous>"), it.file_and_line())).collect();
    if let Some(source) = stack.first().and_then(|it| it.source_line.as_ref()) {
        lines.insert(1, phrase!("  > {}", source));
    }
    lines
}

pub fn milliseconds(ms: f64) -> String {
    if ms < 9.95 { format!("{ms:.1} ms") } else { format!("{ms:.0} ms") }
}

pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// Such as `GET http://localhost:4000/rates [503] 12 ms at src/rates.js:4`.
pub fn sent_line(sent: &SentRequest) -> Untrusted {
    let outcome = match (&sent.error, sent.status) {
        (Some(error), _) => error.clip(200),
        (None, Some(status)) => phrase!("{status}"),
        (None, None) => "pending".into(),
    };
    let time = sent.ms.map(|ms| format!(" {}", milliseconds(ms))).unwrap_or_default();
    phrase!("{} {} [{}]{time}{}", &sent.method, sent.url.clip(MAX_TEXT), outcome, at_first(&sent.stack))
}

/// Such as `Handler: listOrders (src/orders.js:12), which sent the answer, for the route /orders/:id`.
pub fn handler_line(work: &Work) -> Option<Untrusted> {
    let function = |it: &Location| phrase!("{} ({})", it.function.or("a callback"), it.file_and_line());
    let route = work.route.as_ref().map(|route| phrase!("the route {}", route.clip(200)));
    let parts: Vec<_> =
        work.handler.iter().map(|it| phrase!("{}, which sent the answer", function(it))).chain(route).collect();
    match &work.outermost {
        _ if !parts.is_empty() => Some(phrase!("Handler: {}", Untrusted::join(parts, ", for "))),
        Some(it) => Some(phrase!("Handler: {}, the outermost of the app's functions that was seen", function(it))),
        None => None,
    }
}

/// Such as `840 ms: 790 ms in 51 queries, 50 ms in the handler and its framework`.
pub fn time_split(work: &Work) -> Option<String> {
    let total = work.ms?;
    let queries = (!work.queries.is_empty()).then(|| (work.query_ms, counted(work.query_count(), "query", "queries")));
    let requests =
        (!work.requests.is_empty()).then(|| (work.request_ms, counted(work.requests.len(), "request", "requests")));
    let own = ((total - work.query_ms - work.request_ms).max(0.0), "the handler and its framework".into());
    let parts: Vec<_> = queries
        .into_iter()
        .chain(requests)
        .chain([own])
        .map(|(ms, what)| format!("{} in {what}", milliseconds(ms)))
        .collect();
    Some(if let [only] = &parts[..] { only.clone() } else { format!("{}: {}", milliseconds(total), parts.join(", ")) })
}

pub fn summary(work: &Work) -> Option<Untrusted> {
    let query = |group: &QueryGroup| {
        let which = match (group.count, work.query_count()) {
            (1, 1) => ":".into(),
            (1, _) => format!(", {} of that in", milliseconds(group.ms)),
            (count, _) => format!(", {count} of them"),
        };
        phrase!("{which} {}{}", group.sql.clip(200), at_first(&group.stack))
    };
    let queries = (!work.queries.is_empty()).then(|| {
        let (count, time) = (counted(work.query_count(), "query", "queries"), milliseconds(work.query_ms));
        phrase!("{count} in {time}{}", work.notable_query().map(query).unwrap_or_default())
    });
    let requests = (!work.requests.is_empty()).then(|| {
        let count = counted(work.requests.len(), "request", "requests");
        match work.notable_request() {
            Some(sent) if work.requests.len() == 1 => phrase!("sent {}", sent_line(sent)),
            Some(sent) => phrase!("sent {count}, among them {}", sent_line(sent)),
            None => phrase!("sent {count}"),
        }
    });
    let parts: Vec<_> = queries.into_iter().chain(requests).collect();
    (!parts.is_empty()).then(|| phrase!("Server: {}", Untrusted::join(parts, "; ")))
}

/// Such as `Server error: TypeError: … at src/tax.js:7`.
pub fn note_line(note: &Note, limit: usize) -> Untrusted {
    let word = match note.kind {
        NoteKind::Thrown | NoteKind::Logged(Level::Error) => "Server error:",
        NoteKind::Logged(Level::Warning) => "Server log: [warn]",
        NoteKind::Logged(Level::Log) => "Server log:",
        NoteKind::Logpoint => "Server log: [logpoint]",
    };
    let place = |it: &Location| (it.path.clone(), it.line());
    let caught = note.caught_at.as_ref().map(|it| match note.stack.first().map(place) == Some(place(it)) {
        true => ", caught there".into(),
        false => phrase!(", caught around {}", it.file_and_line()),
    });
    let times = match note.count {
        1 => String::new(),
        count @ MAX_THROWS.. if note.kind == NoteKind::Thrown => format!(" [at least {count} times]"),
        count => format!(" [{count} times]"),
    };
    let doubt = if note.is_matched_by_time { " (matched by time)" } else { "" };
    phrase!("{word} {}{}{}{times}{doubt}", note.summary.clip(limit), at_first(&note.stack), caught.unwrap_or_default())
}

/// The lines that go under a request's own. Errors are kept before warnings, and those before other logs.
pub fn work_lines(work: &Work) -> Vec<Untrusted> {
    let mut notes: Vec<_> = work.notes.iter().filter(|note| note.is_worth_telling()).enumerate().collect();
    notes.sort_by_key(|(_, note)| (!note.is_error(), note.kind == NoteKind::Logged(Level::Log)));
    let more = notes.drain(notes.len().min(MAX_NOTES)..).count();
    notes.sort_by_key(|(at, _)| *at);
    let more = (more > 0).then(|| phrase!("{more} more from the server; see get_network_request"));
    summary(work).into_iter().chain(notes.iter().map(|(_, note)| note_line(note, MAX_TEXT))).chain(more).collect()
}

/// For errors that came while no request of the page was open.
pub fn loose_error_lines(errors: &[Note]) -> Vec<Untrusted> {
    let line = |note: &Note| {
        phrase!("Server error, outside the page's requests: {}{}", note.summary.clip(MAX_TEXT), at_first(&note.stack))
    };
    let more = errors.len().checked_sub(MAX_NOTES + 1).map(|more| phrase!("{} more errors of the server", more + 1));
    errors.iter().take(MAX_NOTES).map(line).chain(more).collect()
}

pub fn server_change_line(change: &Change) -> Untrusted {
    let server = phrase!("The server ({})", change.command.clip_with(60, "…"));
    let how = change.how.as_ref().map(|how| format!(" with {how}")).unwrap_or_default();
    let error = change.error.as_ref().map(|it| phrase!("{}{}", it.summary.clip(MAX_TEXT), at_first(&it.stack)));
    let cause = match (&error, &change.exit_at) {
        (Some(error), _) => phrase!(": {}", error),
        (None, Some(place)) => phrase!(", by the call at {}", place.file_and_line()),
        (None, None) => Untrusted::default(),
    };
    let state = match (change.is_shared, change.is_back) {
        (true, _) => "That was one of its processes, and another still answers",
        (false, true) => "It has restarted",
        (false, false) => "It answers no request until it is started again",
    };
    match change.kind {
        ChangeKind::Crashed => phrase!("{} crashed{how}{}. {state}", server, cause),
        ChangeKind::Stopped => phrase!("{} stopped{how}{}. {state}", server, cause),
        ChangeKind::Restarting if change.is_back => phrase!("{} restarted", server),
        ChangeKind::Restarting => phrase!("{} is restarting, and does not listen yet", server),
        ChangeKind::Started => phrase!("{} restarted, and listens again", server),
        ChangeKind::NotListening => {
            phrase!(
                "{} listens on no port{}",
                server,
                error.map(|it| phrase!(". Its last error: {}", it)).unwrap_or_default()
            )
        }
    }
}
