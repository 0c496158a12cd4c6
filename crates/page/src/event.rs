//! What a page tells the features that follow it from its start.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use tabscope_cdp::{Event, Session};
use tabscope_model::{ActionKind, Request, Untrusted};

use crate::Result;

/// Each comes in wire order, after the page's own state has taken it in.
#[derive(Clone, Copy)]
pub enum PageEvent<'a> {
    /// From the page, its frames or its dedicated workers.
    Protocol(&'a Session, Event<'a>),
    /// Another page has opened this one, which has no session yet.
    OpenedBy {
        target_id: &'a str,
        /// If not, its first document may be there before its session.
        can_access_opener: bool,
    },
    /// The session is still paused, so what is sent to it now is in force for its first script and request.
    Attached(&'a Session, SessionKind),
    Detached(&'a Session),
    /// A caller is about to navigate the page.
    WillNavigate(&'a Waits),
    /// The main frame has a new document.
    Committed(&'a tabscope_cdp::page::Frame),
    RequestBegan(&'a Request),
    RequestFinished(&'a Arc<Request>),
    /// An action may begin within another, and then ends first.
    ActionBegan {
        kind: ActionKind,
        label: &'a Untrusted,
    },
    ActionEnded,
    /// What a caller wrote, `wanted`, has led to the element `uid`.
    ElementFound {
        wanted: &'a str,
        uid: &'a str,
        waits: &'a Waits,
    },
    /// Text that may hold a secret. It is told before any reply can show it.
    Text(&'a Untrusted),
}

#[derive(Clone, Copy, PartialEq)]
pub enum SessionKind {
    /// That of a tab, or of a shared or service worker.
    Main,
    /// That of a frame in another process.
    Frame,
    DedicatedWorker,
}

/// Work of listeners that must end before the page goes on.
#[derive(Default)]
pub struct Waits(Mutex<Vec<BoxFuture<'static, Result<()>>>>);

impl Waits {
    pub fn add(&self, work: impl Future<Output = Result<()>> + Send + 'static) {
        self.0.lock().push(work.boxed());
    }

    pub(crate) async fn finish(self) -> Result<()> {
        for work in self.0.into_inner() {
            work.await?;
        }
        Ok(())
    }
}
