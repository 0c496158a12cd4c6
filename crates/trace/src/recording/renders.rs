//! The renders of a framework's components, as tabscope's counter or React's development build reports them.

use std::collections::HashMap;

use serde::Deserialize;
use tabscope_model::Reason;
use tabscope_source::path_in_state;

use super::tables::{Handler, Site, Text, Texts, Timeline};
use crate::args::data;
use crate::event::{Event, parse};
use crate::{ComponentSite, args};

/// Begins a message of the counter. A report follows as JSON, but for the first message.
const COUNTER_MARK: &str = "tabscope:renders";
const REACT_TRACK: &str = "Components ⚛";
/// React puts this before the name of a component whose props changed.
const REACT_MARK: char = '\u{200b}';
const REACT_UPDATES: [&str; 2] = ["Update", "Cascading Update"];
const MAX_CHANGES: usize = 3;

#[derive(Default)]
pub struct Renders {
    /// When the counter found an app to count in.
    pub counter_starts: Timeline<()>,
    pub counted: Timeline<Render>,
    pub logged: Timeline<Render>,
    /// The components whose state React says was set.
    pub updates: Timeline<Text>,
    /// The components' functions, by the counter's ids.
    pub sites: HashMap<usize, Site>,
}

pub struct Render {
    pub name: Text,
    /// Of its entry in the trace's metadata.
    pub id: Option<usize>,
    pub count: u32,
    pub cause: Cause,
    /// For each change of the cause, the index of the state that it lies in, until that has been named.
    states: Vec<Option<usize>>,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cause {
    pub why: Reason,
    /// The props or parts of the state that changed.
    pub changes: Box<[(Text, Novelty)]>,
    /// Of the code that gave the props, where the framework knows.
    pub stack: Box<[Site]>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Novelty {
    Value,
    /// A function that was made anew.
    Function,
    /// An object that was made anew, and is equal to the last.
    Identity,
}

pub fn handler(name: &str) -> Option<Handler<Renders>> {
    (name == "TimeStamp").then_some(time_stamp)
}

fn time_stamp(renders: &mut Renders, texts: &mut Texts, event: &Event<'_>) -> Option<()> {
    #[derive(Deserialize)]
    struct Report {
        name: String,
        id: usize,
        count: u32,
        why: Reason,
        changes: Vec<(String, Novelty)>,
        #[serde(default)]
        states: Vec<Option<usize>>,
        stack: args::Stack,
    }
    let stamp: args::TimeStamp = data(event)?;
    match stamp.message.strip_prefix(COUNTER_MARK) {
        Some("") => renders.counter_starts.push(event, ()),
        Some(report) => {
            let Report { name, id, count, why, changes, states, stack } = parse(report)?;
            let changes = changes.iter().take(MAX_CHANGES).map(|(name, how)| (texts.intern(name), *how)).collect();
            let render = Render {
                name: texts.intern(&name),
                id: Some(id),
                count,
                cause: Cause { why, changes, stack: texts.sites(&stack) },
                states,
            };
            renders.counted.push(event, render);
        }
        // The other colours are those of effects.
        None if stamp.track == REACT_TRACK
            && ["primary", "tertiary", "error"].iter().any(|it| stamp.color.starts_with(it)) =>
        {
            let render = Render {
                name: texts.intern(&stamp.message),
                id: None,
                count: 1,
                cause: Cause::default(),
                states: Vec::new(),
            };
            renders.logged.push(event, render);
        }
        None => {}
    }
    Some(())
}

/// Whether a `performance.measure` of this name may be React's.
pub fn is_measure(name: &str) -> bool {
    name.starts_with(REACT_MARK) || REACT_UPDATES.contains(&name)
}

pub fn measure(renders: &mut Renders, texts: &mut Texts, event: &Event<'_>) -> Option<()> {
    #[derive(Deserialize)]
    struct Detail {
        devtools: Entry,
    }
    #[derive(Deserialize)]
    struct Entry {
        track: String,
        properties: Vec<(String, String)>,
    }
    let Entry { track, properties } = parse::<Detail>(&parse::<args::UserTiming>(event.args)?.detail)?.devtools;
    let Some(name) = event.name.strip_prefix(REACT_MARK) else {
        let (_, component) = properties.iter().find(|(key, _)| key == "Component name")?;
        renders.updates.push(event, texts.intern(component));
        return Some(());
    };
    let (_, rows) = properties.split_first().filter(|(first, _)| track == REACT_TRACK && first.0 != "Error")?;
    let mut changes: Vec<_> = rows.iter().filter_map(changed_prop).collect();
    changes.dedup_by_key(|(name, _)| *name);
    let changes: Box<[_]> = changes.iter().take(MAX_CHANGES).map(|(name, how)| (texts.intern(name), *how)).collect();
    let why = if changes.is_empty() { Reason::Parent } else { Reason::Props };
    renders.logged.push(
        event,
        Render {
            name: texts.intern(name),
            id: None,
            count: 1,
            cause: Cause { why, changes, stack: Box::default() },
            states: Vec::new(),
        },
    );
    Some(())
}

/// A row of React's comparison has a sign, a fixed space, two more for each level within a prop, and a name. The
/// values are not kept.
fn changed_prop((key, value): &(String, String)) -> Option<(&str, Novelty)> {
    let name = key.split_once('\u{a0}')?.1;
    let novelty = match value {
        _ if name.starts_with('\u{a0}') || name == "children" => return None,
        _ if value.contains("unequal function closure") => Novelty::Function,
        _ if value.contains("deeply equal") => Novelty::Identity,
        _ => Novelty::Value,
    };
    Some((name, novelty))
}

impl Renders {
    pub(super) fn name_states(&mut self, components: &[ComponentSite], texts: &mut Texts) {
        let names: HashMap<_, _> = components.iter().map(|component| (component.id, &component.states)).collect();
        for render in self.counted.values_mut() {
            let Some(names) = render.id.and_then(|id| names.get(&id)) else { continue };
            for ((path, _), state) in render.cause.changes.iter_mut().zip(std::mem::take(&mut render.states)) {
                if let Some(name) = state.and_then(|state| names.get(state)) {
                    *path = texts.intern(&path_in_state(name, texts.get(*path)));
                }
            }
        }
    }

    pub(super) fn finish(&mut self) {
        self.counter_starts.sort();
        self.counted.sort();
        self.logged.sort();
        self.updates.sort();
    }
}
