//! What a server threw or logged, each once.

use tabscope_channel::{Event, EventKind, Level, Output, Place};
use tabscope_model::{Reveal, Role, Untrusted};
use tabscope_source::{Location, Position};

const MAX_NOTES: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum NoteKind {
    Thrown,
    Logged(Level),
    Logpoint,
}

#[derive(Clone)]
pub struct Note {
    pub kind: NoteKind,
    /// One line.
    pub summary: Untrusted,
    /// Without its traceback.
    pub text: Untrusted,
    /// The app's own frames.
    pub stack: Vec<Location>,
    /// The app's line whose `try` an exception reached.
    pub caught_at: Option<Location>,
    pub count: u32,
    pub is_matched_by_time: bool,
    /// It is a log that quotes an exception, which has a note of its own.
    pub is_echo: bool,
    /// The ids of the exception's values, each with the trace that it was thrown in.
    errors: Vec<(String, u64)>,
    /// Of its last time.
    pub(crate) number: u64,
}

impl Note {
    pub fn is_error(&self) -> bool {
        matches!(self.kind, NoteKind::Thrown | NoteKind::Logged(Level::Error))
    }

    /// A line of an access log, say, is not.
    pub fn is_worth_telling(&self) -> bool {
        !self.is_echo && (self.kind != NoteKind::Logged(Level::Log) || !self.stack.is_empty())
    }

    /// With all of a line of JSON in place of its message.
    pub fn with_whole_text(&self) -> Self {
        let is_json = self.text.reveal().starts_with("{\"");
        Self { summary: if is_json { self.text.clone() } else { self.summary.clone() }, ..self.clone() }
    }

    fn new(kind: NoteKind, text: &str, stack: &[Place], number: u64) -> Self {
        let lines: Vec<_> = text.trim().lines().take_while(|line| !line.trim_start().starts_with("at ")).collect();
        // Node prints an error's properties after its message.
        let head = lines.first().and_then(|first| first.strip_suffix(" {")).filter(|head| head.contains("Error: "));
        Self {
            kind,
            summary: head
                .map_or_else(|| lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" "), String::from)
                .into(),
            text: lines.join("\n").into(),
            stack: stack.iter().map(location_of).collect(),
            caught_at: None,
            count: 1,
            is_matched_by_time: false,
            is_echo: false,
            errors: Vec::new(),
            number,
        }
    }

    pub(crate) fn of_output(Output { entry, stack }: &Output, number: u64) -> Self {
        let text = if stack.is_empty() { &entry.text } else { &entry.summary };
        let note = Self::new(NoteKind::Logged(entry.level), text, stack, number);
        Self { summary: entry.summary.as_str().into(), is_matched_by_time: true, ..note }
    }

    pub(crate) fn of_error(text: &str, stack: &[Place]) -> Self {
        Self::new(NoteKind::Thrown, text, stack, 0)
    }

    pub(crate) fn of_event(trace: &str, Event { kind, stack, .. }: &Event, number: u64) -> Option<Self> {
        let thrown = |text: &str, error: Option<u64>| Self {
            errors: error.map(|id| (trace.into(), id)).into_iter().collect(),
            ..Self::new(NoteKind::Thrown, text, stack, number)
        };
        Some(match kind {
            EventKind::Logged { level, text, message } if !text.trim().is_empty() => {
                let note = Self::new(NoteKind::Logged(*level), text, stack, number);
                Self { summary: message.as_ref().map_or(note.summary, Untrusted::from), ..note }
            }
            EventKind::Logpoint { text } => Self::new(NoteKind::Logpoint, text, stack, number),
            EventKind::Thrown { text, error, caught_at } => {
                Self { caught_at: caught_at.as_ref().map(location_of), ..thrown(text, Some(*error)) }
            }
            EventKind::Query(query) => thrown(query.error.as_ref()?, query.error_id),
            _ => return None,
        })
    }

    /// Whether it is a log with the message of an exception, and either its name or the level of an error.
    pub(crate) fn quotes(&self, thrown: &Self) -> bool {
        if thrown.kind != NoteKind::Thrown || !matches!(self.kind, NoteKind::Logged(_)) {
            return false;
        }
        let (text, error) = (self.summary.reveal(), thrown.text.reveal());
        let head = error.lines().next().unwrap_or_default();
        let message = head.split_once(": ").map_or(head, |(_, message)| message);
        // A stack has the name that the error had when it was made, and a line of JSON has none.
        text.contains(&format!("Error: {message}")) || text.contains(head) || self.is_error() && text.ends_with(message)
    }

    fn place(&self) -> Option<Untrusted> {
        self.stack.first().map(Location::file_and_line)
    }
}

/// Adds a note to a list, or to the one in it that it repeats.
pub(crate) fn add_note(notes: &mut Vec<Note>, mut note: Note) {
    if let Some(first) = notes.iter_mut().rfind(|it| note.errors.first().is_some_and(|error| it.errors.contains(error)))
    {
        // It is thrown on.
        first.caught_at = note.caught_at;
        return;
    }
    if let Some(thrown) = notes.iter().rfind(|earlier| note.quotes(earlier)) {
        // A framework prints the error and nothing else.
        if note.is_matched_by_time || note.place().is_none() || note.place() == thrown.place() {
            return;
        }
        note.is_echo = true;
    }
    if let Some(same) =
        notes.iter_mut().rfind(|it| it.kind == note.kind && it.text == note.text && it.place() == note.place())
    {
        (same.count, same.number) = (same.count + 1, note.number);
        same.errors.append(&mut note.errors);
    } else if notes.len() < MAX_NOTES || note.is_error() && notes.len() < 2 * MAX_NOTES {
        notes.push(note);
    }
}

pub(crate) fn location_of(place: &Place) -> Location {
    Location {
        path: Untrusted::from(&place.path).clip(200),
        position: Position::from_one_based(place.line, place.column),
        function: place.function.as_str().into(),
        source_line: place.source.as_ref().map(|line| Untrusted::with_role(line, Role::Source)),
        ..Location::default()
    }
}
