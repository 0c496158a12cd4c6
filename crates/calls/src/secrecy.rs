//! Which values hold what code has made of a secret, where no masker could know it from the value alone.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;
use tabscope_model::{Reveal, Role as TextRole, Untrusted};
use tabscope_source::rewrite::{Form, Role};

use crate::catalog::{Place, last_word};
use crate::run::{CallId, NoteId, Run};
use crate::value::Value;

/// Through how many texts a secret is followed.
const MAX_DERIVATIONS: u32 = 4;
/// Under which frameworks keep the content of a reference.
const CONTENT_KEYS: [&str; 4] = ["value", "_value", "_rawValue", "current"];
/// How far up the callers are asked whether they have a secret.
const MAX_TAINT_DEPTH: usize = 4;
/// The masker knows a longer slice of a secret by itself.
const MAX_PIECE_LENGTH: usize = 3;
/// Such as `Digit7`, the code of a key.
const MAX_KEY_NAME_LENGTH: usize = 12;

/// What the masker knows.
pub trait Secrecy {
    fn holds_secret(&self, text: &Untrusted) -> bool;
    /// Whether a caller may learn that `wanted` occurs in the text.
    fn may_confirm(&self, wanted: &str, text: &Untrusted) -> bool;
}

pub(crate) struct Secrets<'a> {
    run: &'a Run<'a>,
    pub secrecy: &'a dyn Secrecy,
    /// What has been found out, by call, and by a text with or without its name.
    code_readers: RefCell<FxHashMap<CallId, bool>>,
    secret_holders: RefCell<FxHashMap<CallId, bool>>,
    secret_texts: RefCell<FxHashMap<(&'a str, &'a str), bool>>,
    first_holders: OnceCell<FxHashMap<&'a str, NoteId>>,
    derived: RefCell<FxHashMap<NoteId, bool>>,
}

impl<'a> Secrets<'a> {
    pub fn new(run: &'a Run<'a>, secrecy: &'a dyn Secrecy) -> Self {
        let (code_readers, secret_holders, secret_texts, first_holders, derived) = Default::default();
        Self { run, secrecy, code_readers, secret_holders, secret_texts, first_holders, derived }
    }

    /// Code may take a secret apart, or get it key by key. No masker could know it from one character.
    pub fn hides(&self, note: NoteId, value: &Value) -> bool {
        let run = self.run;
        let is_typed = run.record.action(run.notes[note].phase.action).is_some_and(|it| it.has_secret_input);
        let any_call = |holds: &dyn Fn(CallId) -> bool| {
            run.notes[note].call.is_some_and(|call| run.and_ancestors(call).take(MAX_TAINT_DEPTH).any(holds))
        };
        let has_secret = || any_call(&|call| self.has_secret(call));
        match value {
            Value::Text(text) if text.is_empty() => false,
            Value::Text(text) if is_typed && text.chars().count() <= MAX_KEY_NAME_LENGTH => true,
            Value::Text(text) if text.chars().count() <= MAX_PIECE_LENGTH => has_secret(),
            Value::Text(text) => self.is_derived(text, 0) || self.has_lost_its_name(note, text),
            _ if run.notes[note].value().is_some_and(|it| std::ptr::eq(it, value))
                && self.is_credential(note, value) =>
            {
                true
            }
            Value::Number(number) if (32.0..256.0).contains(number) => {
                is_typed || any_call(&|call| self.reads_codes(call)) && has_secret()
            }
            _ => false,
        }
    }

    fn first_notes(&self, call: CallId) -> impl Iterator<Item = (Place<'a>, &'a Value)> {
        let notes = self.run.calls[call].notes.iter().take(200);
        notes.filter_map(|note| self.run.place_of(*note).zip(self.run.notes[*note].value()))
    }

    /// Whether a call turns characters into numbers.
    fn reads_codes(&self, call: CallId) -> bool {
        let is_reader = |(place, _): (Place, _)| matches!(place.name(), "charCodeAt" | "codePointAt" | "encode");
        *self.code_readers.borrow_mut().entry(call).or_insert_with(|| self.first_notes(call).any(is_reader))
    }

    fn has_secret(&self, call: CallId) -> bool {
        let is_secret =
            |(place, value): (Place<'a>, &'a Value)| matches!(value, Value::Text(text) if self.is_secret(place, text));
        *self.secret_holders.borrow_mut().entry(call).or_insert_with(|| self.first_notes(call).any(is_secret))
    }

    /// Original names would take a parse of each file, so this goes by the running ones.
    fn is_secret(&self, place: Place<'a>, text: &'a str) -> bool {
        let name = if place.site.form == Form::Variable { place.code() } else { place.name() };
        let ask = || self.secrecy.holds_secret(&Untrusted::with_role(text, TextRole::Variable(name.into())));
        text.len() > MAX_PIECE_LENGTH && *self.secret_texts.borrow_mut().entry((name, text)).or_insert_with(ask)
    }

    /// With the names that may tell it to be a secret.
    pub fn named(&self, note: NoteId, text: &str) -> Untrusted {
        let names = self.run.place_of(note).map(|place| {
            let description = place.describe();
            let own =
                if matches!(place.site.form, Form::Variable | Form::Member) { &description.code } else { place.name() };
            let giver = place.function().filter(|_| place.site.role == Role::Returned).map_or("", |it| it.name());
            format!("{}\n{}\n{giver}", last_word(own), last_word(&description.target))
        });
        Untrusted::with_role(text, TextRole::Variable(names.unwrap_or_default().into()))
    }

    /// Whether a text is a secret by the name that it first had on a server, and this note has it under another. The
    /// masker knows a page's secrets from its storage and its requests, and not those in a server's code.
    fn has_lost_its_name(&self, note: NoteId, text: &str) -> bool {
        let first = self.first_holder(text).and_then(|it| self.run.place_of(it).zip(self.run.notes[it].value()));
        matches!(first, Some((place, Value::Text(text))) if place.is_on_server && self.is_secret(place, text))
            && !self.secrecy.holds_secret(&self.named(note, text))
    }

    fn first_holder(&self, text: &str) -> Option<NoteId> {
        let first_holders = self.first_holders.get_or_init(|| {
            let notes = self.run.notes.iter().enumerate().rev();
            notes
                .filter_map(
                    |(id, it)| if let Some(Value::Text(text)) = it.value() { Some((&**text, id)) } else { None },
                )
                .collect()
        });
        first_holders.get(text).copied()
    }

    /// Whether a text was first made from a secret, as by `btoa` or `toUpperCase`, and no longer shows it.
    fn is_derived(&self, text: &str, depth: u32) -> bool {
        let run = self.run;
        let Some(first) = self.first_holder(text).filter(|_| depth < MAX_DERIVATIONS) else { return false };
        if let Some(known) = self.derived.borrow().get(&first) {
            return *known;
        }
        let is_source = |part: &NoteId| match run.place_of(*part).zip(run.notes[*part].value()) {
            Some((_, value @ Value::Text(source))) if source.chars().count() <= MAX_PIECE_LENGTH => {
                self.hides(*part, value)
            }
            // What is much shorter is something else, such as the host of an address with a token.
            Some((place, Value::Text(source))) if source.len() <= text.len() * 2 => {
                self.is_secret(place, source) || self.is_derived(source, depth + 1)
            }
            _ => false,
        };
        let is_derived = run
            .step_at(first)
            .is_some_and(|step| step.parts.iter().chain(&run.variables_of(&step, first)).any(is_source))
            && !self.secrecy.holds_secret(&Untrusted::with_role(text, TextRole::Variable(Box::default())));
        self.derived.borrow_mut().insert(first, is_derived);
        is_derived
    }

    /// Whether a number, a list or a reference has the name of a credential, and what it holds could be one.
    fn is_credential(&self, note: NoteId, value: &Value) -> bool {
        let is_secret = |text: &str| self.secrecy.holds_secret(&self.named(note, text));
        let is_secret_text = |value: &Value| matches!(value, Value::Text(text) if is_secret(text) && !self.secrecy.holds_secret(&Untrusted::from(&**text)));
        match value {
            Value::Number(number) => *number >= 100.0 && is_secret(&number.to_string()),
            Value::Compound(it) if it.class.contains("Array") && it.class.starts_with("Uint") => {
                let bytes = it
                    .parts
                    .iter()
                    .filter_map(|(_, it)| if let Value::Number(it) = it { Some(*it as u32) } else { None });
                is_secret(&bytes.map(|it| format!("{it:02x}")).collect::<String>())
            }
            Value::Compound(it) => it
                .parts
                .iter()
                .any(|(key, part)| (it.is_list || CONTENT_KEYS.contains(&&**key)) && is_secret_text(part)),
            _ => false,
        }
    }
}
