//! The one place where untrusted text is opened: it is masked, and only then clipped and styled.

use std::sync::Arc;

use base64::prelude::*;
use tabscope_model::{Clip, Node, Reveal, Role, Style, Untrusted, truncation_mark};

use crate::mask::{Find, Finder, MASK, MAX_SECRET_BYTES, Secrets, may_carry_secret};

/// How far past a cut the text is still read, so that a secret which lies across the cut is seen whole.
const LOOKAHEAD_BYTES: usize = 2 * MAX_SECRET_BYTES;
const MAX_FURTHER_PASSES: usize = 3;
/// A shorter run of text in binary data may be chance.
const MIN_TEXT_IN_BINARY: usize = 24;

/// Masks for one client. The default knows no secret yet.
#[derive(Clone, Default)]
pub struct Masker {
    pub(crate) secrets: Arc<Secrets>,
    /// Only password fields, source lines and listed secrets are masked.
    is_relaxed: bool,
}

impl Masker {
    pub fn new(secrets: Arc<Secrets>, masks_credentials: bool) -> Self {
        Self { secrets, is_relaxed: !masks_credentials }
    }

    pub fn masks_credentials(&self) -> bool {
        !self.is_relaxed
    }

    /// Remembers the secrets that `text` holds.
    pub fn learn(&self, text: &Untrusted) {
        learn(&Finder::learner(&self.secrets), text);
    }

    /// Remembers the credential in a header that a caller adds, whatever its name.
    pub fn learn_header(&self, name: &str, value: &str) {
        let name = if may_carry_secret(name) { name } else { "authorization" };
        self.learn(&Untrusted::with_role(value, Role::Header(name.into())));
    }

    /// Remembers a value that the user has named as secret, whatever it looks like.
    pub fn learn_secret(&self, value: &str) {
        self.secrets.add_listed(value);
    }

    /// One that masks in full, for what outlasts the reply.
    pub fn strict(self) -> Self {
        Self { is_relaxed: false, ..self }
    }

    /// Runs `work`, and tells whether a secret was learnt meanwhile.
    pub async fn learns_during(&self, work: impl Future<Output = ()>) -> bool {
        let before = self.writer();
        work.await;
        !before.is_current()
    }

    /// Masked and whole.
    pub fn show(&self, text: &Untrusted) -> String {
        self.write(|writer| writer.show(text))
    }

    /// The text with what `name` gives in place of each secret. That gets the secret, and the masked text before it.
    pub fn show_with_names(&self, text: &Untrusted, mut name: impl FnMut(Untrusted, &str) -> String) -> String {
        let text = text.reveal();
        let (mut out, mut done) = (String::new(), 0);
        for Find { range, .. } in self.write(|writer| writer.finder.find(&text, &Role::Plain)) {
            out.push_str(&text[done..range.start]);
            done = range.end;
            out += &name(text[range].into(), &out);
        }
        out + &text[done..]
    }

    /// Runs `write`, and again if that met a new secret, which what it wrote earlier may hold without its name.
    pub(crate) fn write<T>(&self, write: impl Fn(&Writer) -> T) -> T {
        let writer = self.writer();
        let written = write(&writer);
        if writer.is_current() { written } else { write(&self.writer()) }
    }

    pub(crate) fn writer(&self) -> Writer<'_> {
        Writer { finder: Finder::new(&self.secrets), secrets: &self.secrets, is_relaxed: self.is_relaxed }
    }
}

fn learn(finder: &Finder, text: &Untrusted) {
    match text.node() {
        Node::Text(password, Role::Password) => finder.learn_password(password),
        Node::Text(text, Role::Public) => finder.learn_public(text),
        // Every header of every request comes here.
        Node::Text(_, Role::Header(name)) if !may_carry_secret(name) => {}
        Node::Text(text, role) => drop(finder.find(text, role)),
        Node::Binary(_) => {}
        Node::Joined(parts) => parts.iter().for_each(|part| learn(finder, part)),
        Node::Clipped(inner, _) | Node::Styled(inner, _) => learn(finder, inner),
    }
}

pub(crate) struct Writer<'a> {
    finder: Finder<'a>,
    secrets: &'a Secrets,
    is_relaxed: bool,
}

impl Writer<'_> {
    pub fn is_current(&self) -> bool {
        self.finder.is_current()
    }

    pub fn show(&self, text: &Untrusted) -> String {
        let mut out = String::new();
        self.open(text, usize::MAX, &mut out);
        out
    }

    /// Appends about `budget` bytes of `text` at most, and gives how many that leaves out. The work follows the budget,
    /// not the text.
    pub fn open(&self, text: &Untrusted, budget: usize, out: &mut String) -> usize {
        let start = out.len();
        match text.node() {
            Node::Text(text, role) => self.open_text(text, role, budget, out),
            Node::Binary(bytes) => {
                let read = &bytes[..bytes.len().min(budget.saturating_add(LOOKAHEAD_BYTES))];
                BASE64_STANDARD.encode_string(self.mask_binary(read), out);
                cut(out, start, budget) + (bytes.len() - read.len()) / 3 * 4
            }
            Node::Joined(parts) => parts.iter().fold(0, |left_out, part| match left_out {
                0 => self.open(part, budget.saturating_sub(out.len() - start), out),
                _ => left_out + part.len(),
            }),
            Node::Clipped(inner, clip) => self.open_clipped(inner, clip, budget, out),
            Node::Styled(inner, style) => {
                let left_out = self.open(inner, budget, out);
                let masked = out.split_off(start);
                apply(*style, &masked, out);
                left_out
            }
        }
    }

    fn open_text(&self, text: &str, role: &Role, budget: usize, out: &mut String) -> usize {
        let read = text.floor_char_boundary(budget.saturating_add(2 * LOOKAHEAD_BYTES));
        let is_masked = !self.is_relaxed || matches!(role, Role::Password | Role::Source);
        let found =
            if is_masked { self.finder.find(&text[..read], role) } else { self.secrets.find_listed(&text[..read]) };
        let seen_whole = if read == text.len() { read } else { read - LOOKAHEAD_BYTES.min(read) };
        let (start, limit) = (out.len(), out.len().saturating_add(budget));
        let mut done = 0;
        for find in found.iter().map(Some).chain([None]) {
            let next = find.map_or(text.len(), |find| find.range.start);
            let end = text
                .floor_char_boundary(next.min(seen_whole).min(limit.saturating_sub(out.len()).saturating_add(done)));
            out.push_str(&text[done..end.max(done)]);
            done = end.max(done);
            match find {
                Some(find) if done == next => done = push_mask(find, text, out),
                _ => break,
            }
        }
        if is_masked && !found.is_empty() {
            self.mask_again(out, start);
        }
        text.len() - done
    }

    /// A mask sets a boundary where there was none, which lays bare a secret that was glued to another.
    fn mask_again(&self, out: &mut String, start: usize) {
        for _ in 0..MAX_FURTHER_PASSES {
            let found = self.finder.find(&out[start..], &Role::Plain);
            if found.is_empty() {
                return;
            }
            let (masked, mut done) = (out.split_off(start), 0);
            for find in &found {
                out.push_str(&masked[done..find.range.start]);
                done = push_mask(find, &masked, out);
            }
            out.push_str(&masked[done..]);
        }
    }

    fn open_clipped(&self, inner: &Untrusted, clip: &Clip, budget: usize, out: &mut String) -> usize {
        let start = out.len();
        let bytes = if clip.counts_characters { clip.limit.saturating_mul(4) } else { clip.limit };
        let mut left_out = self.open(inner, bytes.min(budget), out);
        if budget < bytes && left_out > 0 {
            return left_out;
        }
        let characters = if clip.counts_characters { out[start..].char_indices().nth(clip.limit) } else { None };
        left_out += cut(out, start, characters.map_or(bytes, |(end, _)| end));
        if left_out > 0 {
            out.push_str(&clip.mark.clone().unwrap_or_else(|| truncation_mark(left_out)));
        }
        0
    }

    fn mask_binary(&self, bytes: &[u8]) -> Vec<u8> {
        let mut masked = bytes.to_vec();
        if self.is_relaxed {
            return masked;
        }
        let mut start = 0;
        for chunk in bytes.utf8_chunks() {
            let text = chunk.valid();
            let is_text = text.len() >= MIN_TEXT_IN_BINARY;
            let found = if is_text { self.finder.find(text, &Role::Plain) } else { self.finder.find_known(text) };
            // Binary formats store lengths, so the mask keeps the secret's.
            found.iter().for_each(|find| masked[start + find.range.start..start + find.range.end].fill(b'*'));
            start += text.len() + chunk.invalid().len();
        }
        masked
    }
}

/// Gives where the text goes on.
fn push_mask(Find { range, quote, .. }: &Find, text: &str, out: &mut String) -> usize {
    out.extend([&text[quote.clone()], MASK, &text[quote.clone()]]);
    range.end
}

/// Leaves `length` bytes after `start`, but never half a mask. Gives how many went.
fn cut(out: &mut String, start: usize, length: usize) -> usize {
    let end = out.floor_char_boundary(start.saturating_add(length));
    let mut masks = (end.saturating_sub(MASK.len() - 1).max(start)..end)
        .filter(|at| out.as_bytes()[*at..].starts_with(MASK.as_bytes()));
    let end = masks.next_back().map_or(end, |mask| mask + MASK.len());
    let left_out = out.len() - end;
    out.truncate(end);
    left_out
}

fn apply(style: Style, text: &str, out: &mut String) {
    let is_word = |others: &str| text.chars().all(|it| it.is_alphanumeric() || others.contains(it));
    match style {
        Style::Name if is_word("_$.#") => out.push_str(text),
        Style::LineStart if !text.starts_with(['#', '`']) && !text.contains('=') => out.push_str(text),
        Style::Quoted | Style::Name | Style::LineStart => out.push_str(&quoted(text)),
        Style::CsvCell if !text.contains([',', '"']) => out.push_str(text),
        Style::FirstCsvCell if is_word("_$") => out.push_str(text),
        Style::CsvCell | Style::FirstCsvCell => out.extend(["\"", &text.replace('"', "\"\""), "\""]),
        Style::Address => out.push_str(&text.replace(' ', "%20")),
        Style::Markdown => {
            for (at, letter) in text.char_indices() {
                let rest = &text[at..];
                let opens_tag =
                    letter == '<' && rest[1..].starts_with(|it: char| it.is_alphabetic() || "/!".contains(it));
                let is_markup = opens_tag && !rest.starts_with(MASK) || rest.starts_with("](") || "|`".contains(letter);
                out.extend(is_markup.then_some('\\').into_iter().chain([letter]));
            }
        }
        Style::Url => out.push_str(&text.replace(MASK, "%3Credacted%3E")),
    }
}

/// In double quotes, as JSON writes a string.
pub fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}
