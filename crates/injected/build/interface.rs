//! Writes a Rust function for each function that an entry module exports. Its parameters follow the JSDoc.

use crate::Result;
use crate::module::{Function, Parameter};

/// How a function comes to be known where it is called.
pub enum Linkage<'a> {
    /// Its script has been evaluated there.
    Resident,
    /// Its script joins the world when it is first needed.
    Extension,
    /// Each call carries this code.
    Standalone(&'a str),
}

pub fn rust_function(path: &str, function: &Function, linkage: &Linkage) -> Result<String> {
    let name = &function.name;
    let has_this = function.parameters.first().is_some_and(|first| is_handle(&first.kind) && !first.is_rest);
    let parameters = &function.parameters[usize::from(has_this)..];
    let mut signature = Vec::new();
    let mut steps = String::new();
    for parameter in parameters {
        if parameter.kind.is_empty() {
            return Err(format!("{path}: the parameter {} of {name} has no type", parameter.name));
        }
        let (rust_name, (rust_type, step)) = (snake_case(&parameter.name), rust_parameter(parameter));
        signature.push(format!("{rust_name}: {rust_type}"));
        steps += &format!(".{step}({rust_name})");
    }
    let (code, extension) = match linkage {
        Linkage::Resident => ("", "None"),
        Linkage::Extension => ("", "Some(&EXTENSION)"),
        Linkage::Standalone(code) => (*code, "None"),
    };
    let declaration = declaration(name, code, has_this, parameters);
    let (rust_name, signature) = (snake_case(name), signature.join(", "));
    let this = if has_this { "crate::OnObject" } else { "crate::Free" };
    Ok(format!(
        "/// `{name}` of `js/{path}`.\npub fn {rust_name}({signature}) -> crate::Call<{this}> {{\n    \
         crate::Call::new({name:?}, {declaration:?}, {extension}){steps}\n}}\n"
    ))
}

/// The function for the protocol to call. It spreads only a rest parameter, since a page can redefine iteration.
fn declaration(name: &str, code: &str, has_this: bool, parameters: &[Parameter]) -> String {
    let numbered =
        |(at, parameter): (usize, &Parameter)| format!("{}_{at}", if parameter.is_rest { "..." } else { "" });
    let mut names: Vec<_> = parameters.iter().enumerate().map(numbered).collect();
    let own = names.join(",");
    if has_this {
        names.insert(0, "this".into());
    }
    format!("function({own}){{{code}return {name}({})}}", names.join(","))
}

/// Its Rust type, and the method of `Call` that adds it.
fn rust_parameter(parameter: &Parameter) -> (String, &'static str) {
    if parameter.is_rest {
        ("Vec<crate::CallArgument>".into(), "with_rest")
    } else if is_handle(&parameter.kind) {
        ("crate::Handle<'_>".into(), "with_handle")
    } else {
        (rust_type(&parameter.kind), "with_value")
    }
}

/// Whether a value of the type stays in the page: a node, or what `Handle<…>` marks.
fn is_handle(kind: &str) -> bool {
    kind.starts_with("Handle<") || kind.split(" | ").all(|each| each == "Node" || each.ends_with("Element"))
}

fn rust_type(kind: &str) -> String {
    if let Some(present) = kind.strip_suffix(" | null").filter(|present| !present.contains('|')) {
        return format!("Option<{}>", rust_type(present));
    }
    match kind {
        "boolean" => "bool",
        "string" => "&str",
        "number" => "impl crate::Number",
        "number[]" => "&[impl crate::Number]",
        list if list.ends_with("[]") => "&[impl serde::Serialize]",
        _ => "impl serde::Serialize",
    }
    .into()
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}
