//! What is known of one message of a server.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Of its first line, in milliseconds since 1970.
    pub time: f64,
    pub level: Level,
    /// One line: the exception, which is the root cause where there is a chain, or else the first line.
    pub summary: String,
    /// All its lines, without escape sequences. A long entry loses its middle.
    pub text: String,
    /// Innermost first, and those of the root cause first.
    pub frames: Vec<Frame>,
    /// Set for a line of an access log.
    pub request: Option<RequestLine>,
    pub lifecycle: Option<Lifecycle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    Log,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    /// Empty if the traceback names none.
    pub function: String,
    pub file: String,
    /// Counts from 1, as the column does.
    pub line: u32,
    pub column: Option<u32>,
    /// Whether it is of the runtime or of a dependency.
    pub is_library: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RequestLine {
    pub method: String,
    /// With its query.
    pub path: String,
    pub status: Option<u16>,
}

/// What a watcher says of the server that it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lifecycle {
    Crashed,
    Restarting,
}
