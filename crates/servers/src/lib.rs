//! Follows a page's requests into the servers that `tabscope run` has started: keeps what their runners tell, and
//! matches it to the requests. Knows nothing of reply text.

mod changes;
mod follower;
mod links;
mod logpoints;
mod matching;
mod news;
mod notes;
mod output;
mod record;
mod recorded;
mod rewritten;
mod secrets;
#[cfg(test)]
mod tests;
mod work;

pub use changes::{Change, ChangeKind};
pub use follower::{connect, could_follow, on_event, work_of};
pub use logpoints::{ServerBinding, set_logpoints};
pub use news::{ServerNews, take_news};
pub use notes::{Note, NoteKind};
pub use output::{OutputLine, ServerOutput, output_of};
pub use recorded::{FollowedRequest, RecordedPart, followed_requests};
pub use tabscope_channel::{Level, RewrittenScript};
pub use work::{QueryGroup, SentRequest, Work};
