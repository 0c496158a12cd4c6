//! What an action has started and is not over, and which of that is worth waiting for.

use std::sync::Arc;
use std::time::Duration;

use crate::{ActionId, Cursor, DownloadState, Fact, Record, Request, Time};

/// A timer is waited for if it fires this soon after the input, with the timers that led to it.
const TIMER_HORIZON: Duration = Duration::from_millis(1100);
/// A timer that is this late belongs to a page that is frozen or stuck.
const MAX_TIMER_LATENESS: Duration = Duration::from_secs(2);
/// A timer that has set itself again this often is a clock or an animation.
const MAX_TIMER_REPEATS: u32 = 2;
/// From a request's start. This is all that a new long poll can cost.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub enum UnderWay {
    /// The first of `count` is due after `remaining`.
    Timers { count: usize, remaining: Duration },
    /// It has no answer yet.
    Request(Arc<Request>),
    /// Its answer has begun, and more is to come.
    Stream(Arc<Request>),
}

impl Record {
    /// Whether something that the action started is likely to end soon. `stretch` is the page's throttling factor.
    pub fn is_settling(&self, action: ActionId, now: Time, stretch: f64) -> bool {
        let mut timers = self.causes.timers_of(action).filter(|timer| timer.repeats < MAX_TIMER_REPEATS);
        let timeout = REQUEST_TIMEOUT.mul_f64(stretch);
        timers.any(|timer| timer.after_input <= TIMER_HORIZON && now < timer.due + MAX_TIMER_LATENESS)
            || self.network.unfinished(action, now).any(|request| now < request.seen_at + timeout)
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

    /// Whether one of the action's requests has advanced since `cursor`, so that the page may still be reacting.
    pub fn had_response_since(&self, action: ActionId, cursor: Cursor) -> bool {
        self.journal.since(cursor).any(|entry| entry.cause == Some(action) && matches!(entry.fact, Fact::Request(_)))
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
