//! The guide's scripts run in an isolated world that only this process knows, where the page cannot reach them.

use std::collections::HashMap;
use std::time::{SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tabscope_browser::Page;
use tabscope_browser::cdp::{Event, Pending, Session};
use tabscope_browser::logs::{Evaluated, RemoteObject};
use tabscope_browser::page::Frame;

use crate::Result;

const LIBRARY: &str = concat!(
    include_str!("../js/dom.js"),
    include_str!("../js/subject.js"),
    include_str!("../js/usage.js"),
    include_str!("../js/placement.js"),
    include_str!("../js/layer.js"),
    include_str!("../js/overlay.js"),
    include_str!("../js/picker.js"),
    include_str!("../js/part.js"),
    "\n//# sourceURL=tabscope:guide.js"
);

/// Chrome announces a new world to every client of a page, and a page cannot make one. So a world with this name,
/// followed by a time, tells all processes to end what they began before then.
const CANCEL: &str = "tabscope-guide-cancel-";

/// Microseconds on a clock that processes share.
pub(crate) fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_micros() as u64)
}

pub(crate) fn announce_cancel(page: &Page, at: u64) -> Result<Pending<serde::de::IgnoredAny>> {
    let params = json!({"frameId": page.target_id(), "worldName": format!("{CANCEL}{at}")});
    Ok(page.session()?.run("Page.createIsolatedWorld", params))
}

/// The time of the cancellation that a `Runtime.executionContextCreated` event announces.
pub(crate) fn announced_cancel(event: Event) -> Option<u64> {
    event.parse::<Value>()?["context"]["name"].as_str()?.strip_prefix(CANCEL)?.parse().ok()
}

pub(crate) struct World {
    /// Also the name of the binding through which its scripts report.
    pub name: String,
    /// By document.
    contexts: Mutex<HashMap<u64, i64>>,
}

impl Default for World {
    fn default() -> Self {
        Self { name: format!("tabscope_guide_{}_{}", std::process::id(), now()), contexts: Mutex::default() }
    }
}

impl World {
    pub async fn enter(&self, page: &Page, frame: &Frame) -> Result<Context> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            execution_context_id: i64,
        }
        let session = frame.session.clone();
        if let Some(&id) = self.contexts.lock().get(&frame.document) {
            return Ok(Context { session, id });
        }
        let params = json!({"frameId": frame.id, "worldName": self.name});
        let id = session.call::<Created>("Page.createIsolatedWorld", params).await?.execution_context_id;
        session.send("Runtime.addBinding", json!({"name": self.name, "executionContextName": self.name}));
        // A document from the back/forward cache has the scripts already, and refuses them without harm.
        session.send("Runtime.evaluate", json!({"expression": LIBRARY, "contextId": id, "silent": true}));
        let (frames, mut contexts) = (page.frames(), self.contexts.lock());
        contexts.insert(frame.document, id);
        contexts.retain(|document, _| frames.iter().any(|frame| frame.document == *document));
        Ok(Context { session, id })
    }
}

/// The world in one document.
#[derive(Clone)]
pub(crate) struct Context {
    pub session: Session,
    id: i64,
}

impl Context {
    /// Calls a function of `js/`. The command is sent at once, whether or not it is awaited.
    pub fn call(&self, function: &str, args: &[Value]) -> impl Future<Output = Result<RemoteObject>> + use<> {
        self.invoke(function, args.iter().map(|value| json!({"value": value})).collect())
    }

    /// As [`Self::call`], with a node as the last argument.
    pub async fn call_with_node(&self, function: &str, args: &[Value], backend_node_id: i64) -> Result<RemoteObject> {
        let params = json!({"backendNodeId": backend_node_id, "executionContextId": self.id});
        let resolved: Value = self.session.call("DOM.resolveNode", params).await?;
        let handle = json!({"objectId": resolved["object"]["objectId"]});
        let arguments = args.iter().map(|value| json!({"value": value})).chain([handle.clone()]).collect();
        let answer = self.invoke(function, arguments);
        self.session.send("Runtime.releaseObject", handle);
        answer.await
    }

    fn invoke(&self, function: &str, arguments: Value) -> impl Future<Output = Result<RemoteObject>> + use<> {
        let source = format!("(...args) => {function}(...args)");
        let params = json!({"executionContextId": self.id, "functionDeclaration": source, "arguments": arguments});
        let answer = self.session.call::<Evaluated>("Runtime.callFunctionOn", params);
        async move { Ok(answer.await?.into_result()?) }
    }
}
