//! How features outside this crate hook into a page or the browser: event listeners, and state of their own.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::cdp::{Event, Session};

type Listener = dyn Fn(&Session, Event) + Send + Sync;

/// Keeps a listener registered until it is dropped.
#[must_use = "the listener is removed when this is dropped"]
pub struct Subscription(#[expect(dead_code, reason = "held for its lifetime")] Arc<Listener>);

#[derive(Default)]
pub(crate) struct Listeners(Mutex<Vec<Weak<Listener>>>);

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

/// One value of each type, made on first use.
#[derive(Default)]
pub struct Slots(Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>);

impl Slots {
    pub fn get<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let value = self.0.lock().entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default())).clone();
        value.downcast().unwrap_or_default()
    }

    /// Slots may hold their owner; emptying them when it ends breaks the cycle.
    pub fn clear(&self) {
        let values = std::mem::take(&mut *self.0.lock());
        drop(values);
    }
}
