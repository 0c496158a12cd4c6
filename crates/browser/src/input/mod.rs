//! Real, trusted input, aimed where a person could aim it.

mod aim;
mod choose;
mod click;
mod drag;
mod element;
mod fill;
mod filled;
mod geometry;
mod keyboard;
mod keys;
mod lists;
mod pointer;
mod scroll;
mod secret;
mod sending;
mod step;
mod upload;

pub use drag::{DragRefusal, DragResult, Dragged, Route};
pub use element::Element;
pub use filled::{Filled, Verdict};
pub use keyboard::{Focus, Keyboard};
pub use keys::{Chord, Modifiers};
pub use pointer::{Button, Click, Offset};
pub use scroll::{ScrollPosition, Search};
pub use upload::Uploaded;
