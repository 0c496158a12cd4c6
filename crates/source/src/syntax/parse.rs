//! Runs the parser so that no text can overflow the stack.
//!
//! The parser calls itself for each level of nesting, and has no limit. So it gets a thread whose stack would do even
//! if all that can open a level in the text were nested. That is only address space, until a text really goes so deep.
//! A text for which the system will not reserve that much is not parsed.

use std::borrow::Cow;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use crate::markup::scripts_only;
use crate::paths::without_query;

/// The stack that a level takes in a build without optimization, with half as much again to spare.
const BRACKET_BYTES: usize = 8 << 10;
const OPERATOR_BYTES: usize = 3 << 10;
const BASE_STACK_BYTES: usize = 16 << 20;
/// A text that plainly needs more is not parsed. V8 would not have run it either.
const MAX_USED_STACK_BYTES: usize = 128 << 20;
/// The parser goes back to try again where TypeScript is ambiguous, which some texts make endless.
const TIMEOUT: Duration = Duration::from_secs(5);
/// The words after which the parser can go a level down without a bracket.
#[rustfmt::skip]
const NESTING_WORDS: [&[u8]; 17] = [
    b"abstract", b"asserts", b"await", b"declare", b"delete", b"do", b"else", b"export", b"extends", b"infer", b"is",
    b"keyof", b"new", b"readonly", b"typeof", b"unique", b"void",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    /// With JSX.
    JavaScript,
    TypeScript,
    Tsx,
    /// A document or a single-file component, of which the `<script>` elements are parsed.
    Markup,
}

impl Language {
    /// By a file's extension. One that has none is taken for a script.
    pub fn of(path: &str) -> Option<Self> {
        let name = without_query(path).rsplit('/').next().unwrap_or_default();
        match name.rsplit_once('.').map_or("js", |(_, extension)| extension) {
            "js" | "jsx" | "mjs" | "cjs" => Some(Self::JavaScript),
            "ts" | "mts" | "cts" => Some(Self::TypeScript),
            "tsx" => Some(Self::Tsx),
            "vue" | "svelte" | "astro" | "html" => Some(Self::Markup),
            _ => None,
        }
    }

    /// The ways to read it, the likeliest first.
    fn source_types(self) -> Vec<SourceType> {
        let types = match self {
            Self::JavaScript => vec![SourceType::jsx()],
            Self::TypeScript => vec![SourceType::ts()],
            Self::Tsx => vec![SourceType::tsx()],
            Self::Markup => vec![SourceType::ts(), SourceType::tsx()],
        };
        types.into_iter().map(|it| it.with_unambiguous(true)).collect()
    }
}

/// Gives what `read` makes of the tree. `read` must not go deeper than the parser did, but for a bounded amount.
pub(crate) fn parse<T: Send + 'static>(text: Arc<str>, language: Language, read: fn(&Program<'_>) -> T) -> Option<T> {
    with_deep_stack(text, language, move |text| {
        let code = if language == Language::Markup { Cow::Owned(scripts_only(text)) } else { Cow::Borrowed(text) };
        let options =
            ParseOptions { allow_return_outside_function: true, preserve_parens: false, ..Default::default() };
        language.source_types().into_iter().find_map(|source_type| {
            let allocator = Allocator::default();
            let parsed = Parser::new(&allocator, &code, source_type).with_options(options).parse();
            (!parsed.panicked).then(|| read(&parsed.program))
        })
    })
}

/// Does `work` on a thread on which the text, or any part of it, can be parsed.
pub(crate) fn with_deep_stack<T: Send + 'static>(
    text: Arc<str>,
    language: Language,
    work: impl FnOnce(&str) -> Option<T> + Send + 'static,
) -> Option<T> {
    let stack_size = stack_size_for(&text, language)?;
    let (sender, receiver) = mpsc::channel();
    let work = move || drop(sender.send(work(&text)));
    std::thread::Builder::new().name("parser".into()).stack_size(stack_size).spawn(work).ok()?;
    receiver.recv_timeout(TIMEOUT).ok()?
}

/// `None` for a text that is plainly nested too deeply.
///
/// The sum is a true bound, as it counts within strings and comments too, and takes nothing off for what closes. The
/// running depth is only an estimate, which spares memory.
fn stack_size_for(text: &str, language: Language) -> Option<usize> {
    let (mut sum, mut depth, mut open) = (BASE_STACK_BYTES, 0, Vec::new());
    for token in text.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() && b.is_ascii_alphabetic()) {
        let bytes = match token {
            b"(" | b"[" | b"{" => {
                open.push(depth);
                BRACKET_BYTES
            }
            b")" | b"]" | b"}" => {
                depth = open.pop().unwrap_or(0);
                0
            }
            b";" | b"," | b"\n" => {
                depth = open.last().map_or(0, |outside| outside + BRACKET_BYTES);
                0
            }
            b"<" | b"@" => BRACKET_BYTES,
            b"!" | b"~" | b"+" | b"-" | b"=" | b"?" | b":" | b"*" | b"#" | b"yield" => OPERATOR_BYTES,
            b"." if language != Language::JavaScript => OPERATOR_BYTES,
            _ if token.len() > 1 && NESTING_WORDS.contains(&token) => OPERATOR_BYTES,
            _ => 0,
        };
        sum = sum.checked_add(bytes)?;
        depth += bytes;
        if depth > MAX_USED_STACK_BYTES {
            return None;
        }
    }
    Some(sum)
}
