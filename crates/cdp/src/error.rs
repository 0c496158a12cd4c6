/// Why a command gave no result.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error("the connection to the browser is closed")]
    Disconnected,
    #[error("the page, frame or worker has gone")]
    Detached,
    #[error("Chrome refused {method}: {message}")]
    Refused { method: String, message: String },
    #[error("Chrome's answer to {method} has an unexpected shape: {reason}")]
    Malformed { method: String, reason: String },
    #[error("{0}")]
    Connect(String),
}

impl Error {
    /// Whether Chrome refused the command with a message that contains `text`.
    pub fn says(&self, text: &str) -> bool {
        matches!(self, Self::Refused { message, .. } if message.contains(text))
    }
}
