//! Buttons, modifiers, points and taps.

use serde_json::Value;

use super::*;

const PAD: &str = "<div id=pad role=button aria-label=Pad style=width:200px;height:100px></div>";

/// What `listener` logs of a call on the pad.
fn logged_by(listener: &str, tool: &str, mut arguments: Value) -> Value {
    let tab = Tab::with(&format!("{PAD}<script>{listener}</script>"));
    arguments["uid"] = "\"Pad\"".into();
    tab.ok(tool, arguments);
    tab.js("logged")
}

#[test]
fn the_right_button_asks_for_the_menu() {
    let listener = "pad.oncontextmenu = event => { event.preventDefault(); log(event.button) }";
    assert_eq!(logged_by(listener, "click", json!({"button": "right"})), json!([2]));
}

#[test]
fn the_middle_button_is_clicked() {
    assert_eq!(logged_by("pad.onauxclick = it => log(it.button)", "click", json!({"button": "middle"})), json!([1]));
}

#[test]
fn modifiers_are_held_for_the_click_alone() {
    let listener = "onkeydown = onkeyup = pad.onclick = it => log(`${it.type} ${it.shiftKey}`)";
    let logged = logged_by(listener, "click", json!({"modifiers": ["Shift"]}));
    assert_eq!(logged, json!(["keydown true", "click true", "keyup false"]));
}

#[test]
fn three_clicks_are_counted() {
    assert_eq!(logged_by("pad.onclick = it => log(it.detail)", "click", json!({"count": 3})), json!([1, 2, 3]));
}

#[test]
fn a_point_within_the_element_is_clicked() {
    let listener = "pad.onclick = it => log([it.offsetX, it.offsetY])";
    assert_eq!(logged_by(listener, "click", json!({"x": 30, "y": 70})), json!([[30, 70]]));
}

#[test]
fn a_point_within_the_element_is_hovered() {
    let listener = "pad.onmousemove = it => logged = [it.offsetX, it.offsetY]";
    assert_eq!(logged_by(listener, "hover", json!({"x": 150, "y": 5})), json!([150, 5]));
}

#[test]
fn a_point_outside_the_element_is_refused_with_its_size() {
    assert_has!(Tab::with(PAD).err("click", json!({"uid": "\"Pad\"", "x": 300})), "200 by 100");
}

#[test]
fn a_press_that_worked_is_not_made_again() {
    let tab =
        Tab::with("<div id=panel><button onmousedown=\"log(1); panel.style.marginTop = '200px'\">Open</button></div>");
    assert_has!(tab.click("button \"Open\""), "got the press");
    assert_eq!(tab.js("logged"), json!([1]));
}

#[test]
fn under_touch_a_click_is_a_tap() {
    let tab = Tab::new(&[]);
    tab.ok("emulate", json!({"viewport": "390x844,mobile,touch"}));
    tab.show(&format!(
        "{PAD}<script>pad.onpointerdown = pad.onclick = it => log(`${{it.type}} ${{it.pointerType}}`)</script>"
    ));
    assert_has!(tab.click("\"Pad\""), "tapped");
    assert_eq!(tab.js("logged"), json!(["pointerdown touch", "click touch"]));
}
