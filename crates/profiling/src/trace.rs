//! Starts a trace, and ends it however the call ends.

use std::sync::Arc;
use std::time::Duration;

use tabscope_cdp::Session;
use tabscope_cdp::page::{GetLayoutMetrics, VisualViewport};
use tabscope_cdp::tracing::{End, Start, TraceConfig, TracingComplete};
use tabscope_chrome::{Capability, Stream, Subscription};
use tabscope_page::cache::{self, CacheBypass};
use tabscope_page::{Error, Page, action};
use tokio::sync::{Mutex, OwnedMutexGuard, mpsc};
use tokio::time::timeout;

const CATEGORIES: [&str; 14] = [
    "blink.console",
    "blink.user_timing",
    // The handling of protocol commands, which tells our own work from the page's.
    "devtools",
    "devtools.timeline",
    "loading",
    "v8",
    "v8.execute",
    "disabled-by-default-devtools.target-rundown",
    "disabled-by-default-devtools.timeline",
    "disabled-by-default-devtools.timeline.frame",
    "disabled-by-default-devtools.timeline.stack",
    "disabled-by-default-devtools.v8-source-rundown",
    "disabled-by-default-devtools.v8-source-rundown-sources",
    "disabled-by-default-v8.cpu_profiler",
];
/// What changed, which names the cause of a shift. While CSS is covered, it makes inserting a rule take up to a second.
const INVALIDATIONS: &str = "disabled-by-default-devtools.timeline.invalidationTracking";
/// It slows style recalculation severalfold, so it is recorded only on request.
const SELECTOR_STATS: &str = "disabled-by-default-blink.debug";
const SCREENSHOTS: &str = "disabled-by-default-devtools.screenshot";
const DEFAULT_BUFFER_MB: u32 = 500;
const STOP_TIMEOUT: Duration = Duration::from_secs(60);
/// Long enough for an abandoned trace to finish stopping.
const LEASE_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Default)]
struct TraceLock(Arc<Mutex<()>>);

/// The right to trace in a browser, which records one trace at a time, whether for us or for Lighthouse.
pub struct TraceLease {
    _guard: OwnedMutexGuard<()>,
}

impl TraceLease {
    /// `None` if another trace or audit keeps it.
    pub async fn take(page: &Page) -> Option<Self> {
        let guard = page.browser().slot::<TraceLock>().0.clone().lock_owned();
        Some(Self { _guard: timeout(LEASE_TIMEOUT, guard).await.ok()? })
    }
}

#[derive(Clone)]
pub struct TraceOptions {
    /// A hard reload alone would still take from the cache what the page fetches after its load event.
    pub ignore_cache: bool,
    pub selector_stats: bool,
    /// For the filmstrip that DevTools shows of a saved trace.
    pub screenshots: bool,
    /// Coverage is recorded beside the trace.
    pub coverage: bool,
    pub buffer_mb: Option<u32>,
}

pub enum TraceStartError {
    /// A trace or an audit is running in the browser, ours or another program's.
    Busy,
    Failed(Error),
}

/// A running trace. Dropping it stops the trace and discards it.
pub struct Trace(Option<Running>);

pub struct FinishedTrace {
    /// In Perfetto's binary format.
    pub stream: Stream,
    /// The buffer filled, so the end of the trace is missing.
    pub lost_data: bool,
}

struct Running {
    session: Session,
    cache_bypass: Option<CacheBypass>,
    completions: mpsc::UnboundedReceiver<TracingComplete>,
    _listener: Subscription,
    _lease: TraceLease,
    _measuring: Box<dyn Send + Sync>,
}

impl Trace {
    pub async fn start(page: &Arc<Page>, options: TraceOptions) -> Result<Self, TraceStartError> {
        let lease = TraceLease::take(page).await.ok_or(TraceStartError::Busy)?;
        let session = page.session().map_err(TraceStartError::Failed)?;
        let (completed, completions) = mpsc::unbounded_channel();
        let listener = page.listen(move |_, event| {
            event.parse().into_iter().for_each(|completion| drop(completed.send(completion)));
        });
        let cache_bypass = options.ignore_cache.then(|| cache::bypass(page));
        // Made before the command is sent, so that a cancelled call ends the trace.
        let trace = Self(Some(Running {
            session: session.clone(),
            cache_bypass,
            completions,
            _listener: listener,
            _lease: lease,
            _measuring: Box::new(action::begin_measuring(page)),
        }));
        let extras = [
            (!options.coverage && page.chrome().can(Capability::InvalidationTracing)).then_some(INVALIDATIONS),
            options.selector_stats.then_some(SELECTOR_STATS),
            options.screenshots.then_some(SCREENSHOTS),
        ];
        let trace_config = TraceConfig {
            record_mode: "recordUntilFull",
            trace_buffer_size_in_kb: u64::from(options.buffer_mb.unwrap_or(DEFAULT_BUFFER_MB)) * 1024,
            included_categories: CATEGORIES.into_iter().chain(extras.into_iter().flatten()).collect(),
            excluded_categories: vec!["*"],
        };
        match session.call(Start { transfer_mode: "ReturnAsStream", stream_format: "proto", trace_config }).await {
            Ok(_) => Ok(trace),
            Err(error) if error.says("already been started") => Err(TraceStartError::Busy),
            Err(error) => Err(TraceStartError::Failed(error.into())),
        }
    }

    /// `None` if the browser does not hand the trace over.
    pub async fn stop(mut self) -> Option<FinishedTrace> {
        // A task of its own, so that the browser is left ready for the next trace even if this call is cancelled.
        tokio::spawn(self.0.take()?.end()).await.ok()?
    }
}

impl Drop for Trace {
    fn drop(&mut self) {
        if let Some((running, runtime)) = self.0.take().zip(tokio::runtime::Handle::try_current().ok()) {
            runtime.spawn(running.end());
        }
    }
}

impl Running {
    async fn end(mut self) -> Option<FinishedTrace> {
        self.cache_bypass = None;
        let ending = async {
            self.session.call(End {}).await.ok()?;
            self.completions.recv().await
        };
        let completion = timeout(STOP_TIMEOUT, ending).await.ok()??;
        Some(FinishedTrace {
            stream: Stream::new(self.session, completion.stream?),
            lost_data: completion.data_loss_occurred,
        })
    }
}

/// Screen pixels to a CSS pixel. Layout works in those, whatever device is emulated.
pub async fn host_pixel_ratio(page: &Page) -> Option<f64> {
    let metrics = page.session().ok()?.call(GetLayoutMetrics {}).await.ok()?;
    let width = |viewport: VisualViewport| Some(viewport.client_width).filter(|width| *width > 0.0);
    Some(width(metrics.visual_viewport)? / width(metrics.css_visual_viewport)?)
}
