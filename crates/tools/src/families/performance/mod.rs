//! Recording performance traces, and reading what they show.

mod comparison;
mod field_data;
mod names;
mod quiet;
mod recorder;
mod saved;
mod source_maps;
mod spool;
mod summary;

use parking_lot::Mutex;
use tabscope_browser::page::Destination;
use tabscope_browser::profiling::TraceOptions;
use tabscope_trace::{InsightName, InsightSet, Report};

use super::navigation::keep_edits;
use crate::files;
use crate::prelude::*;
use names::{Names, Nodes};
use recorder::Recorder;
use saved::Unsaved;
use summary::{InsightDetail, Summary};

const START_TRACE: &str = "performance_start_trace";
const STOP_TRACE: &str = "performance_stop_trace";
const ANALYZE_INSIGHT: &str = "performance_analyze_insight";
const ANALYZE_TRACE: &str = "performance_analyze_trace";

/// Seconds. A full buffer has to be read, and perhaps written as JSON.
const DEADLINE: u64 = 300;

/// How long a page that is to be closed is kept for its trace.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(15);

pub static FLAGS: &[&Flag] = &[&field_data::CRUX];

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::on_page(
            START_TRACE,
            &PERFORMANCE,
            "Trace a page load, or actions with autoStop false: Web Vitals and their causes.",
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
            "Sum up a saved trace, or compare it with an earlier one.",
            saved::analyze,
        )
        .deadline(DEADLINE)
        .read_only(),
    ]
}

/// What a page keeps between calls.
#[derive(Default)]
struct Traces {
    running: Mutex<Option<Running>>,
    last: Mutex<Option<Arc<(Report, Nodes)>>>,
    /// The last trace, if it could be saved nowhere.
    unsaved: Mutex<Option<Arc<Unsaved>>>,
}

struct Running {
    recorder: Recorder,
    file: Option<files::Destination>,
    /// What the summary should say about how the trace was taken.
    notes: Vec<&'static str>,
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

pub fn browser_is_tracing() -> Failure {
    Failure::new("A performance trace or an audit is already running in this browser, which records one at a time.")
        .next_with(STOP_TRACE, format!("Call {STOP_TRACE} on the traced page first."))
        .next("If it is an audit or another client's, try again when it has ended.")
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
}

async fn start(cx: Cx, page: Arc<Page>, args: Start) -> Result {
    let traces = page.slot::<Traces>();
    if traces.running.lock().is_some() {
        return Err(Failure::new("A performance trace is already running on this page.")
            .next(format!("Call {STOP_TRACE} first.")));
    }
    let file = checked(&cx, args.file_path)?;
    if let Some(dialog) = page.dialog() {
        return Err(tabscope_browser::Error::from(dialog).into());
    }
    let reloads = args.reload.unwrap_or(true);
    if args.reload.is_none() {
        keep_edits(&page, "Pass reload false to trace the page as it is, or reload true to load it anew anyway.")
            .await?;
    }
    if reloads {
        if page.came_from_post().await {
            return Err(Failure::new("The page is the answer to a form, which a reload would send again.")
                .next("Pass reload false, or navigate to the page's address first."));
        }
        // A reload keeps the scroll position, and a visitor's largest paint is at the top.
        quiet::scroll_to_top(&page).await;
    }
    let options = TraceOptions {
        ignore_cache: args.ignore_cache,
        selector_stats: args.selector_stats,
        screenshots: file.is_some(),
        buffer_mb: args.buffer_mb,
    };
    let mut running = Running { recorder: Recorder::start(&page, options).await?, file, notes: Vec::new() };
    if reloads {
        reload(&cx, &page, args.ignore_cache).await?;
        running.notes.extend((!args.ignore_cache).then_some("The cache was warm; ignoreCache shows a first visit."));
    }
    if !args.auto_stop {
        *traces.running.lock() = Some(running);
        cx.say(format_args!("The performance trace is being recorded. Act on the page, then call {STOP_TRACE}."));
        return Ok(());
    }
    if !quiet::wait(&page).await? {
        running.notes.push("The page had not gone quiet when the trace stopped; autoStop false records for longer.");
    }
    finish(&cx, &page, running).await
}

async fn reload(cx: &Cx, page: &Page, ignore_cache: bool) -> Result {
    let arrival = page.navigate(Destination::Reload { ignore_cache }.into()).await;
    cx.with_answer(|answer| answer.told_arrival = true);
    match arrival {
        Ok(tabscope_browser::page::Arrival::Page { status: Some(status @ 400..), .. }) => {
            cx.say(format_args!("The server answered the reload with HTTP status {status}."));
        }
        Ok(_) => {}
        Err(tabscope_browser::Error::Stayed) => {
            return Err(Failure::new("The page asks to stay, so it was not reloaded and no trace is running.").next(
                "Start with reload and autoStop false, then reload with navigate_page and handleBeforeUnload: \"accept\".",
            ));
        }
        Err(error) => return Err(Failure::from(error).after("No trace is running, because the reload failed.")),
    }
    Ok(())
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
    let file = checked(&cx, args.file_path)?;
    let running = page.slot::<Traces>().running.lock().take();
    let unsaved = page.slot::<Traces>().unsaved.lock().clone().filter(|_| running.is_none());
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
    let traces = page.slot::<Traces>();
    traces.last.lock().take();
    traces.unsaved.lock().take();
    let frames = page.frames();
    let (mut recording, raw) = recorder.stop(page, file.is_some()).await?;
    source_maps::fetch(page, &mut recording).await;
    let (report, recording) = blocking(move || (recording.analyze(), recording)).await?;

    // A file that cannot be written must not cost the findings, nor the other way round.
    let saved = match file.zip(raw) {
        Some((file, raw)) => {
            saved::write(cx, page, &file, Arc::new(Unsaved { raw, metadata: recording.metadata })).await
        }
        None => Ok(()),
    };
    cx.say("The performance trace has been stopped.");
    let report = report.map_err(unreadable)?;
    let (nodes, field) = tokio::join!(Nodes::find(page, &frames, &report), field_data::fetch(cx, page, &report));
    cx.add(Summary::new(&report, &Names::new(&report, nodes.alive(page)), &notes, Some(&field)));
    *traces.last.lock() = Some(Arc::new((report, nodes)));
    saved
}

fn unreadable(error: tabscope_trace::Error) -> Failure {
    Failure::new(format!("The recording cannot be read: {error}.")).next("Record it again.")
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Failure::new("The trace engine failed on this trace."))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct AnalyzeInsight {
    insight_set_id: Option<String>,
    insight_name: String,
}

async fn analyze_insight(cx: Cx, page: Arc<Page>, args: AnalyzeInsight) -> Result {
    let last = page.slot::<Traces>().last.lock().clone().ok_or_else(|| {
        Failure::new("This page has no finished trace.")
            .next(format!("Record one with {START_TRACE}, or give a saved one and insightName to {ANALYZE_TRACE}."))
    })?;
    let (report, nodes) = &*last;
    add_insight(
        &cx,
        report,
        &Names::new(report, nodes.alive(&page)),
        args.insight_set_id.as_deref(),
        &args.insight_name,
    )
}

fn add_insight(cx: &Cx, report: &Report, names: &Names<'_>, set: Option<&str>, name: &str) -> Result {
    let known = InsightName::find(name).ok_or_else(|| {
        let all: Vec<_> = InsightName::ALL.iter().map(|name| name.as_str()).collect();
        Failure::new(format!("No Insight with the name {} found.", clip(name, 80)))
            .next(format!("Use one of {}.", all.join(", ")))
    })?;
    let sets = match set {
        Some(id) => vec![find_set(report, id)?],
        None => report.sets.iter().collect(),
    };
    // Without a set, the one in which this insight has the most to say.
    let insights = sets.into_iter().filter_map(|set| Some((set, set.insight(known)?)));
    let worst = insights.min_by(|(_, a), (_, b)| a.state.cmp(&b.state).then(b.impact.total_cmp(&a.impact)));
    worst.into_iter().for_each(|(set, insight)| cx.add(InsightDetail::new(report, set, insight, names)));
    Ok(())
}

fn find_set<'a>(report: &'a Report, id: &str) -> Result<&'a InsightSet> {
    report.sets.iter().find(|set| set.id.eq_ignore_ascii_case(id.trim())).ok_or_else(|| {
        Failure::new(format!("The trace has no insight set {}.", clip(id, 80)))
            .next("It has these:")
            .details(report.sets.iter().take(50).map(|set| phrase!("{}: {}", &set.id, set.url.clip(200))))
    })
}
