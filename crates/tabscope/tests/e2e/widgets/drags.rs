//! Drags to elements, by distances and along paths.

use super::*;

/// The card follows the pointer once `is_active` holds.
fn card(is_active: &str) -> String {
    format!(
        "<div id=card role=button aria-label=Card style=position:absolute;left:50px;top:50px;width:100px;height:100px;touch-action:none></div><script>
        let start, held; card.onpointerdown = it => {{ start = it; setTimeout(() => held = !!start, 300) }}; onpointerup = () => start = null;
        onpointermove = it => {{ if (!start) return; log([it.clientX, it.clientY, it.pointerType]);
            if ({is_active}) card.style.translate = `${{it.x - start.x}}px ${{it.y - start.y}}px`; else start = null }}</script>"
    )
}

#[test]
fn a_drag_by_a_distance_tells_how_far_the_element_went() {
    let reply = Tab::with(&card("true")).ok("drag", json!({"from_uid": "\"Card\"", "deltaX": 120, "deltaY": 30}));
    assert_has!(reply, "It moved by (120, 30)");
}

#[test]
fn a_sensor_that_needs_a_hold_gets_it() {
    assert_has!(Tab::with(&card("held")).ok("drag", json!({"from_uid": "\"Card\"", "deltaX": 80})), "moved by (80, 0)");
}

#[test]
fn a_path_is_followed_through_each_of_its_points() {
    let tab = Tab::with(&card("true"));
    let path = json!([{"x": 10, "y": 10}, {"x": 90, "y": 10}, {"x": 90, "y": 90}]);
    tab.ok("drag", json!({"from_uid": "\"Card\"", "path": path}));
    let has = |point: &str| tab.js(&format!("logged.map(String).includes('{point},mouse')"));
    assert_eq!([has("140,60"), has("140,140")], [true, true]);
}

#[test]
fn a_drag_stays_on_screen_and_says_so() {
    let reply = Tab::with(&card("true")).ok("drag", json!({"from_uid": "\"Card\"", "deltaX": -5000}));
    assert_has!(reply, "only as far as the edge", "to (0, 100)");
}

#[test]
fn a_drop_on_a_huge_target_lands_where_that_shows() {
    let tab = Tab::with(
        "<button>Node</button><div style=width:600px;height:400px;overflow:auto><div id=sheet role=group aria-label=Sheet style=width:8000px;height:8000px></div></div>
        <script>onmouseup = it => log(document.elementFromPoint(it.x, it.y)?.id)</script>",
    );
    tab.ok("drag", json!({"from_uid": "\"Node\"", "to_uid": "\"Sheet\""}));
    assert_eq!(tab.js("logged"), json!(["sheet"]));
}

#[test]
fn a_target_that_is_only_an_outline_takes_a_drop() {
    let target = "<svg style=margin-left:300px><rect width=200 height=100 fill=none stroke=black /></svg>";
    let tab = Tab::with(&format!("{}{target}", card("true")));
    assert_has!(tab.ok("drag", json!({"from_uid": "\"Card\"", "to_uid": "css=rect"})), "It moved by (308, -42)");
}

#[test]
fn a_drag_over_text_tells_that_it_selected_some() {
    let tab = Tab::with("<span>Some words</span>");
    assert_has!(tab.ok("drag", json!({"from_uid": "css=span", "fromX": 0, "deltaX": 300})), "selected: 10");
}

#[test]
fn a_drag_that_goes_nowhere_is_refused() {
    assert_has!(Tab::with(&card("true")).err("drag", json!({"from_uid": "\"Card\"", "deltaX": 0})), "other than 0");
}

#[test]
fn under_touch_a_drag_is_a_swipe() {
    let tab = Tab::new(&[]);
    tab.ok("emulate", json!({"viewport": "390x844,touch"}));
    tab.show(&card("true"));
    tab.ok("drag", json!({"from_uid": "\"Card\"", "deltaX": 150}));
    assert_eq!(tab.js("logged.at(-1)"), json!([250, 100, "touch"]));
}

#[test]
fn a_held_button_has_the_pressure_of_a_mouse() {
    let tab = Tab::with(&card("log(it.pressure)"));
    tab.ok("drag", json!({"from_uid": "\"Card\"", "path": [{"x": 10, "y": 10}, {"x": 90, "y": 90}]}));
    assert_eq!(tab.js("[...new Set(logged.filter(Number.isFinite))]"), json!([0.5]));
}

fn refused_native_drag(on_start: &str, on_over: &str) -> String {
    let tab = Tab::with(&format!(
        "<p draggable=true ondragstart=\"{on_start}\">Card<p ondragover=\"event.preventDefault(); {on_over}\">Bin"
    ));
    tab.err("drag", json!({"from_uid": "\"Card\"", "to_uid": "\"Bin\""}))
}

#[test]
fn a_drag_whose_start_is_cancelled_is_an_error() {
    assert_has!(refused_native_drag("event.preventDefault()", ""), "The page refused the drag", "dragstart");
}

#[test]
fn a_drop_whose_effect_is_not_allowed_is_an_error() {
    let refusal =
        refused_native_drag("event.dataTransfer.effectAllowed = 'copy'", "event.dataTransfer.dropEffect = 'move'");
    assert_has!(refusal, "dropEffect to move, but effectAllowed is copy");
}

#[test]
fn an_element_that_is_put_back_was_not_dragged() {
    let tab = Tab::with(&format!(
        "{}<script>card.onpointerup = () => Object.assign(card.style, {{translate: '', transition: 'opacity 1s'}})</script>",
        card("true")
    ));
    assert_has!(tab.err("drag", json!({"from_uid": "\"Card\"", "deltaX": 120})), "was then put back");
}

#[test]
fn a_drag_that_nothing_follows_is_no_success() {
    let reply = Tab::with(&card("false")).ok("drag", json!({"from_uid": "\"Card\"", "deltaX": 120}));
    assert_has!(reply, "Nothing followed the pointer");
    assert_lacks!(reply, "Successfully");
}

#[test]
fn an_announcement_does_not_make_a_drag_a_success() {
    let tab = Tab::with(&format!(
        "{}<p id=said aria-live=assertive style=height:1px;overflow:hidden></p><script>card.addEventListener('pointerdown', () => said.textContent = 'Lifted');
        card.onpointerup = () => {{ card.style.translate = ''; said.textContent = 'Returned' }}</script>",
        card("true")
    ));
    assert_has!(tab.err("drag", json!({"from_uid": "\"Card\"", "deltaX": 120})), "was then put back");
}

#[test]
fn the_place_of_a_drop_is_what_lay_there_before_it() {
    let tab = Tab::with(
        "<p id=card draggable=true style=height:100px>Card<p id=done style=height:50px ondragover=event.preventDefault() ondrop=card.remove()>Done<p style=height:300px>Locked",
    );
    assert_has!(tab.ok("drag", json!({"from_uid": "\"Card\"", "to_uid": "\"Done\""})), "let go over <p#done>");
}
