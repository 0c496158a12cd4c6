//! What a person has selected in the DevTools window of a page.

use std::time::Duration;

use serde::Deserialize;
use tabscope_cdp::runtime::Evaluate;
use tabscope_cdp::target::GetDevToolsTarget;
use tabscope_chrome::script;
use tabscope_injected as js;
use tabscope_model::Reveal;
use tabscope_page::{Page, logs, snapshot};

/// A busy DevTools window must not hold up a reply.
const TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Selection {
    frame_id: Option<String>,
    backend_node_id: Option<i64>,
    request_id: Option<String>,
}

/// The uid of the node selected in the Elements panel.
pub async fn selected_element(page: &Page) -> Option<String> {
    let selection = selection(page).await?;
    snapshot::uid_for_node(page, &page.frame(&selection.frame_id?)?.session, selection.backend_node_id?).await.ok()
}

/// The id of the request selected in the Network panel.
pub async fn selected_request(page: &Page) -> Option<u32> {
    Some(logs::request_by_protocol_id(page, &selection(page).await?.request_id?)?.id)
}

/// Asks the browser nothing unless some DevTools window is open.
async fn selection(page: &Page) -> Option<Selection> {
    let mut windows = page.browser().pages();
    windows.retain(|window| window.url().reveal().starts_with("devtools://"));
    windows.first()?;
    let ask = async {
        let own = page.chrome().session().call(GetDevToolsTarget { target_id: page.target_id().into() });
        let own = own.await.ok()?.target_id?;
        let window = windows.iter().find(|window| own == window.target_id())?;
        window.attach().await.ok()?;
        let expression = js::devtools_selection().expression();
        let evaluate =
            Evaluate { await_promise: true, return_by_value: true, silent: true, ..Evaluate::new(expression) };
        let found = window.session().ok()?.call(evaluate).await.ok()?;
        serde_json::from_value(script::returned(found).ok()?.value).ok()
    };
    tokio::time::timeout(TIMEOUT, ask).await.ok()?
}
