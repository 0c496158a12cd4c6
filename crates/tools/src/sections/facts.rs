//! A line for each fact of a page's journal, the most telling kinds first.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;
use tabscope_page::logs::{self, Digest, Message};
use tabscope_page::{DownloadState, Fact, Output, Page, UnderWay};
use tabscope_reply::{Untrusted, clip, phrase};
use tabscope_servers::Work;
use tabscope_workspace::Workspace;

use super::servers::work_lines;
use super::{duration_of, request_line};
use crate::output::Answer;
use crate::stack::{Libraries, Stack};

pub(super) const MAX_PER_KIND: usize = 5;

/// A line, with those of the server under it.
pub(super) struct Told(pub Untrusted, pub Vec<Untrusted>);

impl From<Untrusted> for Told {
    fn from(line: Untrusted) -> Self {
        Self(line, Vec::new())
    }
}

impl Serialize for Told {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Untrusted::join([&self.0].into_iter().chain(&self.1), "\n").serialize(serializer)
    }
}

/// For facts that are told apart from the effects of a call.
pub async fn fact_lines(workspace: &Workspace, page: &Arc<Page>, facts: Vec<Fact>) -> Vec<Untrusted> {
    let writer = FactWriter { workspace, page, answer: &Answer::default(), work: &HashMap::new() };
    let lines = writer.lines(facts.into_iter().map(|fact| (Untrusted::default(), fact))).await;
    lines.into_iter().map(|Told(line, _)| line).collect()
}

pub(super) fn rest(count: usize, what: &str) -> Option<Untrusted> {
    count.checked_sub(MAX_PER_KIND + 1).map(|more| phrase!("{} more {what}", more + 1))
}

/// In the order of the lines.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Event,
    FormProblem,
    Error,
    FailedRequest,
    Logpoint,
    Warning,
    /// One whose server has something to tell.
    ServedRequest,
    Request,
    Output,
    Text,
}

impl Kind {
    fn plural(self) -> &'static str {
        match self {
            Self::Event => "tabs, dialogs, downloads or updates",
            Self::FormProblem => "alerts or invalid fields",
            Self::Error => "errors",
            Self::FailedRequest => "failed requests",
            Self::Logpoint => "lines from logpoints",
            Self::Warning => "warnings",
            Self::ServedRequest => "requests with news from the server",
            Self::Request => "requests",
            Self::Output => "drawings or writes to storage",
            Self::Text => "texts",
        }
    }
}

struct Line {
    kind: Kind,
    text: Untrusted,
    /// The message whose position is to follow the text.
    message: Option<Arc<Message>>,
    origin: Untrusted,
    below: Vec<Untrusted>,
}

pub(super) struct FactWriter<'a> {
    pub workspace: &'a Workspace,
    pub page: &'a Arc<Page>,
    pub answer: &'a Answer,
    /// By reqid.
    pub work: &'a HashMap<u32, &'a Work>,
}

impl FactWriter<'_> {
    fn server_lines(&self, reqid: u32) -> Vec<Untrusted> {
        self.work.get(&reqid).map(|work| work_lines(work)).unwrap_or_default()
    }

    pub fn under_way_line(&self, under_way: &UnderWay) -> Told {
        match under_way {
            UnderWay::Request(it) => {
                Told(phrase!("Request not finished: {}", request_line(it)), self.server_lines(it.id))
            }
            UnderWay::Stream(it) => {
                Told(phrase!("Response still streaming: {}", request_line(it)), self.server_lines(it.id))
            }
            UnderWay::Timers { count, remaining } => {
                let (seconds, others) = (remaining.as_secs_f64().max(0.1), count - 1);
                let others = if others > 0 { format!(", and {others} more after it") } else { String::new() };
                phrase!("Timer still running, due in {seconds:.1} s{others}").into()
            }
        }
    }

    /// Each fact comes with the words that end its line.
    pub async fn lines(&self, facts: impl Iterator<Item = (Untrusted, Fact)>) -> Vec<Told> {
        let line = |(origin, fact)| {
            let message = if let Fact::Logged(id) = fact { logs::message(self.page, id) } else { None };
            let below = if let Fact::Request(id) = fact { self.server_lines(id) } else { Vec::new() };
            let (kind, text) = self.describe(fact, message.as_deref())?;
            Some(Line { kind, text, message, origin, below })
        };
        let mut all: Vec<_> = facts.filter_map(line).collect();
        all.sort_by_key(|line| line.kind);
        let groups = || all.chunk_by(|a, b| a.kind == b.kind);
        let shown = groups().flat_map(|group| group.iter().take(MAX_PER_KIND));
        let messages: Vec<_> = shown.map(|line| line.message.as_deref()).collect();
        let (mut stacks, mut lines) =
            (Stack::of_messages(self.page, &messages, Libraries::Unmapped).await.into_iter(), Vec::new());
        for group in groups() {
            for (line, stack) in group.iter().take(MAX_PER_KIND).zip(&mut stacks) {
                let place = stack.culprit().map(|position| phrase!(" at {}", position.place())).unwrap_or_default();
                lines.push(Told(phrase!("{}{}{}", &line.text, place, &line.origin), line.below.clone()));
            }
            lines.extend(rest(group.len(), group[0].kind.plural()).map(Told::from));
        }
        lines
    }

    /// `None` for what the reply tells in another place, or the logs no longer have.
    fn describe(&self, fact: Fact, message: Option<&Message>) -> Option<(Kind, Untrusted)> {
        let Self { workspace, page, answer, work } = self;
        Some(match fact {
            Fact::Request(id) | Fact::SocketSent(id)
                if logs::request(page, id).is_some_and(|it| it.is_for_dev_server()) =>
            {
                return None;
            }
            Fact::Navigated { .. } if answer.told_arrival => return None,
            Fact::Navigated { url, request } => {
                let outcome =
                    request.and_then(|id| logs::request(page, id)).map(|it| format!(" [{}]", super::outcome_of(&it)));
                (Kind::Event, phrase!("Navigated to {}{}", url.clip(300), outcome.unwrap_or_default()))
            }
            Fact::TabOpened { target_id } => match workspace.pages().iter().find(|tab| tab.target_id() == target_id) {
                Some(tab) => (Kind::Event, phrase!("Opened a new tab, page {}: {}", tab.id(), tab.url().clip(300))),
                None => (Kind::Event, "Opened a new tab, which has closed again".into()),
            },
            Fact::DialogAnswered { kind, message, accepted } => {
                let verb = if accepted { "Accepted" } else { "Dismissed" };
                (Kind::Event, phrase!("{verb} a dialog ({kind}: {})", message.clip(200)))
            }
            Fact::Download { download, .. } => (Kind::Event, download_line(download.name, download.state)),
            Fact::HotUpdate(files) => (Kind::Event, phrase!("Hot update: {}", files.clip(500))),
            Fact::BuildError(error) => (Kind::Error, phrase!("Build error: {}", error)),
            Fact::MockFailed(why) => (Kind::Event, phrase!("A mock could not answer: {}", clip(&why, 300))),
            Fact::PermissionLacking(name) => (
                Kind::Event,
                phrase!(
                    "The page asked for the permission {name}, which it lacks; emulate gives it with permissions: [\"{name}\"]"
                ),
            ),
            Fact::Output(output) => (Kind::Output, output_line(output)),
            Fact::FormProblem(problem) => (Kind::FormProblem, problem.clip(500)),
            Fact::TextPassed(text) => (Kind::Text, phrase!("Shown for a moment: {}", text.clip(200).quoted())),
            Fact::Logged(id) => {
                if answer.told_messages.contains(&id) {
                    return None;
                }
                let message = message?;
                let text = match message.digest() {
                    Some(Digest::Echo) => return None,
                    Some(Digest::Brief(text, _)) => text,
                    None => message.text(),
                };
                let (kind, word) = match message.is_error() {
                    true => (Kind::Error, "Console error"),
                    false if message.is_logpoint => (Kind::Logpoint, "Logpoint"),
                    false => (Kind::Warning, "Console warning"),
                };
                (kind, phrase!("{word} msgid={id}: {}", text.clip(300)))
            }
            Fact::Request(id) => {
                let is_notable = work.get(&id).is_some_and(|it| it.is_notable()) && !answer.told_work.contains(&id);
                if answer.told_requests.contains(&id) && !is_notable {
                    return None;
                }
                let request = logs::request(page, id)?;
                let kind = if is_notable { Kind::ServedRequest } else { Kind::Request };
                match request.has_failed() {
                    true => (Kind::FailedRequest, phrase!("Request failed: {}", request_line(&request))),
                    false => (kind, phrase!("Request: {}{}", request_line(&request), duration_of(&request))),
                }
            }
            Fact::SocketSent(id) => (Kind::Request, phrase!("Sent a message on the socket reqid={id}")),
        })
    }
}

fn output_line(output: Output) -> Untrusted {
    match output {
        Output::Drawing(canvas) => phrase!("The canvas {} was redrawn; a screenshot shows it", canvas),
        Output::Animation(canvas) => phrase!("The canvas {} was already being redrawn; a screenshot shows it", canvas),
        Output::Clipboard => "Copied to the clipboard".into(),
        Output::Database(store) => phrase!("IndexedDB: wrote to the store {}", store.quoted()),
        Output::Media { element, plays } => phrase!("{} {}", element, if plays { "began to play" } else { "stopped" }),
        Output::Stored { store, written, removed } => {
            let part = |(verb, names): (&str, Vec<Untrusted>)| {
                let more = rest(names.len(), "names");
                let names = names.into_iter().take(MAX_PER_KIND).map(|name| name.clip(100).quoted()).chain(more);
                phrase!("{verb} {}", Untrusted::join(names, ", "))
            };
            let parts = [("set", written), ("removed", removed)].into_iter().filter(|(_, names)| !names.is_empty());
            phrase!("{}: {}", store, Untrusted::join(parts.map(part), "; "))
        }
    }
}

fn download_line(name: Untrusted, state: DownloadState) -> Untrusted {
    match state {
        DownloadState::Running => phrase!("Downloading {}", name),
        DownloadState::Saved(Some(path)) => phrase!("Downloaded {} to {}", name, path.display()),
        DownloadState::Saved(None) => phrase!("Downloaded {} to the browser's download folder", name),
        DownloadState::Failed => phrase!("The download of {} failed or was cancelled", name),
    }
}
