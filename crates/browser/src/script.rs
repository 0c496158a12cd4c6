//! What a script gave: its value, or what it threw.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::cdp::Session;
use crate::cdp::runtime::{
    CallArgument, CallFunctionOn, EntryPreview, Evaluated, ObjectPreview, PropertyPreview, RemoteObject,
};
use crate::sources::CallFrame;
use crate::{Error, Result};

/// The value, or [`Error::Script`] for what was thrown.
pub fn returned(evaluated: Evaluated) -> Result<RemoteObject> {
    let Some(details) = evaluated.exception_details else { return Ok(evaluated.result) };
    let thrown = details.exception.unwrap_or_default();
    let text = if thrown.kind.is_empty() { details.text } else { text_of(&thrown) };
    Err(Error::Script { text: text.into(), stack: stack_of(&thrown) })
}

/// Sends the call at once, whether or not the future is awaited.
pub fn call(session: &Session, call: CallFunctionOn) -> impl Future<Output = Result<RemoteObject>> + use<> {
    let answer = session.call_typed(call);
    async move { returned(answer.await?) }
}

/// One argument for each item of a JSON array.
pub(crate) fn arguments(array: Value) -> Vec<CallArgument> {
    let Value::Array(items) = array else { return Vec::new() };
    items.into_iter().map(CallArgument::value).collect()
}

/// Reads a result that was returned by value.
pub(crate) fn parse<T: DeserializeOwned>(object: RemoteObject) -> Result<T> {
    serde_json::from_value(object.value)
        .map_err(|error| Error::other(format!("The page gave an unexpected answer: {error}.")))
}

/// The stack of an error, which holds its message and its frames.
fn error_description(object: &RemoteObject) -> Option<&str> {
    object.description.as_deref().filter(|_| object.subtype.as_deref() == Some("error"))
}

/// Where an error was made. Empty for any other value.
pub(crate) fn stack_of(object: &RemoteObject) -> Vec<CallFrame> {
    error_description(object).map(|stack| CallFrame::split_stack(stack).1).unwrap_or_default()
}

/// The value on one line, as a console shows it. An error gives its message without its stack.
pub(crate) fn text_of(object: &RemoteObject) -> String {
    if let Some(stack) = error_description(object) {
        return CallFrame::split_stack(stack).0.to_owned();
    }
    match (&object.value, &object.description, &object.preview) {
        (Value::String(text), ..) => text.clone(),
        (_, Some(source), _) if object.kind == "function" => crate::clip(source, 100),
        (_, _, Some(preview)) => preview_text(preview),
        (_, Some(description), _) => description.clone(),
        _ if object.kind == "undefined" => "undefined".into(),
        (value, ..) => value.to_string(),
    }
}

fn preview_text(preview: &ObjectPreview) -> String {
    let literal =
        |kind: &str, text: &str| if kind == "string" { Value::from(text).to_string() } else { text.to_owned() };
    let is_list = matches!(preview.subtype.as_deref(), Some("array" | "typedarray"));
    if preview.kind != "object"
        || matches!(preview.subtype.as_deref(), Some("null" | "node" | "date" | "regexp" | "error"))
    {
        return literal(&preview.kind, &preview.description);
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
        entry.key.iter().chain([&entry.value]).map(preview_text).collect::<Vec<_>>().join(" => ")
    };
    let mut parts: Vec<_> = match preview.subtype.as_deref() {
        Some("map" | "set") => preview.entries.iter().map(entry).collect(),
        _ => preview.properties.iter().map(property).collect(),
    };
    parts.extend(preview.overflow.then(|| "…".into()));
    match preview.description.as_str() {
        _ if is_list => format!("[{}]", parts.join(", ")),
        "Object" => format!("{{{}}}", parts.join(", ")),
        class => format!("{class} {{{}}}", parts.join(", ")),
    }
}

/// For [`crate::Page::to_json`], which reads no preview.
impl From<RemoteObject> for crate::logs::RemoteObject {
    fn from(wire: RemoteObject) -> Self {
        let mut object = Self::default();
        (object.kind, object.subtype, object.value) = (wire.kind, wire.subtype, wire.value);
        (object.description, object.object_id) = (wire.description, wire.object_id);
        object.unserializable_value = wire.unserializable_value;
        object
    }
}
