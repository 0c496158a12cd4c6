//! What a step did to the page, as far as a test can ask about it.

use std::collections::HashSet;

use tabscope_interact::locator::{self, Locator, Query};
use tabscope_page::element;
use tabscope_page::snapshot::{self, Difference, Key, Line, Node};
use tokio::time::{sleep, timeout};

use crate::acting::while_readable;
use crate::families::steps::stable::longest_stable_part;
use crate::prelude::*;

/// How many changed lines of a step are looked into.
const MAX_OBSERVATIONS: usize = 8;
/// A text with fewer letters, such as a count, finds no element by itself.
pub const MIN_LETTERS: usize = 3;
const READ_TIMEOUT: Duration = Duration::from_secs(3);
/// A clock or a ticker moves within this time.
const TICK: Duration = Duration::from_millis(1100);
const STATES: [&str; 6] = ["checked", "disabled", "expanded", "pressed", "selected", "value"];

pub struct Observation {
    /// The numbers of its document and its element.
    element: (u64, u32),
    pub seen: Seen,
}

pub enum Seen {
    /// It has come, or its text has changed.
    Shown(Locator, Node),
    /// With the name of the state, and its value unless it has ended.
    State(Locator, &'static str, Option<Untrusted>),
    Gone(Query),
}

#[derive(Default)]
pub struct Observer {
    /// The last outline that could be read, and its page.
    latest: Option<(Arc<Page>, Arc<Line>)>,
    /// The elements that change by themselves.
    restless: HashSet<(u64, u32)>,
    /// The lines that were there before others went. A background that comes back from behind a dialog tells little.
    familiar: HashSet<(Key, Untrusted)>,
    watched: HashSet<(u64, u32)>,
    /// There is an element with a number that has not been watched for a tick.
    has_suspect: bool,
}

pub async fn briefly<T>(page: &Page, read: impl Future<Output = T>) -> Option<T> {
    while_readable(page, timeout(page.stretch(READ_TIMEOUT), read)).await?.ok()
}

fn element_of(line: &Line) -> (u64, u32) {
    (line.key.document, line.element)
}

fn state_of(line: &Line, state: &str) -> Option<Untrusted> {
    line.attributes().find(|(name, _)| *name == state).map(|(_, value)| value.unwrap_or("true".into()))
}

impl Observer {
    /// The outline before, if it is of this page, and the one now.
    async fn look(&mut self, page: &Arc<Page>) -> Option<(Option<Arc<Line>>, Arc<Line>)> {
        let now = briefly(page, snapshot::outline(page)).await?.ok()?;
        let earlier = self.latest.replace((page.clone(), now.clone()));
        Some((earlier.filter(|(own, _)| Arc::ptr_eq(own, page)).map(|(_, outline)| outline), now))
    }

    /// What has changed between two steps would race with a test. What has only gone, as a toast does, was there.
    pub async fn before(&mut self, page: &Arc<Page>) {
        let Some((Some(earlier), now)) = self.look(page).await else { return };
        let changes = if earlier.key == now.key { snapshot::compare(page, &earlier, &now) } else { Vec::new() };
        let changed = changes.iter().filter(|it| matches!(it.difference, Difference::Added | Difference::Changed));
        self.restless.extend(changed.map(|change| element_of(&change.node)));
    }

    pub async fn find_restless(&mut self) {
        if std::mem::take(&mut self.has_suspect)
            && let Some((page, _)) = self.latest.clone()
        {
            sleep(TICK).await;
            self.before(&page).await;
        }
    }

    pub fn is_restless(&self, observation: &Observation) -> bool {
        self.restless.contains(&observation.element)
    }

    /// The most telling first.
    pub async fn after(&mut self, page: &Arc<Page>) -> Vec<Observation> {
        let Some((Some(earlier), now)) = self.look(page).await else { return Vec::new() };
        let mut changes: Vec<_> = match earlier.key == now.key {
            true => snapshot::compare(page, &earlier, &now).into_iter().map(|it| (it.node, it.difference)).collect(),
            false => {
                let old: HashSet<_> = earlier.lines().map(|(line, _)| line.label()).collect();
                let new = snapshot::flatten(page, &now).nodes.into_iter().filter(|it| !old.contains(&it.label()));
                new.filter(|it| it.depth > 0).map(|node| (node, Difference::Added)).collect()
            }
        };
        let alerts = now.lines().filter(|(line, _)| matches!(line.role, "alert" | "status"));
        let announced: HashSet<_> = alerts.flat_map(|(line, _)| line.lines()).map(|(line, _)| line.key).collect();
        let is_title = |it: &&(Node, _)| matches!(it, (node, Difference::Added) if node.role == "heading" || node.role.ends_with("dialog"));
        let title = changes.iter().filter(is_title).find(|it| !it.0.name().is_empty()).map(|it| it.0.key);
        let rank = |(node, difference): &(Node, Difference)| match (difference, node.role) {
            _ if node.has_attribute("invisible") || self.restless.contains(&element_of(node)) => None,
            (Difference::Moved(_), _) | (_, "RootWebArea" | "progressbar" | "timer" | "tooltip") => None,
            (Difference::Added, _)
                if !announced.contains(&node.key) && self.familiar.contains(&(node.key, node.label())) =>
            {
                Some(6)
            }
            (Difference::Removed(_), _) => Some(5),
            (Difference::Changed, _) => Some(2),
            _ if node.name().is_empty() => None,
            _ if announced.contains(&node.key) => Some(0),
            _ if Some(node.key) == title => Some(1),
            (_, "heading") => Some(4),
            _ => Some(if node.interactive { 4 } else { 3 }),
        };
        // The text that has taken its place tells more than a text that has gone.
        let is_gone = |difference: &Difference| matches!(difference, Difference::Removed(_));
        let renewed: HashSet<_> = changes.iter().filter(|it| !is_gone(&it.1)).map(|it| element_of(&it.0)).collect();
        changes.retain(|it| rank(it).is_some() && !(is_gone(&it.1) && renewed.contains(&element_of(&it.0))));
        changes.sort_by_key(rank);
        if changes.iter().any(|it| is_gone(&it.1)) {
            self.familiar.extend(earlier.lines().map(|(line, _)| (line.key, line.label())));
        }
        let mut observations = Vec::new();
        for (node, difference) in changes.into_iter().take(MAX_OBSERVATIONS) {
            let (element, has_number) = (element_of(&node), node.plain_name().contains(|it: char| it.is_ascii_digit()));
            let Some(Some(seen)) = briefly(page, see(page, &earlier, node, difference)).await else { continue };
            self.has_suspect |= has_number && matches!(seen, Seen::Shown(..)) && self.watched.insert(element);
            observations.push(Observation { element, seen });
        }
        observations
    }
}

async fn see(page: &Arc<Page>, earlier: &Line, node: Node, difference: Difference) -> Option<Seen> {
    let was = earlier.lines().map(|(line, _)| line).find(|line| line.key == node.key);
    if let Difference::Removed(_) = difference {
        let is_telling = |line: &&Line| !line.name().is_empty() || line.role.ends_with("dialog");
        let line = was?.lines().map(|(line, _)| line).find(is_telling)?;
        let part = longest_stable_part(line.plain_name());
        if part.len() < MIN_LETTERS && !line.role.ends_with("dialog") {
            return None;
        }
        return locator::absence_of(page, line, part).await.map(Seen::Gone);
    }
    let locator = locator::of(&element::to_read(page, &node.uid).await.ok()?).await.ok()?;
    match was.filter(|was| was.name() == node.name() && !was.has_attribute("invisible")) {
        Some(was) => {
            let state = STATES.into_iter().find(|state| state_of(was, state) != state_of(&node, state))?;
            Some(Seen::State(locator, state, state_of(&node, state)))
        }
        None => locator.is_shown.then_some(Seen::Shown(locator, node)),
    }
}

/// The element in which a wait found its text.
pub struct TextHolder {
    pub locator: Locator,
    pub node: Node,
    /// Otherwise the text is only its name or its value, which Playwright's search for text does not see.
    pub is_in_text: bool,
}

impl TextHolder {
    pub async fn find(page: &Arc<Page>, texts: &[&str]) -> Option<Self> {
        let has_text = |node: &Node| texts.iter().any(|text| node.plain_name().contains(text.trim()));
        let has_value = |node: &Node| texts.iter().any(|text| node.value().is_some_and(|value| value == **text));
        let outline = snapshot::outline(page).await.ok()?;
        let mut nodes = snapshot::flatten(page, &outline).nodes;
        nodes.retain(|node| node.role != "RootWebArea" && !node.has_attribute("invisible"));
        let node = nodes.into_iter().filter(|it| has_text(it) || has_value(it)).min_by_key(|it| !it.is_text())?;
        let element = element::to_read(page, &node.uid).await.ok()?;
        let is_in_text = node.is_text() || locator::shows_text(&element, texts).await.ok()?;
        Some(Self { locator: locator::of(&element).await.ok()?, node, is_in_text })
    }
}
