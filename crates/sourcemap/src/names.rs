//! The original names of functions. A map has no scopes, so these go by what was written where a function starts.

use std::sync::LazyLock;

use regex::Regex;

use crate::{SourceMap, Token, token_covering, token_starting_at};

/// What a minifier leaves between a name and the parameters of the function that it is given.
const ASSIGNMENTS: [&str; 6] = ["=", "=async", "=async ", "=function", "=function*", "=async function"];
/// A mapping that begins further from a function's start is of other code.
const MAX_COLUMNS_TO_START: u32 = 16;
/// A source with longer lines was itself minified, and its names tell nothing.
const MAX_WRITTEN_COLUMN: u32 = 1000;

/// Whether the character can stand in a JavaScript name.
pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// The original name of the identifier at a generated position.
pub fn name_at(map: &SourceMap, line: u32, column: u32) -> Option<String> {
    let token = token_starting_at(map, line, column)?;
    token.get_name().map(str::to_owned).or_else(|| {
        let text = token.get_source_view()?.get_line(token.get_src_line())?;
        let word: String = text.chars().skip(token.get_src_col() as usize).take_while(|&it| is_word(it)).collect();
        (!matches!(word.as_str(), "" | "function" | "async" | "const" | "export")).then_some(word)
    })
}

/// The original name of the function whose parameters start at a generated position, and which runs as `generated`.
pub fn function_name(map: &SourceMap, generated: &str, line: u32, column: u32) -> Option<String> {
    let length = generated.rsplit(['.', ' ']).next()?.encode_utf16().count() as u32;
    let named_before = |gap: usize| {
        let start = column.checked_sub(length)?.checked_sub(gap as u32).filter(|_| length > 0)?;
        token_starting_at(map, line, start)?.get_name().map(str::to_owned)
    };
    let written = || {
        let token = token_covering(map, line, column)?;
        (column.saturating_sub(token.get_dst_col()) <= length + MAX_COLUMNS_TO_START).then(|| written_name(token))?
    };
    // The name of a property is kept, and the mapping before it may be that of its object.
    let assigned = || ASSIGNMENTS.iter().filter(|_| !generated.contains('.')).find_map(|it| named_before(it.len()));
    named_before(0).or_else(written).or_else(assigned)
}

/// From the source's text, which also names a function that the minifier has moved to its only use.
fn written_name(token: Token<'_>) -> Option<String> {
    static BEFORE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let given = r"(?:\b(?:const|let|var)\s+([\w$]+)\s*(?::[^=]+)?=|(?:^|[{,;])\s*([\w$]+)\s*[:=])";
        let wrappers = r"(?:(?:\w+\.)?(?:memo|forwardRef|useCallback)\(\s*)*";
        let start = r"(?:async\s*)?(?:function\s*\*?\s*)?\(?";
        Regex::new(&format!(r"(?:\bfunction[\s*]+([\w$]+)\s*\(?|{given}\s*{wrappers}{start})$")).ok()
    });
    static FROM: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"^(?:async\s+)?function[\s*]+([\w$]+)").ok());
    let column = Some(token.get_src_col()).filter(|&column| column <= MAX_WRITTEN_COLUMN)?;
    let text = token.get_source_view()?.get_line(token.get_src_line())?;
    let (before, rest) = text.split_at(text.char_indices().nth(column as usize)?.0);
    // In `const total = sum(…)`, the top level of a module may start at `sum`, which is no function of that name.
    let is_start = ["(", "<", "function", "async"].iter().any(|start| rest.starts_with(start))
        || before.ends_with('(')
        || rest.trim_start_matches(is_word).trim_start().starts_with("=>");
    let found = FROM.as_ref()?.captures(rest).or_else(|| BEFORE.as_ref()?.captures(before).filter(|_| is_start))?;
    found.iter().skip(1).flatten().next().map(|name| name.as_str().to_owned())
}
