//! From an element to its component, and from an action to its chain of causes. The app installs nothing.

mod chain;
mod components;
mod coverage;
mod element;
mod explanation;
mod notes;
mod observer;
mod pauses;
mod remote;
mod render_counter;
mod resolver;
mod value;

pub use chain::Link;
pub use coverage::{CalledFunction, Coverage};
pub use element::{Component, Handler, Inspection, inspect, nearest_component};
pub use explanation::{Event, EventKind, Explanation, Render, Thrown, Unrendered};
pub use observer::{Observer, Unbound, UnboundLine};
pub use render_counter::{CountedComponent, RenderCounter};
pub use tabscope_model::Reason;
pub use value::{Change, Value};
