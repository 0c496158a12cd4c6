//! Rewrites statements: declarations, branches, loops and the ways out of them.

use oxc_ast::ast::{
    BindingIdentifier, BindingPattern, BlockStatement, CatchClause, Declaration, Expression, ForStatementInit,
    ForStatementLeft, Statement, VariableDeclaration,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use super::{Context, Mode, Walker};
use crate::rewrite::edits::Number;
use crate::rewrite::scopes::{declared_by, variables_of};
use crate::rewrite::sites::{Form, Role};

fn without_labels<'s, 'a>(mut statement: &'s Statement<'a>) -> &'s Statement<'a> {
    while let Statement::LabeledStatement(labelled) = statement {
        statement = &labelled.body;
    }
    statement
}

impl<'a> Walker<'a> {
    pub(super) fn statement(&mut self, statement: &Statement<'a>) {
        let span = statement.span();
        let is_in_frame = self.context.mode == Mode::Noted && self.context.function.is_some();
        match statement {
            _ if without_labels(statement).is_iteration_statement() => {
                return self.any_loop(span, without_labels(statement));
            }
            Statement::ExpressionStatement(it) => _ = self.expression(&it.expression, Role::Unused),
            Statement::VariableDeclaration(it) => self.declaration(it),
            Statement::ExportDeclaration(it) => match &it.declaration {
                Declaration::VariableDeclaration(variables) => self.declaration(variables),
                other => return self.visit_declaration(other),
            },
            Statement::ExportDefaultDeclaration(_) => walk::walk_statement(self, statement),
            Statement::ReturnStatement(it) if is_in_frame => match &it.argument {
                Some(value) => self.result(value, Role::Returned),
                // In an async generator, a `return` with any value takes a turn longer.
                None => return self.mark(span, Role::Returned, "r"),
            },
            Statement::ThrowStatement(it) if is_in_frame => self.result(&it.argument, Role::Thrown),
            Statement::ReturnStatement(_) | Statement::ThrowStatement(_) => walk::walk_statement(self, statement),
            Statement::BreakStatement(_) | Statement::ContinueStatement(_) if self.may_note(span) => {
                return self.mark(span, Role::Unused, "v");
            }
            Statement::BlockStatement(it) => return self.statements(&it.body),
            Statement::IfStatement(it) => {
                let guard = self.expression(&it.test, Role::Condition);
                for way in [&it.consequent].into_iter().chain(&it.alternate) {
                    self.in_branch(guard, way.span(), |this| this.visit_statement(way));
                }
                return;
            }
            Statement::SwitchStatement(it) => {
                let guard = self.expression(&it.discriminant, Role::Switch);
                let names = it.cases.iter().flat_map(|case| declared_by(&case.consequent)).collect();
                return self.with_names(names, |this| {
                    for case in &it.cases {
                        this.in_mode(Mode::Quoted, |this| case.test.iter().for_each(|it| this.visit_expression(it)));
                        this.in_branch(guard, case.span, |this| this.visit_statements(&case.consequent));
                    }
                });
            }
            Statement::TryStatement(it) => {
                self.statements(&it.block.body);
                it.handler.iter().for_each(|clause| self.catch(clause));
                return it.finalizer.iter().for_each(|block| self.finalizer(block, is_in_frame));
            }
            // Its object would be asked for our variables.
            Statement::WithStatement(_) => return,
            _ => return walk::walk_statement(self, statement),
        }
        // A bracket of ours at its end could join it to the next line.
        if self.edits.last_offset() == Some(span.end) {
            self.edits.insert(span.end, ';');
        }
    }

    /// Notes that a statement without a value has been reached.
    fn mark(&mut self, span: Span, role: Role, method: &str) {
        let site = self.site(Form::Marker, role, span);
        self.edits.insert(span.start, format_args!("{{{}.{method}({site});", self.context.frame));
        self.edits.insert(span.end, '}');
    }

    fn declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        for declarator in &declaration.declarations {
            self.visit_binding_pattern(&declarator.id);
            let Some(value) = &declarator.init else { continue };
            if let BindingPattern::BindingIdentifier(name) = &declarator.id {
                self.assigned(value.span(), name.span, value, |_, _| {});
                continue;
            }
            let names = declarator.id.get_binding_identifiers();
            if names.is_empty() || !self.may_note(declarator.span) {
                self.in_mode(Mode::Quoted, |this| this.visit_expression(value));
                continue;
            }
            // The value cannot be noted, so one more declarator, which declares nothing, notes what was taken from it.
            let whole = self.site(Form::Marker, Role::Unused, declarator.span);
            let notes = self.within(Context { parent: Some(whole.0), ..self.context }, |this| {
                this.in_mode(Mode::Quoted, |this| this.visit_expression(value));
                this.note_variables(&names, Role::Assigned, ',')
            });
            self.edits.insert(declarator.span.end, format_args!(",{{}}=({notes}{}.e({whole}),0)", self.context.frame));
        }
    }

    fn catch(&mut self, clause: &CatchClause<'a>) {
        let pattern = clause.param.as_ref().map(|it| &it.pattern);
        pattern.into_iter().for_each(|it| self.visit_binding_pattern(it));
        let mut guard = None;
        if self.may_note(clause.span) {
            let name = pattern.and_then(BindingPattern::get_binding_identifier).map(|it| it.span);
            let form = if name.is_some() { Form::Variable } else { Form::Marker };
            let site =
                self.site(form, Role::Caught, name.unwrap_or(Span::new(clause.span.start, clause.span.start + 5)));
            let (frame, start) = (self.context.frame, clause.body.span.start);
            match name {
                Some(name) => {
                    self.sites[site.0 as usize].target = super::range(name);
                    self.edits.insert(start + 1, format_args!("{frame}.e({site},{});", name.source_text(self.text)));
                }
                // The clause gets a parameter, which only we use.
                None if pattern.is_none() => {
                    self.edits.insert(start, format_args!("({frame}c)"));
                    self.edits.insert(start + 1, format_args!("{frame}.e({site},{frame}c);"));
                }
                None => self.edits.insert(start + 1, format_args!("{frame}.e({site});")),
            }
            guard = Some(site.0);
        }
        let names = pattern.map(BindingPattern::get_binding_identifiers).unwrap_or_default();
        self.with_names(names, |this| this.in_branch(guard, clause.span, |this| this.statements(&clause.body.body)));
    }

    /// A `finally` block puts off the end of its call, and may take its place.
    fn finalizer(&mut self, block: &BlockStatement<'a>, is_in_frame: bool) {
        let frame = self.context.frame;
        if is_in_frame {
            self.edits.insert(block.span.start + 1, format_args!("const {frame}f={frame}.f();"));
        }
        self.statements(&block.body);
        if is_in_frame {
            self.edits.insert(block.span.end - 1, format_args!(";{frame}.g({frame}f)"));
        }
    }

    /// `whole` includes its labels.
    fn any_loop(&mut self, whole: Span, statement: &Statement<'a>) {
        if !self.may_note(whole) {
            return self.in_mode(Mode::Untouched, |this| walk::walk_statement(this, statement));
        }
        let (site, frame) = (self.site(Form::Loop, Role::Unused, head_of(statement)), self.context.frame);
        self.edits.insert(whole.start, "try{");
        match statement {
            Statement::WhileStatement(it) => {
                let guard = self.loop_condition(&it.test);
                self.loop_body(site, guard, &[], &it.body, false);
            }
            Statement::DoWhileStatement(it) => {
                self.loop_body(site, None, &[], &it.body, false);
                self.loop_condition(&it.test);
            }
            Statement::ForStatement(it) => {
                let declaration = match &it.init {
                    Some(ForStatementInit::VariableDeclaration(declaration)) => Some(&**declaration),
                    _ => None,
                };
                self.with_names(declaration.map(variables_of).unwrap_or_default(), |this| {
                    declaration.into_iter().for_each(|it| this.declaration(it));
                    if let Some(start) = it.init.as_ref().and_then(ForStatementInit::as_expression) {
                        this.expression(start, Role::Unused);
                    }
                    let guard = it.test.as_ref().and_then(|test| this.loop_condition(test));
                    it.update.iter().for_each(|update| _ = this.expression(update, Role::Unused));
                    this.loop_body(site, guard, &[], &it.body, false);
                });
            }
            Statement::ForInStatement(it) => self.loop_over(whole, site, (&it.left, &it.right), &it.body, false),
            Statement::ForOfStatement(it) => self.loop_over(whole, site, (&it.left, &it.right), &it.body, it.r#await),
            _ => {}
        }
        self.edits.insert(whole.end, format_args!("}}finally{{{frame}.o({site})}}"));
    }

    fn loop_condition(&mut self, condition: &Expression<'a>) -> Option<u32> {
        if condition.is_literal() { None } else { self.expression(condition, Role::Condition) }
    }

    fn loop_over(
        &mut self,
        whole: Span,
        site: Number,
        (left, items): (&ForStatementLeft<'a>, &Expression<'a>),
        body: &Statement<'a>,
        awaits: bool,
    ) {
        let names = if let ForStatementLeft::VariableDeclaration(it) = left { variables_of(it) } else { Vec::new() };
        let mut guard = site.0;
        if let Some(peek) = self.peek(items) {
            self.edits.insert(whole.start, format_args!("{peek};"));
            guard = self.sites.len() as u32 - 1;
        }
        if awaits {
            self.edits.insert(whole.start, format_args!("{}.a({site});", self.context.frame));
        }
        self.with_names(names.clone(), |this| {
            this.in_mode(Mode::Untouched, |this| this.visit_for_statement_left(left));
            this.in_mode(if awaits { Mode::Untouched } else { Mode::Quoted }, |this| this.visit_expression(items));
            this.loop_body(site, Some(guard), &names, body, awaits);
        });
    }

    fn loop_body(
        &mut self,
        site: Number,
        guard: Option<u32>,
        names: &[&BindingIdentifier<'a>],
        body: &Statement<'a>,
        awaits: bool,
    ) {
        let (span, frame) = (body.span(), self.context.frame);
        // Braces would make such a body valid.
        self.has_failed |=
            matches!(without_labels(body), Statement::FunctionDeclaration(_) | Statement::ClassDeclaration(_));
        self.in_branch(guard, span, |this| {
            let notes = this.note_variables(names, Role::Assigned, ';');
            this.edits
                .insert(span.start, format_args!("{{{frame}.i({site});{notes}{}", if awaits { "try{" } else { "" }));
            this.visit_statement(body);
        });
        if awaits {
            self.edits.insert(span.end, format_args!("}}finally{{{frame}.a({site})}}"));
        }
        self.edits.insert(span.end, '}');
    }
}

/// A loop up to its body.
fn head_of(statement: &Statement<'_>) -> Span {
    let body = match statement {
        Statement::WhileStatement(it) => &it.body,
        Statement::DoWhileStatement(it) => &it.body,
        Statement::ForStatement(it) => &it.body,
        Statement::ForInStatement(it) => &it.body,
        Statement::ForOfStatement(it) => &it.body,
        other => other,
    };
    Span::new(statement.span().start, body.span().start)
}
