//! The server ends in the middle of a call.

use super::*;

impl Attached {
    fn end_server(&self, signal_name: &str) {
        signal(self.tab.pid(), signal_name);
        self.tab.wait_for_exit();
    }
}

#[test]
fn a_scroller_that_was_opened_for_a_picture_is_put_back() {
    let site = Site::start();
    site.route("/never.png", |_| Response::held());
    let app = Attached::to(site, "<div id=pane style='height: 300px; overflow: auto'><p style='height: 9000px'></div>");
    app.sees("pane.scrollTop = 70, pane.append(Object.assign(new Image(9, 9), {src: '/never.png'}))");
    let _call = app.tab.begin("take_screenshot", json!({"fullPage": true}));
    eventually("the pane to open", || app.sees("pane.clientHeight") != 300);
    app.end_server("TERM");
    assert_eq!(app.sees("[pane.clientHeight, pane.scrollTop, scrollY]"), json!([300, 70, 0]));
}

#[test]
fn probes_and_wrappers_are_taken_out() {
    const FUNCTIONS: &str = "[setTimeout, WebSocket, ResizeObserver.prototype.observe, Response.prototype.json]";
    for ending in ["TERM", "QUIT"] {
        let html = format!(
            "<button onclick='clicked = true'>Go</button><input id=city><script>var clicked, before = {FUNCTIONS}</script>"
        );
        let app = Attached::to(Site::start(), &html);
        let wait = json!({"tool": "wait_for", "arguments": {"text": ["Never"], "timeout": 60_000}});
        let _call = app.tab.begin("explain_steps", json!({"steps": [click_step(), wait], "watch": ["css=input"]}));
        eventually("the click", || app.sees("clicked") == true);
        app.end_server(ending);
        let same = app.sees(&format!("{FUNCTIONS}.map((it, at) => it === before[at])"));
        assert_eq!((same, app.sees("Object.hasOwn(city, 'value')")), (json!([true, true, true, true]), json!(false)));
    }
}

#[test]
fn the_tab_that_loads_a_saved_state_is_closed() {
    let app = Attached::to(Site::start(), "App");
    let origin =
        |n| json!({"origin": format!("http://site{n}.localhost"), "localStorage": [{"name": "a", "value": "b"}]});
    let path = app.tab.temp().join("state.json");
    std::fs::write(&path, json!({"cookies": [], "origins": (0..50).map(origin).collect::<Vec<_>>()}).to_string())
        .unwrap();
    let _call = app.tab.begin("manage_storage", json!({"action": "load", "filePath": path}));
    eventually("the second tab", || app.person.pages().len() == 2);
    app.end_server("TERM");
    eventually("that tab to close", || app.person.pages().len() == 1);
}
