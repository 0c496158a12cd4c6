//! One walk over the parser's tree, which gathers a [`Syntax`].

use std::collections::HashMap;
use std::sync::Arc;

use oxc_ast::AstKind;
use oxc_ast::ast::{
    Argument, AssignmentTarget, BindingPattern, CallExpression, Directive, Expression, JSXAttributeValue,
    JSXElementName, MethodDefinition, MethodDefinitionKind, Program, PropertyKey, TSType, TSTypeName,
    VariableDeclarator,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use super::parse::{Language, parse};
use super::{Call, Function, Span, Syntax};

/// The parser reads `a + b + c` in a loop, but its tree is as deep as the chain is long.
const MAX_EXPRESSION_DEPTH: usize = 1000;

#[derive(Default)]
struct Collector {
    syntax: Syntax,
    /// The functions that the walk is in.
    open: Vec<usize>,
    /// By the start of a function that is yet to come: the name that it is given, and where its span is to begin.
    names: HashMap<u32, (String, u32)>,
    /// By the end of a call that is yet to come: the variable that takes its result.
    targets: HashMap<u32, Span>,
    depth: usize,
}

impl Syntax {
    /// `None` if the text is not of that language, or is nested too deeply.
    pub fn parse(text: Arc<str>, language: Language) -> Option<Self> {
        parse(text, language, collect)
    }
}

fn collect(program: &Program<'_>) -> Syntax {
    let mut collector = Collector::default();
    collector.visit_program(program);
    let mut syntax = collector.syntax;
    syntax.calls.sort_by_key(|call| call.span.start);
    syntax.variables.sort_by_key(|span| span.start);
    syntax.bindings.sort_unstable();
    syntax.statements.sort_by_key(|span| span.start);
    syntax
}

fn span_of(node: &impl GetSpan) -> Span {
    node.span().start as usize..node.span().end as usize
}

impl<'a> Visit<'a> for Collector {
    fn enter_node(&mut self, node: AstKind<'a>) {
        self.note_name(node);
        self.note_function(node);
        self.note_statement(node);
        match node {
            AstKind::IdentifierReference(_) => self.syntax.variables.push(span_of(&node)),
            AstKind::BindingIdentifier(_) => {
                self.syntax.variables.push(span_of(&node));
                self.syntax.bindings.push(span_of(&node).start);
            }
            AstKind::StaticMemberExpression(it) if matches!(it.object, Expression::ThisExpression(_)) => {
                self.syntax.own_members.push(span_of(it));
            }
            AstKind::BlockStatement(_) | AstKind::FunctionBody(_) | AstKind::SwitchStatement(_) => {
                self.syntax.blocks.push(span_of(&node));
            }
            AstKind::TryStatement(it) if it.handler.is_some() => self.syntax.guarded.push(span_of(&*it.block)),
            AstKind::VariableDeclarator(it) => self.note_declarator(it),
            AstKind::CallExpression(it) => self.note_call(it),
            _ => {}
        }
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        if matches!(node, AstKind::Function(_) | AstKind::ArrowFunctionExpression(_) | AstKind::Class(_)) {
            self.open.pop();
        }
    }

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        if self.depth < MAX_EXPRESSION_DEPTH {
            self.depth += 1;
            walk::walk_expression(self, expression);
            self.depth -= 1;
        }
    }

    // Types and the names of tags hold no code, and can be such chains too.
    fn visit_ts_type(&mut self, _: &TSType<'a>) {}
    fn visit_ts_type_name(&mut self, _: &TSTypeName<'a>) {}
    fn visit_jsx_element_name(&mut self, _: &JSXElementName<'a>) {}
}

impl Collector {
    fn note_function(&mut self, node: AstKind<'_>) {
        let uses_server = |directives: &[Directive]| directives.iter().any(|it| it.directive == "use server");
        let (id, parameters, uses_server) = match node {
            AstKind::Function(it) => {
                (it.id.as_ref(), it.params.span, it.body.as_ref().is_some_and(|body| uses_server(&body.directives)))
            }
            AstKind::ArrowFunctionExpression(it) => {
                (None, it.params.span, it.body.as_function_body().is_some_and(|body| uses_server(&body.directives)))
            }
            AstKind::Class(it) => (it.id.as_ref(), it.body.span, false),
            _ => return,
        };
        let (given, start) = self.names.remove(&node.span().start).unzip();
        self.syntax.declarations.extend(id.map(span_of));
        self.syntax.functions.push(Function {
            name: id.map(|id| id.name.to_string()).or(given),
            span: start.unwrap_or(node.span().start) as usize..node.span().end as usize,
            parameters: parameters.start as usize,
            uses_server,
            is_async: matches!(node, AstKind::Function(it) if it.r#async)
                || matches!(node, AstKind::ArrowFunctionExpression(it) if it.r#async),
            parent: self.open.last().copied(),
        });
        self.open.push(self.syntax.functions.len() - 1);
    }

    /// For a node that gives a name to a function within it.
    fn note_name(&mut self, node: AstKind<'_>) -> Option<()> {
        let of_key = |key: &PropertyKey| Some((name_of(key)?, key.span().start));
        let of_pattern = |it: &BindingPattern| match it {
            BindingPattern::BindingIdentifier(id) => Some((id.name.to_string(), id.span.start)),
            _ => None,
        };
        let (value, (name, start)) = match node {
            AstKind::MethodDefinition(method) => return self.note_method(method),
            AstKind::VariableDeclarator(it) => (it.init.as_ref()?, of_pattern(&it.id)?),
            AstKind::AssignmentPattern(it) => (&it.right, of_pattern(&it.left)?),
            AstKind::FormalParameter(it) => (&**it.initializer.as_ref()?, of_pattern(&it.pattern)?),
            AstKind::ObjectProperty(it) => (&it.value, (name_of(&it.key)?, it.span.start)),
            AstKind::PropertyDefinition(it) => (it.value.as_ref()?, of_key(&it.key)?),
            AstKind::AssignmentExpression(it) => match &it.left {
                AssignmentTarget::AssignmentTargetIdentifier(id) => (&it.right, (id.name.to_string(), id.span.start)),
                AssignmentTarget::StaticMemberExpression(member) => {
                    (&it.right, (member.property.name.to_string(), member.property.span.start))
                }
                _ => return None,
            },
            AstKind::JSXAttribute(it) => match it.value.as_ref()? {
                JSXAttributeValue::ExpressionContainer(value) => {
                    (value.expression.as_expression()?, (it.name.get_identifier().name.to_string(), it.span.start))
                }
                _ => return None,
            },
            _ => return None,
        };
        let (function, is_wrapped) = function_in(value, &name)?;
        self.names.entry(function).or_insert((name, if is_wrapped { function } else { start }));
        Some(())
    }

    fn note_method(&mut self, method: &MethodDefinition<'_>) -> Option<()> {
        let name = match method.kind {
            MethodDefinitionKind::Constructor => self.syntax.functions[*self.open.last()?].name.clone()?,
            _ => name_of(&method.key)?,
        };
        let start = if method.decorators.is_empty() { method.span.start } else { method.key.span().start };
        self.names.insert(method.value.span.start, (name, start));
        Some(())
    }

    fn note_statement(&mut self, node: AstKind<'_>) {
        let whole = span_of(&node);
        self.syntax.statements.extend(match node {
            AstKind::ExpressionStatement(_)
            | AstKind::ReturnStatement(_)
            | AstKind::ThrowStatement(_)
            | AstKind::VariableDeclaration(_) => Some(whole),
            AstKind::IfStatement(it) => Some(whole.start..span_of(&it.test).end),
            AstKind::SwitchStatement(it) => Some(whole.start..span_of(&it.discriminant).end),
            AstKind::ArrowFunctionExpression(it) => it.get_expression().map(span_of),
            _ => None,
        });
    }

    fn note_declarator(&mut self, declarator: &VariableDeclarator<'_>) {
        self.syntax.declarations.extend(declarator.id.get_binding_identifiers().into_iter().map(span_of));
        let target = match &declarator.id {
            BindingPattern::ArrayPattern(items) => items.elements.first().and_then(Option::as_ref),
            whole => Some(whole),
        };
        if let Some(id) = target.and_then(BindingPattern::get_binding_identifier)
            && let Some(Expression::CallExpression(call)) =
                declarator.init.as_ref().map(Expression::get_inner_expression)
        {
            self.targets.insert(call.span.end, span_of(id));
        }
    }

    fn note_call(&mut self, call: &CallExpression<'_>) {
        let (callee, receiver) = match callee_of(call) {
            Expression::Identifier(name) => (span_of(&**name), None),
            Expression::StaticMemberExpression(member) => {
                let mut object = &member.object;
                while let Expression::StaticMemberExpression(outer) = object {
                    object = &outer.object;
                }
                (span_of(&member.property), object.get_identifier_reference().map(span_of))
            }
            _ => (0..0, None),
        };
        let number = match call.arguments.get(1) {
            Some(Argument::NumericLiteral(number)) => Some(number.value as u32),
            _ => None,
        };
        let target = self.targets.remove(&call.span.end);
        self.syntax.calls.push(Call { span: span_of(call), callee, receiver, number, target });
    }
}

fn name_of(key: &PropertyKey<'_>) -> Option<String> {
    key.private_name().map(|name| format!("#{name}")).or_else(|| key.static_name().map(String::from))
}

/// Bundlers call an import as `(0, module.name)(…)`.
fn callee_of<'a>(call: &'a CallExpression<'a>) -> &'a Expression<'a> {
    match call.callee.get_inner_expression() {
        Expression::SequenceExpression(sequence) => sequence.expressions.last().unwrap_or(&call.callee),
        callee => callee,
    }
}

/// Where the function begins that `name` stands for once it has this value, and whether a call wraps it.
///
/// `const Row = memo(() => …)` names its function, and `const rows = items.map(() => …)` does not.
fn function_in(mut value: &Expression<'_>, name: &str) -> Option<(u32, bool)> {
    let is_component = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    let mut is_wrapped = false;
    loop {
        value = match value.get_inner_expression() {
            function @ (Expression::ArrowFunctionExpression(_)
            | Expression::FunctionExpression(_)
            | Expression::ClassExpression(_)) => return Some((function.span().start, is_wrapped)),
            // Fast refresh makes `memo(_c = () => …)` of it.
            Expression::AssignmentExpression(assignment) if is_wrapped => &assignment.right,
            Expression::CallExpression(call) => {
                let is_wrapper = |name: &str| matches!(name, "memo" | "forwardRef" | "useCallback");
                let wraps = match callee_of(call) {
                    Expression::Identifier(callee) => is_wrapper(&callee.name) || is_component && callee.name != "lazy",
                    Expression::StaticMemberExpression(member) => is_wrapper(&member.property.name),
                    _ => false,
                };
                if !wraps {
                    return None;
                }
                is_wrapped = true;
                call.arguments.first()?.as_expression()?
            }
            _ => return None,
        };
    }
}
