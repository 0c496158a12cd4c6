//! Rewrites expressions. One is noted by passing it through a method that gives it back, so it is evaluated once and
//! in its turn.

use oxc_ast::ast::{
    Argument, ArrayExpressionElement, AssignmentExpression, ChainElement, Expression, LogicalExpression,
    MemberExpression, ObjectPropertyKind, SimpleAssignmentTarget, UnaryOperator,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use super::{Context, MAX_DEPTH, Mode, Walker, range};
use crate::rewrite::edits::Number;
use crate::rewrite::sites::{Form, Role};

/// The state of an element that no mutation observer hears of.
const UNOBSERVED_STATE: [&str; 6] = ["value", "checked", "selected", "selectedIndex", "indeterminate", "valueAsNumber"];
const MAX_PEEKED_KEYS: usize = 4;
const MAX_PEEKED_OPERANDS: usize = 4;

impl<'a> Walker<'a> {
    /// Gives the site that has the expression's value, if there is one.
    pub(super) fn expression(&mut self, expression: &Expression<'a>, role: Role) -> Option<u32> {
        if self.depth >= MAX_DEPTH || self.context.function.is_none() && !self.ownership.touches(expression.span()) {
            return None;
        }
        // A module without imports is parsed as a script, in which `await /a/g` is a division.
        self.has_failed |= expression.is_specific_id("await");
        self.depth += 1;
        let site = match expression.without_parentheses() {
            Expression::SequenceExpression(it) => it.expressions.split_last().and_then(|(last, others)| {
                others.iter().for_each(|it| _ = self.expression(it, Role::Unused));
                self.expression(last, role)
            }),
            Expression::AssignmentExpression(it) if !matches!(role, Role::Condition | Role::Switch) => {
                self.assignment(it)
            }
            inner if self.may_note(inner.span()) && is_worth_noting(inner, role) => {
                Some(self.note(inner.span(), inner, role, |_, _| {}))
            }
            inner => {
                self.operands(inner, role);
                None
            }
        };
        self.depth -= 1;
        site
    }

    /// For what is returned or thrown, which is noted whatever it is.
    pub(super) fn result(&mut self, expression: &Expression<'a>, role: Role) {
        match expression.without_parentheses() {
            Expression::SequenceExpression(it) if let Some((last, others)) = it.expressions.split_last() => {
                others.iter().for_each(|it| _ = self.expression(it, Role::Unused));
                self.result(last, role);
            }
            inner => _ = self.note(inner.span(), inner, role, |_, _| {}),
        }
    }

    /// For a value that is given to `target`. `around` is what to wrap, and `before` rewrites what precedes the value.
    pub(super) fn assigned(
        &mut self,
        around: Span,
        target: Span,
        value: &Expression<'a>,
        before: impl FnOnce(&mut Self, Option<u32>),
    ) -> Option<u32> {
        let inner = value.without_parentheses();
        if !self.may_note(around) || takes_name(inner, 0) || matches!(inner, Expression::SequenceExpression(_)) {
            before(self, None);
            self.named = Some((inner.span().start, target));
            self.visit_expression(value);
            return None;
        }
        let site = self.note(around, inner, Role::Assigned, before);
        self.sites[site as usize].target = range(target);
        Some(site)
    }

    fn note(
        &mut self,
        around: Span,
        value: &Expression<'a>,
        role: Role,
        before: impl FnOnce(&mut Self, Option<u32>),
    ) -> u32 {
        let form = form_of(value);
        let site = self.site(form, role, value.span());
        self.sites[site.0 as usize].name = name_of(value).map_or(0..0, range);
        let may_write = matches!(form, Form::Call | Form::Update) || around != value.span();
        let method = match role {
            Role::Returned | Role::Thrown => 'r',
            _ if may_write => 'e',
            _ => 'v',
        };
        let frame = self.context.frame;
        self.edits.insert(around.start, format_args!("{frame}.{method}({site},"));
        self.within(Context { parent: Some(site.0), ..self.context }, |this| {
            before(this, Some(site.0));
            let prelude = match value {
                Expression::YieldExpression(it) if it.delegate => Some(format!("{frame}.a({site})")),
                _ => receiver_of(value).and_then(|receiver| this.peek_at_receiver(receiver)),
            };
            prelude.iter().for_each(|code| this.edits.insert(value.span().start, format_args!("({code},")));
            this.operands(value, role);
            prelude.iter().for_each(|_| this.edits.insert(value.span().end, ')'));
        });
        self.edits.insert(around.end, ')');
        site.0
    }

    /// Nothing within a callee is wrapped. So for `(cents / 100).toFixed(2)`, the operands are peeked at.
    fn peek_at_receiver(&mut self, receiver: &Expression<'a>) -> Option<String> {
        if !matches!(receiver.without_parentheses(), Expression::BinaryExpression(_)) {
            return self.peek(receiver);
        }
        let (mut left, mut peeks) = (vec![receiver], Vec::new());
        while let Some(next) = left.pop().filter(|_| peeks.len() < MAX_PEEKED_OPERANDS) {
            match next.without_parentheses() {
                Expression::BinaryExpression(it) => left.extend([&it.right, &it.left]),
                operand if operand.is_literal() => {}
                // What cannot be peeked at may change the operands after it.
                operand => match self.peek(operand) {
                    Some(code) => peeks.push(code),
                    None => break,
                },
            }
        }
        Some(peeks.join(",")).filter(|it| !it.is_empty())
    }

    /// The code that notes a path such as `row.tags[i]` apart from its use, by reading only data properties.
    pub(super) fn peek(&mut self, path: &Expression<'a>) -> Option<String> {
        let is_variable = |it: &Expression| it.get_identifier_reference().is_some_and(|it| self.scopes.has(&it.name));
        let (mut keys, mut root) = (Vec::new(), path);
        while let Some(member) = root.as_member_expression() {
            keys.push(match member {
                MemberExpression::StaticMemberExpression(it) => format!(",`{}`", it.property.name),
                MemberExpression::ComputedMemberExpression(it)
                    if is_variable(&it.expression) || it.expression.is_number_literal() =>
                {
                    format!(",{}", it.expression.without_parentheses().span().source_text(self.text))
                }
                _ => return None,
            });
            root = member.object();
        }
        let is_safe = is_variable(root) || matches!(root, Expression::ThisExpression(_)) && !keys.is_empty();
        if !is_safe || keys.len() > MAX_PEEKED_KEYS {
            return None;
        }
        let site = self.site(form_of(path), Role::Receiver, path.span());
        self.sites[site.0 as usize].name = name_of(path).map_or(0..0, range);
        keys.reverse();
        let root = root.without_parentheses().span().source_text(self.text);
        Some(format!("{}.p({site},{root}{})", self.context.frame, keys.concat()))
    }

    /// Rewrites what lies within an expression.
    fn operands(&mut self, expression: &Expression<'a>, role: Role) {
        // The ways of a choice that is a statement are statements too.
        let role_of_ways = if role == Role::Unused { Role::Unused } else { Role::Operand };
        match expression {
            _ if let Some(member) = expression.as_member_expression() => self.member(member, false),
            Expression::CallExpression(it) => self.call(&it.callee, &it.arguments),
            Expression::NewExpression(it) => self.call(&it.callee, &it.arguments),
            Expression::ChainExpression(chain) => match &chain.expression {
                ChainElement::CallExpression(it) => self.call(&it.callee, &it.arguments),
                other => other.as_member_expression().into_iter().for_each(|it| self.member(it, true)),
            },
            Expression::TaggedTemplateExpression(it) => {
                self.call(&it.tag, &[]);
                self.visit_template_literal(&it.quasi);
            }
            Expression::AssignmentExpression(it) => _ = self.assignment(it),
            Expression::UpdateExpression(it) => self.target(&it.argument, None),
            Expression::LogicalExpression(it) => _ = self.logical(it, role_of_ways),
            Expression::ConditionalExpression(it) => {
                let guard = self.expression(&it.test, Role::Condition);
                for way in [&it.consequent, &it.alternate] {
                    self.in_branch(guard, way.span(), |this| this.expression(way, role_of_ways));
                }
            }
            Expression::BinaryExpression(it) => {
                // Of `a + b + c`, only the whole and the three are noted.
                let (mut first, mut others) = (&it.left, vec![&it.right]);
                while let Expression::BinaryExpression(inner) = first
                    && inner.operator == it.operator
                {
                    others.push(&inner.right);
                    first = &inner.left;
                }
                [first].into_iter().chain(others.into_iter().rev()).for_each(|it| self.visit_expression(it));
            }
            // Both work on a reference, which a call would turn into a value.
            Expression::UnaryExpression(it) if it.operator == UnaryOperator::Delete => {
                self.in_mode(Mode::Quoted, |this| this.visit_expression(&it.argument))
            }
            Expression::UnaryExpression(it)
                if it.operator == UnaryOperator::Typeof
                    && it.argument.get_identifier_reference().is_some_and(|it| !self.scopes.has(&it.name)) => {}
            Expression::AwaitExpression(it) => self.suspension(it.span, Some(&it.argument)),
            Expression::YieldExpression(it) if it.delegate => {
                self.in_mode(Mode::Untouched, |this| walk::walk_yield_expression(this, it))
            }
            Expression::YieldExpression(it) => self.suspension(it.span, it.argument.as_ref()),
            Expression::ArrayExpression(array) => array.elements.iter().for_each(|element| match element {
                ArrayExpressionElement::SpreadElement(it) => self.spread(&it.argument),
                other => self.visit_array_expression_element(other),
            }),
            Expression::ObjectExpression(object) => object.properties.iter().for_each(|it| self.property(it)),
            other => walk::walk_expression(self, other),
        }
    }

    /// A path is noted only as a whole. Nothing within an optional chain may be wrapped, as that would end the chain.
    fn member(&mut self, member: &MemberExpression<'a>, is_in_chain: bool) {
        let path: Vec<_> = std::iter::successors(Some(member), |it| it.object().as_member_expression()).collect();
        match path.last().map(|first| first.object()) {
            Some(Expression::Identifier(_)) | None => {}
            Some(Expression::CallExpression(it)) if is_in_chain => self.call(&it.callee, &it.arguments),
            Some(root) => self.visit_expression(root),
        }
        for step in path.into_iter().rev() {
            if let MemberExpression::ComputedMemberExpression(it) = step {
                self.visit_expression(&it.expression);
            }
        }
    }

    fn call(&mut self, callee: &Expression<'a>, arguments: &[Argument<'a>]) {
        self.in_mode(Mode::Quoted, |this| this.visit_expression(callee));
        self.in_mode(Mode::Noted, |this| {
            for argument in arguments {
                this.passed = callee_name(callee).map(|name| (argument.span().start, name));
                match argument {
                    Argument::SpreadElement(it) => this.spread(&it.argument),
                    other => this.visit_argument(other),
                }
            }
        });
    }

    fn spread(&mut self, items: &Expression<'a>) {
        self.in_mode(Mode::Quoted, |this| this.visit_expression(items));
    }

    fn property(&mut self, property: &ObjectPropertyKind<'a>) {
        match property {
            // `{__proto__}` makes a property, and `{__proto__: …}` does not.
            ObjectPropertyKind::ObjectProperty(it) if it.shorthand => {
                if self.may_note(it.span) && !it.key.is_specific_static_name("__proto__") {
                    let (site, frame) = (self.site(Form::Variable, Role::Operand, it.span), self.context.frame);
                    self.edits
                        .insert(it.span.end, format_args!(":{frame}.v({site},{})", it.span.source_text(self.text)));
                }
            }
            ObjectPropertyKind::ObjectProperty(it) => {
                self.visit_property_key(&it.key);
                self.named = Some((it.value.span().start, it.key.span()));
                self.visit_expression(&it.value);
            }
            ObjectPropertyKind::SpreadProperty(it) => self.visit_expression(&it.argument),
        }
    }

    /// Gives the site of its last operand.
    fn logical(&mut self, logical: &LogicalExpression<'a>, role_of_last: Role) -> Option<u32> {
        let (mut first, mut others) = (&logical.left, vec![(&logical.right, role_of_last)]);
        while let Expression::LogicalExpression(inner) = first
            && inner.operator == logical.operator
        {
            others.push((&inner.right, Role::Condition));
            first = &inner.left;
        }
        let mut guard = self.expression(first, Role::Condition);
        for (operand, role) in others.into_iter().rev() {
            guard = self.in_branch(guard, operand.span(), |this| this.expression(operand, role));
        }
        guard
    }

    /// Tells the frame that its function leaves the stack. Its next note tells that it is back.
    fn suspension(&mut self, whole: Span, argument: Option<&Expression<'a>>) {
        let is_told = self.context.mode != Mode::Untouched && self.context.function.is_some();
        let inner = argument.map_or(Span::empty(whole.end), GetSpan::span);
        if is_told {
            self.edits.insert(inner.start, format_args!("{}.a({},", self.context.frame, self.waiting_site()));
        }
        self.in_mode(Mode::Noted, |this| match argument.map(Expression::without_parentheses) {
            // The promise tells nothing that its result does not.
            Some(call @ Expression::CallExpression(_)) => this.operands(call, Role::Operand),
            _ => argument.into_iter().for_each(|it| this.visit_expression(it)),
        });
        if is_told {
            self.edits.insert(inner.end, ')');
        }
    }

    /// Where a call is said to wait: at the expression that is being noted, or else somewhere in its function.
    fn waiting_site(&self) -> Number {
        Number(self.context.parent.or(self.context.function).unwrap_or_default())
    }

    fn assignment(&mut self, assignment: &AssignmentExpression<'a>) -> Option<u32> {
        let AssignmentExpression { span, left, right, operator, .. } = assignment;
        let Some(target) = left.as_simple_assignment_target() else {
            self.in_mode(Mode::Quoted, |this| walk::walk_assignment_expression(this, assignment));
            return None;
        };
        if operator.is_assign() {
            return self.assigned(*span, left.span(), right, |this, site| this.target(target, site));
        }
        if !self.may_note(*span) || takes_name(right, 0) {
            self.target(target, None);
            self.visit_expression(right);
            return None;
        }
        let site = self.site(Form::Update, Role::Assigned, *span);
        self.sites[site.0 as usize].target = range(left.span());
        self.edits.insert(span.start, format_args!("{}.e({site},", self.context.frame));
        self.within(Context { parent: Some(site.0), ..self.context }, |this| {
            this.target(target, Some(site.0));
            this.visit_expression(right);
        });
        self.edits.insert(span.end, ')');
        Some(site.0)
    }

    /// `assignment` is the site of the assignment to it, if that has one.
    fn target(&mut self, target: &SimpleAssignmentTarget<'a>, assignment: Option<u32>) {
        match target.as_member_expression() {
            Some(MemberExpression::StaticMemberExpression(it))
                if UNOBSERVED_STATE.contains(&it.property.name.as_str())
                    && !it.object.is_super()
                    && let Some(site) = assignment =>
            {
                self.edits.insert(it.object.span().start, format_args!("{}.n({},", self.context.frame, Number(site)));
                self.in_mode(Mode::Quoted, |this| this.visit_expression(&it.object));
                self.edits.insert(it.object.span().end, format_args!(",`{}`)", it.property.name));
            }
            Some(member) => self.member(member, false),
            None => {}
        }
    }
}

fn is_worth_noting(expression: &Expression<'_>, role: Role) -> bool {
    let is_decisive = matches!(role, Role::Condition | Role::Switch);
    match (form_of(expression), expression) {
        _ if takes_name(expression, 0) => false,
        (Form::Literal | Form::Choice, _) => is_decisive,
        (_, Expression::UnaryExpression(it)) if it.operator == UnaryOperator::LogicalNot => is_decisive,
        _ => true,
    }
}

/// Whether it may be a function that is named after what it is assigned to. A call around it would prevent that.
fn takes_name(expression: &Expression<'_>, depth: u32) -> bool {
    let inner = |it: &Expression| depth < 20 && takes_name(it, depth + 1);
    match expression.without_parentheses() {
        Expression::ConditionalExpression(it) => inner(&it.consequent) || inner(&it.alternate),
        Expression::LogicalExpression(it) => inner(&it.right),
        Expression::AssignmentExpression(it) => inner(&it.right),
        other => other.is_function() || matches!(other, Expression::ClassExpression(_)),
    }
}

fn form_of(expression: &Expression<'_>) -> Form {
    use Expression as E;
    match expression {
        E::Identifier(it) if it.name == "undefined" => Form::Literal,
        E::Identifier(_) => Form::Variable,
        _ if expression.is_member_expression() => Form::Member,
        E::ChainExpression(it) if it.expression.is_member_expression() => Form::Member,
        E::CallExpression(_) | E::NewExpression(_) | E::ChainExpression(_) | E::TaggedTemplateExpression(_) => {
            Form::Call
        }
        E::AwaitExpression(_) | E::YieldExpression(_) => Form::Await,
        E::UnaryExpression(it) if it.argument.is_literal() => Form::Literal,
        E::TemplateLiteral(it) if it.expressions.is_empty() => Form::Literal,
        E::BinaryExpression(_) | E::UnaryExpression(_) | E::TemplateLiteral(_) | E::PrivateInExpression(_) => {
            Form::Operation
        }
        E::UpdateExpression(_) | E::AssignmentExpression(_) => Form::Update,
        E::LogicalExpression(_) | E::ConditionalExpression(_) => Form::Choice,
        _ => Form::Literal,
    }
}

fn callee_of<'s, 'a>(expression: &'s Expression<'a>) -> Option<&'s Expression<'a>> {
    match expression {
        Expression::CallExpression(it) => Some(&it.callee),
        Expression::ChainExpression(it) if let ChainElement::CallExpression(call) = &it.expression => {
            Some(&call.callee)
        }
        _ => None,
    }
}

/// The object on which the first method of `rows.filter(…).join()` is called.
fn receiver_of<'s, 'a>(call: &'s Expression<'a>) -> Option<&'s Expression<'a>> {
    let receiver = |it: &&'s Expression<'a>| Some(callee_of(it)?.as_member_expression()?.object());
    std::iter::successors(receiver(&call), receiver).last()
}

/// The name of the function that is called, or of the property that is read.
fn name_of(expression: &Expression<'_>) -> Option<Span> {
    match expression {
        Expression::AwaitExpression(it) => callee_name(callee_of(&it.argument)?),
        Expression::NewExpression(it) => callee_name(&it.callee),
        Expression::StaticMemberExpression(it) => Some(it.property.span),
        Expression::ChainExpression(it) if let ChainElement::StaticMemberExpression(member) = &it.expression => {
            Some(member.property.span)
        }
        other => callee_name(callee_of(other)?),
    }
}

fn callee_name(callee: &Expression<'_>) -> Option<Span> {
    // Bundlers call an import as `(0, module.name)(…)` or `(0, module["name"])(…)`.
    let callee = match callee.without_parentheses() {
        Expression::SequenceExpression(it) => it.expressions.last()?,
        other => other,
    };
    match callee {
        Expression::Identifier(it) => Some(it.span),
        Expression::StaticMemberExpression(it) => Some(it.property.span),
        Expression::PrivateFieldExpression(it) => Some(it.field.span),
        Expression::ComputedMemberExpression(it) if it.expression.is_string_literal() => {
            Some(it.expression.span().shrink(1))
        }
        _ => None,
    }
}
