use std::io;

/// Why a trace could not be read or written. Messages never quote the file's content.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the file is empty")]
    Empty,
    #[error("the trace is cut off before its end; save or copy it again")]
    CutOff,
    #[error("this is not a performance trace: {0}")]
    Foreign(&'static str),
    #[error("the trace is damaged near byte {offset}; save or copy it again")]
    Damaged { offset: u64 },
    #[error("the compressed data is damaged; save or copy the file again")]
    DamagedArchive,
    #[error("one entry of the trace is larger than the limit of {} MB", crate::event::MAX_ENTRY_BYTES >> 20)]
    EntryTooLarge,
    #[error(
        "the trace holds no web page and no CPU samples; record it with the devtools.timeline, loading and blink.user_timing categories"
    )]
    NoPage,
    #[error(
        "the baseline is of version {0}, and this tabscope reads version 1; upgrade it, or record the baseline again"
    )]
    LaterBaseline(u64),
    #[error("the baseline's measurements are damaged; record it again")]
    DamagedBaseline,
    #[error("the CPU profile is damaged: a sample lacks its function or its time; save it again")]
    DamagedProfile,
    #[error(transparent)]
    Io(io::Error),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::CutOff,
            _ => Self::Io(error),
        }
    }
}
