//! Our scripts run in an isolated world of each frame, where the page can neither see nor change them.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Frame, Page};
use crate::cdp::Session;
use crate::cdp::runtime::Evaluate;
use crate::logs::{Evaluated, RemoteObject};
use crate::{Error, Result};

pub(super) const WORLD_NAME: &str = "tabscope";

const LIBRARY: &str = concat!(
    include_str!("../../js/watcher.js"),
    include_str!("../../js/dom.js"),
    include_str!("../../js/aim.js"),
    include_str!("../../js/fields.js"),
    include_str!("../../js/scroll.js"),
    include_str!("../../js/changes.js"),
    include_str!("../../js/notices.js"),
    include_str!("../../js/inspect.js"),
    "\n//# sourceURL=tabscope:world.js"
);

impl Frame {
    /// Runs a statement in the frame's isolated world, if that has been made, and does not wait.
    pub(crate) fn tell_world(&self, statement: &str) {
        if let context_id @ Some(_) = self.world {
            self.session.call_typed(Evaluate { context_id, silent: true, ..Evaluate::new(statement) }).ignore();
        }
    }
}

impl Page {
    /// The execution context of the frame's isolated world, with the scripts of `js/` in it.
    pub(crate) async fn world(&self, frame: &Frame) -> Result<i64> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct World {
            execution_context_id: i64,
        }
        let current = self.frame(&frame.id).ok_or(crate::cdp::Error::Detached)?;
        if let Some(world) = current.world {
            return Ok(world);
        }
        let params = json!({"frameId": frame.id, "worldName": WORLD_NAME});
        let world = current.session.call::<World>("Page.createIsolatedWorld", params).await?.execution_context_id;
        // If another call or process has been here first, this fails on its first declaration and changes nothing.
        current.session.send("Runtime.evaluate", json!({"expression": LIBRARY, "contextId": world, "silent": true}));
        if let Some(frame) = self.state.lock().frames.get_mut(&frame.id).filter(|it| it.document == current.document) {
            frame.world = Some(world);
        }
        Ok(world)
    }

    /// Calls `function`, given as source, in the frame's isolated world, and awaits its result.
    pub async fn call_isolated<T: DeserializeOwned>(&self, frame: &Frame, function: &str, args: Value) -> Result<T> {
        let receiver = json!({"executionContextId": self.world(frame).await?});
        by_value(call(&frame.session, receiver, function.into(), args, true).await?)
    }

    /// Calls a function of `js/` in the frame, with a JSON array of arguments.
    pub(crate) async fn call_in<T: DeserializeOwned>(&self, frame: &Frame, function: &str, args: Value) -> Result<T> {
        self.call_isolated(frame, &format!("(...args) => {function}(...args)"), args).await
    }
}

/// `receiver` names the object or context to call on.
pub(crate) async fn call(
    session: &Session,
    mut receiver: Value,
    source: String,
    args: Value,
    by_value: bool,
) -> Result<RemoteObject> {
    receiver["functionDeclaration"] = source.into();
    receiver["arguments"] = args.as_array().into_iter().flatten().map(|value| json!({"value": value})).collect();
    receiver["returnByValue"] = by_value.into();
    receiver["awaitPromise"] = true.into();
    session.call::<Evaluated>("Runtime.callFunctionOn", receiver).await?.into_result()
}

pub(crate) fn by_value<T: DeserializeOwned>(object: RemoteObject) -> Result<T> {
    serde_json::from_value(object.value)
        .map_err(|error| Error::other(format!("The page gave an unexpected answer: {error}.")))
}
