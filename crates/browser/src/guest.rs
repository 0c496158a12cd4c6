//! A session of its own on a page, for another program's commands. No page takes in its events.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::cdp::target::{AttachToTarget, AttachedToTarget, DetachFromTarget};
use crate::cdp::{Event, Session};
use crate::{Browser, Page, Result};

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
        listener.upgrade().inspect(|listener| listener(event));
        true
    }
}

/// Detaches when dropped, which undoes what was set through it.
pub struct Guest {
    browser: Arc<Browser>,
    session: Session,
    listener: Arc<Listener>,
}

impl Page {
    /// `listener` gets the events of the new session and of those attached beneath it. It must not wait for anything.
    pub async fn attach_guest(&self, listener: impl Fn(Event) + Send + Sync + 'static) -> Result<Guest> {
        self.attach().await?;
        let (browser, listener) = (self.browser().clone(), Arc::new(listener) as Arc<Listener>);
        let attach = AttachToTarget { target_id: self.target_id().into(), flatten: true };
        let attached = browser.session().call(attach).await?;
        let session = browser.session().connection().session(&attached.session_id);
        let mut guests = browser.guests.0.lock();
        guests.retain(|_, listener| listener.strong_count() > 0);
        guests.insert(session.id().to_owned(), Arc::downgrade(&listener));
        drop(guests);
        Ok(Guest { browser, session, listener })
    }
}

impl Guest {
    /// Its own session for `None`; otherwise the one of this id, if that is attached beneath it.
    pub fn session(&self, id: Option<&str>) -> Option<Session> {
        let id = id.unwrap_or(self.session.id());
        let is_own = self.browser.guests.0.lock().get(id)?.ptr_eq(&Arc::downgrade(&self.listener));
        is_own.then(|| self.session.connection().session(id))
    }
}

impl Drop for Guest {
    fn drop(&mut self) {
        self.browser.session().call(DetachFromTarget { session_id: self.session.id().into() }).ignore();
    }
}
