use crate::prelude::*;

pub static FLAGS: &[&Flag] = &[];

pub fn tools() -> Vec<Tool> {
    Vec::new()
}

/// The flags that [`adjust`] reads, which therefore hold from start to exit.
pub static BROWSER_FLAGS: &[&Flag] = &[];

/// Fits the browser's settings to the features that are switched on, or says why they cannot work.
pub fn adjust(_options: &crate::Options, _settings: &mut tabscope_browser::Settings) -> Result<(), String> {
    Ok(())
}

/// Adds sections after the list of pages.
pub async fn after_pages(_cx: &Cx) {}

/// The uid of the element that a person has selected in this page's DevTools window.
pub async fn selected_element(_cx: &Cx, _page: &Arc<Page>) -> Option<String> {
    None
}

/// The reqid of the request that a person has selected in this page's DevTools window.
pub async fn selected_request(_cx: &Cx, _page: &Arc<Page>) -> Option<u32> {
    None
}
