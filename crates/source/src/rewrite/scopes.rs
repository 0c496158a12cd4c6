//! What statements declare: which names are safe to read again, and whether a body can stand in a block.

use std::collections::{HashMap, HashSet};

use oxc_ast::ast::{
    BindingIdentifier, Class, Declaration, Expression, FormalParameters, Function, FunctionBody, LabeledStatement,
    Statement, VariableDeclaration, WithStatement,
};
use oxc_ast_visit::{Visit, walk};

/// The names that are known to be variables here. Any other may be a getter of the global object.
#[derive(Default)]
pub(super) struct Scopes<'a> {
    declared: Vec<&'a str>,
    counts: HashMap<&'a str, u32>,
}

impl<'a> Scopes<'a> {
    /// Gives what [`Self::leave`] takes.
    pub fn enter(&mut self, names: Vec<&BindingIdentifier<'a>>) -> usize {
        let before = self.declared.len();
        for name in names.into_iter().map(|it| it.name.as_str()) {
            self.declared.push(name);
            *self.counts.entry(name).or_default() += 1;
        }
        before
    }

    pub fn leave(&mut self, before: usize) {
        for name in self.declared.drain(before..) {
            *self.counts.entry(name).or_insert(1) -= 1;
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.counts.get(name).is_some_and(|count| *count > 0)
    }
}

/// The names that these statements declare by themselves.
pub(super) fn declared_by<'s, 'a>(statements: &'s [Statement<'a>]) -> Vec<&'s BindingIdentifier<'a>> {
    let names = |statement: &'s Statement<'a>| match statement {
        Statement::ImportDeclaration(import) => import.specifiers.iter().flatten().map(|it| it.local()).collect(),
        Statement::ExportDeclaration(export) => names_of(&export.declaration),
        other => other.as_declaration().map(names_of).unwrap_or_default(),
    };
    statements.iter().flat_map(names).collect()
}

fn names_of<'s, 'a>(declaration: &'s Declaration<'a>) -> Vec<&'s BindingIdentifier<'a>> {
    match declaration {
        Declaration::VariableDeclaration(variables) => variables_of(variables),
        other => Vec::from_iter(other.id()),
    }
}

pub(super) fn variables_of<'s, 'a>(declaration: &'s VariableDeclaration<'a>) -> Vec<&'s BindingIdentifier<'a>> {
    declaration.declarations.iter().flat_map(|it| it.id.get_binding_identifiers()).collect()
}

pub(super) fn parameters_of<'s, 'a>(parameters: &'s FormalParameters<'a>) -> Vec<&'s BindingIdentifier<'a>> {
    let rest = parameters.rest.iter().map(|it| &it.rest.argument);
    parameters.items.iter().map(|it| &it.pattern).chain(rest).flat_map(|it| it.get_binding_identifiers()).collect()
}

/// Whether a function's body means the same within `try { … }`, where its own functions are declared as by `let`.
pub(super) fn can_stand_in_block(body: &FunctionBody<'_>, parameters: &[&BindingIdentifier<'_>], text: &str) -> bool {
    let mut hoisted = Hoisted::default();
    let (mut in_block, mut has_functions) = (Vec::new(), false);
    for statement in &body.statements {
        match statement.as_declaration() {
            Some(Declaration::VariableDeclaration(variables)) if variables.kind.is_var() => {
                hoisted.visit_statement(statement)
            }
            Some(declaration) => {
                has_functions |= matches!(declaration, Declaration::FunctionDeclaration(_));
                in_block.extend(names_of(declaration));
            }
            None => hoisted.visit_statement(statement),
        }
    }
    let mut taken = hoisted.names;
    taken.extend(parameters.iter().map(|it| it.name.as_str()).chain(["arguments"]));
    // A direct `eval` may declare a variable of a function's name.
    let may_clash_later = has_functions && body.span.source_text(text).contains("eval(");
    let is_asm = body.directives.iter().any(|it| it.directive == "use asm");
    !hoisted.is_unusual && !may_clash_later && !is_asm && in_block.iter().all(|it| taken.insert(it.name.as_str()))
}

/// Gathers what nested statements declare for their whole function.
#[derive(Default)]
struct Hoisted<'a> {
    names: HashSet<&'a str>,
    /// It has a `with`, whose object would be asked for our variables, or a function with a label.
    is_unusual: bool,
}

impl<'a> Visit<'a> for Hoisted<'a> {
    fn visit_variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        if declaration.kind.is_var() {
            self.names.extend(variables_of(declaration).iter().map(|it| it.name.as_str()));
        }
    }

    fn visit_declaration(&mut self, declaration: &Declaration<'a>) {
        match declaration {
            Declaration::VariableDeclaration(variables) => self.visit_variable_declaration(variables),
            Declaration::FunctionDeclaration(function) => self.names.extend(name_of(function)),
            _ => {}
        }
    }

    fn visit_labeled_statement(&mut self, statement: &LabeledStatement<'a>) {
        self.is_unusual |= statement.body.is_declaration();
        walk::walk_labeled_statement(self, statement);
    }

    fn visit_with_statement(&mut self, _: &WithStatement<'a>) {
        self.is_unusual = true;
    }

    fn visit_expression(&mut self, _: &Expression<'a>) {}
    fn visit_class(&mut self, _: &Class<'a>) {}
}

fn name_of<'a>(function: &Function<'a>) -> Option<&'a str> {
    function.id.as_ref().map(|id| id.name.as_str())
}
