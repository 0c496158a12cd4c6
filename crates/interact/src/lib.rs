//! Real, trusted input, aimed where a person could aim it; and writing input down, ours or a person's.

mod aim;
mod choose;
pub mod click;
pub mod drag;
mod entry;
mod error;
pub mod fill;
mod filled;
pub mod focus;
pub mod keyboard;
mod keys;
mod lists;
pub mod locator;
mod offer;
mod pointer;
pub mod recording;
pub mod scroll;
mod sending;
mod slider;
pub mod transcript;
pub mod upload;

pub use error::{Error, Refusal, Result};
pub use filled::{Filled, Remark, Verdict};
pub use focus::Focus;
pub use keys::{Chord, Modifiers};
pub use offer::Offer;
pub use pointer::{Button, Click, Offset, is_tap};
