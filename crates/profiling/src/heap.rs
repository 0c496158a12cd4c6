//! Streams a heap snapshot from a page or a worker into a file.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::time::Duration;

use tabscope_cdp::heap_profiler::{
    AddHeapSnapshotChunk, CollectGarbage, Disable, Enable, ReportHeapSnapshotProgress, StartTrackingHeapObjects,
    StopTrackingHeapObjects, TakeHeapSnapshot,
};
use tabscope_cdp::network::ClearBrowserCache;
use tabscope_cdp::{Command, Session};
use tabscope_chrome::Source;
use tabscope_page::{Page, Result, snapshot};
use tokio::task::spawn_blocking;

use crate::workers::Worker;

/// The share of the progress that walking the heap takes. Sending the chunks is the rest.
const WALK_PERCENT: f64 = 80.0;
const CLEAR_TIMEOUT: Duration = Duration::from_secs(3);

/// A page's or a worker's heap profiler, switched on. It stays on when this is dropped, or the next snapshot would have other ids.
pub struct HeapProfiler<'a> {
    page: &'a Page,
    session: Session,
}

/// Records where each object is made. That slows the page, so it ends when this is dropped.
pub struct AllocationTracking(Option<Session>);

impl<'a> HeapProfiler<'a> {
    /// Waits for the worker's thread, or else the page's main thread.
    pub async fn enable(page: &'a Page, worker: Option<&Worker>) -> Result<Self> {
        let session = worker.map_or_else(|| page.session(), |worker| Ok(worker.session.clone()))?;
        session.call(Enable {}).await?;
        Ok(Self { page, session })
    }

    pub async fn track_allocations(&self) -> Result<AllocationTracking> {
        let tracking = AllocationTracking(Some(self.session.clone()));
        self.session.call(StartTrackingHeapObjects { track_allocations: true }).await?;
        Ok(tracking)
    }

    /// Collects garbage, and takes a snapshot into a file without a name, so that a failure leaves nothing behind. The
    /// inner error is that file's. `progress` is told a percentage.
    pub async fn snapshot(&self, progress: impl Fn(f64) + Send + Sync + 'static) -> Result<io::Result<File>> {
        self.capture(TakeHeapSnapshot { report_progress: true }, progress).await
    }

    /// As [`Self::snapshot`], and ends the tracking.
    pub async fn last_snapshot(&self, mut tracking: AllocationTracking) -> Result<io::Result<File>> {
        let file = self.capture(StopTrackingHeapObjects { report_progress: true }, |_| {}).await?;
        tracking.0 = None;
        Ok(file)
    }

    async fn capture(
        &self,
        command: impl Command,
        progress: impl Fn(f64) + Send + Sync + 'static,
    ) -> Result<io::Result<File>> {
        snapshot::release_nodes(self.page);
        // Its answer also comes after the last chunk of any snapshot that a cancelled call left running.
        self.session.call(CollectGarbage {}).await?;

        let (chunks, received) = std::sync::mpsc::channel::<String>();
        let writing = spawn_blocking(move || {
            let mut file = tempfile::tempfile()?;
            received.iter().try_for_each(|chunk| file.write_all(chunk.as_bytes()))?;
            file.rewind().map(|()| file)
        });
        let own = self.session.clone();
        let listening = self.page.listen(move |session, event| {
            if *session != own {
                return;
            }
            if let Some(AddHeapSnapshotChunk { chunk }) = event.parse() {
                let _ = chunks.send(chunk);
            } else if let Some(ReportHeapSnapshotProgress { done, total }) = event.parse() {
                progress((WALK_PERCENT * done / total.max(1.0)).floor());
            }
        });
        self.session.call(command).without_result().await?;
        drop(listening);
        Ok(writing.await.map_err(io::Error::other).flatten())
    }
}

/// Has the browser drop the pages that it keeps for going back. They share the page's heap, and each makes a
/// snapshot slower by its own size. The only way also empties the HTTP cache, so a browser that is someone else's is
/// left alone. Simulated memory pressure would do it too, but keeps going back slow for good.
pub async fn drop_cached_pages(page: &Page) {
    if let (Source::Launch(_), Ok(session)) = (&page.chrome().settings().source, page.session()) {
        let _ = tokio::time::timeout(CLEAR_TIMEOUT, session.call(ClearBrowserCache {})).await;
    }
}

impl Drop for AllocationTracking {
    fn drop(&mut self) {
        if let Some(session) = &self.0 {
            session.call(Disable {}).ignore();
        }
    }
}
