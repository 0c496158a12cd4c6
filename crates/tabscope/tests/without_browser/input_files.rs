//! Tours and files of secrets that cannot be used.

use serde_json::json;

use crate::support::*;

#[test]
fn a_tour_file_that_cannot_be_used_names_the_cause() {
    let shell = Shell::new();
    for (tour, cause) in [
        (r#"{"steps": [{"role": "button", "name": "Go"}]}"#, "missing field `tip`"),
        (r#"{"steps": [{"role": "button", "name": "Go", "tip": "Go", "untilURL": "/"}]}"#, "untilUrl"),
        (r#"{"steps": [{"role": "button", "name": "Go", "tip": " "}]}"#, "step 1"),
        (r#"{"version": "1.0", "steps": []}"#, "no steps"),
        (r#"{"version": 2, "steps": []}"#, "version is 2"),
        (
            &json!({"steps": [{"role": "link", "name": "Go", "tip": "Go", "nextLabel": "x".repeat(61)}]}).to_string(),
            "nextLabel of step 1",
        ),
    ] {
        shell.write("tour.json", tour);
        assert_has!(shell.run(&["guide", "run", "tour.json"]).fails(2), "tour.json", cause);
    }
    assert_has!(shell.run(&["guide", "demo", "--headless", "--instance=nosuch"]).fails(2), "--instance", "--headless");
}

#[test]
fn a_malformed_file_of_secrets_stops_the_start() {
    let home = Home::new();
    home.write("secrets.json", r#"{"https://app.example/login": {"PASSWORD": "swordfish"}}"#);
    let refusal = home.run(&["--secrets=secrets.json"]).fails(2);
    assert_has!(refusal, "has a path", "write https://app.example");
}

#[test]
fn an_origin_that_is_given_twice_is_refused() {
    let home = Home::new();
    home.write("secrets.json", "{\"https://app.example\": {\"A\": \"swordfish\"},\n\"https://app.example\": {}}");
    assert_has!(home.run(&["--secrets=secrets.json"]).fails(2), "a key is given for the second time at line 2");
}
