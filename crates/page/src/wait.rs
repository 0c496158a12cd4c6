//! Waits until the page is in a given state.

use std::sync::Arc;
use std::time::Duration;

use tabscope_model::{Reveal, Untrusted};
use tabscope_outline::{Document, ElementState, Line, Presence, TextSearch};
use tokio::time::{Instant, sleep};

use crate::snapshot::{Depth, Matches, check_role, plain_uid};
use crate::{Error, Page, Result, snapshot};

/// How often a wait searches the whole page for closed shadow roots and listeners.
const THOROUGH_INTERVAL: Duration = Duration::from_millis(500);

/// All that is given must hold at once.
#[derive(Default)]
pub struct Condition {
    /// One of these is on the page.
    pub texts: Vec<String>,
    /// None of these is.
    pub gone: Vec<String>,
    /// Text that a person cannot see counts too.
    pub counts_hidden: bool,
    /// The URL has this, in which `*` stands for anything.
    pub url: Option<String>,
    /// A uid, a role and name, or a selector.
    pub element: Option<String>,
    pub state: Option<WantedState>,
    pub value: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum WantedState {
    Visible,
    Hidden,
    Enabled,
    Disabled,
    Checked,
    Unchecked,
}

/// What one look at the page has found.
#[derive(Default)]
pub struct Finding {
    pub unmet: Vec<Unmet>,
    /// The texts were not looked for in a frame that shows.
    pub lacks_frame: bool,
}

/// A part of a condition that does not hold.
pub enum Unmet {
    Text {
        has_hidden_match: bool,
        has_canvas: bool,
    },
    StillThere(String),
    Url,
    NoElement,
    /// With what the element is instead.
    State(&'static str),
    /// With the value of a field. Other text may be a secret by its label, which is not at hand.
    Value(Option<Untrusted>),
}

/// Resolves once the condition holds, and outlasts navigations. `last` has what the last look found.
/// `counts` is given each match of a text and the text around it.
pub async fn until(
    page: &Page,
    condition: &Condition,
    last: &mut Finding,
    counts: impl Fn(&str, &Untrusted) -> bool,
) -> Result<()> {
    let mut next_survey = Instant::now();
    for attempt in 0.. {
        let began = Instant::now();
        // A quick look can miss text but never makes any up, so only a wait for something to go must begin with care.
        let awaits_absence = !condition.gone.is_empty() || condition.state == Some(WantedState::Hidden);
        let depth =
            if began >= next_survey && (attempt > 0 || awaits_absence) { Depth::Thorough } else { Depth::Quick };
        next_survey = if depth == Depth::Thorough { began + THOROUGH_INTERVAL } else { next_survey };
        match check(page, condition, depth, &counts).await {
            Ok(found) => {
                *last = found;
                if last.unmet.is_empty() {
                    break;
                }
            }
            // The page is between two documents.
            Err(Error::Chrome(tabscope_chrome::Error::Cdp(_) | tabscope_chrome::Error::Script { .. })) => {}
            Err(error) => return Err(error),
        }
        // Leave a large page most of its time.
        sleep(began.elapsed().clamp(Duration::from_millis(30), Duration::from_millis(500))).await;
    }
    Ok(())
}

async fn check(
    page: &Page,
    condition: &Condition,
    depth: Depth,
    counts: impl Fn(&str, &Untrusted) -> bool,
) -> Result<Finding> {
    let mut found = Finding::default();
    let url = page.url();
    if condition.url.as_ref().is_some_and(|pattern| !has_pattern(&url, pattern, &counts)) {
        return Ok(Finding { unmet: vec![Unmet::Url], ..found });
    }
    if !(condition.texts.is_empty() && condition.gone.is_empty()) {
        found = check_texts(page, condition, depth, counts).await?;
    }
    if let Some(wanted) = &condition.element {
        found.unmet.extend(check_element(page, condition, wanted, &snapshot::look(page, depth).await?).await?);
    }
    Ok(found)
}

async fn check_texts(
    page: &Page,
    condition: &Condition,
    depth: Depth,
    counts: impl Fn(&str, &Untrusted) -> bool,
) -> Result<Finding> {
    let read = |document: &mut Document, frames| document.text_search(frames);
    let (search, _) = snapshot::read(page, depth, read, |_, _| TextSearch::of_unread_frame()).await?;
    let enough = if condition.counts_hidden { Presence::Hidden } else { Presence::Shown };
    let best = condition.texts.iter().map(|text| search.find(text, &counts)).max();
    let missing = best
        .filter(|best| *best < enough)
        .map(|best| Unmet::Text { has_hidden_match: best == Presence::Hidden, has_canvas: search.has_canvas });
    let staying =
        condition.gone.iter().filter(|text| search.find(text, &counts) >= enough).cloned().map(Unmet::StillThere);
    Ok(Finding { unmet: missing.into_iter().chain(staying).collect(), lacks_frame: search.is_partial })
}

async fn check_element(page: &Page, condition: &Condition, wanted: &str, root: &Arc<Line>) -> Result<Option<Unmet>> {
    let state_of = |uid: &str| match snapshot::sighting(page, uid) {
        Ok((seen, frame)) => Ok(snapshot::with_mirror(page, &frame, |mirror| mirror.state_of(&seen, root))),
        Err(Error::Stale { .. }) if condition.state == Some(WantedState::Hidden) => Ok(None),
        Err(error) => Err(error),
    };
    let found: Vec<_> = match plain_uid(wanted) {
        Some(uid) => state_of(uid)?.map(|state| (uid.to_owned(), state)).into_iter().collect(),
        None => {
            check_role(wanted)?;
            let matches: Matches = snapshot::matches(page, root, wanted.trim()).await?;
            let is_about_sight = matches!(condition.state, None | Some(WantedState::Visible | WantedState::Hidden));
            if matches.nodes.len() > 1 && !(is_about_sight && condition.value.is_none()) {
                return Err(snapshot::no_single_match(page, matches, true));
            }
            matches.nodes.iter().filter_map(|node| Some((node.uid.clone(), state_of(&node.uid).ok()??))).collect()
        }
    };
    let mut states = Vec::new();
    for (uid, mut state) in found {
        if state.is_shown && !state.is_listed {
            state.is_shown = snapshot::takes_room(page, &uid).await.unwrap_or_default();
        }
        states.push(state);
    }
    // Of several, one that shows decides both whether any does and whether none does.
    match states.into_iter().max_by_key(|state| state.is_shown) {
        Some(state) => unmet_by(&state, condition),
        None => Ok((condition.state != Some(WantedState::Hidden)).then_some(Unmet::NoElement)),
    }
}

fn unmet_by(state: &ElementState, condition: &Condition) -> Result<Option<Unmet>> {
    let instead = match condition.state.or(condition.value.is_none().then_some(WantedState::Visible)) {
        Some(WantedState::Visible) if !state.is_shown => Some("hidden"),
        Some(WantedState::Hidden) if state.is_shown => Some("visible"),
        Some(WantedState::Enabled) if state.is_disabled => Some("disabled"),
        Some(WantedState::Disabled) if !state.is_disabled => Some("enabled"),
        Some(WantedState::Checked | WantedState::Unchecked) if state.checked.is_none() => {
            Some("nothing that can be checked")
        }
        Some(WantedState::Checked) => state.checked.filter(|it| *it != "checked"),
        Some(WantedState::Unchecked) => state.checked.filter(|it| *it != "unchecked"),
        _ => None,
    };
    if state.is_password && condition.value.as_ref().is_some_and(|value| !value.is_empty()) {
        return Err(Error::PasswordUnread);
    }
    let differs = condition.value.as_ref().is_some_and(|value| !state.has_value(value));
    Ok(instead.map(Unmet::State).or(differs.then(|| Unmet::Value(state.is_field.then(|| state.value.clone())))))
}

fn has_pattern(url: &Untrusted, pattern: &str, counts: impl Fn(&str, &Untrusted) -> bool) -> bool {
    let text = url.reveal();
    let mut rest = &*text;
    for part in pattern.split('*').filter(|part| !part.is_empty()) {
        match rest.split_once(part) {
            Some((_, after)) if counts(part, url) => rest = after,
            _ => return false,
        }
    }
    true
}
