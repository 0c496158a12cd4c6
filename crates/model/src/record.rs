//! Everything that is known of one page's past, and the one function that adds to it.

use crate::causes::Causes;
use crate::console::ConsoleLog;
use crate::habits::Habits;
use crate::journal::Told;
use crate::network::{NetworkLog, Progress};
use crate::{
    ActionId, ActionKind, CallFrame, Fact, Journal, Message, Output, RequestChange, SessionId, Time, TimerChange,
    TimerId, Untrusted,
};

/// What a page or its caller did, in terms that owe nothing to Chrome's protocol.
pub enum Event {
    /// The open action is about to send the page something that its scripts can react to.
    Input,
    /// With the browser's id of the request, which all its redirects share.
    Request(String, RequestChange),
    Message(Box<Message>),
    Timer(TimerId, TimerChange),
    /// The main frame has a new document. The logs keep `kept_documents`, this one included.
    Committed {
        url: Untrusted,
        loader_id: String,
        kept_documents: u64,
    },
    MovedWithinDocument {
        url: Untrusted,
    },
    /// A frame or worker has gone, and no event will end its requests or timers.
    SessionEnded(SessionId),
    /// A page's script reports how a socket closed.
    SocketClosed {
        url: String,
        code: u16,
        reason: Untrusted,
    },
    /// A fact that needs no reducer.
    Fact(Fact),
}

#[derive(Default)]
pub struct Record {
    pub(crate) journal: Journal,
    pub(crate) network: NetworkLog,
    pub(crate) console: ConsoleLog,
    pub(crate) causes: Causes,
    pub(crate) habits: Habits,
    pub(crate) told: Told,
    pub(crate) document: u64,
}

impl Record {
    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    pub fn network(&self) -> &NetworkLog {
        &self.network
    }

    pub fn console(&self) -> &ConsoleLog {
        &self.console
    }

    pub fn documents_left(&self) -> u64 {
        self.document
    }

    /// The id that the next action will get.
    pub fn next_action(&self) -> ActionId {
        self.causes.next_id()
    }

    pub fn open_action(&self) -> Option<ActionId> {
        self.causes.open().map(|action| action.id)
    }

    pub fn begin_action(&mut self, kind: ActionKind, label: Untrusted) -> ActionId {
        self.causes.begin(kind, label)
    }

    pub fn end_action(&mut self) {
        self.causes.end();
    }

    pub fn apply(&mut self, now: Time, event: Event) {
        match event {
            Event::Input => self.causes.on_input(now),
            Event::Request(protocol_id, change) => self.on_request(now, protocol_id, change),
            Event::Message(message) => self.on_message(now, *message),
            Event::Timer(id, change) => self.on_timer(now, id, change),
            Event::Committed { url, loader_id, kept_documents } => {
                self.console.begin_document(kept_documents);
                let request = self.network.begin_document(kept_documents, &loader_id);
                let by_request = request.and_then(|id| self.network.get(id)?.cause);
                let cause = by_request.or_else(|| self.causes.of_other(now));
                self.document += 1;
                self.habits = Habits::default();
                self.causes.on_navigation(true);
                self.note(now, cause, Fact::Navigated { url, request });
            }
            Event::MovedWithinDocument { url } => {
                self.causes.on_navigation(false);
                self.note(now, self.causes.of_other(now), Fact::Navigated { url, request: None });
            }
            Event::SessionEnded(session) => {
                self.network.abandon(&session);
                self.causes.on_session_ended(&session);
            }
            Event::SocketClosed { url, code, reason } => self.network.on_socket_closed(&url, code, reason),
            Event::Fact(fact) => self.note(now, self.cause_of(now, &fact), fact),
        }
    }

    fn note(&mut self, now: Time, cause: Option<ActionId>, fact: Fact) {
        // The same lines may hold other code now.
        if matches!(fact, Fact::HotUpdate(_)) {
            self.habits = Habits::default();
        }
        // Saving, and drawing that goes on anyway, make no timer worth a wait.
        if !matches!(fact, Fact::Output(Output::Stored { .. } | Output::Database(_) | Output::Animation(_))) {
            self.note_effect();
        }
        self.journal.append(now, self.document, cause, fact);
    }

    fn note_effect(&mut self) {
        self.habits.on_effect();
        self.causes.firing_origins().for_each(|origin| self.habits.learn_effects_of(origin));
    }

    fn on_timer(&mut self, now: Time, id: TimerId, change: TimerChange) {
        let (session, is_firing, is_set) =
            (id.session.clone(), change == TimerChange::Firing, matches!(change, TimerChange::Set { .. }));
        self.causes.on_timer(now, id, change);
        if is_set && self.causes.newest_timer().is_some_and(|timer| timer.cause.is_some()) {
            self.note_effect();
        } else if is_firing && let Some(origin) = self.causes.firing(&session).and_then(|timer| timer.origin) {
            self.habits.on_fired(origin);
        }
    }

    /// The browser keeps asynchronous parents only during an action, and a timer may outlast that.
    fn add_timers_stack(&self, session: &SessionId, stack: &mut Vec<CallFrame>) {
        let Some(timer) = self.causes.firing(session) else { return };
        if !stack.is_empty() && stack.iter().all(|frame| frame.async_step.is_none()) {
            let stacks = [(None, std::mem::take(stack)), (Some("setTimeout".into()), timer.stack.clone())];
            *stack = CallFrame::flatten(stacks.into_iter(), CallFrame::MAX_LOGGED);
        }
    }

    fn cause_of(&self, now: Time, fact: &Fact) -> Option<ActionId> {
        let id_of = |fact: &Fact| if let Fact::Download { id, .. } = fact { Some(id.clone()) } else { None };
        let same_download =
            |id| self.journal.since(Default::default()).find(|it| id_of(&it.fact) == Some(String::clone(id)));
        match (fact, id_of(fact).as_ref().and_then(same_download)) {
            (_, Some(start)) => start.cause,
            // Someone has saved a file.
            (Fact::HotUpdate(_), _) => None,
            // The page reports these only in the wake of an action.
            (Fact::TextPassed(_) | Fact::Output(_), _) => self.causes.last().map(|action| action.id),
            _ => self.causes.of_other(now),
        }
    }

    fn on_request(&mut self, now: Time, protocol_id: String, mut change: RequestChange) {
        if let RequestChange::Began { request, .. } = &mut change {
            let cause = self.causes.of_request(now, &request.session, &request.initiator.stack);
            // A loop that an action began is the page's own once that action is over.
            let is_loop = cause.is_some() && cause != self.open_action() && self.network.is_poll(now, request, cause);
            let is_routine = cause.is_some()
                && self.causes.firing(&request.session).is_none()
                && self.network.is_routine(now, request, self.causes.follows_action(now));
            request.cause = if is_loop || is_routine { None } else { cause };
            self.add_timers_stack(&request.session, &mut request.initiator.stack);
            if request.cause.is_some() {
                self.note_effect();
            }
        }
        let Some((request, progress)) = self.network.apply(now, protocol_id, change) else { return };
        let (id, cause) = (request.id, request.cause);
        let is_told_unasked = request.has_failed() && !request.is_favicon() || cause.is_some() && request.is_fetch();
        match progress {
            Progress::Sent => {
                if let Some(cause) = self.causes.of_request(now, &request.session, &[]) {
                    self.note(now, Some(cause), Fact::SocketSent(id));
                }
            }
            Progress::Advanced => {
                if request.is_read_by_script() {
                    self.causes.on_response(now, cause);
                }
                if is_told_unasked {
                    self.note(now, cause, Fact::Request(id));
                }
            }
        }
    }

    fn on_message(&mut self, now: Time, mut message: Message) {
        let cause = self.causes.of_message(now, &message.session, &message.stack);
        self.add_timers_stack(&message.session, &mut message.stack);
        // A failed request is a fact of its own.
        let is_error = message.is_error() && message.request_id.is_none();
        let is_told_unasked = is_error || message.is_logpoint || message.kind == "warn" && cause.is_some();
        let id = self.console.add(message);
        if is_told_unasked {
            self.note(now, cause, Fact::Logged(id));
        }
    }
}
