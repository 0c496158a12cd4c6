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
    /// Of its last time.
    pub(crate) number: u64,
}

impl Note {
    pub fn is_error(&self) -> bool {
        matches!(self.kind, NoteKind::Thrown | NoteKind::Logged(Level::Error))
    }

    /// A line of an access log, say, is not.
    pub fn is_worth_telling(&self) -> bool {
        self.kind != NoteKind::Logged(Level::Log) || !self.stack.is_empty()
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

    pub(crate) fn of_event(Event { kind, stack, .. }: &Event, number: u64) -> Option<Self> {
        Some(match kind {
            EventKind::Logged { level, text } if !text.trim().is_empty() => {
                Self::new(NoteKind::Logged(*level), text, stack, number)
            }
            EventKind::Logpoint { text } => Self::new(NoteKind::Logpoint, text, stack, number),
            EventKind::Thrown { text, caught_at } => Self {
                caught_at: caught_at.as_ref().map(location_of),
                ..Self::new(NoteKind::Thrown, text, stack, number)
            },
            EventKind::Query(query) => Self::new(NoteKind::Thrown, query.error.as_ref()?, stack, number),
            _ => return None,
        })
    }

    fn first_line(&self) -> String {
        self.text.reveal().lines().next().unwrap_or_default().into()
    }

    /// Whether it is about the same error as `earlier`, which is thrown on, logged, or given its class's name.
    pub(crate) fn repeats(&self, earlier: &Self) -> bool {
        const MIN_MESSAGE_BYTES: usize = 5;
        if earlier.kind != NoteKind::Thrown {
            return false;
        }
        let first = earlier.first_line();
        let message = first.split_once(": ").map_or(&*first, |(_, message)| message);
        let is_own_log = self.kind != NoteKind::Thrown && !self.is_error() && !self.stack.is_empty();
        !is_own_log
            && (self.text == earlier.text || message.len() >= MIN_MESSAGE_BYTES && self.text.reveal().contains(message))
    }
}

/// Adds a note to a list, or to the one in it that it repeats.
pub(crate) fn add_note(notes: &mut Vec<Note>, note: Note) {
    let place_of = |note: &Note| note.stack.first().map(Location::place);
    if let Some(thrown) = notes.iter_mut().rfind(|earlier| note.repeats(earlier)) {
        if note.kind == NoteKind::Thrown {
            // A failed query has only the driver's message.
            if note.text.reveal().ends_with(&*thrown.text.reveal()) {
                (thrown.summary, thrown.text) = (note.summary, note.text);
            }
            thrown.caught_at = note.caught_at;
        }
    } else if let Some(same) =
        notes.iter_mut().rfind(|it| it.kind == note.kind && it.text == note.text && place_of(it) == place_of(&note))
    {
        (same.count, same.number) = (same.count + 1, note.number);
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
