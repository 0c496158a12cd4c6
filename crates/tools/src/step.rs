//! A call within another call.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

pub const MAX_STEPS: usize = 100;

// As a caller writes it. (Not a doc comment, which would go into every schema.)
#[derive(Clone, Deserialize, JsonSchema)]
pub struct Step {
    pub tool: String,
    /// JSON object: {"uid":"1_4"}
    arguments: Option<String>,
}

impl Step {
    pub fn new(tool: String, arguments: &Map<String, Value>) -> Self {
        Self { tool, arguments: Some(Value::from(arguments.clone()).to_string()) }
    }

    pub fn arguments(&self) -> serde_json::Result<Map<String, Value>> {
        serde_json::from_str(self.arguments.as_deref().filter(|text| !text.trim().is_empty()).unwrap_or("{}"))
    }
}

/// The tool and the arguments of each step among a call's checked `arguments`.
pub fn calls_in(arguments: &Map<String, Value>) -> Vec<(String, Map<String, Value>)> {
    let steps = arguments.get("steps").and_then(|steps| Vec::<Step>::deserialize(steps).ok()).unwrap_or_default();
    steps.iter().filter_map(|step| Some((step.tool.clone(), step.arguments().ok()?))).collect()
}
