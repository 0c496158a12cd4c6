//! The expressions of an original file, to find the one that some generated code came from.

use std::ops::Range;
use std::sync::Arc;

use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, JSXElementName, Program, TSType, TSTypeName};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use crate::Language;
use crate::syntax::parse;

const MAX_DEPTH: usize = 1000;
/// How many expressions may begin between the start of one and its first part that is mapped.
const MAX_BEFORE: usize = 30;

/// What a compiler does not turn into each other.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    /// A variable or a property. Bundlers make the one of the other.
    Path,
    Call,
    Await,
    Operation,
    Update,
    Choice,
    Literal,
}

/// By their starts.
#[derive(Default)]
pub(crate) struct Expressions {
    all: Vec<(Range<usize>, Shape)>,
    depth: usize,
}

impl Expressions {
    pub fn parse(text: Arc<str>, language: Language) -> Option<Self> {
        parse(text, language, |program: &Program<'_>| {
            let mut found = Self::default();
            found.visit_program(program);
            found.all.sort_by_key(|(span, _)| span.start);
            found
        })
    }

    /// The smallest of this shape that reaches from the first offset to the last, and `fits`.
    pub fn covering(
        &self,
        first: usize,
        last: usize,
        shape: Shape,
        fits: impl Fn(&Range<usize>) -> bool,
    ) -> Option<Range<usize>> {
        let before = &self.all[..self.all.partition_point(|(span, _)| span.start <= first)];
        let fitting = before.iter().rev().take(MAX_BEFORE).filter(|(span, it)| *it == shape && span.end >= last);
        fitting.map(|(span, _)| span.clone()).filter(|span| span.end > first && fits(span)).min_by_key(Range::len)
    }
}

impl<'a> Visit<'a> for Expressions {
    fn enter_node(&mut self, node: AstKind<'a>) {
        use AstKind as K;
        let shape = match node {
            K::IdentifierReference(_) | K::BindingIdentifier(_) | K::ThisExpression(_) => Shape::Path,
            K::StaticMemberExpression(_) | K::ComputedMemberExpression(_) | K::PrivateFieldExpression(_) => Shape::Path,
            K::CallExpression(_) | K::NewExpression(_) | K::TaggedTemplateExpression(_) => Shape::Call,
            K::JSXElement(_) | K::JSXFragment(_) => Shape::Call,
            K::AwaitExpression(_) | K::YieldExpression(_) => Shape::Await,
            K::BinaryExpression(_) | K::UnaryExpression(_) | K::TemplateLiteral(_) => Shape::Operation,
            K::UpdateExpression(_) | K::AssignmentExpression(_) => Shape::Update,
            K::LogicalExpression(_) | K::ConditionalExpression(_) => Shape::Choice,
            K::ObjectExpression(_) | K::ArrayExpression(_) => Shape::Literal,
            _ => return,
        };
        self.all.push((node.span().start as usize..node.span().end as usize, shape));
    }

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        if self.depth < MAX_DEPTH {
            self.depth += 1;
            walk::walk_expression(self, expression);
            self.depth -= 1;
        }
    }

    fn visit_ts_type(&mut self, _: &TSType<'a>) {}
    fn visit_ts_type_name(&mut self, _: &TSTypeName<'a>) {}
    fn visit_jsx_element_name(&mut self, _: &JSXElementName<'a>) {}
}
