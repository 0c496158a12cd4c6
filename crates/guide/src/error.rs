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

impl<E: Into<tabscope_page::Error>> From<E> for Error {
    fn from(error: E) -> Self {
        Self::Page(error.into())
    }
}
