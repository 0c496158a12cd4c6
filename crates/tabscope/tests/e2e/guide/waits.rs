//! Every reply of a wait.

use serde_json::json;

use super::person::*;
use crate::support::*;

const SAVE: &str = r#"button "Save""#;

#[test]
fn a_click_and_the_tips_buttons_end_a_wait() {
    let scene = Scene::showing(
        r#"<button id=save onclick="window.saves = (window.saves ?? 0) + 1">Save</button>
        <p style="margin-top:200px"><button id=other>Other</button> <button id=ask onclick="confirm('Sure?')">Ask</button>
        <div id=menu role=button tabindex=0 onpointerdown="cover.hidden = false">Menu</div>
        <div id=cover hidden style="position:fixed;inset:0"></div>"#,
    );
    let person = &scene.person;
    assert_has!(scene.err("wait_for_action", json!({})), "nothing to wait for", "highlight");

    scene.highlight(SAVE);
    person.click("other");
    person.eval("save.click(); save.dispatchEvent(new PointerEvent('click', {bubbles: true}))");
    scene.assert_nothing_yet();
    person.sees_guide_on("save");
    let waits = [scene.begin("wait_for_action", json!({})), scene.begin("monitor_action", json!({}))];
    assert_has!(scene.ok("take_snapshot", json!({})), SAVE);
    person.click("save");
    waits.into_iter().for_each(|wait| assert_eq!(outcome(wait), used("click")));
    assert_eq!(person.eval("saves"), 3);
    eventually("the overlay to go", || person.sees_nothing());

    // What happens between two waits is told once.
    scene.highlight(SAVE);
    scene.assert_nothing_yet();
    person.click("save");
    assert_eq!(scene.wait(), used("click"));
    assert_has!(scene.err("wait_for_action", json!({})), "nothing to wait for");

    for (button, reply) in [(".next", done_by("next")), (".close", closed())] {
        scene.highlight(SAVE);
        let wait = scene.begin("wait_for_action", json!({}));
        person.click_part(button);
        assert_eq!(outcome(wait), reply);
        scene.highlight(SAVE);
        person.click_part(button);
        eventually("the overlay to go", || person.sees_nothing());
        assert_eq!(scene.wait(), reply);
    }

    scene.highlight(SAVE);
    scene.highlight(r#"button "Other""#);
    person.click("save");
    scene.assert_nothing_yet();
    assert_has!(scene.ok("clear_highlight", json!({})), "Cleared");
    eventually("the overlay to go", || person.sees_nothing());
    assert_has!(scene.ok("clear_highlight", json!({})), "Nothing");

    let unmarked = json!({"uid": scene.server.uid(scene.page, SAVE), "timeout": 100});
    assert_eq!(parsed(&scene.ok("wait_for_action", unmarked)), json!({"timeout": true}));
    assert!(person.sees_nothing());
    person.click("save");
    assert_eq!(scene.wait(), used("click"));

    scene.highlight(r#"button "Menu""#);
    person.click("menu");
    assert_eq!(scene.wait(), used("click"));
    let highlight = || scene.ok("highlight", json!({"uid": SAVE, "tip": "Here"}));
    assert_has!(highlight(), "Another element covers it");
    person.eval("cover.hidden = save.disabled = true");
    assert_has!(highlight(), "It is disabled");
    person.eval("save.disabled = false");
    assert_lacks!(highlight(), "cannot");

    scene.highlight(r#"button "Ask""#);
    let (x, y) = person.rect("ask").middle();
    person.mouse("mousePressed", (x, y));
    let release = json!({"type": "mouseReleased", "x": x, "y": y, "button": "left", "clickCount": 1});
    person.cdp.send(&person.session, "Input.dispatchMouseEvent", release);
    assert_eq!(scene.wait(), used("click"));
}

#[test]
fn a_field_is_done_when_its_value_is_finished() {
    let scene = Scene::showing(
        r#"<style>body > * {display:block; margin:0 0 20px 400px}</style>
        <input id=secret type=password aria-label=Password><input id=city aria-label=City>
        <select id=size aria-label=Size><option>S<option>M</select>
        <label id=terms><input id=agree type=checkbox style="position:absolute;opacity:0;width:1px;height:1px">Agree</label>
        <div id=notes contenteditable role=textbox aria-label=Notes style="min-height:30px"></div>
        <button id=away style="margin:150px 0 0">Away</button>"#,
    );
    let person = &scene.person;

    scene.highlight(r#"textbox "Password""#);
    person.eval("secret.focus(); document.execCommand('insertText', false, 'x'); secret.blur(); secret.value = ''");
    person.click("secret");
    person.click("away");
    person.click("secret");
    person.write("hunter2");
    scene.assert_nothing_yet();
    person.press("Tab");
    assert_eq!(scene.wait(), used("change"));
    assert_eq!(person.eval("document.activeElement.id"), "city");

    scene.highlight(r#"textbox "City""#);
    person.write("oslo");
    person.press("Enter");
    assert_eq!(scene.wait(), used("change"));

    // A press on the tip does not take the focus, and with it finish the field.
    scene.highlight(r#"textbox "City""#);
    person.write("x");
    person.click_part(".next");
    assert_eq!(scene.wait(), done_by("next"));

    scene.highlight(r#"combobox "Size""#);
    person.eval("size.focus()");
    person.press("ArrowDown");
    assert_eq!(scene.wait(), used("change"));

    scene.highlight(r#"checkbox "Agree""#);
    person.sees_guide_on("terms");
    person.eval("agree.click(); terms.click()");
    scene.assert_nothing_yet();
    person.click("terms");
    assert_eq!(scene.wait(), used("click"));

    scene.highlight(r#"textbox "Notes""#);
    person.click("notes");
    person.write("a");
    person.press("Enter");
    scene.assert_nothing_yet();
    person.click("away");
    assert_eq!(scene.wait(), used("change"));
}

#[test]
fn conditions_hold_across_navigations() {
    let scene = Scene::showing(
        r#"<button id=save>Save</button><ul style="margin-top:200px">
        <li>Tea <button id=tea onclick="this.parentNode.remove()">Delete</button><li>Jam <button>Delete</button></ul>"#,
    );
    let (person, site) = (&scene.person, &scene.site);
    assert_has!(scene.err("monitor_action", json!({"untilSelector": "a[["})), "not a valid CSS selector");
    assert_has!(scene.err("monitor_action", json!({"untilGone": true})), "nothing to wait for");
    assert_has!(scene.err("highlight", json!({"uid": SAVE, "tip": " "})), "tip is empty");
    assert_has!(scene.err("highlight", json!({"uid": SAVE, "tip": "x".repeat(2001)})), "at most 2000");

    // The next row's button is not this one's replacement.
    let tea = scene.server.eval(scene.page, "() => tea")["uid"].as_str().unwrap().to_owned();
    scene.highlight(&tea);
    let wait = scene.begin("monitor_action", json!({"untilGone": true}));
    person.click("tea");
    assert_eq!(outcome(wait), done_by("gone"));
    assert_has!(scene.err("highlight", json!({"uid": tea, "tip": "Here"})), "no longer exists");
    assert_has!(scene.err("wait_for_action", json!({"uid": tea})), "no longer exists");

    let save = scene.server.uid(scene.page, SAVE);
    scene.highlight(&save);
    person.eval("save.hidden = true");
    assert_has!(scene.err("wait_for_action", json!({})), "left the page before the person used it");
    assert_has!(scene.err("highlight", json!({"uid": save, "tip": "Here"})), "not visible");
    person.eval("save.hidden = false");

    // A click is not the condition, and a URL that came and went between two waits still counts.
    scene.highlight(SAVE);
    person.click("save");
    let until_saved = json!({"untilUrl": "#café", "timeout": 200});
    assert_eq!(parsed(&scene.ok("monitor_action", until_saved.clone())), json!({"timeout": true}));
    person.eval("history.pushState(0, '', '#café'); history.pushState(0, '', '#list')");
    scene.server.eval(scene.page, "() => 0");
    let reply = parsed(&scene.ok("monitor_action", until_saved));
    assert_eq!(reply, json!({"done": true, "by": "url", "url": site.url("/app#caf%C3%A9")}));
    eventually("the overlay to go", || person.sees_nothing());

    for condition in [json!({"untilUrl": "/never"}), json!({"untilSelector": ".never"})] {
        scene.highlight(SAVE);
        let replaced = scene.begin("monitor_action", condition.clone());
        scene.highlight(SAVE);
        assert_eq!(outcome(replaced), closed());
        let cleared = scene.begin("monitor_action", condition);
        assert_has!(scene.ok("clear_highlight", json!({})), "Cleared");
        assert_eq!(outcome(cleared), closed());
    }

    site.page("/login", "<button>Sign in</button>");
    let home = site.page("/home", "<button>Save</button>");
    scene.highlight(SAVE);
    let by_url = scene.begin("monitor_action", json!({"untilUrl": "/home?step=2"}));
    let by_selector = scene.begin("monitor_action", json!({"untilSelector": ".ready", "pollMs": 30}));
    scene.visit(&site.cross_site_url("/login"));
    scene.visit(&format!("{home}?step=2&q=typed#/find?name=typed"));
    let reply = outcome(by_url);
    assert_eq!(reply["url"], format!("{home}?step=2&q=<redacted>#/find?name=<redacted>"));
    assert!(!by_selector.is_done());
    person.eval("document.body.className = 'ready'");
    assert_eq!(outcome(by_selector), done_by("selector"));

    scene.highlight(SAVE);
    person.eval("location = '/login?q=typed'");
    let lost = scene.err("wait_for_action", json!({}));
    assert_has!(lost, "before the person used it", "/login");
    assert_lacks!(lost, "typed");
}

#[test]
fn a_click_that_navigates_across_origins_is_never_lost() {
    let scene = Scene::showing("");
    let (person, site) = (&scene.person, &scene.site);
    let urls = [site.url("/here"), site.cross_site_url("/there")];
    let link = |to: &str| format!(r#"<a href="{to}" style="position:fixed;left:0;top:0;padding:40px">Go</a>"#);
    site.page("/here", link(&urls[1]));
    site.page("/there", link(&urls[0]));
    scene.visit(&urls[0]);
    for round in 0..100 {
        scene.highlight(r#"link "Go""#);
        // Every other click comes before its wait.
        let early = (round % 2 == 0).then(|| scene.begin("wait_for_action", json!({})));
        person.click_at((40.0, 40.0));
        assert_eq!(early.map_or_else(|| scene.wait(), outcome), used("click"), "round {round}");
        let arrival = parsed(&scene.ok("monitor_action", json!({"untilUrl": urls[(round + 1) % 2]})));
        assert_eq!(arrival["by"], "url");
    }
}

#[test]
fn each_tab_has_its_own_guide_and_closing_one_is_told() {
    let scene = Scene::showing("<button id=save>Save</button>");
    let (server, site) = (&scene.server, &scene.site);
    let guided_tab = |path: &str| {
        let page = server.open(site.page(path, "<button>Save</button>"));
        server.ok("highlight", json!({"pageId": page, "uid": SAVE, "tip": "Here"}));
        (json!({"pageId": page}), Person::at(&scene.chrome, path))
    };
    let close = |person: Person| person.cdp.send(&person.session, "Page.close", json!({}));
    scene.highlight(SAVE);
    let (second, at_second) = guided_tab("/second");
    let (third, at_third) = guided_tab("/third");
    let wait = server.begin("wait_for_action", second);

    scene.person.click("save");
    assert_eq!(scene.wait(), used("click"));
    assert!(!wait.is_done() && at_second.sees(".ring").is_some());
    close(at_second);
    assert_eq!(outcome(wait), closed());

    close(at_third);
    eventually("the tab to close", || !server.ok("list_pages", json!({})).contains("/third"));
    assert_eq!(parsed(&server.ok("wait_for_action", third)), closed());
}

#[test]
fn calls_that_come_together_keep_their_order() {
    let scene = Scene::showing("<button id=save>Save</button>");
    let (server, person, page) = (&scene.server, &scene.person, scene.page);
    let highlight = json!({"pageId": page, "uid": SAVE, "tip": "Here"});

    let shown = server.begin("highlight", highlight.clone());
    let wait = server.begin("wait_for_action", json!({"pageId": page}));
    assert!(!shown.wait().is_error);
    person.click("save");
    assert_eq!(outcome(wait), used("click"));

    let steps = json!([{"tool": "highlight", "arguments": highlight.to_string()}, {"tool": "wait_for_action"}]);
    let run = server.begin("run_steps", json!({"pageId": page, "steps": steps}));
    person.sees_guide_on("save");
    person.click("save");
    assert_has!(run.wait().text, &used("click").to_string());

    let shown = server.begin("highlight", highlight);
    assert_has!(scene.ok("clear_highlight", json!({})), "Cleared");
    assert!(!shown.wait().is_error);
    eventually("the overlay to go", || person.sees_nothing());
}

#[test]
fn an_app_may_finish_the_step_without_a_click_or_a_blur() {
    let scene = Scene::showing(
        r#"<input id=city role=combobox aria-label=City>
        <div id=oslo onmousedown="event.preventDefault()" onclick="city.value = 'Oslo'" style="margin-top:200px">Oslo</div>
        <input id=code aria-label=Code oninput="if (value.length == 2) this.remove()">
        <button id=leave onmousedown="location = '/next'">Leave</button>"#,
    );
    let person = &scene.person;
    scene.site.page("/next", "Next");

    scene.highlight(r#"combobox "City""#);
    person.click("city");
    person.click("oslo");
    assert_eq!(scene.wait(), used("change"));

    scene.highlight(r#"textbox "Code""#);
    person.click("code");
    person.write("42");
    assert_eq!(scene.wait(), used("change"));

    scene.highlight(r#"button "Leave""#);
    person.mouse("mousePressed", person.rect("leave").middle());
    assert_eq!(scene.wait(), used("click"));
}
