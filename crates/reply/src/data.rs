//! Structured data whose strings are still untrusted.

use serde::ser::{Serialize, Serializer};
use serde_json::Value;
use tabscope_model::{Node, Reveal, Role, Untrusted, collect_texts, placeholder_index};

use crate::Masker;
use crate::masker::Writer;

#[derive(Clone)]
pub struct Data(Item);

#[derive(Clone)]
enum Item {
    /// Null, a boolean or a number.
    Scalar(Value),
    Text(Untrusted),
    List(Vec<Data>),
    Object(Vec<(Untrusted, Data)>),
}

/// As `serde_json::json!`, for values that hold untrusted text.
#[macro_export]
macro_rules! data {
    ($($json:tt)+) => {
        $crate::Data::build(|| serde_json::json!($($json)+))
    };
}

impl Data {
    pub fn of(value: &impl Serialize) -> Self {
        Self::build(|| serde_json::to_value(value).unwrap_or_default())
    }

    /// From the JSON that `build` makes, which may hold untrusted text.
    pub fn build(build: impl FnOnce() -> Value) -> Self {
        let (value, texts) = collect_texts(build);
        Self::from_placeholders(value, &texts)
    }

    fn from_placeholders(value: Value, texts: &[Untrusted]) -> Self {
        let text = |text: String| placeholder_index(&text).and_then(|at| texts.get(at).cloned()).unwrap_or(text.into());
        let inner = |value| Self::from_placeholders(value, texts);
        Self(match value {
            Value::String(string) => Item::Text(text(string)),
            Value::Array(items) => Item::List(items.into_iter().map(inner).collect()),
            Value::Object(fields) => Item::Object(fields.into_iter().map(|(key, it)| (text(key), inner(it))).collect()),
            scalar => Item::Scalar(scalar),
        })
    }

    /// One object with the fields of them all.
    pub fn merge(objects: impl IntoIterator<Item = Self>) -> Self {
        let fields =
            objects.into_iter().flat_map(|it| if let Item::Object(fields) = it.0 { fields } else { Vec::new() });
        Self(Item::Object(fields.collect()))
    }

    /// About how many bytes it takes as JSON.
    pub fn size(&self) -> usize {
        let quoted = |text: &Untrusted| text.clone().quoted().len();
        match &self.0 {
            Item::Scalar(value) => value.to_string().len(),
            Item::Text(text) => quoted(text),
            Item::List(items) => 2 + items.iter().map(|item| item.size() + 1).sum::<usize>(),
            Item::Object(fields) => 2 + fields.iter().map(|(key, value)| quoted(key) + value.size() + 2).sum::<usize>(),
        }
    }

    pub(crate) fn open(&self, writer: &Writer) -> Value {
        match &self.0 {
            Item::Scalar(value) => value.clone(),
            Item::Text(text) => {
                let shown = writer.show(text);
                let is_json = matches!(text.node(), Node::Text(_, Role::Json));
                is_json.then(|| serde_json::from_str(&shown).ok()).flatten().unwrap_or(shown.into())
            }
            Item::List(items) => items.iter().map(|item| item.open(writer)).collect(),
            Item::Object(fields) => fields.iter().map(|(key, value)| (writer.show(key), value.open(writer))).collect(),
        }
    }
}

impl Default for Data {
    fn default() -> Self {
        Self(Item::Object(Vec::new()))
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Item::Scalar(value) => value.serialize(serializer),
            Item::Text(text) => text.serialize(serializer),
            Item::List(items) => serializer.collect_seq(items),
            Item::Object(fields) => serializer.collect_map(fields.iter().map(|(key, value)| (key, value))),
        }
    }
}

impl Masker {
    /// Masked and whole, for a file.
    pub fn show_data(&self, data: &Data) -> Value {
        self.write(|writer| data.open(writer))
    }
}
