//! Tells of all that a page holds, so that a secret is known before a reply could show it without its name.

use tabscope_model::{Headers, Message, RequestChange, Reveal, Role, Untrusted, WireHeaders};

use crate::logs::Body;
use crate::{Page, PageEvent};

pub fn tell(page: &Page, text: &Untrusted) {
    page.emit(PageEvent::Text(text));
}

pub fn tell_password(page: &Page, password: &str) {
    tell(page, &Untrusted::with_role(page.title().reveal(), Role::Public));
    tell(page, &Untrusted::with_role(password, Role::Password));
}

pub(crate) fn tell_change(page: &Page, change: &RequestChange) {
    let witness_headers = |headers: &Headers| headers.iter().for_each(|(_, value)| tell(page, &value));
    match change {
        RequestChange::Began { request, .. } => {
            tell(page, &request.url());

            witness_headers(&request.headers);
            if let Some(text) = Body::sent_with(request).and_then(|body| body.text()) {
                tell(page, &text);
            }
        }
        RequestChange::WireHeaders(WireHeaders { headers, .. }) | RequestChange::Handshake { headers, .. } => {
            witness_headers(headers)
        }
        RequestChange::Message(message) => tell(page, &message.data),
        _ => {}
    }
}

pub(crate) fn tell_message(page: &Page, message: &Message) {
    let text = message.text();
    tell(page, &text);
    if message.arguments.len() > 1 {
        // A name and its value may lie in two arguments.
        tell(page, &text.reveal().into());
    }
}
