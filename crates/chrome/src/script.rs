//! What a script gave: its value, or what it threw.

use serde::de::DeserializeOwned;
use serde_json::Value;
use tabscope_cdp::Session;
use tabscope_cdp::runtime::{
    CallArgument, CallFunctionOn, EntryPreview, Evaluated, ObjectPreview, PropertyPreview, RemoteObject,
};
use tabscope_model::CallFrame;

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
    let answer = session.call(call);
    async move { returned(answer.await?) }
}

/// One argument for each item of a JSON array.
pub fn arguments(array: Value) -> Vec<CallArgument> {
    let Value::Array(items) = array else { return Vec::new() };
    items.into_iter().map(CallArgument::value).collect()
}

/// Reads a result that was returned by value.
pub fn parse<T: DeserializeOwned>(object: RemoteObject) -> Result<T> {
    serde_json::from_value(object.value).map_err(unexpected)
}

pub fn unexpected(error: serde_json::Error) -> Error {
    Error::UnexpectedAnswer(error.to_string())
}

/// The stack of an error, which holds its message and its frames.
fn error_description(object: &RemoteObject) -> Option<&str> {
    if object.subtype.as_deref() == Some("error") { object.description.as_deref() } else { None }
}

/// Where an error was made. Empty for any other value.
pub fn stack_of(object: &RemoteObject) -> Vec<CallFrame> {
    error_description(object).map(|stack| CallFrame::split_stack(stack).1).unwrap_or_default()
}

/// The value on one line, as a console shows it. An error gives its message without its stack.
pub fn text_of(object: &RemoteObject) -> String {
    if let Some(stack) = error_description(object) {
        return CallFrame::split_stack(stack).0.to_owned();
    }
    match (&object.value, &object.description, &object.preview) {
        (Value::String(text), ..) => text.clone(),
        (_, Some(source), _) if object.kind == "function" => tabscope_model::clip(source, 100),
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

/// Whether the page could tell more of the value than [`text_of`] does.
pub fn has_more(object: &RemoteObject) -> bool {
    let is_partial = object.preview.as_ref().is_none_or(is_partial);
    object.kind == "object" && (is_partial || error_description(object).is_some())
}

fn is_partial(preview: &ObjectPreview) -> bool {
    let is_nested = |it: &PropertyPreview| it.kind == "object" && it.subtype.as_deref() != Some("null");
    // The browser cuts the middle out of a long string, and with it the shape of a token.
    let is_cut = |it: &PropertyPreview| it.kind == "string" && it.value.contains('…');
    preview.overflow
        || preview.subtype.as_deref() == Some("node")
        || preview.properties.iter().any(|property| is_nested(property) || is_cut(property))
        || preview.entries.iter().any(|entry| is_partial(&entry.value))
}

/// For a value that is no object. `None` for `undefined`.
pub fn primitive_json(value: &RemoteObject) -> Option<String> {
    Some(match (value.kind.as_str(), value.unserializable_value.as_deref()) {
        ("undefined", _) => return None,
        ("function" | "symbol", _) => Value::from(text_of(value)).to_string(),
        (_, Some("-0")) => "0".into(),
        (_, Some(text)) => Value::from(text).to_string(),
        (_, None) => value.value.to_string(),
    })
}
