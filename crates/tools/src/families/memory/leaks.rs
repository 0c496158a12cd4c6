//! Repeats steps, with a snapshot after each run, and reports what grew every time.

use std::cmp::Reverse;

use tabscope_heap::{Growth, Leak, PathStep, Source};
use tabscope_page::action;

use super::capture::{save, while_healthy};
use super::paths::{ANONYMOUS, name_steps, step_line};
use super::series::{Found, Series};
use super::sources::{locate, name_variables};
use super::table::{NameLength, View, kilobytes};
use super::tool_names::RETAINING_PATHS;
use crate::families::performance::measured_steps;
use crate::families::steps::Step;
use crate::prelude::*;

const DEFAULT_REPETITIONS: usize = 4;
const MAX_LEAKS: usize = 5;
const MAX_WORKERS: usize = 8;
const MAX_CLASSES: usize = 4;
/// A longer path is shown by its beginning and its end.
const PATH_START: usize = 6;
const PATH_END: usize = 2;
const NAME_LENGTH: usize = 60;

#[derive(Deserialize, JsonSchema)]
pub struct Find {
    /// As in run_steps
    #[schemars(length(min = 1, max = 100))]
    steps: Vec<Step>,
    /// Default 4, after one run to warm up
    #[schemars(range(min = 2, max = 20))]
    repeat: Option<usize>,
}

pub async fn find(cx: Cx, page: Arc<Page>, args: Find) -> Result {
    cx.warn_if_recorded(&page);
    let repetitions = args.repeat.unwrap_or(DEFAULT_REPETITIONS);
    let document = page.main_frame()?.document;
    let _measuring = action::begin_measuring(&page);
    let run = async |number: usize| {
        let outcome = measured_steps::run(&cx, &page, &args.steps).await;
        outcome.map_err(|failure| failure.after(format_args!("In run {number} of {}:", repetitions + 1)))?;
        if page.main_frame()?.document != document {
            return Err(Failure::new(
                "The steps loaded another document, which frees the heap that was to be measured.",
            )
            .next("Open the page first, and give steps that stay in it."));
        }
        Ok(())
    };

    tabscope_profiling::drop_cached_pages(&page).await;
    // The first run fills caches and loads code.
    run(1).await?;
    let workers = while_healthy(&page, async { Ok(tabscope_profiling::workers(&page).await) }).await?;
    let mut worker_counts = vec![workers.len()];
    let mut own = Series::start(&page, None).await?;
    let mut others = Vec::new();
    for worker in workers.iter().filter(|worker| worker.url.is_some()).take(MAX_WORKERS) {
        others.extend(Series::start(&page, Some(worker.clone())).await.ok());
    }
    for number in 2..=repetitions + 1 {
        own.take_snapshot(&cx, &page).await?;
        for mut series in std::mem::take(&mut others) {
            // A worker that has ended or is busy is left out, and the reply says so.
            others.extend(series.take_snapshot(&cx, &page).await.is_ok().then_some(series));
        }
        run(number).await?;
        worker_counts.push(tabscope_profiling::worker_count(&page));
    }
    let mut found = vec![own.finish(&cx, &page).await?];
    for series in others {
        found.extend(series.finish(&cx, &page).await.ok());
    }
    let rises = worker_counts.windows(2).map(|pair| pair[1].saturating_sub(pair[0]));
    let measured_workers = found.len() - 1;
    let coverage = Coverage {
        repetitions,
        measured_workers,
        unmeasured_workers: workers.len().max(tabscope_profiling::worker_count(&page)).saturating_sub(measured_workers),
        unmeasured_frames: page.frame_sessions().len().saturating_sub(1),
        workers_per_repetition: rises.min().unwrap_or(0),
    };
    let view = NameLength { max_name_length: Some(NAME_LENGTH) }.view(&cx);
    cx.add(Report::of(&cx, &page, coverage, found, view).await?);
    Ok(())
}

/// What was looked at.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Coverage {
    repetitions: usize,
    measured_workers: usize,
    unmeasured_workers: usize,
    unmeasured_frames: usize,
    /// The least by which a repetition raised the number of running workers.
    workers_per_repetition: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    #[serde(flatten)]
    coverage: Coverage,
    memory_leaks: Vec<Finding>,
    omitted_leaks: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    heap_snapshot_file_path: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Finding {
    classes: Vec<Growth>,
    bytes_per_repetition: u64,
    node_id: u32,
    node_name: Untrusted,
    /// The innermost of the project's own functions that was running when the object was made.
    #[serde(skip_serializing_if = "Option::is_none")]
    made_in: Option<Source>,
    #[serde(skip_serializing_if = "Option::is_none")]
    defined_at: Option<Source>,
    path: Vec<PathStep>,
    #[serde(skip_serializing_if = "Option::is_none")]
    worker: Option<InWorker>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct InWorker {
    url: Untrusted,
    heap_snapshot_file_path: String,
}

impl Report {
    async fn of(cx: &Cx, page: &Arc<Page>, coverage: Coverage, mut found: Vec<Found>, view: View) -> Result<Self> {
        let mut leaks: Vec<_> = (found.iter_mut().enumerate())
            .flat_map(|(heap, it)| std::mem::take(&mut it.leaks).into_iter().map(move |leak| (heap, leak)))
            .collect();
        leaks.sort_by_key(|(_, leak)| Reverse(leak.bytes_per_repetition));
        let omitted_leaks = leaks.len().saturating_sub(MAX_LEAKS);
        leaks.truncate(MAX_LEAKS);
        let mut heaps = Vec::new();
        for (heap, Found { worker, last, .. }) in found.into_iter().enumerate() {
            let mut path = None;
            if leaks.iter().any(|(of, _)| *of == heap) {
                let destination = cx.fresh_destination("leaks", "heapsnapshot", FileKind::HeapSnapshot)?;
                path = Some(save(cx, page, last, &destination).await?.display().to_string());
            }
            heaps.push((worker, path));
        }
        let findings = leaks.into_iter().map(|(heap, leak)| {
            let (worker, path) = heaps[heap].clone();
            async move {
                Finding {
                    worker: worker
                        .zip(path)
                        .map(|(url, path)| InWorker { url: url.clip(200), heap_snapshot_file_path: path }),
                    ..Finding::of(page, leak, view).await
                }
            }
        });
        let memory_leaks = futures::future::join_all(findings.collect::<Vec<_>>()).await;
        let heap_snapshot_file_path = heaps.into_iter().next().and_then(|(_, path)| path);
        Ok(Self { coverage, memory_leaks, omitted_leaks, heap_snapshot_file_path })
    }
}

impl Finding {
    async fn of(page: &Arc<Page>, leak: Leak, view: View) -> Self {
        let Leak { mut classes, mut path, mut allocation_stack, mut definition, .. } = leak;
        classes.truncate(MAX_CLASSES);
        classes.iter_mut().for_each(|growth| growth.class_name = view.name(&growth.class_name));
        if path.len() > PATH_START + PATH_END {
            let skipped: usize = path.drain(PATH_START..path.len() - PATH_END).map(|step| 1 + step.folded).sum();
            path[PATH_START].folded += skipped;
        }
        name_variables(page, &mut path, &allocation_stack).await;
        allocation_stack.retain(Source::is_in_page_script);
        let on_path = path.iter_mut().filter_map(|step| step.source.as_mut());
        let in_library =
            locate(Some(page), allocation_stack.iter_mut().chain(&mut definition).chain(on_path).collect());
        let own = in_library.await.into_iter().take(allocation_stack.len()).position(|is_library| !is_library);
        name_steps(&mut path, view);
        let named = |source: Source| Source { function: view.name(&source.function), ..source };
        Self {
            classes,
            bytes_per_repetition: leak.bytes_per_repetition,
            node_id: leak.node_id,
            node_name: view.name(definition.as_ref().map_or(&leak.node_name, |source| &source.function)),
            made_in: allocation_stack.into_iter().nth(own.unwrap_or(0)).map(named),
            defined_at: definition.map(named),
            path,
            worker: None,
        }
    }

    fn render(&self, number: usize, out: &mut Text) {
        let growth = |growth: &Growth| match growth.count_per_repetition {
            0 => phrase!("one {} grows", &growth.class_name),
            count => phrase!("{} +{count}", &growth.class_name),
        };
        let classes = Untrusted::join(self.classes.iter().map(growth), ", ");
        out.line(phrase!("### {number}. {} ({}) per repetition", classes, kilobytes(self.bytes_per_repetition)));
        if let Some(InWorker { url, heap_snapshot_file_path }) = &self.worker {
            out.line(phrase!("In the worker {}, whose snapshot is {heap_snapshot_file_path}", url));
        }
        if let Some(source) = &self.made_in {
            out.line(phrase!("Made in {} ({})", source.function.or(ANONYMOUS), source.place()));
        }
        let defined = self.defined_at.as_ref().map(|source| phrase!(" at {}", source.place())).unwrap_or_default();
        out.line(phrase!("@{} {}{}", self.node_id, self.node_name.or(ANONYMOUS), defined));
        self.path.iter().for_each(|step| out.line(phrase!("  {}", step_line(step))));
    }
}

impl Section for Report {
    fn render(&self, out: &mut Text) {
        out.line("## Memory leaks");
        let runs = format!("each of the {} repetitions that followed a run to warm up", self.coverage.repetitions);
        let Coverage { measured_workers, unmeasured_workers, unmeasured_frames, workers_per_repetition, .. } =
            self.coverage;
        if workers_per_repetition > 0 {
            out.line(format_args!(
                "Workers leak: {workers_per_repetition} more kept running in {runs}. Call terminate() on them."
            ));
        }
        let holds = if measured_workers > 0 { "the page or its workers hold" } else { "the page holds" };
        match self.memory_leaks.len() + self.omitted_leaks {
            0 if workers_per_repetition > 0 => {}
            0 => out.line(format_args!("No leak found: nothing that {holds} grew in {runs}.")),
            1 => out.line(format_args!("1 leak grew in {runs}.")),
            count => out.line(format_args!("{count} leaks grew in {runs}.")),
        }
        (1..).zip(&self.memory_leaks).for_each(|(number, leak)| leak.render(number, out));
        if self.omitted_leaks > 0 {
            out.line(format_args!("{} smaller ones are not shown; fix these and run it again.", self.omitted_leaks));
        }
        let unmeasured = [
            (unmeasured_workers, "of the workers (busy, new, ended, or beyond the first 8)"),
            (unmeasured_frames, "of the frames (in other processes)"),
        ];
        for (count, what) in unmeasured.into_iter().filter(|(count, _)| *count > 0) {
            out.line(format_args!("Not measured: {count} {what}."));
        }
        if let Some(path) = &self.heap_snapshot_file_path {
            out.line(format_args!("For further paths, give an @id and {path} to {RETAINING_PATHS}."));
        }
    }

    fn rest_hint(&self) -> &'static str {
        "Fix the leaks that are shown, and run it again."
    }
}
