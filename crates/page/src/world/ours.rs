//! The world in which most of our scripts run.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use tabscope_cdp::Session;
use tabscope_cdp::page::AddScriptToEvaluateOnNewDocument;
use tabscope_cdp::runtime::{AddBinding, CallFunctionOn, Evaluate};
use tabscope_chrome::script;
use tabscope_injected as js;

use super::isolated::{Context, WORLD_NAME, World};
use crate::state::OwnContext;
use crate::{Frame, Page, Result};

static WORLD: LazyLock<World> = LazyLock::new(|| World::new(WORLD_NAME.into(), js::named(js::SCRIPT, "world")));

/// The names of the bindings through which the world's scripts report.
pub struct Report;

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
    let source = js::named(&js::field_watcher().expression(), "watcher");
    session.call(AddScriptToEvaluateOnNewDocument { source, world_name, run_immediately: true }).ignore();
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

/// Makes the call in the frame's isolated world, and awaits its result.
pub async fn call<T: DeserializeOwned>(page: &Page, frame: &Frame, call: js::Call) -> Result<T> {
    let command = CallFunctionOn { return_by_value: true, ..command_for(page, frame, call).await? };
    Ok(script::parse(script::call(&frame.session, command).await?)?)
}

/// The command for a call, once the world has all that the call needs.
pub(crate) async fn command_for(page: &Page, frame: &Frame, call: js::Call) -> Result<CallFunctionOn> {
    extend(page, frame, call.extension).await?;
    Ok(CallFunctionOn { await_promise: true, ..call.within(context_id(page, frame).await?) })
}

pub(crate) async fn extend(page: &Page, frame: &Frame, extension: Option<&js::Extension>) -> Result<()> {
    let Some(&js::Extension { name, script }) = extension else { return Ok(()) };
    let context_id = Some(context_id(page, frame).await?);
    // The state stays locked until the script is sent, so that no call of it can come first.
    let mut state = page.state.lock();
    if state.extensions.insert((frame.document, name)) {
        // A refusal shows in the call that follows.
        frame.session.call(Evaluate { context_id, silent: true, ..Evaluate::new(js::named(script, name)) }).ignore();
    }
    Ok(())
}

/// For clean-up: makes the call if the frame has the world, and does not wait.
pub fn tell(page: &Page, frame: &Frame, call: js::Call) {
    if let Some(context) = entered(page, frame) {
        drop(context.call(call));
    }
}

/// The execution context in which the frame's own scripts run.
pub fn own_context(page: &Page, frame: &Frame) -> Option<i64> {
    let is_meant = |it: &&OwnContext| it.session == frame.session && it.frame_id == frame.id;
    page.state.lock().own_contexts.iter().rfind(is_meant).map(|it| it.id)
}
