//! Streams a snapshot from a page to disk.

use std::fs::File;
use std::io::{self, Seek};
use std::path::PathBuf;

use tabscope_page::{Error, dialog};
use tabscope_profiling::{HeapProfiler, Worker};

use super::loading::Heaps;
use crate::files::Destination;
use crate::prelude::*;

const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Take {
    file_path: FilePath,
    /// Part of its URL
    worker: Option<String>,
}

pub async fn take(cx: Cx, page: Arc<Page>, args: Take) -> Result {
    cx.warn_if_recorded(&page);
    let path = args.file_path.or_extension("heapsnapshot");
    if path.extension().as_deref() == Some("gz") {
        return Err(Failure::new("A heap snapshot is saved as plain JSON, not compressed.").next("Leave out .gz."));
    }
    let destination = cx.destination(&path, FileKind::HeapSnapshot)?;
    let worker = match &args.worker {
        Some(wanted) => Some(find_worker(&cx, &page, wanted).await?),
        None => None,
    };
    let progress = cx.clone();
    let report = move |percent| progress.progress(percent, Some(100.0), "Taking the heap snapshot");
    let snapshot = profiler(&page, worker.as_ref()).await?.snapshot(report).await?.map_err(unwritable)?;
    let saved = save(&cx, &page, snapshot, &destination).await?;
    cx.say(format_args!("Heap snapshot saved to {}", saved.display()));
    if worker.is_none() && tabscope_profiling::worker_count(&page) > 0 {
        cx.say("The page's workers have heaps of their own. For one of those, pass a part of its URL as worker.");
    }
    Ok(())
}

/// The oldest of those whose URL holds `wanted`.
async fn find_worker(cx: &Cx, page: &Page, wanted: &str) -> Result<Worker> {
    let workers = tabscope_profiling::workers(page).await;
    let found = cx.searching(Some(wanted), |search| {
        workers.iter().find(|it| it.url.as_ref().is_some_and(|url| search.is_none_or(|search| search.matches(url))))
    });
    found.await.cloned().ok_or_else(|| {
        let urls = workers
            .iter()
            .take(20)
            .map(|it| it.url.as_ref().map_or("one that is too busy to answer".into(), |url| url.clip(200)));
        let next =
            if workers.is_empty() { "The page has no dedicated worker; leave worker out." } else { "It has these:" };
        Failure::new(format!("No worker of the page has {} in its URL.", quoted(&clip(wanted, 80))))
            .next(next)
            .details(urls)
    })
}

pub async fn profiler<'a>(page: &'a Page, worker: Option<&Worker>) -> Result<HeapProfiler<'a>> {
    let enabled = tokio::time::timeout(page.stretch(ANSWER_TIMEOUT), HeapProfiler::enable(page, worker));
    let busy = |_| match worker {
        Some(_) => Failure::new("A worker is too busy to answer.").next("Wait for its work to end, and try again."),
        None => Failure::stuck(page),
    };
    Ok(enabled.await.map_err(busy)??)
}

/// Runs `work` for a caller that the page's trouble does not interrupt by itself.
pub async fn while_healthy<T>(page: &Page, work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::select! {
            biased;
            dialog = dialog::opened(page) => Err(Error::from(dialog).into()),
            error = page.broken() => Err(error.into()),
            outcome = work => outcome,
    }
}

pub async fn save(cx: &Cx, page: &Arc<Page>, mut snapshot: File, destination: &Destination) -> Result<PathBuf> {
    let path = cx
        .save(destination, move |file| snapshot.rewind().and_then(|()| io::copy(&mut snapshot, file)).map(drop))
        .await?;
    cx.slot::<Heaps>().note_taken(&path, page);
    Ok(path)
}

pub fn unwritable(error: io::Error) -> Failure {
    Failure::new(format!("The heap snapshot could not be written: {error}."))
        .next("It needs room both in the temporary folder and where it is saved.")
}
