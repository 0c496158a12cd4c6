//! Refuses input that holds the mask. A model that copies a reply back would store `<redacted>` in place of a value.

use serde_json::{Map, Value};
use tabscope_reply::{MASK, holds_mask};

use crate::context::Tool;
use crate::failure::{Failure, FailureKind, Result};

/// Searches see masked text and a tip is only shown. Steps are checked one by one.
const MAY_HOLD_MASK: &[&str] = &["query", "className", "propertyName", "tip", "steps"];

const USUAL_WAY: &str = "Give the real value, or work on it within the page by a script.";

pub fn check(tool: &Tool, arguments: &Map<String, Value>) -> Result {
    let is_search = |name: &str| MAY_HOLD_MASK.contains(&name) || tool.read_only && name == "text";
    let mut checked = arguments.iter().filter(|(name, _)| !is_search(name));
    let Some(name) = checked.find_map(|(name, value)| holder(name, value)) else { return Ok(()) };
    let way =
        if name.ends_with("uid") { "Give the element's uid." } else { tool.way_without_mask.unwrap_or(USUAL_WAY) };
    Err(Failure::new(format!("{name} holds {MASK}, which stands for a secret in replies only, so nothing was done."))
        .of_kind(FailureKind::InvalidArguments)
        .next(way))
}

/// The name of the innermost argument that holds the mask.
fn holder<'a>(name: &'a str, value: &'a Value) -> Option<&'a str> {
    match value {
        Value::String(text) => holds_mask(text).then_some(name),
        Value::Array(items) => items.iter().find_map(|item| holder(name, item)),
        Value::Object(fields) => fields.iter().find_map(|(name, field)| holder(name, field)),
        _ => None,
    }
}
