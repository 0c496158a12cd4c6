//! What keeps a page from being inspected.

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

tabscope_page::wraps_page_error!(Error);
