//! JavaScript values as the protocol describes them.

use serde::Deserialize;
use serde_json::Value;

use crate::cdp::runtime::StackTrace;
use crate::sources::CallFrame;
use crate::{Error, Result};

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct RemoteObject {
    #[serde(rename = "type")]
    pub kind: String,
    pub subtype: Option<String>,
    pub value: Value,
    pub unserializable_value: Option<String>,
    pub description: Option<String>,
    pub object_id: Option<String>,
    preview: Option<Preview>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Preview {
    #[serde(rename = "type")]
    kind: String,
    subtype: Option<String>,
    description: String,
    overflow: bool,
    properties: Vec<PropertyPreview>,
    entries: Vec<EntryPreview>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct PropertyPreview {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    subtype: Option<String>,
    value: String,
}

#[derive(Clone, Deserialize)]
struct EntryPreview {
    key: Option<Preview>,
    value: Preview,
}

/// The answer to `Runtime.evaluate` and `Runtime.callFunctionOn`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Evaluated {
    result: RemoteObject,
    exception_details: Option<ExceptionDetails>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ExceptionDetails {
    pub text: String,
    pub url: Option<String>,
    pub line_number: i64,
    pub column_number: i64,
    pub stack_trace: Option<StackTrace>,
    pub exception: Option<RemoteObject>,
}

impl Evaluated {
    /// The value, or [`Error::Script`] for what was thrown.
    pub fn into_result(self) -> Result<RemoteObject> {
        let Some(details) = self.exception_details else { return Ok(self.result) };
        let thrown = details.exception.unwrap_or_default();
        let text = if thrown.kind.is_empty() { details.text } else { thrown.text() };
        Err(Error::Script { text: text.into(), stack: thrown.own_stack() })
    }
}

impl RemoteObject {
    pub(crate) fn is_error(&self) -> bool {
        self.subtype.as_deref() == Some("error")
    }

    /// On one line, as a console shows it. An error gives its message without its stack.
    pub(crate) fn text(&self) -> String {
        match (&self.value, &self.description, &self.preview) {
            (Value::String(text), ..) => text.clone(),
            (_, Some(description), _) if self.is_error() => CallFrame::split_stack(description).0.to_owned(),
            (_, Some(source), _) if self.kind == "function" => crate::clip(source, 100),
            (_, _, Some(preview)) => preview.text(),
            (_, Some(description), _) => description.clone(),
            _ if self.kind == "undefined" => "undefined".into(),
            (value, ..) => value.to_string(),
        }
    }

    /// Where an error was made.
    pub(crate) fn own_stack(&self) -> Vec<CallFrame> {
        self.description
            .as_deref()
            .filter(|_| self.is_error())
            .map(|it| CallFrame::split_stack(it).1)
            .unwrap_or_default()
    }

    /// Whether [`Self::text`] leaves out something that the page could still tell.
    pub(crate) fn has_more(&self) -> bool {
        self.kind == "object" && self.object_id.is_some() && self.preview.as_ref().is_none_or(Preview::has_more)
    }

    pub(crate) fn primitive_json(&self) -> Option<String> {
        match self.kind.as_str() {
            "undefined" => None,
            "function" | "symbol" => Some(Value::from(self.text()).to_string()),
            _ if self.unserializable_value.as_deref() == Some("-0") => Some("0".into()),
            _ => Some(
                self.unserializable_value
                    .as_deref()
                    .map_or_else(|| self.value.to_string(), |it| Value::from(it).to_string()),
            ),
        }
    }
}

impl Preview {
    fn text(&self) -> String {
        let literal =
            |kind: &str, text: &str| if kind == "string" { Value::from(text).to_string() } else { text.to_owned() };
        let is_list = matches!(self.subtype.as_deref(), Some("array" | "typedarray"));
        if self.kind != "object"
            || matches!(self.subtype.as_deref(), Some("null" | "node" | "date" | "regexp" | "error"))
        {
            return literal(&self.kind, &self.description);
        }
        let property = |property: &PropertyPreview| {
            let value = match (property.kind.as_str(), property.value.as_str()) {
                ("object", "Object") => "{…}".to_owned(),
                ("function" | "accessor", _) => property.kind.clone(),
                (kind, value) => literal(kind, value),
            };
            if is_list { value } else { format!("{}: {value}", property.name) }
        };
        let entry = |entry: &EntryPreview| {
            entry.key.iter().chain([&entry.value]).map(Self::text).collect::<Vec<_>>().join(" => ")
        };
        let mut parts: Vec<_> = match self.subtype.as_deref() {
            Some("map" | "set") => self.entries.iter().map(entry).collect(),
            _ => self.properties.iter().map(property).collect(),
        };
        parts.extend(self.overflow.then(|| "…".into()));
        match self.description.as_str() {
            _ if is_list => format!("[{}]", parts.join(", ")),
            "Object" => format!("{{{}}}", parts.join(", ")),
            class => format!("{class} {{{}}}", parts.join(", ")),
        }
    }

    fn has_more(&self) -> bool {
        let nested =
            |property: &PropertyPreview| property.kind == "object" && property.subtype.as_deref() != Some("null");
        // The browser cuts the middle out of a long string, and with it the shape of a token.
        self.overflow
            || self.properties.iter().any(|property| property.kind == "string" && property.value.contains('…'))
            || self.subtype.as_deref() == Some("node")
            || self.properties.iter().any(nested)
            || self.entries.iter().any(|entry| entry.value.has_more())
    }
}
