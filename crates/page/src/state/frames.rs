//! The frame tree, and which document each frame shows.

use std::sync::atomic::{AtomicU64, Ordering};

use tabscope_cdp::Session;
use tabscope_model::Untrusted;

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
    pub fn all(&self) -> &[Frame] {
        &self.0
    }

    pub fn get(&self, id: &str) -> Option<&Frame> {
        self.0.iter().find(|frame| frame.id == id)
    }

    /// Does nothing for a frame that is unknown.
    pub fn set_url(&mut self, id: &str, url: &str) {
        if let Some(frame) = self.get_mut(id) {
            frame.url = url.to_owned();
        }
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
            if orphaned {
                gone.push(frame.id.clone());
            }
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
