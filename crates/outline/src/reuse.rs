//! Whether a node still stands for what the caller saw, or a list has given it to another item.

use std::collections::HashMap;
use std::sync::Arc;

use compact_str::CompactString;
use tabscope_model::{Untrusted, phrase};

use crate::line::{Key, Line, label};

const MAX_ROW_TEXTS: usize = 6;
const MAX_TEXT_BYTES: usize = 400;
/// A box with more lines than this is no row.
const MAX_GUESSED_LINES: usize = 12;

/// What tells a control's row from the others.
pub(crate) struct Row {
    texts: Vec<CompactString>,
    /// The row is just a box, and no box beside it has been seen to have the same control.
    is_guess: bool,
}

fn row_of(lines: &[Arc<Line>], is_guess: bool) -> Option<Arc<Row>> {
    let named = lines.iter().flat_map(|line| line.lines()).take(40).map(|(line, _)| line);
    let says_something = |line: &&Line| {
        !line.is_name_made_up
            && line.secrecy.is_none()
            && line.name.len() <= MAX_TEXT_BYTES
            && line.name.contains(char::is_alphanumeric)
    };
    let texts: Vec<_> =
        named.filter(says_something).take(MAX_ROW_TEXTS).map(|line| line.name.as_str().into()).collect();
    (!texts.is_empty()).then(|| Arc::new(Row { texts, is_guess }))
}

fn spread(row: &Arc<Row>, lines: &mut [Arc<Line>]) {
    fn is_open(line: &Line, row: &Row) -> bool {
        // A box that holds only a control's own name says less than any row around it.
        line.interactive
            && line.row.as_ref().is_none_or(|own| own.is_guess && !row.is_guess || own.texts == [line.name.as_str()])
    }
    for line in lines.iter_mut().filter(|line| line.lines().take(200).any(|(line, _)| is_open(line, row))) {
        let line = Arc::make_mut(line);
        if is_open(line, row) {
            line.row = Some(row.clone());
        }
        spread(row, &mut line.children);
    }
}

pub(crate) fn set_row(line: &mut Line) {
    if let Some(row) = line.is_or_holds_control().then(|| row_of(&line.children, false)).flatten() {
        spread(&row, &mut line.children);
        line.row = line.interactive.then_some(row);
    }
}

/// For the lines of a box that has none of its own.
pub(crate) fn guess_row(lines: &mut [Arc<Line>]) {
    let says = |line: &Arc<Line>| !line.interactive && line.name.contains(char::is_alphanumeric);
    let is_open = |line: &Arc<Line>| line.interactive && line.row.is_none();
    if lines.len() <= MAX_GUESSED_LINES && lines.iter().any(says) && lines.iter().any(is_open) {
        row_of(lines, true).inspect(|row| spread(row, lines));
    }
}

/// A box is a row if another beside it has a control of the same role and name.
pub(crate) fn confirm_guesses(lines: &mut [Arc<Line>]) {
    let is_guess = |line: &Line| line.row.as_ref().is_some_and(|row| row.is_guess);
    // The names are the page's, so their hash must be one that it cannot flood.
    let mut alike = HashMap::<_, Vec<usize>>::new();
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| is_guess(line)) {
        alike.entry((line.role, line.name.as_str())).or_default().push(at);
    }
    for at in alike.into_values().filter(|all| all.len() > 1).flatten().collect::<Vec<_>>() {
        let row = &mut Arc::make_mut(&mut lines[at]).row;
        *row = row.as_ref().map(|row| Arc::new(Row { texts: row.texts.clone(), is_guess: false }));
    }
}

/// A line as the caller last saw it.
#[derive(Clone)]
pub struct Sighting {
    pub key: Key,
    pub element: crate::NodeId,
    pub role: &'static str,
    name: CompactString,
    checks_name: bool,
    row: Option<Arc<Row>>,
}

impl From<&Line> for Sighting {
    fn from(line: &Line) -> Self {
        let is_secret = line.is_text() && line.secrecy.is_some();
        let name = if is_secret { "" } else { &line.name[..line.name.floor_char_boundary(MAX_TEXT_BYTES)] };
        let checks_name = !line.is_name_made_up && !is_secret && !name.is_empty();
        let row = line.row.clone().filter(|row| !row.is_guess);
        Self { key: line.key, element: line.element, role: line.role, name: name.into(), checks_name, row }
    }
}

impl Sighting {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn can_go_stale(&self) -> bool {
        self.checks_name || self.row.is_some()
    }

    /// From now on the node passes, even if its label keeps changing.
    pub fn accept_any(&mut self) {
        (self.checks_name, self.row) = (false, None);
    }

    /// What the node was and what it is now, if it has become something else in this outline.
    pub fn reuse_in(&self, root: &Line) -> Option<(Untrusted, Untrusted)> {
        let line = root.lines().map(|(line, _)| line).find(|line| line.key == self.key)?;
        let peers = || root.lines().map(|(line, _)| line).filter(|it| it.role == line.role && it.key != line.key);
        let now = Self::from(line);
        if self.checks_name && now.checks_name && now.name != self.name {
            // A count or a mark that changes leaves a control what it was, unless numbers are what tells it from others.
            let words = letters(&self.name);
            let is_same = letters(&now.name) == words && !peers().any(|peer| letters(&peer.name) == words);
            let only_marks_differ = self
                .name
                .chars()
                .filter(|it| it.is_alphanumeric())
                .eq(now.name.chars().filter(|it| it.is_alphanumeric()));
            if !is_same && !only_marks_differ {
                return Some((label(self.role, &*self.name), line.label()));
            }
        }
        let (was, is) = (self.row.as_ref()?, line.row.as_ref()?);
        let rows = || {
            peers()
                .filter(|peer| peer.interactive)
                .filter_map(|peer| peer.row.as_ref())
                .filter(|row| row.texts != is.texts)
        };
        // An item that has moved is in one other row. A status or a category is in many.
        let is_common = |text: &CompactString| rows().filter(|row| row.texts.contains(text)).nth(1).is_some();
        let own = || was.texts.iter().filter(|text| !is_common(text) && !is_time(text));
        let identity = own().find(|text| is_identifier(text) && **text != self.name).or_else(|| own().next())?;
        let is_named_apart = self.checks_name
            && peers().next().is_some()
            && was.texts.len() > 1
            && self.name.contains(identity.as_str());
        let remains = is.texts.iter().any(|text| {
            text.strip_prefix(identity.as_str()).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        });
        let in_row = |row: &Row| phrase!("{} at {}", label(self.role, &*self.name), row.label());
        (!remains && !is_named_apart).then(|| (in_row(was), in_row(is)))
    }
}

fn letters(text: &str) -> String {
    text.chars().filter(|it| it.is_alphabetic()).collect()
}

/// Rather than a row's number, which changes when another row goes.
fn is_identifier(text: &str) -> bool {
    text.contains(char::is_alphabetic) || text.len() > 3
}

fn is_time(text: &str) -> bool {
    let is_clock = text.contains(':') && text.chars().all(|it| it.is_ascii_digit() || it == ':');
    is_clock || text.ends_with(" ago") || matches!(text, "now" | "just now")
}

impl Row {
    /// Its first text and, if that is only a number, its first words.
    fn label(&self) -> Untrusted {
        let end = self.texts.iter().position(|text| text.contains(char::is_alphabetic)).map_or(1, |at| at + 1);
        label("", self.texts[..end].join(" "))
    }
}

impl Line {
    /// What tells it from other controls with its label.
    pub fn row_label(&self) -> Option<Untrusted> {
        let others = self.row.as_ref()?.texts.iter().filter(|text| **text != self.name).cloned().collect::<Vec<_>>();
        (!others.is_empty()).then(|| Row { texts: others, is_guess: false }.label())
    }
}
