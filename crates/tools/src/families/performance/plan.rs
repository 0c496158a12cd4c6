//! One recording, from the start of the trace to the last of its steps.

use tabscope_page::navigation::{self, Arrival, Destination};
use tabscope_profiling::TraceOptions;

use super::recorder::Recorder;
use super::{measured_steps, quiet};
use crate::families::steps::Step;
use crate::prelude::*;

pub struct Plan {
    pub options: TraceOptions,
    pub reloads: bool,
    pub steps: Vec<Step>,
    /// The caller goes on to act on the page.
    pub is_open_ended: bool,
}

impl Plan {
    /// Gives the running recording. `silence` is how long the loaded page must be quiet before the steps begin.
    pub async fn record(&self, cx: &Cx, page: &Arc<Page>, silence: Duration) -> Result<Recorder> {
        if self.reloads {
            // A reload keeps the scroll position, and a visitor's largest paint is at the top.
            quiet::scroll_to_top(page).await;
            // What the page has yet to do, as after a change of the viewport, would delay the load.
            quiet::next_paint(page).await;
        }
        let mut recorder = Recorder::start(page, self.options.clone(), self.reloads).await?;
        // So would the start of the profiler.
        quiet::caught_up(page).await;
        if self.reloads {
            self.reload(cx, page).await?;
            // Input ends the search for the largest paint.
            if !self.steps.is_empty() {
                quiet::wait(page, silence).await?;
            }
        }
        if self.is_open_ended || !self.steps.is_empty() {
            recorder.count_renders(page).await;
        }
        self.run_steps(cx, page).await.map_err(|failure| failure.after("No trace is running."))?;
        Ok(recorder)
    }

    pub async fn run_steps(&self, cx: &Cx, page: &Arc<Page>) -> Result {
        if self.steps.is_empty() { Ok(()) } else { measured_steps::run(cx, page, &self.steps).await }
    }

    pub async fn reload(&self, cx: &Cx, page: &Page) -> Result {
        let arrival =
            navigation::navigate(page, Destination::Reload { ignore_cache: self.options.ignore_cache }.into()).await;
        if !cx.with_answer(|answer| std::mem::replace(&mut answer.told_arrival, true))
            && let Ok(Arrival::Page { status: Some(status @ 400..), .. }) = arrival
        {
            cx.say(format_args!("The server answered the reload with HTTP status {status}."));
        }
        match arrival {
            Ok(_) => Ok(()),
            Err(tabscope_page::Error::Stayed) => {
                Err(Failure::new("The page asks to stay, so it was not reloaded and no trace is running.").next(
                    "Start with reload and autoStop false, then reload with navigate_page and handleBeforeUnload: \"accept\".",
                ))
            }
            Err(error) => Err(Failure::from(error).after("No trace is running, because the reload failed.")),
        }
    }

    /// What the summary should say about how the trace was taken.
    pub fn notes(&self) -> Vec<&'static str> {
        let notes = [
            (self.reloads && !self.options.ignore_cache, "The cache was warm; ignoreCache shows a first visit."),
            (self.options.coverage, "Coverage slows scripts, so measure times without it."),
        ];
        notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
    }
}
