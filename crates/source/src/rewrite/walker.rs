//! One walk over a script, which chooses its sites and the insertions for them. This part keeps the walk's state and
//! rewrites functions. `js/calls/frame.js` has the methods that the inserted code calls.

mod expressions;
mod statements;

use std::ops::Range;

use oxc_ast::ast::{
    ArrowFunctionExpression, BindingIdentifier, BindingPattern, Class, Expression, FormalParameters, Function,
    FunctionBody, MethodDefinition, Program, PropertyDefinition, Statement,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;

use super::edits::{Edits, Frame, Number};
use super::ownership::Ownership;
use super::scopes::{Scopes, can_stand_in_block, declared_by, parameters_of};
use super::sites::{Branch, Form, Role, Site};
use crate::insertions::RECORDER;

/// The parser reads `a + b + c` in a loop, but its tree is as deep as the chain is long.
const MAX_DEPTH: u32 = 600;

/// How expressions may be rewritten where the walk is.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Noted,
    /// V8 quotes this code in its errors, as in "a.b is not a function". It does not quote the arguments of a call.
    Quoted,
    /// No frame belongs to this code, as in a default parameter. Only the functions within it are rewritten.
    Untouched,
}

#[derive(Clone, Copy)]
struct Context {
    mode: Mode,
    frame: Frame,
    function: Option<u32>,
    parent: Option<u32>,
    branch: Option<Branch>,
}

pub(super) struct Walker<'a> {
    text: &'a str,
    ownership: &'a Ownership,
    pub sites: Vec<Site>,
    pub edits: Edits,
    /// The script is nested too deeply, or has an error that the parser leaves to a later pass.
    pub has_failed: bool,
    context: Context,
    scopes: Scopes<'a>,
    depth: u32,
    /// Where a function begins that is an argument, and the name of what it is passed to.
    passed: Option<(u32, Span)>,
    /// Where a function begins that is given a name, and that name.
    named: Option<(u32, Span)>,
}

enum Body<'s, 'a> {
    Block(&'s FunctionBody<'a>),
    Expression(&'s Expression<'a>),
}

fn range(span: Span) -> Range<u32> {
    span.start..span.end
}

impl<'a> Walker<'a> {
    pub fn walk(text: &'a str, program: &Program<'a>, ownership: &'a Ownership) -> Self {
        let context = Context { mode: Mode::Noted, frame: Frame(0), function: None, parent: None, branch: None };
        let (sites, edits, scopes) = Default::default();
        let mut walker = Self {
            text,
            ownership,
            sites,
            edits,
            has_failed: false,
            context,
            scopes,
            depth: 0,
            passed: None,
            named: None,
        };
        walker.statements(&program.body);
        walker
    }

    fn site(&mut self, form: Form, role: Role, span: Span) -> Number {
        let Context { function, parent, branch, .. } = self.context;
        self.sites.push(Site { form, role, span: range(span), target: 0..0, name: 0..0, function, parent, branch });
        Number(self.sites.len() as u32 - 1)
    }

    fn within<T>(&mut self, context: Context, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = work(self);
        self.context = outer;
        result
    }

    /// Untouched code stays so, whatever `mode` is.
    fn in_mode<T>(&mut self, mode: Mode, work: impl FnOnce(&mut Self) -> T) -> T {
        let mode = if self.context.mode == Mode::Untouched { Mode::Untouched } else { mode };
        self.within(Context { mode, ..self.context }, work)
    }

    fn in_branch<T>(&mut self, guard: Option<u32>, span: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let branch = guard.map(|guard| Branch { guard, start: span.start }).or(self.context.branch);
        self.within(Context { branch, ..self.context }, work)
    }

    fn with_names<T>(&mut self, names: Vec<&BindingIdentifier<'a>>, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.scopes.enter(names);
        let result = work(self);
        self.scopes.leave(before);
        result
    }

    fn may_note(&self, span: Span) -> bool {
        self.context.mode == Mode::Noted && self.ownership.owns(span)
    }

    /// The code that notes these variables, each followed by `separator`.
    fn note_variables(&mut self, names: &[&BindingIdentifier<'a>], role: Role, separator: char) -> String {
        let mut code = String::new();
        for name in names {
            let site = self.site(Form::Variable, role, name.span);
            self.sites[site.0 as usize].target = range(name.span);
            code += &format!("{}.v({site},{}){separator}", self.context.frame, name.span.source_text(self.text));
        }
        code
    }

    fn statements(&mut self, statements: &[Statement<'a>]) {
        self.with_names(declared_by(statements), |this| statements.iter().for_each(|it| this.visit_statement(it)));
    }

    fn function(&mut self, span: Span, parameters: &FormalParameters<'a>, body: Body<'_, 'a>, is_async: bool) {
        let passed_to = self.passed.take().filter(|(start, _)| *start == span.start).map(|(_, callee)| callee);
        let name = self.named.take().filter(|(start, _)| *start == span.start).map(|(_, name)| name);
        let names = parameters_of(parameters);
        let outer = Context { parent: None, ..self.context };
        self.with_names(names.clone(), |this| {
            this.within(Context { mode: Mode::Untouched, ..outer }, |this| this.visit_formal_parameters(parameters));
            let visit_body = |this: &mut Self| match body {
                Body::Block(block) => this.statements(&block.statements),
                Body::Expression(expression) => this.visit_expression(expression),
            };
            match body {
                // A bundle's wrapper has the top level of the app's modules within it.
                _ if !this.ownership.owns(span) => {
                    let mode = if outer.function.is_none() { Mode::Noted } else { Mode::Untouched };
                    this.within(Context { mode, ..outer }, visit_body)
                }
                Body::Block(block) if !can_stand_in_block(block, &names, this.text) => {
                    this.within(Context { mode: Mode::Untouched, ..outer }, visit_body)
                }
                _ => {
                    let site = this.within(outer, |this| {
                        this.site(Form::Function, Role::Unused, Span::new(parameters.span.start, span.end))
                    });
                    this.sites[site.0 as usize].target = passed_to.map_or(0..0, range);
                    this.sites[site.0 as usize].name = name.map_or(0..0, range);
                    let (frame, function) = (Frame(outer.frame.0 + 1), Some(site.0));
                    let inner = Context { mode: Mode::Noted, frame, function, parent: None, branch: None };
                    this.within(inner, |this| this.recorded_body(site, outer.frame, &names, body, is_async));
                }
            }
        });
    }

    /// `definer` is the frame in which the function is made.
    fn recorded_body(
        &mut self,
        site: Number,
        definer: Frame,
        parameters: &[&BindingIdentifier<'a>],
        body: Body<'_, 'a>,
        is_async: bool,
    ) {
        let frame = self.context.frame;
        let notes = self.note_variables(parameters, Role::Parameter, ';');
        let opening = format!(";var {frame}={RECORDER}.c({site},{definer});try{{{notes}");
        let (end, closing) = match body {
            Body::Block(block) => {
                self.edits.insert(block.directives.last().map_or(block.span.start + 1, |it| it.span.end), opening);
                self.statements(&block.statements);
                let brace = Span::new(block.span.end - 1, block.span.end);
                let end = self.site(Form::Marker, Role::Returned, brace);
                self.edits.insert(brace.start, format_args!(";{frame}.r({end})"));
                (brace.start, "")
            }
            Body::Expression(expression) => {
                self.edits.insert(expression.span().start, format_args!("{{{opening}return "));
                self.result(expression, Role::Returned);
                (expression.span().end, "}")
            }
        };
        // Throwing anew would move the place that `window.onerror` is told. A promise is rejected without one.
        if is_async {
            let rejected = self.site(Form::Marker, Role::Rejected, Span::empty(end.saturating_sub(1)));
            self.edits.insert(end, format_args!("}}catch({RECORDER}e){{throw {frame}.r({rejected},{RECORDER}e)"));
        }
        self.edits.insert(end, format_args!("}}finally{{{frame}.x()}}{closing}"));
    }
}

impl<'a> Visit<'a> for Walker<'a> {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        self.has_failed |= self.depth >= MAX_DEPTH;
        // Within a function of the app's, each `return` must be noted, whoever wrote it.
        if !self.has_failed && (self.context.function.is_some() || self.ownership.touches(statement.span())) {
            self.depth += 1;
            self.statement(statement);
            self.depth -= 1;
        }
    }

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        self.expression(expression, Role::Operand);
    }

    fn visit_function(&mut self, function: &Function<'a>, _: ScopeFlags) {
        self.named = function.id.as_ref().map(|id| (function.span.start, id.span)).or(self.named);
        if let Some(body) = &function.body {
            self.function(function.span, &function.params, Body::Block(body), function.r#async);
        }
    }

    fn visit_arrow_function_expression(&mut self, arrow: &ArrowFunctionExpression<'a>) {
        let block = arrow.body.as_function_body().map(Body::Block);
        if let Some(body) = block.or(arrow.body.as_expression().map(Body::Expression)) {
            self.function(arrow.span, &arrow.params, body, arrow.r#async);
        }
    }

    fn visit_method_definition(&mut self, method: &MethodDefinition<'a>) {
        self.visit_property_key(&method.key);
        self.named = Some((method.value.span.start, method.key.span()));
        self.visit_function(&method.value, ScopeFlags::Function);
    }

    fn visit_property_definition(&mut self, property: &PropertyDefinition<'a>) {
        self.visit_property_key(&property.key);
        self.named = property.value.as_ref().map(|value| (value.span().start, property.key.span()));
        property.value.iter().for_each(|value| self.visit_expression(value));
    }

    fn visit_class(&mut self, class: &Class<'a>) {
        self.in_mode(Mode::Untouched, |this| walk::walk_class(this, class));
    }

    fn visit_binding_pattern(&mut self, pattern: &BindingPattern<'a>) {
        self.in_mode(Mode::Quoted, |this| walk::walk_binding_pattern(this, pattern));
    }
}
