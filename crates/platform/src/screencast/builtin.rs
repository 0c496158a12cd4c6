//! Chrome's own recorder. It hands over a fragment of MP4 every two seconds or so.

use std::fs::File;
use std::io::Write;
use std::time::Duration;

use tabscope_cdp::page::{StartScreenRecording, StopScreenRecording};
use tabscope_chrome::{OnDrop, Stream};
use tabscope_page::Page;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::signals::{FIRST_FRAME_TIMEOUT, Stopped};
use crate::{Attempt, Error, Result};

const POLL: Duration = Duration::from_millis(250);
/// Without a maximum, Chrome scales the picture down.
const LARGEST: (u32, u32) = (3840, 2160);

pub async fn start(
    page: &Page,
    fps: Option<u32>,
    mut file: File,
    mut stopped: Stopped,
) -> Result<JoinHandle<Result<()>>> {
    let session = page.session()?;
    let if_cancelled = OnDrop(|| session.call(StopScreenRecording {}).ignore());
    let started =
        session.call(StartScreenRecording { max_width: LARGEST.0, max_height: LARGEST.1, frame_rate: fps }).await;

    let handle = started.map_err(|error| Attempt::Record.failed(error))?.stream;
    let mut copy = Copier { stream: Stream::new(session.clone(), handle), bytes: 0 };
    // The file's header comes with the first frame. Before that, stopping would leave no video at all.
    let first_frame = async {
        let mut beginning = Vec::new();
        while copy.drain(&mut beginning).await? == 0 {
            sleep(Duration::from_millis(20)).await;
        }
        Ok::<_, Error>(beginning)
    };
    let beginning = timeout(FIRST_FRAME_TIMEOUT, first_frame).await.map_err(|_| Error::NoPicture)??;
    file.write_all(&beginning).map_err(Error::VideoUnwritable)?;
    if_cancelled.cancel();
    Ok(tokio::spawn(async move {
        let mut copied = Ok(0);
        while copied.is_ok() && timeout(POLL, &mut stopped).await.is_err() {
            copied = copy.drain(&mut file).await;
        }
        let ended = session.call(StopScreenRecording {}).await;
        copied?;
        ended?;
        copy.drain(&mut file).await.map(drop)
    }))
}

struct Copier {
    stream: Stream,
    bytes: usize,
}

impl Copier {
    /// Copies what there is so far, and gives the size of the file. The stream says that it has ended whenever it is
    /// empty.
    async fn drain(&mut self, to: &mut impl Write) -> Result<usize> {
        loop {
            let (bytes, _) = match self.stream.read().await {
                // The stream cannot be read until something has been written to it.
                Err(tabscope_chrome::Error::Cdp(error)) if self.bytes == 0 && error.says("Read failed") => {
                    return Ok(0);
                }
                piece => piece?,
            };
            if bytes.is_empty() {
                return Ok(self.bytes);
            }
            self.bytes += bytes.len();
            to.write_all(&bytes).map_err(Error::VideoUnwritable)?;
        }
    }
}
