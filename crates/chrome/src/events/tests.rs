//! Replays events that were recorded from Chromium 156 through the model's reducers, without a browser.
//!
//! The page fetched a redirect, a failure, another origin and a GraphQL query, and then logged three messages.

use std::time::Duration;

use serde_json::value::RawValue;
use tabscope_cdp as cdp;
use tabscope_model::{ActionKind, Event, Fact, Record, RequestChange, Reveal, SessionId};

fn replay() -> Record {
    let mut record = Record::default();
    record.begin_action(ActionKind::Input, "click".into());
    record.apply(Duration::ZERO, Event::Input);
    for line in include_str!("recorded.jsonl").lines() {
        let (method, params): (&str, &RawValue) = serde_json::from_str(line).unwrap();
        let event = cdp::Event { method, session_id: None, params: params.get() };
        let request =
            super::network::change_of(SessionId::default(), event).map(|(id, change)| Event::Request(id, change));
        let message = super::console::message_of(event).map(|message| Event::Message(message.into()));
        request.into_iter().chain(message).for_each(|event| record.apply(Duration::ZERO, event));
    }
    record.end_action();
    record
}

#[test]
fn requests_are_assembled() {
    let requests = replay().network().kept(false).entries;
    let lines = requests.iter().map(|it| {
        let cors = it.failure.as_ref().and_then(|failure| failure.cors.as_ref()).map(|(check, _)| check);
        format!("{} {} {:?} from {:?} {cors:?}", it.method, it.url().reveal(), it.status(), it.redirected_from)
    });
    assert_eq!(
        lines.collect::<Vec<_>>(),
        [
            "GET http://127.0.0.1:8641/old Some(302) from None None",
            "GET http://127.0.0.1:8641/new Some(200) from Some(1) None",
            "GET http://127.0.0.1:8641/broken Some(500) from None None",
            "GET http://localhost:8641/foreign Some(200) from None Some(\"MissingAllowOriginHeader\")",
            "POST http://127.0.0.1:8641/graphql Some(200) from None None",
        ]
    );
}

#[test]
fn messages_are_assembled() {
    let messages = replay().console().kept(false).entries;
    let lines: Vec<_> = messages.iter().map(|it| format!("{} {}", it.kind, it.text().reveal())).collect();
    assert_eq!(lines, ["log plain", "warn 2 left", "error Error: Out of stock"]);
}

#[test]
fn effects_are_the_requests_with_the_problems() {
    let mut record = replay();
    let graphql = record.network().get(5).unwrap().protocol_id.clone();
    record.apply(Duration::ZERO, Event::Request(graphql, RequestChange::GraphQlAnswer(None)));
    let own = record.take_effects(Duration::ZERO, Some(tabscope_model::ActionId(1))).own;
    let requests = [2, 3, 4, 5].map(Fact::Request);
    assert_eq!(own, [&requests[..], &[Fact::Logged(2), Fact::Logged(3)]].concat());
}
