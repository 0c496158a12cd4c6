//! Waiting for the person.

use std::future::pending;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use percent_encoding::percent_decode_str;
use tabscope_chrome::Turn;
use tabscope_injected::guide as js;
use tabscope_model::{Reveal, Untrusted, clip};
use tabscope_page::{Error as PageError, Frame, element};
use tokio::time::{Instant, sleep, timeout};

use crate::guide::LOOK_TIMEOUT;
use crate::step::{Ending, Event, Step};
use crate::{Error, Guide, Result, world};

/// How long an element may be away, as behind a spinner, before a wait for its use gives up.
const ABSENCE: Duration = Duration::from_secs(2);
/// For what no event announces: the end of an absence, and new frames.
const RECHECK: Duration = Duration::from_millis(200);

/// What ends a wait, besides the tip's buttons. With no condition, the use of the element does.
#[derive(Default)]
pub struct Until {
    /// In place of the highlighted one.
    pub element: Option<String>,
    pub url: Option<String>,
    pub selector: Option<String>,
    pub gone: bool,
    /// How often the selector is tried.
    pub poll: Duration,
}

impl Until {
    fn needs_element(&self) -> bool {
        self.url.is_none() && self.selector.is_none()
    }

    fn is_use(&self) -> bool {
        self.needs_element() && !self.gone
    }
}

#[derive(Debug)]
pub enum Outcome {
    Used(Event),
    Next,
    Url(Untrusted),
    Selector,
    Gone,
    Picked { uid: String, role: String, name: Untrusted, note: Option<Untrusted> },
    Closed,
    Timeout,
}

struct Wait<'a> {
    guide: &'a Guide,
    until: &'a Until,
    began: u64,
    step: Option<Arc<Step>>,
    /// Among the step's watched elements.
    place: usize,
}

impl Guide {
    /// Anything but a time-out takes the highlight down. `turn` is a place in the page's lane, given up when reached.
    pub async fn wait(&self, turn: Option<Turn>, until: &Until, limit: Duration) -> Result<Outcome> {
        let began = world::now();
        // A highlight that was sent just before this wait may still be on its way.
        if let Some(turn) = turn
            && timeout(limit, turn.reached()).await.is_err()
            && self.step().is_none()
        {
            return Ok(Outcome::Timeout);
        }
        let limit = limit.saturating_sub(Duration::from_micros(world::now().saturating_sub(began)));
        let place = match &until.element {
            Some(wanted) => self.watch(wanted).await?,
            None => 0,
        };
        let wait = Wait { guide: self, until, began, step: self.step(), place };
        if (until.gone || until.is_use()) && wait.step.as_ref().is_none_or(|it| it.progress.lock().watched.is_empty()) {
            return Err(Error::NothingToWaitFor);
        }
        let matches_already = match &until.selector {
            Some(selector) => self.has_match(selector).await?,
            None => false,
        };
        let outcome = tokio::select! {
            biased;
            outcome = self.when(|| wait.verdict()) => outcome,
            () = self.selector_matches(until), if !matches_already => Ok(Outcome::Selector),
            () = async {}, if matches_already => Ok(Outcome::Selector),
            () = sleep(limit) => return Ok(Outcome::Timeout),
        };
        if let Some(step) = &wait.step {
            self.take_down(step, Ending::Finished).await;
        }
        outcome
    }

    /// For a tab that has closed with a step open: what the person did last.
    pub fn last_word(&self) -> Option<Outcome> {
        let step = self.shared.step.lock().take()?;
        let wait = Wait { guide: self, until: &Until::default(), began: step.began, step: Some(step), place: 0 };
        wait.verdict()?.ok()
    }

    /// Looks again after everything that happens, until `look` finds something.
    pub(crate) async fn when<T>(&self, mut look: impl FnMut() -> Option<T>) -> T {
        let mut changes = self.shared.changed.subscribe();
        loop {
            if let Some(found) = look() {
                return found;
            }
            let _ = timeout(RECHECK, changes.changed()).await;
        }
    }

    /// The place of the element among those that the step watches, which it joins if need be.
    async fn watch(&self, wanted: &str) -> Result<usize> {
        let place_of = |name: &str| {
            self.step()?.progress.lock().watched.iter().position(|it| it.names.iter().any(|known| known == name))
        };
        // By name first: the element may have gone with the very click that is to be told.
        if let Some(place) = place_of(wanted) {
            return Ok(place);
        }
        if let Some(dialog) = self.page.dialog() {
            return Err(PageError::from(dialog).into());
        }
        let element = element::to_read(&self.page, wanted).await?;
        if place_of(&element.uid).is_none() {
            let step = self.shared.step.lock().get_or_insert_with(|| Step::new(None)).clone();
            step.watch(&self.page, &self.shared.world, &element, wanted).await?;
        }
        place_of(&element.uid).ok_or(Error::NothingToWaitFor)
    }

    async fn selector_matches(&self, until: &Until) {
        let Some(selector) = &until.selector else { return pending().await };
        loop {
            sleep(until.poll).await;
            if self.has_match(selector).await.unwrap_or_default() {
                return;
            }
        }
    }

    /// In any frame that answers.
    async fn has_match(&self, selector: &str) -> Result<bool> {
        let ask = |frame: Frame| async move {
            let context = self.shared.world.enter(&self.page, &frame).await?;
            context.call(js::has_match(selector)).await
        };
        let mut answers: FuturesUnordered<_> = self.page.frames().into_iter().map(ask).collect();
        let first_match = async {
            while let Some(answer) = answers.next().await {
                match answer.map(|answer| answer.value.as_bool()) {
                    Ok(None) => return Err(Error::BadSelector(clip(selector, 200))),
                    Ok(Some(true)) => return Ok(true),
                    Ok(Some(false)) | Err(_) => {}
                }
            }
            Ok(false)
        };
        timeout(LOOK_TIMEOUT, first_match).await.unwrap_or(Ok(false))
    }
}

impl Wait<'_> {
    fn verdict(&self) -> Option<Result<Outcome>> {
        let Self { guide: Guide { page, shared }, until, .. } = self;
        let has_successor = self.guide.step().is_some_and(|step| step.tip.is_some() && step.began > self.began);
        let progress = self.step.as_ref().map(|step| step.progress.lock());
        let ending = progress.as_ref().and_then(|progress| progress.ending);
        let watched = progress.as_ref().and_then(|progress| progress.watched.get(self.place));

        if ending == Some(Ending::Closed) || shared.cancelled_at.load(Ordering::Relaxed) > self.began {
            return Some(Ok(Outcome::Closed));
        }
        if until.is_use()
            && let Some(event) = watched.and_then(|watched| watched.used)
        {
            return Some(Ok(Outcome::Used(event)));
        }
        if ending == Some(Ending::Next) {
            return Some(Ok(Outcome::Next));
        }
        if let Some(wanted) = &until.url {
            let visits = progress.iter().flat_map(|progress| progress.visits.iter().rev().cloned());
            let fits =
                |url: &String| url.contains(wanted) || percent_decode_str(url).decode_utf8_lossy().contains(wanted);
            if let Some(url) = [page.url().reveal().into_owned()].into_iter().chain(visits).find(fits) {
                return Some(Ok(Outcome::Url(without_values(&url, wanted).into())));
            }
        }
        // A condition may still come true after another wait has seen the click that leads to it.
        let goes_on = ending == Some(Ending::Finished) && !until.needs_element() && !has_successor;
        if page.has_ended() || ending.is_some() && !goes_on {
            return Some(Ok(Outcome::Closed));
        }
        if page.has_crashed() {
            return Some(Err(PageError::Crashed.into()));
        }
        if ending.is_some() {
            return None;
        }
        let watched = watched?;
        // A tab that is closing loses its frames first.
        let frame = page.main_frame().ok().map(|_| page.frame(&watched.part.frame.id))?;
        let has_navigated = !watched.part.is_current(page);
        match watched.missing_since {
            since if until.gone => (has_navigated || since.is_some()).then_some(Ok(Outcome::Gone)),
            _ if !until.is_use() => None,
            _ if has_navigated => {
                Some(Err(frame
                    .map_or(Error::Left, |frame| Error::Navigated(without_values(&frame.url().reveal(), "").into()))))
            }
            since => since.filter(|since| Instant::now() > *since + ABSENCE).map(|_| Err(Error::Left)),
        }
    }
}

/// A form puts what was typed into the URL's parameters, so only those that the caller has spelled out keep a value.
fn without_values(url: &str, known: &str) -> String {
    let (place, parameters) = url.split_at(url.find(['?', '#']).unwrap_or(url.len()));
    let mask = |piece: &str| {
        let pair = piece.trim_end_matches(['&', '#']);
        match pair.split_once('=') {
            Some((name, value)) if !value.is_empty() && !known.contains(pair.trim_start_matches('?')) => {
                format!("{name}=<redacted>{}", &piece[pair.len()..])
            }
            _ => piece.to_owned(),
        }
    };
    place.to_owned() + &parameters.split_inclusive(['&', '#']).map(mask).collect::<String>()
}
