//! What servers under `--recordCalls` have noted for a page's requests.

use std::sync::Arc;

use tabscope_model::Request;
use tabscope_page::Page;

use crate::follower::{links_of, local_requests, sync};
use crate::record::{Record, Trace};
use crate::rewritten::RewrittenScripts;

/// A request that has been followed into Node.
pub struct FollowedRequest {
    pub request: Arc<Request>,
    /// One for each process that it reached, and for each request that those sent to a followed server.
    pub parts: Vec<RecordedPart>,
}

pub struct RecordedPart {
    /// The server's id of the request.
    pub id: String,
    /// Its runner has `--recordCalls`.
    pub is_recorded: bool,
    pub folder: String,
    pub scripts: Arc<RewrittenScripts>,
    pub start: f64,
    /// Each with the time at which it was sent. An empty one has been dropped.
    pub notes: Vec<(f64, Arc<str>)>,
}

/// The oldest first.
pub async fn followed_requests(page: &Page) -> Vec<FollowedRequest> {
    let Some(links) = links_of(page) else { return Vec::new() };
    sync(page, &links, false).await;
    let (requests, record) = (local_requests(page), links.record.borrow());
    let followed = requests.into_iter().map(|request| {
        let parts = record.traces_of(&request).into_iter().filter_map(|trace| part_of(&record, trace)).collect();
        FollowedRequest { request, parts }
    });
    followed.filter(|it| !it.parts.is_empty()).collect()
}

fn part_of(record: &Record, trace: &Trace) -> Option<RecordedPart> {
    let runner = record.runners.get(&trace.runner)?;
    Some(RecordedPart {
        id: trace.id.clone(),
        is_recorded: runner.about.records_calls,
        folder: runner.about.folder.clone(),
        scripts: runner.rewritten.clone(),
        start: trace.start(),
        notes: trace.notes.clone(),
    })
}
