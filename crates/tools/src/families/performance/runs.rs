//! Measures several times from the same state, and keeps the median run with the values of all.

use tabscope_browser::profiling::StartingPoint;
use tabscope_trace::{Baseline, Metadata, Recording};
use tokio::time::{Instant, timeout};

use super::plan::Plan;
use super::recorder::Raw;
use super::{DEADLINE, blocking, quiet, unreadable};
use crate::prelude::*;

const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Measured {
    /// Of the median run, with the baseline in its metadata.
    pub recording: Recording,
    pub raw: Raw,
    /// Whether the page still shows the median run's document.
    pub is_on_show: bool,
    pub went_quiet: bool,
}

pub async fn measure(cx: &Cx, page: &Arc<Page>, plan: &Plan, runs: usize) -> Result<Measured> {
    let (began, _measuring) = (Instant::now(), page.begin_measuring());
    let start =
        timeout(page.stretch(ANSWER_TIMEOUT), StartingPoint::of(page)).await.map_err(|_| Failure::stuck(page))?;
    let announce = |run: usize, message: String| {
        cx.progress(run as f64, Some(runs as f64 + 1.0), message);
        // Each run has the time of one trace.
        cx.deadline().allow(began.elapsed() + page.stretch(Duration::from_secs(DEADLINE)));
    };
    announce(0, "Warming up".into());
    let silence = warm_up(cx, page, plan).await.map_err(|failure| failure.after("In the run to warm up:"))?;

    let (mut baseline, mut kept, mut went_quiet) = (Baseline::default(), Vec::<(Raw, Metadata)>::new(), true);
    for run in 1..=runs {
        announce(run, format!("Run {run} of {runs}"));
        let measuring = async {
            start.restore(page).await?;
            if !plan.reloads {
                load(cx, page, plan, silence).await?;
            }
            let recorder = plan.record(cx, page, silence).await?;
            went_quiet &= quiet::wait(page, silence).await?.is_some();
            let (recording, raw) = recorder.stop(page, true).await?;
            // Not in the background of the next run, which it would slow.
            let (report, metadata) = blocking(move || (recording.analyze(), recording.metadata)).await?;
            baseline.add(&report.map_err(unreadable)?, page.pace().await);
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
    Ok(Measured { recording, raw, is_on_show: median + 1 == runs, went_quiet })
}

/// Fills the caches of the browser and the server, which the first run would otherwise pay for. Gives how long a
/// silence shows that this page is done.
async fn warm_up(cx: &Cx, page: &Arc<Page>, plan: &Plan) -> Result<Duration> {
    let mut pause = load(cx, page, plan, quiet::LONG_SILENCE).await?;
    if !plan.steps.is_empty() {
        plan.run_steps(cx, page).await?;
        pause = pause.max(quiet::wait(page, quiet::LONG_SILENCE).await?);
    }
    Ok(quiet::silence_after(pause.unwrap_or_default()))
}

async fn load(cx: &Cx, page: &Arc<Page>, plan: &Plan, silence: Duration) -> Result<Option<Duration>> {
    quiet::scroll_to_top(page).await;
    plan.reload(cx, page).await?;
    quiet::wait(page, silence).await
}
