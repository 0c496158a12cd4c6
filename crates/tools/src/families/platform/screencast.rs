//! Recording a page as a video.

use tabscope_browser::Error;
use tabscope_platform::screencast::{self, Recorder};

use super::CLOSE_PATIENCE;
use crate::prelude::*;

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
        Tool::on_page(START, &DEBUGGING, "Start recording the page as an MP4 video.", start),
        Tool::on_page(STOP, &DEBUGGING, "Stop recording and save the video.", stop)
            .access(Access::Recover)
            .deadline(55),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Start {
    file_path: Option<FilePath>,
}

async fn start(cx: Cx, page: Arc<Page>, args: Start) -> Result {
    if let Some(path) = screencast::destination(&page) {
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
    let file = async { Ok(files.create(&path).await.map_err(|failure| Error::Other(failure.to_string()))?.1) };
    let path = files.resolve(&path).await?;
    screencast::start(&page, recorder, options.number(&FPS).map(|fps| fps.round() as u32), path.clone(), file).await?;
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
    let Some(path) = screencast::stop(page).await? else { return Ok(false) };
    cx.say(format_args!("The screencast recording has been stopped and saved to {}.", path.display()));
    Ok(true)
}

/// Saves the page's recording, whose last seconds would end with the page.
pub async fn before_close(cx: &Cx, page: &Page) {
    if let Ok(Err(failure)) = tokio::time::timeout(CLOSE_PATIENCE, finish(cx, page)).await {
        cx.say(failure);
    }
}
