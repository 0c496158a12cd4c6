//! Showing a person what to do, and waiting until they have done it.

mod common;
mod highlight;
mod mode;
mod record;
mod replay;
mod waits;

use crate::prelude::*;

pub use common::{GUIDE, MAX_LABEL, MAX_TIP};
use highlight::{ABOUT_HIGHLIGHT, highlight, without_element};
pub use mode::{GUIDE_MODE, spelled_for_mode};
pub use waits::DEFAULT_WAIT;

pub static FLAGS: &[&Flag] = &[&GUIDE.switch, &GUIDE_MODE];

pub fn tools() -> Vec<Tool> {
    let own = [
        Tool::on_page(HIGHLIGHT, &GUIDE, ABOUT_HIGHLIGHT, highlight),
        waits::wait_for_action_tool(waits::wait_for_action),
    ];
    own.into_iter()
        .chain(without_element())
        .chain([waits::pick_element_tool(), record::tool()])
        .chain(mode::tools())
        .collect()
}
