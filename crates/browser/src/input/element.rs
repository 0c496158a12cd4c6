use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tabscope_model::Untrusted;

use crate::cdp::dom::{DescribeNode, ResolveNode};
use crate::cdp::runtime::{CallArgument, CallFunctionOn, ReleaseObject, RemoteObject};
use crate::page::Frame;
use crate::{Error, Page, Result, Staleness, cdp, script};

/// A handle to a node in our isolated world. Released when dropped.
pub struct Element {
    pub uid: String,
    /// As the snapshot gave them.
    pub role: String,
    name: String,
    pub frame: Frame,
    pub(super) page: Arc<Page>,
    object_id: String,
}

impl Element {
    pub(crate) async fn resolve(
        page: &Arc<Page>,
        frame: &Frame,
        backend_node_id: i64,
        uid: &str,
        role: &str,
        name: &str,
    ) -> Result<Self> {
        let execution_context_id = Some(page.world(frame).await?);
        let resolved =
            frame.session.call(ResolveNode { backend_node_id, execution_context_id, object_group: None }).await;
        let element = Self::found(page, frame, resolved.ok().and_then(|it| it.object.object_id), uid, role, name)?;
        if element.call("isAttached", json!([])).await? { Ok(element) } else { Err(element.stale()) }
    }

    /// For the handle, if any, that a search of the frame gave.
    pub(crate) fn found(
        page: &Arc<Page>,
        frame: &Frame,
        object_id: Option<String>,
        uid: &str,
        role: &str,
        name: &str,
    ) -> Result<Self> {
        let element = Self {
            uid: uid.into(),
            role: role.into(),
            name: name.into(),
            frame: frame.clone(),
            page: page.clone(),
            object_id: object_id.unwrap_or_default(),
        };
        // In another document, the same id may be another node.
        let is_current = page.state.lock().frames.showing(frame.document).is_some();
        if is_current && !element.object_id.is_empty() { Ok(element) } else { Err(element.stale()) }
    }

    pub(super) fn stale(&self) -> Error {
        let is_current = self.page.state.lock().frames.showing(self.frame.document).is_some();
        Error::Stale { uid: self.uid.clone(), why: if is_current { Staleness::Removed } else { Staleness::Navigated } }
    }

    pub(crate) fn refusal(&self, reason: impl Into<Untrusted>) -> Error {
        Error::Interaction { uid: self.uid.clone(), reason: reason.into() }
    }

    pub fn name(&self) -> Untrusted {
        (&self.name).into()
    }

    pub fn page(&self) -> &Arc<Page> {
        &self.page
    }

    /// Commands of the DOM, CSS and Accessibility domains take this.
    pub fn object_id(&self) -> &str {
        &self.object_id
    }

    pub async fn backend_node_id(&self) -> Result<i64> {
        Ok(self.frame.session.call(DescribeNode::object(&self.object_id)).await?.node.backend_node_id)
    }

    /// A handle to the same node in the page's own world, which lives as long as the object `group`.
    pub async fn in_page_world(&self, group: &str) -> Result<String> {
        let backend_node_id = self.backend_node_id().await?;
        let resolve = ResolveNode { backend_node_id, object_group: Some(group.into()), execution_context_id: None };
        self.frame.session.call(resolve).await?.object.object_id.ok_or_else(|| self.stale())
    }

    /// Calls a function of `js/` with the node and then `args`.
    pub(crate) async fn call<T: DeserializeOwned>(&self, function: &str, args: Value) -> Result<T> {
        script::parse(self.invoke(function, script::arguments(args), true).await?)
    }

    /// Calls a function of `js/` with the node and another of the same frame.
    pub(crate) async fn call_with<T: DeserializeOwned>(&self, function: &str, other: &Self) -> Result<T> {
        script::parse(self.invoke(function, vec![CallArgument::object(other.object_id.clone())], true).await?)
    }

    pub(super) async fn next_frame(&self) -> Result<()> {
        self.page.call_in(&self.frame, "nextFrame", json!([])).await
    }

    /// As [`Self::call`], for a function that gives a node or nothing. The result speaks under this one's uid.
    pub(crate) async fn related(&self, function: &str, args: Value) -> Result<Option<Self>> {
        let found = self.invoke(function, script::arguments(args), false).await?.object_id;
        let (uid, role, name) = (self.uid.clone(), self.role.clone(), self.name.clone());
        Ok(found.map(|object_id| Self {
            uid,
            role,
            name,
            frame: self.frame.clone(),
            page: self.page.clone(),
            object_id,
        }))
    }

    async fn invoke(&self, function: &str, arguments: Vec<CallArgument>, by_value: bool) -> Result<RemoteObject> {
        let call = CallFunctionOn {
            function_declaration: format!("function (...args) {{ return {function}(this, ...args) }}"),
            object_id: Some(self.object_id.clone()),
            arguments,
            return_by_value: by_value,
            await_promise: true,
            ..Default::default()
        };
        script::call(&self.frame.session, call).await.map_err(|error| match error {
            Error::Cdp(cdp::Error::Refused { .. } | cdp::Error::Detached) => self.stale(),
            other => other,
        })
    }
}

impl Page {
    /// The node that `source`, a function, gives in the frame. It has no uid.
    pub(crate) async fn element_from(self: &Arc<Self>, frame: &Frame, source: &str) -> Result<Element> {
        let call = CallFunctionOn {
            function_declaration: source.into(),
            execution_context_id: Some(self.world(frame).await?),
            await_promise: true,
            ..Default::default()
        };
        let object_id = script::call(&frame.session, call).await?.object_id.unwrap_or_default();
        Ok(Element {
            uid: String::new(),
            role: String::new(),
            name: String::new(),
            frame: frame.clone(),
            page: self.clone(),
            object_id,
        })
    }
}

impl Drop for Element {
    fn drop(&mut self) {
        self.frame.session.call(ReleaseObject { object_id: std::mem::take(&mut self.object_id) }).ignore();
    }
}
