//! Tells each client what its pages hold, so that it knows a secret before a reply could show it without its name.

mod answers;
mod survey;

use std::sync::{Arc, Weak};

use parking_lot::RwLock;
pub use survey::Survey;
use tabscope_model::{Headers, Message, RequestChange, Reveal, Untrusted, WireHeaders};

use crate::Page;
use crate::logs::Body;

type Listener = dyn Fn(&Untrusted) + Send + Sync;

/// Hears text that may hold a secret, in wire order. It must not wait for anything.
pub type Witness = Arc<Listener>;

/// Each with the browser context that it is about, or `None` for all.
#[derive(Default)]
pub(crate) struct Witnesses(RwLock<Vec<(Option<String>, Weak<Listener>)>>);

impl Witnesses {
    pub fn add(&self, context_id: Option<String>, witness: &Witness) {
        let mut all = self.0.write();
        all.retain(|(_, witness)| witness.strong_count() > 0);
        all.push((context_id, Arc::downgrade(witness)));
    }
}

impl Page {
    pub(crate) fn witness(&self, text: &Untrusted) {
        let own: Vec<_> = {
            let all = self.browser().witnesses.0.read();
            let own = all.iter().filter(|(context_id, _)| context_id.as_ref().is_none_or(|id| id == self.context_id()));
            own.filter_map(|(_, witness)| witness.upgrade()).collect()
        };
        own.iter().for_each(|witness| witness(text));
    }

    pub(crate) fn witness_change(&self, change: &RequestChange) {
        let witness_headers = |headers: &Headers| headers.iter().for_each(|(_, value)| self.witness(&value));
        match change {
            RequestChange::Began { request, .. } => {
                self.witness(&request.url());
                self.note_visit(&request.url().reveal(), false);
                witness_headers(&request.headers);
                Body::sent_with(request).and_then(|body| body.text()).iter().for_each(|text| self.witness(text));
            }
            RequestChange::WireHeaders(WireHeaders { headers, .. }) | RequestChange::Handshake { headers, .. } => {
                witness_headers(headers)
            }
            RequestChange::Message(message) => self.witness(&message.data),
            _ => {}
        }
    }

    pub(crate) fn witness_message(&self, message: &Message) {
        let text = message.text();
        self.witness(&text);
        if message.arguments.len() > 1 {
            // A name and its value may lie in two arguments.
            self.witness(&text.reveal().into());
        }
    }
}
