//! The scripts that a page runs in place of those that its server sent, which are what the network log has.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use tabscope_model::Request;

use crate::scripts::Sources;

const MAX_BYTES: usize = 64 << 20;

#[derive(Default)]
struct Replaced {
    /// Each with its URL, and the protocol's id of its request if that is known. The oldest come first.
    all: VecDeque<(String, Option<String>, Arc<str>)>,
    bytes: usize,
}

impl Sources<'_> {
    pub fn note_replaced(self, url: &str, protocol_id: Option<&str>, text: Arc<str>) {
        let slot = self.page.slot::<Mutex<Replaced>>();
        let Replaced { all, bytes } = &mut *slot.lock();
        *bytes += text.len();
        all.push_back((url.into(), protocol_id.map(String::from), text));
        while *bytes > MAX_BYTES
            && let Some((.., oldest)) = all.pop_front()
        {
            *bytes -= oldest.len();
        }
    }

    pub(crate) fn replacement_of(self, request: &Request) -> Option<String> {
        let slot = self.page.slot::<Mutex<Replaced>>();
        let all = &slot.lock().all;
        let found = all.iter().rfind(|(url, id, _)| {
            request.url() == url.as_str() && id.as_ref().is_none_or(|id| *id == request.protocol_id)
        });
        found.map(|(.., text)| text.to_string())
    }
}
