//! What an action's reply says of the page.

use super::*;

#[test]
fn a_dead_button_changes_nothing() {
    assert_eq!(effects(&with_button("", "").click(GO)), "- Nothing changed");
}

#[test]
fn a_dead_buttons_ripple_is_no_change() {
    let tab = with_button("go.append(document.createElement('span')); go.className = 'pressed'", "");
    assert_has!(effects(&tab.click(GO)), "Nothing changed");
}

#[test]
fn a_change_of_style_is_a_change() {
    let told = effects(&with_button("document.body.className = 'dark'", "").click(GO));
    assert_eq!(told, "- Markup or styles changed, but no text or control");
}

#[test]
fn a_change_that_was_not_read_is_said_to_be_unread() {
    let tab = with_button("out.textContent = 'Done'", "");
    tab.ok("performance_start_trace", json!({"reload": false, "autoStop": false}));
    assert_has!(effects(&tab.click(GO)), "The page changed; take_snapshot");
}

#[test]
fn a_click_on_a_canvas_is_not_said_to_change_nothing() {
    let tab = with_button("", "<canvas role=img aria-label=Map></canvas>");
    assert_has!(effects(&tab.click("\"Map\"")), "could not be read");
}

#[test]
fn a_key_that_moves_the_focus_says_where() {
    let tab = with_button("", "");
    assert_has!(effects(&tab.ok("press_key", json!({"key": "Tab"}))), "The focus moved to <button#go>");
}

#[test]
fn an_alert_that_comes_and_goes_is_told() {
    let tab = with_button(
        "setTimeout(() => toast.textContent = 'Card declined', 300); setTimeout(() => toast.textContent = '', 700)",
        "<div id=toast role=alert></div>",
    );
    assert_has!(effects(&tab.click(GO)), "Shown for a moment: \"Card declined\"");
}

#[test]
fn a_toast_that_is_added_and_removed_is_told() {
    let tab = with_button("out.innerHTML = '<b>Copied</b>'; setTimeout(() => out.replaceChildren(), 300)", "");
    assert_has!(effects(&tab.click(GO)), "Shown for a moment: \"Copied\"");
}

#[test]
fn a_warning_is_told() {
    assert_has!(effects(&with_button("console.warn('Low stock')", "").click(GO)), "Console warning msgid=1: Low stock");
}

#[test]
fn a_logpoints_output_is_told() {
    let tab = Tab::new(&[]);
    tab.site.route("/app.js", |_| Response::script("function add(count) {\n  return count + 1\n}"));
    tab.show("<script src=/app.js></script><button onclick=add(41)>Go</button>");
    tab.ok("set_logpoints", json!({"logpoints": ["app.js:2 'count is', count"]}));
    assert_has!(effects(&tab.click(GO)), "Logpoint msgid=1: count is 41");
}

#[test]
fn a_form_that_comes_back_tells_what_is_wrong() {
    let tab = Tab::with("<form method=post action=/save><button>Go</button></form>");
    tab.site.page(
        "/save",
        "<p class=errornote>Correct the error below.</p><form><ul id=why class=errorlist><li>This field is required.</ul>
         <label>Name <input id=name aria-invalid=true aria-describedby=why></label></form>",
    );
    assert_has!(
        effects(&tab.click(GO)),
        "Alert: Correct the error below.",
        "Invalid field <input#name> \"Name\": This field is required."
    );
}

#[test]
fn a_form_that_the_browser_holds_back_names_its_field() {
    let tab = Tab::with("<form><input aria-label=Name required><button>Go</button></form>");
    assert_has!(effects(&tab.click(GO)), "Invalid field <input> \"Name\": Please fill");
}

#[test]
fn a_viewport_is_told_in_a_few_words() {
    let tab = Tab::with("");
    tab.ok("emulate", json!({"viewport": "390x844x2,mobile,touch"}));
    assert_has!(tab.snapshot(), "Emulating viewport: 390x844x2,mobile,touch\n");
}
