//! Tools that a page offers. All that they say, their schemas too, is the page's word.

mod schema;
pub mod third_party;
pub mod webmcp;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PageTool {
    /// Unique among the page's tools of this kind: a second `search` is `search#2`.
    pub name: String,
    #[serde(default)]
    pub description: String,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub input_schema: Value,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub annotations: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<Group>,
    /// For a tool of an inner frame, which may be another site's.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub frame_url: Option<String>,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Group {
    pub name: String,
    pub description: String,
}

fn number_repeated_names(tools: &mut [PageTool]) {
    let mut counts = HashMap::new();
    for tool in tools {
        let count = counts.entry(tool.name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            tool.name += &format!("#{count}");
        }
    }
}
