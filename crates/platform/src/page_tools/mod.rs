//! Tools that a page offers. All that they say, their schemas too, is the page's word.

mod schema;
pub mod third_party;
pub mod webmcp;

use std::collections::HashMap;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use tabscope_model::{Reveal, Role, Untrusted, phrase};

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PageTool {
    /// Unique among the page's tools of this kind: a second `search` is `search#2`.
    pub name: Untrusted,
    #[serde(default)]
    pub description: Untrusted,
    #[serde(default, deserialize_with = "as_json", skip_serializing_if = "Option::is_none")]
    pub input_schema: Option<Untrusted>,
    #[serde(default, deserialize_with = "as_json", skip_serializing_if = "Option::is_none")]
    pub annotations: Option<Untrusted>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<Group>,
    /// For a tool of an inner frame, which may be another site's.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub frame_url: Option<Untrusted>,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Group {
    pub name: Untrusted,
    pub description: Untrusted,
}

fn json_text(value: &Value) -> Untrusted {
    Untrusted::with_role(value.to_string(), Role::Json)
}

fn json_value(text: Option<&Untrusted>) -> Value {
    text.and_then(|text| serde_json::from_str(&text.reveal()).ok()).unwrap_or_default()
}

fn as_json<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Untrusted>, D::Error> {
    Ok(Option::<Value>::deserialize(deserializer)?.as_ref().map(json_text))
}

fn number_repeated_names(tools: &mut [PageTool]) {
    let mut counts = HashMap::new();
    for tool in tools {
        let count = counts.entry(tool.name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            tool.name = phrase!("{}#{count}", &tool.name);
        }
    }
}
