//! Isolated worlds, where a page can neither see nor change our scripts.

use std::borrow::Cow;
use std::collections::HashMap;

use parking_lot::Mutex;
use serde_json::Value;

use crate::cdp::Session;
use crate::cdp::dom::ResolveNode;
use crate::cdp::page::CreateIsolatedWorld;
use crate::cdp::runtime::{AddBinding, CallArgument, CallFunctionOn, Evaluate, ReleaseObject, RemoteObject};
use crate::page::Frame;
use crate::{Page, Result, script};

/// The functions of `js/dom.js`, for the library of a [`World`] to build on.
pub const DOM_HELPERS: &str = include_str!("../js/dom.js");

/// One named world of a page. It is made in each document when first entered there.
pub struct World {
    name: String,
    library: Cow<'static, str>,
    has_binding: bool,
    /// The execution context in each document.
    contexts: Mutex<HashMap<u64, i64>>,
}

impl World {
    /// `library` is a script that declares the world's functions.
    pub fn new(name: String, library: impl Into<Cow<'static, str>>) -> Self {
        Self { name, library: library.into(), has_binding: false, contexts: Mutex::default() }
    }

    /// Gives the world's scripts a global function of the world's name, through which they report.
    pub fn with_binding(self) -> Self {
        Self { has_binding: true, ..self }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The world in the frame's document, if it has been made there.
    pub fn entered(&self, frame: &Frame) -> Option<Context> {
        Some(Context { session: frame.session.clone(), id: *self.contexts.lock().get(&frame.document)? })
    }

    pub async fn enter(&self, page: &Page, frame: &Frame) -> Result<Context> {
        if let Some(context) = self.entered(frame) {
            return Ok(context);
        }
        let session = frame.session.clone();
        let create = CreateIsolatedWorld { frame_id: frame.id.clone(), world_name: self.name.clone() };
        let id = session.call(create).await?.execution_context_id;
        // A refusal of either command shows in the first call of a function, which follows them at once.
        if self.has_binding {
            session
                .call(AddBinding { name: self.name.clone(), execution_context_name: Some(self.name.clone()) })
                .ignore();
        }
        // A document that has the library already fails on its first declaration, and nothing changes.
        session.call(Evaluate { context_id: Some(id), silent: true, ..Evaluate::new(&*self.library) }).ignore();
        let (frames, mut contexts) = (page.frames(), self.contexts.lock());
        contexts.insert(frame.document, id);
        contexts.retain(|document, _| frames.iter().any(|frame| frame.document == *document));
        Ok(Context { session, id })
    }
}

/// A world in one document.
#[derive(Clone)]
pub struct Context {
    pub session: Session,
    pub id: i64,
}

impl Context {
    /// Calls a function of the library. The command is sent at once, whether or not it is awaited.
    pub fn call(&self, function: &str, args: &[Value]) -> impl Future<Output = Result<RemoteObject>> + use<> {
        self.invoke(function, script::arguments(args.into()))
    }

    /// As [`Self::call`], with a node as the last argument.
    pub async fn call_with_node(&self, function: &str, args: &[Value], backend_node_id: i64) -> Result<RemoteObject> {
        let resolve = ResolveNode { backend_node_id, execution_context_id: Some(self.id), object_group: None };
        let object_id = self.session.call(resolve).await?.object.object_id.unwrap_or_default();
        let mut arguments = script::arguments(args.into());
        arguments.push(CallArgument::object(object_id.clone()));
        let answer = self.invoke(function, arguments);
        self.session.call(ReleaseObject { object_id }).ignore();
        answer.await
    }

    fn invoke(
        &self,
        function: &str,
        arguments: Vec<CallArgument>,
    ) -> impl Future<Output = Result<RemoteObject>> + use<> {
        let function_declaration = format!("(...args) => {function}(...args)");
        let call = CallFunctionOn {
            function_declaration,
            execution_context_id: Some(self.id),
            arguments,
            ..Default::default()
        };
        script::call(&self.session, call)
    }
}
