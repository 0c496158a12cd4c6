//! The cases, and the page that they read. Whoever includes this module defines `cases!`.

mod changes;
mod markdown;
mod names;
mod reuse;
mod roles;
mod search;
mod sight;
mod states;
mod text;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;
use tabscope_outline::{Difference, Document, ElementState, Frames, Line, Presence, Sighting, differences};
use tabscope_reply::{Masker, Untrusted, phrase};

/// What a case does to its page.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    /// Loads this HTML, at `http://shop.test/`.
    Show(&'a str),
    /// Runs these statements.
    Run(&'a str),
}

impl<'a> Step<'a> {
    pub fn input(self) -> &'a str {
        let (Self::Show(input) | Self::Run(input)) = self;
        input
    }
}

/// The file of a module of cases. It has a line of JSON for each step.
pub fn recording_of(module: &str) -> PathBuf {
    let topic = module.rsplit("::").next().unwrap();
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../outline/tests/outline/recordings/{topic}.jsonl"))
}

pub struct Page<'a> {
    document: Document,
    /// Takes a step, and gives the mirror's updates up to the next snapshot.
    browser: &'a mut dyn FnMut(Step) -> Vec<Value>,
}

impl<'a> Page<'a> {
    pub fn new(browser: &'a mut dyn FnMut(Step) -> Vec<Value>) -> Self {
        Self { document: Document::new(1), browser }
    }

    fn show(&mut self, html: &str) -> &mut Self {
        self.document = Document::new(1);
        self.take(Step::Show(html))
    }

    fn run(&mut self, script: &str) -> &mut Self {
        self.take(Step::Run(script))
    }

    fn take(&mut self, step: Step) -> &mut Self {
        for update in (self.browser)(step) {
            self.document.mirror_mut().apply(serde_json::from_value(update).unwrap());
        }
        self
    }

    fn root(&mut self) -> Arc<Line> {
        self.document.outline(Frames::default())
    }

    /// The snapshot, without its root and uids.
    fn outline(&mut self) -> String {
        indented(&self.root())
    }

    fn verbose_outline(&self) -> String {
        indented(&self.document.verbose_outline(Frames::default()))
    }

    fn markdown(&self) -> String {
        written(self.document.mirror().markdown(None, Frames::default()))
    }

    fn changes_by(&mut self, script: &str) -> String {
        let earlier = self.root();
        let told = differences(&earlier, &self.run(script).root()).into_iter().map(|(line, change)| match change {
            Difference::Added => phrase!("+ {}", described(&line)),
            Difference::Changed => phrase!("~ {}", described(&line)),
            Difference::Moved(place) => phrase!("{} moved {}", line.summary(), place),
            Difference::Removed(0) => phrase!("- {}", line.summary()),
            Difference::Removed(inside) => phrase!("- {} and {inside} inside it", line.summary()),
        });
        written(told)
    }

    fn presence_of(&self, text: &str) -> &'static str {
        match self.document.text_search(Frames::default()).find(text, |_, _| true) {
            Presence::Absent => "absent",
            Presence::Hidden => "hidden",
            Presence::Shown => "shown",
        }
    }

    /// The first line with this name, as a caller who holds its uid has seen it.
    fn sight(&mut self, name: &str) -> Sighting {
        let root = self.root();
        let line = root.lines().map(|(line, _)| line).find(|line| line.plain_name() == name);
        line.unwrap_or_else(|| panic!("no {name:?} in:\n{}", indented(&root))).into()
    }

    fn state_of(&mut self, seen: &Sighting) -> Option<ElementState> {
        let root = self.root();
        self.document.mirror().state_of(seen, &root)
    }

    /// What the script has made of the node with this name, if it now stands for something else.
    fn reuse_by(&mut self, name: &str, script: &str) -> Option<String> {
        let seen = self.sight(name);
        let (was, is) = seen.reuse_in(&self.run(script).root())?;
        Some(written([phrase!("{} is now {}", was, is)]))
    }
}

fn indented(root: &Line) -> String {
    let indent = |depth: usize| Untrusted::from("  ".repeat(depth - 1));
    written(root.descendants().map(|(line, depth)| phrase!("{}{}", indent(depth), described(line))))
}

fn described(line: &Line) -> Untrusted {
    let label = if line.plain_name().is_empty() { line.role.into() } else { line.label() };
    let attributes = line.attributes().map(|(name, value)| match value {
        Some(value) => phrase!("{name}={}", value.quoted()),
        None => name.into(),
    });
    Untrusted::join([label].into_iter().chain(attributes), " ")
}

/// Masked, as a reply is.
fn written(lines: impl IntoIterator<Item = Untrusted>) -> String {
    Masker::default().show(&Untrusted::join(lines, "\n"))
}
