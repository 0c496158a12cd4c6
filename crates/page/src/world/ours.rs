//! The world in which most of our scripts run.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde_json::Value;
use tabscope_cdp::Session;
use tabscope_cdp::page::AddScriptToEvaluateOnNewDocument;
use tabscope_cdp::runtime::{AddBinding, CallFunctionOn, Evaluate};
use tabscope_chrome::script;

use super::isolated::{Context, WORLD_NAME, World};
use crate::state::OwnContext;
use crate::{Frame, Page, Result};

static WORLD: LazyLock<World> = LazyLock::new(|| World::new(WORLD_NAME.into(), tabscope_injected::WORLD));

/// The names of the bindings through which the world's scripts report.
pub(crate) struct Report;

impl Report {
    /// What a password field holds.
    pub const PASSWORD: &str = "tabscopePassword";
    /// What may be a card number: its digits, and then a line for each name of its field.
    pub const NUMBER: &str = "tabscopeNumber";
    /// Text that has come and gone.
    pub const PASSING_TEXT: &str = "tabscopeTextPassed";
}

/// Starts the watcher in each document of the session.
pub(crate) fn prepare(session: &Session) {
    let world_name = Some(WORLD_NAME.to_owned());
    for name in [Report::PASSWORD, Report::NUMBER, Report::PASSING_TEXT] {
        session.call(AddBinding { name: name.into(), execution_context_name: world_name.clone() }).ignore();
    }
    let source = tabscope_injected::WATCHER.into();
    session.call(AddScriptToEvaluateOnNewDocument { source, world_name, run_immediately: true }).ignore();
}

/// Scripts that few calls need. They join the library of a document when they are first called there.
pub struct Extension {
    pub name: &'static str,
    /// None may be part of another extension, as it could not be declared twice.
    pub scripts: &'static [&'static str],
}

/// The execution context of the frame's isolated world, with the scripts of `js/` in it.
pub async fn context_id(page: &Page, frame: &Frame) -> Result<i64> {
    Ok(enter(page, frame).await?.id)
}

pub async fn enter(page: &Page, frame: &Frame) -> Result<Context> {
    WORLD.enter(page, &page.frame(&frame.id).ok_or(tabscope_cdp::Error::Detached)?).await
}

pub fn entered(page: &Page, frame: &Frame) -> Option<Context> {
    WORLD.entered(page, frame)
}

/// Calls `function`, given as source, in the frame's isolated world, and awaits its result.
pub async fn call_source<T: DeserializeOwned>(page: &Page, frame: &Frame, function: &str, args: Value) -> Result<T> {
    let call = CallFunctionOn {
        function_declaration: function.into(),
        execution_context_id: Some(context_id(page, frame).await?),
        arguments: script::arguments(args),
        await_promise: true,
        return_by_value: true,
        ..CallFunctionOn::default()
    };
    Ok(script::parse(script::call(&frame.session, call).await?)?)
}

/// Calls a function of `js/` in the frame, with a JSON array of arguments.
pub async fn call<T: DeserializeOwned>(page: &Page, frame: &Frame, function: &str, args: Value) -> Result<T> {
    call_source(page, frame, &format!("(...args) => {function}(...args)"), args).await
}

pub async fn extend(page: &Page, frame: &Frame, Extension { name, scripts }: &Extension) -> Result<()> {
    let context_id = Some(context_id(page, frame).await?);
    // The state stays locked until the script is sent, so that no call of it can come first.
    let mut state = page.state.lock();
    if state.extensions.insert((frame.document, name)) {
        let source = format!("{}\n//# sourceURL=tabscope:{name}.js", scripts.concat());
        // A refusal shows in the call that follows.
        frame.session.call(Evaluate { context_id, silent: true, ..Evaluate::new(source) }).ignore();
    }
    Ok(())
}

/// For clean-up: calls a function of `js/` if the frame has the world, and does not wait.
pub fn tell(page: &Page, frame: &Frame, function: &str, args: &[Value]) {
    if let Some(context) = entered(page, frame) {
        drop(context.call(function, args));
    }
}

/// The execution context in which the frame's own scripts run.
pub fn own_context(page: &Page, frame: &Frame) -> Option<i64> {
    let is_meant = |it: &&OwnContext| it.session == frame.session && it.frame_id == frame.id;
    page.state.lock().own_contexts.iter().rfind(is_meant).map(|it| it.id)
}
