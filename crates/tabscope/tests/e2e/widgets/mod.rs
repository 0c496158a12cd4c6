//! Each kind of widget is worked in one call, and what happened is told truly.

mod dates;
mod drags;
mod editors;
mod emulation;
mod lists;
mod options;
mod own_part;
mod pointer;
mod ranges;
mod texts;
mod uploads;
mod wheel;

use serde_json::json;

use crate::core::Tab;
use crate::support::*;

#[track_caller]
fn refused_fill(tab: &Tab, uid: &str, value: &str) -> String {
    tab.err("fill", json!({"uid": uid, "value": value}))
}
