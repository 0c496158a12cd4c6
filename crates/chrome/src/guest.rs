//! A session of its own on a page, for another program's commands. No page takes in its events.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tabscope_cdp::target::{AttachToTarget, AttachedToTarget, DetachFromTarget};
use tabscope_cdp::{Event, Session};

use crate::Result;

type Listener = dyn Fn(Event) + Send + Sync;

#[derive(Default)]
pub(crate) struct Guests(Mutex<HashMap<String, Weak<Listener>>>);

impl Guests {
    /// Whether the event was a guest's.
    pub fn take(&self, event: Event) -> bool {
        let Some(listener) = event.session_id.and_then(|id| self.0.lock().get(id).cloned()) else { return false };
        if let Some(child) = event.parse::<AttachedToTarget>() {
            self.0.lock().insert(child.session_id, listener.clone());
        }
        if let Some(listener) = listener.upgrade() {
            listener(event);
        }
        true
    }

    pub async fn attach(self: &Arc<Self>, root: &Session, target_id: &str, listener: Arc<Listener>) -> Result<Guest> {
        let attached = root.call(AttachToTarget { target_id: target_id.into(), flatten: true }).await?;
        let session = root.connection().session(&attached.session_id);
        let mut guests = self.0.lock();
        guests.retain(|_, listener| listener.strong_count() > 0);
        guests.insert(session.id().to_owned(), Arc::downgrade(&listener));
        Ok(Guest { guests: self.clone(), session, listener })
    }
}

/// Detaches when dropped, which undoes what was set through it.
pub struct Guest {
    guests: Arc<Guests>,
    session: Session,
    listener: Arc<Listener>,
}

impl Guest {
    /// Its own session for `None`; otherwise the one of this id, if that is attached beneath it.
    pub fn session(&self, id: Option<&str>) -> Option<Session> {
        let id = id.unwrap_or(self.session.id());
        let is_own = self.guests.0.lock().get(id)?.ptr_eq(&Arc::downgrade(&self.listener));
        is_own.then(|| self.session.connection().session(id))
    }
}

impl Drop for Guest {
    fn drop(&mut self) {
        self.session.connection().root().call(DetachFromTarget { session_id: self.session.id().into() }).ignore();
    }
}
