//! Runs one action on a page, and tells how it ended.

use std::time::Duration;

use tabscope_model::{ActionKind, Event, Interrupter, Interruption, Outcome, Untrusted};
use tokio::time::timeout;

use super::activity::{is_measured, watch};
use super::intent::{Intent, Observed, Wait};
use super::outputs::{ask_for_cookies, note_cookie_changes};
use super::running::{Running, begin};
use super::settle::settle;
use super::trials::{outlast_excused, review_late_timers};
use crate::snapshot::Depth;
use crate::state::{Activity, State};
use crate::{Cause, DialogAnswer, Error, Page, Result, dialog, journal, pauses, snapshot};

/// A command fails a moment before the news that its page has closed.
const CLOSING_TIMEOUT: Duration = Duration::from_secs(1);
/// The changes from before an action are not worth a longer wait.
const EARLIER_CHANGES_TIMEOUT: Duration = Duration::from_secs(2);

/// Runs `work`, and then waits for the navigation, timers, requests, animations and DOM changes that it started.
/// `observed` is filled even if it fails.
pub async fn perform<T, E: Cause>(
    page: &Page,
    intent: Intent,
    observed: &mut Observed,
    work: impl Future<Output = Result<T, E>>,
) -> Result<Outcome<T>, E> {
    // The clicks among a call's steps are told as one.
    let is_click_step = intent.wait == Wait::ForWhatMatters && !intent.tells_changes;
    if !is_click_step {
        outlast_excused(page).await;
    }
    let mut running = begin(page, intent.kind, intent.label);
    let Activity { inputs, reads_outputs, .. } = page.state.lock().activity;
    let cookies = if reads_outputs { ask_for_cookies(page) } else { None };
    let prepared = async {
        prepare(&mut running, intent.wait, intent.tells_changes, observed).await?;
        work.await
    };
    let result = tokio::select! {
        biased;
        result = prepared => result,
        opened = dialog::opened(page) => Err(Error::from(opened).into()),
        why = page.ended() => Err(why.into()),
    };
    let had_input = page.state.lock().activity.inputs > inputs;
    let error = match result {
        Ok(value) => {
            if intent.wait != Wait::Never {
                settle(&running, intent.wait != Wait::IfStarted, observed).await;
            }
            if let Some(earlier) = cookies {
                note_cookie_changes(page, earlier).await;
            }
            return Ok(if observed.is_unresponsive { Outcome::Unverified(value) } else { Outcome::Done(value) });
        }
        Err(error) => error,
    };
    let by = match error.of_page().cloned() {
        _ if !had_input => return Err(error),
        Some(Error::Dialog { .. }) => Interrupter::Dialog,
        Some(Error::Closed) => Interrupter::Closing,
        Some(cause) if cause.of_command().is_some() && page.holds_within(CLOSING_TIMEOUT, has_closed).await => {
            Interrupter::Closing
        }
        _ => return Err(error),
    };
    Ok(Outcome::Interrupted(Interruption { by, was_delivered: page.state.lock().activity.was_delivered }))
}

/// Also holds the action back from a page that is stuck, where it would happen after the call had failed.
async fn prepare(running: &mut Running<'_>, wait: Wait, tells_changes: bool, observed: &mut Observed) -> Result<()> {
    let page = running.page;
    let frame = match page.main_frame() {
        Ok(frame) if wait != Wait::Never => frame,
        _ => {
            let _ = page.session()?.ping().await;
            return Ok(());
        }
    };
    watch(page, &frame).await;
    if tells_changes && !is_measured(page) {
        let changes = timeout(page.stretch(EARLIER_CHANGES_TIMEOUT), snapshot::catch_up(page, Depth::Quick)).await;
        observed.earlier_changes = changes.ok().flatten().unwrap_or_default();
    }
    let _ = timeout(page.stretch(EARLIER_CHANGES_TIMEOUT), review_late_timers(page)).await;
    // Whoever pauses the page is to see all that follows.
    if wait == Wait::ForWhatMatters && !is_measured(page) && pauses::count(page).is_none() {
        running.outline_before = snapshot::last_outline(page);
    }
    Ok(())
}

/// Answers the open dialog, and waits for what the page then does.
pub async fn answer_dialog(page: &Page, label: Untrusted, answer: &DialogAnswer) -> Result<Observed> {
    let (running, mut observed) = (begin(page, ActionKind::Input, label), Observed::default());
    journal::add(page, Event::Input);
    dialog::send_answer(page, answer).await?;
    settle(&running, true, &mut observed).await;
    Ok(observed)
}

fn has_closed(state: &State) -> bool {
    matches!(state.ended, Some(Error::Closed))
}
