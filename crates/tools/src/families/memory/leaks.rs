//! Repeats steps, with a snapshot after each run, and reports what grew every time.

use std::fs::File;

use tabscope_heap::{Census, Growth, Leak, PathStep, Snapshot, Source};

use super::RETAINING_PATHS;
use super::capture::{profiler, save, unwritable, while_healthy};
use super::loading::in_background;
use super::paths::{ANONYMOUS, locate, name_steps, step_line};
use super::table::{NameLength, View, kilobytes};
use crate::families::steps::{self, Step};
use crate::prelude::*;

const DEFAULT_REPETITIONS: usize = 4;
const MAX_LEAKS: usize = 5;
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
    let repetitions = args.repeat.unwrap_or(DEFAULT_REPETITIONS);
    let document = page.main_frame()?.document;
    let _measuring = page.begin_measuring();
    let run = async |number: usize| {
        let mut stray = None;
        let outcome = steps::run(&cx, &args.steps, |number, _, step, _| {
            stray = stray.or(step.page().filter(|other| !Arc::ptr_eq(other, &page)).map(|other| (number, other.id())));
        });
        let outcome = outcome.await;
        cx.set_page(&page);
        if let Some((step, other)) = stray {
            return Err(Failure::new(format!("Step {step} ran on page {other}, but page {} is measured.", page.id()))
                .next("Give the pageId of the page to measure, and steps that stay on it."));
        }
        outcome.map_err(|failure| failure.after(format_args!("In run {number} of {}:", repetitions + 1)))?;
        if page.main_frame()?.document != document {
            return Err(Failure::new(
                "The steps loaded another document, which frees the heap that was to be measured.",
            )
            .next("Open the page first, and give steps that stay in it."));
        }
        Ok(())
    };

    // The first run fills caches and loads code.
    run(1).await?;
    let tracking = while_healthy(&page, async { Ok(profiler(&page).await?.track_allocations().await?) }).await?;
    let (mut earlier, mut previous) = (Vec::new(), None);
    for number in 2..=repetitions + 1 {
        let snapshot = async { profiler(&page).await?.snapshot(|_| {}).await?.map_err(unwritable) };
        let file = while_healthy(&page, snapshot).await?;
        let (census, file) =
            in_background(&cx, move |watch| Ok((Census::of(&Snapshot::read(&file, watch)?), file))).await?;
        earlier.push(census);
        previous = Some(file);
        run(number).await?;
    }
    let snapshot = async { profiler(&page).await?.last_snapshot(tracking).await?.map_err(unwritable) };
    let last = while_healthy(&page, snapshot).await?;
    let view = NameLength { max_name_length: Some(NAME_LENGTH) }.view(&cx);
    let analysing = in_background(&cx, move |watch| {
        let mut leaks = Snapshot::read(&last, watch)?.leaks(&earlier, watch)?;
        let lacks_origin = leaks.iter().any(|leak| leak.allocation_stack.is_empty());
        if let Some(mut file) = previous.filter(|_| lacks_origin)
            && std::io::Seek::rewind(&mut file).is_ok()
        {
            Snapshot::read(file, watch)?.add_allocation_stacks(&mut leaks);
        }
        Ok((leaks, last))
    });
    let (leaks, last) = analysing.await?;
    cx.add(Report::of(&cx, &page, repetitions, leaks, last, view).await?);
    Ok(())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    repetitions: usize,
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
}

impl Report {
    async fn of(
        cx: &Cx,
        page: &Arc<Page>,
        repetitions: usize,
        leaks: Vec<Leak>,
        last: File,
        view: View,
    ) -> Result<Self> {
        let omitted_leaks = leaks.len().saturating_sub(MAX_LEAKS);
        let findings = leaks.into_iter().take(MAX_LEAKS).map(|leak| Finding::of(page, leak, view));
        let memory_leaks = futures::future::join_all(findings).await;
        let mut heap_snapshot_file_path = None;
        if !memory_leaks.is_empty() {
            let saved =
                save(cx, page, last, &cx.fresh_destination("leaks", "heapsnapshot", FileKind::HeapSnapshot)?).await?;
            heap_snapshot_file_path = Some(saved.display().to_string());
        }
        Ok(Self { repetitions, memory_leaks, omitted_leaks, heap_snapshot_file_path })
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
        }
    }

    fn render(&self, number: usize, out: &mut Text) {
        let growth = |growth: &Growth| match growth.count_per_repetition {
            0 => phrase!("one {} grows", &growth.class_name),
            count => phrase!("{} +{count}", &growth.class_name),
        };
        let classes = Untrusted::join(self.classes.iter().map(growth), ", ");
        out.line(phrase!("### {number}. {} ({}) per repetition", classes, kilobytes(self.bytes_per_repetition)));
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
        let runs = format!("each of the {} repetitions that followed a run to warm up", self.repetitions);
        match self.memory_leaks.len() + self.omitted_leaks {
            0 => out.line(format_args!("No leak found: nothing that the page holds grew in {runs}.")),
            1 => out.line(format_args!("1 leak grew in {runs}.")),
            count => out.line(format_args!("{count} leaks grew in {runs}.")),
        }
        (1..).zip(&self.memory_leaks).for_each(|(number, leak)| leak.render(number, out));
        if self.omitted_leaks > 0 {
            out.line(format_args!("{} smaller ones are not shown; fix these and run it again.", self.omitted_leaks));
        }
        if let Some(path) = &self.heap_snapshot_file_path {
            out.line(format_args!("For further paths, give an @id and {path} to {RETAINING_PATHS}."));
        }
    }

    fn rest_hint(&self) -> &'static str {
        "Fix the leaks that are shown, and run it again."
    }
}
