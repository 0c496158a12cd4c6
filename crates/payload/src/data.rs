//! The tree that every format is decoded into.

use serde_json::Value;

#[derive(Clone, PartialEq)]
pub enum Data {
    /// `null` or `undefined`.
    Nothing(&'static str),
    /// A number or a boolean.
    Bare(String),
    Text(String),
    List(Vec<Data>),
    Object(Fields),
    Element(Element),
    /// What is not data, such as a function or a value that has not come. It is written in brackets.
    Note(String),
}

pub type Fields = Vec<(String, Data)>;

#[derive(Clone, PartialEq)]
pub struct Element {
    /// Empty for a fragment.
    pub name: String,
    pub props: Fields,
    /// Without lists, and without what renders nothing.
    pub children: Vec<Data>,
}

/// A piece of the result, which starts a line.
pub struct Part {
    pub label: Option<String>,
    pub data: Data,
}

impl Part {
    pub fn new(label: impl Into<String>, data: Data) -> Self {
        Self { label: Some(label.into()), data }
    }
}

impl From<Data> for Part {
    fn from(data: Data) -> Self {
        Self { label: None, data }
    }
}

impl Data {
    pub const NULL: Self = Self::Nothing("null");
    pub const UNDEFINED: Self = Self::Nothing("undefined");

    pub fn bare(word: &str) -> Self {
        Self::Bare(word.into())
    }

    pub fn note(words: &str) -> Self {
        Self::Note(words.into())
    }

    /// For a promise or a row that the body does not settle.
    pub fn pending() -> Self {
        Self::note("pending")
    }

    /// An instance of a class. It is an object, so that a credential's name before it still covers what it holds.
    pub fn typed(name: &str, value: Self) -> Self {
        Self::Object(vec![("$type".into(), Self::Text(name.into())), ("value".into(), value)])
    }

    /// A map, from its keys and values in turn. It is an object if its keys allow that.
    pub fn map(items: Vec<Self>) -> Self {
        let mut items = items.into_iter();
        let pairs: Vec<_> =
            std::iter::from_fn(|| Some((items.next()?, items.next().unwrap_or(Self::note("…"))))).collect();
        if pairs.iter().all(|(key, _)| key.as_key().is_some()) {
            Self::Object(pairs.into_iter().filter_map(|(key, value)| Some((key.as_key()?.into(), value))).collect())
        } else {
            Self::List(pairs.into_iter().map(|(key, value)| Self::List(vec![key, value])).collect())
        }
    }

    pub fn as_key(&self) -> Option<&str> {
        match self {
            Self::Text(word) | Self::Bare(word) | Self::Note(word) => Some(word),
            _ => None,
        }
    }

    /// Adds what this renders to an element's children.
    pub fn flatten_into(self, children: &mut Vec<Self>) {
        match self {
            Self::List(items) => items.into_iter().for_each(|item| item.flatten_into(children)),
            Self::Element(element) if element.name.is_empty() => children.extend(element.children),
            Self::Nothing(_) => {}
            Self::Bare(word) if word == "true" || word == "false" => {}
            other => children.push(other),
        }
    }
}

pub fn field<'a>(fields: &'a Fields, name: &str) -> Option<&'a Data> {
    fields.iter().find(|(key, _)| key == name).map(|(_, value)| value)
}

pub fn take_field(fields: &mut Fields, name: &str) -> Option<Data> {
    fields.iter().position(|(key, _)| key == name).map(|at| fields.remove(at).1)
}

/// A text in quotes, as JSON writes it.
pub fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}
