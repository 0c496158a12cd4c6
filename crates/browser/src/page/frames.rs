//! The frame tree, and which document each frame shows.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use tabscope_model::Untrusted;

use super::Page;
use crate::cdp::Session;
use crate::cdp::dom::GetFrameOwner;
use crate::cdp::page::Frame as FrameInfo;
use crate::cdp::page::{FrameTree, GetFrameTree, Navigate};
use crate::{Error, Result};

#[derive(Clone)]
pub struct Frame {
    pub id: String,
    pub parent: Option<String>,
    pub session: Session,
    pub(crate) url: String,
    /// Changes whenever the frame gets another document, and is never used again.
    pub document: u64,
}

impl Frame {
    pub fn url(&self) -> Untrusted {
        (&self.url).into()
    }
}

/// Parents come before their children.
#[derive(Default)]
pub(crate) struct Frames(Vec<Frame>);

fn new_document() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

impl Frames {
    pub fn get(&self, id: &str) -> Option<&Frame> {
        self.0.iter().find(|frame| frame.id == id)
    }

    pub fn get_mut(&mut self, id: &str) -> Option<&mut Frame> {
        self.0.iter_mut().find(|frame| frame.id == id)
    }

    pub fn showing(&self, document: u64) -> Option<&Frame> {
        self.0.iter().find(|frame| frame.document == document)
    }

    pub fn main_document(&self) -> u64 {
        self.0.first().map_or(0, |frame| frame.document)
    }

    pub fn reset(&mut self, main: &str, session: &Session, url: &str) {
        self.0.clear();
        self.add(main, None, session, url);
    }

    /// Leaves a frame that is already known as it is.
    pub fn add(&mut self, id: &str, parent: Option<&str>, session: &Session, url: &str) {
        if self.get(id).is_none() {
            let (id, parent, url) = (id.to_owned(), parent.map(str::to_owned), url.to_owned());
            self.0.push(Frame { id, parent, session: session.clone(), url, document: new_document() });
        }
    }

    /// The frame has a new document, which `session` reaches.
    pub fn moved(&mut self, id: &str, parent: Option<&str>, session: &Session) {
        self.add(id, parent, session, "");
        self.remove_children(id);
        if let Some(frame) = self.get_mut(id) {
            (frame.session, frame.document) = (session.clone(), new_document());
        }
    }

    pub fn remove(&mut self, id: &str) {
        self.remove_children(id);
        self.0.retain(|frame| frame.id != id);
    }

    fn remove_children(&mut self, id: &str) {
        let mut gone = vec![id.to_owned()];
        self.0.retain(|frame| {
            let orphaned = frame.parent.as_ref().is_some_and(|parent| gone.contains(parent));
            gone.extend(orphaned.then(|| frame.id.clone()));
            !orphaned
        });
    }

    /// A frame whose own session ends has gone back to its parent's process, or is about to be removed.
    pub fn lost(&mut self, session: &Session) {
        let root = self.0.iter().find(|frame| frame.session == *session);
        if let Some((id, parent)) =
            root.and_then(|root| Some((root.id.clone(), self.get(root.parent.as_ref()?)?.clone())))
        {
            self.moved(&id, Some(&parent.id), &parent.session);
        }
    }
}

impl Page {
    /// The main frame first; parents before their children.
    pub fn frames(&self) -> Vec<Frame> {
        self.state.lock().frames.0.clone()
    }

    /// The main frame, and the child frames that the guards let us read.
    pub(crate) fn readable_frames(&self) -> Vec<Frame> {
        let mut frames = self.frames();
        frames.retain(|frame| frame.parent.is_none() || self.browser.settings.policy.check_shown(&frame.url).is_ok());
        frames
    }

    pub fn frame(&self, id: &str) -> Option<Frame> {
        self.state.lock().frames.get(id).cloned()
    }

    pub fn main_frame(&self) -> Result<Frame> {
        self.frame(&self.target_id).ok_or(Error::Closed)
    }

    pub(crate) fn has_frame(&self, id: &str) -> bool {
        self.target_id == id || self.state.lock().frames.get(id).is_some()
    }

    /// The backend node of the `<iframe>` that holds `frame`, and the frame that it is in.
    pub async fn frame_owner(&self, frame: &Frame) -> Result<(Frame, i64)> {
        let parent = frame.parent.as_deref().and_then(|id| self.frame(id)).ok_or(crate::cdp::Error::Detached)?;
        let owner = parent.session.call(GetFrameOwner { frame_id: frame.id.clone() }).await?;
        Ok((parent, owner.backend_node_id))
    }

    /// A document that was loaded before we came, or prefetched, made no request that could be refused.
    pub(super) fn blank_if_ruled_out(self: &Arc<Self>, session: &Session, frame: &FrameInfo) {
        if frame.url.starts_with("http") && self.browser.settings.policy.check_shown(&frame.url).is_err() {
            let blanked = session.call(Navigate { url: "about:blank".into(), frame_id: Some(frame.id.clone()) });
            let (page, id, url) = (self.clone(), frame.id.clone(), frame.url.clone());
            tokio::spawn(async move {
                let Err(error) = blanked.await else { return };
                page.check_refusal(error, |state| state.frames.get(&id).is_none_or(|it| !it.url.starts_with(&url)))
                    .await;
            });
        }
    }

    /// Adds the frames that no event will announce: those from before we attached, or from the back/forward cache.
    pub(super) fn learn_frames(self: &Arc<Self>, session: &Session) {
        let (page, session) = (self.clone(), session.clone());
        let answer = session.call(GetFrameTree {});
        tokio::spawn(async move {
            let mut queue = match answer.await {
                Ok(answer) => vec![answer.frame_tree],
                Err(error) => return page.check_refusal(error, |state| !state.sessions.has(&session)).await,
            };
            page.update(|state| {
                while let Some(FrameTree { frame, child_frames }) = queue.pop() {
                    page.blank_if_ruled_out(&session, &frame);
                    state.frames.add(&frame.id, frame.parent_id.as_deref(), &session, &frame.url);
                    // A tab without an opener may commit before it takes any command, and so without an event.
                    if let Some(known) = state.frames.get_mut(&frame.id).filter(|known| known.url.is_empty()) {
                        known.url = frame.url;
                    }
                    queue.extend(child_frames);
                }
            });
        });
    }
}
