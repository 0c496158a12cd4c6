//! The Web Vitals of an insight set. Times are milliseconds; `at_ms` counts from the start of the set.

use serde::{Deserialize, Serialize};
use tabscope_model::Untrusted;

use crate::format::format_ms;
use crate::location::{Code, Element};
use crate::work::Work;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Start {
    /// The page was already there.
    TraceStart,
    Load,
    /// A script changed the URL and the content in answer to an interaction.
    SoftNavigation,
    /// There are only CPU samples.
    NoPage,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Metrics {
    pub lcp: Option<Lcp>,
    pub inp: Option<Interaction>,
    pub cls: Cls,
    pub fcp_ms: Option<f64>,
    pub ttfb_ms: Option<f64>,
    pub tbt_ms: f64,
}

impl Metrics {
    pub fn value(&self, metric: Metric) -> Option<f64> {
        match metric {
            Metric::Lcp => self.lcp.as_ref().map(|lcp| lcp.ms),
            Metric::Inp => self.inp.as_ref().map(|inp| inp.ms),
            Metric::Cls => Some(self.cls.score),
            Metric::Fcp => self.fcp_ms,
            Metric::Ttfb => self.ttfb_ms,
            Metric::Tbt => Some(self.tbt_ms),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Metric {
    Lcp,
    Inp,
    Cls,
    Fcp,
    Ttfb,
    Tbt,
}

impl Metric {
    pub const ALL: [Self; 6] = [Self::Lcp, Self::Inp, Self::Cls, Self::Fcp, Self::Ttfb, Self::Tbt];

    pub fn name(self) -> &'static str {
        match self {
            Self::Lcp => "LCP",
            Self::Inp => "INP",
            Self::Cls => "CLS",
            Self::Fcp => "FCP",
            Self::Ttfb => "TTFB",
            Self::Tbt => "TBT",
        }
    }

    /// The Web Vitals limit of a good value.
    pub fn good(self) -> f64 {
        match self {
            Self::Lcp => 2500.0,
            Self::Inp | Self::Tbt => 200.0,
            Self::Cls => 0.1,
            Self::Fcp => 1800.0,
            Self::Ttfb => 800.0,
        }
    }

    /// A value with its unit.
    pub fn format(self, value: f64) -> String {
        if self == Self::Cls { format!("{value:.3}") } else { format_ms(value) }
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Lcp {
    pub ms: f64,
    pub element: Option<Element>,
    pub image_url: Option<Untrusted>,
    pub phases: Option<LcpPhases>,
}

/// They add up to the LCP. Text has nothing to load.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LcpPhases {
    pub ttfb_ms: f64,
    pub load_delay_ms: Option<f64>,
    pub load_duration_ms: Option<f64>,
    pub render_delay_ms: f64,
}

impl LcpPhases {
    pub fn named(&self) -> impl Iterator<Item = (&'static str, f64)> {
        [
            ("TTFB", Some(self.ttfb_ms)),
            ("Load delay", self.load_delay_ms),
            ("Load duration", self.load_duration_ms),
            ("Render delay", Some(self.render_delay_ms)),
        ]
        .into_iter()
        .filter_map(|(name, ms)| Some((name, ms?)))
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Interaction {
    pub ms: f64,
    pub at_ms: f64,
    /// The DOM event whose handlers ran longest.
    pub event: Untrusted,
    pub element: Option<Element>,
    pub input_delay_ms: f64,
    pub processing_ms: f64,
    pub presentation_delay_ms: f64,
    /// Of style and layout, in all three phases.
    pub layout_ms: f64,
    pub work: Work,
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cls {
    pub score: f64,
    pub shift_count: usize,
    /// The largest shifts of the worst burst, largest first.
    pub shifts: Vec<Shift>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Shift {
    pub score: f64,
    pub at_ms: f64,
    pub moved: Vec<Moved>,
    /// What changed in the frame that shifted, likeliest first.
    pub causes: Vec<ShiftCause>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Moved {
    pub element: Element,
    pub right_px: f64,
    pub down_px: f64,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ShiftCause {
    pub change: Change,
    pub element: Option<Element>,
    /// The image or font that arrived.
    pub url: Option<Untrusted>,
    /// The line of script that made the change.
    pub code: Option<Code>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Change {
    UnsizedImage,
    WebFont,
    Animated,
    Restyled,
    Inserted,
    Removed,
    Content,
}
