//! The person points.

use serde_json::{Value, json};

use super::person::*;
use crate::support::*;

#[test]
fn the_person_points_and_the_app_gets_no_click() {
    let scene = Scene::showing(
        r#"<body style="padding-top:150px"><button id=save><b>Save</b></button> <button id=off disabled>Off</button>
        <div id=total>Total: 12</div><input id=city aria-label=City value=Oslo><iframe id=frame></iframe>
        <table><tr><th>Line<tr><td id=cell style="padding-right:400px">Note <input value=typed></table>
        <script>heard = []; for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
          document.addEventListener(type, () => heard.push(type), true)</script>"#,
    );
    let (person, site) = (&scene.person, &scene.site);
    let ask = || {
        let pending = scene.begin("pick_element", json!({"tip": "Which one?"}));
        eventually("the question", || person.sees(".tip").is_some());
        pending
    };
    let label = |reply: &Value| format!("{} {}", reply["role"].as_str().unwrap(), reply["name"]);

    let save = scene.server.uid(scene.page, "Save");
    let pending = ask();
    person.mouse("mouseMoved", person.rect("save").middle());
    eventually("the outline", || person.sees(".picking").is_some_and(|ring| ring.rings(person.rect("save"))));
    person.click("save");
    assert_eq!(outcome(pending), json!({"done": true, "uid": save, "role": "button", "name": "Save"}));

    for (id, wanted) in [
        ("off", r#"button "Off""#),
        ("total", r#"generic "Total: 12""#),
        ("city", r#"textbox "City""#),
        ("cell", r#"cell "Note""#),
    ] {
        let pending = ask();
        person.click(id);
        let reply = outcome(pending);
        assert_eq!(label(&reply), wanted);
        let picked = scene.ok("evaluate_script", json!({"function": "it => it.id", "args": [reply["uid"]]}));
        assert_has!(picked, &format!("\"{id}\""));
    }

    let pending = ask();
    person.click_part(".close");
    assert_eq!(outcome(pending), closed());
    let pending = ask();
    person.press("Escape");
    assert_eq!(outcome(pending), closed());
    assert_eq!(person.eval("heard"), json!([]));

    // However it ends, the app gets its clicks back.
    assert_eq!(parsed(&scene.ok("pick_element", json!({"timeout": 200}))), json!({"timeout": true}));
    ask().cancel();
    eventually("the overlay to go", || person.sees_nothing());
    person.click("save");
    assert_eq!(person.eval("heard.length"), 5);

    site.page("/inner", "<a href=/elsewhere style='position:fixed;inset:0'>Help</a>");
    person.eval(&format!(
        "new Promise(done => {{ frame.onload = () => done(); frame.src = '{}' }})",
        site.cross_site_url("/inner")
    ));
    let pending = ask();
    let targets = person.cdp.call("Target.getTargets", json!({}));
    let target = targets["targetInfos"].as_array().unwrap().iter().find(|it| it["type"] == "iframe").unwrap();
    let session = person.cdp.call("Target.attachToTarget", json!({"targetId": target["targetId"], "flatten": true}));
    let in_frame = Person { cdp: person.cdp.clone(), session: session["sessionId"].as_str().unwrap().into() };
    eventually("the outline in the frame", || {
        person.mouse("mouseMoved", person.rect("frame").middle());
        in_frame.sees(".picking").is_some()
    });
    person.click("frame");
    assert_eq!(label(&outcome(pending)), r#"link "Help""#);
    assert_eq!(site.hits("/elsewhere"), 0);
}

#[test]
fn the_persons_note_comes_with_the_element_and_the_app_hears_nothing() {
    let scene = Scene::showing(
        "<body style='padding-top:200px'><button id=save>Save</button><script>heard = [];
        for (const type of ['pointerdown', 'mousedown', 'pointerup', 'click', 'keydown', 'keyup', 'input']) addEventListener(type, () => heard.push(type), true)</script>",
    );
    let (person, pending) = (&scene.person, scene.begin("pick_element", json!({})));
    eventually("the field for a note", || person.sees(".note").is_some());
    person.click_part(".note");
    person.write("too small");
    person.click("save");
    let reply = outcome(pending);
    assert_eq!((&reply["name"], &reply["note"]), (&json!("Save"), &json!("too small")));
    assert_eq!(person.eval("heard"), json!([]));
}
