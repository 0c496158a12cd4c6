//! `explain_steps`.

use std::collections::BTreeSet;

use tabscope_explain::{EventKind, Explanation, Observer, Unbound, UnboundLine};
use tabscope_page::logs::Request;
use tabscope_page::{action, journal};
use tabscope_recording as recording;
use tabscope_source::FileLine;

use super::telling::lines_of;
use super::watches::Watches;
use crate::action::Action;
use crate::families::calls::lines_for_step;
use crate::families::steps::{Ran, Runner, Step};
use crate::prelude::*;
use crate::sections::servers::work_lines;

pub const EXPLAIN_STEPS: &str = "explain_steps";
const EVENT_BYTES: usize = 1400;
const RECORD_BYTES: usize = 2400;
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
    /// FILE:LINE: the values it reads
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
    /// A step ran on a page without a record.
    has_sampled: bool,
    /// The frameworks whose renders were not heard.
    unheard: BTreeSet<String>,
    /// Each with the index of its step.
    requests: Vec<(usize, Arc<Request>)>,
}

impl Findings {
    fn add(&mut self, cx: &Cx, step: Untrusted, reply: Text, explanation: &Explanation, watched: &[String]) {
        for event in &explanation.events {
            match &event.kind {
                EventKind::Request(request, _) => {
                    cx.with_answer(|answer| answer.told_requests.push(request.id));
                    self.requests.push((self.report.explanation.len(), request.clone()));
                }
                EventKind::Thrown(thrown) => cx.with_answer(|answer| answer.told_messages.extend(&thrown.logged)),
                EventKind::WatchedWrite { watch, .. } => self.changed.push(*watch),
                EventKind::Reached(_) => self.has_reached = true,
                _ => {}
            }
        }
        self.unheard.extend(explanation.unheard.iter().cloned());
        self.report.explanation.push(Told { step, lines: lines_of(explanation, watched, self.room), reply });
    }

    /// Puts what a server did under the step that sent the request.
    async fn add_server_work(&mut self, cx: &Cx, page: &Page) {
        const MAX_REQUESTS: usize = 10;
        let (steps, requests): (Vec<_>, Vec<_>) = std::mem::take(&mut self.requests).into_iter().unzip();
        let all = steps.into_iter().zip(&requests).zip(tabscope_servers::work_of(page, &requests).await);
        let told = all.filter_map(|(it, work)| Some((it, work_lines(&work?))).filter(|(_, lines)| !lines.is_empty()));
        for ((step, request), lines) in told.take(MAX_REQUESTS) {
            cx.with_answer(|answer| answer.told_work.push(request.id));
            let own = &mut self.report.explanation[step].lines;
            own.push(format!("For reqid={}:", request.id).into());
            own.extend(lines.iter().map(|line| phrase!("  {}", line)));
        }
    }

    fn conclude(mut self, args: &ExplainSteps, watches: &Watches, unbound: &[UnboundLine]) -> Report {
        let notes = &mut self.report.notes;
        notes.extend(watches.notes(&self.changed));
        notes.extend(unbound.iter().map(unbound_line));
        if self.has_sampled && !self.has_reached && args.at.len() > unbound.len() {
            notes.push("No line of at ran.".into());
        }
        notes.extend(self.unheard.iter().map(|name| {
            phrase!(
                "The renders and states of {} cannot be seen, only the functions and the writes.",
                Untrusted::from(name).clip(40)
            )
        }));
        let rest = phrase!(
            "For conditions, arguments and results, begin with a {NAVIGATE_PAGE} step, which records the page's calls."
        );
        notes.extend(self.has_sampled.then_some(rest));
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

/// Keeps what the record does not have: requests, renders and the writes to watched elements.
fn leave_to_record(explanation: &mut Explanation) {
    explanation
        .events
        .retain(|it| matches!(it.kind, EventKind::Request(..) | EventKind::Render(_) | EventKind::WatchedWrite { .. }));
    explanation.events.iter_mut().for_each(|event| event.chain.clear());
    explanation.has_left = false;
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
    let room = (EVENT_BYTES / args.steps.len().max(1)).max(MIN_STEP_BYTES) + 900 * args.at.len();
    let (first_action, mut observer) = (journal::next_action(&page), Observer::start(&page).await?);
    let (mut findings, mut watches) = (Findings { room, ..Findings::default() }, Watches::new(&args.watch));
    let (mut outcome, mut unbound, mut recorded) = (Ok(()), Vec::new(), Vec::new());
    while let Some(action) = { runner.upcoming().next().map(|it| it.action.clone()) } {
        let will_be_recorded = match action {
            Action::NavigatePage(args) => {
                recording::set(&page, args.record_calls != Some(false)).await?;
                recording::is_on(&page)
            }
            _ => {
                watches.before_step(&page, &mut observer).await?;
                recording::is_recorded(&page)
            }
        };
        if will_be_recorded {
            observer.stop_sampling();
        } else {
            observer.sample(&lines).await?;
            findings.has_sampled = true;
        }
        unbound = observer.begin_step().await;
        let Some(Ran { number, tool, step, mut answer }) = runner.next().await else { break };
        outcome = runner.outcome(tool, &answer);
        let mut reply = answer.reply.message.clone().prefixed("   ");
        answer.reply.sections.iter().for_each(|part| reply.append(part.text.clone()));
        cx.with_answer(|own| own.images.append(&mut answer.images));
        let title = phrase!("{number}. {}{}", step.label(), if outcome.is_ok() { "" } else { " failed" });
        watches.after_step(&page, &mut observer).await;
        let mut explanation = observer.end_step().await;
        let actions = step.first_action(&page).and_then(|first| recording::actions_since(&page, first));
        match actions.filter(|_| recording::is_recorded(&page)) {
            Some(actions) => {
                leave_to_record(&mut explanation);
                let title = phrase!("{}, recorded as action {}", title, *actions.end());
                recorded.push((findings.report.explanation.len(), actions));
                findings.add(&cx, title, reply, &explanation, &args.watch);
            }
            None => findings.add(&cx, title, reply, &explanation, &args.watch),
        }
        if outcome.is_err() {
            break;
        }
    }
    if outcome.is_ok() && action::outlast_actions(&page, first_action, LATE_TIMEOUT).await {
        let _ =
            crate::acting::while_readable(&page, tokio::time::timeout(LATE_TIMEOUT, action::next_paint(&page))).await;
        watches.after_step(&page, &mut observer).await;
        let mut explanation = Explanation { hears_renders: false, ..observer.end_step().await };
        if recording::is_recorded(&page) {
            leave_to_record(&mut explanation);
        }
        if !explanation.events.is_empty() {
            findings.add(&cx, "Afterwards".into(), Text::default(), &explanation, &args.watch);
        }
    }
    drop(observer);
    cx.survey().await;
    // A step's calls may go on after it, so they are read last.
    let room = (RECORD_BYTES / args.steps.len().max(1)).max(MIN_STEP_BYTES);
    for (at, actions) in recorded {
        let calls = lines_for_step(&cx, &page, actions, &lines, room).await;
        findings.report.explanation[at].lines.splice(..0, calls);
    }
    findings.add_server_work(&cx, &page).await;
    let report = findings.conclude(&args, &watches, &unbound);
    cx.with_answer(|answer| report.write(&mut answer.reply.message));
    cx.add(report);
    cx.read_changes(&page).await;
    outcome
}
