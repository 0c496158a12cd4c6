//! Puts a question to a page's record, and frames its answer.

use tabscope_calls::{Action, Answer, LineProblem, Record, Run, Secrecy, Shower, Unexplained};
use tabscope_page::{ActionKind, element};
use tabscope_recording::{self as recording, Drawn, Found, Writes};
use tabscope_reply::{MASK, Masker};
use tabscope_source::{FileLine, LineError};

use super::wording::{self, RECORD_SERVER, Wording};
use crate::prelude::*;
use crate::sentences;

/// With what frames it, an answer then has about 3,000 bytes.
const PAGE_BYTES: usize = 2750;

pub enum Question {
    Tree,
    Function(String),
    Line(FileLine),
    Value(String),
    Element(Writes),
    Point(Drawn),
    Against(u32),
}

pub struct Asked {
    pub action: Option<u32>,
    pub question: Question,
    pub page_index: usize,
}

struct Secrets(Masker);

impl Secrecy for Secrets {
    fn holds_secret(&self, text: &Untrusted) -> bool {
        self.0.show(text).contains(MASK)
    }

    fn may_confirm(&self, wanted: &str, text: &Untrusted) -> bool {
        self.0.may_confirm(wanted, text)
    }
}

fn not_recorded() -> Failure {
    Failure::new("The calls of this page are not recorded.").next(format!(
        "Load it by {NAVIGATE_PAGE} with recordCalls: true (type: reload will do), and repeat the action."
    ))
}

pub async fn about_element(page: &Arc<Page>, uid: &str, point: Option<(f64, f64)>) -> Result<Question> {
    let element = element::to_read(page, uid).await?;
    let writes = recording::writes_of(&element).await?.ok_or_else(not_recorded)?;
    let Some((x, y)) = point else { return Ok(Question::Element(writes)) };
    if !writes.is_canvas {
        return Err(Failure::new("x and y are for a canvas, and that element is none.").next("Leave them out."));
    }
    let drawn = recording::drawn_at(&element, x, y).await?.ok_or_else(not_recorded)?;
    if !drawn.is_inside {
        return Err(Failure::new("That point lies outside the canvas.").next("Count x and y from its top left corner."));
    }
    Ok(Question::Point(drawn))
}

/// Gives the action that the answer is about, and its lines.
pub async fn ask(cx: &Cx, page: &Arc<Page>, asked: Asked) -> Result<(u32, Vec<Untrusted>)> {
    if asked.action.is_none() && !recording::is_recorded(page) {
        return Err(not_recorded());
    }
    let is_complete = !recording::is_recorded(page) || recording::collect(page).await;
    recording::collect_from_servers(page).await;
    if matches!(asked.question, Question::Value(_)) {
        cx.survey().await;
    }
    let (secrets, unrecorded) = (Secrets(cx.masker()), recording::unrecorded_requests(page));
    let answer = |record: &Record, catalog: &_| {
        let action = action_of(record, asked.action)?;
        let first = if let Question::Against(other) = asked.question {
            action_of(record, Some(other))?.number.min(action.number)
        } else {
            action.number
        };
        let run = Run::new(record, catalog, record.last_load(first));
        let shower = Shower::new(&run, &secrets);
        let is_traced = matches!(asked.question, Question::Value(_) | Question::Element(_));
        let since = if is_traced { record.last_load(action.number) } else { action.number };
        let (answer, unexplained) = answer_to(&shower, action.number, &asked.question, &unrecorded)?;
        let mut lines = Vec::from_iter(heading(&shower, action, &asked.question));
        let is_past = asked.action.is_some() && record.actions().last().is_some_and(|it| it.number > action.number);
        if is_past && matches!(asked.question, Question::Element(_) | Question::Point(_)) {
            lines.insert(0, phrase!("This is the element as it is now, and not as action {} left it.", action.number));
        }
        let shown = answer.page(asked.page_index, PAGE_BYTES, wording::sizer());
        let is_empty = shown.rows.is_empty();
        lines.extend(Wording::default().page(&shown));
        match asked.page_index {
            0 if is_empty => lines.extend(nothing_found(page, action, &asked.question)),
            index if is_empty => {
                return Err(Failure::new(format!("The answer has no page {index}.")).next("Pages count from 0."));
            }
            _ => {}
        }
        let mut ending = Vec::from_iter(shown.has_next.then(|| phrase!("Next page: {}", asked.page_index + 1)));
        ending.extend(wording::gaps(action, run.left(action.number), is_complete));
        let unrecorded = unrecorded.iter().filter(|(_, of)| (since..=action.number).contains(of)).map(|it| it.0);
        let needs_answer = is_traced && !is_empty;
        Ok((action.number, lines, unexplained, ending, unrecorded.collect::<Vec<_>>(), needs_answer))
    };
    let (action, mut lines, unexplained, ending, mut unrecorded, needs_answer) =
        tokio::task::block_in_place(|| recording::read(page, answer))?;
    let unexplained = if asked.page_index == 0 { &unexplained[..] } else { &[] };
    let found = recording::find_in_answers(page, unexplained).await;
    lines.extend(found.iter().take(3).map(from_answer));
    // What came from outside the page's code, and is in no JSON, may be in a document or another kind of answer.
    if needs_answer && (unexplained.is_empty() || !found.is_empty()) {
        unrecorded.retain(|reqid| found.iter().any(|it| it.reqid == *reqid));
    }
    lines.extend(wording::unrecorded_server(&unrecorded));
    lines.extend(ending);
    Ok((action, lines))
}

/// What `explain_steps` tells of the actions of one step: their trees in about `room` bytes, and these lines.
pub async fn lines_for_step(
    cx: &Cx,
    page: &Arc<Page>,
    actions: std::ops::RangeInclusive<u32>,
    at: &[FileLine],
    room: usize,
) -> Vec<Untrusted> {
    let (is_complete, ()) = tokio::join!(recording::collect(page), recording::collect_from_servers(page));
    let secrets = Secrets(cx.masker());
    let tell = |record: &Record, catalog: &_| {
        let run = Run::new(record, catalog, record.last_load(*actions.start()));
        let (shower, mut lines) = (Shower::new(&run, &secrets), Vec::new());
        for action in actions.clone().filter_map(|it| record.action(it)).filter(|it| it.is_recorded) {
            let shown = shower.tree(action.number).page(0, room / actions.clone().count(), wording::sizer());
            lines.extend(Wording::default().page(&shown));
            lines.extend(
                (shown.rows.is_empty() && is_complete)
                    .then(|| nothing_found(page, action, &Question::Tree))
                    .into_iter()
                    .flatten(),
            );
            for line in at {
                match shower.line(action.number, line) {
                    Ok(answer) => {
                        lines.extend(Wording::default().page(&answer.page(0, PAGE_BYTES / 3, wording::sizer())))
                    }
                    Err(problem) => lines.push(no_values(line, problem)),
                }
            }
            lines.extend(wording::gaps(action, run.left(action.number), is_complete));
        }
        lines
    };
    tokio::task::block_in_place(|| recording::read(page, tell))
}

fn action_of(record: &Record, number: Option<u32>) -> Result<&Action> {
    let (first, last) = record.actions().first().zip(record.latest_of_interest()).ok_or_else(not_recorded)?;
    let Some(number) = number else { return Ok(last) };
    let newest = record.actions().last().unwrap_or(last).number;
    match record.action(number) {
        Some(action) if action.is_recorded => Ok(action),
        Some(_) => Err(Failure::new(format!("Action {number} ended in a document that was not recorded."))
            .next("Name another, or record the page and repeat it.")),
        None => Err(Failure::new(format!("This page has no action {number}."))
            .next(format!("Name one from {} to {newest}.", first.number))),
    }
}

/// `unrecorded` are the requests that went to a server which records nothing.
fn answer_to<'a>(
    shower: &'a Shower<'a>,
    action: u32,
    question: &Question,
    unrecorded: &[(u32, u32)],
) -> Result<(Answer<'a>, Vec<Unexplained>)> {
    let answer = match question {
        Question::Tree => shower.tree(action),
        Question::Function(name) => shower.function_calls(action, name),
        Question::Line(line) => shower.line(action, line).map_err(|problem| {
            let may_be_servers = matches!(problem, LineProblem::NotRecorded) && !unrecorded.is_empty();
            let other_way =
                if may_be_servers { format!(" For a server's line, {RECORD_SERVER}") } else { String::new() };
            Failure::new(no_values(line, problem))
                .next(format!("Name a line of the app's own code, with its path as replies give it.{other_way}"))
        })?,
        Question::Value(text) => return Ok(shower.origin(action, text)),
        Question::Element(it) => return Ok(shower.writers(action, &it.realm, &it.writes, &it.texts)),
        Question::Point(it) if it.colour.is_some_and(|[.., opacity]| opacity == 0) => {
            shower.painters(action, &it.realm, &[])
        }
        Question::Point(it) => shower.painters(action, &it.realm, &it.hits),
        Question::Against(other) if *other == action => {
            return Err(Failure::invalid_arguments(
                INSPECT_CALLS,
                &format!("against must be another action than {action}"),
            ));
        }
        Question::Against(other) => shower.comparison(action, *other),
    };
    Ok((answer, Vec::new()))
}

fn no_values(line: &FileLine, problem: LineProblem) -> Untrusted {
    let why = match problem {
        LineProblem::NotRecorded => "no recorded script has that file".into(),
        LineProblem::Line(LineError::NoCode { .. }) => "nothing on that line is noted".into(),
        LineProblem::Line(error) => sentences::line_error(&error),
    };
    phrase!("No values at {}:{}: {}.", Untrusted::from(&line.file).clip(200), line.line(), why)
}

fn label_of(action: &Action) -> Untrusted {
    let label = if action.kind == ActionKind::Navigation { "a navigation".into() } else { action.label.clip(200) };
    phrase!("action {} ({})", action.number, label)
}

fn heading(shower: &Shower, action: &Action, question: &Question) -> Option<Untrusted> {
    let plural = |count: u64, word: &str| format!("{count} {word}{}", if count == 1 { "" } else { "s" });
    match question {
        Question::Tree => {
            let (calls, functions) = shower.totals(action.number);
            let totals = format!("{} of {}", plural(calls, "call"), plural(functions as u64, "function"));
            Some(phrase!("In {}, {totals}:", label_of(action))).filter(|_| calls > 0)
        }
        Question::Function(_) | Question::Line(_) => Some(phrase!("In {}:", label_of(action))),
        Question::Point(Drawn { colour, is_partial, .. }) => {
            let colour = colour.map(|[red, green, blue, opacity]| match opacity {
                0 => "That point is transparent.".into(),
                255 => format!("That point is #{red:02x}{green:02x}{blue:02x}."),
                _ => format!("That point is #{red:02x}{green:02x}{blue:02x}{opacity:02x}."),
            });
            let gap = is_partial.then(|| "Not all drawings are known, so another may cover it.".to_owned());
            Some(colour.into_iter().chain(gap).collect::<Vec<_>>().join(" ").into())
                .filter(|it: &Untrusted| !it.is_empty())
        }
        Question::Value(_) | Question::Element(_) | Question::Against(_) => None,
    }
}

fn nothing_found(page: &Page, action: &Action, question: &Question) -> Vec<Untrusted> {
    let sentence = match question {
        Question::Tree => phrase!("None of the app's recorded code ran in {}.", label_of(action)),
        Question::Function(name) => phrase!(
            "No recorded function or file is called {}. Libraries are not recorded.",
            Untrusted::from(name).clip(200).quoted()
        ),
        Question::Line(_) => "That line has no recorded values.".into(),
        Question::Value(_) => phrase!(
            "No value that was kept, from the load to {}, is or holds that. Try a part of it, the number without its format, or the uid that shows it.",
            label_of(action)
        ),
        Question::Element(_) => {
            "No script has written to it since its document was parsed, and no recorded value has its text.".into()
        }
        Question::Point(_) => "No drawing that was kept shows there.".into(),
        Question::Against(other) => {
            phrase!("What was kept of actions {other} and {} has the same calls and values.", action.number)
        }
    };
    [sentence].into_iter().chain(sentences::untouched(&recording::untouched(page))).collect()
}

fn from_answer(Found { value, reqid, path }: &Found) -> Untrusted {
    let what = if value.shown.is_empty() { "It".into() } else { phrase!("{} = {}", &value.code, &value.shown) };
    phrase!("{} is in the answer to reqid={reqid}{}{}", what, if path.is_empty() { "" } else { ", " }, path)
}
