//! What an action has started and is not over, and which of that is worth waiting for.

use std::sync::Arc;
use std::time::Duration;

use crate::causes::Timer;
use crate::{ActionId, Cursor, DownloadState, Entry, Fact, Record, Request, Time};

/// A timer is waited for if it fires this soon after the input, with the timers that led to it.
const TIMER_HORIZON: Duration = Duration::from_millis(1100);
/// A timer that is this late belongs to a page that is frozen or stuck.
const MAX_TIMER_LATENESS: Duration = Duration::from_secs(2);
/// A timer that has set itself again this often is a clock or an animation.
const MAX_TIMER_REPEATS: u32 = 2;
const MIN_TRIAL_TIME: Duration = Duration::from_millis(30);
/// From a request's start. This is all that a new long poll can cost.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(1);
/// For one of the app's own scripts, as its page loads.
const SCRIPT_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub enum UnderWay {
    /// The first of `count` is due after `remaining`.
    Timers { count: usize, remaining: Duration },
    /// It has no answer yet.
    Request(Arc<Request>),
    /// Its answer has begun, and more is to come.
    Stream(Arc<Request>),
}

/// How far the requests and timers of a page had come at some time.
#[derive(Clone, Copy)]
pub struct Progress {
    cursor: Cursor,
    timers_run: u64,
}

impl Timer {
    pub(crate) fn is_near(&self) -> bool {
        self.after_input <= TIMER_HORIZON
    }
}

impl Record {
    /// Whether a timer of the action is to be waited for.
    pub fn awaits_timer(&self, action: ActionId, now: Time) -> bool {
        self.awaited_timers(action, now).next().is_some()
    }

    /// Whether the wait for a timer would take longer than the looks at the page that could spare it.
    pub fn is_worth_trial(&self, action: ActionId, now: Time) -> bool {
        self.awaited_timers(action, now).any(|timer| timer.origin.is_some() && timer.due > now + MIN_TRIAL_TIME)
    }

    pub(crate) fn awaited_timers(&self, action: ActionId, now: Time) -> impl Iterator<Item = &Timer> {
        let timers = self.causes.timers_of(action).filter(|it| it.repeats < MAX_TIMER_REPEATS && !it.is_excused);
        timers.filter(move |timer| timer.is_near() && now < timer.due + MAX_TIMER_LATENESS)
    }

    /// Whether a request of the action is likely to end soon. `stretch` is the page's throttling factor.
    pub fn awaits_request(&self, action: ActionId, now: Time, stretch: f64) -> bool {
        let timeout = REQUEST_TIMEOUT.mul_f64(stretch);
        self.network.unfinished(action, now).any(|request| now < request.seen_at + timeout)
    }

    /// Whether a script that the action asked the host of `page` for is likely to come yet.
    pub fn awaits_script(&self, action: ActionId, page: &url::Url, now: Time, stretch: f64) -> bool {
        let timeout = SCRIPT_TIMEOUT.mul_f64(stretch);
        let mut scripts = self.network.unfinished(action, now).filter(|request| request.kind == "script");
        scripts.any(|request| now < request.seen_at + timeout && request.goes_to_host_of(page))
    }

    pub fn under_way(&self, action: ActionId, now: Time) -> Vec<UnderWay> {
        let timers = || self.causes.timers_of(action).filter(|timer| timer.due > now);
        let first = timers().map(|timer| timer.due - now).min();
        let timers = first.map(|remaining| UnderWay::Timers { count: timers().count(), remaining });
        let requests = self.network.unfinished(action, now).cloned().map(|request| match request.response {
            Some(_) => UnderWay::Stream(request),
            None => UnderWay::Request(request),
        });
        requests.chain(timers).collect()
    }

    pub fn progress(&self) -> Progress {
        Progress { cursor: self.journal.end(), timers_run: self.causes.timers_run }
    }

    /// Whether one of the action's requests has advanced or a timer has run, so that the page may still be reacting.
    pub fn has_stirred_since(&self, action: ActionId, Progress { cursor, timers_run }: Progress) -> bool {
        let is_response = |entry: &Entry| entry.cause == Some(action) && matches!(entry.fact, Fact::Request(_));
        self.causes.timers_run > timers_run || self.journal.since(cursor).any(is_response)
    }

    /// The target ids of the tabs that the page has opened since `cursor`.
    pub fn tabs_opened_since(&self, cursor: Cursor) -> Vec<String> {
        let id_of = |fact: &Fact| if let Fact::TabOpened { target_id } = fact { Some(target_id.clone()) } else { None };
        self.journal.since(cursor).filter_map(|entry| id_of(&entry.fact)).collect()
    }

    /// Whether downloads have begun since `cursor`, and all of those have ended.
    pub fn has_downloaded_since(&self, cursor: Cursor) -> bool {
        let states = self.journal.since(cursor).filter_map(|entry| match &entry.fact {
            Fact::Download { download, .. } => Some(download.state == DownloadState::Running),
            _ => None,
        });
        let (begun, ended): (Vec<_>, Vec<_>) = states.partition(|is_running| *is_running);
        !begun.is_empty() && ended.len() >= begun.len()
    }
}
