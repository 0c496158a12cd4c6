//! The kinds of file that tools write.

#[derive(Clone, Copy)]
pub enum FileKind {
    Image,
    Pdf,
    Video,
    Snapshot,
    Har,
    Trace,
    HeapSnapshot,
    AuditReport,
    StorageState,
    /// A body or a script's result, which may be anything, or a test or steps.
    Data,
}

impl FileKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Image => "image",
            Self::Pdf => "PDF",
            Self::Video => "video",
            Self::Snapshot => "page snapshot",
            Self::Har => "HAR file",
            Self::Trace => "trace",
            Self::HeapSnapshot => "heap snapshot",
            Self::AuditReport => "Lighthouse report",
            Self::StorageState => "storage state",
            Self::Data => "file",
        }
    }
}
