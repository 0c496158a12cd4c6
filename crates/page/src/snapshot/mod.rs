//! The page as a model reads it: the outline of every frame, with stable uids.

mod candidates;
mod capture;
mod documents;
mod lookup;
mod matching;
mod mirror;
mod naming;
mod selector;
mod survey;
mod uids;
mod views;

pub use candidates::Matches;
pub(crate) use candidates::no_single_match;
pub use capture::{
    Change, Snapshot, changes, changes_in, compare, flatten, look, markdown, outline, take, take_with_changes,
};
pub(crate) use capture::{catch_up, forget, fresh_outline, glance, last_outline};
pub use documents::outline_after;
pub(crate) use documents::read;
pub use lookup::matches;
pub(crate) use lookup::{find, path_to, takes_room};
pub(crate) use matching::check_role;
pub use matching::{plain_uid, role_and_name};
pub use mirror::release_nodes;
pub(crate) use mirror::with_mirror;
pub use naming::Traits;
pub use survey::Depth;
pub use tabscope_outline::{Difference, Key, Line};
pub(crate) use uids::sighting;
pub use uids::{issued, mark_seen, uid_for_node, uid_of};
pub use views::{subtree, with_ancestors};

pub use crate::state::Node;
