//! Whose scripts took the time of a task or a thread. Times are milliseconds.

use serde::Serialize;
use tabscope_model::Untrusted;

use crate::location::{Code, Element};

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OtherThread {
    pub is_worker: bool,
    pub url: Untrusted,
    pub work: Work,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LongTask {
    pub ms: f64,
    pub at_ms: f64,
    /// The part spent on style and layout.
    pub layout_ms: f64,
    /// The target of the interaction that the task handled.
    pub element: Option<Element>,
    pub work: Work,
}

/// Whose scripts ran during some time. Each list has the largest first.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Work {
    pub script_ms: f64,
    /// The app's own.
    pub functions: Vec<HotFunction>,
    /// What ran with none of the app's functions on the stack, as when a framework renders a library's components.
    pub libraries: Vec<Share>,
    /// Where none of the app's functions took long: its component that rendered most often.
    pub rendered: Option<Rendered>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rendered {
    pub code: Code,
    pub count: u64,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HotFunction {
    pub code: Code,
    /// With all that it calls.
    pub ms: f64,
    /// The app's own, nearest first.
    pub callers: Vec<Code>,
    pub callees: Vec<Share>,
}

/// The time of one of the app's functions, or that of a package with the function that had most of it.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Share {
    pub code: Code,
    pub ms: f64,
}
