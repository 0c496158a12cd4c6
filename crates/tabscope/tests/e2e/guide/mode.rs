//! `--guide` and `--categoryGuide`.

use serde_json::{Value, json};

use super::person::*;
use crate::support::*;

const SHARED: [&str; 5] = ["cancel_guide", "clear_highlight", "highlight", "monitor_action", "wait_for_action"];

fn sorted(names: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let mut names: Vec<_> = names.into_iter().map(|name| name.to_string()).collect();
    names.sort();
    names
}

#[test]
fn the_flags_decide_what_is_offered() {
    let usual = Server::start(&[]).tool_names();
    let added = Server::start(&["--categoryGuide"]).tool_names().into_iter().filter(|name| !usual.contains(name));
    assert_eq!(sorted(added), sorted(SHARED.into_iter().chain(["pick_element", "record_steps"])));
    let ten = SHARED.into_iter().chain(["list_tabs", "snapshot", "focus_tab", "navigate", "evaluate"]);
    assert_eq!(sorted(Server::start(&["--guide"]).tool_names()), sorted(ten));
}

#[test]
fn the_guards_hold_in_a_launched_browser() {
    let site = Site::start();
    let forbidden = site.page("/admin", "Admin");
    let server = Server::start(&["--guide", "--javascriptEvaluation=false", "--blockedUrlPattern", &forbidden]);
    assert_has!(server.err("evaluate", json!({"script": "1"})), "javascriptEvaluation");
    assert_has!(server.err("navigate", json!({"url": forbidden})), "not allowed");
    assert_has!(server.err("navigate", json!({"url": "javascript:1"})), "not allowed");
    assert_eq!(site.hits("/admin"), 0);
    server.ok("navigate", json!({"url": site.page("/app", "<button>Save</button>")}));
    server.ok("highlight", json!({"id": r#"button "Save""#, "tip": "Here"}));
    assert_eq!(parsed(&server.ok("wait_for_action", json!({"timeout": 50}))), json!({"timeout": true}));
}

#[test]
fn ten_tools_guide_a_person() {
    let site = Site::start();
    let form = site.page(
        "/form",
        "<title>Form</title><input aria-label=City value=Oslo required><input type=password aria-label=Key value=hunter2>
        <input id=agree type=checkbox aria-label=Agree checked>",
    );
    let chrome = Chrome::start(&[&form]);
    let person = Person::at(&chrome, "/form");
    let server = attached(&chrome, &["--guide", "--maxReplyBytes=4000"]);
    let get = |tool: &str, arguments: Value| parsed(&server.ok(tool, arguments));
    eventually("the tab", || get("list_tabs", json!({})) == json!([{"id": 1, "title": "Form", "url": form}]));
    eventually("the form", || get("evaluate", json!({"script": "document.readyState"})) == "complete");

    let rows = get("snapshot", json!({"tabId": 1}));
    let row = |name: &str| rows.as_array().unwrap().iter().find(|row| row["name"] == name).unwrap();
    let city =
        json!({"id": row("City")["id"], "role": "textbox", "name": "City", "value": "Oslo", "states": ["required"]});
    assert_eq!((row("City"), &row("Agree")["states"]), (&city, &json!(["checked"])));
    assert_lacks!(rows.to_string(), "hunter2");

    server.ok("highlight", json!({"id": row("Agree")["id"], "tip": "Untick this."}));
    assert_eq!(get("snapshot", json!({})), rows);
    person.click("agree");
    assert_eq!(get("wait_for_action", json!({"id": row("Agree")["id"]})), used("click"));
    assert_eq!(get("evaluate", json!({"script": "const {checked} = agree; ({checked})"})), json!({"checked": false}));

    // A list over the reply limit is still JSON, and all of it can be reached.
    let long = site.page("/long", (0..200).map(|at| format!("<button>Row {at}</button>")).collect::<String>());
    server.ok("navigate", json!({"url": format!("{long}?access_token=s3cr3tv4lu3")}));
    assert_lacks!(get("list_tabs", json!({})).to_string(), "s3cr3tv4lu3");
    assert_has!(server.err("highlight", json!({"id": row("City")["id"], "tip": "Here"})), "Call snapshot");
    let mut buttons = 0;
    for page in 0.. {
        let rows = get("snapshot", json!({"pageIdx": page})).as_array().unwrap().clone();
        assert_lacks!(json!(rows).to_string(), "s3cr3tv4lu3");
        buttons += rows.iter().filter(|row| row["role"] == "button").count();
        if rows.last().unwrap()["role"] != "note" {
            break;
        }
    }
    assert_eq!(buttons, 200);
}
