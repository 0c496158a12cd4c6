//! A click does not wait again for what has been seen to change nothing.

use super::*;

const COUNT: &str = "out.textContent = ++clicks;";
const UNDER_WAY: &str = "Timer still running";

fn counting(handler: &str, more: &str) -> Tab {
    with_button(&format!("{COUNT} {handler}"), &format!("<script>var clicks = 0</script>{more}"))
}

/// The effects of the second of two clicks.
fn second_click(tab: &Tab) -> String {
    assert_lacks!(effects(&tab.click(GO)), "still running");
    effects(&tab.click(GO))
}

#[test]
fn a_timer_that_did_nothing_is_only_named_the_next_time() {
    let tab = counting("setTimeout(() => localStorage.clicks = clicks, 900)", "");
    assert_has!(second_click(&tab), UNDER_WAY, "\"2\"");
}

#[test]
fn a_timer_with_any_effect_is_waited_for_again() {
    for effect in [
        "field.value = clicks",
        "fetch('/ok')",
        "field.focus()",
        "console.error(clicks)",
        "setTimeout(() => field.value = clicks, 100)",
    ] {
        let tab = counting(&format!("setTimeout(() => {{ {effect} }}, 600)"), "<input id=field>");
        assert_lacks!(second_click(&tab), UNDER_WAY);
    }
}

#[test]
fn a_quiet_timer_is_told_from_one_beside_it_that_is_not() {
    let tab = counting("setTimeout(() => out.textContent += ' saved', 300); setTimeout(() => {}, 1000)", "");
    assert_has!(second_click(&tab), UNDER_WAY, "\"2 saved\"");
}

#[test]
fn a_change_that_comes_well_before_a_quiet_timer_is_not_laid_to_it() {
    let later = "out.animate({color: ['red', 'blue']}, 200).onfinish = () => out.after('Seen')";
    assert_has!(second_click(&counting(&format!("{later}; setTimeout(() => {{}}, 1000)"), "")), UNDER_WAY);
}

#[test]
fn a_helper_that_sets_timers_is_judged_for_each_caller() {
    let script = "<script>const later = work => setTimeout(work, 600)</script>";
    let tab = counting("if (clicks == 1) later(() => {});\nelse later(() => out.textContent = 'Late')", script);
    assert_has!(second_click(&tab), "\"Late\"");
}

#[test]
fn a_timer_is_judged_for_each_control() {
    let script = "<button>Other</button><script>onclick = ({target}) => {
        out.textContent += '.'; setTimeout(() => target.id || fetch('/broken'), 600) }</script>";
    let tab = with_button("", script);
    assert_has!(second_click(&tab), UNDER_WAY);
    assert_has!(effects(&tab.click("button \"Other\"")), "/broken [500]");
}

#[test]
fn a_change_by_a_quiet_timer_is_not_the_next_clicks() {
    let other = "<button onclick='setTimeout(() => {}, 1000)'>Other</button>";
    let tab = counting("setTimeout(() => clicks > 1 && out.after('Limit'), 700)", other);
    assert_has!(second_click(&tab), UNDER_WAY);
    let reply = tab.click("button \"Other\"");
    assert_has!(earlier(&reply), "Limit");
    assert_lacks!(effects(&reply), "Limit");
}

#[test]
fn a_reload_lets_a_quiet_timer_store_its_value_first() {
    let tab = counting("setTimeout(() => localStorage.clicks = clicks, 900)", "");
    assert_has!(second_click(&tab), UNDER_WAY);
    tab.ok("navigate_page", json!({"type": "reload"}));
    assert_eq!(tab.js("localStorage.clicks"), "2");
}

#[test]
fn a_click_that_has_changed_nothing_waits_for_a_quiet_timer() {
    let handler = "if (++clicks == 1) out.textContent = 'First'; setTimeout(() => clicks > 1 && fetch('/broken'), 600)";
    assert_has!(second_click(&with_button(handler, "<script>var clicks = 0</script>")), "/broken [500]");
}

#[test]
fn typing_waits_for_a_quiet_timer() {
    let handler = "out.textContent = value; setTimeout(() => value == 'boom' && fetch('/broken'), 600)";
    let tab = with_button("", &format!("<input aria-label=Search oninput=\"{handler}\">"));
    tab.fill("textbox \"Search\"", "fine");
    assert_has!(effects(&tab.fill("textbox \"Search\"", "boom")), "/broken [500]");
}

#[test]
fn what_a_quiet_timer_does_after_all_is_told_as_earlier() {
    let tab = counting("setTimeout(() => clicks > 1 && fetch('/broken'), 900)", "");
    assert_has!(second_click(&tab), UNDER_WAY);
    assert_has!(told_later(&tab, "/broken [500]"), "(from click button \"Go\")");
}

#[test]
fn a_timer_that_changed_the_page_after_all_is_waited_for_from_then_on() {
    let tab = counting("setTimeout(() => { if (clicks > 1) out.textContent += ' saved' }, 900)", "");
    assert_has!(second_click(&tab), UNDER_WAY);
    eventually("the timer", || tab.snapshot().contains("saved"));
    assert_has!(effects(&tab.click(GO)), "3 saved");
}

fn sliding(at_end: &str) -> Tab {
    let slide = format!("box.animate({{marginLeft: ['9px', '50px']}}, 900).onfinish = () => {{ {at_end} }}");
    counting(&slide, "<p id=box>Box</p>")
}

#[test]
fn an_animation_that_changed_nothing_is_only_named_the_next_time() {
    assert_has!(second_click(&sliding("")), "Animation still running", "\"2\"");
}

#[test]
fn an_animation_that_ends_in_a_change_is_waited_for_again() {
    assert_has!(second_click(&sliding("box.textContent = `Moved ${clicks}`")), "\"Moved 2\"");
}

#[test]
fn what_fades_in_is_told_each_time() {
    let fade = "const note = document.createElement('p'); note.append(`Note ${clicks}`); out.after(note);
        note.animate({opacity: [0, 1]}, {duration: 300, delay: 300, fill: 'backwards'})";
    assert_has!(second_click(&counting(fade, "")), "\"Note 2\"");
}
