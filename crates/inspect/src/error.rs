//! What keeps a page from being inspected.

use tabscope_page::Cause;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    Page(tabscope_page::Error),
    /// The element has no layout to check.
    NotRendered {
        uid: String,
    },
    AreaTooLarge {
        format: String,
    },
    /// Only an http or https page has cookies.
    NoSite,
    CookieRefused,
}

impl<E: Into<tabscope_page::Error>> From<E> for Error {
    fn from(error: E) -> Self {
        Self::Page(error.into())
    }
}

impl Cause for Error {
    fn of_page(&self) -> Option<&tabscope_page::Error> {
        if let Self::Page(error) = self { Some(error) } else { None }
    }
}
