//! The person shows something, and it is replayed in another browser.

use serde_json::{Value, json};

use super::person::*;
use crate::support::*;

fn record(scene: &Scene, arguments: Value) -> Pending {
    let pending = scene.begin("record_steps", arguments);
    sees_banner(scene);
    pending
}

fn sees_banner(scene: &Scene) {
    eventually("the banner", || scene.person.sees(".record").is_some());
}

fn arrives_at(scene: &Scene, path: &str) {
    eventually(path, || scene.server.ok("list_pages", json!({})).contains(path));
    sees_banner(scene);
}

fn finish(scene: &Scene, pending: Pending) -> Value {
    scene.person.click_part(".next");
    outcome(pending)
}

/// Each step after the first, on one line.
fn lines(recording: &Value) -> Vec<String> {
    let line = |step: &Value| {
        let values =
            step["arguments"].as_object().unwrap().values().map(|it| it.as_str().map_or(it.to_string(), String::from));
        [step["tool"].as_str().unwrap().to_owned()].into_iter().chain(values).collect::<Vec<_>>().join(" | ")
    };
    recording["steps"].as_array().unwrap().iter().skip(1).map(line).collect()
}

fn replayed(recording: &Value) -> Server {
    let fresh = Server::start(&[]);
    fresh.ok("run_steps", json!({"steps": recording["steps"]}));
    fresh
}

impl Scene {
    fn shows(&self, deeds: impl FnOnce(&Person)) -> Value {
        let pending = record(self, json!({}));
        deeds(&self.person);
        finish(self, pending)
    }
}

#[test]
fn a_sign_in_across_a_navigation_and_a_frame_replays_from_its_file() {
    let scene = Scene::showing(
        "<form method=post action=/home><label>User <input id=user name=user></label>
        <label>Password <input id=word name=word type=password></label><button>Sign in</button></form>",
    );
    let (person, site) = (&scene.person, &scene.site);
    site.page(
        "/inner",
        "<button style='position:fixed;inset:0' onclick=\"fetch('/paid').then(() => missing())\">Pay</button>",
    );
    let home = format!("<h1>Home</h1><iframe id=frame src={}></iframe>", site.cross_site_url("/inner"));
    site.route("/home", move |it| {
        Response::html(if it.text() == "user=ada&word=tr0ub4dor" { home.clone() } else { "No".into() })
    });
    let path = scene.server.temp().join("bug.json");
    let pending = record(&scene, json!({"tip": "Show me", "filePath": path}));
    person.click("user");
    person.write("ada");
    person.press("Tab");
    person.write("tr0ub4dor");
    person.press("Enter");
    arrives_at(&scene, "/home");
    scene.ok("wait_for", json!({"text": ["Pay"]}));
    // A frame that has just come takes a moment to get input.
    eventually("a click that is recorded", || {
        person.click("frame");
        person.in_overlay("root => root.querySelector('.tally').textContent") != "Recording · 4 steps"
    });
    eventually("the error", || scene.ok("list_console_messages", json!({})).contains("missing"));
    let recording = finish(&scene, pending);
    let wanted = [
        r#"fill | textbox "User" | ada"#,
        "press_key | Tab",
        r#"fill | textbox "Password" | ${secret:PASSWORD}"#,
        "press_key | Enter",
    ];
    assert_eq!(lines(&recording)[..4], wanted);
    assert_has!(recording["caused"].to_string(), "Navigated to", "/paid", "missing is not defined");
    assert_eq!(recording["secrets"], json!(["PASSWORD"]));
    assert_lacks!(recording.to_string() + &std::fs::read_to_string(&path).unwrap(), "tr0ub4dor");

    let (home, paid) = (Home::new(), site.hits("/paid"));
    let secrets = home.write("secrets.json", json!({site.url(""): {"PASSWORD": "tr0ub4dor"}}).to_string());
    let fresh = Server::start(&["--allowUnrestrictedPaths", "--secrets", secrets.to_str().unwrap()]);
    fresh.ok("run_steps", json!({"filePath": path}));
    assert!(site.hits("/paid") > paid);
}

#[test]
fn an_element_is_named_as_it_was_before_the_click() {
    let scene = Scene::showing(
        "<button id=go onclick='this.textContent = `Count ${++count}`'>Count 0</button> <a id=other href=#a>Top</a><script>count = 0</script>",
    );
    let recording = scene.shows(|person| ["go", "other", "go"].into_iter().for_each(|id| person.click(id)));
    assert_eq!(
        lines(&recording),
        [r#"click | button "Count 0""#, r#"click | link "Top""#, r#"click | button "Count 1""#]
    );
    assert_eq!(recording["caused"][0], json!({"step": 2, "effects": [r#"~ button "Count 1""#]}));
}

#[test]
fn explain_steps_takes_a_recording() {
    let scene = Scene::showing("<button id=go>Go</button><script>go.onclick = function pay() { missing() }</script>");
    let recording = scene.shows(|person| person.click("go"));
    assert_has!(
        Server::start(&[]).ok("explain_steps", json!({"steps": recording["steps"]})),
        "pay",
        "missing is not defined"
    );
}

#[test]
fn rows_lists_boxes_and_unnamed_elements_replay() {
    let scene = Scene::showing(
        "<p>Tea <button onclick='log(`tea`)'>Add</button><p>Jam <button class=x onclick='log(`jam`)'><b>Add</b></button>
        <select id=size aria-label=Size onchange='log(this.value)'><option>S<option>M<option>L</select>
        <label id=gift><input type=checkbox onchange='log(this.checked)'> Gift wrap</label>
        <div class=swatch style='width:30px;height:30px' ondblclick='log(`twice`)'></div>
        <canvas id=plot onclick='log(event.offsetX)'></canvas><textarea id=note aria-label=Note></textarea>
        <script>logged = []; log = it => logged.push(it)</script>",
    );
    let recording = scene.shows(|person| {
        person.click("document.querySelector('.x b')");
        person.eval("size.focus()");
        ["ArrowDown", "ArrowDown"].into_iter().for_each(|key| person.press(key));
        person.click("gift");
        (0..2).for_each(|_| person.click("document.querySelector('.swatch')"));
        person.click_at((person.rect("plot").left + 40.0, person.rect("plot").top + 9.0));
        person.click("note");
        ["a", "Enter", "b"].into_iter().for_each(|key| person.press(key));
    });
    assert_eq!(lines(&recording)[..2], [r#"click | button "Add" nth=2"#, r#"fill | combobox "Size" | L"#]);
    assert_eq!(
        replayed(&recording).eval(1, "() => [...logged, note.value]"),
        json!(["jam", "L", true, "twice", 40, "a\nb"])
    );
}

#[test]
fn a_menu_that_a_hover_opens_replays() {
    let scene = Scene::showing(
        "<style>#menu ul { display: none; margin: 0 } #menu:hover ul { display: block }</style>
        <div id=menu>File<ul><li><button id=item onclick='document.title = `opened`'>Open</button></ul></div>",
    );
    let recording = scene.shows(|person| {
        person.mouse("mouseMoved", person.rect("menu").middle());
        person.click("item");
    });
    assert_eq!(replayed(&recording).eval(1, "() => document.title"), "opened");
}

#[test]
fn scrolling_is_kept_where_it_brought_the_element() {
    let scene = Scene::showing(
        "<div id=list style='height:100px;overflow:auto'><div style='height:3000px;position:relative'><button id=row style='position:absolute'></button></div></div>
        <script>(list.onscroll = () => { const at = list.scrollTop / 100 | 0; row.textContent = `Row ${at}`; row.style.top = list.scrollTop + 'px' })();
        row.onclick = () => (document.title = row.textContent)</script>",
    );
    let recording = scene.shows(|person| {
        let (x, y) = person.rect("list").middle();
        person.call(
            "Input.dispatchMouseEvent",
            json!({"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": 900}),
        );
        eventually("the row", || person.eval("row.textContent") == "Row 9");
        person.click("row");
    });
    assert_eq!(replayed(&recording).eval(1, "() => document.title"), "Row 9");
}

#[test]
fn a_drag_replays() {
    let scene = Scene::showing(
        "<div id=knob aria-label=Knob role=button style='width:40px;height:40px;cursor:grab'></div>
        <script>knob.onpointerdown = down => (onpointerup = up => (document.title = Math.round(up.clientX - down.clientX)))</script>",
    );
    let recording = scene.shows(|person| {
        let (x, y) = person.rect("knob").middle();
        [("mousePressed", x), ("mouseMoved", x + 50.0), ("mouseReleased", x + 120.0)]
            .into_iter()
            .for_each(|(kind, x)| person.mouse(kind, (x, y)));
    });
    assert_eq!(replayed(&recording).eval(1, "() => document.title"), "120");
}

#[test]
fn the_browsers_own_buttons_and_dialogs_are_steps() {
    let scene = Scene::showing("<button id=ask onclick='setTimeout(() => confirm(`Sure?`))'>Ask</button>");
    let next = scene.site.page("/next", "Next");
    let recording = scene.shows(|person| {
        person.call("Page.enable", json!({}));
        person.click("ask");
        eventually("the dialog", || scene.ok("list_console_messages", json!({})).contains("Open dialog"));
        person.call("Page.handleJavaScriptDialog", json!({"accept": true}));
        person.call("Page.navigate", json!({"url": next}));
        arrives_at(&scene, "/next");
    });
    assert_eq!(
        lines(&recording),
        [r#"click | button "Ask""#, "handle_dialog | accept", &format!("navigate_page | {next}")]
    );
}

#[test]
fn what_a_script_does_is_no_step() {
    let scene = Scene::showing("<button id=go>Go</button><input id=field>");
    let recording = scene
        .shows(|person| drop(person.eval("go.click(), field.dispatchEvent(new InputEvent('input', {bubbles: true}))")));
    assert!(lines(&recording).is_empty());
}

#[test]
fn a_recording_goes_on_after_a_timeout() {
    let scene = Scene::showing("<button id=one>One</button><button id=two>Two</button>");
    assert_eq!(parsed(&scene.ok("record_steps", json!({"timeout": 200})))["timeout"], true);
    sees_banner(&scene);
    scene.person.click("one");
    assert_eq!(
        lines(&scene.shows(|person| person.click("two"))),
        [r#"click | button "One""#, r#"click | button "Two""#]
    );
}

#[test]
fn a_person_who_closes_the_banner_gives_no_steps() {
    let scene = Scene::showing("<button id=go>Go</button>");
    let pending = record(&scene, json!({}));
    scene.person.click("go");
    scene.person.click_part(".close");
    assert_eq!(outcome(pending), closed());
}

#[test]
fn a_cancelled_call_takes_the_banner_down() {
    let scene = Scene::showing("<button id=go>Go</button>");
    record(&scene, json!({})).cancel();
    eventually("the banner to go", || scene.person.sees_nothing());
}

#[test]
fn the_banner_moves_out_of_the_way() {
    let scene = Scene::showing("");
    let _pending = record(&scene, json!({}));
    assert!(scene.person.sees(".tip").unwrap().top > scene.person.viewport().bottom / 2.0);
    scene.person.click_part(".back");
    eventually("the banner at the top", || scene.person.sees(".tip").unwrap().top < 50.0);
}

#[test]
fn a_click_on_a_sliders_track_keeps_its_place() {
    let scene = Scene::showing(
        "<div style='position:relative;width:200px'><div id=rail style='height:20px' onclick='document.title = event.offsetX'></div>
        <span role=slider id=thumb tabindex=0></span></div><b id=mark style='position:absolute;left:160px;top:12px;width:9px;height:9px;pointer-events:none'></b>",
    );
    let recording = scene.shows(|person| person.click("mark"));
    assert!(replayed(&recording).eval(1, "() => +document.title").as_f64().unwrap() > 140.0, "{recording}");
}

#[test]
fn a_card_a_code_and_a_token_in_the_url_are_recorded_by_name() {
    let scene = Scene::showing("");
    let form = format!(
        "<label>Card <input id=card></label><div id=boxes oninput='event.target.nextSibling?.focus()'>{}</div>
        <button id=pay onclick=\"out.textContent = card.value + ' and ' + [...boxes.children].map(it => it.value).join('')\">Pay</button><p id=out>",
        "<input maxlength=1>".repeat(6)
    );
    scene.visit(&format!("{}?token=q8Zr2LmX94hTw7Kd", scene.site.page("/pay", form)));
    let path = scene.server.temp().join("pay.json");
    let pending = record(&scene, json!({"filePath": path}));
    scene.person.click("card");
    scene.person.write("4000 0566 5566 5556");
    scene.person.click("boxes.firstChild");
    "481937".chars().for_each(|digit| scene.person.press(&digit.to_string()));
    scene.person.click("pay");
    let (recording, file) = (finish(&scene, pending), std::fs::read_to_string(&path).unwrap());
    assert_eq!(recording["secrets"], json!(["TOKEN", "CARD", "CODE"]));
    assert_has!(recording["caused"].to_string(), "<redacted> and <redacted>");
    assert_lacks!(recording.to_string() + &file, "5556", "481937", "q8Zr2", "\\\"7\\\"");

    let values = json!({"TOKEN": "a1b2c3d4e5", "CARD": "4242 4242 4242 4242", "CODE": "730492"});
    let secrets = scene.server.home().write("secrets.json", json!({scene.site.url(""): values}).to_string());
    let fresh = Server::start(&["--allowUnrestrictedPaths", "--secrets", secrets.to_str().unwrap()]);
    fresh.ok("run_steps", json!({"filePath": path}));
    assert_eq!(fresh.eval(1, "() => out.textContent === '4242 4242 4242 4242 and 730492'"), true);
}
