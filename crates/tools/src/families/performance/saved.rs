//! Trace files: writing a fresh recording, and reading any without a browser.

use std::fs::File;
use std::io::{self, Read};

use tabscope_trace::{Recording, Report};
use tokio_util::sync::CancellationToken;

use super::common::{ANALYZE_TRACE, START_TRACE, STOP_TRACE, blocking};
use super::comparison::Comparison;
use super::insight::{self, ProfileArguments, find_set};
use super::names::Names;
use super::state::{Traces, Unsaved};
use super::summary::Summary;
use crate::files::Destination;
use crate::prelude::*;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Analyze {
    file_path: FilePath,
    base_file_path: Option<FilePath>,
    insight_set_id: Option<String>,
    insight_name: Option<String>,
    #[serde(flatten)]
    profile: ProfileArguments,
}

pub async fn analyze(cx: Cx, args: Analyze) -> Result {
    let set = args.insight_set_id.as_deref();
    let insight_name = args.insight_name.as_deref().or(args.profile.is_given().then_some("CpuProfile"));
    if let Some(base) = &args.base_file_path {
        if insight_name.is_some() {
            return Err(Failure::invalid_arguments(
                ANALYZE_TRACE,
                "give baseFilePath to compare or insightName for detail, not both",
            ));
        }
        let (before, after) = tokio::try_join!(read(&cx, base), read(&cx, &args.file_path))?;
        cx.add(Comparison::new(&before, &after, set.map(|id| find_set(&after, id)).transpose()?));
        return Ok(());
    }
    let mut report = read(&cx, &args.file_path).await?;
    let names = Names::new(&report, Default::default());
    if let Some(name) = insight_name {
        return insight::add(&cx, &report, &names, set, name, &args.profile).await;
    }
    if let Some(id) = set {
        report.sets = vec![find_set(&report, id)?.clone()];
    }
    cx.add(Summary::new(&report, &names, &["Pass insightName for the detail of an insight."], None));
    Ok(())
}

async fn read(cx: &Cx, path: &FilePath) -> Result<Report> {
    let (path, file) = cx.files().open(path)?;
    let input = Cancellable(file, cx.cancellation().clone());
    blocking(move || Recording::from_json(input)?.analyze()).await?.map_err(|error| {
        Failure::new(format!("Cannot analyse {}: {error}.", path.display())).next(format!(
            "Give a .json or .json.gz trace from DevTools, Puppeteer, Lighthouse or {START_TRACE}, or a .cpuprofile."
        ))
    })
}

/// A trace cannot be taken again. So it goes to a temporary file rather than nowhere, and failing that it is kept.
pub async fn write(cx: &Cx, page: &Page, destination: &Destination, trace: Arc<Unsaved>) -> Result {
    let gzip = destination.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let save = async |destination: &Destination| {
        let trace = trace.clone();
        let saving = cx.save(destination, move |file| {
            let Unsaved { raw, metadata } = &*trace;
            tabscope_trace::write_json(raw.proto.reader(), &raw.page, metadata, file, gzip).map_err(|error| match error
            {
                tabscope_trace::Error::Io(error) => error,
                other => io::Error::other(other),
            })
        });
        cx.say(format_args!("The raw trace data was saved to {}.", saving.await?.display()));
        page.slot::<Traces>().unsaved.lock().take();
        Ok::<_, Failure>(())
    };
    let Err(failure) = save(destination).await else { return Ok(()) };
    if let Ok(spare) = cx.fresh_destination("trace", if gzip { "json.gz" } else { "json" }, FileKind::Trace)
        && save(&spare).await.is_ok()
    {
        return Err(failure.after("The trace went to a temporary file instead."));
    }
    *page.slot::<Traces>().unsaved.lock() = Some(trace);
    Err(failure.next(format!("The trace is kept: call {STOP_TRACE} with a filePath to save it.")))
}

/// Ends the reading of a large file when its call is over.
struct Cancellable(File, CancellationToken);

impl Read for Cancellable {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.is_cancelled() { Err(io::Error::other("cancelled")) } else { self.0.read(buffer) }
    }
}
