//! From an element to its component, and from an action to its chain of causes. The app installs nothing.

mod chain;
mod components;
mod element;
mod explanation;
mod lines;
mod notes;
mod observer;
mod operand;
mod pauses;
mod peek;
mod ran;
mod ranking;
mod remote;
mod render_counter;
mod resolver;
mod runs;
mod sampler;
mod value;

pub use chain::Link;
pub use element::{Component, Handler, Inspection, inspect, nearest_component};
pub use explanation::{Event, EventKind, Explanation, Ran, RanFunction, Render, Run, Standing, Thrown, Unrendered};
pub use lines::{Unbound, UnboundLine};
pub use observer::Observer;
pub use render_counter::{CountedComponent, RenderCounter};
pub use tabscope_model::Reason;
pub use value::{Change, Value};
