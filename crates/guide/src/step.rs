//! One highlight: its parts in the page's documents, and what the person has done about it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use futures::FutureExt;
use futures::future::join_all;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabscope_injected::guide as js;
use tabscope_page::world::{Context, World};
use tabscope_page::{Element, Frame, Page, frames};
use tokio::time::{Instant, sleep};

use crate::Result;
use crate::world::now;

/// A part stops by itself three seconds after its last renewal.
const RENEWAL: Duration = Duration::from_millis(600);
const MAX_VISITS: usize = 50;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tip {
    pub text: String,
    pub next_label: Option<String>,
    pub(crate) purpose: Purpose,
}

impl Tip {
    pub fn new(text: String, next_label: Option<String>) -> Self {
        Self { text, next_label, purpose: Purpose::Guide }
    }
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Purpose {
    Guide,
    Pick,
    Record,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Job {
    Subject,
    Frame,
    Picker,
    Banner,
}

/// The step's script in one document.
#[derive(Clone)]
pub(crate) struct Part {
    pub id: u64,
    pub frame: Frame,
    pub context: Context,
    job: Job,
    /// The part in the parent frame.
    parent: Option<u64>,
    pub draws: bool,
}

impl Part {
    pub fn is_current(&self, page: &Page) -> bool {
        page.frame(&self.frame.id).is_some_and(|frame| frame.document == self.frame.document)
    }

    /// Sent at once. It fails only if the document has gone, which is noticed elsewhere.
    pub fn tell(&self, kind: &str, detail: Value) -> impl Future<Output = ()> + use<> {
        self.context.call(js::tell_part(self.id, kind, detail)).map(drop)
    }
}

/// An element whose use is waited for.
pub(crate) struct Watched {
    /// Its uid, and whatever else callers have named it by.
    pub names: Vec<String>,
    pub part: Part,
    pub used: Option<Event>,
    pub missing_since: Option<Instant>,
}

/// How an element was used.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    Click,
    Change,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Closed,
    Next,
    /// Cleared or replaced.
    Withdrawn,
    /// A wait has told its outcome.
    Finished,
}

#[derive(Default)]
pub(crate) struct Progress {
    pub parts: Vec<Part>,
    /// The highlighted element comes first.
    pub watched: Vec<Watched>,
    pub picked: Option<Part>,
    /// The latest URLs that the page has had, some perhaps only for a moment.
    pub visits: Vec<String>,
    pub ending: Option<Ending>,
}

/// What a part's script says.
#[derive(Deserialize)]
pub(crate) struct Report {
    part: u64,
    kind: String,
    #[serde(default)]
    detail: Value,
}

pub(crate) struct Step {
    pub began: u64,
    pub tip: Option<Tip>,
    pub progress: Mutex<Progress>,
}

impl Step {
    pub fn new(tip: Option<Tip>) -> Arc<Self> {
        Arc::new(Self { began: now(), tip, progress: Mutex::default() })
    }

    /// Draws the ring and the tip. Each frame on the way up passes on where the element is.
    pub async fn show(self: &Arc<Self>, page: &Arc<Page>, world: &World, element: &Element, name: &str) -> Result<()> {
        let mut owners: Vec<(Frame, i64)> = Vec::new();
        let mut frame = element.frame.clone();
        while frame.parent.is_some() {
            let (parent, owner) = frames::owner_of(page, &frame).await?;
            frame = parent.clone();
            owners.push((parent, owner));
        }
        let mut frames: Vec<Part> = Vec::new();
        for (frame, owner) in owners.into_iter().rev() {
            let part = self.part(page, world, frame, Job::Frame, frames.last()).await?;
            self.begin(page, world, &part, Some(owner), true).await?;
            frames.push(part);
        }
        let part = self.part(page, world, element.frame.clone(), Job::Subject, frames.last()).await?;
        self.add_watched(&part, element, name);
        self.begin(page, world, &part, Some(element.backend_node_id().await?), true).await?;
        // Each answer comes after that frame's report, so the last one means that the ring is drawn.
        for part in frames.iter().rev() {
            part.tell("renew", Value::Null).await;
        }
        Ok(())
    }

    /// Watches an element without drawing anything.
    pub async fn watch(self: &Arc<Self>, page: &Arc<Page>, world: &World, element: &Element, name: &str) -> Result<()> {
        let part = Part { draws: false, ..self.part(page, world, element.frame.clone(), Job::Subject, None).await? };
        self.add_watched(&part, element, name);
        self.begin(page, world, &part, Some(element.backend_node_id().await?), false).await
    }

    /// For a job that is about no one element.
    pub async fn add_part(self: &Arc<Self>, page: &Arc<Page>, world: &World, frame: Frame, job: Job) -> Result<()> {
        let part = self.part(page, world, frame, job, None).await?;
        self.begin(page, world, &part, None, false).await
    }

    fn add_watched(&self, part: &Part, element: &Element, name: &str) {
        let names = vec![element.uid.clone(), name.to_owned()];
        self.progress.lock().watched.push(Watched { names, part: part.clone(), used: None, missing_since: None });
    }

    async fn part(&self, page: &Page, world: &World, frame: Frame, job: Job, parent: Option<&Part>) -> Result<Part> {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        let (id, context) = (LAST_ID.fetch_add(1, Ordering::Relaxed), world.enter(page, &frame).await?);
        Ok(Part { id, draws: frame.parent.is_none(), frame, context, job, parent: parent.map(|part| part.id) })
    }

    async fn begin(
        self: &Arc<Self>,
        page: &Arc<Page>,
        world: &World,
        part: &Part,
        node: Option<i64>,
        has_tip: bool,
    ) -> Result<()> {
        let css = if part.draws || part.job == Job::Picker { tabscope_injected::OVERLAY_CSS } else { "" };
        let tip = if part.draws { self.tip.as_ref() } else { None };
        let orders =
            json!({"id": part.id, "binding": world.name(), "job": part.job, "css": css, "tip": tip, "hasTip": has_tip});
        self.progress.lock().parts.push(part.clone());
        match node {
            Some(node) => part.context.call_on_node(js::begin_part_at(orders), node).await?,
            None => part.context.call(js::begin_part(orders)).await?,
        };
        tokio::spawn(self.clone().keep_alive(page.clone(), part.clone()));
        Ok(())
    }

    async fn keep_alive(self: Arc<Self>, page: Arc<Page>, part: Part) {
        while self.progress.lock().ending.is_none() && !page.has_ended() && part.is_current(&page) {
            part.tell("renew", Value::Null).await;
            sleep(RENEWAL).await;
        }
        self.progress.lock().parts.retain(|other| other.id != part.id);
        // The step may have ended while this part was being set up.
        drop(part.is_current(&page).then(|| part.tell("end", Value::Null)));
    }

    /// Takes the step off the page. The first ending stands, and the future tells when the page has done so.
    pub fn end(&self, ending: Ending) -> impl Future<Output = ()> + use<> {
        let mut progress = self.progress.lock();
        progress.ending.get_or_insert(ending);
        join_all(progress.parts.iter().map(|part| part.tell("end", Value::Null)).collect::<Vec<_>>()).map(drop)
    }

    pub fn visit(&self, url: String) {
        let visits = &mut self.progress.lock().visits;
        if visits.len() == MAX_VISITS {
            visits.remove(0);
        }
        visits.push(url);
    }

    pub fn hear(&self, Report { part, kind, detail }: Report) {
        let mut progress = self.progress.lock();
        let Some(from) = progress.parts.iter().find(|it| it.id == part).cloned() else { return };
        if progress.ending.is_some() {
            return;
        }
        let Progress { parts, watched, picked, .. } = &mut *progress;
        let pass_on = |to: Option<&Part>| drop(to.map(|to| to.tell(&kind, detail.clone())));
        let drawer = parts.iter().find(|it| it.draws);
        // A frame's element stands for the highlighted one within it.
        let place = if from.job == Job::Frame { Some(0) } else { watched.iter().position(|it| it.part.id == part) };
        match (kind.as_str(), place.and_then(|place| watched.get_mut(place))) {
            ("sight", _) => pass_on(parts.iter().find(|it| Some(it.id) == from.parent)),
            ("focusTip", _) => pass_on(drawer),
            ("focus" | "reveal", Some(watched)) => pass_on(Some(&watched.part)),
            ("used", Some(watched)) => {
                watched.used = watched.used.or(Event::deserialize(&detail).ok());
                pass_on(drawer);
            }
            ("gone", Some(watched)) => watched.missing_since = Some(Instant::now()),
            ("back", Some(watched)) => watched.missing_since = None,
            ("picked", _) => drop(picked.get_or_insert(from)),
            ("closed" | "next", _) => {
                drop(progress);
                drop(self.end(if kind == "next" { Ending::Next } else { Ending::Closed }));
            }
            _ => {}
        }
    }
}
