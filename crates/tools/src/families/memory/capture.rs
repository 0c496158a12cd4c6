//! Streams a snapshot from a page to disk.

use std::fs::File;
use std::io::{self, Seek};
use std::path::PathBuf;

use tabscope_browser::Error;
use tabscope_browser::profiling::HeapProfiler;

use super::loading::Heaps;
use crate::files::Destination;
use crate::prelude::*;

const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Take {
    file_path: FilePath,
}

pub async fn take(cx: Cx, page: Arc<Page>, args: Take) -> Result {
    let path = args.file_path.or_extension("heapsnapshot");
    if path.extension().as_deref() == Some("gz") {
        return Err(Failure::new("A heap snapshot is saved as plain JSON, not compressed.").next("Leave out .gz."));
    }
    let destination = cx.destination(&path, FileKind::HeapSnapshot)?;
    let progress = cx.clone();
    let report = move |percent| progress.progress(percent, Some(100.0), "Taking the heap snapshot");
    let snapshot = profiler(&page).await?.snapshot(report).await?.map_err(unwritable)?;
    let saved = save(&cx, &page, snapshot, &destination).await?;
    cx.say(format_args!("Heap snapshot saved to {}", saved.display()));
    Ok(())
}

pub async fn profiler(page: &Page) -> Result<HeapProfiler<'_>> {
    let enabled = tokio::time::timeout(page.stretch(ANSWER_TIMEOUT), HeapProfiler::enable(page));
    Ok(enabled.await.map_err(|_| Failure::stuck(page))??)
}

/// Runs `work` for a caller that the page's trouble does not interrupt by itself.
pub async fn while_healthy<T>(page: &Page, work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::select! {
            biased;
            dialog = page.dialog_opened() => Err(Error::from(dialog).into()),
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
