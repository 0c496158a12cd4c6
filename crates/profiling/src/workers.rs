//! A page's dedicated workers, each of which has a thread and a heap of its own.

use std::time::Duration;

use futures::future::join_all;
use tabscope_cdp::Session;
use tabscope_cdp::runtime::Evaluate;
use tabscope_model::Untrusted;
use tabscope_page::Page;
use tokio::time::timeout;

/// Long enough for the work that a step has just given it.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Worker {
    pub(crate) session: Session,
    /// `None` if it is too busy to tell.
    pub url: Option<Untrusted>,
}

/// The oldest first.
pub async fn workers(page: &Page) -> Vec<Worker> {
    let describe = async |session: Session| {
        let address = Evaluate { return_by_value: true, silent: true, ..Evaluate::new("location.href") };
        let answer = timeout(page.stretch(ANSWER_TIMEOUT), session.call(address)).await.ok();
        // One that fails has ended.
        let url = answer.transpose().ok()?.map(|it| it.result.value.as_str().unwrap_or_default().into());
        Some(Worker { session, url })
    };
    join_all(tabscope_page::workers::dedicated(page).into_iter().map(describe)).await.into_iter().flatten().collect()
}

pub fn worker_count(page: &Page) -> usize {
    tabscope_page::workers::dedicated(page).len()
}

/// Whether the thread of every dedicated worker answers within `time_limit`.
pub async fn workers_respond(page: &Page, time_limit: Duration) -> bool {
    timeout(time_limit, join_all(tabscope_page::workers::dedicated(page).iter().map(Session::ping))).await.is_ok()
}
