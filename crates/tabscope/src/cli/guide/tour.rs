//! `tabscope guide run`: a tour file, and the walk through it.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::ArgMatches;
use clap::parser::ValueSource;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tabscope_tools::{FailureKind, MAX_LABEL, MAX_TIP, documents};

use super::arguments::duration;
use super::stage::{Stage, Until, Waited, kind_of};
use crate::cli::flags::{given_flags, instance_of};
use crate::cli::output::print;
use crate::daemon;
use crate::daemon::{Connection, Instance, Listener};
use crate::host::Host;
use crate::settings::{Mode, Settings};
use crate::usage::Usage;

const FORMAT: f64 = 1.0;
const RETRY: Duration = Duration::from_millis(200);

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a tour, such as {\"url\": \"…\", \"steps\": […]}")]
pub struct Tour {
    #[serde(rename = "$schema")]
    _schema: Option<IgnoredAny>,
    version: Option<Value>,
    title: Option<String>,
    pub url: Option<String>,
    steps: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a step with a role, a name and a tip")]
struct Step {
    role: String,
    name: String,
    tip: String,
    next_label: Option<String>,
    until_url: Option<String>,
    until_selector: Option<String>,
    until_gone: Option<bool>,
}

#[derive(Clone, Copy)]
struct Pace {
    prompt_again: Option<Duration>,
    find_within: Duration,
}

impl Tour {
    pub fn read(path: &Path) -> Result<Self> {
        let tour: Self = documents::read_json("tour", path).map_err(Usage::from_error)?;
        tour.check().with_context(|| format!("Cannot use the tour {}", path.display())).map_err(Usage::from_error)?;
        Ok(tour)
    }

    fn check(&self) -> Result<()> {
        if let Some(version) = &self.version {
            let number = version.as_f64().or_else(|| version.as_str()?.parse().ok());
            ensure!(number == Some(FORMAT), "its version is {version}, and this tabscope reads version {FORMAT}");
        }
        ensure!(!self.steps.is_empty(), "it has no steps");
        for (number, step) in (1..).zip(&self.steps) {
            ensure!(
                !step.role.trim().is_empty() && !step.tip.trim().is_empty(),
                "step {number} needs a role and a tip"
            );
            let label = step.next_label.as_deref().unwrap_or_default().trim();
            for (what, text, limit) in
                [("tip", &*step.text(&self.place(number)), MAX_TIP), ("nextLabel", label, MAX_LABEL)]
            {
                let excess = text.chars().count().saturating_sub(limit);
                ensure!(excess == 0, "the {what} of step {number} is too long; shorten it by {excess}");
            }
        }
        Ok(())
    }

    fn place(&self, number: usize) -> String {
        format!("{number} of {}", self.steps.len())
    }

    /// Uses a running process where there is one to use, and otherwise a browser of its own.
    pub fn run(self, matches: &ArgMatches, tab: Option<u64>) -> Result<()> {
        let pace = Pace {
            prompt_again: duration(matches, "timeout"),
            find_within: duration(matches, "find-timeout").unwrap_or_default(),
        };
        let flags = given_flags(matches, Mode::Tour);
        if let Some(flag) = flags.keys().next() {
            if matches.value_source("instance") == Some(ValueSource::CommandLine) {
                bail!(Usage(format!(
                    "--instance chooses a running process, and --{flag} a browser of the tour's own. Remove one of them."
                )));
            }
            return self.run_in_own_browser(Settings::new(Mode::Tour, flags), tab, pace);
        }
        if self.url.is_none() || tab.is_some() || matches.contains_id("instance") {
            let advice = "No tabscope process has that page open. Open it first, or give the tour a \"url\".";
            return self.walk(Stage::find(matches, tab)?.context(advice)?, pace);
        }
        let instance = instance_of(matches)?;
        match Connection::open(&instance)? {
            Some(_) => self.walk(Stage::new(daemon::connect_or_start(&instance)?, None), pace),
            None => self.run_in_own_browser(Settings::new(Mode::Tour, flags), None, pace),
        }
    }

    fn run_in_own_browser(self, settings: Settings, tab: Option<u64>, pace: Pace) -> Result<()> {
        Host::run(settings, async |host| {
            let instance = Instance::named(&format!("tour-{}", std::process::id()))?;
            let listener = Listener::bind(&instance.name)?;
            let walk = tokio::task::spawn_blocking(move || {
                let connection = Connection::open(&instance)?.context("The tour cannot reach its own browser.")?;
                self.walk(Stage::new(connection, tab), pace)
            });
            tokio::select! {
                outcome = walk => outcome?,
                () = listener.serve(host.clone(), host.engine.toolbox()) => Ok(()),
            }
        })?
        .context("A signal stopped the tour before its end.")
    }

    fn walk(&self, mut stage: Stage, pace: Pace) -> Result<()> {
        if stage.is_headless() {
            eprintln!("The browser is headless, so nobody sees this tour. Pass --no-headless for a window.");
        }
        if let Some(url) = &self.url {
            stage.open(url)?;
        }
        if let Some(title) = &self.title {
            print(title)?;
        }
        for (number, step) in (1..).zip(&self.steps) {
            let place = self.place(number);
            if !step.guide(&mut stage, &place, pace).with_context(|| format!("The tour stopped at step {place}"))? {
                return print(&format!("The tour was closed at step {place}."));
            }
        }
        print("The tour is finished.")
    }
}

impl Step {
    /// Whether the person did the step, as against closing the tour.
    fn guide(&self, stage: &mut Stage, place: &str, pace: Pace) -> Result<bool> {
        let until = Until {
            url: self.until_url.as_deref(),
            selector: self.until_selector.as_deref(),
            gone: self.until_gone.unwrap_or_default(),
        };
        while self.show_once_there(stage, place, pace.find_within)? {
            print(&self.text(place))?;
            loop {
                match stage.wait(&until, pace.prompt_again) {
                    Ok(Waited { result, is_highlighted }) if result["timeout"] == true => {
                        // A new highlight would forget what the person has begun to type.
                        if !is_highlighted {
                            // They may be on another page on the way to the condition; the wait goes on either way.
                            let _ = self.show(stage, place);
                        }
                        print(&format!("Still waiting at {}", self.text(place)))?;
                    }
                    Ok(Waited { result, .. }) => return Ok(result["done"] == true),
                    Err(error) if kind_of(&error) == FailureKind::ElementLost => break,
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(false)
    }

    fn element(&self) -> String {
        format!("{} {}", self.role.trim(), json!(self.name.trim()))
    }

    /// The overlay draws a beginning such as `2 of 5: ` as a progress bar.
    fn text(&self, place: &str) -> String {
        format!("{place}: {}", self.tip.trim())
    }

    fn show(&self, stage: &mut Stage, place: &str) -> Result<()> {
        stage.highlight(&self.element(), &self.text(place), self.next_label.as_deref())
    }

    /// False if the tab was closed first.
    fn show_once_there(&self, stage: &mut Stage, place: &str, within: Duration) -> Result<bool> {
        let began = Instant::now();
        while let Err(error) = self.show(stage, place) {
            if !stage.has_tab() {
                return Ok(false);
            }
            if !matches!(kind_of(&error), FailureKind::Absent | FailureKind::NotReady) {
                return Err(error);
            }
            if began.elapsed() >= within {
                bail!("{} could not be shown within {} ms. {error:#}", self.element(), within.as_millis());
            }
            std::thread::sleep(RETRY);
        }
        Ok(true)
    }
}
