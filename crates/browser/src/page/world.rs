//! The isolated world in which this crate's own scripts run.

use std::collections::HashSet;

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Frame, Page};
use crate::cdp::runtime::{CallFunctionOn, Evaluate};
use crate::isolated::{Context, World};
use crate::{Result, script};

pub(crate) const WORLD_NAME: &str = "tabscope";

const LIBRARY: &str = tabscope_injected::WORLD;

/// Scripts that few calls need. They join the library of a document when they are first called there.
pub(crate) struct Extension {
    pub name: &'static str,
    /// None may be part of another extension, as it could not be declared twice.
    pub scripts: &'static [&'static str],
}

/// The documents and names of the extensions that have been added.
#[derive(Default)]
struct Extended(Mutex<HashSet<(u64, &'static str)>>);

pub(super) fn new() -> World {
    World::new(WORLD_NAME.into(), LIBRARY)
}

impl Page {
    /// The execution context of the frame's isolated world, with the scripts of `js/` in it.
    pub(crate) async fn world(&self, frame: &Frame) -> Result<i64> {
        Ok(self.enter_world(frame).await?.id)
    }

    pub(crate) async fn enter_world(&self, frame: &Frame) -> Result<Context> {
        self.world.enter(self, &self.frame(&frame.id).ok_or(crate::cdp::Error::Detached)?).await
    }

    pub(crate) fn entered_world(&self, frame: &Frame) -> Option<Context> {
        self.world.entered(frame)
    }

    /// Calls `function`, given as source, in the frame's isolated world, and awaits its result.
    pub async fn call_isolated<T: DeserializeOwned>(&self, frame: &Frame, function: &str, args: Value) -> Result<T> {
        let call = CallFunctionOn {
            function_declaration: function.into(),
            execution_context_id: Some(self.world(frame).await?),
            arguments: script::arguments(args),
            await_promise: true,
            return_by_value: true,
            ..CallFunctionOn::default()
        };
        script::parse(script::call(&frame.session, call).await?)
    }

    /// Calls a function of `js/` in the frame, with a JSON array of arguments.
    pub(crate) async fn call_in<T: DeserializeOwned>(&self, frame: &Frame, function: &str, args: Value) -> Result<T> {
        self.call_isolated(frame, &format!("(...args) => {function}(...args)"), args).await
    }

    pub(crate) async fn extend_world(&self, frame: &Frame, Extension { name, scripts }: &Extension) -> Result<()> {
        let (context_id, frames, extended) = (Some(self.world(frame).await?), self.frames(), self.slot::<Extended>());
        let mut added = extended.0.lock();
        added.retain(|(document, _)| frames.iter().any(|frame| frame.document == *document));
        if added.insert((frame.document, name)) {
            let source = format!("{}\n//# sourceURL=tabscope:{name}.js", scripts.concat());
            // A refusal shows in the call that follows.
            frame.session.call(Evaluate { context_id, silent: true, ..Evaluate::new(source) }).ignore();
        }
        Ok(())
    }

    /// For clean-up: calls a function of `js/` if the frame has the world, and does not wait.
    pub(crate) fn tell(&self, frame: &Frame, function: &str, args: &[Value]) {
        self.world.entered(frame).iter().for_each(|context| drop(context.call(function, args)));
    }
}
