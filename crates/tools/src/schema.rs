//! Schemas that every model API takes: one plain `type` per property, and none of the keywords that some refuse.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

use crate::files::PATH_FORMAT;

const KEPT: &[&str] = &[
    "type",
    "description",
    "properties",
    "required",
    "items",
    "enum",
    "default",
    "minimum",
    "maximum",
    "minItems",
    "maxItems",
    "minLength",
];

pub fn generate<A: JsonSchema>() -> Value {
    let generator = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true).into_generator();
    generator.into_root_schema_for::<A>().to_value()
}

/// The arguments that are a path or a list of paths.
pub fn path_arguments(schema: &Value) -> Vec<String> {
    let is_path = |property: &Value| property["format"] == PATH_FORMAT || property["items"]["format"] == PATH_FORMAT;
    let properties = schema["properties"].as_object().into_iter().flatten();
    properties.filter(|(_, property)| is_path(property)).map(|(name, _)| name.clone()).collect()
}

pub fn portable(mut schema: Value) -> Map<String, Value> {
    flatten(&mut schema);
    let Value::Object(mut schema) = schema else { return Map::new() };
    schema.shift_remove("description");
    schema.entry("properties").or_insert_with(|| Map::new().into());
    schema
}

fn flatten(schema: &mut Value) {
    let Some(object) = schema.as_object_mut() else { return };
    // An optional value is described as that value or null.
    if let Some(Value::Array(choices)) = object.shift_remove("anyOf").or_else(|| object.shift_remove("allOf")) {
        let real = choices.into_iter().find(|choice| choice["type"] != "null");
        real.iter()
            .filter_map(Value::as_object)
            .flatten()
            .for_each(|(key, value)| _ = object.entry(key).or_insert(value.clone()));
    }
    if let Some(kind) =
        object.get("type").and_then(Value::as_array).and_then(|kinds| kinds.iter().find(|kind| *kind != "null"))
    {
        object.insert("type".into(), kind.clone());
    }
    // What goes without saying costs tokens in every conversation.
    let is_unsigned = object.get("format").and_then(Value::as_str).is_some_and(|format| format.starts_with("uint"));
    let is_obvious = |key: &str, value: &Value| match key {
        "default" => {
            value.is_null()
                || *value == false
                || *value == 0
                || *value == ""
                || value.as_array().is_some_and(Vec::is_empty)
        }
        "minimum" => is_unsigned && *value == 0,
        _ => false,
    };
    object.retain(|key, value| KEPT.contains(&key.as_str()) && !is_obvious(key, value));
    for (key, value) in object {
        match (key.as_str(), value) {
            ("enum", Value::Array(choices)) => choices.retain(|choice| !choice.is_null()),
            ("description", Value::String(text)) => *text = text.replace('\n', " "),
            ("properties", Value::Object(properties)) => properties.values_mut().for_each(flatten),
            ("items", items) => flatten(items),
            _ => {}
        }
    }
}
