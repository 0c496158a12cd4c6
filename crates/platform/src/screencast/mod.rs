//! Records a page as a video. The file is written as the recording goes, so it outlasts the page and the server.

mod builtin;
mod ffmpeg;

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tabscope_browser::{Error, Page, Result};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

const FIRST_FRAME_PATIENCE: Duration = Duration::from_secs(10);

pub enum Recorder {
    /// Chrome's own, which writes AV1 in MP4.
    Builtin,
    Ffmpeg {
        program: PathBuf,
        webm: bool,
    },
}

struct Recording {
    path: PathBuf,
    /// Dropping it ends the recording, as happens when the page ends.
    stop: oneshot::Sender<()>,
    written: JoinHandle<Result<()>>,
}

type Stopped = oneshot::Receiver<()>;

#[derive(Default)]
struct Current(Mutex<Option<Recording>>);

/// The file that the page is being recorded to.
pub fn destination(page: &Page) -> Option<PathBuf> {
    page.slot::<Current>().0.lock().as_ref().map(|recording| recording.path.clone())
}

/// `file` creates or empties the file at `path`. It is awaited only once the recording is known to work, so that a
/// failure does not cost the file that was there.
pub async fn start(
    page: &Arc<Page>,
    recorder: Recorder,
    fps: Option<u32>,
    path: PathBuf,
    file: impl Future<Output = Result<File>>,
) -> Result<()> {
    let (stop, stopped) = oneshot::channel();
    let written = match recorder {
        Recorder::Builtin => builtin::start(page, fps, file, stopped).await,
        Recorder::Ffmpeg { program, webm } => ffmpeg::start(page, &program, webm, fps, file, stopped).await,
    }?;
    *page.slot::<Current>().0.lock() = Some(Recording { path, stop, written });
    Ok(())
}

/// The finished file, or `None` if the page is not being recorded.
pub async fn stop(page: &Page) -> Result<Option<PathBuf>> {
    let Some(Recording { path, stop, written }) = page.slot::<Current>().0.lock().take() else { return Ok(None) };
    drop(stop);
    let written = written.await.unwrap_or(Err(Error::Closed));
    written.map_err(|why| Error::Other(format!("The recording in {} is incomplete. {why}", path.display())))?;
    Ok(Some(path))
}

fn no_picture() -> Error {
    Error::Other("The page draws nothing to record. Bring it to the front, and try again.".into())
}
