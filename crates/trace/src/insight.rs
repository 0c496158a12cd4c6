//! What an insight is, and the table of all of them.

use serde::Serialize;

use crate::finding::Finding;
use crate::metrics::Metric;

/// For ranking only: wasted bytes that weigh as much as a whole good LCP.
const HEAVY_BYTES: f64 = 4e6;

const MAX_FINDINGS: usize = 100;

macro_rules! insights {
    ($($name:ident, $title:literal, $advice:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
        pub enum InsightName { $($name),* }

        impl InsightName {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn as_str(self) -> &'static str {
                match self { $(Self::$name => stringify!($name)),* }
            }

            pub fn title(self) -> &'static str {
                match self { $(Self::$name => $title),* }
            }

            /// How the problem is usually fixed.
            fn advice(self) -> &'static str {
                match self { $(Self::$name => $advice),* }
            }
        }
    };
}

insights! {
    INPBreakdown, "INP breakdown",
        "Shorten the largest phase: other tasks cause input delay, handlers cause processing, and rendering causes presentation delay. Paint first, then do the rest after `await scheduler.yield()` or in a worker.";
    LCPBreakdown, "LCP breakdown",
        "Shorten the largest phase. Both delays should be near zero: start the image early, and let nothing block its paint.";
    LCPDiscovery, "LCP request discovery",
        "Put the image in the HTML or preload it, give it fetchpriority=\"high\", and do not lazy-load it.";
    CLSCulprits, "Layout shift culprits",
        "Reserve the space beforehand with width and height, aspect-ratio or min-height; animate transform only; match fallback font metrics.";
    RenderBlocking, "Render-blocking requests",
        "Inline the styles that the first screen needs, and load scripts with defer, async or type=\"module\".";
    NetworkDependencyTree, "Network dependency tree",
        "Shorten the longest chain: preload what is found late, inline what is small, and preconnect to the few other origins that matter.";
    ImageDelivery, "Image delivery",
        "Serve AVIF or WebP at the size shown, through srcset; use video in place of large GIFs.";
    DocumentLatency, "Document request latency",
        "Link to the final URL, answer within 600 ms, and compress the HTML.";
    FontDisplay, "Font display",
        "Set font-display to swap or optional, so that text shows while the font loads.";
    Viewport, "Viewport for mobile",
        "Add <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">.";
    DOMSize, "DOM size",
        "Render only what is in view, by virtualising long lists or with content-visibility: auto.";
    ThirdParties, "Third parties",
        "Drop the ones that are not needed, and load the others after the page's own content.";
    DuplicatedJavaScript, "Duplicated JavaScript",
        "Move shared modules into a common chunk, and settle on one version of each package.";
    SlowCSSSelector, "CSS selector costs",
        "End selectors in a class or id, and simplify those that are tried often and seldom match.";
    ForcedReflow, "Forced reflow",
        "Read all geometry (offsetWidth, getBoundingClientRect and the like) before changing styles or the DOM, not in between.";
    Cache, "Cache lifetimes",
        "Put a content hash in the file name and send Cache-Control: max-age=31536000, immutable.";
    CharacterSet, "Character encoding",
        "Add charset=utf-8 to the Content-Type header, or put <meta charset=\"utf-8\"> in the first 1,024 bytes.";
    ModernHTTP, "Modern HTTP",
        "Serve these origins over HTTP/2 or HTTP/3, so that requests do not queue for one of six connections.";
    LegacyJavaScript, "Legacy JavaScript",
        "Build for current browsers: raise the compiler's target and drop polyfills of features that they all have.";
    Smoothness, "Dropped frames",
        "Keep each frame's handlers and callbacks under 10 ms, or move their work to a worker; animate transform and opacity only.";
    Renders, "Component renders",
        "Move the state down to where it is used, memoise the component and give it stable props, or render only the rows in view.";
    UnusedCode, "Unused JavaScript and CSS",
        "Load what other routes and rare actions need with import(), and import single modules of large packages.";
    CpuProfile, "CPU profile",
        "Narrow it with query, fromMs and toMs, or sum it up with groupBy file or package.";
}

impl InsightName {
    /// Whether a slower machine could change its state.
    pub(crate) fn is_timed(self) -> bool {
        use InsightName::*;
        matches!(
            self,
            INPBreakdown
                | LCPBreakdown
                | DocumentLatency
                | DOMSize
                | FontDisplay
                | ForcedReflow
                | SlowCSSSelector
                | Smoothness
        )
    }

    /// Whether it needs the requests of a load.
    pub fn concerns_loading(self) -> bool {
        use InsightName::*;
        !matches!(self, INPBreakdown | Viewport | SlowCSSSelector | Smoothness | Renders | UnusedCode | CpuProfile)
    }

    /// Ignores case, and anything but letters.
    pub fn find(name: &str) -> Option<Self> {
        let name: String = name.chars().filter(char::is_ascii_alphabetic).collect();
        Self::ALL.iter().copied().find(|known| known.as_str().eq_ignore_ascii_case(&name))
    }
}

/// From the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum State {
    Failed,
    /// There is something to see, but no limit was passed.
    Informative,
    Passed,
    /// The trace lacks what it takes to tell.
    Unmeasured,
}

/// Estimates from the observed timings; zero where nothing would be saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Savings {
    pub fcp_ms: f64,
    pub lcp_ms: f64,
    pub inp_ms: f64,
    pub bytes: f64,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Insight {
    pub name: InsightName,
    pub state: State,
    /// One sentence, in which nothing comes from the page.
    pub headline: String,
    /// The most telling first.
    pub findings: Vec<Finding>,
    pub findings_left_out: usize,
    /// How the problem is usually fixed.
    pub advice: &'static str,
    pub savings: Savings,
    /// How much it matters, where 1 is a metric's whole allowance.
    pub impact: f64,
    /// The cache hid some of what it weighs, so the impact may be higher.
    pub is_partial: bool,
}

/// What an insight's function returns.
pub(crate) struct Outcome {
    pub state: State,
    pub headline: String,
    pub findings: Vec<Finding>,
    pub savings: Savings,
    /// Given where the savings do not express it.
    pub impact: f64,
    pub is_partial: bool,
    /// Given where the insight's usual advice does not fit.
    pub advice: Option<&'static str>,
}

impl Outcome {
    pub fn new(state: State, headline: impl Into<String>, findings: Vec<Finding>) -> Self {
        let (headline, savings) = (headline.into(), Savings::default());
        Self { state, headline, findings, savings, impact: 0.0, is_partial: false, advice: None }
    }

    pub fn passed(headline: &str) -> Self {
        Self::new(State::Passed, headline, Vec::new())
    }

    pub fn unmeasured(headline: &str) -> Self {
        Self::new(State::Unmeasured, headline, Vec::new())
    }

    pub fn needs_load() -> Self {
        Self::unmeasured("This needs a page load; record one with reload.")
    }

    pub fn saving(self, savings: Savings) -> Self {
        Self { savings, ..self }
    }

    pub fn weighing(self, impact: f64) -> Self {
        Self { impact, ..self }
    }

    pub fn into_insight(self, name: InsightName) -> Insight {
        let Self { state, headline, mut findings, savings, impact, is_partial, advice } = self;
        let findings_left_out = findings.len().saturating_sub(MAX_FINDINGS);
        findings.truncate(MAX_FINDINGS);
        let impact = [
            savings.lcp_ms / Metric::Lcp.good(),
            savings.fcp_ms / Metric::Fcp.good(),
            savings.inp_ms / Metric::Inp.good(),
            savings.bytes / HEAVY_BYTES,
        ]
        .into_iter()
        .fold(impact, f64::max);
        let advice = advice.unwrap_or(name.advice());
        Insight { name, state, headline, findings, findings_left_out, advice, savings, impact, is_partial }
    }
}
