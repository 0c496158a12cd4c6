//! Steps that have run, and what was seen of them.

use serde_json::{Map, Value};
use tabscope_interact::locator::Locator;
use tabscope_interact::transcript::Gesture;
use tabscope_page::{Emulation, Fact};

use super::observe::{Observation, TextHolder};
use crate::action::Action;
use crate::prelude::*;

#[derive(Default)]
pub struct Run {
    pub start: Option<Start>,
    pub steps: Vec<FinishedStep>,
}

/// The state of the first page when the steps began.
pub struct Start {
    pub size: Option<(u32, u32)>,
    pub emulation: Emulation,
    /// It had input before the steps, or cookies.
    pub may_have_state: bool,
}

pub struct FinishedStep {
    pub action: Action,
    /// As the caller gave them.
    pub arguments: Map<String, Value>,
    pub page: Arc<Page>,
    /// The presses and keys by which the action was carried out.
    pub gestures: Vec<Gesture>,
    /// Those that an action caused.
    pub facts: Vec<Fact>,
    /// Of the page, before and after the step.
    pub urls: [Untrusted; 2],
    pub opened_dialog: bool,
    pub observations: Vec<Observation>,
    pub text_holder: Option<TextHolder>,
    pub emulation: Emulation,
}

impl FinishedStep {
    /// What `press_key` typed into a password field, with that field.
    pub fn keyed_secret(&self) -> Option<(String, &Locator)> {
        let (Action::PressKey(press), [Gesture::Typing(field), presses @ ..]) = (&self.action, &self.gestures[..])
        else {
            return None;
        };
        Some((press.key.chars().next_back()?.to_string().repeat(presses.len()), field))
    }

    /// The element that the step called `wanted`, and its lasting names.
    pub fn lookup(&self, wanted: &str) -> Option<(&Locator, &[Untrusted])> {
        self.gestures.iter().find_map(|gesture| match gesture {
            Gesture::Lookup(name, locator, names) if name == wanted => Some((locator, &names[..])),
            _ => None,
        })
    }

    /// The field that its keys went into. A tab may have led into a password field, which then counts.
    pub fn typed_field(&self) -> Option<&Locator> {
        let fields =
            self.gestures.iter().filter_map(|it| if let Gesture::Typing(field) = it { Some(field) } else { None });
        fields.max_by_key(|field| field.is_password)
    }
}
