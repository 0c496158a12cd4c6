//! Chrome's side of a trace: starting it, ending it however the call ends, and streaming it into the engine.

use std::io::{self, Cursor, Read};
use std::sync::Weak;

use super::spool::Spool;
use serde_json::{Value, json};
use tabscope_browser::cdp::Session;
use tabscope_browser::{Stream, Subscription};
use tabscope_trace::{Recording, TracedPage};
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::lease::{Lease, taken};
use super::{blocking, unreadable};
use crate::prelude::*;

const CATEGORIES: [&str; 15] = [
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
    "disabled-by-default-devtools.timeline.invalidationTracking",
    "disabled-by-default-devtools.timeline.stack",
    "disabled-by-default-devtools.v8-source-rundown",
    "disabled-by-default-devtools.v8-source-rundown-sources",
    "disabled-by-default-v8.cpu_profiler",
];
/// It slows style recalculation severalfold, so it is recorded only on request.
const SELECTOR_STATS: &str = "disabled-by-default-blink.debug";
const SCREENSHOTS: &str = "disabled-by-default-devtools.screenshot";
const DEFAULT_BUFFER_MB: u32 = 500;
const STOP_TIMEOUT: Duration = Duration::from_secs(60);
const PIXEL_RATIO_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Settings {
    pub ignore_cache: bool,
    pub selector_stats: bool,
    /// For the filmstrip that DevTools shows of a saved trace.
    pub screenshots: bool,
    pub buffer_mb: Option<u32>,
}

/// A running trace. Dropping it stops the trace and discards it.
pub struct Recorder(Option<Tracing>);

/// A finished trace as Chrome gave it.
pub struct Raw {
    pub proto: Spool,
    pub page: TracedPage,
}

struct Tracing {
    page: TracedPage,
    session: Session,
    /// The page whose cache was switched off.
    uncached: Option<Weak<Page>>,
    completions: mpsc::UnboundedReceiver<Completion>,
    _listener: Subscription,
    _lease: Lease,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Completion {
    data_loss_occurred: bool,
    stream: String,
}

impl Recorder {
    pub async fn start(page: &Arc<Page>, settings: Settings) -> Result<Self> {
        let lease = Lease::take(page).await?;
        let (session, (completed, completions)) = (page.session()?, mpsc::unbounded_channel());
        let listener = page.listen(move |_, event| {
            if event.method == "Tracing.tracingComplete" {
                event.parse().into_iter().for_each(|completion| drop(completed.send(completion)));
            }
        });
        let uncached = settings.ignore_cache.then(|| Arc::downgrade(page));
        let recorder = Self(Some(Tracing {
            page: TracedPage { frame_id: page.target_id().into(), url: page.url() },
            session: session.clone(),
            uncached,
            completions,
            _listener: listener,
            _lease: lease,
        }));
        if settings.ignore_cache {
            // A hard reload alone would still take from the cache what the page fetches after its load event.
            session.send("Network.setCacheDisabled", json!({"cacheDisabled": true}));
        }
        let extras = [settings.selector_stats.then_some(SELECTOR_STATS), settings.screenshots.then_some(SCREENSHOTS)];
        let config = json!({
            "recordMode": "recordUntilFull",
            "traceBufferSizeInKb": u64::from(settings.buffer_mb.unwrap_or(DEFAULT_BUFFER_MB)) * 1024,
            "includedCategories": CATEGORIES.into_iter().chain(extras.into_iter().flatten()).collect::<Vec<_>>(),
            "excludedCategories": ["*"],
        });
        let params = json!({"transferMode": "ReturnAsStream", "streamFormat": "proto", "traceConfig": config});
        match session.run("Tracing.start", params).await {
            Ok(_) => Ok(recorder),
            Err(error) if error.says("already been started") => Err(taken()),
            Err(error) => Err(error.into()),
        }
    }

    /// Gives the recording and, with `keep`, what it came from.
    pub async fn stop(mut self, page: &Page, keep: bool) -> Result<(Recording, Option<Raw>)> {
        let lost = || Failure::new("The browser did not hand the trace over.").next("Record it again.");
        let tracing = self.0.take().ok_or_else(lost)?;
        let (traced, cache_ignored) = (tracing.page.clone(), tracing.uncached.is_some());
        // A task of its own, so that the browser is left ready for the next trace even if this call is cancelled.
        let ended = tokio::spawn(tracing.end());
        let (mut stream, data_lost) = ended.await.ok().flatten().ok_or_else(lost)?;

        let (pieces, received) = mpsc::channel(4);
        let decoding = blocking(move || {
            let copy = keep.then(Spool::new);
            let mut input = Pieces { received, current: Cursor::default(), copy };
            let recording = Recording::from_perfetto(&mut input, &traced)?;
            Ok((recording, input.copy.map(|proto| Raw { proto, page: traced })))
        });
        let reading = async move {
            while let Some(piece) = stream.next().await? {
                if pieces.send(piece).await.is_err() {
                    break;
                }
            }
            Ok::<_, Failure>(())
        };
        let (read, decoded) = tokio::join!(reading, decoding);
        read?;
        let (mut recording, copy) = decoded?.map_err(unreadable)?;

        let emulation = page.emulation();
        let metadata = &mut recording.metadata;
        metadata.data_loss_occurred = data_lost;
        metadata.cpu_throttling = Some(emulation.cpu_slowdown.unwrap_or(1.0));
        metadata.network_throttling = Some(emulation.network.map_or("none", |profile| profile.name).into());
        metadata.cache_ignored = Some(cache_ignored);
        metadata.emulated_viewport = Some(emulation.viewport.as_ref().map_or("none".into(), |it| {
            format!(
                "{}x{}x{}{}",
                it.width,
                it.height,
                it.device_scale_factor,
                if it.is_mobile { ",mobile" } else { "" }
            )
        }));
        if emulation.viewport.is_some() {
            metadata.host_dpr = timeout(PIXEL_RATIO_TIMEOUT, host_pixel_ratio(page)).await.ok().flatten();
        }
        Ok((recording, copy))
    }
}

/// Layout works in the screen's pixels, whatever device is emulated.
async fn host_pixel_ratio(page: &Page) -> Option<f64> {
    let metrics: Value = page.session().ok()?.call("Page.getLayoutMetrics", json!({})).await.ok()?;
    let width = |viewport: &str| metrics[viewport]["clientWidth"].as_f64().filter(|width| *width > 0.0);
    Some(width("visualViewport")? / width("cssVisualViewport")?)
}

impl Drop for Recorder {
    fn drop(&mut self) {
        if let Some((tracing, runtime)) = self.0.take().zip(tokio::runtime::Handle::try_current().ok()) {
            runtime.spawn(tracing.end());
        }
    }
}

impl Tracing {
    /// The trace, and whether the buffer filled.
    async fn end(mut self) -> Option<(Stream, bool)> {
        // Mocks keep the cache off too.
        if self.uncached.as_ref().and_then(Weak::upgrade).is_some_and(|page| page.mocks().is_empty()) {
            self.session.send("Network.setCacheDisabled", json!({"cacheDisabled": false}));
        }
        let ending = async {
            self.session.run("Tracing.end", json!({})).await.ok()?;
            self.completions.recv().await
        };
        let completion = timeout(STOP_TIMEOUT, ending).await.ok()??;
        Some((Stream::new(self.session, completion.stream), completion.data_loss_occurred))
    }
}

/// The stream as the synchronous decoder reads it, while the rest is still arriving.
struct Pieces {
    received: mpsc::Receiver<Vec<u8>>,
    current: Cursor<Vec<u8>>,
    copy: Option<Spool>,
}

impl Read for Pieces {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.current.position() >= self.current.get_ref().len() as u64 {
            let Some(piece) = self.received.blocking_recv() else { return Ok(0) };
            self.copy.iter_mut().try_for_each(|copy| copy.append(&piece))?;
            self.current = Cursor::new(piece);
        }
        self.current.read(buffer)
    }
}
