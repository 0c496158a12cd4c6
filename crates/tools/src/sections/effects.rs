//! What a call caused on its page, and what had happened there before it.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;
use tabscope_page::action::Observed;
use tabscope_page::logs::{self, Digest, Message};
use tabscope_page::snapshot::{self, Change, Difference};
use tabscope_page::{ActionId, DownloadState, Earlier, Fact, Output, Page, UnderWay, journal};
use tabscope_reply::{Section, Text, Untrusted, clip, phrase};
use tabscope_scripts::hot_update;
use tabscope_servers::{ServerNews, Work};
use tabscope_workspace::Workspace;

use super::servers::{loose_error_lines, server_change_line, work_lines};
use super::{change_line, duration_of, request_line};
use crate::names::TAKE_SNAPSHOT;
use crate::output::Answer;
use crate::stack::{Libraries, Stack};

const MAX_PER_KIND: usize = 5;
const MAX_CHANGE_BYTES: usize = 3000;
const MAX_EARLIER_CHANGE_BYTES: usize = 1000;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Effects {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    earlier: Vec<Told>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    earlier_changes: Vec<Untrusted>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    effects: Vec<Told>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    changes: Vec<Untrusted>,
}

/// A line, with those of the server under it.
struct Told(Untrusted, Vec<Untrusted>);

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

impl Section for Effects {
    fn render(&self, out: &mut Text) {
        let groups =
            [("## Earlier", &self.earlier, &self.earlier_changes), ("## Effects", &self.effects, &self.changes)];
        for (heading, lines, changes) in
            groups.into_iter().filter(|(_, lines, changes)| lines.len() + changes.len() > 0)
        {
            out.line(heading);
            for Told(line, below) in lines {
                out.line(phrase!("- {}", line));
                below.iter().for_each(|line| out.line(phrase!("  {}", line)));
            }
            if !changes.is_empty() {
                out.line("- Page changes (+ new, ~ changed, - gone):");
                changes.iter().for_each(|change| out.line(phrase!("  {}", change)));
            }
        }
    }
}

impl Effects {
    /// The call's own actions are those from `first_own` on.
    pub async fn gather(workspace: &Workspace, page: &Arc<Page>, first_own: Option<ActionId>, answer: &Answer) -> Self {
        // The wait for a server's last words may let more facts come.
        let server = if journal::has_open_action(page) {
            ServerNews::default()
        } else {
            tabscope_servers::take_news(page).await
        };
        let mut taken = journal::take_effects(page, first_own);
        let work = add_server_requests(&mut taken, &server, first_own);
        let may_be_stale = answer.has_read_page && hot_update::is_pending(page);
        let has_navigated = taken.own.iter().any(|fact| matches!(fact, Fact::Navigated { request: Some(_), .. }));
        // The overlay that comes with a build error only repeats it.
        let has_overlay =
            taken.earlier.iter().any(|it| matches!(it.fact, Fact::BuildError(_))) && logs::build_error(page).is_some();
        let writer = FactWriter { workspace, page, answer, work: &work };
        let earlier = taken.earlier.into_iter().map(|it| (origin(&it), it.fact));
        let own = taken.own.into_iter().map(|fact| (Untrusted::default(), fact));
        let (mut earlier, mut effects) = tokio::join!(writer.lines(earlier), writer.lines(own));
        for (change, is_own) in &server.changes {
            if *is_own && first_own.is_some() { &mut effects } else { &mut earlier }
                .push(server_change_line(change).into());
        }
        let awaited =
            server.awaited.first().map(|reqid| phrase!("The server has yet to tell its work for reqid={reqid}"));
        effects.extend(awaited.map(Told::from));
        let dropped =
            (taken.dropped > 0).then(|| phrase!("{} more messages or requests came too fast to keep", taken.dropped));
        let stale =
            may_be_stale.then(|| "An update is under way, so this may show the earlier code. Call again".into());
        earlier.extend(loose_error_lines(&server.errors).into_iter().chain(dropped).chain(stale).map(Told::from));

        let navigation = if page.dialog().is_none() { page.pending_navigation() } else { None };
        effects.extend(navigation.map(|url| phrase!("Still navigating to {}", url.clip(300)).into()));
        let (timers, requests): (Vec<_>, Vec<_>) =
            taken.under_way.iter().partition(|it| matches!(it, UnderWay::Timers { .. }));
        effects.extend(requests.iter().take(MAX_PER_KIND).chain(timers.last()).map(|it| writer.under_way_line(it)));
        effects.extend(rest(requests.len(), "requests not finished").map(Told::from));
        let animation = if !has_navigated { answer.observed.animation } else { None };
        effects.extend(animation.map(|left| {
            Untrusted::from(format!("Animation still running, for {:.1} s more", left.as_secs_f64().max(0.1))).into()
        }));

        let changes = change_lines(page, answer.changes.as_deref().unwrap_or_default(), MAX_CHANGE_BYTES);
        if answer.tells_no_change && changes.is_empty() && !has_navigated && page.dialog().is_none() {
            effects.extend(
                page.pending_navigation()
                    .is_none()
                    .then(|| verdict(answer, effects.is_empty()))
                    .flatten()
                    .map(Told::from),
            );
        }
        let earlier_changes = if has_overlay { &[][..] } else { &answer.observed.earlier_changes };
        let earlier_changes = change_lines(page, earlier_changes, MAX_EARLIER_CHANGE_BYTES);
        Self { earlier, earlier_changes, effects, changes }
    }
}

/// For facts that are told apart from the effects of a call.
pub async fn fact_lines(workspace: &Workspace, page: &Arc<Page>, facts: Vec<Fact>) -> Vec<Untrusted> {
    let writer = FactWriter { workspace, page, answer: &Answer::default(), work: &HashMap::new() };
    let lines = writer.lines(facts.into_iter().map(|fact| (Untrusted::default(), fact))).await;
    lines.into_iter().map(|Told(line, _)| line).collect()
}

/// Gives a request a line if its server has something to tell, and gives the work of each by its reqid.
fn add_server_requests<'a>(
    taken: &mut tabscope_page::Effects,
    server: &'a ServerNews,
    first_own: Option<ActionId>,
) -> HashMap<u32, &'a Work> {
    for (request, _) in server.requests.iter().filter(|(_, work)| work.is_notable()) {
        let fact = Fact::Request(request.id);
        let is_under_way =
            |it: &UnderWay| matches!(it, UnderWay::Request(it) | UnderWay::Stream(it) if it.id == request.id);
        if taken.own.contains(&fact)
            || taken.earlier.iter().any(|it| it.fact == fact)
            || taken.under_way.iter().any(is_under_way)
        {
            continue;
        }
        match first_own.is_some() && request.cause >= first_own {
            true => taken.own.push(fact),
            false => taken.earlier.push(Earlier { fact, action: None, is_of_old_document: false, is_late: false }),
        }
    }
    server.requests.iter().map(|(request, work)| (request.id, work)).collect()
}

fn origin(earlier: &Earlier) -> Untrusted {
    let is_arrival = matches!(earlier.fact, Fact::Navigated { .. });
    let document = (earlier.is_of_old_document && !is_arrival).then(|| "in a document that has been left".into());
    let late = earlier.is_late.then(|| "after the effects below, which may have caused it".into());
    let notes: Vec<_> =
        earlier.action.iter().map(|action| phrase!("from {}", action)).chain(late).chain(document).collect();
    if notes.is_empty() { Untrusted::default() } else { phrase!(" ({})", Untrusted::join(notes, ", ")) }
}

/// For input after which no changed line is listed. `is_quiet` if it caused nothing else either.
fn verdict(answer: &Answer, is_quiet: bool) -> Option<Untrusted> {
    let Observed { seen, is_unresponsive, .. } = &answer.observed;
    Some(match answer.changes.is_some() {
        _ if *is_unresponsive => "The effects could not be read: a script keeps the page busy".into(),
        false if seen.changed_elsewhere && !answer.shows_page => phrase!("The page changed; {TAKE_SNAPSHOT} shows how"),
        false if seen.changed_elsewhere || seen.changed && answer.shows_page => return None,
        _ if !is_quiet => return None,
        true if seen.changed_elsewhere => "Markup or styles changed, but no text or control".into(),
        _ if seen.is_on_canvas => {
            "The effects could not be read: the element draws its own content. Take a screenshot".into()
        }
        _ if seen.scrolled => "Scrolled; the content is the same".into(),
        _ if seen.focused.is_some() => phrase!("The focus moved to {}", seen.focused.clone()?),
        true if seen.changed => "Nothing changed but the element's own look".into(),
        false if seen.changed => "Only the element itself changed".into(),
        true => "Nothing changed".into(),
        false => "Nothing changed in the DOM".into(),
    })
}

fn rest(count: usize, what: &str) -> Option<Untrusted> {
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

struct FactWriter<'a> {
    workspace: &'a Workspace,
    page: &'a Arc<Page>,
    answer: &'a Answer,
    /// By reqid.
    work: &'a HashMap<u32, &'a Work>,
}

impl FactWriter<'_> {
    fn server_lines(&self, reqid: u32) -> Vec<Untrusted> {
        self.work.get(&reqid).map(|work| work_lines(work)).unwrap_or_default()
    }

    fn under_way_line(&self, under_way: &UnderWay) -> Told {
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
    async fn lines(&self, facts: impl Iterator<Item = (Untrusted, Fact)>) -> Vec<Told> {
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

fn change_lines(page: &Page, changes: &[Change], mut room: usize) -> Vec<Untrusted> {
    let mut lines = Vec::new();
    // Removals come last and matter least: a modal dialog takes the whole page away.
    let is_removal = |change: &Change| matches!(change.difference, Difference::Removed(_));
    let present = changes.iter().take_while(|change| !is_removal(change)).count();
    for change in changes.iter().take(present + MAX_PER_KIND) {
        let line = change_line(change, 500);
        let Some(left) = room.checked_sub(line.len()) else { break };
        snapshot::mark_seen(page, [&change.node]);
        lines.push(line);
        room = left;
    }
    match changes.get(lines.len()..).unwrap_or_default() {
        [] => {}
        rest if rest.iter().all(is_removal) => lines.push(phrase!("... and {} more gone", rest.len())),
        rest => lines.push(phrase!("... and {} more; {TAKE_SNAPSHOT} shows them", rest.len())),
    }
    lines
}
