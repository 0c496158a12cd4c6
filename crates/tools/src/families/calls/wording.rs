//! The lines for the rows of an answer.

use std::collections::HashSet;

use tabscope_calls::{
    Action, Author, CallHead, Evaluation, Form, Function, Left, Link, Operand, Outcome, Page, Reason, Role, Row,
    Written,
};
use tabscope_reply::{Untrusted, phrase};
use tabscope_source::Location;

pub const RECORD_SERVER: &str = "start it by `tabscope run --recordCalls -- COMMAND`, and repeat the action.";

/// Deeper rows are not indented further.
const MAX_INDENT: usize = 12;

/// A longer value is told once on a page, under one name.
const MAX_REPEATED_BYTES: usize = 50;

/// Remembers the last file that was named, so that the next line of it needs only its number.
#[derive(Default)]
pub struct Wording {
    file: Option<Untrusted>,
    long_operands: Vec<Operand>,
}

/// Gives about how many bytes each further row of a page takes.
pub fn sizer() -> impl FnMut(&Row) -> usize {
    let (mut wording, mut files) = (Wording::default(), HashSet::new());
    move |row| {
        // Rows come by rank, and most will follow one of their own file.
        let own_file = match row {
            Row::Evaluation(it) => Some(&it.location.path),
            Row::Call(it) => Some(&it.function.location.path),
            _ => None,
        };
        wording.file = own_file.filter(|it| !files.insert((*it).clone())).cloned();
        wording.row(row).len() + 12
    }
}

/// What the record lacks of an action.
pub fn gaps(action: &Action, Left { folded, counted }: Left, is_complete: bool) -> Vec<Untrusted> {
    let parts = [(folded, "were like earlier ones and were folded"), (counted, "were only counted")];
    let parts: Vec<_> =
        parts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")).collect();
    let gaps = [
        (!parts.is_empty()).then(|| format!("Of the calls and turns of loops, {}.", parts.join(", and "))),
        action.has_lost_notes.then(|| "Notes of this action were dropped to make room for later ones.".into()),
        action
            .has_secret_input
            .then(|| "A secret was typed in this action, so its short texts and key codes are masked.".into()),
        (!is_complete).then(|| "The page is busy or shows a dialog, so its latest calls may be missing.".into()),
    ];
    gaps.into_iter().flatten().map(Untrusted::from).collect()
}

/// For requests that were followed into a server which records nothing.
pub fn unrecorded_server(reqids: &[u32]) -> Option<Untrusted> {
    let last = reqids.last()?;
    let more = if reqids.len() > 1 { format!(" and {} more", reqids.len() - 1) } else { String::new() };
    Some(phrase!("The server's calls for reqid={last}{more} are not recorded. To go on there, {RECORD_SERVER}"))
}

fn author(by: Author) -> &'static str {
    match by {
        Author::App => "The app",
        Author::Other => "A library, the browser or a tool",
        Author::Unknown => "A library, or code that was not noted,",
    }
}

fn times(count: u64, is_varied: bool) -> String {
    match count {
        0 | 1 => String::new(),
        _ if is_varied => format!(", first of {count}"),
        _ => format!(", {count} times"),
    }
}

fn operands(all: &[Operand], separator: &str) -> Untrusted {
    let operand = |Operand { code, value, is_call }: &Operand| match value {
        Some(value) => phrase!("{} = {}", code, value),
        None => phrase!("{} was not {}", code, if *is_call { "called" } else { "evaluated" }),
    };
    Untrusted::join(all.iter().map(operand), separator)
}

fn outcome(outcome: &Outcome) -> Option<Untrusted> {
    match outcome {
        Outcome::Returned(value) => value.as_ref().map(|value| phrase!("returned {}", value)),
        Outcome::Threw(Some(error)) => Some(phrase!("threw {}", error)),
        Outcome::Threw(None) => Some("threw".into()),
        Outcome::Waiting => Some("has not ended".into()),
        Outcome::Closed => Some("was closed at a yield".into()),
    }
}

/// Such as `the text of <p#total>`.
fn part_of(Written { element, part }: &Written) -> Untrusted {
    match () {
        _ if part.is_empty() => phrase!("{} into the document", element),
        _ if *part == "drawing" => phrase!("on {}", element),
        _ => phrase!("the {} of {}", part, element),
    }
}

fn joined(parts: impl IntoIterator<Item = Option<Untrusted>>, separator: &str) -> Untrusted {
    Untrusted::join(parts.into_iter().flatten().filter(|it| !it.is_empty()), separator)
}

fn with_details(head: Untrusted, details: Untrusted) -> Untrusted {
    joined([Some(head), Some(details)], ": ")
}

impl Wording {
    pub fn page(mut self, page: &Page) -> Vec<Untrusted> {
        let indented =
            |(depth, row): &(usize, Row)| phrase!("{}{}", "  ".repeat(MAX_INDENT.min(*depth)), self.row(row));
        let mut lines: Vec<_> = page.rows.iter().map(indented).collect();
        let names = page.next_functions.iter().map(|(function, count)| {
            phrase!(
                "{}{}",
                function.location.function.or("a callback"),
                if *count > 1 { format!(" ×{count}") } else { String::new() }
            )
        });
        lines.extend((!page.next_functions.is_empty()).then(|| phrase!("Also ran: {}", Untrusted::join(names, ", "))));
        lines
    }

    /// Without the long ones that have been told.
    fn news(&mut self, all: &[Operand]) -> Vec<Operand> {
        let news: Vec<_> = all.iter().filter(|it| !self.long_operands.contains(it)).cloned().collect();
        let is_long = |it: &&Operand| it.value.as_ref().is_some_and(|value| value.len() > MAX_REPEATED_BYTES);
        self.long_operands.extend(news.iter().filter(is_long).cloned());
        news
    }

    fn place(&mut self, location: &Location) -> Untrusted {
        self.file = Some(location.path.clone());
        location.file_and_line()
    }

    fn line(&mut self, location: &Location) -> Untrusted {
        if self.file.as_ref() == Some(&location.path) && !location.needs_column() {
            phrase!("line {}", location.line())
        } else {
            self.place(location)
        }
    }

    fn function(&mut self, function: &Function) -> Untrusted {
        self.function_at(function, &function.location)
    }

    fn function_at(&mut self, function: &Function, location: &Location) -> Untrusted {
        let name = function.location.function.or(if function.is_top_level { "the top level" } else { "a callback" });
        phrase!("{} ({})", name, if location.position.is_some() { self.line(location) } else { self.place(location) })
    }

    fn head(&mut self, head: &CallHead) -> Untrusted {
        let link = head.link.as_ref().map(|link| match link {
            Link::Event(event) => phrase!("On {}, ", event),
            Link::Given(name) if name.is_empty() => "Later, ".into(),
            Link::Given(name) => phrase!("Through {}, ", name),
            Link::Request(reqid) => phrase!("On the server for reqid={reqid}, "),
            Link::Earlier(action) => phrase!("Going on from action {action}, "),
        });
        let own = self.function(&head.function);
        let callers: Untrusted = head.callers.iter().map(|it| phrase!(" in {}", self.function(it))).collect();
        let details =
            joined([Some(operands(&self.news(&head.arguments), ", ")), head.outcome.as_ref().and_then(outcome)], "; ");
        with_details(
            phrase!("{}{}{}{}", link.unwrap_or_default(), own, callers, times(head.count, head.is_varied)),
            details,
        )
    }

    fn evaluation(&mut self, it: &Evaluation) -> Untrusted {
        let place = match &it.function {
            Some(function) => self.function_at(function, &it.location),
            None => self.line(&it.location),
        };
        phrase!("{}{}: {}", place, times(it.count, it.is_varied), statement(it, &self.news(&it.operands)))
    }

    fn row(&mut self, row: &Row) -> Untrusted {
        match row {
            Row::Call(head) => self.head(head),
            Row::Evaluation(it) => self.evaluation(it),
            Row::LineRun { first, count, operands: all, outcome: result } => {
                let details = joined([Some(operands(all, "; ")), result.as_ref().and_then(outcome)], "; ");
                let more = if *count > 1 { format!(" and {} more", count - 1) } else { String::new() };
                with_details(phrase!("run {first}{more}"), details)
            }
            Row::Source(location) => {
                with_details(self.place(location), location.source_line.clone().unwrap_or_default())
            }
            Row::NotRun { location, reason, unseen, is_on_server } => {
                self.not_run(location, reason, *unseen, *is_on_server)
            }
            Row::RanIn(actions) => {
                let recent = actions.iter().rev().take(8).rev().map(u32::to_string).collect::<Vec<_>>();
                phrase!("It ran in action{} {}.", if recent.len() > 1 { "s" } else { "" }, recent.join(", "))
            }
            Row::Renders => "Rendered:".into(),
            Row::Request(reqid, label) => phrase!("On the server, for reqid={reqid} {}:", label),
            Row::Background(functions, total) => {
                let named: Vec<_> =
                    functions.iter().map(|(it, count)| phrase!("{} ×{count}", self.function(it))).collect();
                let more =
                    if *total > named.len() { format!(" and {} more", total - named.len()) } else { String::new() };
                phrase!("Also runs when nothing is done: {}{more}", Untrusted::join(named, ", "))
            }
            Row::Origin { is_first, action, reqid, evaluation, path } => {
                let within = if path.is_empty() { Untrusted::default() } else { phrase!(" (as its {})", path) };
                let lead = if *is_first { "First in" } else { "Arose in" };
                let server = reqid.map(|it| format!(", on the server for reqid={it}")).unwrap_or_default();
                phrase!("{lead} {}{}{server}, in action {action}", self.evaluation(evaluation), within)
            }
            Row::Carried(lines, written) => {
                let lines: Vec<_> =
                    lines.iter().map(|it| phrase!("{} ({})", it.function.or("a callback"), self.line(it))).collect();
                phrase!("> {}", Untrusted::join(lines.into_iter().chain(written.as_ref().map(part_of)), " > "))
            }
            Row::Write { written, action, by } => {
                let action = action.map(|it| format!(", in action {it}")).unwrap_or_default();
                let verb = if written.part.is_empty() {
                    "put"
                } else if written.part == "drawing" {
                    "drew"
                } else {
                    "wrote"
                };
                phrase!("{} {verb} {}{action}", author(*by), part_of(written))
            }
            Row::Drawing { commands, style, is_below, has_shape, by } => {
                let lead = if !has_shape {
                    "Where WebGL draws is not known. Last"
                } else if *is_below {
                    "Below it"
                } else {
                    "On top"
                };
                let by = (*by != Author::App).then(|| format!(". {} drew it", author(*by)));
                let style = if style.is_empty() { Untrusted::default() } else { phrase!(" in {}", style) };
                phrase!("{lead}: {}{}{}", commands, style, by.unwrap_or_default())
            }
            Row::Place(location) => {
                phrase!(
                    "{}: {} (its values were not kept)",
                    self.place(location),
                    location.source_line.clone().unwrap_or_default()
                )
            }
            Row::Parting { path, location, is_of_ways } => {
                let names = Untrusted::join(
                    path.iter().map(|it| {
                        it.location.function.or(if it.is_top_level { "the top level" } else { "a callback" })
                    }),
                    " > ",
                );
                phrase!(
                    "Both run {}, and {} at {}",
                    names,
                    if *is_of_ways { "part" } else { "differ" },
                    self.place(location)
                )
            }
            Row::Side(action, it) => phrase!("action {action}: {}", statement(it, &it.operands)),
            Row::Only(action, head) => phrase!("Only action {action} has {}", self.head(head)),
        }
    }

    fn not_run(&mut self, location: &Location, reason: &Reason, unseen: u64, is_on_server: bool) -> Untrusted {
        let place = self.place(location);
        let scope = if is_on_server { " in what the server recorded for this action's requests" } else { "" };
        let why = match reason {
            Reason::Threw => return phrase!("No values at {}, as its function threw there or before.", place),
            Reason::Unknown => return phrase!("No values at {}, though its function ran.", place),
            // The code that makes the function may have run on that line.
            Reason::NotCalled(function) if function.location.line() == location.line() && unseen == 0 => {
                self.file = None;
                return phrase!("{} was not called{scope}.", self.function(function));
            }
            Reason::NotCalled(function) => phrase!("{} was not called.", self.function(function)),
            Reason::Condition => "this kept it from running:".into(),
            Reason::LeftEarlier => "its function did not get that far:".into(),
            Reason::NoTurn => "its loop had no turn.".into(),
            Reason::NothingThrown => "nothing was thrown to its catch.".into(),
            Reason::TopLevel => "it lies at the top level of its script, which runs only as that loads.".into(),
        };
        match unseen {
            0 => phrase!("Not run{scope}: {}, as {}", place, why),
            _ => {
                let scope = if is_on_server { scope } else { " in what was kept" };
                phrase!("Not run{scope}, beside {unseen} runs that were only counted: {}, as {}", place, why)
            }
        }
    }
}

/// Such as `total = price * count → NaN, where price = NaN, count = 2`.
fn statement(it: &Evaluation, inputs: &[Operand]) -> Untrusted {
    let code = match (it.role, it.form) {
        (Role::Caught, _) => return phrase!("caught {}", it.value.clone().unwrap_or("an error".into())),
        (Role::Rejected, _) => return phrase!("threw {}", it.value.clone().unwrap_or_default()),
        (_, Form::Marker | Form::Update) => it.code.clone(),
        (Role::Returned, _) => phrase!("return {}", &it.code),
        (Role::Thrown, _) => phrase!("throw {}", &it.code),
        (Role::Switch, _) => phrase!("switch ({})", &it.code),
        (Role::Assigned, _) if it.target != it.code => phrase!("{} = {}", &it.target, &it.code),
        _ => it.code.clone(),
    };
    let result = match &it.value {
        Some(value) => phrase!(" → {}", value),
        None if it.is_waiting => " still waits".into(),
        None if it.is_unfinished => " did not finish".into(),
        None => Untrusted::default(),
    };
    let inputs = if inputs.is_empty() { Untrusted::default() } else { phrase!(", where {}", operands(inputs, ", ")) };
    let writes =
        it.writes.iter().map(|it| phrase!("; {} {}", if it.part == "drawing" { "drew" } else { "wrote" }, part_of(it)));
    phrase!("{}{}{}{}", code, result, inputs, writes.collect::<Untrusted>())
}
