//! `explain_steps`.

use tabscope_explain::{EventKind, Explanation, Observer, Unbound, UnboundLine};
use tabscope_page::{action, element, journal};
use tabscope_source::FileLine;

use super::telling::lines_of;
use crate::action::Action;
use crate::families::steps::{Ran, Runner, Step};
use crate::prelude::*;

pub const EXPLAIN_STEPS: &str = "explain_steps";
const EVENT_BYTES: usize = 1400;
const MIN_STEP_BYTES: usize = 700;
/// For the requests that the steps began, whose answers may be the cause.
const LATE_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Deserialize, JsonSchema)]
pub struct ExplainSteps {
    #[schemars(length(min = 1, max = 30))]
    steps: Vec<Step>,
    /// uids: who changes them
    #[serde(default)]
    #[schemars(length(max = 10))]
    watch: Vec<String>,
    /// FILE:LINE: the variables there
    #[serde(default)]
    #[schemars(length(max = 10))]
    at: Vec<String>,
}

#[derive(Default, Serialize)]
struct Report {
    explanation: Vec<Told>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<Untrusted>,
}

#[derive(Serialize)]
struct Told {
    step: Untrusted,
    lines: Vec<Untrusted>,
    /// What the step itself has to say.
    #[serde(skip)]
    reply: Text,
}

/// Its text leads the reply, ahead of the effects, so only its data is a section.
impl Section for Report {
    fn render(&self, _: &mut Text) {}
}

impl Report {
    fn write(&self, out: &mut Text) {
        for Told { step, lines, reply } in &self.explanation {
            out.line(step);
            out.append(reply.clone());
            lines.iter().for_each(|line| out.line(phrase!("   {}", line)));
        }
        self.notes.iter().for_each(|note| out.line(note));
    }
}

/// What the steps have shown so far.
#[derive(Default)]
struct Findings {
    report: Report,
    /// How many bytes the events of a step may take.
    room: usize,
    changed: Vec<usize>,
    has_reached: bool,
    hides_branches: Vec<Untrusted>,
    sees_branches: bool,
}

impl Findings {
    fn add(&mut self, cx: &Cx, step: Untrusted, reply: Text, explanation: &Explanation, watched: &[String]) {
        for event in &explanation.events {
            match &event.kind {
                EventKind::Request(request, _) => cx.with_answer(|answer| answer.told_requests.push(request.id)),
                EventKind::Thrown(thrown) => cx.with_answer(|answer| answer.told_messages.extend(&thrown.logged)),
                EventKind::WatchedWrite { watch, .. } => self.changed.push(*watch),
                EventKind::Reached => self.has_reached = true,
                _ => {}
            }
        }
        for ran in explanation.coverage.ran.iter().filter(|ran| ran.hides_branches && !ran.position.function.is_empty())
        {
            let name = &ran.position.function;
            self.hides_branches.extend((!self.hides_branches.contains(name)).then(|| name.clone()));
        }
        self.report.explanation.push(Told { step, lines: lines_of(explanation, watched, self.room), reply });
    }

    fn conclude(mut self, args: &ExplainSteps, unbound: &[UnboundLine]) -> Report {
        let notes = &mut self.report.notes;
        let still = args.watch.iter().enumerate().filter(|(at, _)| !self.changed.contains(at));
        notes.extend(still.map(|(_, uid)| phrase!("No script wrote to {}.", Untrusted::from(uid).clip(100))));
        notes.extend(unbound.iter().map(unbound_line));
        if !self.has_reached && args.at.len() > unbound.len() {
            notes.push("No line of at got as far as its first statement or call.".into());
        }
        if !self.hides_branches.is_empty() {
            let names = Untrusted::join(self.hides_branches.iter().take(3), ", ");
            let why = match self.sees_branches {
                true => "that code had run before. To see them, begin with a navigate_page step",
                false => "the page's service worker has a cache. To see them, use a page without that worker",
            };
            notes.push(phrase!("The branches of {} are unknown, as {why}.", names));
        }
        self.report
    }
}

fn unbound_line(UnboundLine { line, why }: &UnboundLine) -> Untrusted {
    let why = match why {
        Unbound::NotLoaded => "no loaded script has that file".into(),
        Unbound::HasLogpoint => "a logpoint is there".into(),
        Unbound::Line(error) => crate::sentences::line_error(error),
    };
    phrase!("No variables at {}:{}: {}.", Untrusted::from(&line.file).clip(200), line.line(), why)
}

fn lines_to_stop_at(args: &ExplainSteps, runner: &Runner) -> Result<Vec<FileLine>> {
    if let Some(step) = runner.upcoming().find(|step| step.action.switches_page()) {
        let why = format!("one page is observed, so call {} first, or use navigate_page as a step", step.action.tool());
        return Err(Failure::invalid_arguments(EXPLAIN_STEPS, &why));
    }
    let lines: Option<_> = args.at.iter().map(|text| FileLine::parse(text)).collect();
    lines.ok_or_else(|| Failure::invalid_arguments(EXPLAIN_STEPS, "each of at must be like src/cart.ts:42"))
}

pub async fn explain_steps(cx: Cx, page: Arc<Page>, args: ExplainSteps) -> Result {
    let mut runner = Runner::new(&cx, &args.steps)?;
    let lines = lines_to_stop_at(&args, &runner)?;
    if action::is_measured(&page) {
        return Err(Failure::new("A trace is being recorded, which observing would distort.").next("Stop it first."));
    } else if let Some(dialog) = page.dialog() {
        return Err(tabscope_page::Error::from(dialog).into());
    } else if !page.responds(page.stretch(Duration::from_secs(5))).await {
        return Err(Failure::stuck(&page));
    }
    cx.gather_effects_of_steps();
    cx.read_earlier_changes(&page).await;
    let room = (EVENT_BYTES / args.steps.len().max(1)).max(MIN_STEP_BYTES) + 600 * args.at.len();
    let (first_action, mut observer) = (journal::next_action(&page), Observer::start(&page, lines).await?);
    let (mut findings, mut outcome, mut unbound, mut watched_in) =
        (Findings { room, sees_branches: observer.sees_branches(), ..Findings::default() }, Ok(()), Vec::new(), None);
    while let Some(is_navigation) = { runner.upcoming().next().map(|it| matches!(it.action, Action::NavigatePage(_))) }
    {
        // After a navigation, the watched elements are those of the new document.
        let document = page.main_frame()?.document;
        if !is_navigation && watched_in != Some(document) && page.dialog().is_none() {
            let is_first = watched_in.replace(document).is_none();
            watch(&page, &mut observer, &args.watch).await.or_else(|it| if is_first { Err(it) } else { Ok(()) })?;
        }
        unbound = observer.begin_step().await;
        let Some(Ran { number, tool, step, mut answer }) = runner.next().await else { break };
        outcome = runner.outcome(tool, &answer);
        let mut reply = answer.reply.message.clone().prefixed("   ");
        answer.reply.sections.iter().for_each(|part| reply.append(part.text.clone()));
        cx.with_answer(|own| own.images.append(&mut answer.images));
        let title = phrase!("{number}. {}{}", step.label(), if outcome.is_ok() { "" } else { " failed" });
        findings.add(&cx, title, reply, &observer.end_step().await, &args.watch);
        if outcome.is_err() {
            break;
        }
    }
    if outcome.is_ok() && action::outlast_actions(&page, first_action, LATE_TIMEOUT).await {
        let _ =
            crate::acting::while_readable(&page, tokio::time::timeout(LATE_TIMEOUT, action::next_paint(&page))).await;
        let explanation = Explanation { hears_renders: false, ..observer.end_step().await };
        if !explanation.events.is_empty() {
            findings.add(&cx, "Afterwards".into(), Text::default(), &explanation, &args.watch);
        }
    }
    drop(observer);
    cx.survey().await;
    let report = findings.conclude(&args, &unbound);
    cx.with_answer(|answer| report.write(&mut answer.reply.message));
    cx.add(report);
    cx.read_changes(&page).await;
    outcome
}

async fn watch(page: &Arc<Page>, observer: &mut Observer, uids: &[String]) -> Result {
    for (index, uid) in uids.iter().enumerate() {
        let element = element::to_read(page, uid).await?;
        if element.frame.parent.is_some() {
            return Err(Failure::new("Only an element of the main frame can be watched."));
        }
        observer.watch(&element, index).await?;
    }
    Ok(())
}
