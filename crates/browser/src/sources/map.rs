//! One source map, and the questions we ask of it.

use tabscope_model::{Reveal, Role, Untrusted};
use tabscope_sourcemap::{Token, decode, token_covering, token_starting_at, without_install_folder};
use url::Url;

use super::Position;

pub struct SourceMap {
    map: tabscope_sourcemap::SourceMap,
    /// What relative sources are relative to.
    base: Option<Url>,
}

impl SourceMap {
    pub(super) fn parse(bytes: &[u8], base: Option<Url>) -> Option<Self> {
        Some(Self { map: decode(bytes)?, base })
    }

    /// The original of a generated position, both given from 0.
    pub fn original(&self, line: u32, column: u32) -> Option<Position> {
        let token = token_covering(&self.map, line, column)?;
        let source = token.get_source()?;
        let (line, column) = token.get_src();
        Some(Position {
            path: self.project_path(source).into(),
            line: line.saturating_add(1),
            column: column.saturating_add(1),
            function: Untrusted::default(),
            source_line: token.get_source_view().and_then(|view| view.get_line(line)).map(|text| excerpt(text, column)),
            ignored: self.map.ignore_list().any(|id| *id == token.get_src_id()) || is_library(source),
            mapped: true,
        })
    }

    /// The original name of the identifier at a generated position.
    pub fn name_at(&self, line: u32, column: u32) -> Option<String> {
        let token = token_starting_at(&self.map, line, column)?;
        token.get_name().map(str::to_owned).or_else(|| {
            let text = token.get_source_view()?.get_line(token.get_src_line())?;
            let word: String = text.chars().skip(token.get_src_col() as usize).take_while(|&it| is_word(it)).collect();
            (!matches!(word.as_str(), "" | "function" | "async" | "const" | "export")).then_some(word)
        })
    }

    /// The original files, as project paths.
    pub fn paths(&self) -> Vec<String> {
        self.map.sources().map(|source| self.project_path(source)).collect()
    }

    /// The generated positions of the first code at or after an original position, in order, all from 0; and the
    /// original line that they are on.
    pub fn generated(&self, path: &str, line: u32, column: u32) -> Option<(u32, Vec<(u32, u32)>)> {
        let source = self.paths().iter().position(|other| other == path)? as u32;
        let later =
            || self.map.tokens().filter(|token| token.get_src_id() == source && token.get_src() >= (line, column));
        let line = later().map(|token| token.get_src_line()).min()?;
        let mut tokens: Vec<_> = later().filter(|token| token.get_src_line() == line).collect();
        tokens.sort_by_key(|token| (token.get_src_col(), token.get_dst()));
        Some((line, tokens.iter().map(Token::get_dst).collect()))
    }

    /// Each name of the original file with the generated position of its use nearest to `line`.
    pub fn names_near(&self, path: &str, line: u32) -> Vec<(String, (u32, u32))> {
        let Some(source) = self.paths().iter().position(|other| other == path) else { return Vec::new() };
        let near = |token: &Token| token.get_src_id() == source as u32 && token.get_src_line().abs_diff(line) < 200;
        let mut tokens: Vec<_> = self.map.tokens().filter(near).collect();
        // Earlier lines hold what is in scope.
        tokens.sort_by_key(|token| (token.get_src_line() > line, token.get_src_line().abs_diff(line)));
        tokens
            .iter()
            .filter_map(|token| Some((self.name_at(token.get_dst_line(), token.get_dst_col())?, token.get_dst())))
            .collect()
    }

    /// `../../src/cart.js` and `webpack://shop/./src/cart.js` are both `src/cart.js`.
    fn project_path(&self, source: &str) -> String {
        let climbs = source.starts_with("../");
        let resolved = Url::options().base_url(self.base.as_ref().filter(|_| !climbs)).parse(source);
        let path = resolved.as_ref().map_or(source, |url| if url.scheme() == "file" { source } else { url.path() });
        let parts = path.split('/').skip_while(|part| matches!(*part, "" | "." | ".."));
        let path = parts.collect::<Vec<_>>().join("/");
        percent_encoding::percent_decode_str(without_install_folder(&path)).decode_utf8_lossy().into_owned()
    }
}

pub(super) fn is_library(path: &str) -> bool {
    path.contains("node_modules/") || path.contains("/webpack/runtime/") || path.ends_with("/webpack/bootstrap")
}

pub(crate) fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// The line, or the part of a very long one around `column`.
pub(super) fn excerpt(line: &str, column: u32) -> Untrusted {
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
