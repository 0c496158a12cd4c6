//! From an element to its component, and from an action to its chain of causes. The app installs nothing.

mod account;
mod chain;
mod coverage;
mod element;
mod notes;
mod observer;
mod pauses;
mod remote;
mod render_counter;
mod value;

pub use account::{Account, Event, Happening, Render, Thrown, Unrendered};
pub use chain::Link;
pub use coverage::{Coverage, Ran};
pub use element::{Component, Handler, Inspection, inspect, nearest_component};
pub use observer::{Observer, Unplaced};
pub use render_counter::RenderCounter;
pub use tabscope_model::Reason;
pub use value::{Change, Value};
