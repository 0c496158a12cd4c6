//! Runs a caller's script in the page's own world.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tabscope_model::Untrusted;

use super::{OnDrop, Page};
use crate::cdp::Session;
use crate::input::Element;
use crate::logs::{Evaluated, RemoteObject};
use crate::{Error, Result};

pub enum Script<'a> {
    /// The source of a function, and the elements to call it with. Any other expression gives its value.
    Function(&'a str, &'a [Element]),
    /// Statements, which give the value of the last one.
    Classic(&'a str),
}

impl Page {
    /// Fails under `--javascriptEvaluation=false`. Every path that runs a caller's code asks here.
    pub fn require_scripts_allowed(&self, what: &str) -> Result<()> {
        if self.browser.settings.policy.no_scripts {
            return Err(Error::Forbidden { url: what.into(), flag: "--javascriptEvaluation=false" });
        }
        Ok(())
    }

    /// The result as JSON text, with nodes as `{"uid": …}`, or `None` for `undefined`.
    pub async fn evaluate(self: &Arc<Self>, script: Script<'_>) -> Result<Option<Untrusted>> {
        static LAST_GROUP: AtomicU64 = AtomicU64::new(0);
        self.require_scripts_allowed("Running a script")?;
        let elements = if let Script::Function(_, elements) = script { elements } else { &[] };
        if elements.iter().any(|element| element.frame.id != elements[0].frame.id) {
            return Err(Error::Other("The elements in args are in different frames. Pass those of one frame.".into()));
        }
        let session = elements.first().map_or_else(|| self.session(), |element| Ok(element.frame.session.clone()))?;
        let group = format!("tabscope-{}", LAST_GROUP.fetch_add(1, Ordering::Relaxed));
        let _release = OnDrop(|| session.send("Runtime.releaseObjectGroup", json!({"objectGroup": group})));

        let mut params = json!({"objectGroup": group, "awaitPromise": true, "userGesture": true});
        let mut method = "Runtime.evaluate";
        match script {
            Script::Classic(source) => params["expression"] = source.into(),
            Script::Function(source, _) => {
                let source = source.trim_end().trim_end_matches(';');
                let caller = format!(
                    "function () {{ return ((f, a) => typeof f == 'function' ? f(...a) : f)(({source}\n), arguments) }}"
                );
                let mut handles = Vec::new();
                for element in elements {
                    handles.push(json!({"objectId": element.in_page_world(&group).await?}));
                }
                if let Some(first) = handles.first() {
                    method = "Runtime.callFunctionOn";
                    params["objectId"] = first["objectId"].clone();
                    params["functionDeclaration"] = caller.into();
                    params["arguments"] = handles.into();
                } else {
                    params["expression"] = format!("({caller})()").into();
                }
            }
        }
        self.note_input();
        let stop = OnDrop(|| self.stop_if_stuck(&session));
        let evaluated = session.call::<Evaluated>(method, params).await;
        stop.cancel();
        let result = evaluated.map_err(|error| match error {
            _ if error.says("navigated") || error.says("context was destroyed") => {
                Error::Other("The page navigated before the script had a result.".into())
            }
            other => other.into(),
        })?;
        self.to_json(&session, result.into_result()?).await
    }

    /// Ends a script that nobody waits for any more. One that only awaits a promise is harmless, and terminating an
    /// idle page would hit its next script instead.
    fn stop_if_stuck(&self, session: &Session) {
        if self.dialog().is_none() && self.pending_navigation().is_none() {
            let (session, ping) = (session.clone(), session.ping());
            tokio::spawn(async move {
                if tokio::time::timeout(Duration::from_millis(500), ping).await.is_err() {
                    session.send("Runtime.terminateExecution", json!({}));
                }
            });
        }
    }

    /// A value of the page's own world as JSON text, with nodes as `{"uid": …}`; `None` for `undefined`.
    pub async fn to_json(&self, session: &Session, value: RemoteObject) -> Result<Option<Untrusted>> {
        Ok(self.serialize(session, value).await?.map(Untrusted::from))
    }

    async fn serialize(&self, session: &Session, value: RemoteObject) -> Result<Option<String>> {
        #[derive(Deserialize)]
        struct Properties {
            result: Vec<Property>,
        }
        #[derive(Deserialize)]
        struct Property {
            name: String,
            value: Option<RemoteObject>,
        }
        let Some(object) = value.object_id.as_ref().filter(|_| value.kind == "object") else {
            return Ok(value.primitive_json());
        };
        let params = json!({"objectId": object, "functionDeclaration": include_str!("../../js/serialize.js")});
        let serialized = session.call::<Evaluated>("Runtime.callFunctionOn", params).await?.into_result()?;
        let Some(list) = serialized.object_id else { return Ok(serialized.value.as_str().map(str::to_owned)) };
        let parts: Properties =
            session.call("Runtime.getProperties", json!({"objectId": list, "ownProperties": true})).await?;
        let mut parts =
            parts.result.into_iter().filter(|part| part.name.parse::<u32>().is_ok()).filter_map(|part| part.value);
        let text = parts.next().map(|text| text.value).unwrap_or_default();
        let mut pieces = text.as_str().unwrap_or_default().split(r#""\u0000tabscope-node""#);
        let mut json = pieces.next().unwrap_or_default().to_owned();
        for (node, after) in parts.zip(pieces) {
            let described: Value = session.call("DOM.describeNode", json!({"objectId": node.object_id})).await?;
            let uid =
                self.uid_for_node(session, described["node"]["backendNodeId"].as_i64().unwrap_or_default()).await.ok();
            json += &format!("{}{after}", json!({"uid": uid, "node": node.description}));
        }
        Ok(Some(json))
    }
}
