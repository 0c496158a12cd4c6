//! What a call did not cause stands apart.

use super::*;

fn with_slow_answer(handler: &str, status: u16) -> (Tab, Gate) {
    let (tab, gate) = (with_button(handler, "<button>Other</button>"), Gate::new());
    let held = gate.clone();
    tab.site.route("/slow", move |_| Response::text("late").status(status).held_until(&held));
    (tab, gate)
}

#[test]
fn a_late_success_is_told_with_its_action() {
    let (tab, gate) = with_slow_answer("await (await fetch('/slow')).text()", 200);
    assert_has!(effects(&tab.click(GO)), "Request not finished", "/slow [pending]");
    gate.open();
    assert_has!(told_later(&tab, "/slow [200]"), "(from click button \"Go\")");
}

#[test]
fn a_late_failure_is_not_blamed_on_the_next_click() {
    let (tab, gate) = with_slow_answer("await fetch('/slow'); throw new Error('Not saved')", 500);
    tab.js("void (document.querySelectorAll('button')[1].onclick = () => fetch('/release'))");
    tab.site.route("/release", move |_| {
        // Past the moment in which any code may be the click's own handler.
        std::thread::sleep(std::time::Duration::from_millis(300));
        gate.open();
        Response::text("").delayed(std::time::Duration::from_millis(300))
    });
    tab.click(GO);
    let reply = tab.click("button \"Other\"");
    assert_lacks!(effects(&reply), "/slow", "Not saved");
    assert_has!(earlier(&reply), "/slow [500] (from click button \"Go\")", "Not saved");
}

#[test]
fn a_long_timers_outcome_is_told_with_its_action() {
    let tab = with_button("setTimeout(() => { throw new Error('Too late') }, 1500)", "");
    tab.click(GO);
    assert_has!(told_later(&tab, "Too late"), "(from click button \"Go\")");
}

#[test]
fn a_toast_that_passes_between_calls_is_told() {
    let tab = with_button(
        "setTimeout(() => out.innerHTML = '<b>Synced</b>', 1500); setTimeout(() => { out.replaceChildren(); fetch('/done') }, 1700)",
        "",
    );
    tab.click(GO);
    eventually("the toast to pass", || tab.site.hits("/done") == 1);
    assert_has!(earlier(&tab.snapshot()), "Shown for a moment: \"Synced\"");
}

#[test]
fn an_old_documents_error_is_not_told_as_new() {
    let (tab, gate) = (Tab::new(&[]), Gate::new());
    let held = gate.clone();
    tab.site.route("/break", move |_| Response::text("").held_until(&held));
    tab.show("<script>fetch('/break').then(() => { console.error('Broken build'); fetch('/done') })</script>");
    gate.open();
    eventually("the error", || tab.site.hits("/done") == 1);
    let reply = tab.show("Mended");
    assert_has!(earlier(&reply), "Broken build", "in a document that has been left");
    assert_lacks!(effects(&reply), "Broken build");
}

#[test]
fn a_change_from_before_the_action_stands_apart() {
    let (tab, gate) = with_slow_answer("await fetch('/slow'); out.textContent = 'Arrived'; fetch('/done')", 200);
    tab.click(GO);
    gate.open();
    eventually("the change", || tab.site.hits("/done") == 1);
    let reply = tab.click("button \"Other\"");
    assert_has!(earlier(&reply), "\"Arrived\"");
    assert_eq!(effects(&reply), "- Nothing changed");
}

#[test]
fn an_error_that_a_list_left_out_is_still_told() {
    let (tab, gate) = with_slow_answer(
        "await fetch('/slow'); ['first', 'second'].forEach(it => console.error(it)); fetch('/done')",
        200,
    );
    tab.click(GO);
    gate.open();
    eventually("the errors", || tab.site.hits("/done") == 1);
    let reply = tab.ok("list_console_messages", json!({"types": ["error"], "pageSize": 1}));
    assert_has!(earlier(&reply), "second");
    assert_lacks!(earlier(&reply), "first");
}

#[test]
fn a_script_in_between_does_not_pass_an_old_change_to_the_next_click() {
    let (tab, gate) = with_slow_answer("await fetch('/slow'); out.textContent = 'Arrived'; fetch('/done')", 200);
    tab.click(GO);
    gate.open();
    eventually("the change", || tab.site.hits("/done") == 1);
    tab.js("document.title");
    assert_has!(earlier(&tab.click("button \"Other\"")), "\"Arrived\"");
}

#[test]
fn what_a_timer_does_after_its_dialog_is_the_answers_effect() {
    let tab = with_button("setTimeout(() => confirm('Save?') && fetch('/broken'), 50)", "");
    tab.click(GO);
    assert_has!(effects(&tab.ok("handle_dialog", json!({"action": "accept"}))), "/broken [500]");
}
