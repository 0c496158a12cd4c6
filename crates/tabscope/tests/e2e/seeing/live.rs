//! The model of a page is kept up to date by what changes, and is never stale.

use super::*;

const STEPS: usize = 30;

/// A server that has just attached has never seen the page, so its reading is a fresh one.
fn follows_random_changes(seed: u32) {
    let (chrome, site) = (Chrome::start(&[]), Site::start());
    let attach = || Server::bare(&["--browserUrl", &chrome.url()]);
    let server = attach();
    let page = server.open(format!("{}?{seed}", site.page("/changing", include_str!("pages/changing.html"))));
    let cdp = chrome.cdp();
    let session = cdp.attach("/changing");
    let read = |server: &Server| {
        let pages = server.ok("list_pages", json!({}));
        let id = pages
            .lines()
            .find(|line| line.contains("127.0.0.1"))
            .and_then(|line| line.split(':').next()?.parse::<u64>().ok());
        let file = server.temp().join("snapshot.txt");
        server.ok("take_snapshot", json!({"pageId": id.unwrap(), "filePath": file}));
        outline(&std::fs::read_to_string(file).unwrap())
    };
    let mut history = Vec::new();
    for step in 0..STEPS {
        // Between two readings, the model follows the page through looks that are not thorough too.
        for _ in 0..3 {
            history.push(cdp.eval(&session, "change()").to_string());
            server.ok("wait_for", json!({"pageId": page, "uid": "css=#corner", "state": "enabled"}));
        }
        if step % 4 == 1 {
            let place = if step % 8 == 1 { 10 } else { 300 };
            cdp.call_in(&session, "Input.dispatchMouseEvent", json!({"type": "mouseMoved", "x": place, "y": place}));
        } else if step % 4 == 3 {
            let width = [450, 580, 900][step % 3];
            let metrics = json!({"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": false});
            cdp.call_in(&session, "Emulation.setDeviceMetricsOverride", metrics);
        }
        let (live, fresh) = (read(&server), read(&attach()));
        let first = live.lines().zip(fresh.lines()).position(|(a, b)| a != b).unwrap_or_default().saturating_sub(3);
        let around = |text: &str| text.lines().skip(first).take(10).collect::<Vec<_>>().join("\n");
        let last = &history[history.len() - 3..];
        assert!(live == fresh, "step {step}, after {last:?}\nlive:\n{}\nfresh:\n{}", around(&live), around(&fresh));
    }
}

#[test]
fn the_live_model_equals_a_fresh_reading_with_seed_1() {
    follows_random_changes(std::env::var("TABSCOPE_TEST_SEED").map_or(1, |seed| seed.parse().unwrap()));
}

#[test]
fn the_live_model_equals_a_fresh_reading_with_seed_2() {
    follows_random_changes(2);
}

/// The reply to a click on a button that runs `script`, on a large page that has been read.
fn click_that_runs(html: &str, script: &str) -> String {
    let tab = Tab::with(&format!(
        "{html}<button id=go>Go</button>{}<script>go.onclick = () => {{ {script} }}</script>",
        links(400)
    ));
    tab.snapshot();
    tab.click("button \"Go\"")
}

#[test]
fn a_value_set_by_a_script_is_told() {
    assert_has!(
        click_that_runs("<input id=city aria-label=City>", "city.value = 'Oslo'"),
        "textbox \"City\" value=\"Oslo\""
    );
}

#[test]
fn an_edited_style_rule_is_told() {
    let reply = click_that_runs(
        "<style>.tip { display: none }</style><p class=tip>Try again</p>",
        "document.styleSheets[0].cssRules[0].style.display = 'block'",
    );
    assert_has!(reply, "+ uid=", "\"Try again\"");
}

#[test]
fn a_checked_box_that_shows_text_far_away_is_told() {
    let html = "<style>body:has(#on:checked) .state::after { content: 'Enabled' }</style><input type=checkbox id=on><h2 class=state></h2>";
    assert_has!(click_that_runs(html, "on.checked = true"), "heading \"Enabled\"");
}

#[test]
fn a_change_in_a_closed_shadow_root_is_told() {
    let html = "<div id=host></div><script>const root = host.attachShadow({mode: 'closed'}); root.innerHTML = '<p>Idle'</script>";
    assert_has!(click_that_runs(html, "root.firstChild.append(' no more')"), "\"Idle no more\"");
}

#[test]
fn a_closed_shadow_root_that_a_click_makes_is_told() {
    let reply = click_that_runs("<div id=host></div>", "host.attachShadow({mode: 'closed'}).innerHTML = '<p>Enclosed'");
    assert_has!(reply, "\"Enclosed\"");
}

#[test]
fn a_rule_of_another_origin_is_followed() {
    let tab = Tab::new(&[]);
    tab.site.route("/far.css", |_| {
        Response::bytes("text/css", ".menu b { display: none } .menu:hover b { display: inline }")
    });
    tab.show(&format!(
        "<link rel=stylesheet href={}><p class=menu>File <b>Open</b></p>{}",
        tab.site.cross_site_url("/far.css"),
        links(400)
    ));
    assert_lacks!(tab.snapshot(), "Open");
    tab.snapshot();
    assert_has!(tab.ok("hover", json!({"uid": "\"File\""})), "\"File Open\"");
}

#[test]
fn a_page_that_changes_nonstop_can_be_worked() {
    let tab = Tab::with(
        "<button onclick=\"out.textContent = 'Stopped ' + logged.push(1)\">Stop</button><p id=out></p><div id=feed></div><script>
        setInterval(() => { for (let n = 0; n < 300; n++) feed.append(Object.assign(document.createElement('p'), {textContent: Math.random()}));
            while (feed.children.length > 300) feed.firstChild.remove() }, 10)</script>",
    );
    tab.snapshot();
    assert_has!(tab.click("button \"Stop\""), "\"Stopped 1\"");
}

#[test]
fn a_page_nested_without_end_is_read_as_far_as_it_makes_sense() {
    let tab = Tab::with(
        "<button>Top</button><script>let at = document.body;
        for (let n = 0; n < 900; n++) at = at.appendChild(Object.assign(document.createElement('article'), {textContent: n}))</script>",
    );
    assert_has!(tab.snapshot(), "button \"Top\"");
    assert_has!(tab.ok("take_snapshot", json!({"asText": true})), "\n400\n");
    assert_has!(tab.ok("wait_for", json!({"text": ["400"]})), "found");
}

#[test]
fn fields_named_as_members_of_their_form_do_not_hide_it() {
    let names =
        ["firstChild", "nextSibling", "localName", "shadowRoot", "getAttribute", "isConnected", "ownerDocument"];
    let fields: String = names.iter().map(|name| format!("<input name={name}>")).collect();
    let tab = Tab::with(&format!("<form>{fields}<button type=button onclick=log(1)>Send</button></form><p>After"));
    assert_has!(tab.snapshot(), "textbox \"isConnected\"", "\"After\"");
    tab.click("button \"Send\"");
    assert_eq!(tab.js("logged"), json!([1]));
}

#[test]
fn a_listener_within_a_shadow_root_makes_its_element_clickable() {
    let html =
        "<div id=host></div><script>const root = host.attachShadow({mode: 'closed'}); root.innerHTML = '<p>Open';
        root.firstChild.addEventListener('click', () => {})</script>";
    assert_eq!(outline_of(html), "paragraph \"Open\" clickable");
}

#[test]
fn a_listener_is_found_among_many_shadow_roots() {
    let html = "<body><script>for (let n = 0; n < 300; n++) {
        const root = document.body.appendChild(document.createElement('div')).attachShadow({mode: 'open'});
        root.innerHTML = `<p>Row ${n}`; if (n === 7) root.firstChild.onclick = () => {} }</script>";
    assert_has!(outline_of(html), "\"Row 6\"\nparagraph \"Row 7\" clickable\n\"Row 8\"");
}
