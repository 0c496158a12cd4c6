//! Rewrites a script so that it notes its calls and values. Code is only ever inserted, and no line moves.

mod edits;
mod evaluated;
mod html;
mod ownership;
mod scopes;
mod server;
mod sites;
mod unit;
mod walker;

use std::ops::Range;
use std::sync::Arc;

use edits::{Edits, Number};
pub use evaluated::{may_have_modules, own_url};
pub use html::{inline_scripts, pinning_attributes};
use ownership::Ownership;
use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::Parser;
use oxc_span::{GetSpan, SourceType};
pub use sites::{Branch, Form, Role, Site};
pub use unit::{Description, Unit};
use walker::Walker;

use crate::insertions::{MARK, RECORDER};
use crate::syntax::with_deep_stack;
use crate::{Language, Position, Script, SourceMap, Text, map_reference};

/// A recorder multiplies a site's number by 8, and holds that in 31 bits.
pub const MAX_SITE: u32 = 1 << 27;
/// A script counts as minified if it is at least this long, and its lines are that long on average.
const MINIFIED_BYTES: (usize, usize) = (20_000, 300);

/// Why a script cannot be rewritten.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    /// It has a syntax error, is nested too deeply, or takes too long to parse.
    Unparsable,
    /// It holds a vertical tab or the recorder's name, by which insertions are known.
    HasOurMarks,
}

/// Gives the map that is written into a script, for the script's URL and the map's `data:` address.
pub type InlineMaps = Arc<dyn Fn(&str, &str) -> Option<Arc<SourceMap>> + Send + Sync>;

/// How a text is to be rewritten. Its sites count on from one unit to the next.
#[derive(Default)]
pub struct Rewrite {
    /// Empty if none of the code is the app's.
    pub units: Vec<Unit>,
    edits: Edits,
}

/// A script that is yet to be rewritten.
struct Input<'a> {
    url: &'a str,
    code: &'a str,
    map: Option<Arc<SourceMap>>,
    /// Where it begins, if it is within a document.
    start: Option<Position>,
}

impl Rewrite {
    pub fn of_script(
        url: &str,
        code: Arc<str>,
        map: Option<Arc<SourceMap>>,
        maps: InlineMaps,
    ) -> Result<Self, Refusal> {
        refuse_marks(&code)?;
        let url = url.to_owned();
        let rewrite = move |code: &str| {
            let allocator = Allocator::default();
            let program = parse(&allocator, code)?;
            let modules = may_have_modules(code).then(|| evaluated::modules(&program)).flatten();
            let Some(modules) = modules else {
                return Self::of_program(Input { url: &url, code, map, start: None }, &program);
            };
            let mut whole = Self::default();
            for module in modules {
                let map = map_reference(&module.code).and_then(|address| maps(&module.url, address));
                let input = Input { url: &module.url, code: &module.code, map, start: None };
                whole.append(Self::of_input(input)?, module.placer(code), true);
            }
            Some(whole)
        };
        with_deep_stack(code, Language::JavaScript, rewrite).ok_or(Refusal::Unparsable)
    }

    /// `scripts` are spans of [`inline_scripts`]. One that cannot be parsed is left as it is, since it cannot run.
    pub fn of_document(url: &str, html: Arc<str>, scripts: Vec<Range<usize>>) -> Result<Self, Refusal> {
        refuse_marks(&html)?;
        let (url, text) = (url.to_owned(), Text::new(html.clone(), None));
        let rewrite = move |_: &str| {
            let mut whole = Self::default();
            for span in scripts {
                let input =
                    Input { url: &url, code: text.slice(&span), map: None, start: Some(text.position_at(span.start)) };
                if let Some(inner) = Self::of_input(input) {
                    whole.append(inner, |offset| span.start as u32 + offset, false);
                }
            }
            Some(whole)
        };
        with_deep_stack(html, Language::JavaScript, rewrite).ok_or(Refusal::Unparsable)
    }

    pub fn site_count(&self) -> u32 {
        self.units.iter().map(|unit| unit.sites.len() as u32).sum()
    }

    /// `text` is the one that this was made for. Its sites get the numbers from `first_site` on.
    pub fn apply(&self, text: &str, first_site: u32) -> String {
        self.edits.apply(text, first_site)
    }

    fn of_input(input: Input) -> Option<Self> {
        let allocator = Allocator::default();
        let program = parse(&allocator, input.code)?;
        Self::of_program(input, &program)
    }

    fn of_program(Input { url, code, map, start }: Input, program: &Program) -> Option<Self> {
        let script = Script::new(start.unwrap_or_default(), code, map.clone());
        let ownership = Ownership::of(script.text(), map.as_deref());
        let Walker { sites, mut edits, has_failed, .. } = Walker::walk(code, program, &ownership);
        if has_failed {
            return None;
        }
        let Some(first) = program.body.first().filter(|_| !sites.is_empty()) else { return Some(Self::default()) };
        edits.insert_first(first.span().start, prologue(start.is_some()));
        Some(Self { units: vec![Unit::new(url, script, sites)], edits })
    }

    fn append(&mut self, inner: Self, place: impl FnMut(u32) -> u32, is_in_string: bool) {
        self.edits.append(&inner.edits, self.site_count(), place, is_in_string);
        self.units.extend(inner.units);
    }
}

/// Where there is no recorder, as in a worklet, a stand-in gives each value back. An inline script also has the
/// recorder put its text back in the document.
fn prologue(is_inline: bool) -> String {
    let methods = "k==`c`?()=>r:(s,v)=>v";
    let first_site = if is_inline { Number(0).to_string() } else { String::new() };
    format!(
        ";typeof {RECORDER}>`t`&&(globalThis.{RECORDER}=new Proxy({{}},{{get:(t,k,r)=>{methods}}}));{RECORDER}.s({first_site});"
    )
}

/// Without a map, the app's code cannot be told from the rest in such a script.
pub fn is_minified(code: &str) -> bool {
    code.len() > MINIFIED_BYTES.0 && code.len() / code.lines().count().max(1) > MINIFIED_BYTES.1
}

fn refuse_marks(text: &str) -> Result<(), Refusal> {
    if text.contains(MARK) || text.contains(RECORDER) { Err(Refusal::HasOurMarks) } else { Ok(()) }
}

fn parse<'a>(allocator: &'a Allocator, code: &'a str) -> Option<Program<'a>> {
    let parsed = Parser::new(allocator, code, SourceType::unambiguous()).parse();
    (!parsed.panicked && parsed.diagnostics.is_empty()).then_some(parsed.program)
}
