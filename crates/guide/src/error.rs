//! What keeps a person from being guided.

use tabscope_model::Untrusted;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    Page(tabscope_page::Error),
    /// With the element's uid.
    Hidden(String),
    NothingToWaitFor,
    BadSelector(String),
    Left,
    Navigated(Untrusted),
}

tabscope_page::wraps_page_error!(Error);
