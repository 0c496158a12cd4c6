//! One reader and one writer per connection; commands matched to their answers.

use std::borrow::Cow;
use std::collections::HashMap;
use std::marker::PhantomData;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use futures::{SinkExt, StreamExt};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::sync::{mpsc, oneshot, watch};

use crate::runtime::Evaluate;
use crate::target::DetachedFromTarget;
use crate::wire::{Answer, Envelope, Event, Refusal, mend_surrogates};
use crate::{Command, Done, Error, Transport};

struct Waiter {
    session_id: Option<Arc<str>>,
    method: Cow<'static, str>,
    answer: oneshot::Sender<Result<Answer, Error>>,
}

struct Traffic {
    last_id: u64,
    waiters: HashMap<u64, Waiter>,
    /// `None` once the connection is closed.
    outgoing: Option<mpsc::UnboundedSender<Value>>,
}

pub struct Connection {
    traffic: Mutex<Traffic>,
    closed: watch::Sender<bool>,
}

impl Connection {
    /// `on_event` runs on the reader, so an event is handled before any later answer is handed out.
    /// It must not wait for anything.
    pub fn open(transport: Transport, on_event: impl Fn(Event) + Send + 'static) -> Arc<Self> {
        let Transport { mut incoming, mut outgoing } = transport;
        let (sender, mut queue) = mpsc::unbounded_channel();
        let traffic = Traffic { last_id: 0, waiters: HashMap::new(), outgoing: Some(sender) };
        let connection = Arc::new(Self { traffic: Mutex::new(traffic), closed: watch::Sender::new(false) });
        tokio::spawn(async move {
            while let Some(message) = queue.recv().await {
                outgoing.send(message).await?;
            }
            outgoing.close().await
        });
        let reader = connection.clone();
        tokio::spawn(async move {
            let mut incoming = std::pin::pin!(incoming.by_ref().take_until(reader.closed()));
            while let Some(message) = incoming.next().await {
                reader.receive(message, &on_event);
                // Under a flood of events the buffer never runs dry, and other tasks need their turn.
                tokio::task::coop::consume_budget().await;
            }
            reader.close();
        });
        connection
    }

    /// The browser's own session.
    pub fn root(self: &Arc<Self>) -> Session {
        Session { connection: self.clone(), id: None }
    }

    pub fn session(self: &Arc<Self>, id: &str) -> Session {
        Session { connection: self.clone(), id: Some(id.into()) }
    }

    /// Sends what is queued, then hangs up. Every pending command fails at once.
    pub fn close(&self) {
        self.closed.send_replace(true);
        let mut traffic = self.traffic.lock();
        traffic.outgoing = None;
        traffic.waiters.clear();
    }

    pub fn is_closed(&self) -> bool {
        *self.closed.borrow()
    }

    pub async fn closed(&self) {
        let _ = self.closed.subscribe().wait_for(|closed| *closed).await;
    }

    fn receive(&self, mut message: Vec<u8>, on_event: &impl Fn(Event)) {
        mend_surrogates(&mut message);
        let text = String::from_utf8(message).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into());
        let text = match Answer::split(text) {
            Ok((id, answer)) => return self.hand_out(id, Ok(answer)),
            Err(text) => text,
        };
        let envelope: Envelope = match serde_json::from_str(&text) {
            Ok(envelope) => envelope,
            Err(error) => return tracing::warn!(column = error.column(), "unreadable message from the browser"),
        };
        if let Some(id) = envelope.id {
            self.hand_out(id, envelope.error.map_or_else(|| Ok(Answer::of(envelope.result)), Err));
        } else if let Some(method) = envelope.method {
            // Parameters hold cookies and typed text, so the log gets names only.
            tracing::trace!(method, session = envelope.session_id, "event");
            let params = envelope.params.map_or("{}", |params| params.get());
            let event = Event { method, session_id: envelope.session_id, params };
            on_event(event);
            self.fail_detached(event);
        }
    }

    fn hand_out(&self, id: u64, outcome: Result<Answer, Refusal>) {
        tracing::trace!(id, refused = outcome.is_err(), "answer");
        let Some(waiter) = self.traffic.lock().waiters.remove(&id) else { return };
        let _ = waiter.answer.send(outcome.map_err(|Refusal { message, data }| {
            if message.starts_with("Session with given id not found") {
                return Error::Detached;
            }
            let detail = data.map(|data| format!(" ({data})")).unwrap_or_default();
            Error::Refused { method: waiter.method.into(), message: message + &detail }
        }));
    }

    /// Chrome never answers the commands of a session that has gone.
    fn fail_detached(&self, event: Event) {
        let Some(DetachedFromTarget { session_id }) = event.parse() else { return };
        let mut traffic = self.traffic.lock();
        for (_, waiter) in traffic.waiters.extract_if(|_, waiter| waiter.session_id.as_deref() == Some(&session_id)) {
            let _ = waiter.answer.send(Err(Error::Detached));
        }
    }
}

/// The browser, or one target attached over the same connection.
#[derive(Clone)]
pub struct Session {
    connection: Arc<Connection>,
    id: Option<Arc<str>>,
}

impl PartialEq for Session {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Session {
    /// Empty for the browser's own session.
    pub fn id(&self) -> &str {
        self.id.as_deref().unwrap_or_default()
    }

    pub fn connection(&self) -> &Arc<Connection> {
        &self.connection
    }

    /// Sends the command at once, before the result is awaited, so that several can be in flight in order.
    pub fn call<C: Command>(&self, command: C) -> Pending<C::Response> {
        // A command is a struct of strings, numbers and lists, which always has a JSON form.
        self.write(C::METHOD.into(), serde_json::to_value(command).unwrap_or_default())
    }

    /// Passes on another program's command, and gives the result as it comes. Our own commands are typed.
    pub fn relay_foreign(&self, method: String, params: Value) -> Pending<Box<RawValue>> {
        self.write(method.into(), params)
    }

    /// Answered once the target's main thread gets to it, and changes nothing.
    pub fn ping(&self) -> Pending<Done> {
        self.call(Evaluate::new("0")).without_result()
    }

    fn write<T>(&self, method: Cow<'static, str>, params: Value) -> Pending<T> {
        let (answer, receiver) = oneshot::channel();
        let mut traffic = self.connection.traffic.lock();
        traffic.last_id += 1;
        let id = traffic.last_id;
        let session = self.id.as_deref().map(|session| ("sessionId", session.into()));
        let message =
            [("id", id.into()), ("method", Value::from(&*method)), ("params", params)].into_iter().chain(session);
        if traffic.outgoing.as_ref().is_some_and(|queue| queue.send(message.collect()).is_ok()) {
            traffic.waiters.insert(id, Waiter { session_id: self.id.clone(), method: method.clone(), answer });
        }
        tracing::trace!(id, method = &*method, session = self.id.as_deref(), "command");
        Pending { ticket: Ticket { connection: self.connection.clone(), id }, method, receiver, result: PhantomData }
    }
}

/// The answer to a command that has been sent. Dropping it forgets the command.
#[must_use = "await the answer, or `ignore` it"]
pub struct Pending<T> {
    ticket: Ticket,
    method: Cow<'static, str>,
    receiver: oneshot::Receiver<Result<Answer, Error>>,
    result: PhantomData<fn() -> T>,
}

impl<T> Pending<T> {
    /// Lets the command run without a look at its answer, even a refusal: for event handlers and clean-up on drop.
    pub fn ignore(self) {}

    /// Keeps only whether the command succeeded, so that commands of several kinds can be awaited together.
    pub fn without_result(self) -> Pending<Done> {
        Pending { ticket: self.ticket, method: self.method, receiver: self.receiver, result: PhantomData }
    }
}

impl<T: DeserializeOwned> Future for Pending<T> {
    type Output = Result<T, Error>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let answer = ready!(Pin::new(&mut self.receiver).poll(context)).map_err(|_| Error::Disconnected)??;
        Poll::Ready(
            answer
                .parse()
                .map_err(|error| Error::Malformed { method: self.method.to_string(), reason: error.to_string() }),
        )
    }
}

/// Takes a command off the waiting list when dropped.
struct Ticket {
    connection: Arc<Connection>,
    id: u64,
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.connection.traffic.lock().waiters.remove(&self.id);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// `scripts/fuzz` makes a long run of this.
    #[tokio::test]
    async fn damaged_frames_never_disturb_the_next_answer() {
        let rounds = std::env::var("TABSCOPE_FUZZ_ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap());
        let (theirs, ours) = futures::channel::mpsc::unbounded();
        let outgoing = Box::pin(futures::sink::drain().sink_map_err(|_| Error::Disconnected));
        let transport = Transport { incoming: ours.boxed(), outgoing };
        let root = Connection::open(transport, |event| drop(event.parse::<DetachedFromTarget>())).root();
        let mut random = fastrand::Rng::with_seed(2);
        for id in (1..=rounds).map(|round: u64| round * 2) {
            // An event, a refusal, and the answer that another command waits for.
            let other = root.write::<Value>("Browser.getVersion".into(), json!({}));
            let mut frame = match random.u8(..3) {
                0 => r#"{"method":"Target.detachedFromTarget","params":{"sessionId":"\ud83d\\u\ude42"}}"#.into(),
                1 => format!(r#"{{"id":{},"error":{{"message":"né","data":"\udfff"}}}}"#, id - 1),
                _ => format!(r#"{{"id":{},"result":{{"é":["\ud83d",1e9]}},"sessionId":"A"}}"#, id - 1),
            }
            .into_bytes();
            for _ in 0..random.usize(1..5) {
                let at = random.usize(..frame.len());
                match random.u8(..3) {
                    0 => frame[at] = random.u8(..),
                    1 => frame.insert(at, b"\\\"{}[]\0u"[random.usize(..8)]),
                    _ => frame.truncate(at + 1),
                }
            }
            let pending = root.write::<Value>("Browser.getVersion".into(), json!({}));
            // Damage that spells this very id would be a rightful answer.
            if String::from_utf8_lossy(&frame).contains(&id.to_string()) {
                continue;
            }
            theirs.unbounded_send(frame).unwrap();
            theirs.unbounded_send(json!({"id": id, "result": {"n": id}}).to_string().into()).unwrap();
            assert_eq!(pending.await.unwrap(), json!({"n": id}));
            drop(futures::FutureExt::now_or_never(other));
        }
        let unanswered = root.ping();
        drop(theirs);
        assert!(matches!(unanswered.await, Err(Error::Disconnected)));
    }
}
