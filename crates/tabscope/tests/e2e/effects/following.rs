//! An action follows the timers and animations that it started, and not the page's own.

use super::*;

#[test]
fn a_debounced_request_is_told_by_the_fill_that_caused_it() {
    let tab = with_button(
        "",
        "<input aria-label=Search oninput=\"clearTimeout(window.t); t = setTimeout(() => fetch('/broken'), 300)\">",
    );
    assert_has!(effects(&tab.fill("textbox \"Search\"", "boom")), "Request failed", "/broken [500]");
}

#[test]
fn a_panel_that_slides_out_is_told_as_gone() {
    let tab = with_button(
        "panel.style.right = '-320px'; setTimeout(() => { panel.remove(); out.textContent = 'Saved' }, 250)",
        "<div id=panel style='position: fixed; right: 0; width: 300px; transition: right .3s'><input aria-label=Name></div>",
    );
    let told = effects(&tab.click(GO));
    assert!(regex::Regex::new(r#"\+ uid=\S+ "Saved"\n.*- uid=\S+ textbox "Name""#).unwrap().is_match(&told), "{told}");
}

#[test]
fn a_transition_is_waited_for_without_any_timer() {
    let tab = with_button(
        "panel.ontransitionend = () => out.textContent = 'Closed'; panel.style.opacity = 0",
        "<div id=panel style='transition: opacity .4s'>Panel</div>",
    );
    assert_has!(effects(&tab.click(GO)), "\"Closed\"");
}

#[test]
fn a_timer_that_follows_a_response_is_followed() {
    let tab = with_button("await (await fetch('/ok')).json(); setTimeout(() => out.textContent = 'Done', 200)", "");
    assert_has!(effects(&tab.click(GO)), "\"Done\"");
}

#[test]
fn a_timer_is_followed_through_a_function_that_the_page_kept() {
    let tab = with_button(
        "later(() => out.textContent = 'Done', 200)",
        "<script>var later = setTimeout.bind(window); setTimeout = () => {}</script>",
    );
    assert_has!(effects(&tab.click(GO)), "\"Done\"");
}

#[test]
fn a_timer_is_followed_from_within_a_shadow_tree() {
    let tab = with_button(
        "",
        "<p id=host></p><script>const root = host.attachShadow({mode: 'open'}); root.innerHTML = '<button>Inner</button>';
         root.firstChild.onclick = () => setTimeout(() => out.textContent = 'Done', 200)</script>",
    );
    assert_has!(effects(&tab.click("button \"Inner\"")), "\"Done\"");
}

#[test]
fn a_timer_is_followed_in_another_sites_frame() {
    let tab = Tab::new(&[]);
    tab.site.page("/inner", "<button onclick=\"setTimeout(() => this.after('Done'), 200)\">Inner</button>");
    tab.show(&format!("<iframe src={}></iframe>", tab.site.cross_site_url("/inner")));
    assert_has!(effects(&tab.click("button \"Inner\"")), "\"Done\"");
}

#[test]
fn a_long_timer_is_named() {
    let tab = with_button("setTimeout(() => {}, 9000)", "");
    assert_has!(effects(&tab.click(GO)), "Timer still running, due in");
}

#[test]
fn a_timer_that_was_cleared_is_not_named() {
    assert_eq!(effects(&with_button("clearTimeout(setTimeout(() => {}, 9000))", "").click(GO)), "- Nothing changed");
}

#[test]
fn a_long_animation_is_named() {
    let tab = with_button("panel.style.opacity = 0", "<div id=panel style='transition: opacity 60s'>Panel</div>");
    assert_has!(effects(&tab.click(GO)), "Animation still running");
}

#[test]
fn the_pages_own_activity_is_no_effect() {
    let tab = with_button(
        "",
        "<p style='animation: spin 1s infinite'>Busy</p><style>@keyframes spin { to { rotate: 1turn } }</style><script>
         (function tick() { setTimeout(() => tick(), 25) })(); setInterval(() => fetch('/ok'), 10)</script>",
    );
    for _ in 0..3 {
        assert_eq!(effects(&tab.click(GO)), "- Nothing changed");
    }
}

#[test]
fn a_slow_poll_that_comes_round_during_an_action_is_no_effect() {
    let tab = with_button("setTimeout(() => {}, 1050)", "");
    tab.js("void setTimeout(async () => { await (await fetch('/ok?first')).json(); await fetch('/ok?second') }, 700)");
    assert_lacks!(effects(&tab.click(GO)), "/ok");
}

#[test]
fn a_poll_whose_timer_is_not_reported_is_no_effect() {
    let poll = "let n = 0; setInterval(() => requestAnimationFrame(() => fetch(`/poll/${n++}`)), 250)";
    let in_worker = "let n = 0; setInterval(() => fetch(`/poll/${n++}`), 250)";
    for script in [poll, "window.worker = new Worker('/worker.js')"] {
        let tab = with_button("setTimeout(() => {}, 900)", "");
        tab.site.route("/worker.js", move |_| Response::script(in_worker));
        tab.js(&format!("(() => {{ {script} }})() ?? 0"));
        eventually("some rounds", || tab.site.hits("/poll/5") == 1);
        assert_lacks!(effects(&tab.click(GO)), "/poll/");
    }
}

#[test]
fn what_a_worker_is_asked_to_do_is_an_effect() {
    let tab = with_button("new BroadcastChannel('jobs').postMessage(1); setTimeout(() => {}, 500)", "");
    let script = "(self.jobs = new BroadcastChannel('jobs')).onmessage = () => fetch('/broken'); postMessage(1)";
    tab.site.route("/worker.js", move |_| Response::script(script));
    tab.js("await new Promise(done => (window.worker = new Worker('/worker.js')).onmessage = () => done(0))");
    assert_has!(effects(&tab.click(GO)), "/broken [500]");
}

#[test]
fn a_click_between_two_of_the_pages_timers_keeps_its_request() {
    let busy = "<script>setInterval(() => { for (const end = Date.now() + 20; Date.now() < end; ); })</script>";
    let tab = with_button("await (await fetch('/broken')).text()", busy);
    for _ in 0..5 {
        assert_has!(effects(&tab.click(GO)), "/broken [500]");
    }
}

#[test]
fn a_timer_that_is_given_as_text_is_followed() {
    assert_has!(effects(&with_button("setTimeout('out.textContent = \"Done\"', 200)", "").click(GO)), "\"Done\"");
}

fn with_client_library(handler: &str) -> Tab {
    let tab = with_button(handler, "");
    let library = "async function get(url) { await null; return fetch(url) }\n//# sourceURL=/node_modules/client.js";
    tab.js(&format!("(0, eval)({}) ?? 0", json!(library)));
    tab
}

#[test]
fn a_request_through_a_library_names_the_apps_line() {
    let tab = with_client_library("get('/ok')");
    tab.click(GO);
    assert_has!(tab.request_detail("/ok"), "at go.onclick (");
}

#[test]
fn a_request_from_a_timer_that_outlasts_its_action_names_the_line_that_set_that() {
    let tab = with_client_library("setTimeout(get, 1500, '/ok')");
    tab.click(GO);
    eventually("the request", || tab.site.hits("/ok") == 1);
    assert_has!(tab.request_detail("/ok"), "--- setTimeout ---\nat go.onclick (");
}

#[test]
fn a_debugger_statement_does_not_pause_the_page() {
    let tab = with_button("debugger; location = '/next'", "");
    tab.site.page("/next", "<script>debugger</script><button onclick=\"debugger; this.after('Done')\">Go</button>");
    tab.click(GO);
    assert_has!(tab.click(GO), "\"Done\"");
}
