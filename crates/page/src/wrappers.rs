//! Installs the wrappers of `js/wrappers/`, gives them their orders, and takes in what they report.

use std::time::Duration;

use tabscope_cdp::Session;
use tabscope_cdp::page::{AddScriptToEvaluateOnNewDocument, RemoveScriptToEvaluateOnNewDocument};
use tabscope_cdp::runtime::{AddBinding, BindingCalled, Evaluate};
use tabscope_chrome::OnDrop;
use tabscope_chrome::events::session_id;
use tabscope_injected as js;
use tabscope_model::{CallFrame, Event, Fact, Origin, Output, Task, TimerChange, TimerId, clip};

use crate::permissions::PERMISSIONS;
use crate::{Page, journal};

/// The globals that the wrappers use, taken before the page can declare others of the same names.
const GLOBALS: &str = "AbortController, Boolean, Date, Element, Error, EventTarget, Function, JSON, Math, Object, Proxy, \
    Reflect, Set, String, Symbol, WeakMap, WeakRef, getComputedStyle, globalThis, navigator";

/// As `WrapperMode` in `js/wrappers/proxies.js`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Idle,
    Watch,
    Follow,
    Bare,
}

#[derive(Clone, Copy)]
pub(crate) enum Order {
    SetMode(Mode),
    ExpectPauses(bool),
    AfterPause,
    Leave,
}

impl Mode {
    fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Watch => "watch",
            Self::Follow => "follow",
            Self::Bare => "bare",
        }
    }
}

impl Order {
    fn expression(self, session: &Session) -> String {
        let binding = &binding_name(session);
        let call = match self {
            Self::SetMode(mode) => js::set_wrapper_mode(binding, mode.name()),
            Self::ExpectPauses(are_expected) => js::expect_pauses(binding, are_expected),
            Self::AfterPause => js::after_pause(binding),
            Self::Leave => js::remove_wrappers(binding),
        };
        call.expression()
    }

    fn send(self, session: &Session, context_id: i64) {
        let context_id = Some(context_id);
        session.call(Evaluate { context_id, silent: true, ..Evaluate::new(self.expression(session)) }).ignore();
    }
}

/// Two programs may be attached to one tab, and each has its own wrappers.
fn binding_name(session: &Session) -> String {
    format!("tabscope{}", session.id())
}

/// In each document of the session from its start.
pub(crate) fn install(session: &Session) {
    let name = binding_name(session);
    let install = js::install_wrappers(&name).expression();
    let source = js::named(&format!("(({{{GLOBALS}}}) => {install})(this)"), "wrappers");
    session.call(AddBinding { name, execution_context_name: None }).ignore();
    session.call(AddScriptToEvaluateOnNewDocument { source, world_name: None, run_immediately: true }).ignore();
}

/// Sends the order to every frame, or to those of one session, and does not wait.
pub(crate) fn order(page: &Page, order: Order, only: Option<&Session>) {
    let state = page.state.lock();
    for context in state.own_contexts.iter().filter(|context| only.is_none_or(|only| *only == context.session)) {
        order.send(&context.session, context.id);
    }
}

pub(crate) fn set_mode(page: &Page, mode: Mode) {
    order(page, Order::SetMode(mode), None);
}

/// Has new documents begin in [`Mode::Bare`], until the guard is dropped.
pub(crate) fn begin_documents_bare(page: &Page) -> impl Send + Sync + use<> {
    let add = |session: Session| {
        let source = Order::SetMode(Mode::Bare).expression(&session);
        let added = session.call(AddScriptToEvaluateOnNewDocument { source, ..Default::default() });
        (session, tokio::spawn(added))
    };
    let mut scripts: Vec<_> = page.frame_sessions().into_iter().map(add).collect();
    let runtime = tokio::runtime::Handle::current();
    OnDrop(move || {
        for (session, added) in scripts.drain(..) {
            runtime.spawn(async move {
                let identifier = added.await.ok()?.ok()?.identifier;
                session.call(RemoveScriptToEvaluateOnNewDocument { identifier }).await.ok()
            });
        }
    })
}

pub(crate) fn on_report(page: &Page, session: &Session, call: &BindingCalled) {
    if call.name == binding_name(session) {
        let timer = |number| TimerId { session: session_id(session), context: call.execution_context_id, number };
        call.payload.lines().filter_map(|line| event_of(line, timer)).for_each(|event| journal::add(page, event));
    }
}

fn event_of(line: &str, timer: impl Fn(i64) -> TimerId) -> Option<Event> {
    let (kind, rest) = line.split_once(' ')?;
    let mut words = rest.splitn(4, ' ');
    match kind {
        "closed" => {
            let (url, code, reason) = serde_json::from_str(rest).ok()?;
            Some(Event::SocketClosed { url, code, reason })
        }
        "lacks" => PERMISSIONS.contains(&rest).then(|| Event::Fact(Fact::PermissionLacking(rest.into()))),
        "drew" => Some(Event::Fact(Fact::Output(Output::Drawing(clip(rest, 100).into())))),
        "animates" => Some(Event::Fact(Fact::Output(Output::Animation(clip(rest, 100).into())))),
        "copied" => Some(Event::Fact(Fact::Output(Output::Clipboard))),
        "stored" => Some(Event::Fact(Fact::Output(Output::Database(clip(rest, 100).into())))),
        "firing" => Some(Event::Timer(timer(words.next()?.parse().ok()?), TimerChange::Firing)),
        "over" => Some(Event::Timer(timer(words.next()?.parse().ok()?), TimerChange::Over)),
        "set" => {
            let id = timer(words.next()?.parse().ok()?);
            let delay = Duration::from_millis(words.next()?.parse::<u32>().ok()?.into());
            let during = match words.next()? {
                "input" => Task::InputHandler,
                "message" => Task::MessageHandler,
                _ => Task::Other,
            };
            // The control that was pressed, the callback and the stack.
            let whence = words.next().unwrap_or_default();
            let (_, stack) = CallFrame::split_stack(&whence.replace('\t', "\n"));
            let origin = (!stack.is_empty()).then(|| Origin::of(&whence));
            Some(Event::Timer(id, TimerChange::Set { delay, during, stack, origin }))
        }
        _ => None,
    }
}
