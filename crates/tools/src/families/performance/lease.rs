//! A browser records one trace at a time, whether for us or for Lighthouse.

use tokio::sync::{Mutex, OwnedMutexGuard};

use super::STOP_TRACE;
use crate::prelude::*;

/// Long enough for an abandoned trace to finish stopping.
const TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Default)]
struct Turn(Arc<Mutex<()>>);

/// The right to trace in a page's browser, until it is dropped.
pub struct Lease {
    _turn: OwnedMutexGuard<()>,
}

impl Lease {
    pub async fn take(page: &Page) -> Result<Self> {
        let turn = page.browser().slot::<Turn>().0.clone().lock_owned();
        Ok(Self { _turn: tokio::time::timeout(TIMEOUT, turn).await.map_err(|_| taken())? })
    }
}

pub fn taken() -> Failure {
    Failure::new("A performance trace or an audit is already running in this browser, which records one at a time.")
        .next_with(STOP_TRACE, format!("Call {STOP_TRACE} on the traced page first."))
        .next("If it is an audit or another client's, try again when it has ended.")
}
