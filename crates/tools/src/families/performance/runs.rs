//! Measures several times from the same state, and keeps the median run with the values of all.

use tabscope_page::action;
use tabscope_profiling::{StartingPoint, WorkCounter};
use tabscope_trace::{Baseline, COUNTED_RUNS, Metadata, Recording};
use tokio::time::{Instant, timeout};

use super::common::{DEADLINE, blocking, unreadable};
use super::plan::Plan;
use super::quiet;
use super::recorder::Raw;
use crate::prelude::*;

const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);
/// The last warms the caches.
const UNTIMED_RUNS: usize = COUNTED_RUNS + 1;

pub struct Measured {
    /// Of the median run, with the baseline in its metadata.
    pub recording: Recording,
    pub raw: Raw,
    /// Whether the page still shows the median run's document.
    pub is_on_show: bool,
    pub went_quiet: bool,
    pub is_counted: bool,
}

pub async fn measure(cx: &Cx, page: &Arc<Page>, plan: &Plan, runs: usize) -> Result<Measured> {
    let (began, _measuring) = (Instant::now(), action::begin_measuring(page));
    let start = answered(page, StartingPoint::of(page)).await?;
    let announce = |run: usize, message: String| {
        cx.progress(run as f64, Some((UNTIMED_RUNS + runs) as f64), message);
        // Each run has the time of one trace.
        cx.deadline().allow(began.elapsed() + page.stretch(Duration::from_secs(DEADLINE)));
    };
    let rehearse = async |run: usize, silence: Duration, counts: bool| {
        announce(run, if counts { "Counting the scripts' work" } else { "Warming up" }.into());
        let rehearsal = rehearse(cx, page, plan, &start, silence, counts).await;
        rehearsal.map_err(|failure| failure.after("In a run before the timed ones:"))
    };
    let first = rehearse(0, quiet::LONG_SILENCE, true).await?;
    let silence = quiet::silence_after(first.longest_pause);
    // The first run is the longest, so a count that grows with time shows itself.
    let mut counts = vec![first.script_work];
    while counts.len() < COUNTED_RUNS && !counts.contains(&None) {
        counts.push(rehearse(counts.len(), silence, true).await?.script_work);
    }
    let counts: Vec<_> = counts.into_iter().collect::<Option<_>>().unwrap_or_default();
    // This fills the caches of the browser and the server, which the first timed run would otherwise pay for.
    rehearse(COUNTED_RUNS, silence, false).await?;

    let (mut baseline, mut kept, mut went_quiet) = (Baseline::default(), Vec::<(Raw, Metadata)>::new(), true);
    baseline.add_script_work(counts.iter().copied());
    let crashes = page.status().crashes;
    for run in 1..=runs {
        announce(UNTIMED_RUNS + run - 1, format!("Run {run} of {runs}"));
        let measuring = async {
            start.restore(page).await?;
            if !plan.reloads {
                load(cx, page, plan, silence).await?;
            }
            let recorder = plan.record(cx, page, silence).await?;
            went_quiet &= quiet::wait(page, silence).await?.is_some();
            if page.status().crashes != crashes {
                return Err(tabscope_page::Error::Crashed.into());
            }
            let (recording, raw) = recorder.stop(page, true).await?;
            // Not in the background of the next run, which it would slow.
            let (report, metadata) = blocking(move || (recording.analyze(), recording.metadata)).await?;
            baseline.add(&report.map_err(unreadable)?, tabscope_profiling::pace(page).await);
            kept.extend(raw.map(|raw| (raw, metadata)));
            Ok::<_, Failure>(())
        };
        measuring.await.map_err(|failure| failure.after(format_args!("In run {run} of {runs}:")))?;
    }
    let median = baseline.median_run();
    let (raw, metadata) = kept.into_iter().nth(median).ok_or_else(|| Failure::new("No run was recorded."))?;
    let metadata = Metadata { baseline: baseline.to_json(), ..metadata };
    let (recording, raw) = blocking(move || (raw.read(), raw)).await?;
    let recording = recording.map_err(unreadable)?.with_metadata(metadata);
    Ok(Measured { recording, raw, is_on_show: median + 1 == runs, went_quiet, is_counted: !counts.is_empty() })
}

struct Rehearsal {
    /// After which the page went on.
    longest_pause: Duration,
    script_work: Option<u64>,
}

/// A run without a trace.
async fn rehearse(
    cx: &Cx,
    page: &Arc<Page>,
    plan: &Plan,
    start: &StartingPoint,
    silence: Duration,
    counts: bool,
) -> Result<Rehearsal> {
    start.restore(page).await?;
    let counter = if counts { answered(page, WorkCounter::start(page)).await? } else { None };
    let mut pause = load(cx, page, plan, silence).await?;
    let document = page.main_frame()?.document;
    if !plan.reloads
        && let Some(counter) = counter.as_ref()
    {
        answered(page, counter.reset()).await??;
    }
    if !plan.steps.is_empty() {
        plan.run_steps(cx, page).await?;
        pause = pause.max(quiet::wait(page, silence).await?);
    }
    // The counts of a document that was left may have gone with its process.
    let script_work = match counter {
        Some(counter) if page.main_frame()?.document == document => answered(page, counter.finish()).await?,
        _ => None,
    };
    Ok(Rehearsal { longest_pause: pause.unwrap_or_default(), script_work })
}

async fn answered<T>(page: &Page, question: impl Future<Output = T>) -> Result<T> {
    if let Some(dialog) = page.dialog() {
        return Err(tabscope_page::Error::from(dialog).into());
    }
    timeout(page.stretch(ANSWER_TIMEOUT), question).await.map_err(|_| Failure::stuck(page))
}

async fn load(cx: &Cx, page: &Arc<Page>, plan: &Plan, silence: Duration) -> Result<Option<Duration>> {
    quiet::scroll_to_top(page).await;
    plan.reload(cx, page).await?;
    quiet::wait(page, silence).await
}
