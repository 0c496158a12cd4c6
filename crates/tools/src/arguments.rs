//! Checks arguments against a tool's schema, taking the forms in which clients really send them.

use serde_json::{Map, Value};
use tabscope_reply::clip;

/// Numbers, booleans, arrays and objects may come as text, and `null` means "left out".
pub fn check(schema: &Map<String, Value>, given: Map<String, Value>, path: &str) -> Result<Map<String, Value>, String> {
    let none = Map::new();
    let properties = schema.get("properties").and_then(Value::as_object).unwrap_or(&none);
    let mut checked = Map::new();
    for (name, value) in given.into_iter().filter(|(_, value)| !value.is_null()) {
        let Some(property) = properties.get(&name) else {
            let names = || properties.keys().map(String::as_str);
            let guess = crate::nearest(&name, names()).map(|it| format!(" Did you mean {it}?")).unwrap_or_default();
            let expected = if properties.is_empty() { "none".into() } else { names().collect::<Vec<_>>().join(", ") };
            return Err(format!("unknown argument {path}{}.{guess} Expected: {expected}", clip(&name, 60)));
        };
        let value = coerce(property, value, &format!("{path}{name}"))?;
        checked.insert(name, value);
    }
    let required = schema.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    match required.into_iter().find(|name| !checked.contains_key(*name)) {
        Some(name) => Err(format!("{path}{name} is required")),
        None => Ok(checked),
    }
}

fn coerce(schema: &Value, value: Value, name: &str) -> Result<Value, String> {
    let kind = schema["type"].as_str().unwrap_or_default();
    let parsed = value.as_str().filter(|_| kind != "string").and_then(|text| serde_json::from_str::<Value>(text).ok());
    let bound = |key: &str| schema[key].as_f64();
    let wrong = |wanted: &str| Err(format!("{name} must be {wanted}"));
    match (kind, parsed.filter(|it| kind != "array" || it.is_array() || it.is_object()).unwrap_or(value)) {
        ("string", value) => {
            let text = if let Value::String(text) = value { text } else { value.to_string() };
            let Some(choices) = schema["enum"].as_array() else {
                return if text.is_empty() && bound("minLength").is_some() {
                    wrong("text that is not empty")
                } else {
                    Ok(text.into())
                };
            };
            let choices: Vec<_> = choices.iter().filter_map(Value::as_str).collect();
            let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(text.trim()));
            choice.map_or_else(
                || wrong(&format!("one of {}, not {:?}", choices.join(", "), clip(&text, 60))),
                |it| Ok((*it).into()),
            )
        }
        ("number" | "integer", Value::Number(number)) => {
            let number = number.as_f64().unwrap_or_default();
            // No whole-number argument is ever negative.
            let least = bound("minimum").or((kind == "integer").then_some(0.0));
            match (least.filter(|least| number < *least), bound("maximum").filter(|limit| number > *limit)) {
                (Some(least), _) => wrong(&format!("at least {least}")),
                (_, Some(limit)) => wrong(&format!("at most {limit}")),
                _ if number.fract() == 0.0 && number.abs() < 9e15 => Ok((number as i64).into()),
                _ if kind == "integer" => wrong("a whole number"),
                _ => Ok(number.into()),
            }
        }
        ("number" | "integer", _) => wrong("a number"),
        ("boolean", value) if value.is_boolean() => Ok(value),
        ("boolean", _) => wrong("true or false"),
        ("array", value) => {
            let items = if let Value::Array(items) = value { items } else { vec![value] };
            match (
                bound("minItems").filter(|least| (items.len() as f64) < *least),
                bound("maxItems").filter(|limit| items.len() as f64 > *limit),
            ) {
                (Some(least), _) => wrong(&format!("a list of at least {least}")),
                (_, Some(limit)) => wrong(&format!("a list of at most {limit}")),
                _ => items
                    .into_iter()
                    .enumerate()
                    .map(|(at, item)| coerce(&schema["items"], item, &format!("{name}[{at}]")))
                    .collect(),
            }
        }
        ("object", Value::Object(fields)) => {
            match schema.as_object().filter(|schema| schema.contains_key("properties")) {
                Some(schema) => check(schema, fields, &format!("{name}.")).map(Value::Object),
                None => Ok(fields.into()),
            }
        }
        _ => wrong("an object"),
    }
}
