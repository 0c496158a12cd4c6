//! Reply text in which nothing from a page can start a line of its own.

use std::fmt::Write;

use serde::{Serialize, Serializer};
use tabscope_model::{Untrusted, phrase};

use crate::masker::Writer;
use crate::{Data, Masker};

#[derive(Clone, Default)]
pub struct Text(Vec<Piece>);

#[derive(Clone)]
enum Piece {
    Line(Untrusted),
    Block { language: &'static str, text: Untrusted },
    Data(Data, DataFormat),
}

#[derive(Clone, Copy)]
pub enum DataFormat {
    /// On one line.
    Json,
    Toon,
    Gcf,
}

/// A piece that is masked and escaped.
struct Opened {
    text: String,
    /// For a block, a line break and the line that closes it.
    fence: String,
}

/// Characters that break a line, move the cursor or reorder what follows.
fn is_disruptive(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}' | '\u{2029}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape(text: String, keeps: impl Fn(char) -> bool) -> String {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return text;
    }
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            _ if !is_disruptive(character) || keeps(character) => out.push(character),
            '\n' | '\r' | '\t' => out.extend(character.escape_default()),
            _ => _ = write!(out, "\\u{:04x}", u32::from(character)),
        }
    }
    out
}

impl Piece {
    fn size(&self) -> usize {
        match self {
            Self::Line(text) | Self::Block { text, .. } => text.len(),
            Self::Data(data, _) => data.size(),
        }
    }

    /// About `budget` bytes of it at most, and how many that leaves out.
    fn open(&self, writer: &Writer, budget: usize) -> (Opened, usize) {
        let mut masked = String::new();
        let unfenced = |text| Opened { text, fence: String::new() };
        match self {
            Self::Line(text) => {
                let left_out = writer.open(text, budget, &mut masked);
                (unfenced(escape(masked, |_| false)), left_out)
            }
            Self::Block { language, text } => {
                let left_out = writer.open(text, budget, &mut masked);
                (fenced(language, &masked), left_out)
            }
            Self::Data(data, format) => {
                let value = data.open(writer);
                let encoded = match format {
                    DataFormat::Json => None,
                    DataFormat::Toon => toon_format::encode_default(&value).ok(),
                    DataFormat::Gcf => gcf::encode_generic(&value).ok(),
                };
                let encoded = encoded.map_or_else(|| value.to_string(), |rows| rows.trim_end_matches('\n').to_owned());
                (unfenced(escape(encoded, |it| it == '\n')), 0)
            }
        }
    }
}

fn fenced(language: &str, text: &str) -> Opened {
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    // A run too long to outdo within any cap is broken up instead.
    let text = if longest_run > 20 { &text.replace("```", "``\u{200b}`") } else { text };
    let fence = "`".repeat(longest_run.clamp(2, 20) + 1);
    let body = escape(text.replace("\r\n", "\n"), |it| it == '\n' || it == '\t');
    Opened { text: format!("{fence}{language}\n{}", body.trim_end_matches('\n')), fence: format!("\n{fence}") }
}

impl Text {
    /// Exactly one line, whatever `line` holds. Begin it with words of our own.
    pub fn line(&mut self, line: impl Into<Untrusted>) {
        self.0.push(Piece::Line(line.into()));
    }

    /// Any text, in a fence that it cannot close.
    pub fn block(&mut self, language: &'static str, text: Untrusted) {
        self.0.push(Piece::Block { language, text });
    }

    /// Encoded once it is masked, while it is still known where each value ends.
    pub fn data(&mut self, data: Data, format: DataFormat) {
        self.0.push(Piece::Data(data, format));
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// About how many bytes it takes when written.
    pub fn size(&self) -> usize {
        self.0.iter().map(|piece| piece.size() + 1).sum()
    }

    /// Puts `prefix` before the first line.
    pub fn prefixed(mut self, prefix: &str) -> Self {
        match self.0.first_mut() {
            Some(Piece::Line(first)) => *first = phrase!("{prefix}{}", &*first),
            _ => self.0.insert(0, Piece::Line(prefix.trim_end().into())),
        }
        self
    }

    /// All its lines as one text, for structured content.
    pub fn joined(&self) -> Untrusted {
        let lines = self.0.iter().filter_map(|piece| match piece {
            Piece::Line(text) => Some(text.clone()),
            Piece::Block { language, text } => Some(phrase!("```{language}\n{}\n```", text)),
            Piece::Data(..) => None,
        });
        Untrusted::join(lines, "\n")
    }

    /// In at most `room` bytes. A cut falls between lines where it can, and is followed by `hint`.
    pub(crate) fn fit(&self, writer: &Writer, room: usize, hint: &str) -> String {
        let (mut opened, mut total) = (Vec::new(), 0);
        for piece in &self.0 {
            let Some(budget) = room.checked_sub(total) else {
                total += piece.size() + 1;
                continue;
            };
            let (piece, left_out) = piece.open(writer, budget.saturating_add(4));
            total += piece.text.len() + piece.fence.len() + left_out + 1;
            opened.push((piece, left_out == 0));
        }
        let mut out = String::new();
        if total.saturating_sub(1) <= room
            && opened.len() == self.0.len()
            && opened.iter().all(|(_, is_whole)| *is_whole)
        {
            opened.iter().for_each(|(piece, _)| out.extend([&piece.text, &piece.fence, "\n"]));
            out.pop();
            return out;
        }
        let notice = |left_out: usize| {
            format!("... <truncated: {left_out} more bytes are over the reply limit (--maxReplyBytes).> {hint}")
        };
        let Some(budget) = room.checked_sub(notice(total).len() + 24) else { return out };
        for (Opened { text, fence }, is_whole) in &opened {
            let left = budget.saturating_sub(out.len());
            let part = &text[..text.floor_char_boundary(left)];
            let is_cut = part.len() < text.len() || !is_whole;
            if !is_cut || left > budget / 4 && left > 40 {
                let end = part.rfind('\n').filter(|&end| is_cut && end > part.len() / 2).unwrap_or(part.len());
                out.extend([&part[..end], fence, "\n"]);
            }
            if is_cut {
                break;
            }
        }
        out.clone() + notice(total.saturating_sub(out.len())).trim_end()
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.joined().serialize(serializer)
    }
}

impl Masker {
    /// Masked and whole, for a file.
    pub fn show_text(&self, text: &Text) -> String {
        self.write(|writer| text.fit(writer, usize::MAX, "")) + "\n"
    }
}
