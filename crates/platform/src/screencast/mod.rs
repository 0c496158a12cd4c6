//! Records a page as a video. The file is written as the recording goes, so it outlasts the page and the server.

mod builtin;
mod ffmpeg;
mod signals;

use std::fs::File;
use std::path::PathBuf;

use tabscope_page::Page;
use tokio::sync::oneshot;

pub use self::signals::Stop;
use crate::Result;

pub enum Recorder {
    /// Chrome's own, which writes AV1 in MP4.
    Builtin,
    Ffmpeg {
        program: PathBuf,
        webm: bool,
    },
}

/// Returns once the first picture is in. The future resolves when `file` is complete.
pub async fn start(
    page: &Page,
    recorder: Recorder,
    fps: Option<u32>,
    file: File,
) -> Result<(Stop, impl Future<Output = Result<()>> + use<>)> {
    let (sender, stopped) = oneshot::channel();
    let written = match recorder {
        Recorder::Builtin => builtin::start(page, fps, file, stopped).await,
        Recorder::Ffmpeg { program, webm } => ffmpeg::start(page, &program, webm, fps, file, stopped).await,
    }?;
    Ok((Stop { _sender: sender }, async { written.await.unwrap_or(Err(tabscope_page::Error::Closed.into())) }))
}
