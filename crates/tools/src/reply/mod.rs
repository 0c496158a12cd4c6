//! The one path from typed data to what a client gets: rendering, masking, the size cap and structured output.

mod effects;
pub mod mask;
mod paging;
mod stack;
mod status;
mod text;

pub use paging::{Pagination, Paging};
use serde::Serialize;
use serde_json::{Map, Value};
pub use stack::Stack;
pub use status::add_status;
use tabscope_browser::snapshot::Change;
pub use text::{Text, quoted};

use crate::context::Cx;
use crate::failure::FailureKind;
use crate::options::{Flag, FlagKind, Options};

const GROUP: &str = "Replies";
static MAX_BYTES: Flag = Flag::new(
    "maxReplyBytes",
    GROUP,
    FlagKind::Number { min: 2000.0, max: 1e9, default: Some(40_000.0) },
    "The most text that one reply may hold",
);
pub static STRUCTURED_CONTENT: Flag =
    Flag::new("experimentalStructuredContent", GROUP, FlagKind::OFF, "Send each reply's data as structuredContent too");
static DATA_FORMAT: Flag = Flag::new(
    "experimentalDataFormat",
    GROUP,
    FlagKind::Choice(&["default", "toon", "gcf"]),
    "Write lists in TOON or GCF",
);
static TOON: Flag =
    Flag::new("experimentalToonFormat", GROUP, FlagKind::OFF, "The same as --experimentalDataFormat=toon");
pub static FLAGS: &[&Flag] = &[&MAX_BYTES, &STRUCTURED_CONTENT, &DATA_FORMAT, &TOON, &mask::REDACT];

/// `data` in the compact format that the options ask for, if they do.
fn encode(data: &impl Serialize, options: &Options) -> Option<String> {
    let format =
        options.text(&DATA_FORMAT).or(options.on(&TOON).then_some("toon")).filter(|format| *format != "default")?;
    // Now, while it is still known where each value ends.
    let mut data = serde_json::to_value(data).ok()?;
    mask::Masker::new(options).urls_in_json(&mut data);
    if format == "gcf" { gcf::encode_generic(&data).ok() } else { toon_format::encode_default(&data).ok() }
}

pub fn cap(options: &Options) -> usize {
    options.number(&MAX_BYTES).unwrap_or_default() as usize
}

/// One kind of data in a reply. It serialises as an object, whose fields go into the structured content.
pub trait Section: Serialize {
    /// The heading of a list, whose rows can also be written in TOON or GCF.
    const LIST: Option<&'static str> = None;

    fn render(&self, out: &mut Text);

    /// How to get what the size cap leaves out.
    fn rest_hint(&self) -> &'static str {
        "Ask for less: a smaller pageSize, a filter, or a file."
    }
}

pub struct Rendered {
    pub text: Text,
    pub data: Map<String, Value>,
    rest_hint: &'static str,
}

impl Rendered {
    pub fn of<S: Section>(section: &S, cx: &Cx) -> Self {
        let mut text = Text::default();
        match S::LIST.and_then(|heading| Some((heading, encode(section, cx.options())?))) {
            Some((heading, rows)) => [heading].into_iter().chain(rows.lines()).for_each(|line| text.line(line)),
            None => section.render(&mut text),
        }
        let data = (!cx.caller().text_only).then(|| serde_json::to_value(section));
        Self {
            text,
            data: if let Some(Ok(Value::Object(data))) = data { data } else { Map::new() },
            rest_hint: section.rest_hint(),
        }
    }
}

#[derive(Default)]
pub struct Reply {
    pub message: Text,
    /// Notices, emulation, an open dialog and effects. Kept whole when data has to be cut.
    pub status: Vec<Rendered>,
    pub sections: Vec<Rendered>,
    pub images: Vec<Image>,
    pub error: Option<Text>,
    pub error_kind: FailureKind,
    /// For the effects.
    pub changes: Vec<Change>,
    /// The message already says where the page went.
    pub told_arrival: bool,
    /// The reply lists these itself.
    pub told_errors: bool,
    pub told_requests: bool,
}

pub struct Image {
    pub mime_type: String,
    pub base64: String,
}

pub struct Output {
    pub text: String,
    pub images: Vec<Image>,
    pub structured: Map<String, Value>,
    pub is_error: bool,
    pub error_kind: FailureKind,
}

impl Output {
    pub(crate) fn failure(cause: &str) -> Self {
        let structured = Map::from_iter([("errorMessage".to_owned(), cause.into())]);
        Self {
            text: format!("Error: {cause}"),
            images: Vec::new(),
            structured,
            is_error: true,
            error_kind: FailureKind::Other,
        }
    }
}

impl Reply {
    pub fn into_output(self, options: &Options) -> Output {
        const ASK_FOR_LESS: &str = "Ask for less, or pass filePath where the tool takes one.";
        let (most, masker) = (cap(options), mask::Masker::new(options));
        let mut room = most;
        let mut fit = |text: &Text, share: usize, hint: &str| {
            let fitted = text.fit(room.min(share).saturating_sub(1), hint, masker);
            room = room.saturating_sub(fitted.len() + 1);
            fitted
        };
        // In the order of what must survive, which is not the order of reading.
        let error = self.error.as_ref().map(|error| fit(error, most / 3, ""));
        let status: Vec<_> = self.status.iter().map(|it| fit(&it.text, most / 5, it.rest_hint)).collect();
        let message = fit(&self.message, if self.sections.is_empty() { most } else { most / 3 }, ASK_FOR_LESS);
        let sections: Vec<_> = self.sections.iter().map(|it| fit(&it.text, most, it.rest_hint)).collect();
        let parts = [&message].into_iter().chain(&status).chain(&sections).chain(&error);
        let text = parts.filter(|part| !part.is_empty()).map(String::as_str).collect::<Vec<_>>().join("\n");

        let mut structured = Map::from_iter((!message.is_empty()).then(|| ("message".to_owned(), message.into())));
        for Rendered { data, .. } in self.status.into_iter().chain(self.sections) {
            let mut data = Value::Object(data);
            masker.urls_in_json(&mut data);
            // JSON is wordier than the text, and still must not flood.
            match data.as_object_mut().filter(|data| serde_json::to_vec(data).is_ok_and(|json| json.len() <= most * 5))
            {
                Some(data) => structured.append(data),
                None => {
                    structured.extend([("truncated".to_owned(), true.into()), ("text".to_owned(), text.clone().into())])
                }
            }
        }
        let cause = error.as_deref().map(|error| error.strip_prefix("Error: ").unwrap_or(error));
        structured.extend(cause.map(|cause| ("errorMessage".to_owned(), cause.into())));
        Output { text, images: self.images, structured, is_error: error.is_some(), error_kind: self.error_kind }
    }
}
