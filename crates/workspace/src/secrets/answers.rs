//! Reads each answer that may hand out a secret, once, and apart from any reply.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::join_all;
use parking_lot::Mutex;
use tabscope_model::{Request, Reveal};
use tabscope_page::{Page, logs, witness};
use tabscope_source::is_library;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

const MAX_WAITING: usize = 3000;
const MAX_LIGHT_BYTES: u64 = 64 << 10;
const MAX_TRANSFER_BYTES: u64 = 16 << 20;
/// A very small script is likely to be settings.
const MAX_SCRIPT_BYTES: u64 = 2 << 10;
/// A development server puts an app's settings into a script of its own, with some code and a source map.
const MAX_LIBRARY_SCRIPT_BYTES: u64 = 16 << 10;
const MAX_TEXT_BYTES: usize = 32 << 20;
const MAX_READ_AT_ONCE: usize = 16;
/// Lets the load or the action end that brought a heavy answer.
const HEAVY_DELAY: Duration = Duration::from_secs(1);
/// A tab that takes longer over a batch is busy, and no further reply waits for it.
const STALL: Duration = Duration::from_secs(2);
const READ_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Weight {
    /// A small answer to a fetch, or a small document.
    Light,
    /// A large one, or a script, of which a load may bring a thousand.
    Heavy,
}

#[derive(Default)]
struct Backlog {
    waiting: Mutex<VecDeque<Arc<Request>>>,
    reading: tokio::sync::Mutex<()>,
    /// Of the batch that is being read.
    began: Mutex<Option<Instant>>,
}

/// One for each weight.
#[derive(Default)]
struct Backlogs([Backlog; 2]);

impl Backlog {
    /// As many as are read at once, so that no two large bodies are in memory.
    fn take_batch(&self) -> Vec<Arc<Request>> {
        let mut waiting = self.waiting.lock();
        let is_small = |request: &&Arc<Request>| request.transferred <= Some(MAX_LIGHT_BYTES);
        let count = waiting.iter().take(MAX_READ_AT_ONCE).take_while(is_small).count().max(1).min(waiting.len());
        waiting.drain(..count).collect()
    }
}

/// `None` for an answer that is not read.
fn weight_of(request: &Request) -> Option<Weight> {
    let (response, transferred) = (request.response.as_ref()?, request.transferred?);
    // An answer from the cache takes no bytes on the wire, however large it is.
    let declared = response.headers.get("content-length").and_then(|length| length.reveal().parse().ok());
    let size = transferred.max(declared.unwrap_or(0));
    let is_text = ["text/", "json", "xml", "javascript"].iter().any(|mark| response.mime_type.contains(mark));
    match request.may_name_secrets() {
        true if size <= MAX_LIGHT_BYTES => Some(Weight::Light),
        true => (is_text && size <= MAX_TRANSFER_BYTES).then_some(Weight::Heavy),
        false if request.kind == "script" => {
            let limit = if is_library(&request.url().reveal()) { MAX_LIBRARY_SCRIPT_BYTES } else { MAX_SCRIPT_BYTES };
            (size <= limit).then_some(Weight::Heavy)
        }
        false => None,
    }
}

/// For a request that has finished.
pub(super) fn queue(page: &Arc<Page>, request: Arc<Request>) {
    let Some(weight) = weight_of(&request) else { return };
    let backlogs = page.slot::<Backlogs>();
    let mut waiting = backlogs.0[weight as usize].waiting.lock();
    waiting.push_back(request);
    if waiting.len() > MAX_WAITING {
        waiting.pop_front();
    } else if waiting.len() == 1 {
        let delay = if weight == Weight::Heavy { HEAVY_DELAY } else { Duration::ZERO };
        tokio::spawn(read_answers(page.clone(), weight, delay));
    }
}

/// Ends once every answer of this weight that has come is read. Dropping it does not stop the reading.
/// `None` if the reading has stalled.
pub(super) fn finish(page: &Arc<Page>, weight: Weight) -> Option<JoinHandle<()>> {
    let began = *page.slot::<Backlogs>().0[weight as usize].began.lock();
    let is_moving = began.is_none_or(|began| began.elapsed() < page.stretch(STALL));
    is_moving.then(|| tokio::spawn(read_answers(page.clone(), weight, Duration::ZERO)))
}

async fn read_answers(page: Arc<Page>, weight: Weight, delay: Duration) {
    if !delay.is_zero() {
        sleep(delay).await;
    }
    let backlogs = page.slot::<Backlogs>();
    let backlog = &backlogs.0[weight as usize];
    let _turn = backlog.reading.lock().await;
    while let batch @ [_, ..] = &backlog.take_batch()[..] {
        *backlog.began.lock() = Some(Instant::now());
        join_all(batch.iter().map(|request| timeout(READ_TIMEOUT, read_answer(&page, request)))).await;
        *backlog.began.lock() = None;
    }
}

async fn read_answer(page: &Arc<Page>, request: &Arc<Request>) -> Option<()> {
    let body = logs::response_body(page, request).await.ok().filter(|body| body.size() <= MAX_TEXT_BYTES)?;
    if body.size() as u64 <= MAX_LIGHT_BYTES {
        body.readings(request).for_each(|text| witness::tell(page, &text));
        return Some(());
    }
    // A script from the cache may turn out to be a whole library.
    if request.kind == "script" {
        return None;
    }
    let (page, request) = (page.clone(), request.clone());
    let witness = move || body.readings(&request).for_each(|text| witness::tell(&page, &text));
    tokio::task::spawn_blocking(witness).await.ok()
}
