//! Follows the targets of a browser, and takes the events of their sessions into the state of its pages.

mod downloads;
mod events;
mod guards;
mod lifetime;
mod listing;
mod router;
mod sessions;

pub use lifetime::{close, start};
pub use listing::{Adoption, SCRATCH_URL, adopt, is_listed, is_open, refresh, set_scratch};
