//! The scripts that a runner has rewritten to record their calls.

use std::collections::VecDeque;
use std::sync::Arc;

use tabscope_channel::RewrittenScript;

const MAX_SCRIPT_BYTES: usize = 48 << 20;

/// The oldest first. Older versions stay, as earlier notes are of them.
#[derive(Clone, Default)]
pub struct RewrittenScripts {
    pub all: VecDeque<Arc<RewrittenScript>>,
    bytes: usize,
}

impl RewrittenScripts {
    pub(crate) fn add(&mut self, script: RewrittenScript) {
        if self.with_site(script.first_site).is_some() {
            return;
        }
        self.bytes += script.size();
        self.all.push_back(script.into());
        while self.bytes > MAX_SCRIPT_BYTES
            && let Some(oldest) = self.all.pop_front()
        {
            self.bytes -= oldest.size();
        }
    }

    /// By the runner's number of the site.
    pub fn with_site(&self, site: u32) -> Option<&Arc<RewrittenScript>> {
        self.all.iter().rfind(|it| (it.first_site..it.first_site + it.sites).contains(&site))
    }
}
