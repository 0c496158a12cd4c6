//! What input does beside the DOM and the network.

use super::*;

const PAINT: &str = "board.getContext('2d').fillRect(0, 0, 9, 9)";

fn effects_of(handler: &str, more: &str) -> String {
    effects(&with_button(handler, more).click(GO))
}

#[test]
fn a_drawing_names_its_canvas() {
    assert_eq!(
        effects_of(PAINT, "<canvas id=board></canvas>"),
        "- The canvas <canvas#board> was redrawn; a screenshot shows it"
    );
}

#[test]
fn a_drawing_in_the_next_frame_is_told() {
    assert_has!(effects_of(&format!("requestAnimationFrame(() => {PAINT})"), "<canvas id=board></canvas>"), "redrawn");
}

#[test]
fn a_drawing_after_a_quiet_looking_timer_is_told_each_time() {
    let tab = with_button(&format!("setTimeout(() => {PAINT}, 100)"), "<canvas id=board></canvas>");
    for _ in 0..4 {
        assert_has!(effects(&tab.click(GO)), "redrawn");
    }
}

#[test]
fn a_canvas_outside_the_document_is_no_effect() {
    assert_eq!(
        effects_of(&format!("const board = document.createElement('canvas'); {PAINT}"), ""),
        "- Nothing changed"
    );
}

#[test]
fn a_canvas_that_is_always_redrawn_is_not_the_clicks_effect() {
    let animated = format!(
        "<canvas id=board></canvas><script>(function draw() {{ {PAINT}; requestAnimationFrame(draw) }})()</script>"
    );
    assert_eq!(
        effects_of("", &animated),
        "- The canvas <canvas#board> was already being redrawn; a screenshot shows it"
    );
}

#[test]
fn copied_text_is_told_without_its_value() {
    assert_eq!(effects_of("navigator.clipboard.writeText('share/42')", ""), "- Copied to the clipboard");
}

#[test]
fn a_copy_by_the_old_command_is_told() {
    let handler = "getSelection().selectAllChildren(go); document.execCommand('copy')";
    assert_has!(effects_of(handler, ""), "Copied to the clipboard");
}

#[test]
fn cleared_storage_is_told_by_its_keys() {
    let told = effects_of("localStorage.clear()", "<script>localStorage.cart = localStorage.theme = 'x'</script>");
    assert_eq!(told, "- localStorage: removed \"cart\", \"theme\"");
}

#[test]
fn a_write_to_session_storage_is_told_without_its_value() {
    assert_eq!(effects_of("sessionStorage.draft = 'private'", ""), "- sessionStorage: set \"draft\"");
}

#[test]
fn a_cookie_that_a_script_sets_is_told_by_its_name() {
    assert_eq!(effects_of("document.cookie = 'consent=yes'", ""), "- Cookies: set \"consent\"");
}

#[test]
fn a_cookie_that_the_server_removes_is_told() {
    let tab = with_button("fetch('/out')", "<script>document.cookie = 'sid=1'</script>");
    tab.site.route("/out", |_| Response::empty(204).header("Set-Cookie", "sid=; Max-Age=0"));
    assert_has!(effects(&tab.click(GO)), "Cookies: removed \"sid\"");
}

#[test]
fn a_write_to_a_database_is_told_by_its_store() {
    let tab = with_button("db.transaction('notes', 'readwrite').objectStore('notes').put('x', 1)", "");
    tab.js("new Promise(done => Object.assign(indexedDB.open('app'), {onupgradeneeded: it => it.target.result.createObjectStore('notes'), onsuccess: it => done(!(window.db = it.target.result))}))");
    assert_eq!(effects(&tab.click(GO)), "- IndexedDB: wrote to the store \"notes\"");
}

fn hovered(closed: &str, open: &str) -> String {
    let tab = Tab::with(&format!(
        "<style>nav ul {{ {closed} }} nav:hover ul {{ {open} }}</style><p>Top<nav><a href=#>Shop</a><ul><li><a href=#>Lamps</a></ul></nav>"
    ));
    tab.snapshot();
    tab.ok("hover", json!({"uid": "link \"Shop\""}))
}

#[test]
fn a_menu_that_a_style_rule_opens_is_told() {
    assert_has!(hovered("display: none", "display: block"), "link \"Lamps\"");
}

#[test]
fn a_menu_that_fades_in_after_a_delay_is_told() {
    assert_has!(hovered("opacity: 0; transition: opacity .2s .1s", "opacity: 1"), "link \"Lamps\"");
}
