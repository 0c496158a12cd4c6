//! The options that a field shows.

use serde::Deserialize;
use tabscope_model::Untrusted;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Offer {
    pub(crate) has_popup: bool,
    pub(crate) is_loading: bool,
    /// The first few.
    pub labels: Vec<Untrusted>,
    pub count: usize,
    /// The label that was asked for is that of a link or a command.
    #[serde(skip)]
    pub has_command: bool,
}
