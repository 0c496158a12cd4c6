//! Records a trace, and streams it into the engine.

use std::io::{self, Cursor, Read};

use tabscope_browser::profiling::{FinishedTrace, Trace, TraceOptions, TraceStartError};
use tabscope_trace::{Recording, TracedPage};
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::spool::Spool;
use super::{blocking, browser_is_tracing, unreadable};
use crate::prelude::*;

const PIXEL_RATIO_TIMEOUT: Duration = Duration::from_secs(3);

/// A running trace. Dropping it stops the trace and discards it.
pub struct Recorder {
    trace: Trace,
    page: TracedPage,
    ignores_cache: bool,
}

/// A finished trace as Chrome gave it.
pub struct Raw {
    pub proto: Spool,
    pub page: TracedPage,
}

impl Recorder {
    pub async fn start(page: &Arc<Page>, options: TraceOptions) -> Result<Self> {
        let (traced, ignores_cache) =
            (TracedPage { frame_id: page.target_id().into(), url: page.url() }, options.ignore_cache);
        match Trace::start(page, options).await {
            Ok(trace) => Ok(Self { trace, page: traced, ignores_cache }),
            Err(TraceStartError::Busy) => Err(browser_is_tracing()),
            Err(TraceStartError::Failed(error)) => Err(error.into()),
        }
    }

    /// Gives the recording and, with `keep`, what it came from.
    pub async fn stop(self, page: &Page, keep: bool) -> Result<(Recording, Option<Raw>)> {
        let Self { trace, page: traced, ignores_cache } = self;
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
        let (mut recording, copy) = decoded?.map_err(unreadable)?;

        let emulation = page.emulation();
        let metadata = &mut recording.metadata;
        metadata.data_loss_occurred = lost_data;
        metadata.cpu_throttling = Some(emulation.cpu_slowdown.unwrap_or(1.0));
        metadata.network_throttling = Some(emulation.network.map_or("none", |profile| profile.name).into());
        metadata.cache_ignored = Some(ignores_cache);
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
            metadata.host_dpr = timeout(PIXEL_RATIO_TIMEOUT, page.host_pixel_ratio()).await.ok().flatten();
        }
        Ok((recording, copy))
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
