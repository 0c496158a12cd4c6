//! A tab that a page opens goes on with that page's settings, as a person's would on the same device.

use std::sync::Arc;

use super::Page;
use crate::cdp::target::TargetInfo;

impl Page {
    /// Whether the open action may be opening a tab in the browser context of `tab`.
    pub(crate) fn is_opening_tab_in(&self, tab: &TargetInfo) -> bool {
        let state = self.state.lock();
        let is_neighbour = state.info.browser_context_id == tab.browser_context_id;
        is_neighbour && state.activity.may_open_tab && state.record.open_action().is_some()
    }

    /// Before the tab is attached, so that all of this is in force for its first request.
    pub(crate) fn inherit_settings(self: &Arc<Self>, opener: &Arc<Self>) {
        let (emulation, credentials) = (opener.emulation(), opener.credentials_for_new_tab());
        self.update(|state| (state.emulation, state.credentials) = (emulation, credentials));
        self.inherit_http_credentials(opener);
        self.mocks().inherit(opener.mocks());
    }
}
