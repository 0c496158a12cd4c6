//! What is known of a page, as plain values. Knows nothing of I/O or Chrome.

mod action;
mod causes;
mod console;
mod effects;
mod frameworks;
mod habits;
mod journal;
mod network;
mod phrase;
mod record;
mod renders;
mod serialize;
mod settling;
mod stack;
mod store;
mod trials;
mod untrusted;

pub use action::{Action, ActionId, ActionKind, Interrupter, Interruption, Outcome};
pub use causes::{Task, TimerChange, TimerId};
pub use console::{Affected, Argument, ConsoleLog, Issue, Message};
pub use effects::{Earlier, Effects};
pub use frameworks::{Blame, Digest};
pub use habits::{Animation, Origin};
pub use journal::{Cursor, Download, DownloadState, Entry, Fact, Journal, Output};
pub use network::{
    BlockedCookie, Direction, Failure, GraphQl, Headers, Initiator, NetworkLog, Request, RequestChange, Response,
    ServerMetric, StreamMessage, Timing, WireHeaders,
};
#[doc(hidden)]
pub use phrase::PhraseBuilder;
pub use record::{Event, Record};
pub use renders::Reason;
pub use serialize::{collect_texts, placeholder_index};
pub use settling::{Progress, UnderWay};
pub use stack::{CallFrame, is_our_script};
pub use store::Kept;
pub use untrusted::{Clip, MASK, Node, Reveal, Role, Style, Untrusted};

/// How long after a page's record began. The caller reads the clock, so a test can give any time.
pub type Time = std::time::Duration;

/// Names the connection to one frame or worker of a page.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SessionId(pub std::sync::Arc<str>);

/// At most `limit` bytes of `text`, cut between characters, with a count of what is left out.
///
/// This bounds what is stored, and what a caller's own text takes in a message. A page's text is shortened for a reply
/// by [`Untrusted::clip`], which masks it first.
pub fn clip(text: &str, limit: usize) -> String {
    let (kept, rest) = text.split_at(text.floor_char_boundary(limit));
    if rest.is_empty() { kept.to_owned() } else { kept.to_owned() + &truncation_mark(rest.len()) }
}

pub fn truncation_mark(left_out: usize) -> String {
    format!("... <truncated, {left_out} more bytes>")
}
