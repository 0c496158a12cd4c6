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
    /// Whether what the command was about went away or was replaced while it was under way.
    pub fn is_about_a_change(&self) -> bool {
        const SIGNS: &[&str] = &[
            "navigated",
            "context",
            "Not attached",
            "not found",
            "No node",
            "Could not find",
            "No frame",
            "No target",
            "detached",
            "closed",
            "crashed",
            "does not belong",
        ];
        matches!(self, Self::Detached | Self::Disconnected)
            || !self.is_unknown_method() && SIGNS.iter().any(|sign| self.says(sign))
    }

    pub fn is_disconnection(&self) -> bool {
        matches!(self, Self::Disconnected)
    }

    /// Whether the browser knows the command, and would not run it as it was given.
    pub fn is_about_arguments(&self) -> bool {
        matches!(self, Self::Refused { .. }) && !self.is_unknown_method()
    }

    fn is_unknown_method(&self) -> bool {
        self.says("wasn't found")
    }

    /// Whether Chrome refused the command with a message that contains `text`.
    pub fn says(&self, text: &str) -> bool {
        matches!(self, Self::Refused { message, .. } if message.contains(text))
    }
}
