//! A named world, and calling its functions.

use futures::TryFutureExt;
use tabscope_cdp::Session;
use tabscope_cdp::dom::ResolveNode;
use tabscope_cdp::page::CreateIsolatedWorld;
use tabscope_cdp::runtime::{AddBinding, CallFunctionOn, Evaluate, ReleaseObject, RemoteObject};
use tabscope_chrome::script;
use tabscope_injected as js;

use crate::{Error, Frame, Page, Result};

pub const WORLD_NAME: &str = "tabscope";

/// One named world of a page. It is made in each document when first entered there.
pub struct World {
    name: String,
    library: String,
    /// It shares its scope with the watcher of fields, and keeps its functions in an object.
    is_guest: bool,
}

impl World {
    /// `library` is a script that declares the world's functions.
    pub fn new(name: String, library: String) -> Self {
        Self { name, library, is_guest: false }
    }

    /// One whose scripts can hear input ahead of the page, through `fieldWatcher()`. `library` is the body of a function
    /// that returns an object of functions. They report through a global function of the name.
    pub fn beside_watcher(name: String, library: &str, script_name: &str) -> Self {
        let library = js::named(&format!("globalThis.{name}_functions ??= (() => {{ {library} }})()"), script_name);
        Self { is_guest: true, ..Self::new(name, library) }
    }

    fn context(&self, frame: &Frame, id: i64) -> Context {
        let scope = self.is_guest.then(|| format!("{}_functions", self.name));
        Context { session: frame.session.clone(), id, scope }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The world in the frame's document, if it has been made there.
    pub fn entered(&self, page: &Page, frame: &Frame) -> Option<Context> {
        Some(self.context(frame, *page.state.lock().worlds.get(&(frame.document, self.name.clone()))?))
    }

    pub async fn enter(&self, page: &Page, frame: &Frame) -> Result<Context> {
        if let Some(context) = self.entered(page, frame) {
            return Ok(context);
        }
        let session = frame.session.clone();
        let world_name = if self.is_guest { WORLD_NAME } else { &self.name };
        let create = CreateIsolatedWorld { frame_id: frame.id.clone(), world_name: world_name.into() };
        let id = session.call(create).await?.execution_context_id;
        // A refusal of either command shows in the first call of a function, which follows them at once.
        if self.is_guest {
            session
                .call(AddBinding { name: self.name.clone(), execution_context_name: Some(WORLD_NAME.into()) })
                .ignore();
        }
        // A document that has the library already fails on its first declaration, and nothing changes.
        session.call(Evaluate { context_id: Some(id), silent: true, ..Evaluate::new(&self.library) }).ignore();
        let mut state = page.state.lock();
        state.worlds.insert((frame.document, self.name.clone()), id);
        state.forget_dead_worlds();
        Ok(self.context(frame, id))
    }
}

/// A world in one document.
#[derive(Clone)]
pub struct Context {
    pub session: Session,
    pub id: i64,
    /// The object that holds a guest's functions.
    scope: Option<String>,
}

impl Context {
    /// Calls a function of the library. The command is sent at once, whether or not it is awaited.
    pub fn call(&self, call: js::Call) -> impl Future<Output = Result<RemoteObject>> + use<> {
        self.send(call.name, call.within(self.id))
    }

    pub async fn call_on_node(&self, call: js::Call<js::OnObject>, backend_node_id: i64) -> Result<RemoteObject> {
        let resolve = ResolveNode { backend_node_id, execution_context_id: Some(self.id), object_group: None };
        let object_id = self.session.call(resolve).await?.object.object_id.unwrap_or_default();
        let answer = self.send(call.name, call.on(&object_id));
        self.session.call(ReleaseObject { object_id }).ignore();
        answer.await
    }

    fn send(&self, name: &str, mut command: CallFunctionOn) -> impl Future<Output = Result<RemoteObject>> + use<> {
        if let Some(scope) = &self.scope {
            let function = command.function_declaration;
            command.function_declaration =
                format!("function(...args){{const {{{name}}}={scope};return({function}).apply(this,args)}}");
        }
        script::call(&self.session, command).map_err(Error::from)
    }
}
