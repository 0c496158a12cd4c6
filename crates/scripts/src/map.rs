//! One source map, and the questions we ask of it.

use tabscope_model::{Reveal, Role, Untrusted};
use tabscope_sourcemap::{Token, decode, name_at, token_covering};
use url::Url;

use crate::paths::{is_library, project_path};
use crate::script::Position;

pub struct SourceMap {
    map: tabscope_sourcemap::SourceMap,
    /// By source id.
    files: Vec<File>,
}

pub(crate) struct File {
    pub id: u32,
    pub path: String,
    pub is_library: bool,
}

impl SourceMap {
    /// `base` is what relative sources are relative to. With `is_local`, their paths may be on this machine's disk.
    pub(crate) fn parse(bytes: &[u8], base: Option<&Url>, is_local: bool) -> Option<Self> {
        let map = decode(bytes)?;
        let ignored: std::collections::HashSet<_> = map.ignore_list().collect();
        let is_prebuilt = base.is_some_and(|base| is_library(base.path()));
        let file = |(id, source): (u32, &str)| File {
            id,
            path: project_path(source, base, is_local),
            is_library: is_prebuilt || ignored.contains(&id) || is_library(source),
        };
        let files = (0..).zip(map.sources()).map(file).collect();
        Some(Self { map, files })
    }

    /// The original of a generated position, both given from 0.
    pub fn original(&self, line: u32, column: u32) -> Option<Position> {
        let (file, (line, column)) = self.origin((line, column))?;
        Some(self.position(file, line, column))
    }

    pub(crate) fn origin(&self, (line, column): (u32, u32)) -> Option<(&File, (u32, u32))> {
        let token = token_covering(&self.map, line, column)?;
        Some((self.files.get(token.get_src_id() as usize)?, token.get_src()))
    }

    pub(crate) fn position(&self, file: &File, line: u32, column: u32) -> Position {
        Position {
            path: (&file.path).into(),
            line: line.saturating_add(1),
            column: column.saturating_add(1),
            function: Untrusted::default(),
            source_line: self.line_of(file, line).map(|text| excerpt(text, column)),
            ignored: file.is_library,
            mapped: true,
        }
    }

    /// The original name of the identifier at a generated position.
    pub fn name_at(&self, line: u32, column: u32) -> Option<String> {
        name_at(&self.map, line, column)
    }

    pub(crate) fn files(&self) -> &[File] {
        &self.files
    }

    pub(crate) fn text_of(&self, file: &File) -> Option<&str> {
        self.map.get_source_contents(file.id)
    }

    pub(crate) fn line_of(&self, file: &File, line: u32) -> Option<&str> {
        self.map.get_source_view(file.id)?.get_line(line)
    }

    /// The mappings into these lines of a file, in the order of the generated code.
    pub(crate) fn tokens_in(&self, file: &File, lines: std::ops::RangeInclusive<u32>) -> Vec<Token<'_>> {
        let is_in = |token: &Token| token.get_src_id() == file.id && lines.contains(&token.get_src_line());
        self.map.tokens().filter(is_in).collect()
    }
}

/// The line, or the part of a very long one around `column`.
pub(crate) fn excerpt(line: &str, column: u32) -> Untrusted {
    const WIDTH: usize = 160;
    // Enough to see a secret whole that lies across the cut.
    const KEPT_BYTES: usize = 2000;
    let source = |text: &str| Untrusted::with_role(&text[..text.floor_char_boundary(KEPT_BYTES)], Role::Source);
    if line.trim().len() <= WIDTH {
        return source(line.trim());
    }
    let offset = |column: usize| line.char_indices().nth(column).map_or(line.len(), |(at, _)| at);
    let (earliest, at) = (offset((column as usize).saturating_sub(WIDTH / 3)), offset(column as usize));
    // A cut between a name and its value, or within the value, would lay a secret bare.
    let boundary = line[earliest..at].find([';', ',', '{', '}', '(']).map(|found| earliest + found + 1);
    let start = if earliest == 0 { 0 } else { boundary.unwrap_or(at) };
    let before = Untrusted::from(if start == 0 { "" } else { "…" });
    [before, source(&line[start..]).clip_characters(WIDTH, "…")].into_iter().collect()
}
