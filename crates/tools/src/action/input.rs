//! The arguments of input by pointer and keys.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Result};
use crate::files::FilePath;
use crate::names::DRAG;

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ButtonName {
    Left,
    Right,
    Middle,
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
pub enum Modifier {
    Shift,
    Control,
    Alt,
    Meta,
}

impl Modifier {
    pub const ALL: [Self; 4] = [Self::Shift, Self::Control, Self::Alt, Self::Meta];

    pub fn name(self) -> &'static str {
        match self {
            Self::Shift => "Shift",
            Self::Control => "Control",
            Self::Alt => "Alt",
            Self::Meta => "Meta",
        }
    }
}

#[derive(Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Click {
    pub uid: String,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub dbl_click: bool,
    #[schemars(range(min = 1, max = 3))]
    pub count: Option<u8>,
    pub button: Option<ButtonName>,
    #[serde(default)]
    pub modifiers: Vec<Modifier>,
    /// From its top left
    pub x: Option<f64>,
    pub y: Option<f64>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub include_snapshot: bool,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClickAt {
    pub x: f64,
    pub y: f64,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub dbl_click: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub include_snapshot: bool,
}

#[derive(Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Hover {
    pub uid: String,
    pub x: Option<f64>,
    pub y: Option<f64>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub include_snapshot: bool,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Drag {
    #[serde(rename = "from_uid")]
    pub from_uid: String,
    #[serde(rename = "to_uid")]
    pub to_uid: Option<String>,
    pub delta_x: Option<f64>,
    pub delta_y: Option<f64>,
    /// Points within from_uid
    #[schemars(length(min = 2, max = 500))]
    pub path: Option<Vec<Point>>,
    pub from_x: Option<f64>,
    pub from_y: Option<f64>,
    pub to_x: Option<f64>,
    pub to_y: Option<f64>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub include_snapshot: bool,
}

impl Drag {
    /// The element that it ends in. Without `to_uid`, a point to go to lies in the dragged element itself.
    pub fn target(&self) -> Result<Option<&str>> {
        let target = self.to_uid.as_deref().or(self.to_x.or(self.to_y).map(|_| &*self.from_uid));
        let has_distance = [self.delta_x, self.delta_y].into_iter().flatten().any(|delta| delta != 0.0);
        let ways = [target.is_some(), has_distance, self.path.is_some()];
        match ways.iter().filter(|is_given| **is_given).count() {
            1 if self.path.is_some() && self.from_x.or(self.from_y).is_some() => {
                Err(Failure::invalid_arguments(DRAG, "a path begins at its first point, so leave out fromX and fromY"))
            }
            1 => Ok(target),
            _ => Err(Failure::invalid_arguments(
                DRAG,
                "give just one of: to_uid, a deltaX or deltaY other than 0, or path",
            )),
        }
    }
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Scroll {
    pub uid: Option<String>,
    pub delta_x: Option<f64>,
    pub delta_y: Option<f64>,
    pub until_text: Option<String>,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
pub struct Field {
    pub uid: String,
    pub value: String,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fill {
    #[serde(flatten)]
    pub field: Field,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub include_snapshot: bool,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FillForm {
    #[schemars(length(min = 1))]
    pub elements: Vec<Field>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub include_snapshot: bool,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TypeText {
    pub text: String,
    /// A key to press afterwards
    pub submit_key: Option<String>,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PressKey {
    pub key: String,
    #[schemars(range(min = 1, max = 500))]
    pub repeat: Option<u16>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub include_snapshot: bool,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UploadFile {
    pub uid: String,
    #[schemars(length(min = 1))]
    pub file_paths: Vec<FilePath>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub include_snapshot: bool,
}
