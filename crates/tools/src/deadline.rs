//! The one deadline of a call.

use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

#[derive(Clone, Copy)]
struct Clock {
    /// When the call began, moved on by the time that does not count.
    start: Instant,
    allowed: Duration,
    pauses: u32,
}

pub struct Deadline(watch::Sender<Clock>);

impl Deadline {
    pub fn after(allowed: Duration) -> Self {
        Self(watch::Sender::new(Clock { start: Instant::now(), allowed, pauses: 0 }))
    }

    /// For when the call's page, and so its throttling, is known.
    pub fn allow(&self, allowed: Duration) {
        self.0.send_modify(|clock| clock.allowed = allowed);
    }

    /// Leaves out of the count a wait that has a timeout of its own: a browser's start, or earlier calls.
    pub async fn excluding<T>(&self, wait: impl Future<Output = T>) -> T {
        let began = Instant::now();
        self.0.send_modify(|clock| clock.pauses += 1);
        let _resume = tabscope_chrome::OnDrop(|| {
            self.0.send_modify(|clock| (clock.start, clock.pauses) = (clock.start + began.elapsed(), clock.pauses - 1));
        });
        wait.await
    }

    /// Resolves when the time is up, with how much that was.
    pub async fn passed(&self) -> Duration {
        let mut changes = self.0.subscribe();
        loop {
            let Clock { start, allowed, pauses } = *changes.borrow_and_update();
            tokio::select! {
                () = sleep_until(start + allowed), if pauses == 0 => return allowed,
                _ = changes.changed() => {}
            }
        }
    }
}
