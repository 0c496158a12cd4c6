//! What has happened on one page, in order. Entries are only added, and the oldest are dropped.

use std::collections::VecDeque;
use std::path::PathBuf;

use crate::{ActionId, Time, Untrusted};

const MAX_ENTRIES: usize = 1000;

#[derive(Clone, Debug)]
pub struct Entry {
    pub sequence: u64,
    pub time: Time,
    /// How many documents the page had shown before.
    pub document: u64,
    pub cause: Option<ActionId>,
    pub fact: Fact,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    /// `request` is the reqid of the document, if one was fetched.
    Navigated {
        url: Untrusted,
        request: Option<u32>,
    },
    TabOpened {
        target_id: String,
    },
    /// A dialog that was answered on the caller's standing instruction.
    DialogAnswered {
        kind: String,
        message: Untrusted,
        accepted: bool,
    },
    Download {
        id: String,
        download: Download,
    },
    /// With a msgid.
    Logged(u32),
    /// With a reqid. It was answered, it ended or it failed.
    Request(u32),
    /// With the reqid of the socket.
    SocketSent(u32),
    /// Text that was shown for a while, and has gone again.
    TextPassed(Untrusted),
    /// What a document that answers a form says is wrong with it.
    FormProblem(Untrusted),
    /// The page asked for this permission, and does not have it.
    PermissionLacking(String),
    /// A development server has swapped these files in.
    HotUpdate(Untrusted),
    /// A development server cannot build the app. With the message and its place.
    BuildError(Untrusted),
    /// A mock could not answer, for this reason, so its request was aborted.
    MockFailed(String),
    Output(Output),
}

/// What input has made a page do beside its DOM and the network. Values are left out, as they may be secret.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    /// On this canvas.
    Drawing(Untrusted),
    /// The page was drawing on this canvas before the input came, so what that changed is not known.
    Animation(Untrusted),
    Clipboard,
    /// The names that have changed in `localStorage`, `sessionStorage` or the cookies.
    Stored {
        store: Untrusted,
        written: Vec<Untrusted>,
        removed: Vec<Untrusted>,
    },
    /// A write to this object store of IndexedDB.
    Database(Untrusted),
    Media {
        element: Untrusted,
        plays: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Download {
    pub name: Untrusted,
    pub state: DownloadState,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DownloadState {
    Running,
    /// Where the file is, if the browser tells.
    Saved(Option<PathBuf>),
    Failed,
}

/// A reader's place: the sequence number of the last entry that it has seen.
#[derive(Clone, Copy, Default)]
pub struct Cursor(u64);

#[derive(Default)]
pub struct Journal {
    entries: VecDeque<Entry>,
    last_sequence: u64,
}

impl Journal {
    pub fn append(&mut self, time: Time, document: u64, cause: Option<ActionId>, fact: Fact) {
        self.last_sequence += 1;
        self.entries.push_back(Entry { sequence: self.last_sequence, time, document, cause, fact });
        if self.entries.len() > MAX_ENTRIES {
            self.shrink();
        }
    }

    /// Frees a tenth at once. A flood of messages or requests does not push out a navigation or a download.
    fn shrink(&mut self) {
        let is_common = |entry: &Entry| matches!(entry.fact, Fact::Logged(_) | Fact::Request(_) | Fact::SocketSent(_));
        let mut excess = MAX_ENTRIES / 10;
        self.entries.retain(|entry| {
            let goes = excess > 0 && is_common(entry);
            excess -= usize::from(goes);
            !goes
        });
        self.entries.drain(..excess);
    }

    pub fn end(&self) -> Cursor {
        Cursor(self.last_sequence)
    }

    /// The entries after `cursor`.
    pub fn since(
        &self,
        Cursor(sequence): Cursor,
    ) -> impl DoubleEndedIterator<Item = &Entry> + ExactSizeIterator + Clone {
        self.entries.range(self.entries.partition_point(|entry| entry.sequence <= sequence)..)
    }

    /// How many entries after `cursor` have been dropped.
    pub fn dropped_since(&self, cursor: Cursor) -> usize {
        (self.last_sequence - cursor.0) as usize - self.since(cursor).len()
    }
}

/// How far the caller has been told.
#[derive(Default)]
pub(crate) struct Told {
    pub cursor: Cursor,
    /// Reqids, each with whether it had failed by then. A request is news again only if it fails after all.
    pub requests: VecDeque<(u32, bool)>,
}
