//! Traces what was observed in a step to the app's own code.

use std::collections::HashMap;

use tabscope_model::{CallFrame, Request, Reveal, Untrusted};
use tabscope_page::{Page, logs};
use tabscope_scripts::{Sources, paths};
use tabscope_source::{Location, is_library};

use crate::chain::{chain_of, without_owners};
use crate::components::{self, Names};
use crate::explanation::{Event, EventKind, Render, Thrown, Unrendered};
use crate::notes::{Note, Observation, RenderNote, UnrenderedNote, WatchNote};
use crate::remote::{Kept, Remote, Site};

/// It outlasts a step, since a render may follow from the update of an earlier one.
pub(crate) struct Resolver {
    /// Where each update of a state was made.
    updates: HashMap<u32, Option<Location>>,
    /// The msgid of the last message from before the steps, and how often that had come by then.
    last_message: (u32, u32),
}

/// What has been looked up for the renders of one step.
#[derive(Default)]
struct Components {
    locations: HashMap<Site, Option<Location>>,
    names: HashMap<Site, Names>,
}

impl Resolver {
    pub fn new(page: &Page) -> Self {
        let last_message = logs::messages(page, false).entries.last().map_or((0, 0), |it| (it.id, it.count));
        Self { updates: HashMap::new(), last_message }
    }

    /// `kept` are the functions that the notes name.
    pub async fn events(
        &mut self,
        remote: &Remote,
        observations: Vec<Observation>,
        kept: &Kept,
        hears_renders: bool,
    ) -> Vec<Event> {
        let (mut components, mut events) = (Components::default(), Vec::new());
        for Observation { note, frames, variables, .. } in observations {
            let frames = if matches!(note, Note::Render(_)) { &[] } else { without_owners(&frames) };
            let locations = remote.locate(frames).await;
            let mut position = locations.iter().flatten().next().cloned();
            let (is_own, is_direct) = (position.is_some(), matches!(locations.first(), Some(Some(_))));
            let kind = match note {
                Note::Answered(request) => {
                    let overtaker = overtaker_of(&remote.page, &request);
                    EventKind::Request(request, overtaker)
                }
                Note::Update { id } => {
                    self.updates.insert(id, position.clone());
                    if !is_own {
                        continue;
                    }
                    EventKind::Update
                }
                Note::Render(note) => match self.render(remote, *note, kept, &mut components).await {
                    Some(render) => EventKind::Render(render),
                    None => continue,
                },
                // What a framework writes in a render is told as that render.
                Note::Write { element, part } if is_direct || is_own && !hears_renders => {
                    EventKind::Write { element, part }
                }
                Note::Rejected { text } if is_own => {
                    EventKind::Thrown(self.thrown(&remote.page, text, false, !is_direct))
                }
                Note::Write { .. } | Note::Rejected { .. } => continue,
                Note::WatchedWrite(WatchNote { watch, part, is_added, owners, .. }) => {
                    let mut component = None;
                    // A framework writes in a task of its own, to which the app's code has at most led.
                    if !is_own_call(frames, &locations)
                        && let Some((name, site)) = first_own(remote, owners, kept).await
                    {
                        (component, position) = (Some(name), Some(site));
                    }
                    EventKind::WatchedWrite { watch, part, is_added, component }
                }
                Note::Thrown { text, is_uncaught } => {
                    EventKind::Thrown(self.thrown(&remote.page, text, is_uncaught, !is_direct))
                }
                Note::Reached(run) => EventKind::Reached(run),
            };
            let delays = remote.timer_delays(frames, &locations).await;
            let chain = chain_of(frames, &locations, &delays);
            let own = frames.iter().zip(&locations).rev().filter(|(_, location)| location.is_some());
            let frames = own.map(|(frame, _)| frame.clone()).collect();
            events.push(Event { chain, position, kind, variables, is_background: false, frames });
        }
        events
    }

    fn thrown(&self, page: &Page, text: String, is_uncaught: bool, is_in_library: bool) -> Thrown {
        let mut messages = logs::messages(page, true).entries;
        messages.retain(|it| (it.id, it.count) > self.last_message);
        messages.retain(|it| it.is_error() && !text.is_empty() && it.text().reveal().contains(&text));
        let is_uncaught = is_uncaught || messages.iter().any(|it| it.is_uncaught());
        Thrown { text: text.into(), logged: messages.iter().map(|it| it.id).collect(), is_uncaught, is_in_library }
    }

    /// `None` for a library's component.
    async fn render(&self, remote: &Remote, note: RenderNote, kept: &Kept, known: &mut Components) -> Option<Render> {
        let RenderNote { name, definition, states, count, why, changes, site, updates } = note;
        for site in [&definition].into_iter().chain(&site) {
            if !known.locations.contains_key(site) {
                known.locations.insert(site.clone(), remote.location(site, kept).await);
            }
        }
        known.locations.get(&definition)?.as_ref()?;
        if !known.names.contains_key(&definition) {
            known.names.insert(definition.clone(), components::names(remote, &name, &definition, states, kept).await);
        }
        let names = known.names.get(&definition)?;
        let mut sources: Vec<_> = updates.iter().filter_map(|id| self.updates.get(id)?.clone()).collect();
        if sources.is_empty() {
            sources.extend(site.and_then(|site| known.locations.get(&site)?.clone()));
        }
        sources.dedup_by_key(|it| it.place());
        let changes = changes.into_iter().map(|change| change.named(&names.states)).collect();
        Some(Render { name: names.component.clone().unwrap_or(name), count, why, changes, sources })
    }
}

/// Whether the app's code is on the stack itself, and not only among its asynchronous parents.
fn is_own_call(frames: &[CallFrame], locations: &[Option<Location>]) -> bool {
    let parents = frames.iter().skip(1).position(|frame| frame.async_step.is_some()).map_or(frames.len(), |at| at + 1);
    locations.iter().take(parents).any(Option::is_some)
}

/// The first of the components that is the app's own, with its site.
async fn first_own(remote: &Remote, owners: Vec<(Untrusted, Site)>, kept: &Kept) -> Option<(Untrusted, Location)> {
    for (name, site) in owners {
        if let Some(location) = remote.location(&site, kept).await {
            return Some((components::names(remote, &name, &site, 0, kept).await.component.unwrap_or(name), location));
        }
    }
    None
}

/// The reqid of a later request that was answered first.
fn overtaker_of(page: &Page, request: &Request) -> Option<u32> {
    let all = logs::requests(page, false).entries;
    all.iter().find(|other| other.id > request.id && other.overtook(request)).map(|other| other.id)
}

/// `None` for a library's component.
pub(crate) async fn unrendered(remote: &Remote, note: UnrenderedNote, kept: &Kept) -> Option<Unrendered> {
    if note.file.as_deref().is_some_and(is_library) {
        return None;
    }
    let mut name = note.name;
    if let Some(site) = &note.definition {
        remote.location(site, kept).await?;
        name = components::names(remote, &name, site, 0, kept).await.component.unwrap_or(name);
    }
    let mut copy = None;
    if let Some((variable, file)) = note.copy.zip(note.file) {
        let declared = Sources::of(&remote.page).declaration_of(&variable, &paths::of_file(&remote.page, &file)).await;
        copy = Some((variable.into(), declared));
    }
    let changes = note.changes.into_iter().map(|change| change.named(&[])).collect();
    Some(Unrendered { name, changes, is_mutated: note.definition.is_some(), copy })
}
