//! Rewrites the hot updates whose code comes through a socket, as those of Turbopack and Parcel do. `js/calls/updates.js`
//! holds such a message back meanwhile.

use std::sync::Arc;

use base64::prelude::*;
use serde_json::Value;
use tabscope_cdp::Session;
use tabscope_cdp::runtime::Evaluate;
use tabscope_injected as js;
use tabscope_page::Page;
use tabscope_source::map_reference;
use tabscope_source::rewrite::own_url;

use crate::recorders::BINDING;
use crate::scripts::{may_be_apps, rewrite_with_map};
use crate::state::note_untouched;

/// `held` is the number under which the page holds the message, and the message.
pub(crate) async fn rewrite(page: Arc<Page>, session: Session, context_id: i64, held: String) -> Option<()> {
    let (id, text) = held.split_once(' ')?;
    let mut message: Value = serde_json::from_str(text).unwrap_or_default();
    let mut left = vec![&mut message];
    while let Some(next) = left.pop() {
        match next {
            Value::Array(items) => left.extend(items),
            Value::Object(fields) if fields.contains_key("code") || fields.contains_key("output") => {
                rewrite_module(&page, &session, fields).await;
            }
            Value::Object(fields) => left.extend(fields.values_mut()),
            _ => {}
        }
    }
    let text = if message.is_null() { text.into() } else { message.to_string() };
    let release = js::calls::deliver_update(BINDING, id.parse::<u64>().ok()?, &text).expression();
    session.call(Evaluate { context_id: Some(context_id), silent: true, ..Evaluate::new(release) }).ignore();
    Some(())
}

async fn rewrite_module(
    page: &Arc<Page>,
    session: &Session,
    module: &mut serde_json::Map<String, Value>,
) -> Option<()> {
    let key = if module.contains_key("code") { "code" } else { "output" };
    let field = |name: &str| module.get(name).and_then(Value::as_str);
    let code = field(key)?;
    // Turbopack gives the address and the map beside the code, and Parcel within it.
    let url =
        own_url(code).map(String::from).or_else(|| Some(format!("{}/_next/{}", page.origin()?, field("url")?)))?;
    let beside = field("map").map(|map| format!("data:application/json;base64,{}", BASE64_STANDARD.encode(map)));
    let reference = beside.as_deref().or_else(|| map_reference(code)).filter(|_| may_be_apps(&url))?;
    let rewritten = rewrite_with_map(page, session, &url, code, reference).await;
    let text = rewritten.inspect_err(|it| note_untouched(page, &url, *it)).ok()?.served_to(page)?;
    module.insert(key.into(), (*text).into());
    Some(())
}
