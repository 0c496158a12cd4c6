//! Has a page's own code record itself: rewrites its scripts as they arrive, and collects what they note.

mod answers;
mod bodies;
mod cache;
mod digests;
mod documents;
mod elements;
mod events;
mod recorders;
mod responses;
mod scripts;
mod servers;
mod state;
mod switch;
mod updates;

pub use answers::{Found, find_in_answers};
pub use bodies::response_as_served;
pub use elements::{Drawn, Writes, drawn_at, writes_of};
pub use events::{note_secret_input, on_event};
pub use recorders::collect;
pub use servers::{collect_from_servers, unrecorded_requests};
pub use state::{Obstacle, Untouched, actions_since, is_on, is_recorded, read, take_untouched, untouched};
pub use switch::set;
