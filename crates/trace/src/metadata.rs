//! What a trace file holds beside its events.

use std::borrow::Borrow;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tabscope_model::{CallFrame, Reveal, Untrusted};

use crate::Coverage;

/// What a trace file says about its recording, under the names that DevTools uses.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Metadata {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_throttling: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network_throttling: Option<String>,
    /// The recording screen's pixel ratio, given when a device was emulated.
    #[serde(rename = "hostDPR", skip_serializing_if = "Option::is_none")]
    pub host_dpr: Option<f64>,
    /// Such as `390x844x2,mobile`, or `none`. This and the next are not DevTools' own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub emulated_viewport: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_ignored: Option<bool>,
    /// The recording was started in order to load the page anew, so what came before is of no interest.
    pub starts_with_reload: bool,
    /// The scripts that the document had fetched when the recording began. V8 lists those of earlier ones too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub document_scripts: Vec<String>,
    /// The functions of the components whose renders were counted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub components: Vec<ComponentSite>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
    /// Left as text, so that one of a later version can be told from a damaged one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Box<RawValue>>,
    pub data_loss_occurred: bool,
    pub source_maps: Vec<EmbeddedMap>,
}

/// Where a component's function starts in the script that ran. Lines and columns count from 0.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ComponentSite {
    /// By which the reports of its renders name it.
    pub id: usize,
    pub function: String,
    pub url: String,
    pub line: i64,
    pub column: i64,
    /// The names of its states, which the reports know only by their order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<String>,
}

impl ComponentSite {
    pub fn new(id: usize, function: &CallFrame, states: Vec<String>) -> Self {
        let CallFrame { function, url, line, column, .. } = function;
        Self { id, function: function.reveal().into(), url: url.reveal().into(), line: *line, column: *column, states }
    }
}

impl Metadata {
    pub fn list_document_scripts(&mut self, urls: impl Iterator<Item = impl Borrow<Untrusted>>) {
        self.document_scripts = urls.map(|url| url.borrow().reveal().into()).collect();
    }
}

/// A script's source map, kept in the trace so that it can be used without the site.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EmbeddedMap {
    #[serde(default)]
    pub url: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_map_url: Option<String>,
    pub source_map: Box<RawValue>,
}
