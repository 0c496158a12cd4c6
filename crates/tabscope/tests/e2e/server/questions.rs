//! Questions to a client, as MCP has them: by a request up to revision 2025-11-25, and then by a repeated call.

use serde_json::{Value, json};

use crate::support::*;

/// A client of the revision without sessions, which saves a snapshot outside the project.
struct Repeater {
    server: Server,
    capabilities: Value,
}

impl Repeater {
    fn offering(capability: &str) -> Self {
        Self { server: Server::builder().without_handshake().start(), capabilities: json!({capability: {}}) }
    }

    fn save(&self, name: &str, state: &Value, answers: Value) -> Value {
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientInfo": {"name": "tests", "version": "1"},
            "io.modelcontextprotocol/clientCapabilities": self.capabilities,
        });
        let arguments = json!({"filePath": self.server.home().path().join(name)});
        let mut call = json!({
            "name": "take_snapshot", "arguments": arguments, "requestState": state, "inputResponses": answers, "_meta": meta
        });
        call.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        self.server.request("tools/call", call)
    }

    fn first_state(&self, name: &str) -> Value {
        self.save(name, &Value::Null, Value::Null)["result"]["requestState"].take()
    }
}

#[track_caller]
fn assert_state_refused(reply: Value) {
    assert_eq!(reply["error"]["code"], -32602, "{reply}");
    assert_has!(reply["error"].to_string(), "did not give that requestState");
}

fn consent() -> Value {
    json!({"consent": {"action": "accept", "content": {}}})
}

#[test]
fn cancelling_a_call_withdraws_its_form() {
    let server = Server::builder().answering(Value::Null).start();
    let call = server.begin("take_snapshot", json!({"filePath": server.home().path().join("a.txt")}));
    eventually("the form", || server.messages("elicitation/create").len() == 1);
    call.cancel();
    let form = &server.messages("elicitation/create")[0]["id"];
    eventually("its withdrawal", || {
        server.notifications("notifications/cancelled").iter().any(|it| it["requestId"] == *form)
    });
}

#[test]
fn a_call_that_is_repeated_without_the_answer_is_asked_again() {
    for (capability, key) in [("elicitation", "consent"), ("roots", "roots")] {
        let client = Repeater::offering(capability);
        let again = client.save("a.txt", &client.first_state("a.txt"), json!({}));
        assert!(again["result"]["inputRequests"][key].is_object(), "{again}");
    }
}

#[test]
fn a_call_that_is_repeated_with_the_answer_goes_ahead() {
    let client = Repeater::offering("elicitation");
    let reply = client.save("a.txt", &client.first_state("a.txt"), consent());
    assert!(client.server.home().path().join("a.txt").exists(), "{reply}");
}

#[test]
fn a_state_that_the_client_wrote_is_refused() {
    let client = Repeater::offering("elicitation");
    let state = json!({"roots": [], "asked": [client.server.home().path().join("a.txt")]}).to_string();
    assert_state_refused(client.save("a.txt", &state.into(), consent()));
}

#[test]
fn the_state_of_another_call_is_refused() {
    let client = Repeater::offering("elicitation");
    assert_state_refused(client.save("b.txt", &client.first_state("a.txt"), consent()));
}
