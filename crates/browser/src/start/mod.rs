//! Getting a connection to a browser: by launching one, by asking WebDriver for one, or by attaching to one that runs.

mod arguments;
pub mod attach;
pub mod find;
pub mod launch;
mod pipes;
mod profile;
pub mod watchdog;
pub mod webdriver;

fn failure(cause: impl Into<String>, fix: impl Into<String>) -> crate::Error {
    crate::Error::Start { cause: cause.into(), fix: fix.into() }
}

fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().map(ToString::to_string).unwrap_or_default()
}
