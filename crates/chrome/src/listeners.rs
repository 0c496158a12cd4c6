//! Listeners for the protocol's events.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tabscope_cdp::{Event, Session};

type Listener = dyn Fn(&Session, Event) + Send + Sync;

/// Keeps a listener registered until it is dropped.
#[must_use = "the listener is removed when this is dropped"]
pub struct Subscription(#[expect(dead_code, reason = "held for its lifetime")] Arc<Listener>);

#[derive(Default)]
pub struct Listeners(Mutex<Vec<Weak<Listener>>>);

impl Listeners {
    pub fn add(&self, listener: impl Fn(&Session, Event) + Send + Sync + 'static) -> Subscription {
        let listener: Arc<Listener> = Arc::new(listener);
        let mut all = self.0.lock();
        all.retain(|listener| listener.strong_count() > 0);
        all.push(Arc::downgrade(&listener));
        Subscription(listener)
    }

    pub fn notify(&self, session: &Session, event: Event) {
        let live: Vec<_> = self.0.lock().iter().filter_map(Weak::upgrade).collect();
        live.iter().for_each(|listener| listener(session, event));
    }
}
