//! The expressions of an original file, to find the one that some generated code came from.

use std::ops::Range;
use std::sync::Arc;

use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, JSXElementName, Program, TSType, TSTypeName};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use crate::Language;
use crate::form::Form;
use crate::syntax::parse;

const MAX_DEPTH: usize = 1000;
/// How many expressions may begin between the start of one and its first part that is mapped.
const MAX_BEFORE: usize = 30;

/// By their starts. A variable counts as a member, since bundlers make the one of the other.
#[derive(Default)]
pub(crate) struct Expressions {
    all: Vec<(Range<usize>, Form)>,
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

    /// The smallest of this form that reaches from the first offset to the last, and `fits`.
    pub fn covering(
        &self,
        first: usize,
        last: usize,
        form: Form,
        fits: impl Fn(&Range<usize>) -> bool,
    ) -> Option<Range<usize>> {
        let before = &self.all[..self.all.partition_point(|(span, _)| span.start <= first)];
        let fitting = before.iter().rev().take(MAX_BEFORE).filter(|(span, it)| *it == form && span.end >= last);
        fitting.map(|(span, _)| span.clone()).filter(|span| span.end > first && fits(span)).min_by_key(Range::len)
    }
}

impl<'a> Visit<'a> for Expressions {
    fn enter_node(&mut self, node: AstKind<'a>) {
        use AstKind as K;
        let form = match node {
            K::IdentifierReference(_) | K::BindingIdentifier(_) | K::ThisExpression(_) => Form::Member,
            K::StaticMemberExpression(_) | K::ComputedMemberExpression(_) | K::PrivateFieldExpression(_) => {
                Form::Member
            }
            K::CallExpression(_) | K::NewExpression(_) | K::TaggedTemplateExpression(_) => Form::Call,
            K::JSXElement(_) | K::JSXFragment(_) => Form::Call,
            K::AwaitExpression(_) | K::YieldExpression(_) => Form::Await,
            K::BinaryExpression(_) | K::UnaryExpression(_) | K::TemplateLiteral(_) => Form::Operation,
            K::UpdateExpression(_) | K::AssignmentExpression(_) => Form::Update,
            K::LogicalExpression(_) | K::ConditionalExpression(_) => Form::Choice,
            K::ObjectExpression(_) | K::ArrayExpression(_) => Form::Literal,
            _ => return,
        };
        self.all.push((node.span().start as usize..node.span().end as usize, form));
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
