//! Compact storage for what repeats across millions of events.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;

use crate::args::{CallFrame, Stack};
use crate::event::{Event, Micros, Span, Thread};

const FRAMES_KEPT: usize = 12;

/// Takes one event into a part of the recording. `None` means that the event was of no use, and is left out.
pub type Handler<Part> = fn(&mut Part, &mut Texts, &Event<'_>) -> Option<()>;

/// An interned string. The default is the empty string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Text(u32);

/// A place in a script as the browser ran it. Lines and columns count from 1; 0 is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site {
    pub function: Text,
    pub url: Text,
    pub line: u32,
    pub column: u32,
}

#[derive(Default)]
pub struct Texts {
    ids: HashMap<Arc<str>, Text>,
    texts: Vec<Arc<str>>,
    /// By process and backend node id.
    node_names: HashMap<(u32, u64), Text>,
}

impl Texts {
    pub fn intern(&mut self, text: &str) -> Text {
        self.find(text).unwrap_or_else(|| {
            let text: Arc<str> = text.into();
            self.texts.push(text.clone());
            let id = Text(self.texts.len() as u32);
            self.ids.insert(text, id);
            id
        })
    }

    pub fn find(&self, text: &str) -> Option<Text> {
        if text.is_empty() { Some(Text::default()) } else { self.ids.get(text).copied() }
    }

    pub fn get(&self, id: Text) -> &str {
        (id.0 as usize).checked_sub(1).and_then(|index| self.texts.get(index)).map_or("", |text| text)
    }

    pub fn name_node(&mut self, event: &Event<'_>, node: u64, name: &str) {
        if !name.is_empty() {
            let name = self.intern(name);
            self.node_names.insert((event.thread.pid, node), name);
        }
    }

    pub fn node_name(&self, pid: u32, node: u64) -> Option<&str> {
        self.node_names.get(&(pid, node)).map(|&name| self.get(name))
    }

    /// `first` is the number that the frame gives to a script's first line and column.
    pub fn site(&mut self, frame: &CallFrame, first: i64) -> Site {
        let from_one = |number: Option<i64>| number.and_then(|n| u32::try_from(n.saturating_add(1 - first)).ok());
        Site {
            function: self.intern(&frame.function_name),
            url: self.intern(&frame.url),
            line: from_one(frame.line_number).unwrap_or(0),
            column: from_one(frame.column_number).unwrap_or(0),
        }
    }

    /// The frames of a stack that are near enough to its top to be its cause.
    pub fn sites(&mut self, stack: &Stack) -> Box<[Site]> {
        stack.iter().flatten().take(FRAMES_KEPT).map(|frame| self.site(frame, 1)).collect()
    }

    pub fn top_of(&mut self, stack: &Stack) -> Option<Site> {
        Some(self.site(stack.as_ref()?.first()?, 1))
    }
}

/// A value with the time and thread of the event that it came from.
#[derive(Clone, Debug)]
pub struct Timed<T> {
    pub ts: Micros,
    pub dur: Micros,
    pub thread: Thread,
    pub value: T,
}

impl<T> Timed<T> {
    pub fn new(event: &Event<'_>, value: T) -> Self {
        Self { ts: event.ts, dur: event.dur, thread: event.thread, value }
    }

    pub fn span(&self) -> Span {
        (self.ts, self.end())
    }

    pub fn end(&self) -> Micros {
        self.ts + self.dur
    }
}

impl<T> Deref for Timed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// Events of one kind, in time order once the trace has been read.
pub struct Timeline<T>(Vec<Timed<T>>);

impl<T> Default for Timeline<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Timeline<T> {
    pub fn push(&mut self, event: &Event<'_>, value: T) {
        self.0.push(Timed::new(event, value));
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().map(|timed| &mut timed.value)
    }

    pub fn sort(&mut self) {
        self.0.sort_by(|a, b| a.ts.total_cmp(&b.ts).then(b.dur.total_cmp(&a.dur)));
    }

    /// The events that start in `from..=to`.
    pub fn between(&self, from: Micros, to: Micros) -> &[Timed<T>] {
        let rest = &self.0[self.0.partition_point(|event| event.ts < from)..];
        &rest[..rest.partition_point(|event| event.ts <= to)]
    }

    pub fn until(&self, to: Micros) -> &[Timed<T>] {
        self.between(f64::NEG_INFINITY, to)
    }
}

impl<T> Deref for Timeline<T> {
    type Target = [Timed<T>];

    fn deref(&self) -> &[Timed<T>] {
        &self.0
    }
}
