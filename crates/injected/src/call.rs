//! A call of one of our functions, and the forms in which the protocol takes it.

use std::marker::PhantomData;

use serde::Serialize;
use tabscope_cdp::runtime::{CallArgument, CallFunctionOn};

/// A function with its arguments. `This` is [`Free`] or [`OnObject`].
#[derive(Clone)]
#[must_use]
pub struct Call<This = Free> {
    pub name: &'static str,
    /// What must have joined the world before the call.
    pub extension: Option<&'static Extension>,
    declaration: &'static str,
    arguments: Vec<CallArgument>,
    this: PhantomData<This>,
}

/// The call has all of its arguments.
#[derive(Clone)]
pub struct Free;

/// The function's first parameter is a node or another object of the page. It gets the one that the call is made on.
#[derive(Clone)]
pub struct OnObject;

/// The id of an object of the page.
pub struct Handle<'a>(pub &'a str);

/// A script that few calls need. It joins the world of a document at the first of them.
pub struct Extension {
    pub name: &'static str,
    pub script: &'static str,
}

/// What becomes a number in a script.
pub trait Number: Serialize {}

impl Number for u8 {}
impl Number for u32 {}
impl Number for u64 {}
impl Number for usize {}
impl Number for i64 {}
impl Number for f64 {}

impl<This> Call<This> {
    pub(crate) fn new(name: &'static str, declaration: &'static str, extension: Option<&'static Extension>) -> Self {
        Self { name, extension, declaration, arguments: Vec::new(), this: PhantomData }
    }

    pub(crate) fn with_value(mut self, value: impl Serialize) -> Self {
        // Only a map whose keys are no strings has no JSON.
        self.arguments.push(CallArgument::value(serde_json::to_value(value).unwrap_or_default()));
        self
    }

    pub(crate) fn with_handle(mut self, Handle(object_id): Handle) -> Self {
        self.arguments.push(CallArgument::object(object_id.into()));
        self
    }

    pub(crate) fn with_rest(mut self, rest: Vec<CallArgument>) -> Self {
        self.arguments.extend(rest);
        self
    }

    /// The command that makes the call in the world of this object.
    pub fn on(self, object_id: &str) -> CallFunctionOn {
        CallFunctionOn { object_id: Some(object_id.into()), ..self.into_command() }
    }

    fn into_command(self) -> CallFunctionOn {
        CallFunctionOn {
            function_declaration: self.declaration.into(),
            arguments: self.arguments,
            ..Default::default()
        }
    }
}

impl Call<Free> {
    /// The command that makes the call in this execution context.
    pub fn within(self, context_id: i64) -> CallFunctionOn {
        CallFunctionOn { execution_context_id: Some(context_id), ..self.into_command() }
    }

    /// The call as source text, with its arguments written out. They must be values.
    pub fn expression(&self) -> String {
        let literal = |argument: &CallArgument| argument.value.clone().unwrap_or_default().to_string();
        let arguments: Vec<_> = self.arguments.iter().map(literal).collect();
        format!("({})({})", self.declaration, arguments.join(","))
    }
}

/// The source under a name by which stacks, traces and the debugger know it for ours.
pub fn named(source: &str, name: &str) -> String {
    format!("{source}\n//# sourceURL=tabscope:{name}.js\n")
}
