//! Taking turns.

use std::collections::BTreeSet;

use tokio::sync::watch;

/// A first-in first-out queue whose places are taken without waiting, so that order of arrival decides.
#[derive(Default)]
pub struct Lane(watch::Sender<BTreeSet<u64>>);

/// A place in a lane, given up when dropped.
pub struct Turn {
    lane: watch::Sender<BTreeSet<u64>>,
    number: u64,
}

impl Lane {
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub fn join(&self) -> Turn {
        let mut number = 0;
        self.0.send_modify(|waiting| {
            number = waiting.last().map_or(0, |last| last + 1);
            waiting.insert(number);
        });
        Turn { lane: self.0.clone(), number }
    }
}

impl Turn {
    /// Waits until everyone who came earlier has left.
    pub async fn reached(&self) {
        let _ = self.lane.subscribe().wait_for(|waiting| waiting.first() == Some(&self.number)).await;
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.lane.send_if_modified(|waiting| waiting.remove(&self.number));
    }
}
