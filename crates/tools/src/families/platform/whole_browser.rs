//! The check for tools that affect every client.

use crate::prelude::*;

/// For a tool that affects every page of the browser, and so those of other clients.
pub async fn whole_browser(cx: &Cx) -> Result<Arc<tabscope_page::Browser>> {
    let workspace = cx.workspace().await?;
    if workspace.is_private() {
        return Err(Failure::new("This tool works on the whole browser, which other clients share.")
            .next("Run a server of your own, on standard input and output."));
    }
    Ok(workspace.browser().await?)
}
