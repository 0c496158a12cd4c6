//! Streams a snapshot from a page to disk.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::PathBuf;

use serde_json::json;
use tabscope_browser::Error;
use tokio::task::spawn_blocking;

use super::loading::Heaps;
use crate::files::Destination;
use crate::prelude::*;

const SILENCE: Duration = Duration::from_secs(10);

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
    let snapshot = capture(&page, "HeapProfiler.takeHeapSnapshot", report).await?;
    let saved = save(&cx, &page, snapshot, &destination).await?;
    cx.say(format_args!("Heap snapshot saved to {}", saved.display()));
    Ok(())
}

/// Collects garbage and runs `command`, whose snapshot goes into a file without a name. So a failure or a
/// cancellation leaves nothing behind, and does not cost the caller the file that was to be replaced.
pub async fn capture(page: &Page, command: &'static str, report: impl Fn(f64) + Send + Sync + 'static) -> Result<File> {
    #[derive(Deserialize)]
    struct Chunk {
        chunk: String,
    }
    #[derive(Deserialize)]
    struct Walked {
        done: f64,
        total: f64,
    }

    let session = page.session()?;
    // The profiler stays on afterwards: switching it off would give the next snapshot other ids.
    let enabled = tokio::time::timeout(page.stretch(SILENCE), session.run("HeapProfiler.enable", json!({})));
    enabled.await.map_err(|_| Failure::stuck(page))??;
    // Its answer also comes after the last chunk of any snapshot that a cancelled call left running.
    session.run("HeapProfiler.collectGarbage", json!({})).await?;

    let (chunks, received) = std::sync::mpsc::channel::<String>();
    let writing = spawn_blocking(move || {
        let mut file = tempfile::tempfile()?;
        received.iter().try_for_each(|chunk| file.write_all(chunk.as_bytes()))?;
        file.rewind().map(|()| file)
    });
    let own = session.clone();
    let listening = page.listen(move |session, event| match event.method {
        _ if *session != own => {}
        "HeapProfiler.addHeapSnapshotChunk" => _ = event.parse().map(|Chunk { chunk }| chunks.send(chunk)),
        "HeapProfiler.reportHeapSnapshotProgress" => {
            // Sending the chunks is the rest of the work.
            event.parse().into_iter().for_each(|Walked { done, total }| report((80.0 * done / total.max(1.0)).floor()));
        }
        _ => {}
    });
    session.run(command, json!({"reportProgress": true})).await?;
    drop(listening);
    writing.await.map_err(io::Error::other).flatten().map_err(unwritable)
}

/// As `capture`, for a caller that the page's trouble does not interrupt by itself.
pub async fn capture_while_healthy(page: &Page, command: &'static str) -> Result<File> {
    tokio::select! {
        biased;
        dialog = page.dialog_opened() => Err(Error::from(dialog).into()),
        error = page.broken() => Err(error.into()),
        captured = capture(page, command, |_| {}) => captured,
    }
}

pub async fn save(cx: &Cx, page: &Arc<Page>, mut snapshot: File, destination: &Destination) -> Result<PathBuf> {
    let path = cx
        .save(destination, move |file| snapshot.rewind().and_then(|()| io::copy(&mut snapshot, file)).map(drop))
        .await?;
    cx.slot::<Heaps>().note_taken(&path, page);
    Ok(path)
}

fn unwritable(error: io::Error) -> Failure {
    Failure::new(format!("The heap snapshot could not be written: {error}."))
        .next("It needs room both in the temporary folder and where it is saved.")
}
