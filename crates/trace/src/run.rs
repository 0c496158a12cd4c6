//! The values of one run, and how they spread over several.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use statrs::statistics::{Data, Median};

pub(crate) const CPU_TIME: &str = "Main thread CPU time";

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Spread {
    pub median: f64,
    pub least: f64,
    pub most: f64,
    pub runs: usize,
}

impl Spread {
    pub(crate) fn of(values: Vec<f64>) -> Option<Self> {
        let (least, most) = (values.iter().copied().reduce(f64::min)?, values.iter().copied().reduce(f64::max)?);
        Some(Self { least, most, runs: values.len(), median: Data::new(values).median() })
    }
}

/// What one run measured of one insight set.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub(crate) values: BTreeMap<String, f64>,
    /// Whether each insight that was measured failed.
    #[serde(default)]
    pub(crate) failed: BTreeMap<String, bool>,
    pub(crate) contention: Option<f64>,
    /// The milliseconds that a fixed piece of work took just after the run.
    pub(crate) pace: Option<f64>,
    /// Of the set.
    pub(crate) seconds: Option<f64>,
}

impl Run {
    pub(crate) fn cpu_ms(&self) -> Option<f64> {
        self.values.get(CPU_TIME).copied()
    }
}
