//! The snapshots of one heap, the page's or a worker's, between the repetitions of a leak search.

use std::fs::File;
use std::io::Seek;

use futures::FutureExt;
use futures::future::RemoteHandle;
use tabscope_heap::{Census, Leak, Snapshot};
use tabscope_profiling::{AllocationTracking, Worker};

use super::capture::{profiler, unwritable, while_healthy};
use super::loading::in_background;
use crate::prelude::*;

pub struct Series {
    worker: Option<Worker>,
    tracking: AllocationTracking,
    censuses: Vec<Census>,
    /// The latest snapshot, which is read while the next run goes on. Dropping this ends that.
    reading: Option<RemoteHandle<Result<(Census, File)>>>,
}

pub struct Found {
    /// The URL of the worker whose heap it is.
    pub worker: Option<Untrusted>,
    pub leaks: Vec<Leak>,
    pub last: File,
}

impl Series {
    pub async fn start(page: &Page, worker: Option<Worker>) -> Result<Self> {
        let tracking = async { Ok(profiler(page, worker.as_ref()).await?.track_allocations().await?) };
        Ok(Self { tracking: while_healthy(page, tracking).await?, worker, censuses: Vec::new(), reading: None })
    }

    pub async fn take_snapshot(&mut self, cx: &Cx, page: &Page) -> Result {
        let snapshot =
            async { profiler(page, self.worker.as_ref()).await?.snapshot(|_| {}).await?.map_err(unwritable) };
        let file = while_healthy(page, snapshot).await?;
        finish_reading(&mut self.reading, &mut self.censuses).await?;
        let cx = cx.clone();
        let reading = async move {
            in_background(&cx, move |watch| Ok((Census::of(&Snapshot::read(&file, watch)?), file))).await
        };
        let (reading, handle) = reading.remote_handle();
        tokio::spawn(reading);
        self.reading = Some(handle);
        Ok(())
    }

    pub async fn finish(self, cx: &Cx, page: &Page) -> Result<Found> {
        let Self { worker, tracking, mut censuses, mut reading } = self;
        let snapshot =
            async { profiler(page, worker.as_ref()).await?.last_snapshot(tracking).await?.map_err(unwritable) };
        let last = while_healthy(page, snapshot).await?;
        let previous = finish_reading(&mut reading, &mut censuses).await?;
        let analysing = in_background(cx, move |watch| {
            let mut leaks = Snapshot::read(&last, watch)?.leaks(&censuses, watch)?;
            let lacks_origin = leaks.iter().any(|leak| leak.allocation_stack.is_empty());
            if lacks_origin
                && let Some(mut file) = previous
                && file.rewind().is_ok()
            {
                Snapshot::read(file, watch)?.add_allocation_stacks(&mut leaks);
            }
            Ok(Found { worker: worker.and_then(|worker| worker.url), leaks, last })
        });
        analysing.await
    }
}

/// Gives the file of the snapshot that was being read.
async fn finish_reading(
    reading: &mut Option<RemoteHandle<Result<(Census, File)>>>,
    censuses: &mut Vec<Census>,
) -> Result<Option<File>> {
    let Some(reading) = reading.take() else { return Ok(None) };
    let (census, file) = reading.await?;
    censuses.push(census);
    Ok(Some(file))
}
