//! What a parser finds in a text: functions, calls, variables and blocks. The tree itself is not kept.

mod collect;
mod parse;

use std::ops::Range;

pub use parse::Language;
pub(crate) use parse::{parse, with_deep_stack};

/// Offsets in bytes.
type Span = Range<usize>;

/// Each list is in the order of the text.
#[derive(Default)]
pub struct Syntax {
    functions: Vec<Function>,
    calls: Vec<Call>,
    /// Each use and each declaration of a variable.
    variables: Vec<Span>,
    /// The names that `function`, `class`, `const`, `let` and `var` declare.
    declarations: Vec<Span>,
    /// Where each of those begins that is a declaration, be it of a parameter.
    bindings: Vec<usize>,
    /// Each `this.name`.
    own_members: Vec<Span>,
    /// The statements that hold no other, the heads of `if` and `switch`, and the bodies of arrows without braces.
    statements: Vec<Span>,
    /// Those that hold statements, with their braces.
    blocks: Vec<Span>,
    /// The blocks of each `try` that has a `catch`.
    guarded: Vec<Span>,
}

/// A class counts as one, since V8 places its constructor there.
pub struct Function {
    /// Its own, or that of the variable, property or attribute that it is given to.
    pub name: Option<String>,
    /// From that name on, where no other code comes between the two.
    pub span: Span,
    /// Where its parameters begin, which is where V8 says that it is.
    pub parameters: usize,
    /// It begins with `"use server"`.
    pub(crate) uses_server: bool,
    pub(crate) is_async: bool,
    parent: Option<usize>,
}

pub struct Call {
    pub span: Span,
    /// The name of the function or method. Empty if it has none.
    pub callee: Span,
    /// The variable that the method is called on, or on a part of.
    pub receiver: Option<Span>,
    /// Its second argument, if that is written as a number.
    pub number: Option<u32>,
    /// The variable that takes its result, or the first item of that.
    pub target: Option<Span>,
}

impl Syntax {
    /// The functions that hold an offset, the innermost first.
    pub fn functions_around(&self, offset: usize) -> impl Iterator<Item = &Function> {
        let last = self.functions.partition_point(|it| it.span.start <= offset).checked_sub(1);
        std::iter::successors(last, |index| self.functions[*index].parent)
            .map(|index| &self.functions[index])
            .filter(move |function| function.span.contains(&offset))
    }

    pub fn function_at(&self, offset: usize) -> Option<&Function> {
        self.functions_around(offset).next()
    }

    /// The innermost function whose parameters or body hold an offset. Its name belongs to the code around it.
    pub(crate) fn runner_of(&self, offset: usize) -> Option<&Function> {
        self.functions_around(offset).find(|function| function.parameters <= offset)
    }

    /// Whether two offsets are in the code of one function, or both at the top level.
    pub(crate) fn run_together(&self, a: usize, b: usize) -> bool {
        self.runner_of(a).map(|it| it.parameters) == self.runner_of(b).map(|it| it.parameters)
    }

    pub(crate) fn functions(&self) -> &[Function] {
        &self.functions
    }

    pub(crate) fn functions_in(&self, span: &Span) -> &[Function] {
        within(&self.functions, span, |function| function.span.start)
    }

    pub(crate) fn calls_in(&self, span: &Span) -> &[Call] {
        within(&self.calls, span, |call| call.span.start)
    }

    pub fn functions_named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Function> {
        self.functions.iter().filter(move |function| function.name.as_deref() == Some(name))
    }

    /// The calls that hold an offset and are made by the function there, the innermost first.
    pub fn calls_around(&self, offset: usize) -> impl Iterator<Item = &Call> {
        let from = self.function_at(offset).map_or(0, |function| function.span.start);
        let calls = within(&self.calls, &(from..offset + 1), |call| call.span.start);
        calls.iter().rev().filter(move |call| call.span.contains(&offset))
    }

    /// The calls that a function makes by itself, in the order in which they run.
    pub fn calls_of(&self, function: &Function) -> Vec<&Call> {
        let is_own = |call: &&Call| self.function_at(call.span.end - 1).is_some_and(|it| it.span == function.span);
        let mut calls: Vec<_> =
            within(&self.calls, &function.span, |call| call.span.start).iter().filter(is_own).collect();
        calls.sort_by_key(|call| call.span.end);
        calls
    }

    /// Each use and each declaration of a variable that begins within the span.
    pub fn variables_in(&self, span: &Span) -> &[Span] {
        within(&self.variables, span, |variable| variable.start)
    }

    /// Whether the variable that begins at an offset is declared there.
    pub(crate) fn is_binding(&self, offset: usize) -> bool {
        self.bindings.binary_search(&offset).is_ok()
    }

    pub(crate) fn own_members_in(&self, span: &Span) -> &[Span] {
        within(&self.own_members, span, |member| member.start)
    }

    /// Where a name is declared. One at the top level comes before any within a function.
    pub fn declaration_of(&self, text: &str, name: &str) -> Option<usize> {
        let named = self.declarations.iter().filter(|span| text.get(span.start..span.end) == Some(name));
        let depth = |start: &usize| self.functions_around(*start).filter(|it| it.parameters < *start).count();
        named.map(|span| span.start).min_by_key(depth)
    }

    /// The statement that holds an offset, in the function there.
    pub(crate) fn statement_at(&self, offset: usize) -> Option<&Span> {
        let from = self.runner_of(offset).map_or(0, |function| function.parameters + 1);
        within(&self.statements, &(from..offset + 1), |it| it.start).iter().rfind(|it| it.contains(&offset))
    }

    /// The innermost block that opens within the span, and closes after it.
    pub fn block_opened_in(&self, span: &Span) -> Option<&Span> {
        within(&self.blocks, span, |block| block.start).iter().rfind(|block| block.end > span.end)
    }

    /// Whether the function at an offset catches what is thrown there.
    pub fn is_caught_at(&self, offset: usize) -> bool {
        let from = self.function_at(offset).map_or(0, |function| function.span.start);
        within(&self.guarded, &(from..offset), |block| block.start).iter().any(|block| block.contains(&offset))
    }
}

/// The items that begin within the span.
fn within<'a, T>(sorted: &'a [T], span: &Span, start_of: impl Fn(&T) -> usize) -> &'a [T] {
    let rest = &sorted[sorted.partition_point(|item| start_of(item) < span.start)..];
    &rest[..rest.partition_point(|item| start_of(item) < span.end)]
}
