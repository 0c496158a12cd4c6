//! A page's dedicated workers, each of which has a thread and a heap of its own.

use std::time::Duration;

use futures::future::join_all;
use tabscope_model::Untrusted;
use tokio::time::timeout;

use crate::Page;
use crate::cdp::Session;
use crate::cdp::runtime::Evaluate;

/// Long enough for the work that a step has just given it.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Worker {
    pub(super) session: Session,
    /// `None` if it is too busy to tell.
    pub url: Option<Untrusted>,
}

impl Page {
    fn dedicated_worker_sessions(&self) -> Vec<Session> {
        self.worker_sessions().into_iter().filter(|session| self.state.lock().sessions.has(session)).collect()
    }

    /// The oldest first.
    pub async fn workers(&self) -> Vec<Worker> {
        let describe = async |session: Session| {
            let address = Evaluate { return_by_value: true, silent: true, ..Evaluate::new("location.href") };
            let answer = timeout(self.stretch(ANSWER_TIMEOUT), session.call(address)).await.ok();
            // One that fails has ended.
            let url = answer.transpose().ok()?.map(|it| it.result.value.as_str().unwrap_or_default().into());
            Some(Worker { session, url })
        };
        join_all(self.dedicated_worker_sessions().into_iter().map(describe)).await.into_iter().flatten().collect()
    }

    pub fn worker_count(&self) -> usize {
        self.dedicated_worker_sessions().len()
    }

    /// Whether the thread of every dedicated worker answers within `time_limit`.
    pub async fn workers_respond(&self, time_limit: Duration) -> bool {
        timeout(time_limit, join_all(self.dedicated_worker_sessions().iter().map(Session::ping))).await.is_ok()
    }
}
