//! Reply text in which nothing from a page can start a line of its own.

use std::fmt::{Display, Write};

use super::mask::Masker;

#[derive(Clone, Default)]
pub struct Text(Vec<Piece>);

#[derive(Clone)]
struct Piece {
    text: String,
    /// For a block, the line that closes it.
    fence: Option<String>,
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

/// In double quotes, as JSON writes a string.
pub fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

impl Text {
    /// Exactly one line, whatever `line` holds. Begin it with words of our own.
    pub fn line(&mut self, line: impl Display) {
        self.0.push(Piece { text: escape(line.to_string(), |_| false), fence: None });
    }

    /// Any text, in a fence that it cannot close.
    pub fn block(&mut self, language: &str, text: &str) {
        let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
        // A run too long to outdo within any cap is broken up instead.
        let text = if longest_run > 20 { &text.replace("```", "``\u{200b}`") } else { text };
        let fence = "`".repeat(longest_run.clamp(2, 20) + 1);
        let body = escape(text.replace("\r\n", "\n"), |it| it == '\n' || it == '\t');
        self.0.push(Piece { text: format!("{fence}{language}\n{}", body.trim_end_matches('\n')), fence: Some(fence) });
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Puts `prefix` before the first line.
    pub fn prefixed(mut self, prefix: &str) -> Self {
        match self.0.first_mut().filter(|first| first.fence.is_none()) {
            Some(first) => first.text.insert_str(0, prefix),
            None => self.0.insert(0, Piece { text: prefix.trim_end().into(), fence: None }),
        }
        self
    }

    /// Masked and whole, for a file.
    pub fn whole(&self, masker: Masker) -> String {
        self.fit(usize::MAX, "", masker) + "\n"
    }

    /// Masked, in at most `room` bytes. A cut falls between lines where it can, and is followed by `hint`.
    pub(super) fn fit(&self, room: usize, hint: &str, masker: Masker) -> String {
        let closed = |piece: &Piece, text: &str| {
            piece.fence.as_ref().map_or(text.to_owned(), |fence| format!("{text}\n{fence}"))
        };
        let texts: Vec<_> = self.0.iter().map(|piece| masker.urls(&piece.text)).collect();
        let total: usize = self
            .0
            .iter()
            .zip(&texts)
            .map(|(piece, text)| text.len() + 1 + piece.fence.as_ref().map_or(0, |it| it.len() + 1))
            .sum();
        if total.saturating_sub(1) <= room {
            return self.0.iter().zip(&texts).map(|(piece, text)| closed(piece, text)).collect::<Vec<_>>().join("\n");
        }
        let notice = |left_out: usize| {
            format!("... <truncated: {left_out} more bytes are over the reply limit (--maxReplyBytes).> {hint}")
        };
        let Some(budget) = room.checked_sub(notice(total).len() + 24) else { return String::new() };
        let mut out = String::new();
        for (piece, text) in self.0.iter().zip(&texts) {
            let left = budget.saturating_sub(out.len());
            let part = &text[..text.floor_char_boundary(left)];
            if part.len() == text.len() || left > budget / 4 && left > 40 {
                let end = part
                    .rfind('\n')
                    .filter(|&end| part.len() < text.len() && end > part.len() / 2)
                    .unwrap_or(part.len());
                out += &(closed(piece, &part[..end]) + "\n");
            }
            if part.len() < text.len() {
                break;
            }
        }
        out.clone() + notice(total.saturating_sub(out.len())).trim_end()
    }
}

/// Not masked: for text that goes on into another part of the reply.
impl Display for Text {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.fit(usize::MAX, "", Masker::OFF))
    }
}
