//! Recording performance traces, and reading what they show.

mod common;
mod comparison;
mod field_data;
mod insight;
pub mod measured_steps;
mod names;
mod plan;
mod quiet;
mod recorder;
mod responses;
mod runs;
mod saved;
mod source_maps;
mod spool;
mod state;
mod summary;

pub use common::browser_is_tracing;
use common::{ANALYZE_INSIGHT, ANALYZE_TRACE, DEADLINE, START_TRACE, STOP_TRACE, blocking, unreadable};
use insight::ProfileArguments;
use names::{Names, Nodes};
use plan::Plan;
use recorder::Raw;
use runs::Measured;
use state::{Running, Traces, Unsaved};
use summary::Summary;
use tabscope_page::{Frame, loading};
use tabscope_profiling::TraceOptions;
use tabscope_trace::Recording;

use super::navigation::keep_edits;
use super::steps::{Runner, Step};
use crate::files;
use crate::prelude::*;

const NOT_QUIET: &str = "The page had not gone quiet when the trace stopped; autoStop false records for longer.";

const NOT_COUNTED: &str = "Script work was not counted. It cannot be across documents, under a service worker with a cache, or past 2 billion iterations.";

/// How long a page that is to be closed is kept for its trace.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(15);

pub static FLAGS: &[&Flag] = &[&field_data::CRUX];

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::on_page(
            START_TRACE,
            &PERFORMANCE,
            "Trace a page load, steps, or actions with autoStop false: Web Vitals and their causes.",
            start,
        )
        .access(Access::Recover)
        .writes_files()
        .deadline(DEADLINE),
        Tool::on_page(STOP_TRACE, &PERFORMANCE, "Stop the trace and sum it up.", stop)
            .access(Access::Recover)
            .writes_files()
            .deadline(DEADLINE),
        Tool::on_page(ANALYZE_INSIGHT, &PERFORMANCE, "Detail one insight of the page's last trace.", analyze_insight)
            .access(Access::Free)
            .positional(&["pageId", "insightSetId", "insightName"])
            .read_only(),
        Tool::new(
            ANALYZE_TRACE,
            &PERFORMANCE,
            "Sum up a saved trace or .cpuprofile, or compare it with an earlier one.",
            saved::analyze,
        )
        .deadline(DEADLINE)
        .read_only(),
    ]
}

/// Saves a running trace that was given a file, as it would end with the page.
pub async fn before_close(cx: &Cx, page: &Page) {
    let running = page.slot::<Traces>().running.lock().take_if(|running| running.file.is_some());
    let Some(Running { recorder, file: Some(file), .. }) = running else { return };
    let saving = async {
        quiet::next_paint(page).await;
        let (mut recording, raw) = recorder.stop(page, true).await?;
        source_maps::fetch(page, &mut recording).await;
        let Some(raw) = raw else { return Ok(()) };
        saved::write(cx, page, &file, Arc::new(Unsaved { raw, metadata: recording.metadata })).await
    };
    match tokio::time::timeout(CLOSE_TIMEOUT, saving).await {
        Ok(Ok(())) => {}
        Ok(Err(failure)) => cx.say(failure.after("The page had a trace running.").sentence()),
        Err(_) => cx.say(format_args!("The page's trace was not saved in time. Call {STOP_TRACE} before closing.")),
    }
}

fn yes() -> bool {
    true
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Start {
    #[schemars(extend("default" = true))]
    reload: Option<bool>,
    #[serde(default = "yes")]
    auto_stop: bool,
    #[serde(default)]
    ignore_cache: bool,
    /// .json or .json.gz
    file_path: Option<FilePath>,
    #[serde(default)]
    selector_stats: bool,
    #[schemars(range(min = 1, max = 2000))]
    buffer_mb: Option<u32>,
    /// Saves a baseline to compare; 10 is good
    #[schemars(range(min = 1, max = 15))]
    runs: Option<usize>,
    #[schemars(length(max = 100))]
    steps: Option<Vec<Step>>,
    /// Finds unused JS and CSS
    #[serde(default)]
    coverage: bool,
}

async fn start(cx: Cx, page: Arc<Page>, args: Start) -> Result {
    cx.warn_if_recorded(&page);
    let traces = page.slot::<Traces>();
    if traces.running.lock().is_some() {
        return Err(Failure::new("A performance trace is already running on this page.")
            .next(format!("Call {STOP_TRACE} first.")));
    }
    let file = checked(&cx, args.file_path.clone())?;
    if let Some(dialog) = page.dialog() {
        return Err(tabscope_page::Error::from(dialog).into());
    }
    let (reloads, runs) = (args.reload.unwrap_or(true), args.runs.unwrap_or(1));
    check_combination(&cx, &args)?;
    if args.reload.is_none() {
        keep_edits(&page, "Pass reload false to trace the page as it is, or reload true to load it anew anyway.")
            .await?;
    } else if !reloads && runs > 1 {
        keep_edits(&page, "Each run starts from a fresh load. Reload the page, and enter it in steps.").await?;
    }
    if (reloads || runs > 1) && loading::came_from_post(&page).await {
        return Err(Failure::new("The page is the answer to a form, which a reload would send again.")
            .next("Pass reload false and no runs, or navigate to the page's address first."));
    }
    let options = TraceOptions {
        // Coverage bypasses the cache in any case.
        ignore_cache: args.ignore_cache || args.coverage,
        selector_stats: args.selector_stats,
        screenshots: file.is_some() && runs == 1,
        coverage: args.coverage,
        buffer_mb: args.buffer_mb,
    };
    let steps = args.steps.unwrap_or_default();
    let plan = Plan { options, reloads, steps, is_open_ended: !args.auto_stop };
    let mut notes = plan.notes();
    if runs > 1 {
        let file = file.map_or_else(|| cx.fresh_destination("baseline", "json.gz", FileKind::Trace), Ok)?;
        traces.forget_last();
        let Measured { recording, raw, is_on_show, went_quiet, is_counted } =
            runs::measure(&cx, &page, &plan, runs).await?;
        notes.extend((!went_quiet).then_some(NOT_QUIET));
        notes.extend((!is_counted).then_some(NOT_COUNTED));
        let frames = if is_on_show { page.frames() } else { Vec::new() };
        return sum_up(&cx, &page, recording, Some((file, raw)), &frames, &notes).await;
    }
    let recorder = plan.record(&cx, &page, quiet::LONG_SILENCE).await?;
    if !args.auto_stop {
        *traces.running.lock() = Some(Running { recorder, file, notes });
        cx.say(format_args!("The performance trace is being recorded. Act on the page, then call {STOP_TRACE}."));
        return Ok(());
    }
    notes.extend(quiet::wait(&page, quiet::LONG_SILENCE).await?.is_none().then_some(NOT_QUIET));
    finish(&cx, &page, Running { recorder, file, notes }).await
}

fn check_combination(cx: &Cx, args: &Start) -> Result {
    let repeats = args.runs.is_some_and(|runs| runs > 1);
    let conflicts = [
        (repeats && !args.auto_stop, "each of several runs stops by itself, so give steps in place of autoStop false"),
        (repeats && args.coverage, "coverage slows scripts and would spoil the times of runs, so record it by itself"),
        (
            args.coverage && args.reload == Some(false),
            "coverage needs reload, or code that has run would count as unused",
        ),
    ];
    if let Some((_, why)) = conflicts.into_iter().find(|(applies, _)| *applies) {
        return Err(Failure::invalid_arguments(START_TRACE, why));
    }
    // A step that is wrong is refused before the page is reloaded.
    args.steps.iter().filter(|steps| !steps.is_empty()).try_for_each(|steps| Runner::new(cx, steps).map(drop))
}

/// Refuses a path that cannot take the trace before any work that it would waste.
fn checked(cx: &Cx, file: Option<FilePath>) -> Result<Option<files::Destination>> {
    file.map(|file| cx.destination(&file.or_extension("json"), FileKind::Trace)).transpose()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Stop {
    file_path: Option<FilePath>,
}

async fn stop(cx: Cx, page: Arc<Page>, args: Stop) -> Result {
    cx.warn_if_recorded(&page);
    let file = checked(&cx, args.file_path)?;
    let running = page.slot::<Traces>().running.lock().take();
    let unsaved = if running.is_none() { page.slot::<Traces>().unsaved.lock().clone() } else { None };
    if let Some((unsaved, file)) = unsaved.zip(file.as_ref()) {
        return saved::write(&cx, &page, file, unsaved).await;
    }
    let mut running = running.ok_or_else(|| {
        Failure::new("No performance trace is running on this page.")
            .next(format!("Call {START_TRACE} with autoStop false."))
    })?;
    running.file = file.or(running.file);
    quiet::next_paint(&page).await;
    finish(&cx, &page, running).await
}

async fn finish(cx: &Cx, page: &Arc<Page>, Running { recorder, file, notes }: Running) -> Result {
    page.slot::<Traces>().forget_last();
    let frames = page.frames();
    let (recording, raw) = recorder.stop(page, file.is_some()).await?;
    sum_up(cx, page, recording, file.zip(raw), &frames, &notes).await
}

/// `frames` are those in which the recording's elements may still be found.
async fn sum_up(
    cx: &Cx,
    page: &Arc<Page>,
    mut recording: Recording,
    to_save: Option<(files::Destination, Raw)>,
    frames: &[Frame],
    notes: &[&str],
) -> Result {
    source_maps::fetch(page, &mut recording).await;
    let (report, recording) = blocking(move || (recording.analyze(), recording)).await?;

    // A file that cannot be written must not cost the findings, nor the other way round.
    let saved = match to_save {
        Some((file, raw)) => {
            saved::write(cx, page, &file, Arc::new(Unsaved { raw, metadata: recording.metadata })).await
        }
        None => Ok(()),
    };
    cx.say("The performance trace has been stopped.");
    let report = report.map_err(unreadable)?;
    let (nodes, field) = tokio::join!(Nodes::find(page, frames, &report), field_data::fetch(cx, page, &report));
    cx.add(Summary::new(&report, &Names::new(&report, nodes.alive(page)), notes, Some(&field)));
    cx.add(responses::SlowResponses::of(cx, page, &report).await);
    *page.slot::<Traces>().last.lock() = Some(Arc::new((report, nodes)));
    saved
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct AnalyzeInsight {
    insight_set_id: Option<String>,
    insight_name: String,
    #[serde(flatten)]
    profile: ProfileArguments,
}

async fn analyze_insight(cx: Cx, page: Arc<Page>, args: AnalyzeInsight) -> Result {
    let last = page.slot::<Traces>().last.lock().clone().ok_or_else(|| {
        Failure::new("This page has no finished trace.")
            .next(format!("Record one with {START_TRACE}, or give a saved one and insightName to {ANALYZE_TRACE}."))
    })?;
    let (report, nodes) = &*last;
    let names = Names::new(report, nodes.alive(&page));
    insight::add(&cx, report, &names, args.insight_set_id.as_deref(), &args.insight_name, &args.profile).await
}
