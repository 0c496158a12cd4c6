//! Recording a page as a video.

use std::path::PathBuf;

use parking_lot::Mutex;
use tabscope_platform::screencast::{self, Recorder, Stop};
use tokio::task::JoinHandle;

use crate::files::Saved;
use crate::prelude::*;

/// How long a page that is to be closed is kept for what it records.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(15);

const GROUP: &str = "Recordings";
pub static WITH_FFMPEG: Flag =
    Flag::new("experimentalScreencast", GROUP, FlagKind::OFF, "Record with ffmpeg in place of Chrome's own recorder");
pub static FFMPEG_PATH: Flag =
    Flag::new("experimentalFfmpegPath", GROUP, FlagKind::Path, "The ffmpeg to run; by default the one on PATH")
        .requires("experimentalScreencast");
pub static FPS: Flag = Flag::new(
    "screencastFps",
    GROUP,
    FlagKind::Number { min: 1.0, max: 120.0, default: None },
    "Frames a second in a recording",
)
.alias("experimentalScreencastFps");

const START: &str = "screencast_start";
const STOP: &str = "screencast_stop";

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::on_page(START, &DEBUGGING, "Start recording the page as an MP4 video.", start).writes_files(),
        Tool::on_page(STOP, &DEBUGGING, "Stop recording and save the video.", stop)
            .access(Access::Recover)
            .deadline(55),
    ]
}

struct Recording {
    path: PathBuf,
    /// Dropping it ends the recording, as happens when the page ends.
    stop: Stop,
    saved: JoinHandle<Result<Saved>>,
}

#[derive(Default)]
struct Current(Mutex<Option<Recording>>);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Start {
    file_path: Option<FilePath>,
}

async fn start(cx: Cx, page: Arc<Page>, args: Start) -> Result {
    let current = page.slot::<Current>();
    if let Some(Recording { path, .. }) = &*current.0.lock() {
        return Err(Failure::new(format!("The page is already being recorded, to {}.", path.display()))
            .next(format!("Call {STOP} first.")));
    }
    let (options, files) = (cx.options(), cx.files());
    let path = args.file_path.map_or_else(|| files.fresh("screencast", "mp4"), |path| Ok(path.or_extension("mp4")))?;
    let recorder = match (path.extension().as_deref(), options.on(&WITH_FFMPEG)) {
        (Some("mp4"), false) => Recorder::Builtin,
        (Some(kind @ ("mp4" | "webm")), true) => {
            Recorder::Ffmpeg { program: options.text(&FFMPEG_PATH).unwrap_or("ffmpeg").into(), webm: kind == "webm" }
        }
        _ => {
            let why = "filePath must end in .mp4 or, with --experimentalScreencast, in .webm";
            return Err(Failure::invalid_arguments(START, why));
        }
    };
    let destination = cx.destination(&path, FileKind::Video)?;
    let (path, mut draft) = (destination.path().to_owned(), destination.draft()?);
    let file = draft.file.try_clone().map_err(|error| destination.unwritable(error))?;
    let video = file.try_clone().map_err(|error| destination.unwritable(error))?;
    let (stop, written) =
        screencast::start(&page, recorder, options.number(&FPS).map(|fps| fps.round() as u32), file).await?;
    // A video is written as it goes, so that it outlasts the server. It takes the place of a file only once it is whole.
    let (so_far, draft) = match destination.check()? {
        Some(_) => (draft.keep(), Some(draft)),
        None => (draft.commit()?.path, None),
    };
    let saved = tokio::spawn(async move {
        let incomplete = format!("The recording in {} is incomplete.", so_far.display());
        let written = written.await;
        // A video that was put in place at once has grown since.
        if draft.is_none()
            && let Ok(metadata) = video.metadata()
        {
            destination.claim(&metadata);
        }
        written.map_err(|why| Failure::from(why).after(incomplete))?;
        let saved = draft.map(|draft| draft.commit()).transpose();
        let saved =
            saved.map_err(|failure| failure.after(format_args!("The recording is in {}.", so_far.display())))?;
        Ok(saved.unwrap_or(Saved { path: so_far, replaced: None }))
    });
    *current.0.lock() = Some(Recording { path: path.clone(), stop, saved });
    cx.say(format_args!(
        "Screencast recording started. The recording will be saved to {}. Call {STOP} to end it.",
        path.display()
    ));
    Ok(())
}

async fn stop(cx: Cx, page: Arc<Page>, _: NoArguments) -> Result {
    let idle = || Failure::new("The page is not being recorded.").next(format!("Call {START} first."));
    finish(&cx, &page).await?.then_some(()).ok_or_else(idle)
}

/// Whether there was a recording.
async fn finish(cx: &Cx, page: &Page) -> Result<bool> {
    let Some(Recording { stop, saved, .. }) = page.slot::<Current>().0.lock().take() else { return Ok(false) };
    drop(stop);
    let path = cx.tell_replacement(saved.await.map_err(|_| tabscope_page::Error::Closed)??);
    cx.say(format_args!("The screencast recording has been stopped and saved to {}.", path.display()));
    Ok(true)
}

/// Saves the page's recording, whose last seconds would end with the page.
pub async fn before_close(cx: &Cx, page: &Page) {
    if let Ok(Err(failure)) = tokio::time::timeout(CLOSE_TIMEOUT, finish(cx, page)).await {
        cx.say(failure.sentence());
    }
}
