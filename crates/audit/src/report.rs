//! What an audit found, as the runner tells it.

use serde::{Deserialize, Serialize};
use tabscope_model::Untrusted;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// After any redirects.
    pub url: Untrusted,
    pub scores: Vec<Score>,
    pub passed: usize,
    /// The weightiest first.
    pub failed: Vec<FailedAudit>,
    /// What makes the scores less sure, such as an audit that could not run.
    pub warnings: Vec<Untrusted>,
    pub milliseconds: f64,
    /// Lighthouse's own reports.
    pub json: Untrusted,
    pub html: Untrusted,
}

#[derive(Deserialize, Serialize)]
pub struct Score {
    pub id: String,
    pub title: String,
    /// From 0 to 1. `None` if an audit of the category could not run.
    pub score: Option<f64>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FailedAudit {
    pub id: String,
    pub title: String,
    pub score: f64,
    pub categories: Vec<String>,
    /// The first few of `total_nodes`.
    pub nodes: Vec<Node>,
    pub total_nodes: usize,
    pub description: String,
    /// The first few of the `total_findings` that are about no element, such as errors in the console.
    pub findings: Vec<Untrusted>,
    pub total_findings: usize,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    /// `None` if the element has left the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uid: Option<String>,
    pub selector: Untrusted,
    pub label: Untrusted,
    pub snippet: Untrusted,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Untrusted>,
    #[serde(skip_serializing)]
    pub(crate) backend_node_id: Option<i64>,
}
