//! Asks the page for more of a console message than its event had.

use serde::Deserialize;
use tabscope_cdp::dom;
use tabscope_cdp::runtime::CallFunctionOn;
use tabscope_chrome::script;
use tabscope_injected as js;
use tabscope_model::{CallFrame, Message, Untrusted, clip};
use tabscope_page::{Page, logs, snapshot};

const MAX_CAUSE_BYTES: usize = 10_000;

/// The uid of a node that a message names. A node of a document that has been left has none.
pub async fn uid_in_message(page: &Page, message: &Message, backend_node_id: i64) -> Option<String> {
    if !logs::is_current_message(page, message.id) {
        return None;
    }
    snapshot::uid_for_node(page, &logs::session_of(page, &message.session), backend_node_id).await.ok()
}

/// Asks the page for what previews leave out, down to `depth` levels. Objects of a document that is gone keep
/// their preview. A page that is stuck never answers, so give this a deadline.
pub async fn expand(page: &Page, message: &mut Message, depth: u8) {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Described {
        text: Option<String>,
        causes: Vec<String>,
        is_node: bool,
    }
    let session = &logs::session_of(page, &message.session);
    for argument in &mut message.arguments {
        let Some(object) = argument.object_id.clone() else { continue };
        let call = CallFunctionOn { return_by_value: true, silent: true, ..js::describe_logged(depth).on(&object) };
        let Ok(described) = script::call(session, call).await.and_then(script::parse::<Described>) else {
            continue;
        };
        described.text.iter().for_each(|text| argument.set_text(text));
        let causes = described.causes.iter().map(|cause| CallFrame::split_stack(cause));
        argument.causes =
            causes.map(|(text, stack)| (Untrusted::from(clip(text, MAX_CAUSE_BYTES)).clip(1000), stack)).collect();
        if described.is_node
            && let Ok(found) = session.call(dom::DescribeNode::object(object)).await
        {
            argument.uid = snapshot::uid_for_node(page, session, found.node.backend_node_id).await.ok();
        }
    }
}
