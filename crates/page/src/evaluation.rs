//! Runs a caller's script in the page's own world.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde_json::json;
use tabscope_cdp::Session;
use tabscope_cdp::dom::DescribeNode;
use tabscope_cdp::runtime::{
    CallArgument, CallFunctionOn, Evaluate, GetProperties, ReleaseObjectGroup, RemoteObject, TerminateExecution,
};
use tabscope_chrome::{OnDrop, script};
use tabscope_injected as js;
use tabscope_model::Untrusted;

use crate::{Element, Error, Page, Result, action, snapshot};

pub enum Script<'a> {
    /// The source of a function, and the elements to call it with. Any other expression gives its value.
    Function(&'a str, &'a [Element]),
    /// Statements, which give the value of the last one.
    Classic(&'a str),
}

/// The result as JSON text, with nodes as `{"uid": …}`, or `None` for `undefined`.
pub async fn evaluate(page: &Arc<Page>, script: Script<'_>) -> Result<Option<Untrusted>> {
    static LAST_GROUP: AtomicU64 = AtomicU64::new(0);
    page.chrome().policy().check_scripts("Running a script")?;
    let elements = if let Script::Function(_, elements) = script { elements } else { &[] };
    if elements.iter().any(|element| element.frame.id != elements[0].frame.id) {
        return Err(Error::ElementsInSeveralFrames);
    }
    let session = elements.first().map_or_else(|| page.session(), |element| Ok(element.frame.session.clone()))?;
    let group = format!("tabscope-{}", LAST_GROUP.fetch_add(1, Ordering::Relaxed));
    let _release = OnDrop(|| session.call(ReleaseObjectGroup { object_group: group.clone() }).ignore());

    let mut handles = Vec::new();
    for element in elements {
        handles.push(element.in_page_world(&group).await?);
    }
    let caller = |source: &str| {
        let source = source.trim_end().trim_end_matches(';');
        format!("function () {{ return ((f, a) => typeof f == 'function' ? f(...a) : f)(({source}\n), arguments) }}")
    };
    let object_group = Some(group.clone());
    let evaluate = |expression| {
        let object_group = object_group.clone();
        session.call(Evaluate {
            expression,
            object_group,
            await_promise: true,
            user_gesture: true,
            ..Evaluate::default()
        })
    };
    action::note_input(page);
    let stop = OnDrop(|| stop_if_stuck(page, &session));
    let evaluated = match script {
        Script::Classic(source) => evaluate(source.into()),
        Script::Function(source, []) => evaluate(format!("({})()", caller(source))),
        Script::Function(source, _) => session.call(CallFunctionOn {
            function_declaration: caller(source),
            object_id: handles.first().cloned(),
            arguments: handles.into_iter().map(CallArgument::object).collect(),
            object_group,
            await_promise: true,
            user_gesture: true,
            ..CallFunctionOn::default()
        }),
    };
    let evaluated = evaluated.await;
    stop.cancel();
    let result = evaluated.map_err(|error| match error {
        _ if error.says("navigated") || error.says("context was destroyed") => Error::NavigatedDuringScript,
        other => other.into(),
    })?;
    to_json(page, &session, script::returned(result)?).await
}

/// Ends a script that nobody waits for any more. One that only awaits a promise is harmless, and terminating an
/// idle page would hit its next script instead.
fn stop_if_stuck(page: &Page, session: &Session) {
    if page.dialog().is_none() && page.pending_navigation().is_none() {
        let (session, ping) = (session.clone(), session.ping());
        tokio::spawn(async move {
            if tokio::time::timeout(Duration::from_millis(500), ping).await.is_err() {
                session.call(TerminateExecution {}).ignore();
            }
        });
    }
}

/// A value of the page's own world as JSON text, with nodes as `{"uid": …}`; `None` for `undefined`.
pub async fn to_json(page: &Page, session: &Session, value: RemoteObject) -> Result<Option<Untrusted>> {
    Ok(serialize(page, session, value).await?.map(Untrusted::from))
}

async fn serialize(page: &Page, session: &Session, value: RemoteObject) -> Result<Option<String>> {
    let (Some(object_id), "object") = (&value.object_id, value.kind.as_str()) else {
        return Ok(script::primitive_json(&value));
    };
    let serialized = script::call(session, js::serialize().on(object_id)).await?;
    let Some(object_id) = serialized.object_id else { return Ok(serialized.value.as_str().map(str::to_owned)) };
    let parts = session.call(GetProperties { object_id, own_properties: true }).await?;
    let mut parts =
        parts.result.into_iter().filter(|part| part.name.parse::<u32>().is_ok()).filter_map(|part| part.value);
    let text = parts.next().map(|text| text.value).unwrap_or_default();
    let mut pieces = text.as_str().unwrap_or_default().split(r#""\u0000tabscope-node""#);
    let mut json = pieces.next().unwrap_or_default().to_owned();
    for (node, after) in parts.zip(pieces) {
        let described = session.call(DescribeNode::object(node.object_id.unwrap_or_default())).await?;
        let uid = snapshot::uid_for_node(page, session, described.node.backend_node_id).await.ok();
        json += &format!("{}{after}", json!({"uid": uid, "node": node.description}));
    }
    Ok(Some(json))
}
