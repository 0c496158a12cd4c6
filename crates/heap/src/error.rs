/// Why a snapshot could not be read, or a question about it could not be answered.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the file could not be read: {0}")]
    Io(#[from] std::io::Error),
    #[error("the file is not a V8 heap snapshot: {0}")]
    Foreign(String),
    #[error("the heap snapshot is cut short: it is still being written, or was copied in part")]
    Truncated,
    #[error("the heap snapshot is damaged: {0}")]
    Damaged(String),
    #[error("the heap snapshot is too large: {0}")]
    TooLarge(&'static str),
    #[error("the analysis was cancelled")]
    Cancelled,
    #[error("this heap snapshot has no object @{0}")]
    NoSuchNode(u64),
    #[error("this heap snapshot has no class with id {0}")]
    NoSuchClass(u64),
    #[error("object @{0} is not a native context")]
    NotANativeContext(u64),
    #[error("this heap snapshot does not record which variables each function uses")]
    NoScopes,
    #[error("{0:?} is not a node type; the types are {1}")]
    NoSuchType(String, String),
    #[error("{0:?} is not a size range; write a minimum (\"10KB\"), a maximum (\"-1MB\") or both (\"1MB-2MB\")")]
    BadSizeRange(String),
    #[error("the pattern is too long")]
    PatternTooLong,
}

pub type Result<T> = std::result::Result<T, Error>;

pub(crate) fn damaged<T>(reason: impl Into<String>) -> Result<T> {
    Err(Error::Damaged(reason.into()))
}
