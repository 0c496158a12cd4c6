//! Chrome's own recorder. It hands over a fragment of MP4 every two seconds or so.

use std::fs::File;
use std::io::Write;
use std::time::Duration;

use base64::prelude::*;
use serde_json::{Value, json};
use tabscope_browser::cdp::Session;
use tabscope_browser::page::OnDrop;
use tabscope_browser::{Error, Page, Result};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::{FIRST_FRAME_TIMEOUT, Stopped};
use crate::explain;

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
    let mut params = json!({"maxWidth": LARGEST.0, "maxHeight": LARGEST.1});
    fps.into_iter().for_each(|fps| params["frameRate"] = fps.into());
    let if_cancelled = OnDrop(|| session.send("Page.stopScreenRecording", json!({})));
    let started = session.call::<Value>("Page.startScreenRecording", params).await;
    let next = "Update Chrome, or start the server with --experimentalScreencast to record with ffmpeg.";
    let handle = started.map_err(|error| explain(error, "record with Chrome's recorder", next))?["stream"].take();
    let mut copy = Copier { session: session.clone(), handle, bytes: 0 };
    // The file's header comes with the first frame. Before that, stopping would leave no video at all.
    let first_frame = async {
        let mut beginning = Vec::new();
        while copy.drain(&mut beginning).await? == 0 {
            sleep(Duration::from_millis(20)).await;
        }
        Ok::<_, Error>(beginning)
    };
    let beginning = timeout(FIRST_FRAME_TIMEOUT, first_frame).await.map_err(|_| super::no_picture())??;
    file.write_all(&beginning).map_err(unwritable)?;
    if_cancelled.cancel();
    Ok(tokio::spawn(async move {
        let mut copied = Ok(0);
        while copied.is_ok() && timeout(POLL, &mut stopped).await.is_err() {
            copied = copy.drain(&mut file).await;
        }
        let ended = copy.session.run("Page.stopScreenRecording", json!({})).await;
        copied?;
        ended?;
        copy.drain(&mut file).await.map(drop)
    }))
}

fn unwritable(error: std::io::Error) -> Error {
    Error::other(format!("Cannot write the video: {error}."))
}

struct Copier {
    session: Session,
    handle: Value,
    bytes: usize,
}

impl Copier {
    /// Copies what there is so far, and gives the size of the file. The stream says that it has ended whenever it is
    /// empty.
    async fn drain(&mut self, to: &mut impl Write) -> Result<usize> {
        loop {
            let piece: Value = match self.session.call("IO.read", json!({"handle": self.handle, "size": 1 << 20})).await
            {
                // The stream cannot be read until something has been written to it.
                Err(error) if self.bytes == 0 && error.says("Read failed") => return Ok(0),
                piece => piece?,
            };
            let bytes = BASE64_STANDARD.decode(piece["data"].as_str().unwrap_or_default());
            let bytes = bytes.map_err(|error| Error::other(format!("The browser sent bad base64: {error}.")))?;
            if bytes.is_empty() {
                return Ok(self.bytes);
            }
            self.bytes += bytes.len();
            to.write_all(&bytes).map_err(unwritable)?;
        }
    }
}

impl Drop for Copier {
    fn drop(&mut self) {
        self.session.send("IO.close", json!({"handle": self.handle}));
    }
}
