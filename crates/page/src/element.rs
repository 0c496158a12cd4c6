//! A live element, and finding it by what a caller wrote.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use tabscope_cdp as cdp;
use tabscope_cdp::dom::{DescribeNode, ResolveNode};
use tabscope_cdp::runtime::{CallFunctionOn, ReleaseObject, RemoteObject};
use tabscope_chrome::script;
use tabscope_injected as js;
use tabscope_model::Untrusted;

use crate::{Error, Frame, Page, PageEvent, Result, Staleness, Waits, frames, snapshot, world};

/// A handle to a node in our isolated world. Released when dropped.
pub struct Element {
    pub uid: String,
    /// As the snapshot gave them.
    pub role: String,
    name: String,
    pub frame: Frame,
    pub page: Arc<Page>,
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
        let execution_context_id = Some(world::context_id(page, frame).await?);
        let resolved =
            frame.session.call(ResolveNode { backend_node_id, execution_context_id, object_group: None }).await;
        let element = Self::found(page, frame, resolved.ok().and_then(|it| it.object.object_id), uid, role, name)?;
        if element.call(js::is_attached()).await? { Ok(element) } else { Err(element.stale()) }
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
        if frames::is_current(page, frame.document) && !element.object_id.is_empty() {
            Ok(element)
        } else {
            Err(element.stale())
        }
    }

    pub fn stale(&self) -> Error {
        let is_current = frames::is_current(&self.page, self.frame.document);
        Error::Stale { uid: self.uid.clone(), why: if is_current { Staleness::Removed } else { Staleness::Navigated } }
    }

    pub fn name(&self) -> Untrusted {
        (&self.name).into()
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

    /// For a call on another element of the same frame.
    pub fn handle(&self) -> js::Handle<'_> {
        js::Handle(&self.object_id)
    }

    /// Makes the call in the node's frame. A function whose first parameter is a node gets this one.
    pub async fn call<T: DeserializeOwned>(&self, call: js::Call<impl Sized>) -> Result<T> {
        Ok(script::parse(self.invoke(call, true).await?)?)
    }

    pub async fn next_frame(&self) -> Result<()> {
        world::call(&self.page, &self.frame, js::next_frame()).await
    }

    /// As [`Self::call`], for a function that gives a node or nothing. The result speaks under this one's uid.
    pub async fn related(&self, call: js::Call<impl Sized>) -> Result<Option<Self>> {
        let found = self.invoke(call, false).await?.object_id;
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

    async fn invoke(&self, call: js::Call<impl Sized>, return_by_value: bool) -> Result<RemoteObject> {
        world::extend(&self.page, &self.frame, call.extension).await?;
        let call = CallFunctionOn { return_by_value, await_promise: true, ..call.on(&self.object_id) };
        script::call(&self.frame.session, call).await.map_err(|error| match error {
            tabscope_chrome::Error::Cdp(cdp::Error::Refused { .. } | cdp::Error::Detached) => self.stale(),
            other => other.into(),
        })
    }
}

impl Drop for Element {
    fn drop(&mut self) {
        self.frame.session.call(ReleaseObject { object_id: std::mem::take(&mut self.object_id) }).ignore();
    }
}

/// The live element for a uid, a role and name, or a selector. Refuses a uid once if its node has been given to
/// something other than what the caller saw.
pub async fn to_act_on(page: &Arc<Page>, wanted: &str) -> Result<Element> {
    if let Some(uid) = snapshot::plain_uid(wanted)
        && let (seen, _) = snapshot::sighting(page, uid)?
        && seen.can_go_stale()
        && let Some((was, now)) = seen.reuse_in(&*snapshot::glance(page).await?)
    {
        if let Some(seen) = page.state.lock().uids.get_mut(uid) {
            seen.accept_any();
        }
        return Err(Error::Stale { uid: uid.into(), why: Staleness::Relabelled { was, now } });
    }
    to_read(page, wanted).await
}

/// The live element, whatever its label has become: for reading, which cannot hit the wrong thing.
pub async fn to_read(page: &Arc<Page>, wanted: &str) -> Result<Element> {
    let element = match snapshot::plain_uid(wanted) {
        Some(uid) => by_uid(page, uid).await?,
        None => by_uid(page, &snapshot::find(page, wanted.trim()).await?).await?,
    };
    let waits = Waits::default();
    page.emit(PageEvent::ElementFound { wanted, uid: &element.uid, waits: &waits });
    waits.finish().await?;
    Ok(element)
}

/// As [`to_read`], but no listener is told.
pub async fn by_uid(page: &Arc<Page>, uid: &str) -> Result<Element> {
    let (seen, frame) = snapshot::sighting(page, uid)?;
    let found = world::enter(page, &frame).await?.call(js::node_at(&snapshot::path_to(page, &seen, &frame))).await;
    Element::found(page, &frame, found.ok().and_then(|it| it.object_id), uid, seen.role, seen.name())
}

pub async fn document_of(page: &Arc<Page>, frame: &Frame) -> Result<Element> {
    from_call(page, frame, js::document_node()).await
}

pub async fn main_document(page: &Arc<Page>) -> Result<Element> {
    document_of(page, &page.main_frame()?).await
}

/// The node that a call gives in the frame. It has no uid.
pub async fn from_call(page: &Arc<Page>, frame: &Frame, call: js::Call) -> Result<Element> {
    let call = world::command_for(page, frame, call).await?;
    let object_id = script::call(&frame.session, call).await?.object_id.unwrap_or_default();
    Ok(Element {
        uid: String::new(),
        role: String::new(),
        name: String::new(),
        frame: frame.clone(),
        page: page.clone(),
        object_id,
    })
}
