use super::*;

fn operation(body: &str) -> Option<String> {
    let mut page = Page::default();
    let request = page.send("api", "fetch", Some(body), None).record.network().get(1).unwrap();
    request.graphql.as_ref().map(|graphql| graphql.operation.reveal().into_owned())
}

#[test]
fn an_operation_is_named() {
    for (body, name) in [
        (r#"{"query": "mutation Pay($id: ID!) { pay }"}"#, "mutation Pay"),
        (r#"{"query": "query($id: ID!) { item }"}"#, "query"),
        (r#"{"query": "{ me }"}"#, "query"),
        (r#"{"query": "fragment F on T { id } query Cart{ ...F }"}"#, "query Cart"),
        (r#"{"operationName": "Feed", "extensions": {"persistedQuery": {}}}"#, "Feed"),
        (r#"[{"query": "query A { a }"}, {"query": "query B { b }"}]"#, "query A, query B"),
    ] {
        assert_eq!(operation(body).as_deref(), Some(name), "{body}");
    }
}

#[test]
fn a_search_is_no_operation() {
    for body in [r#"{"query": "query tuning"}"#, r#"{"query": {"match": 1}}"#, r#"{"query": "{\"a\": 1}"}"#, "query"] {
        assert_eq!(operation(body), None, "{body}");
    }
}

#[test]
fn an_action_waits_for_the_answer_to_be_read() {
    let mut page = Page::default();
    let click = page.click("pay");
    assert!(page.send("api", "fetch", Some(r#"{"query": "{ me }"}"#), None).answer("api", 200).is_settling(click));
    page.change("api", RequestChange::GraphQlAnswer(Some(r#"{"errors": [{"message": "No"}]}"#.into())));
    assert!(!page.is_settling(click) && page.record.network().get(1).unwrap().has_failed());
}
