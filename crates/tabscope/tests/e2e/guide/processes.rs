//! Several processes at one browser.

use serde_json::json;

use super::person::*;
use crate::support::*;

#[test]
fn another_process_can_cancel_or_replace_and_a_killed_one_leaves_nothing() {
    let scene =
        Scene::showing("<button id=save>Save</button><p style='margin-top:200px'><button id=send>Send</button>");
    let person = &scene.person;
    let other = attached(&scene.chrome, &["--guide"]);
    let tabs = parsed(&other.ok("list_tabs", json!({})));
    let tab = &tabs.as_array().unwrap().iter().find(|tab| tab["url"] == scene.site.url("/app")).unwrap()["id"];
    other.ok("focus_tab", json!({"tabId": tab}));

    let cancellers: [&dyn Fn() -> String; 2] =
        [&|| scene.ok("cancel_guide", json!({})), &|| other.ok("cancel_guide", json!({}))];
    for cancel in cancellers {
        scene.highlight(r#"button "Save""#);
        let waits =
            [scene.begin("wait_for_action", json!({})), scene.begin("monitor_action", json!({"untilUrl": "/x"}))];
        cancel();
        waits.into_iter().for_each(|wait| assert_eq!(outcome(wait), closed()));
        eventually("the overlay to go", || person.sees_nothing());

        let without_highlight = scene.begin("monitor_action", json!({"untilSelector": ".never"}));
        cancel();
        assert_eq!(outcome(without_highlight), closed());

        scene.highlight(r#"button "Save""#);
        cancel();
        assert_eq!(scene.wait(), closed());
    }

    scene.highlight(r#"button "Save""#);
    scene.assert_nothing_yet();
    other.ok("highlight", json!({"id": r#"button "Send""#, "tip": "This one."}));
    assert_eq!(scene.wait(), closed());
    person.sees_guide_on("send");
    assert_eq!(person.eval("document.querySelectorAll('tabscope-guide').length"), 1);

    signal(other.pid(), "KILL");
    eventually("the overlay of the killed process to go", || person.sees_nothing());
}

#[test]
fn the_overlay_comes_back_after_its_process_was_paused() {
    let scene = Scene::showing("<button id=save>Save</button>");
    scene.highlight(r#"button "Save""#);
    signal(scene.server.pid(), "STOP");
    eventually("the overlay to go", || scene.person.sees_nothing());
    signal(scene.server.pid(), "CONT");
    scene.person.sees_guide_on("save");
    scene.person.click("save");
    assert_eq!(scene.wait(), used("click"));
}
