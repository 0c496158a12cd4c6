//! A record put together for a question: each call with its notes, and what led to it.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use tabscope_source::rewrite::Role;

use crate::catalog::{Catalog, Place};
use crate::record::{Left, Phase, Record, SentRequest};
use crate::stream::{Root, Write};
use crate::value::Value;

/// What runs a function that it is given later, so that the giver is its cause also in a later action.
pub(crate) const SCHEDULERS: [&str; 7] =
    ["setTimeout", "then", "catch", "finally", "queueMicrotask", "requestAnimationFrame", "requestIdleCallback"];

pub(crate) type CallId = usize;
pub(crate) type NoteId = usize;

pub struct Run<'a> {
    pub(crate) record: &'a Record,
    pub(crate) catalog: &'a Catalog,
    pub(crate) calls: Vec<Call<'a>>,
    /// In the order of the phases. A server's lie where the page sent their request.
    pub(crate) notes: Vec<Note<'a>>,
    pub(crate) top_levels: Vec<CallId>,
    /// By realm and the page's id.
    pub(crate) ids: FxHashMap<(u32, u32), CallId>,
    /// By action and site.
    pub(crate) left: FxHashMap<(u32, u32), Left>,
    /// By action, and then by the identity of a value. Each is made when it is first needed.
    pub(crate) first_holders: RefCell<FxHashMap<u32, FxHashMap<u64, NoteId>>>,
}

pub(crate) struct Call<'a> {
    /// Its function, or for the top level the first site of its script.
    pub place: Place<'a>,
    pub is_top_level: bool,
    pub phase: &'a Phase,
    pub parent: Option<CallId>,
    /// Its parent did not call it, but gave it to the function of this name. That is empty if it is not known.
    pub given_to: Option<&'a str>,
    pub definer: Option<CallId>,
    pub root: Option<&'a Root>,
    /// The first note that came after its start.
    pub start: NoteId,
    pub notes: Vec<NoteId>,
    /// The calls whose parent it is, and that ran later.
    pub later: Vec<CallId>,
    /// It has ended without a result.
    pub is_unwound: bool,
    /// The `await` or the `yield` that nothing has followed.
    pub waits_at: Option<Place<'a>>,
}

pub(crate) struct Note<'a> {
    pub site: u32,
    /// `None` for a write that the app's code did not make.
    pub call: Option<CallId>,
    pub phase: &'a Phase,
    pub event: Event<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Event<'a> {
    Value(&'a Value),
    Call(CallId),
    Iteration,
    Write(&'a Write),
}

impl<'a> Note<'a> {
    pub fn value(&self) -> Option<&'a Value> {
        if let Event::Value(value) = self.event { Some(value) } else { None }
    }
}

impl<'a> Run<'a> {
    pub(crate) fn call_with_id(&self, realm: u32, id: u32) -> Option<CallId> {
        self.ids.get(&(realm, id)).copied()
    }

    /// The request for which a server made the call. `None` for a call of the page's.
    pub(crate) fn request_of(&self, call: CallId) -> Option<&'a SentRequest> {
        self.calls[call].phase.request.as_deref()
    }

    /// Whether it is the top level of a server's module, or the function that a bundler has put around that.
    pub(crate) fn is_loading_on_server(&self, call: CallId) -> bool {
        let Call { place, is_top_level, .. } = self.calls[call];
        place.is_on_server && (is_top_level || place.describe().is_made_up)
    }

    /// As [`Self::request_of`], if none of the server's other calls led to it.
    pub(crate) fn request_begun_by(&self, call: CallId) -> Option<&'a SentRequest> {
        self.request_of(call).filter(|_| self.calls[call].parent.is_none_or(|it| self.request_of(it).is_none()))
    }

    pub(crate) fn and_ancestors(&self, call: CallId) -> impl Iterator<Item = CallId> {
        std::iter::successors(Some(call), |call| self.calls[*call].parent)
    }

    fn root_of(&self, call: CallId) -> Option<&'a Root> {
        self.and_ancestors(call).find_map(|it| self.calls[it].root)
    }

    pub(crate) fn time_of(&self, call: CallId) -> f64 {
        self.root_of(call).map_or(0.0, |root| root.time)
    }

    /// The type of the event under which it ran. The window knows of none within a shadow tree.
    pub(crate) fn event_of(&self, call: CallId) -> &'a str {
        let named = self.root_of(call).map(|root| &*root.event).filter(|event| !event.is_empty());
        let first = self.calls[call].notes.first().and_then(|note| self.notes[*note].value());
        named.or(if let Some(Value::Event(kind)) = first { Some(kind) } else { None }).unwrap_or_default()
    }

    pub(crate) fn place_of(&self, note: NoteId) -> Option<Place<'a>> {
        self.catalog.place(self.notes[note].site)
    }

    /// The notes of an action, and of the time after it.
    pub(crate) fn notes_of(&self, action: u32) -> Range<NoteId> {
        let first_from = |action: u32| self.notes.partition_point(|note| note.phase.action < action);
        first_from(action)..first_from(action.saturating_add(1))
    }

    /// The calls that began in an action, or that went on in it.
    pub(crate) fn calls_of(&self, action: u32) -> Vec<CallId> {
        let mut calls: Vec<_> = self.notes[self.notes_of(action)].iter().filter_map(|note| note.call).collect();
        calls.dedup();
        calls.extend((0..self.calls.len()).filter(|id| self.calls[*id].phase.action == action));
        calls.sort_unstable();
        calls.dedup();
        calls
    }

    /// The last note of what a call returned or threw.
    pub(crate) fn result_of(&self, call: CallId) -> Option<(NoteId, Role)> {
        let call = Some(&self.calls[call]).filter(|it| !it.is_top_level && !it.is_unwound && it.waits_at.is_none())?;
        // A `finally` may run after it.
        let last_notes = call.notes.iter().rev().filter(|it| self.notes[**it].value().is_some());
        let mut roles = last_notes.filter_map(|note| Some((*note, self.place_of(*note)?.site.role)));
        roles.find(|(_, role)| matches!(role, Role::Returned | Role::Thrown | Role::Rejected))
    }

    /// A generator that is closed at a `yield` ends without a result too.
    pub(crate) fn has_thrown(&self, call: CallId) -> bool {
        let has_failed = self.calls[call].is_unwound && self.calls[call].waits_at.is_none();
        self.result_of(call).map_or(has_failed, |(_, role)| role != Role::Returned)
    }

    /// Whether it is a component of a framework, which runs when something else has changed.
    pub(crate) fn is_render(&self, call: CallId) -> bool {
        let result = self.result_of(call).and_then(|(note, _)| self.notes[note].value());
        let is_component =
            self.calls[call].root.is_some() && self.calls[call].place.name().starts_with(char::is_uppercase);
        matches!(result, Some(Value::Element(_))) || is_component && matches!(result, Some(Value::Null))
    }

    /// Over all sites of an action for which `is_meant` holds.
    pub(crate) fn left_where(&self, action: u32, is_meant: impl Fn(u32) -> bool) -> Left {
        let meant = self.left.iter().filter(|((of, site), _)| *of == action && is_meant(*site));
        meant.fold(Left::default(), |sum, (_, it)| Left {
            folded: sum.folded + it.folded,
            counted: sum.counted + it.counted,
        })
    }

    pub fn left(&self, action: u32) -> Left {
        self.left_where(action, |_| true)
    }
}

/// Whether a person's input causes events of this type.
pub(crate) fn is_input(event: &str) -> bool {
    const FAMILIES: [&str; 8] = ["pointer", "mouse", "touch", "key", "drag", "focus", "composition", "before"];
    #[rustfmt::skip]
    const OTHERS: [&str; 14] = [
        "click", "dblclick", "auxclick", "contextmenu", "input", "change", "submit", "reset", "blur", "drop", "paste",
        "copy", "cut", "wheel",
    ];
    FAMILIES.iter().any(|family| event.starts_with(family)) || OTHERS.contains(&event)
}
