//! An action on a page: what it sends, and the wait for what it has started.

mod activity;
mod intent;
mod outputs;
mod perform;
mod reactions;
mod running;
mod settle;
mod trials;

pub use activity::{
    begin_measuring, is_measured, next_paint, note_delivery, note_input, note_request_for_tab, note_setting, watch,
    watched_frames,
};
pub use intent::{Intent, Observed, Wait};
pub use perform::{answer_dialog, perform};
pub use reactions::{await_reactions, has_fetched, is_settling, outlast_actions};
pub(crate) use running::begin;
pub(crate) use settle::settle;
pub use trials::outlast_excused;
