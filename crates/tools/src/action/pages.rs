//! The arguments of navigating, of choosing pages, and of waiting for one.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DialogChoice {
    Accept,
    Dismiss,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NavigationKind {
    Url,
    Back,
    Forward,
    Reload,
}

#[derive(Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NavigatePage {
    #[serde(rename = "type")]
    pub kind: Option<NavigationKind>,
    pub url: Option<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub ignore_cache: bool,
    pub handle_before_unload: Option<DialogChoice>,
    /// JavaScript to run before the new page's own
    pub init_script: Option<String>,
    /// For inspect_calls
    pub record_calls: Option<bool>,
    /// ms
    pub timeout: Option<u64>,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HandleDialog {
    pub action: DialogChoice,
    pub prompt_text: Option<String>,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NewPage {
    pub url: String,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub background: bool,
    /// Pages with the same name share cookies and storage, apart from all others
    pub isolated_context: Option<String>,
    /// For inspect_calls
    pub record_calls: Option<bool>,
    /// ms
    pub timeout: Option<u64>,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SelectPage {
    #[serde(default, skip_serializing_if = "Not::not")]
    pub bring_to_front: bool,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClosePage {
    pub handle_before_unload: Option<DialogChoice>,
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ElementState {
    Visible,
    Hidden,
    Enabled,
    Disabled,
    Checked,
    Unchecked,
}

#[derive(Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct WaitFor {
    #[schemars(length(min = 1, max = 50))]
    pub text: Vec<String>,
    #[schemars(length(min = 1, max = 50))]
    pub text_gone: Vec<String>,
    /// Part of it
    pub url: Option<String>,
    pub uid: Option<String>,
    pub state: Option<ElementState>,
    pub value: Option<String>,
    /// ms
    pub timeout: Option<u64>,
    /// false: hidden text counts
    pub visible: Option<bool>,
}
