//! The modules that webpack keeps as strings, and evaluates.

use oxc_ast::ast::{Argument, CallExpression, Expression, Program, StringLiteral};
use oxc_ast_visit::{Visit, walk};
use oxc_span::Span;

use crate::is_library;

const NAMING: &str = "//# sourceURL=";
/// Modules lie near the top of their bundle.
const MAX_DEPTH: u32 = 50;

pub(super) struct Evaluated {
    pub url: String,
    pub code: String,
    /// That of its string, without the quotes.
    pub span: Span,
}

/// Whether the text may be a bundle of such modules.
pub fn may_have_modules(text: &str) -> bool {
    text.contains(&format!("\\n{NAMING}")) && text.contains("eval(")
}

/// The URL that evaluated code gives itself.
pub fn own_url(code: &str) -> Option<&str> {
    Some(code.rsplit_once(NAMING)?.1.lines().next()?.trim())
}

/// The app's own modules. `None` if the script evaluates no module at all.
pub(super) fn modules(program: &Program<'_>) -> Option<Vec<Evaluated>> {
    let mut finder = Finder::default();
    finder.visit_program(program);
    finder.found
}

#[derive(Default)]
struct Finder {
    found: Option<Vec<Evaluated>>,
    depth: u32,
}

impl<'a> Visit<'a> for Finder {
    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        let code = code_of(call).filter(|it| call.callee.is_specific_id("eval") && !it.lone_surrogates);
        let Some((code, url)) = code.and_then(|it| Some((it, own_url(&it.value)?))) else {
            return walk::walk_call_expression(self, call);
        };
        let module = || Evaluated { url: url.into(), code: code.value.to_string(), span: code.span.shrink(1) };
        self.found.get_or_insert_default().extend((!is_library(url)).then(module));
    }

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        if self.depth < MAX_DEPTH {
            self.depth += 1;
            walk::walk_expression(self, expression);
            self.depth -= 1;
        }
    }
}

/// Under Trusted Types, a function lies between `eval` and its string.
fn code_of<'s, 'a>(call: &'s CallExpression<'a>) -> Option<&'s StringLiteral<'a>> {
    match call.arguments.first()? {
        Argument::StringLiteral(code) => Some(code),
        Argument::CallExpression(inner) if let Some(Argument::StringLiteral(code)) = inner.arguments.first() => {
            Some(code)
        }
        _ => None,
    }
}

impl Evaluated {
    /// Gives a function from an offset in the code to that in the bundle. It must be asked in rising order.
    pub fn placer<'a>(&'a self, bundle: &'a str) -> impl FnMut(u32) -> u32 + 'a {
        let (written, mut at, mut done) = (self.span.source_text(bundle), 0, 0);
        move |offset| {
            let passed = self.code.get(done..offset as usize).unwrap_or_default();
            let mut units = passed.encode_utf16().count();
            while units > 0 && at < written.len() {
                let (bytes, length) = next_character(written.get(at..).unwrap_or_default());
                at += bytes;
                units = units.saturating_sub(length);
            }
            done = offset as usize;
            self.span.start + at as u32
        }
    }
}

/// How many bytes the next character of a string's text takes, and how many UTF-16 units it stands for.
fn next_character(written: &str) -> (usize, usize) {
    let mut characters = written.chars();
    match (characters.next(), characters.next()) {
        (Some('\\'), Some('u'))
            if let Some((digits, _)) = written[2..].strip_prefix('{').and_then(|it| it.split_once('}')) =>
        {
            (digits.len() + 4, if u32::from_str_radix(digits, 16).is_ok_and(|it| it > 0xffff) { 2 } else { 1 })
        }
        (Some('\\'), Some('u')) => (6, 1),
        (Some('\\'), Some('x')) => (4, 1),
        (Some('\\'), Some('\r')) if characters.next() == Some('\n') => (3, 0),
        (Some('\\'), Some('\n' | '\r')) => (2, 0),
        (Some('\\'), Some(escaped)) => (1 + escaped.len_utf8(), escaped.len_utf16()),
        (Some(plain), _) => (plain.len_utf8(), plain.len_utf16()),
        (None, _) => (1, 1),
    }
}
