//! The code that last wrote to an element or drew on a canvas, and from which values.

use serde::Deserialize;
use tabscope_model::{Reveal, Untrusted};

use crate::answer::{Answer, Content};
use crate::origin::{Unexplained, Wanted};
use crate::rows::{Author, Row, Written};
use crate::run::{Event, Note, NoteId};
use crate::showing::Shower;
use crate::steps::Step;
use crate::value::Value;

const MAX_WRITES: usize = 3;
const MAX_TEXTS: usize = 3;

/// As `Writer` in `js/calls/writes.js`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Writer {
    order: u32,
    call: u32,
    site: u32,
}

#[derive(Deserialize)]
pub struct ElementWrite {
    #[serde(flatten)]
    writer: Writer,
    element: Untrusted,
    part: Untrusted,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Drawing {
    #[serde(flatten)]
    writer: Writer,
    text: Untrusted,
    style: Untrusted,
    has_shape: bool,
}

impl<'a> Shower<'a> {
    /// `writes` come from the recorder named `realm`, the last first. `texts` are those that the element shows.
    pub fn writers(
        &'a self,
        action: u32,
        realm: &str,
        writes: &[ElementWrite],
        texts: &[Untrusted],
    ) -> (Answer<'a>, Vec<Unexplained>) {
        let (run, mut answer, mut unexplained) = (self.run, Answer::new(self, action), Vec::new());
        let realm = run.record.realm_named(realm).unwrap_or_default();
        let mut told: Vec<&ElementWrite> = Vec::new();
        // Of the writes that one piece of code made, the one that has a part says more.
        let has_better = |it: &ElementWrite| {
            it.part.is_empty()
                && writes.iter().any(|other| other.writer.order == it.writer.order && !other.part.is_empty())
        };
        for write in writes.iter().filter(|it| !has_better(it)) {
            let is_new = told.iter().all(|it| it.writer.order != write.writer.order && it.part != write.part);
            // What was written before an element came into the document is found through its values.
            if !is_new || told.len() == MAX_WRITES || told.last().is_some_and(|it| it.part.is_empty()) {
                continue;
            }
            let (rank, note) = (told.len() as u32 * 3, self.note_of(realm, write.writer));
            let written = Written { element: write.element.clip(100), part: write.part.clip(60) };
            let row = Row::Write {
                written,
                action: note.map(|it| run.notes[it].phase.action),
                by: self.author(write.writer, note),
            };
            let item = answer.add(None, rank, row);
            let step = self.add_writer(&mut answer, item, rank, realm, write.writer);
            // Code that only adds a node does not show where its text is from.
            let has_text =
                |step: Step| run.values(&step).any(|(_, value)| matches!(value, Value::Text(_) | Value::LongText(_)));
            let is_of_nodes = write.part.is_empty() || write.part == "children";
            let has_own_values = step.is_some_and(|step| !is_of_nodes || has_text(step));
            if told.is_empty() && !has_own_values {
                unexplained = self.add_texts(&mut answer, Some(item), texts, note.unwrap_or(run.notes.len()));
            }
            told.push(write);
        }
        if writes.is_empty() {
            unexplained = self.add_texts(&mut answer, None, texts, run.notes.len());
        }
        (answer, unexplained)
    }

    /// The last drawing comes first.
    pub fn painters(&'a self, action: u32, realm: &str, drawings: &[Drawing]) -> Answer<'a> {
        let (realm, mut answer) = (self.run.record.realm_named(realm).unwrap_or_default(), Answer::new(self, action));
        for (at, Drawing { writer, text, style, has_shape }) in drawings.iter().enumerate() {
            let (commands, style, rank) = (text.clip(400), style.clip(60), at as u32 * 3);
            let row = Row::Drawing {
                commands,
                style,
                is_below: at > 0,
                has_shape: *has_shape,
                by: self.author(*writer, self.note_of(realm, *writer)),
            };
            let item = answer.add(None, rank, row);
            self.add_writer(&mut answer, item, rank, realm, *writer);
        }
        answer
    }

    /// `write` is its note, if that has been kept.
    fn author(&self, writer: Writer, write: Option<NoteId>) -> Author {
        match write.map(|it| self.run.left(self.run.notes[it].phase.action).counted) {
            _ if writer.site != 0 => Author::App,
            Some(0) if writer.call == 0 => Author::Other,
            _ => Author::Unknown,
        }
    }

    fn note_of(&self, realm: u32, writer: Writer) -> Option<NoteId> {
        let is_it = |note: &Note| {
            note.phase.realm == realm && matches!(note.event, Event::Write(it) if it.order == writer.order)
        };
        self.run.notes.iter().rposition(is_it)
    }

    /// Gives the step that wrote, if it has been kept.
    fn add_writer(
        &self,
        answer: &mut Answer<'a>,
        parent: usize,
        rank: u32,
        realm: u32,
        writer: Writer,
    ) -> Option<Step<'a>> {
        let run = self.run;
        let write = self.note_of(realm, writer);
        let call = write.and_then(|it| run.notes[it].call).or_else(|| run.call_with_id(realm, writer.call));
        let head = call.map(|call| answer.add(Some(parent), rank, Content::Call { call, names_callers: true }));
        let is_its_value = |note: &&NoteId| {
            Some(**note) < write && run.notes[**note].site == writer.site && run.notes[**note].value().is_some()
        };
        let step = call.and_then(|call| run.step_around(*run.calls[call].notes.iter().rfind(is_its_value)?));
        match (step.clone(), run.catalog.place(writer.site)) {
            (Some(step), _) => {
                // A drawing's shape and colour are set by the statements before it.
                let is_drawing =
                    write.is_some_and(|it| matches!(run.notes[it].event, Event::Write(it) if &*it.part == "drawing"));
                let mut steps = if is_drawing { self.strokes_before(&step) } else { Vec::new() };
                steps.push(step);
                answer.sliced.extend(steps.iter().map(Step::end));
                for (distance, step) in (0..steps.len() as u32).rev().zip(&steps) {
                    let item = answer.add(
                        head,
                        rank + distance.min(1),
                        Content::Step { step: step.clone(), names_function: false },
                    );
                    answer.add_slice(step, Some(item), rank + 1 + distance.min(1));
                }
            }
            (None, Some(place)) => {
                _ = answer.add(head.or(Some(parent)), rank, Row::Place(place.describe().location.clone()))
            }
            (None, None) => {}
        }
        step
    }

    /// The steps on the same context, back to the drawing before.
    fn strokes_before(&self, drawing: &Step<'a>) -> Vec<Step<'a>> {
        let run = self.run;
        let context =
            drawing.place.code().split_once(&format!(".{}", drawing.place.name())).map(|(it, _)| format!("{it}."));
        let is_on_context = |step: &Step| {
            let code = if step.place.target().is_empty() { step.place.code() } else { step.place.target() };
            context.as_ref().is_some_and(|it| code.starts_with(it))
                && run.values(step).count() > usize::from(step.place.target().is_empty()) * 2
        };
        let earlier = run.steps_of(drawing.call).into_iter().rev().skip_while(|it| it.end() >= drawing.end());
        let mut steps: Vec<_> = earlier
            .take_while(|it| it.parts.iter().all(|it| self.written(*it).is_none()))
            .filter(is_on_context)
            .take(5)
            .collect();
        steps.reverse();
        steps
    }

    /// Traces the texts that an element shows, as they were last noted before its write.
    fn add_texts(
        &self,
        answer: &mut Answer<'a>,
        parent: Option<usize>,
        texts: &[Untrusted],
        before: NoteId,
    ) -> Vec<Unexplained> {
        let run = self.run;
        let notes = run.notes_of(run.record.last_load(answer.action)).start.min(before)..before;
        let holders_of = |text: &str| {
            let wanted = Wanted::new(text, false);
            Some((self.holders(&wanted, notes.clone()), wanted)).filter(|(holders, _)| !holders.is_empty())
        };
        // A template may have put a value between fixed words.
        let by_words = |text: &str| {
            text.split([' ', '$', '€', '£', '%', '(', ')'])
                .rev()
                .filter(|it| it.contains(|it: char| it.is_ascii_digit()) || ["NaN", "undefined"].contains(it))
                .take(3)
                .find_map(holders_of)
        };
        let found = texts.iter().filter_map(|text| holders_of(&text.reveal()).or_else(|| by_words(&text.reveal())));
        let found: Vec<_> = found.take(MAX_TEXTS).collect();
        let parent = parent.or_else(|| {
            (!found.is_empty()).then(|| {
                answer.add(
                    None,
                    0,
                    Row::Write {
                        written: Written { element: "it".into(), part: "text".into() },
                        action: None,
                        by: Author::Unknown,
                    },
                )
            })
        });
        found.iter().flat_map(|(holders, wanted)| self.add_origins(answer, parent, wanted, holders)).collect()
    }
}
