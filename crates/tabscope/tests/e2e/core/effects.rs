use serde_json::json;

use super::*;

#[test]
fn a_click_says_what_it_caused() {
    let tab = Tab::with(
        "<button>Idle</button><button onclick=\"null.go()\">Throw</button><a href=/tab target=_blank>Tab</a><a href=/next>Next</a>
        <button onclick=\"fetch('/save', {method: 'POST'}).then(r => r.text()).then(text => out.textContent = text)\">Save</button><output id=out></output>
        <a href=/export>Export</a><a download=notes.txt href='data:,hello'>Notes</a>",
    );
    tab.site.route("/save", |_| {
        Response::text("Name is missing").status(422).delayed(std::time::Duration::from_millis(150))
    });
    tab.site
        .route("/export", |_| Response::text("a,b").header("Content-Disposition", "attachment; filename=report.csv"));
    tab.site.route("/next", |_| Response::html("<p>Lost").status(404));
    tab.site.page("/tab", "<p>Tab");
    assert_eq!(tab.click("button \"Idle\""), "Successfully clicked on the element\n## Effects\n- Nothing changed");
    assert_has!(
        tab.click("button \"Throw\""),
        "## Effects\n- Console error msgid=1: Uncaught TypeError: Cannot read properties of null"
    );
    assert_has!(tab.click("button \"Save\""), "Request failed: reqid=2 POST", "/save [422]", "\"Name is missing\"");

    for (link, name, content) in
        [("Export", "report.csv", "a,b"), ("Export", "report (2).csv", "a,b"), ("Notes", "notes.txt", "hello")]
    {
        let mut told = tab.click(&format!("link \"{link}\""));
        eventually("the download", || {
            told.contains("Downloaded") || {
                told = tab.snapshot();
                false
            }
        });
        let path = told.lines().find_map(|line| line.strip_prefix("- Downloaded ")?.split_once(" to ")).unwrap().1;
        assert!(path.ends_with(name), "{told}");
        assert_eq!(std::fs::read_to_string(path).unwrap(), content);
    }
    assert_has!(tab.click("link \"Tab\""), &format!("Opened a new tab, page 2: {}", tab.site.url("/tab")));
    eventually("the tab's request", || tab.ok("list_network_requests", json!({"pageId": 2})).contains("/tab [200]"));
    assert_has!(
        tab.ok("click", json!({"pageId": 1, "uid": "link \"Next\""})),
        &format!("Navigated to {} [404]", tab.site.url("/next"))
    );
}

#[test]
fn what_never_ends_holds_no_reply_and_what_comes_later_is_told_next() {
    let (tab, gate) = (Tab::new(&[]), Gate::new());
    let held = gate.clone();
    tab.site.route("/poll", move |_| Response::empty(503).held_until(&held));
    tab.site.route("/tick", |_| Response::text(""));
    tab.show(
        "<button onclick=\"fetch('/poll').then(() => console.error('Lost the server'))\">Listen</button><p id=clock aria-hidden=true></p>
        <script>(function tick(time) { clock.textContent = time; requestAnimationFrame(tick) })(); setInterval(() => fetch('/tick'), 50)</script>",
    );
    assert_has!(tab.click("button \"Listen\""), "Request not finished: reqid=", "/poll [pending]");
    gate.open();
    let mut told = String::new();
    eventually("the late effects", || {
        told += &tab.snapshot();
        told.contains("Lost the server")
    });
    assert_has!(told, "/poll [503]");
    assert_lacks!(tab.snapshot(), "## Effects");
}

#[test]
fn a_popup_is_seen_from_its_first_script_and_a_click_may_close_it() {
    let tab = Tab::with("<button onclick=\"window.open('/popup')\">Sign in</button>");
    tab.site.page("/popup", "<script>fetch('/first')</script><button onclick='window.close()'>Allow</button>");
    tab.click("button \"Sign in\"");
    eventually("the popup's requests", || tab.ok("list_network_requests", json!({"pageId": 2})).contains("/first"));
    assert_has!(tab.ok("click", json!({"pageId": 2, "uid": "button \"Allow\""})), "Successfully clicked");
    eventually("the closing", || !tab.ok("list_pages", json!({})).contains("2: "));
}

#[test]
fn an_error_among_the_effects_is_masked_as_it_is_in_the_console() {
    let tab =
        Tab::with("<button onclick=\"console.error('Refused', {user: 'ada', password: 'fake-one'})\">Go</button>");
    let told = tab.click("button \"Go\"");
    assert_has!(told, r#"Refused {user: "ada", password: "<redacted>"}"#);
    assert_lacks!(told, "fake-");
}
