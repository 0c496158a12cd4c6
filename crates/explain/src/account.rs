//! What one step caused, traced to the app's own code.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Deserialize;
use tabscope_cdp::runtime::RemoteObject;
use tabscope_model::{Reason, Request, Reveal, Untrusted};
use tabscope_page::{Page, logs};
use tabscope_scripts::{Position, Sources};

use crate::chain::{Link, chain_of, without_owners};
use crate::notes::{Heard, Note, RenderNote};
use crate::remote::{Remote, Site};
use crate::{Change, Coverage, Value};

pub struct Account {
    /// In the order in which they happened.
    pub events: Vec<Event>,
    pub unrendered: Vec<Unrendered>,
    pub coverage: Coverage,
    /// A framework would have told of any render.
    pub hears_renders: bool,
    /// The page could be asked, afterwards, which of its functions had run.
    pub is_complete: bool,
    /// The step led to another document, and what the earlier one did last is lost.
    pub has_left: bool,
    /// The page has frames, whose code is not observed.
    pub has_frames: bool,
    /// How many updates, renders and writes were not reported.
    pub skipped: u64,
    pub has_stopped_exceptions: bool,
    /// A line of `at` was reached as often as it is stopped at.
    pub has_stopped_hits: bool,
}

pub struct Event {
    /// The app's functions that led to it, from the first on.
    pub chain: Vec<Link>,
    /// The innermost of them.
    pub position: Option<Position>,
    pub what: Happening,
    pub variables: Vec<Value>,
}

pub enum Happening {
    /// Its answer came, or it failed. With the reqid of a later request that was answered first.
    Request(Arc<Request>, Option<u32>),
    Thrown(Thrown),
    Reached,
    /// A state was set.
    Update,
    Render(Render),
    Write {
        element: Untrusted,
        part: Untrusted,
    },
    /// Without a part, the node was removed.
    WatchedWrite {
        watch: usize,
        part: Option<Untrusted>,
    },
}

pub struct Thrown {
    pub text: Untrusted,
    /// The msgids of the errors that the console has for it.
    pub logged: Vec<u32>,
    pub is_uncaught: bool,
    pub is_in_library: bool,
}

pub struct Render {
    pub name: Untrusted,
    pub count: u64,
    pub why: Reason,
    pub changes: Vec<Change>,
    /// Where its state was set, or it was given its props.
    pub sources: Vec<Position>,
}

/// A component whose data changed, and of which no render was heard.
pub struct Unrendered {
    pub name: Untrusted,
    pub changes: Vec<Change>,
    /// An object in its state was changed where it is, in place of being set anew.
    pub is_mutated: bool,
    /// A plain variable that still has the old value, and where that is declared.
    pub copy: Option<(Untrusted, Option<Position>)>,
}

#[derive(Deserialize)]
pub(crate) struct UnrenderedNote {
    name: Untrusted,
    file: Option<String>,
    /// Set if it may be a library's.
    definition: Option<Site>,
    copy: Option<String>,
    changes: Vec<Change>,
}

impl UnrenderedNote {
    pub async fn traced(self, remote: &Remote, kept: &HashMap<usize, RemoteObject>) -> Option<Unrendered> {
        if let Some(site) = &self.definition {
            remote.position(site, site.function.and_then(|it| kept.get(&it))).await?;
        }
        let mut copy = None;
        if let Some((name, file)) = self.copy.zip(self.file) {
            let declared = Sources::of(&remote.page)
                .declaration_of(&name, &tabscope_scripts::paths::of_file(&remote.page, &file))
                .await;
            copy = Some((name.into(), declared));
        }
        Some(Unrendered { name: self.name, changes: self.changes, is_mutated: self.definition.is_some(), copy })
    }
}

/// What outlasts a step.
pub(crate) struct Accountant {
    /// Where each update of a state was made.
    updates: HashMap<u32, Option<Position>>,
    /// The last msgid from before the steps.
    last_message: u32,
    /// How often each message had come by then.
    earlier_counts: HashMap<u32, u32>,
}

impl Accountant {
    pub fn new(page: &Page) -> Self {
        let messages = logs::messages(page, false).entries;
        let earlier_counts = messages.last().map(|it| (it.id, it.count)).into_iter().collect();
        Self { updates: HashMap::new(), last_message: messages.last().map_or(0, |it| it.id), earlier_counts }
    }

    /// `kept` are the functions that the notes name.
    pub async fn events(
        &mut self,
        remote: &Remote,
        heard: Vec<Heard>,
        kept: &HashMap<usize, RemoteObject>,
        hears_renders: bool,
    ) -> Vec<Event> {
        let (mut sites, mut events) = (HashMap::new(), Vec::new());
        for Heard { what, mut frames, variables } in heard {
            let request = match &what {
                Note::Answered(id) => {
                    logs::request_by_protocol_id(&remote.page, id).filter(|it| it.is_fetch() && !it.is_for_dev_server())
                }
                _ => None,
            };
            frames = request.as_ref().map_or(frames, |request| request.initiator.stack.clone());
            let frames = if matches!(what, Note::Render(_)) { &[] } else { without_owners(&frames) };
            let positions = remote.locate(frames).await;
            let (position, is_direct) =
                (positions.iter().flatten().next().cloned(), matches!(positions.first(), Some(Some(_))));
            let what = match what {
                Note::Answered(_) => request.map(|request| {
                    let all = logs::requests(&remote.page, false).entries;
                    let rival =
                        all.iter().find(|other| other.id > request.id && other.overtook(&request)).map(|it| it.id);
                    Happening::Request(request, rival)
                }),
                Note::Update { id } => {
                    self.updates.insert(id, position.clone());
                    position.is_some().then_some(Happening::Update)
                }
                Note::Render(note) => self.render(remote, *note, kept, &mut sites).await.map(Happening::Render),
                // What a framework writes in a render is told as that render.
                Note::Write { element, part } => {
                    (is_direct || position.is_some() && !hears_renders).then_some(Happening::Write { element, part })
                }
                Note::WatchedWrite { watch, part } => Some(Happening::WatchedWrite { watch, part }),
                Note::Thrown { text, is_uncaught } => {
                    Some(Happening::Thrown(self.thrown(&remote.page, text, is_uncaught, !is_direct)))
                }
                Note::Rejected { text } => {
                    position.is_some().then(|| Happening::Thrown(self.thrown(&remote.page, text, false, !is_direct)))
                }
                Note::Reached => Some(Happening::Reached),
            };
            events.extend(what.map(|what| Event { chain: chain_of(frames, &positions), position, what, variables }));
        }
        events
    }

    fn thrown(&self, page: &Page, text: String, is_uncaught: bool, is_in_library: bool) -> Thrown {
        let mut messages = logs::messages(page, true).entries;
        messages.retain(|it| {
            it.id > self.last_message || self.earlier_counts.get(&it.id).is_some_and(|count| it.count > *count)
        });
        messages.retain(|it| it.is_error() && !text.is_empty() && it.text().reveal().contains(&text));
        let is_uncaught = is_uncaught || messages.iter().any(|it| it.is_uncaught());
        Thrown { text: text.into(), logged: messages.iter().map(|it| it.id).collect(), is_uncaught, is_in_library }
    }

    /// `None` for a library's component.
    async fn render(
        &self,
        remote: &Remote,
        RenderNote { name, definition, count, why, changes, site, updates }: RenderNote,
        kept: &HashMap<usize, RemoteObject>,
        sites: &mut HashMap<Site, Option<Position>>,
    ) -> Option<Render> {
        for site in [&definition].into_iter().chain(&site) {
            if !sites.contains_key(site) {
                sites.insert(site.clone(), remote.position(site, site.function.and_then(|it| kept.get(&it))).await);
            }
        }
        let defined = sites.get(&definition)?.as_ref()?;
        let name = if name.len() <= 3 && !defined.function.is_empty() && !defined.function.reveal().contains("render") {
            defined.function.clone()
        } else {
            name
        };
        let mut sources: Vec<_> = updates.iter().filter_map(|id| self.updates.get(id)?.clone()).collect();
        sources.extend(site.filter(|_| sources.is_empty()).and_then(|site| sites.get(&site)?.clone()));
        sources.dedup_by_key(|it| it.place());
        Some(Render { name, count, why, changes, sources })
    }
}
