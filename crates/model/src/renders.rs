//! Why a component rendered, as the page scripts report it to an explanation and to a trace.

use serde::Deserialize;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Reason {
    State,
    Store,
    Context,
    Props,
    Parent,
    Mounted,
    /// In place of another of its kind.
    Remounted,
    #[default]
    #[serde(other)]
    Unknown,
}
