//! A copy of a document that is kept up to date by its changes, and the ways to read it: as an outline of lines with
//! roles, names and states, as text, and as Markdown. Nothing here talks to a browser.

mod diff;
mod document;
mod element;
mod line;
mod markdown;
mod mirror;
mod names;
mod probe;
mod reuse;
mod roles;
mod shape;
mod sight;
mod states;
mod text;
mod tidy;
mod unnamed;

pub use diff::{Difference, differences};
pub use document::Document;
pub use element::{Frames, NodeId};
pub use line::{Key, Line, label};
pub use mirror::{Mirror, Update};
pub use probe::ElementState;
pub use reuse::Sighting;
pub use roles::may_be_role;
pub use text::{Presence, TextSearch};
