//! Reads one ES module: what it imports, and its top-level declarations.

use std::collections::{BTreeMap, BTreeSet};

use oxc_allocator::Allocator;
use oxc_ast::ast::{Declaration as Syntax, Expression, ImportDeclarationSpecifier, Statement, VariableDeclarationKind};
use oxc_parser::config::TokensParserConfig;
use oxc_parser::{Kind, Parser, Token};
use oxc_span::{GetSpan, SourceType, Span};

use crate::Result;

#[derive(Default)]
pub struct Module {
    /// The path of the module that each imported name comes from. An entry's re-exports count as imports.
    pub imports: BTreeMap<String, String>,
    pub declarations: Vec<Declaration>,
}

/// A top-level function, class or variable.
pub struct Declaration {
    pub names: Vec<String>,
    pub is_exported: bool,
    /// It is a `let`, or an object that starts empty, so two copies of it would come to differ.
    pub holds_state: bool,
    /// Every identifier in it that is no property. A local variable may be among them, which only keeps more code.
    pub mentions: BTreeSet<String>,
    /// Without `export`, comments and indentation.
    pub code: String,
    pub function: Option<Function>,
}

pub struct Function {
    pub name: String,
    pub parameters: Vec<Parameter>,
}

pub struct Parameter {
    pub name: String,
    /// Its type as the JSDoc gives it, or else empty.
    pub kind: String,
    pub is_rest: bool,
}

impl Module {
    /// `path` is relative to the folder of all modules, with `/` between its parts.
    pub fn parse(path: &str, source: &str) -> Result<Self> {
        let allocator = Allocator::default();
        let parsed = Parser::new(&allocator, source, SourceType::mjs()).with_config(TokensParserConfig).parse();
        if let Some(error) = parsed.diagnostics.iter().next() {
            return Err(format!("{path}: {error}"));
        }
        let unsupported = |span: Span| {
            let code = span.source_text(source).lines().next().unwrap_or_default();
            format!("{path}: only declarations, and imports by their own name, can be linked: {code}")
        };
        let mut module = Self::default();
        let mut previous_end = 0;
        for statement in &parsed.program.body {
            let comments = Span::new(previous_end, statement.span().start).source_text(source);
            previous_end = statement.span().end;
            match statement {
                Statement::ImportDeclaration(import) => {
                    for specifier in import.specifiers.as_ref().ok_or_else(|| unsupported(import.span))? {
                        let ImportDeclarationSpecifier::ImportSpecifier(named) = specifier else {
                            return Err(unsupported(import.span));
                        };
                        if named.imported.name().as_str() != named.local.name.as_str() {
                            return Err(unsupported(import.span));
                        }
                        module.imports.insert(named.local.name.to_string(), resolve(path, &import.source.value));
                    }
                }
                Statement::ExportFromDeclaration(export) => {
                    for named in &export.specifiers {
                        if named.local.name() != named.exported.name() {
                            return Err(unsupported(export.span));
                        }
                        module.imports.insert(named.local.name().to_string(), resolve(path, &export.source.value));
                    }
                }
                Statement::ExportDeclaration(export) => {
                    let function = Function::read(&export.declaration, comments);
                    let declaration = Declaration::read(&export.declaration, true, source, &parsed.tokens);
                    module.declarations.push(Declaration { function, ..declaration });
                }
                other => {
                    let declaration = other.as_declaration().ok_or_else(|| unsupported(other.span()))?;
                    module.declarations.push(Declaration::read(declaration, false, source, &parsed.tokens));
                }
            }
        }
        Ok(module)
    }
}

impl Declaration {
    fn read(syntax: &Syntax, is_exported: bool, source: &str, tokens: &[Token]) -> Self {
        let span = syntax.span();
        let first = tokens.partition_point(|token| token.start() < span.start);
        let tokens = &tokens[first..tokens.partition_point(|token| token.start() < span.end)];
        let is_property = |pair: &[Token]| matches!(pair[0].kind(), Kind::Dot | Kind::QuestionDot);
        let mentions = tokens
            .windows(2)
            .filter(|pair| pair[1].kind().is_identifier_name() && !is_property(pair))
            .map(|pair| pair[1].span().source_text(source).to_owned())
            .collect();
        Self {
            names: names_of(syntax),
            is_exported,
            holds_state: holds_state(syntax),
            mentions,
            code: compact(source, tokens),
            function: None,
        }
    }
}

impl Function {
    /// `comments` are those that lead it.
    fn read(syntax: &Syntax, comments: &str) -> Option<Self> {
        let Syntax::FunctionDeclaration(function) = syntax else { return None };
        let plain = function.params.items.iter().map(|item| (&item.pattern, false));
        let rest = function.params.rest.iter().map(|rest| (&rest.rest.argument, true));
        let mut parameters = Vec::new();
        for (pattern, is_rest) in plain.chain(rest) {
            let name = pattern.get_identifier_name().map(|name| name.to_string()).unwrap_or_default();
            let kind = documented_type(comments, &name).unwrap_or_default().to_owned();
            parameters.push(Parameter { name, kind, is_rest });
        }
        Some(Self { name: function.id.as_ref()?.name.to_string(), parameters })
    }
}

/// What stands between the braces of `@param {…} name` or `@param {…} [name]`.
fn documented_type<'a>(comments: &'a str, name: &str) -> Option<&'a str> {
    comments.rsplit("@param {").find_map(|tag| {
        let mut depth = 1;
        let end = tag.find(|letter| {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            depth == 0
        })?;
        let documented = tag[end + 1..].split_whitespace().next()?.trim_matches(['[', ']']);
        (documented == name).then_some(&tag[..end])
    })
}

fn names_of(syntax: &Syntax) -> Vec<String> {
    let bindings = match syntax {
        Syntax::VariableDeclaration(variables) => {
            variables.declarations.iter().flat_map(|variable| variable.id.get_binding_identifiers()).collect()
        }
        other => Vec::from_iter(other.id()),
    };
    bindings.iter().map(|binding| binding.name.to_string()).collect()
}

fn holds_state(syntax: &Syntax) -> bool {
    let Syntax::VariableDeclaration(variables) = syntax else { return false };
    let starts_empty = |value: &Expression| matches!(value, Expression::NewExpression(new) if new.arguments.is_empty());
    variables.kind != VariableDeclarationKind::Const
        || variables.declarations.iter().filter_map(|variable| variable.init.as_ref()).any(starts_empty)
}

/// The tokens, with only the space that may matter. A line break can end a statement, so it stays unless the line ends
/// in a way that leaves no doubt.
fn compact(source: &str, tokens: &[Token]) -> String {
    const DELIMITERS: [char; 13] = ['(', ')', '[', ']', '{', '}', ',', ';', ':', '=', '?', '&', '|'];
    let mut code = String::new();
    let mut end = tokens.first().map_or(0, Token::start);
    for token in tokens {
        let text = token.span().source_text(source);
        let gap = Span::new(end, token.start()).source_text(source);
        if gap.contains('\n') && !code.ends_with(['(', '[', '{', ',', ';']) {
            code.push('\n');
        } else if !gap.is_empty() && !code.ends_with(DELIMITERS) && !text.starts_with(DELIMITERS) {
            code.push(' ');
        }
        code.push_str(text);
        end = token.end();
    }
    code
}

/// The path of the module that `specifier` names in the module at `from`.
fn resolve(from: &str, specifier: &str) -> String {
    let mut parts: Vec<_> = from.split('/').collect();
    parts.pop();
    for part in specifier.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/")
}
