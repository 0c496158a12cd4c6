//! A reply, from typed sections to what a client gets: the size cap, and structured content.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::mask::Suspicion;
use crate::masker::Writer;
use crate::{Data, DataFormat, Masker, Text};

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

/// A section as text and as data, both still to be masked.
pub struct Part {
    pub text: Text,
    pub data: Data,
    rest_hint: &'static str,
}

impl Part {
    /// The data costs more to make than the text, so it is made only `with_data`.
    pub fn of<S: Section>(section: &S, list_format: Option<DataFormat>, with_data: bool) -> Self {
        let mut text = Text::default();
        match S::LIST.zip(list_format) {
            Some((heading, format)) => {
                text.line(heading);
                text.data(Data::of(section), format);
            }
            None => section.render(&mut text),
        }
        Self { text, data: if with_data { Data::of(section) } else { Data::default() }, rest_hint: section.rest_hint() }
    }
}

#[derive(Default)]
pub struct Reply {
    pub message: Text,
    /// Notices, emulation, an open dialog and effects. Kept whole when data has to be cut.
    pub status: Vec<Part>,
    pub sections: Vec<Part>,
    pub error: Option<Text>,
}

/// A reply that is masked, escaped and within its cap.
pub struct Written {
    pub text: String,
    pub structured: Map<String, Value>,
}

impl Written {
    fn texts(&self) -> Vec<&str> {
        let (mut texts, mut left) = (vec![self.text.as_str()], Vec::from_iter(self.structured.values()));
        while let Some(value) = left.pop() {
            match value {
                Value::String(text) => texts.push(text),
                Value::Array(items) => left.extend(items),
                Value::Object(fields) => left.extend(fields.values()),
                _ => {}
            }
        }
        texts
    }
}

impl Masker {
    pub fn suspicion_of(&self, reply: &Written) -> Suspicion {
        reply.texts().into_iter().map(|text| self.secrets.suspicion_of(text)).max().unwrap_or_default()
    }

    /// For a reply that goes out.
    pub fn note_shown(&self, reply: &Written) {
        reply.texts().into_iter().for_each(|text| self.secrets.note_shown(text));
    }
}

impl Reply {
    /// About how many bytes of text it holds before the cap.
    pub fn size(&self) -> usize {
        let parts = self.status.iter().chain(&self.sections).map(|part| &part.text);
        parts.chain([&self.message]).chain(&self.error).map(Text::size).sum()
    }

    /// With at most `cap` bytes of text.
    pub fn write(&self, masker: &Masker, cap: usize) -> Written {
        masker.write(|writer| self.write_with(writer, cap))
    }

    fn write_with(&self, writer: &Writer, cap: usize) -> Written {
        const ASK_FOR_LESS: &str = "Ask for less, or pass filePath where the tool takes one.";
        let mut room = cap;
        let mut fit = |text: &Text, share: usize, hint: &str| {
            let fitted = text.fit(writer, room.min(share).saturating_sub(1), hint);
            room = room.saturating_sub(fitted.len() + 1);
            fitted
        };
        // In the order of what must survive, which is not the order of reading.
        let error = self.error.as_ref().map(|error| fit(error, cap / 3, ""));
        let status: Vec<_> = self.status.iter().map(|it| fit(&it.text, cap / 5, it.rest_hint)).collect();
        let message = fit(&self.message, if self.sections.is_empty() { cap } else { cap / 3 }, ASK_FOR_LESS);
        let sections: Vec<_> = self.sections.iter().map(|it| fit(&it.text, cap, it.rest_hint)).collect();
        let parts = [&message].into_iter().chain(&status).chain(&sections).chain(&error);
        let text = parts.filter(|part| !part.is_empty()).map(String::as_str).collect::<Vec<_>>().join("\n");

        let mut structured = Map::from_iter((!message.is_empty()).then(|| ("message".to_owned(), message.into())));
        for Part { data, .. } in self.status.iter().chain(&self.sections) {
            // JSON is wordier than the text, and still must not flood.
            let fits = |size: usize| size <= cap.saturating_mul(5);
            let opened = fits(data.size()).then(|| data.open(writer)).filter(|data| fits(data.to_string().len()));
            match opened {
                Some(Value::Object(mut data)) => structured.append(&mut data),
                _ => {
                    structured.extend([("truncated".to_owned(), true.into()), ("text".to_owned(), text.clone().into())])
                }
            }
        }
        let cause = error.as_deref().map(|error| error.strip_prefix("Error: ").unwrap_or(error));
        structured.extend(cause.map(|cause| ("errorMessage".to_owned(), cause.into())));
        Written { text, structured }
    }
}
