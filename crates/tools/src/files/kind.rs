//! The kinds of file that tools write, each known by how it begins.

use std::io::{self, Read};

/// Enough for the metadata before a trace's events, and for the licence before a report's title.
const HEAD_BYTES: u64 = 16 << 10;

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
    /// A body or a script's result, which may be anything, or a test or steps, which a person may have edited. No file
    /// is known to be one.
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

    pub fn is_in(self, file: impl Read) -> io::Result<bool> {
        let head = head_of(file)?;
        let text =
            || String::from_utf8_lossy(&head).trim_start_matches('\u{feff}').split_whitespace().collect::<String>();
        let starts_with = |starts: &[&str]| starts.iter().any(|start| text().starts_with(start));
        let holds = |parts: &[&str]| parts.iter().any(|part| text().contains(part));
        Ok(match (self, head.as_slice()) {
            (Self::Image, [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..]) => true,
            (Self::Image, _) => head.starts_with(b"RIFF") && head.get(8..12) == Some(b"WEBP"),
            // Only one that Chrome printed: any other is a document that nothing here could make again.
            (Self::Pdf, _) => head.starts_with(b"%PDF-") && holds(&["/Producer(Skia/PDF"]),
            (Self::Video, [0x1a, 0x45, 0xdf, 0xa3, ..]) => true,
            (Self::Video, _) => head.get(4..8) == Some(b"ftyp"),
            (Self::Snapshot, _) => {
                let uid = head.strip_prefix(b"uid=").and_then(|rest| rest.split(u8::is_ascii_whitespace).next());
                uid.is_some_and(|uid| uid.contains(&b'_') && uid.iter().all(|it| it.is_ascii_digit() || *it == b'_'))
            }
            (Self::Har, _) => starts_with(&[r#"{"log":{"#]) && holds(&[r#""creator":{"#]),
            (Self::Trace, [0x1f, 0x8b, ..]) => {
                // Only the start of the archive is at hand, so its reading ends in an error.
                let mut inner = Vec::new();
                let _ = flate2::read::GzDecoder::new(head.as_slice()).take(HEAD_BYTES).read_to_end(&mut inner);
                inner.first() != Some(&0x1f) && self.is_in(inner.as_slice())?
            }
            (Self::Trace, _) if starts_with(&["[{"]) => holds(&[r#""ph":""#]) && holds(&[r#""pid":"#]),
            (Self::Trace, _) if starts_with(&[r#"{"metadata":{"#]) => {
                holds(&[r#""traceEvents":["#, r#""dataOrigin":"TraceEvents""#, r#""dataLossOccurred":"#])
            }
            (Self::Trace, _) => starts_with(&[r#"{"traceEvents":["#]),
            (Self::HeapSnapshot, _) => starts_with(&[r#"{"snapshot":{"meta":"#]),
            (Self::AuditReport, _) => {
                starts_with(&[r#"{"lighthouseVersion":"#])
                    || starts_with(&["<!"]) && holds(&["<title>LighthouseReport</title>"])
            }
            (Self::StorageState, _) => {
                starts_with(&[r#"{"cookies":[],"origins":["#])
                    || starts_with(&[r#"{"cookies":[{"name":"#]) && holds(&[r#""httpOnly":"#])
            }
            (Self::Data, _) => false,
        })
    }
}

fn head_of(file: impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    file.take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok(head)
}
