//! What keeps a client from getting a page, or its saved state.

use tabscope_model::Untrusted;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    Page(tabscope_page::Error),
    TooManyPages {
        limit: usize,
    },
    TooManyContexts {
        limit: usize,
    },
    /// An app that embeds Chromium, or a browser under a policy, makes its windows itself.
    CannotOpen(tabscope_cdp::Error),
    /// What the reader of the saved state's file found wrong with it.
    StateFile(String),
    StateTimedOut,
    /// Saving or loading an origin's storage failed. `why` is `None` if the page's answer did not parse.
    Storage {
        url: Untrusted,
        why: Option<Untrusted>,
    },
}

tabscope_page::wraps_page_error!(Error);
