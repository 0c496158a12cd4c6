//! Makes the children of one line short: whole runs of text, plain rows on one line, and nothing said twice.

use std::sync::Arc;

use crate::element::KEPT_SPACE;
use crate::line::{Line, Secrecy};
use crate::{reuse, roles};

const MAX_BORROWED_NAME_BYTES: usize = 200;

impl Line {
    pub(crate) fn tidy(&mut self, is_verbose: bool) {
        self.join_text();
        let is_clickable = self.has_attribute("clickable");
        if !is_verbose && self.role == "row" {
            self.flatten_cells();
        }
        self.mark_secrets();
        if is_verbose {
            return;
        }
        if matches!(self.role, "row" | "listitem" | "article") || is_clickable {
            reuse::set_row(self);
        }
        reuse::confirm_guesses(&mut self.children);
        match &self.children[..] {
            [only] if is_clickable && self.name.is_empty() && only.is_text() && only.secrecy.is_none() => {
                self.name =
                    Some(only.name.clone()).filter(|it| it.len() <= MAX_BORROWED_NAME_BYTES).unwrap_or_default();
            }
            // The picture in a button is not a second thing to press.
            [only]
                if only.has_attribute("clickable")
                    && (roles::is_control(self.role) || is_clickable && only.is_picture() && !self.name.is_empty()) =>
            {
                self.children.clear()
            }
            _ => {}
        }
        self.drop_repeated_text();
        self.drop_repeated_addresses();
    }

    /// It adds nothing to the lines within it.
    pub(crate) fn is_idle(&self) -> bool {
        let Self { role, name, children, .. } = self;
        let has_no_state = self.attributes.iter().all(|(key, _)| matches!(*key, "clickable" | "invisible"));
        let only_wraps_controls = matches!(*role, "generic" | "listitem")
            && has_no_state
            && (children.len() == 1 || *role == "generic" && !children.is_empty())
            && children.iter().all(|child| child.interactive && (name.is_empty() || child.name == *name));
        // An item is a group only if it holds several things.
        let is_plain_item =
            *role == "listitem" && (children.len() < 2 || !children.iter().any(|it| it.is_or_holds_control()));
        let is_empty = matches!(*role, "status" | "alert" | "heading" | "row") && children.is_empty();
        only_wraps_controls || name.is_empty() && !self.interactive && (is_plain_item || is_empty)
    }

    fn join_text(&mut self) {
        self.children.dedup_by(|next, text| {
            let flows_on = text.is_text() && next.is_text() && text.block == next.block;
            let (is_blank, is_next_blank) = (text.name.trim_ascii().is_empty(), next.name.trim_ascii().is_empty());
            if flows_on && is_blank {
                std::mem::swap(text, next);
                Arc::make_mut(text).name.insert(0, ' ');
            } else if flows_on && (is_next_blank || text.attributes == next.attributes) {
                let more =
                    if text.name.ends_with([' ', '\n']) { next.name.trim_start_matches(' ') } else { &next.name };
                Arc::make_mut(text).name += more;
            } else {
                return false;
            }
            true
        });
        let mut is_parted = true;
        self.children.retain_mut(|child| {
            let is_glued = !is_parted && child.flow != 0 && !child.name.starts_with(char::is_whitespace);
            is_parted = child.flow == 0 || child.name.ends_with(char::is_whitespace);
            if child.is_glued != is_glued {
                Arc::make_mut(child).is_glued = is_glued;
            }
            if child.is_text() && (child.name.trim().len() < child.name.len() || child.name.contains(KEPT_SPACE)) {
                Arc::make_mut(child).name = finished_text(&child.name);
            }
            !child.is_text() || !child.name.is_empty()
        });
    }

    /// A row of plain cells is one line. In any other, plain cells are text and the rest give way to what they hold.
    fn flatten_cells(&mut self) {
        let is_cell = |child: &Self| {
            roles::is_cell(child.role)
                && child.attributes.iter().all(|(key, _)| matches!(*key, "required" | "readonly"))
        };
        let is_plain =
            |child: &Self| is_cell(child) && child.children.iter().all(|it| it.is_text() && it.attributes.is_empty());
        let text_of = |cell: &Self| match &cell.children[..] {
            [] => cell.name.clone(),
            texts => texts.iter().map(|text| text.name.as_str()).collect::<Vec<_>>().join(" "),
        };
        self.name.clear();
        let cells = std::mem::take(&mut self.children);
        if cells.iter().all(|cell| is_plain(cell)) {
            let texts: Vec<_> = cells.iter().map(|cell| text_of(cell)).collect();
            let is_secret = |pair: &[String]| Secrecy::of_text_after(|| &pair[0], &pair[1]).is_some();
            if !texts.windows(2).any(is_secret) {
                let end = texts.iter().rposition(|text| !text.is_empty()).map_or(0, |last| last + 1);
                return self.name = texts[..end].join(" | ");
            }
        }
        for cell in cells {
            if is_plain(&cell) {
                let (name, key, element) = (text_of(&cell), cell.key, cell.element);
                self.children
                    .extend((!name.is_empty()).then(|| Arc::new(Self { key, element, name, ..Self::default() })));
            } else if is_cell(&cell) && cell.role != "columnheader" {
                self.children.extend(cell.children.iter().cloned());
            } else {
                self.children.push(cell);
            }
        }
    }

    fn mark_secrets(&mut self) {
        for at in 0..self.children.len() {
            let before = || match at.checked_sub(1) {
                Some(before) => self.children[before].lines().last().map_or("", |(line, _)| &line.name),
                None => &self.name,
            };
            let child = &self.children[at];
            let secrecy = child.is_text().then(|| Secrecy::of_text_after(before, &child.name)).flatten();
            if secrecy.is_some() {
                Arc::make_mut(&mut self.children[at]).secrecy = secrecy;
            }
        }
    }

    /// Text that is the name of its parent, or the label of the field next to it.
    fn drop_repeated_text(&mut self) {
        let bare = |text: &str| text.split_whitespace().collect::<String>();
        let own = std::cell::LazyCell::new(|| bare(&self.name));
        let has_own_text = self.interactive || roles::is_named_by_content(self.role);
        let is_in_name = |child: &Self| {
            self.role != "RootWebArea"
                && (child.name == self.name
                    || has_own_text && !self.name.is_empty() && own.contains(&bare(&child.name)))
        };
        let is_field =
            |line: &Self| line.interactive && !matches!(line.role, "button" | "link" | "generic" | "LabelText");
        let is_repeat = |at: usize| {
            let child = &self.children[at];
            let is_text = child.is_text() || child.role == "image" && !child.interactive;
            let is_plain =
                !child.name.is_empty() && (is_text || child.role == "LabelText" && child.children.is_empty());
            let mut neighbours = [at + 1, at.wrapping_sub(1)].into_iter().filter_map(|at| self.children.get(at));
            // A guess may be wrong, so its text stays.
            let names_field = |field: &Arc<Self>| is_field(field) && !field.is_name_made_up && field.name == child.name;
            is_plain && (is_text && is_in_name(child) || self.role != "row" && neighbours.any(names_field))
        };
        let mut repeats = (0..self.children.len()).map(is_repeat).collect::<Vec<_>>().into_iter();
        self.children.retain(|_| repeats.next() != Some(true));
    }

    /// As when the picture and the title of a card lead to the same page.
    fn drop_repeated_addresses(&mut self) {
        let mut last = None::<Arc<Self>>;
        for child in self.children.iter_mut().filter(|child| child.role == "link") {
            if last
                .as_ref()
                .is_some_and(|last| last.has_attribute("url") && last.attribute("url") == child.attribute("url"))
            {
                Arc::make_mut(child).attributes.retain(|(key, _)| *key != "url");
            } else {
                last = Some(child.clone());
            }
        }
    }
}

/// Trimmed, except for an indentation that the page draws.
fn finished_text(text: &str) -> String {
    let text = text.trim_end().trim_ascii_start();
    let is_indented = text.starts_with("\u{a0}\u{a0}");
    if is_indented { text } else { text.trim_start() }.replace(KEPT_SPACE, " ")
}
