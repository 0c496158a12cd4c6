//! The error of a wrong command, as against a command that failed.

use std::fmt;

/// A mistake in how tabscope was called, which exits with 2 where any other failure exits with 1.
#[derive(Debug)]
pub struct Usage(pub String);

impl Usage {
    pub fn from_error(error: anyhow::Error) -> anyhow::Error {
        Self(format!("{error:#}")).into()
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}
