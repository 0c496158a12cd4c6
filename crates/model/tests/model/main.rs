//! The reducers, as events beside what they should come to. Times are in milliseconds.
#![allow(clippy::unwrap_used)]

mod bounds;
mod causes;
mod console;
mod effects;
mod graphql;
mod habits;
mod requests;
mod server_timing;
mod settling;
mod stacks;

use std::sync::Arc;
use std::time::Duration;

use tabscope_model::*;

/// A record with a clock.
#[derive(Default)]
struct Page {
    record: Record,
    now: Time,
}

impl Page {
    fn at(&mut self, milliseconds: u64) -> &mut Self {
        self.now = Duration::from_millis(milliseconds);
        self
    }

    fn apply(&mut self, event: Event) -> &mut Self {
        self.record.apply(self.now, event);
        self
    }

    /// Ends the open action, if any, and begins one that has sent its input.
    fn click(&mut self, label: &str) -> ActionId {
        self.record.end_action();
        let id = self.record.begin_action(ActionKind::Input, label.into());
        self.apply(Event::Input);
        id
    }

    fn timer(&mut self, number: i64, change: TimerChange) -> &mut Self {
        self.apply(Event::Timer(TimerId { session: SessionId::default(), context: 1, number }, change))
    }

    fn set_timer(&mut self, number: i64, delay: u64, during: Task) -> &mut Self {
        self.timer(
            number,
            TimerChange::Set {
                delay: Duration::from_millis(delay),
                during,
                stack: stack(None),
                origin: Some(Origin::of(&delay)),
            },
        )
    }

    /// `step` is what led to the code that fetches, such as `setTimeout`.
    fn fetch(&mut self, id: &str, step: Option<&str>) -> &mut Self {
        self.send(id, "fetch", None, step)
    }

    fn send(&mut self, id: &str, kind: &str, body: Option<&str>, step: Option<&str>) -> &mut Self {
        let path = id.trim_end_matches(|it: char| it.is_ascii_digit());
        let mut request = Request::new("POST".into(), format!("http://shop/{path}").into(), body.map(Into::into));
        (request.kind, request.initiator.stack) = (kind.into(), stack(step));
        self.change(id, RequestChange::Began { request: request.into(), redirect: None })
    }

    fn change(&mut self, id: &str, change: RequestChange) -> &mut Self {
        self.apply(Event::Request(id.into(), change))
    }

    fn begin_answer(&mut self, id: &str, status: u16) -> &mut Self {
        let response = Response { status, ..Response::default() }.into();
        self.change(id, RequestChange::Answered { response, session: SessionId::default() })
    }

    fn answer(&mut self, id: &str, status: u16) -> &mut Self {
        self.begin_answer(id, status).change(id, RequestChange::Finished { time: 0.0, transferred: None })
    }

    fn log(&mut self, kind: &str, text: &str, step: Option<&str>) -> &mut Self {
        let mut message = Message::new(kind, text, []);
        message.stack = stack(step);
        self.apply(Event::Message(message.into()))
    }

    fn request(&self, id: &str) -> Arc<Request> {
        self.record.network().by_protocol_id(id).unwrap()
    }

    fn cause_of(&self, id: &str) -> Option<ActionId> {
        self.request(id).cause
    }

    fn is_settling(&self, action: ActionId) -> bool {
        self.record.awaits_timer(action, self.now) || self.record.awaits_request(action, self.now, 1.0)
    }

    fn reply(&mut self, first_own: Option<ActionId>) -> Effects {
        self.record.end_action();
        self.record.take_effects(self.now, first_own)
    }
}

fn commit(url: &str) -> Event {
    Event::Committed { url: url.into(), loader_id: url.into(), kept_documents: 3 }
}

fn stack(step: Option<&str>) -> Vec<CallFrame> {
    let frame = CallFrame::of("load", "http://shop/app.js", 1, 1);
    let parent = step.map(|step| CallFrame { async_step: Some(step.into()), ..frame.clone() });
    [frame].into_iter().chain(parent).collect()
}

/// Each earlier fact with the label of its action.
fn earlier(effects: &Effects) -> Vec<(Fact, String)> {
    let label = |it: &Earlier| it.action.as_ref().map(|label| label.reveal().into_owned()).unwrap_or_default();
    effects.earlier.iter().map(|it| (it.fact.clone(), label(it))).collect()
}
