//! What a page's servers have done that no reply has told.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use tabscope_channel::{Level, now};
use tabscope_model::Request;
use tabscope_page::Page;
use tokio::time::{Instant, sleep};

use crate::changes::{Change, ChangeKind};
use crate::follower::{Follower, follower, links_of, local_requests, sync, teach_environment, work_in};
use crate::links::Links;
use crate::matching::local_port;
use crate::notes::{Note, add_note};
use crate::record::{Record, RunnerId};
use crate::work::Work;

/// How long the cause of a broken connection, and that of an error status, may take to come.
const STOP_TIMEOUT: Duration = Duration::from_millis(600);
const ERROR_TIMEOUT: Duration = Duration::from_millis(100);
/// A server that has answered may be too busy to report, and its runner may have large maps to read.
const REPORT_TIMEOUT: Duration = Duration::from_millis(1500);
const POLL: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct ServerNews {
    /// Each with the part of its work that is new.
    pub requests: Vec<(Arc<Request>, Work)>,
    /// Each with whether it came during the actions that this reply is about.
    pub changes: Vec<(Change, bool)>,
    /// Errors that the servers printed while no request of the page was open.
    pub errors: Vec<Note>,
    /// The reqids of those whose server has answered, and has yet to say what it did.
    pub awaited: Vec<u32>,
}

pub async fn take_news(page: &Page) -> ServerNews {
    let action_start = follower(page).lock().action_start.take();
    let Some(links) = links_of(page) else { return ServerNews::default() };
    let cursor = follower(page).lock().cursor;
    let (mut requests, mut fresh) = all_and_fresh(page);
    if fresh.iter().any(|it| it.kind != "eventsource") {
        await_causes(page, &links, &fresh, &requests, cursor).await;
        (requests, fresh) = all_and_fresh(page);
    }
    let record = links.record.borrow();
    teach_environment(page, &record);
    let (unheard, runners, ports) = {
        let follower = follower(page);
        let mut follower = follower.lock();
        (follower.pass(&record, &fresh), follower.runners.clone(), follower.ports.clone())
    };
    let mut changes = record.changes_since(cursor, |_, port| ports.contains(&port));
    if fresh.iter().any(|it| is_broken(it) && record.runners_of(it).is_empty()) {
        changes.extend(record.silent_runners(now()));
    }
    let awaited = fresh.iter().filter(|it| !it.is_for_dev_server() && record.is_awaited(it)).map(|it| it.id).collect();
    let mut news = ServerNews { awaited, ..ServerNews::default() };
    if record.last_number > cursor || !unheard.is_empty() {
        news.add_work(page, &record, &requests, &runners, (cursor, &unheard));
    }
    // The last words of a crash are told with it.
    for error in changes.iter().filter_map(|change| change.error.as_ref()) {
        let is_other = |note: &Note| note.number != error.number && !(note.is_error() && note.quotes(error));
        news.errors.retain(is_other);
        news.requests.iter_mut().for_each(|(_, work)| work.notes.retain(|it| !it.is_matched_by_time || is_other(it)));
    }
    let is_own = |change: &Change| action_start.is_some_and(|start| change.time >= start);
    news.changes = changes.into_iter().map(|change| (is_own(&change), change)).map(|(own, it)| (it, own)).collect();
    news
}

/// The page's local requests, and those of them that are new or had not ended by the last reply.
fn all_and_fresh(page: &Page) -> (Vec<Arc<Request>>, Vec<Arc<Request>>) {
    let (requests, follower) = (local_requests(page), follower(page));
    let follower = follower.lock();
    let is_fresh = |it: &&Arc<Request>| it.id > follower.last_request || follower.open_requests.contains_key(&it.id);
    let fresh = requests.iter().filter(is_fresh).cloned().collect();
    (requests, fresh)
}

impl Follower {
    /// Moves past all that is there. Gives the reqids whose traces are matched for the first time: those may have come
    /// long before the response that names them.
    fn pass(&mut self, record: &Record, fresh: &[Arc<Request>]) -> BTreeSet<u32> {
        self.runners.extend(fresh.iter().flat_map(|request| record.runners_of(request)));
        self.ports.extend(fresh.iter().flat_map(|request| record.ports_of(request)));
        let mut matched: BTreeSet<_> =
            fresh.iter().filter(|it| !record.traces_of(it).is_empty()).map(|it| it.id).collect();
        let was_matched = std::mem::take(&mut self.open_requests);
        let open = fresh.iter().filter(|it| it.ended.is_none() && it.failure.is_none());
        self.open_requests =
            open.map(|it| (it.id, matched.contains(&it.id) || was_matched.get(&it.id) == Some(&true))).collect();
        self.last_request = fresh.iter().map(|it| it.id).fold(self.last_request, u32::max);
        self.cursor = record.last_number;
        matched.retain(|id| was_matched.get(id) != Some(&true));
        matched
    }
}

impl ServerNews {
    fn add_work(
        &mut self,
        page: &Page,
        record: &Record,
        requests: &[Arc<Request>],
        runners: &BTreeSet<RunnerId>,
        (cursor, unheard): (u64, &BTreeSet<u32>),
    ) {
        let new_lines = record.lines.iter().rev().take_while(|line| line.number > cursor);
        let problems = record.loose_problems(new_lines.filter(|line| runners.contains(&line.runner)));
        let mut with_problems = BTreeSet::new();
        for line in problems.into_iter().rev() {
            match record.request_at(line, requests) {
                Some(request) => _ = with_problems.insert(request.id),
                // A new client gets the output from before it came, which is no news.
                None if line.output.entry.level == Level::Error && is_since_first(line.output.entry.time, requests) => {
                    add_note(&mut self.errors, Note::of_output(&line.output, line.number));
                }
                None => {}
            }
        }
        let has_news = |it: &&Arc<Request>| {
            with_problems.contains(&it.id)
                || unheard.contains(&it.id)
                || record.traces_of(it).iter().any(|trace| trace.last_number() > cursor)
        };
        for request in requests.iter().filter(|it| !it.is_for_dev_server()).filter(has_news) {
            let mut work = work_in(page, record, request, requests);
            let is_unheard = unheard.contains(&request.id);
            work.notes.retain(|note| note.number > cursor || is_unheard && !note.is_matched_by_time);
            if work.last_number <= cursor && !is_unheard {
                (work.queries, work.requests) = Default::default();
            }
            self.requests.push((request.clone(), work));
        }
    }
}

fn is_since_first(time: f64, requests: &[Arc<Request>]) -> bool {
    requests.iter().any(|request| request.wall_time * 1000.0 <= time)
}

/// The server did not answer, or did not finish. A proxy says that with a status.
fn is_broken(request: &Request) -> bool {
    const ERRORS: [&str; 5] = ["CONNECTION_", "EMPTY_RESPONSE", "INCOMPLETE_CHUNKED", "CONTENT_LENGTH", "SOCKET_"];
    request.kind != "eventsource"
        && !request.is_for_dev_server()
        && request.failure.as_ref().is_some_and(|failure| ERRORS.iter().any(|it| failure.error.contains(it)))
}

/// A connection breaks a moment before its server's end is known, and output may pass through other programs.
async fn await_causes(page: &Page, links: &Links, fresh: &[Arc<Request>], requests: &[Arc<Request>], cursor: u64) {
    let start = Instant::now();
    let has_failed = |it: &&Arc<Request>| it.status().is_some_and(|status| status >= 500) && !it.is_for_dev_server();
    let may_be_down = fresh.iter().any(|it| is_broken(it) || has_failed(&it));
    loop {
        sync(page, links, may_be_down).await;
        let is_explained = {
            let record = links.record.borrow();
            let is_served = |it: &&Arc<Request>| !record.runners_of(it).is_empty();
            let has_stop = |it: &Arc<Request>| {
                let runners = record.runners_of(it);
                let changes = record.changes_since(cursor, |runner, _| runners.contains(&runner));
                let was_down = changes.is_empty() && local_port(it).is_some_and(|port| !record.is_open(port));
                was_down || changes.iter().any(|change| change.kind != ChangeKind::Stopped || change.how.is_some())
            };
            let has_error =
                |it: &Arc<Request>| !record.traces_of(it).is_empty() || !record.problems_of(it, requests).is_empty();
            (start.elapsed() > REPORT_TIMEOUT || !fresh.iter().any(|it| record.is_awaited(it)))
                && (start.elapsed() > STOP_TIMEOUT
                    || fresh.iter().filter(|it| is_broken(it)).filter(is_served).all(has_stop))
                && (start.elapsed() > ERROR_TIMEOUT || fresh.iter().filter(has_failed).filter(is_served).all(has_error))
        };
        if is_explained {
            return;
        }
        sleep(POLL).await;
    }
}
