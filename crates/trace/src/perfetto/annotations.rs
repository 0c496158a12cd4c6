//! Writes an event's debug annotations as the JSON object that is its `args`.

use prost::{Message, bytes::Bytes};
use serde::Serialize;

use super::messages::{Annotation, NestedValue};
use super::sequence::Sequence;

const NESTED_DICTIONARY: i32 = 1;
const NESTED_ARRAY: i32 = 2;

pub fn to_json(encoded: &[Bytes], sequence: &Sequence) -> String {
    let annotations: Vec<_> = encoded.iter().filter_map(|bytes| Annotation::decode(bytes.clone()).ok()).collect();
    let mut writer = Writer { json: Vec::with_capacity(256), sequence };
    writer.object(&annotations);
    // Invalid text can only be inside JSON that Chrome passed through.
    String::from_utf8(writer.json).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// An empty list and an empty dictionary are encoded alike, so both are left out, as in Chrome's own JSON.
fn is_empty(annotation: &Annotation) -> bool {
    let Annotation { boolean, unsigned, signed, double, string, pointer, nested, json, string_id, .. } = annotation;
    let scalars = [unsigned, pointer, string_id].iter().any(|value| value.is_some());
    let has_value = scalars || boolean.is_some() || signed.is_some() || double.is_some() || string.is_some();
    !has_value
        && nested.is_none()
        && json.is_none()
        && annotation.items.is_empty()
        && annotation.entries.iter().all(is_empty)
}

struct Writer<'a> {
    json: Vec<u8>,
    sequence: &'a Sequence,
}

impl Writer<'_> {
    fn scalar(&mut self, value: impl Serialize) {
        // Writing a scalar to a vector cannot fail.
        let _ = serde_json::to_writer(&mut self.json, &value);
    }

    fn text(&mut self, bytes: &[u8]) {
        self.scalar(String::from_utf8_lossy(bytes));
    }

    fn list<T>(&mut self, brackets: &[u8; 2], items: impl IntoIterator<Item = T>, write: impl Fn(&mut Self, T)) {
        self.json.push(brackets[0]);
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.json.push(b',');
            }
            write(self, item);
        }
        self.json.push(brackets[1]);
    }

    fn object(&mut self, entries: &[Annotation]) {
        self.list(b"{}", entries.iter().filter(|entry| !is_empty(entry)), |writer, entry| {
            let interned = entry.name_id.and_then(|id| writer.sequence.annotation_names.get(&id));
            writer.text(entry.name.as_deref().or(interned.map(String::as_bytes)).unwrap_or_default());
            writer.json.push(b':');
            writer.value(entry);
        });
    }

    fn value(&mut self, annotation: &Annotation) {
        match annotation {
            Annotation { boolean: Some(value), .. } => self.scalar(value),
            Annotation { unsigned: Some(value), .. } => self.scalar(value),
            Annotation { signed: Some(value), .. } => self.scalar(value),
            Annotation { double: Some(value), .. } => self.scalar(value),
            Annotation { string: Some(value), .. } => self.text(value),
            Annotation { string_id: Some(id), .. } => self.scalar(self.sequence.strings.get(id)),
            Annotation { pointer: Some(value), .. } => self.scalar(format!("{value:#x}")),
            Annotation { nested: Some(value), .. } => self.nested(value),
            Annotation { json: Some(json), .. } => self.json.extend_from_slice(json),
            Annotation { items, .. } if !items.is_empty() => self.list(b"[]", items, Self::value),
            Annotation { entries, .. } if !entries.is_empty() => self.object(entries),
            _ => self.scalar(()),
        }
    }

    fn nested(&mut self, value: &NestedValue) {
        match value {
            NestedValue { kind: NESTED_DICTIONARY, keys, values, .. } => {
                self.list(b"{}", keys.iter().zip(values), |writer, (key, value)| {
                    writer.text(key);
                    writer.json.push(b':');
                    writer.nested(value);
                });
            }
            NestedValue { kind: NESTED_ARRAY, items, .. } => self.list(b"[]", items, Self::nested),
            NestedValue { signed: Some(value), .. } => self.scalar(value),
            NestedValue { double: Some(value), .. } => self.scalar(value),
            NestedValue { boolean: Some(value), .. } => self.scalar(value),
            NestedValue { string, .. } => self.text(string.as_deref().unwrap_or_default()),
        }
    }
}
