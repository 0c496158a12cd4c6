//! Records a trace, and streams it into the engine.

use std::io::{self, Cursor, Read, Seek};

use tabscope_explain::RenderCounter;
use tabscope_page::logs;
use tabscope_profiling::{CoverageRecorder, FinishedTrace, Trace, TraceOptions, TraceStartError};
use tabscope_trace::{ComponentSite, Coverage, FileUsage, Metadata, Recording, TracedPage};
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::common::{blocking, browser_is_tracing, unreadable};
use super::spool::Spool;
use crate::prelude::*;

const PIXEL_RATIO_TIMEOUT: Duration = Duration::from_secs(3);
/// To start coverage, and to read it with the texts of all scripts.
const COVERAGE_TIMEOUT: Duration = Duration::from_secs(20);

/// A running trace. Dropping it stops the trace and discards it.
pub struct Recorder {
    trace: Trace,
    page: TracedPage,
    /// What is known at the start.
    metadata: Metadata,
    coverage: Option<CoverageRecorder>,
    renders: Option<RenderCounter>,
}

/// A finished trace as Chrome gave it.
pub struct Raw {
    pub proto: Spool,
    pub page: TracedPage,
}

impl Recorder {
    pub async fn start(page: &Arc<Page>, options: TraceOptions, reloads: bool) -> Result<Self> {
        let traced = TracedPage { frame_id: page.target_id().into(), url: page.url() };
        let mut metadata =
            Metadata { cache_ignored: Some(options.ignore_cache), starts_with_reload: reloads, ..Metadata::default() };
        if !reloads {
            let requests = logs::requests(page, false).entries;
            let scripts = requests.iter().filter(|request| request.kind == "script");
            metadata.list_document_scripts(scripts.map(|request| request.url()));
        }
        let covers = options.coverage;
        let trace = Trace::start(page, options).await.map_err(|error| match error {
            TraceStartError::Busy => browser_is_tracing(),
            TraceStartError::Failed(error) => error.into(),
        })?;
        let mut coverage = None;
        if covers {
            let starting = timeout(page.stretch(COVERAGE_TIMEOUT), CoverageRecorder::start(page));
            coverage = Some(starting.await.map_err(|_| Failure::stuck(page))??);
        }
        Ok(Self { trace, page: traced, metadata, coverage, renders: None })
    }

    /// From now on, and for as long as the document lasts.
    pub async fn count_renders(&mut self, page: &Arc<Page>) {
        self.renders = RenderCounter::start(page).await;
    }

    /// Gives the recording and, with `keep`, what it came from.
    pub async fn stop(self, page: &Page, keep: bool) -> Result<(Recording, Option<Raw>)> {
        let Self { trace, page: traced, mut metadata, coverage, renders } = self;
        let lost = || Failure::new("The browser did not hand the trace over.").next("Record it again.");
        let FinishedTrace { mut stream, lost_data } = trace.stop().await.ok_or_else(lost)?;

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
        let (recording, copy) = decoded?.map_err(unreadable)?;

        let emulation = page.emulation();
        metadata.data_loss_occurred = lost_data;
        metadata.cpu_throttling = Some(emulation.cpu_slowdown.unwrap_or(1.0));
        metadata.network_throttling = Some(emulation.network.map_or("none", |profile| profile.name).into());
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
            metadata.host_dpr =
                timeout(PIXEL_RATIO_TIMEOUT, tabscope_profiling::host_pixel_ratio(page)).await.ok().flatten();
        }
        if let Some(counter) = renders {
            metadata.components = counter
                .finish()
                .await
                .into_iter()
                .map(|it| ComponentSite::new(it.id, &it.function, it.states))
                .collect();
        }
        if let Some(recorder) = coverage {
            metadata.coverage = read_coverage(page, recorder).await;
        }
        Ok((recording.with_metadata(metadata), copy))
    }
}

/// `None` if the page does not answer, which must not cost the trace.
async fn read_coverage(page: &Page, recorder: CoverageRecorder) -> Option<Coverage> {
    let covered = timeout(page.stretch(COVERAGE_TIMEOUT), recorder.finish(page)).await.ok()?.ok()?;
    let files = covered.files.iter().map(|it| FileUsage::new(&it.url, &it.map_url, it.is_style, &it.text, &it.ranges));
    Some(Coverage { files: files.collect(), has_styles: covered.has_styles })
}

impl Raw {
    pub fn read(&self) -> Result<Recording, tabscope_trace::Error> {
        let mut proto = self.proto.reader();
        proto.rewind()?;
        Recording::from_perfetto(proto, &self.page)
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
