//! The arguments of changing a page's surroundings: emulation, scripts and storage.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabscope_chrome::NetworkProfile;

use crate::devices::DEVICES;
use crate::files::FilePath;

pub const MAX_SIDE: u32 = 10_000;

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Emulate {
    #[schemars(extend("enum" = NetworkProfile::ALL.map(|profile| profile.name)))]
    pub network_conditions: Option<String>,
    #[schemars(range(min = 1, max = 20))]
    pub cpu_throttling_rate: Option<f64>,
    /// latitude,longitude
    pub geolocation: Option<String>,
    pub user_agent: Option<String>,
    #[schemars(extend("enum" = ["dark", "light", "auto"]))]
    pub color_scheme: Option<String>,
    #[schemars(extend("enum" = ["active", "none", "auto"]))]
    pub forced_colors: Option<String>,
    #[schemars(extend("enum" = ["more", "less", "custom", "no-preference", "auto"]))]
    pub prefers_contrast: Option<String>,
    #[schemars(extend("enum" = ["reduce", "no-preference", "auto"]))]
    pub prefers_reduced_motion: Option<String>,
    /// 390x844x2,mobile,touch,landscape
    pub viewport: Option<String>,
    /// JSON object; "" clears
    pub extra_http_headers: Option<String>,
    #[schemars(extend("enum" = DEVICES.map(|device| device.name)))]
    pub device: Option<String>,
    pub locale: Option<String>,
    pub timezone: Option<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub reduced_motion: bool,
    #[schemars(extend("enum" = ["screen", "print"]))]
    pub media: Option<String>,
    #[serde(default)]
    pub permissions: Vec<String>,
    /// USER:PASSWORD
    pub http_credentials: Option<String>,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
pub struct ResizePage {
    #[schemars(range(min = 1, max = MAX_SIDE))]
    pub width: u32,
    #[schemars(range(min = 1, max = MAX_SIDE))]
    pub height: u32,
}

#[derive(Clone, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ScriptFormat {
    Function,
    Script,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EvaluateScript {
    /// Such as async (el) => el.innerText
    pub function: Option<String>,
    /// uids to pass as elements
    #[serde(default)]
    pub args: Vec<String>,
    /// Read the source from this file
    pub source_path: Option<FilePath>,
    pub format: Option<ScriptFormat>,
    /// Save the result here
    pub file_path: Option<FilePath>,
    /// accept (default), dismiss, or a prompt's answer
    pub dialog_action: Option<String>,
    pub wait_for_stable_dom: Option<bool>,
    pub service_worker_id: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum StorageAction {
    List,
    Set,
    Delete,
    Clear,
    Save,
    Load,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum StorageKind {
    Cookies,
    Local,
    Session,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ManageStorage {
    pub action: StorageAction,
    pub kind: Option<StorageKind>,
    pub name: Option<String>,
    pub value: Option<String>,
    pub file_path: Option<FilePath>,
}
