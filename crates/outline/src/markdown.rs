//! What a document shows, as Markdown.

use tabscope_model::{Style, Untrusted, phrase};

use crate::element::{Element, KEPT_SPACE, Look, NodeId};
use crate::line::{Secrecy, guarded};
use crate::mirror::{MAX_DEPTH, Part};
use crate::names::Namer;
use crate::roles::{self, Setting};
use crate::sight::Sight;
use crate::{Frames, Mirror, states, unnamed};

/// Lists and quotations that lie deeper are not indented further.
const MAX_INDENT_BYTES: usize = 40;
const MAX_COLUMNS: usize = 100;

struct Writer<'a> {
    mirror: &'a Mirror,
    frames: Frames<Vec<Untrusted>>,
    lines: Vec<Untrusted>,
    /// The line being written, up to the text that is still open.
    pieces: Vec<Untrusted>,
    text: String,
    /// Marks that are written only if some text follows, such as the bracket of a link.
    opening: String,
    /// The last text that was closed, which may be the label of a secret.
    last_text: String,
    indent: String,
    /// In place of the end of `indent`, on the first line of an item.
    bullet: Option<String>,
    wants_blank_line: bool,
    wants_space: bool,
    is_at_cell_start: bool,
    /// In a heading, a link or a row, a block does not begin a new line.
    inline_depth: usize,
    in_code: bool,
    /// The number of the next item, in a numbered list.
    number: Option<Counter>,
    cells: usize,
    table: Table,
}

#[derive(Clone, Copy)]
struct Counter {
    next: i64,
    step: i64,
}

#[derive(Default)]
struct Table {
    rows: usize,
    /// For each column, the first row that no cell from above reaches into.
    free_from: Vec<usize>,
}

/// What is to be done at the end of an element.
enum Closing {
    Nothing,
    Block { is_paragraph: bool },
    Heading,
    Inline { mark: Untrusted, opening_length: usize, was_code: bool },
    Indented { length: usize, is_paragraph: bool },
    List { outer_number: Option<Counter> },
    Table { outer: Table },
    Row,
    Cell,
}

impl Mirror {
    /// The lines of the element `top`, or of the whole document.
    pub fn markdown(&self, top: Option<NodeId>, frames: Frames<Vec<Untrusted>>) -> Vec<Untrusted> {
        let mut writer = Writer::new(self, frames);
        let top = top.filter(|top| *top != self.document).unwrap_or(self.top);
        let enter = |(sight, setting): (Sight, Setting), id: &NodeId| {
            let element = self.get(*id)?;
            Some((sight.enter(self, *id, element)?, setting.within(self, element, setting.role_of(self, *id, element))))
        };
        let path = self.path(top);
        let around = path[..path.len() - 1].iter().try_fold((Sight::at_top(self), Setting::default()), enter);
        if let Some((element, around)) = self.get(top).zip(around) {
            writer.add(top, element, around, 0);
        }
        writer.end_line();
        writer.lines
    }
}

impl<'a> Writer<'a> {
    fn new(mirror: &'a Mirror, frames: Frames<Vec<Untrusted>>) -> Self {
        Self {
            mirror,
            frames,
            lines: Vec::new(),
            pieces: Vec::new(),
            text: String::new(),
            opening: String::new(),
            last_text: String::new(),
            indent: String::new(),
            bullet: None,
            wants_blank_line: false,
            wants_space: false,
            is_at_cell_start: false,
            inline_depth: 0,
            in_code: false,
            number: None,
            cells: 0,
            table: Table::default(),
        }
    }

    fn add(&mut self, id: NodeId, element: &Element, (sight, setting): (Sight, Setting), depth: usize) {
        if depth >= MAX_DEPTH {
            return;
        }
        let Some(sight) = sight.enter(self.mirror, id, element) else { return };
        let role = setting.role_of(self.mirror, id, element);
        let is_seen = sight.is_seen() && !sight.is_covered() && !element.is(Look::HIDDEN);
        if is_seen && self.add_whole(id, element, role, sight) || element.is_field() || element.tag == "canvas" {
            return;
        }
        let closing = if is_seen { self.open(element, role) } else { Closing::Nothing };
        let within = (sight, setting.within(self.mirror, element, role));
        for part in self.mirror.parts(element) {
            match part {
                Part::Element(id, child) => self.add(id, child, within, depth + 1),
                Part::Text(_, text) | Part::Generated(_, text) if is_seen && element.shows_text() => {
                    self.write(&element.drawn(text))
                }
                _ => {}
            }
        }
        if is_seen && let Some(why) = self.mirror.depth_notice(element, depth + 1) {
            self.write(&format!(" (Content that is {why} is left out.) "));
        }
        self.close(closing);
    }

    /// Writes an element whose content is not read piece by piece. Gives whether it is one.
    fn add_whole(&mut self, id: NodeId, element: &Element, role: &str, sight: Sight) -> bool {
        let mut namer = Namer::new(self.mirror);
        match role {
            "Iframe" => {
                self.part_blocks(true);
                for line in self.frames.remove(&id).unwrap_or_default() {
                    self.mark(line);
                    self.part_blocks(false);
                }
            }
            "image" if element.tag == "img" => {
                let name = Some(namer.name(id, element, role, false)).filter(|it| !it.is_empty() && !sight.is_muted);
                name.into_iter().for_each(|name| self.mark(phrase!("![{}]", escaped(name))));
            }
            _ if element.tag == "br" => self.part_blocks(false),
            _ if element.tag == "pre" && self.inline_depth == 0 => self.add_code(&namer.edited_text(element)),
            "button" if element.is_field() => self.write(&format!(" {} ", namer.name(id, element, role, false))),
            _ if element.is_field() && roles::is_checkable(role) => {
                self.mark(if states::checked(element, role) == Some("true") { "[x]" } else { "[ ]" }.into());
                self.wants_space = true;
            }
            _ if element.is_field() => {
                let name = Some(namer.name(id, element, role, false)).filter(|name| !name.is_empty());
                let name = name.or_else(|| namer.made_up_name(id, element, role)).unwrap_or_default();
                let secrecy = if element.is(Look::PASSWORD) {
                    Secrecy::Password
                } else {
                    Secrecy::Labelled(unnamed::secret_label(element, &name, true))
                };
                let value =
                    namer.value(id, element, role).map(|value| guarded(&value, Some(&secrecy)).styled(Style::Markdown));
                self.mark(phrase!("[{}]", value.unwrap_or_default()));
            }
            _ => return false,
        }
        true
    }

    fn add_code(&mut self, code: &str) {
        let longest = code.split(|it| it != '`').map(str::len).max().unwrap_or_default();
        let fence = "`".repeat(longest.max(2) + 1);
        if !code.is_empty() {
            self.part_blocks(true);
            let code = guarded(code, Secrecy::of_text_after(|| self.last_text.trim(), code.trim()).as_ref());
            self.mark(phrase!("{fence}\n{}\n{fence}", code));
            self.part_blocks(true);
        }
    }

    fn open(&mut self, element: &Element, role: &str) -> Closing {
        let is_inline = self.inline_depth > 0;
        if element.is(Look::BLOCK) || element.tag == "text" {
            self.part_blocks(matches!(role, "paragraph" | "heading" | "table" | "blockquote"));
        }
        self.wants_space |= element.is(Look::INLINE_BOX) && roles::is_control(role);
        match role {
            "heading" if !is_inline => {
                let level =
                    element.tag.strip_prefix('h').or(element.words("aria-level")).and_then(|it| it.parse().ok());
                self.opening = format!("{} ", "#".repeat(level.unwrap_or(2usize).clamp(1, 6)));
                self.inline_depth += 1;
                Closing::Heading
            }
            "link"
                if !self.in_code
                    && let Some(address) = self.mirror.address(element) =>
            {
                self.open_inline(
                    "[",
                    phrase!("]({})", Untrusted::from(address).clip(500).styled(Style::Address)),
                    false,
                )
            }
            "code"
                if !self.in_code
                    && !element.is(Look::BLOCK)
                    && self.mirror.child_with_tag(element, "a").is_none()
                    && !self.may_split_a_secret(element) =>
            {
                self.open_inline("`", "`".into(), true)
            }
            "deletion" if !self.in_code && !element.is(Look::BLOCK) && !self.may_split_a_secret(element) => {
                self.open_inline("~~", "~~".into(), false)
            }
            "superscript" if !self.wants_space && self.text.ends_with(|it: char| it.is_ascii_digit()) => {
                self.text.push('^');
                Closing::Nothing
            }
            "list" => {
                let step = if element.has("reversed") { -1 } else { 1 };
                let first = if step < 0 { element.child_elements().count() as i64 } else { 1 };
                let next = element.words("start").and_then(|start| start.parse().ok()).unwrap_or(first);
                let number = (element.tag == "ol").then_some(Counter { next, step });
                Closing::List { outer_number: std::mem::replace(&mut self.number, number) }
            }
            "listitem" | "blockquote" if !is_inline && self.indent.len() < MAX_INDENT_BYTES => {
                let length = self.indent.len();
                if role == "listitem" {
                    let bullet = self.number.as_mut().map_or("- ".into(), |Counter { next, step }| {
                        let number = element.words("value").and_then(|it| it.parse().ok()).unwrap_or(*next);
                        *next = number.saturating_add(*step);
                        format!("{number}. ")
                    });
                    self.indent += &" ".repeat(bullet.len());
                    self.bullet = Some(bullet);
                } else {
                    self.indent += "> ";
                }
                Closing::Indented { length, is_paragraph: role == "blockquote" }
            }
            "table" | "grid" | "treegrid" if !is_inline => Closing::Table { outer: std::mem::take(&mut self.table) },
            "row" if !is_inline => {
                self.end_line();
                (self.cells, self.inline_depth) = (0, 1);
                Closing::Row
            }
            _ if roles::is_cell(role) && self.inline_depth == 1 => {
                self.open_cell(element);
                Closing::Cell
            }
            _ if element.is(Look::BLOCK) || element.tag == "text" => {
                Closing::Block { is_paragraph: role == "paragraph" }
            }
            _ => Closing::Nothing,
        }
    }

    /// Marks part the text for the masker, which must see a secret whole and with the name before it.
    fn may_split_a_secret(&self, element: &Element) -> bool {
        let is_joint = |it: char| ":=\"'_-".contains(it);
        let before = self.text.trim_end();
        let is_glued = !self.wants_space && self.text.ends_with(char::is_alphanumeric);
        let is_announced = before.ends_with(is_joint) || before.ends_with("Bearer") || before.ends_with("Basic");
        let own = Namer::new(self.mirror).edited_text(element);
        let is_token = own.len() >= 6 && !own.contains(' ');
        (is_glued || is_announced) && is_token || own.ends_with([':', '=']) || own.contains('_') && own.ends_with('_')
    }

    fn open_cell(&mut self, cell: &Element) {
        self.wants_space = false;
        self.skip_spanned_columns();
        let span = |name| cell.words(name).and_then(|span| span.parse().ok()).unwrap_or(1).clamp(1, MAX_COLUMNS);
        let (columns, Table { rows, free_from }) = (self.cells..self.cells + span("colspan"), &mut self.table);
        if columns.end <= MAX_COLUMNS {
            free_from.resize(free_from.len().max(columns.end), 0);
            free_from[columns].fill(*rows + span("rowspan"));
        }
        self.mark("|".into());
        (self.cells, self.is_at_cell_start) = (self.cells + 1, true);
        self.inline_depth += 1;
    }

    /// Writes an empty cell for each that another reaches into, so that the rest stay in their columns.
    fn skip_spanned_columns(&mut self) {
        while self.table.free_from.get(self.cells).is_some_and(|row| *row > self.table.rows) {
            self.mark("|".into());
            self.cells += 1;
        }
    }

    fn open_inline(&mut self, opening: &str, mark: Untrusted, is_code: bool) -> Closing {
        self.close_text();
        let opening_length = self.opening.len();
        self.opening += opening;
        self.inline_depth += 1;
        Closing::Inline { mark, opening_length, was_code: std::mem::replace(&mut self.in_code, is_code) }
    }

    fn close(&mut self, closing: Closing) {
        match closing {
            Closing::Nothing => {}
            Closing::Block { is_paragraph } => self.part_blocks(is_paragraph),
            Closing::Heading => {
                self.inline_depth -= 1;
                self.opening.clear();
                self.part_blocks(true);
            }
            Closing::Inline { mark, opening_length, was_code } => {
                self.close_text();
                (self.inline_depth, self.in_code) = (self.inline_depth - 1, was_code);
                if self.opening.len() > opening_length {
                    self.opening.truncate(opening_length)
                } else {
                    self.pieces.push(mark)
                }
            }
            Closing::Indented { length, is_paragraph } => {
                self.part_blocks(is_paragraph);
                self.indent.truncate(length);
                self.bullet = None;
            }
            Closing::List { outer_number } => {
                self.number = outer_number;
                self.part_blocks(self.indent.is_empty());
            }
            Closing::Table { outer } => {
                self.table = outer;
                self.part_blocks(true);
            }
            Closing::Cell => {
                self.close_text();
                (self.inline_depth, self.wants_space) = (self.inline_depth - 1, false);
            }
            Closing::Row => self.close_row(),
        }
    }

    fn close_row(&mut self) {
        self.inline_depth = 0;
        if self.cells > 0 {
            self.skip_spanned_columns();
            self.mark("|".into());
            self.table.rows += 1;
        }
        self.end_line();
        if self.cells > 0 && self.table.rows == 1 {
            self.mark(format!("{}|", "|-".repeat(self.cells)).into());
            self.end_line();
        }
    }

    fn write(&mut self, text: &str) {
        for letter in text.chars() {
            match letter {
                '\n' => self.part_blocks(false),
                ' ' => self.wants_space = true,
                letter => {
                    self.begin_piece();
                    self.text.push(if letter == KEPT_SPACE { ' ' } else { letter });
                }
            }
        }
    }

    fn mark(&mut self, mark: Untrusted) {
        self.begin_piece();
        self.close_text();
        self.pieces.push(mark);
    }

    fn begin_piece(&mut self) {
        let is_at_start = std::mem::take(&mut self.is_at_cell_start) || self.pieces.is_empty() && self.text.is_empty();
        if std::mem::take(&mut self.wants_space) && !is_at_start {
            if self.text.is_empty() { self.pieces.push(" ".into()) } else { self.text.push(' ') }
        }
        if !self.opening.is_empty() {
            self.close_text();
            self.pieces.push(std::mem::take(&mut self.opening).into());
        }
    }

    fn close_text(&mut self) {
        if self.text.is_empty() {
            return;
        }
        let text = std::mem::take(&mut self.text);
        let is_like_markup = ["#", ">", "- ", "+ ", "* ", "```", "~~~", "==", "--"]
            .iter()
            .any(|start| text.trim_start().starts_with(start));
        self.pieces.extend((self.pieces.is_empty() && is_like_markup).then(|| "\\".into()));
        let piece = guarded(&text, Secrecy::of_text_after(|| self.last_text.trim(), text.trim()).as_ref());
        self.pieces.push(if self.in_code && !text.contains(['`', '|']) {
            piece
        } else {
            piece.styled(Style::Markdown)
        });
        self.last_text = text;
    }

    fn part_blocks(&mut self, is_paragraph: bool) {
        if self.inline_depth > 0 {
            self.close_text();
            self.wants_space = true;
        } else {
            self.end_line();
            // The items of a list stay close together.
            self.wants_blank_line |= is_paragraph && !self.indent.ends_with("  ");
        }
    }

    fn end_line(&mut self) {
        self.close_text();
        self.wants_space = false;
        if self.pieces.is_empty() {
            return;
        }
        if std::mem::take(&mut self.wants_blank_line) && !self.lines.is_empty() {
            self.lines.push(Untrusted::default());
        }
        let bullet = self.bullet.take().unwrap_or_default();
        let start = format!("{}{bullet}", &self.indent[..self.indent.len().saturating_sub(bullet.len())]);
        self.lines.push([start.into()].into_iter().chain(self.pieces.drain(..)).collect());
    }
}

fn escaped(text: String) -> Untrusted {
    Untrusted::from(text).styled(Style::Markdown)
}
