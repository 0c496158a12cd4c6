//! The device, network and place that a page is made to believe in.

use std::collections::BTreeMap;

use serde::Serialize;
use tabscope_chrome::NetworkProfile;

#[derive(Clone, Default, PartialEq)]
pub struct Emulation {
    pub network: Option<NetworkProfile>,
    pub cpu_slowdown: Option<f64>,
    /// Latitude and longitude.
    pub geolocation: Option<(f64, f64)>,
    pub user_agent: Option<String>,
    pub locale: Option<String>,
    pub timezone: Option<String>,
    /// `screen` or `print`.
    pub media_type: Option<String>,
    /// CSS media features, such as `prefers-color-scheme`.
    pub media: BTreeMap<&'static str, String>,
    pub viewport: Option<Viewport>,
    /// Sent to every site, so no credential belongs here.
    pub extra_headers: BTreeMap<String, String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Viewport {
    pub device_scale_factor: f64,
    pub is_mobile: bool,
    pub has_touch: bool,
    pub is_landscape: bool,
    pub width: u32,
    pub height: u32,
}
