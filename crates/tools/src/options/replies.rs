//! The options that shape every reply.

use tabscope_reply::DataFormat;

use super::{Flag, FlagKind, Options};

const GROUP: &str = "Replies";
static MAX_BYTES: Flag = Flag::new(
    "maxReplyBytes",
    GROUP,
    FlagKind::Number { min: 2000.0, max: 1e9, default: Some(40_000.0) },
    "The most text that one reply may hold",
);
static STRUCTURED_CONTENT: Flag =
    Flag::new("experimentalStructuredContent", GROUP, FlagKind::OFF, "Send each reply's data as structuredContent too");
static DATA_FORMAT: Flag = Flag::new(
    "experimentalDataFormat",
    GROUP,
    FlagKind::Choice(&["default", "toon", "gcf"]),
    "Write lists in TOON or GCF",
);
static TOON: Flag =
    Flag::new("experimentalToonFormat", GROUP, FlagKind::OFF, "The same as --experimentalDataFormat=toon");
static REDACT: Flag = Flag::new(
    "redactNetworkHeaders",
    "Guards",
    FlagKind::ON,
    "Mask credentials in replies, snapshot files and HAR files",
);

pub static FLAGS: &[&Flag] = &[&MAX_BYTES, &STRUCTURED_CONTENT, &DATA_FORMAT, &TOON, &REDACT];

impl Options {
    pub fn structured_content(&self) -> bool {
        self.on(&STRUCTURED_CONTENT)
    }

    pub(crate) fn reply_cap(&self) -> usize {
        self.number(&MAX_BYTES).unwrap_or_default() as usize
    }

    pub(crate) fn masks_credentials(&self) -> bool {
        self.on(&REDACT)
    }

    /// The compact format for lists, if one is asked for.
    pub(crate) fn list_format(&self) -> Option<DataFormat> {
        match self.text(&DATA_FORMAT) {
            Some("gcf") => Some(DataFormat::Gcf),
            Some("toon") => Some(DataFormat::Toon),
            None if self.on(&TOON) => Some(DataFormat::Toon),
            _ => None,
        }
    }
}
