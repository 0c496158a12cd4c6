//! Feeds the page's frames to ffmpeg at a steady rate.

use std::fs::File;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use base64::prelude::*;
use tabscope_cdp::page::{ScreencastFrame, ScreencastFrameAck, StartScreencast, StopScreencast};
use tabscope_chrome::OnDrop;
use tabscope_model::clip;
use tabscope_page::Page;
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, ChildStdin, Command};
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::{Instant, interval, timeout};

use super::signals::{FIRST_FRAME_TIMEOUT, Stopped};
use crate::{Error, Result};

const DEFAULT_FPS: u32 = 25;

pub async fn start(
    page: &Page,
    program: &Path,
    webm: bool,
    fps: Option<u32>,
    file: File,
    stopped: Stopped,
) -> Result<JoinHandle<Result<()>>> {
    let (session, fps) = (page.session()?, fps.unwrap_or(DEFAULT_FPS).max(1));
    let mut trial = Command::new(program);
    trial.arg("-version").stdin(Stdio::null()).kill_on_drop(true);
    let ended = trial.output().await.map_err(|error| cannot_run(program, error))?.status;
    if !ended.success() {
        return Err(cannot_run(program, ended));
    }
    let (latest, mut frames) = watch::channel(Vec::new());
    let listening = page.listen(move |session, event| {
        if let Some(frame) = event.parse::<ScreencastFrame>() {
            session.call(ScreencastFrameAck { session_id: frame.session_id }).ignore();
            BASE64_STANDARD.decode(frame.data).into_iter().for_each(|jpeg| drop(latest.send_replace(jpeg)));
        }
    });
    let own = session.clone();
    let casting = OnDrop(move || own.call(StopScreencast {}).ignore());
    session.call(StartScreencast { format: "jpeg", quality: 90 }).await?;
    timeout(FIRST_FRAME_TIMEOUT, frames.changed()).await.ok().and_then(Result::ok).ok_or(Error::NoPicture)?;
    let mut encoder = spawn(program, webm, fps, file)?;
    Ok(tokio::spawn(async move {
        if let Some(input) = encoder.stdin.take() {
            // A pipe that breaks is explained by what ffmpeg says.
            let _ = feed(input, frames, fps, stopped).await;
        }
        drop((casting, listening));
        let ended = encoder.wait_with_output().await.map_err(Error::FfmpegLost)?;
        let said = clip(String::from_utf8_lossy(&ended.stderr).trim(), 500);
        if ended.status.success() { Ok(()) } else { Err(Error::FfmpegFailed { status: ended.status, said }) }
    }))
}

/// It is never killed: it finishes the file when its input ends, even if the server has.
fn spawn(program: &Path, webm: bool, fps: u32, file: File) -> Result<Child> {
    let mut command = Command::new(program);
    command.args(["-loglevel", "error", "-f", "image2pipe", "-c:v", "mjpeg", "-framerate", &fps.to_string()]);
    // Most encoders take only even sizes.
    command.args(["-i", "pipe:0", "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p"]);
    command.args(if webm {
        ["-deadline", "realtime", "-cpu-used", "8", "-f", "webm"]
    } else {
        // ffmpeg cannot seek in a file that it is handed, so the MP4 is in fragments.
        ["-preset", "veryfast", "-movflags", "frag_keyframe+empty_moov", "-f", "mp4"]
    });
    command
        .arg("pipe:1")
        .stdin(Stdio::piped())
        .stdout(file)
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| cannot_run(program, error))
}

fn cannot_run(program: &Path, why: impl std::fmt::Display) -> Error {
    Error::FfmpegDoesNotRun { program: program.into(), why: why.to_string() }
}

/// Chrome sends a frame only when the picture changes, so the latest is repeated.
async fn feed(
    mut input: ChildStdin,
    frames: watch::Receiver<Vec<u8>>,
    fps: u32,
    mut stopped: Stopped,
) -> std::io::Result<()> {
    let (mut ticks, mut end) = (interval(Duration::from_secs(1) / fps), None);
    loop {
        tokio::select! {
            biased;
            _ = &mut stopped, if end.is_none() => end = Some(Instant::now()),
            due = ticks.tick() => {
                let jpeg = frames.borrow().clone();
                input.write_all(&jpeg).await?;
                // Frames that a slow encoder still owes are written too, so that the video keeps its length.
                if end.is_some_and(|end| due >= end || end.elapsed() > Duration::from_secs(10)) {
                    return Ok(());
                }
            }
        }
    }
}
