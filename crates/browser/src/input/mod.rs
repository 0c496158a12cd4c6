//! Real, trusted input, aimed where a person could aim it.

mod aim;
mod element;
mod fill;
mod geometry;
mod keyboard;
mod keys;
mod mouse;
mod scroll;
mod upload;

pub use element::Element;
pub use fill::{Filled, Verdict};
pub use keyboard::{Focus, Keyboard};
pub use keys::Chord;
pub use scroll::ScrollPosition;
