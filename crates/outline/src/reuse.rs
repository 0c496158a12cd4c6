//! Whether a node still stands for what the caller saw, or a list has given it to another item.

use std::collections::HashMap;
use std::sync::Arc;

use compact_str::CompactString;
use tabscope_model::{Untrusted, phrase};

use crate::line::{Key, Line, Row, label};

const MAX_ROW_TEXTS: usize = 6;
const MAX_TEXT_BYTES: usize = 400;
/// A box with more lines than this is no row.
const MAX_GUESSED_LINES: usize = 12;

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
            let only_marks_differ = bare(&self.name).eq(bare(&now.name));
            if !is_same && !only_marks_differ {
                return Some((label(self.role, &*self.name), line.label()));
            }
        }
        let (was, is) = (self.row.as_ref()?, line.row.as_ref()?);
        let rows = peers().filter(|peer| peer.interactive).filter_map(|peer| peer.row.as_ref());
        let others: Vec<_> = rows.map(|row| &row.texts[..]).filter(|texts| *texts != is.texts).collect();
        // What the control's own name says has been checked with the name.
        let is_in_name = |text: &&CompactString| now.checks_name && **text != self.name && self.name.contains(&***text);
        let texts: Vec<_> = was.texts.iter().filter(|text| !is_in_name(text)).cloned().collect();
        let in_row = |row: &Row| phrase!("{} at {}", label(self.role, &*self.name), row.label());
        is_another_item(&texts, &is.texts, &others).then(|| (in_row(was), in_row(is)))
    }
}

/// Whether a row that had the texts `was` stands for something else now. The first text that tells it from the other
/// rows decides.
fn is_another_item(was: &[CompactString], is: &[CompactString], others: &[&[CompactString]]) -> bool {
    let mut has_lost_its_number = false;
    for (at, text) in was.iter().enumerate().filter(|(_, text)| !is_time(text) && !is_status(text)) {
        let rows_with_it = others.iter().filter(|row| row.contains(text)).take(2).count();
        let has_words = text.contains(char::is_alphabetic);
        if is.iter().any(|now| bare(now).eq(bare(text))) {
            if has_words && rows_with_it == 0 {
                return false;
            }
            continue;
        }
        let is_count = has_words && text.starts_with(char::is_numeric) && is.iter().any(|it| is_recount(text, it));
        let is_amount = !has_words && at > 0;
        // A row's number changes when a row above it comes or goes.
        let number = |text: &CompactString| text.trim_end_matches('.').parse::<u32>().ok();
        let is_renumbered = number(text).zip(is.first().and_then(number)).is_some_and(|(a, b)| a.abs_diff(b) <= 2);
        has_lost_its_number |= at == 0 && is_renumbered;
        // An item that has moved is in one other row. A category is in many.
        if !(rows_with_it > 1 || is_count || is_amount || is_renumbered) {
            return true;
        }
    }
    has_lost_its_number
}

fn bare(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|it| it.is_alphanumeric())
}

fn is_recount(was: &str, is: &str) -> bool {
    letters(was).trim_end_matches('s') == letters(is).trim_end_matches('s')
}

fn letters(text: &str) -> String {
    text.chars().filter(|it| it.is_alphabetic()).collect()
}

fn is_status(text: &str) -> bool {
    const WORDS: &str = "active approved busy cancelled closed completed done draft error failed idle inactive loading new \
        offline online open paid pending processing queued read ready rejected running saved saving stopped unread waiting";
    WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(text.trim_end_matches(['.', '…'])))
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

#[cfg(test)]
mod tests {
    use super::*;

    fn is_reused(was: &str, is: &str, others: &[&str]) -> bool {
        let texts = |row: &str| row.split(',').map(CompactString::from).collect::<Vec<_>>();
        let others: Vec<_> = others.iter().map(|row| texts(row)).collect();
        is_another_item(&texts(was), &texts(is), &others.iter().map(Vec::as_slice).collect::<Vec<_>>())
    }

    #[test]
    fn a_row_with_another_item_is_reused() {
        for (was, is) in [
            ("2024-01-05,Rent,Edit", "2024-01-05,Food,Edit"),
            ("report,Edit", "report-final,Edit"),
            ("Ann,Edit", "Ann Lee,Edit"),
            ("Admin,Ann,Edit", "Admin,Zed,Edit"),
            ("101,Edit", "201,Edit"),
            ("101,Edit", "102,Edit"),
            ("Invoice 1,Edit", "Invoice 9,Edit"),
        ] {
            assert!(is_reused(was, is, &["Admin,Bob,Edit", "Guest,Cy,Edit"]), "{was}");
        }
    }

    #[test]
    fn a_row_whose_item_has_changed_its_state_is_not_reused() {
        for (was, is) in [
            ("Pending,Ann,Edit", "Running,Ann,Edit"),
            ("3 unread,Ann,Edit", "4 unread,Ann,Edit"),
            ("2,Ann,Edit", "1,Ann,Edit"),
            ("Ann,12.50,Edit", "Ann,14.00,Edit"),
            ("10:41,Ann,Edit", "10:42,Ann,Edit"),
            ("Guest,Ann,Edit", "Admin,Ann,Edit"),
        ] {
            assert!(!is_reused(was, is, &["Guest,Bob,Edit", "Guest,Cy,Edit"]), "{was}");
        }
    }
}
