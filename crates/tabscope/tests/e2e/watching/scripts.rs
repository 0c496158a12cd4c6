//! Scripts, timers and stacks.

use super::*;

fn clicked(handler: &str, more: &str) -> Tab {
    let tab =
        Tab::with(&format!("<button id=go>Go</button><script>{more}; go.onclick = () => {{ {handler} }}</script>"));
    tab.click(GO);
    tab
}

#[test]
fn timers_fire_in_the_order_of_their_times() {
    // Only a machine that stalls between the two can change their order, and the page can tell that.
    let handler = "const began = performance.now(), order = []; setTimeout(() => order.push('late'), 5);
        for (let n = 0; n < 30; n++) setTimeout(() => {}, 50);
        setTimeout(() => order.push('early'), 1); if (performance.now() - began < 3) log(order)";
    let tab = clicked(handler, "");
    eventually("a click that is quick enough", || tab.click(GO).is_empty() || tab.js("logged.length") != 0);
    assert_eq!(tab.js("logged[0]"), json!(["early", "late"]));
}

#[test]
fn timers_get_consecutive_ids() {
    assert_eq!(clicked("log(-setTimeout(() => {}) + setTimeout(() => {}))", "").js("logged"), json!([1]));
}

#[test]
fn a_callback_gets_its_arguments_and_a_stack_of_its_own() {
    let tab = clicked(
        "setTimeout(function (word) { log([this === window, word, new Error().stack.split('\\n').length]) }, 30, 'hi')",
        "",
    );
    assert_eq!(tab.js("logged"), json!([[true, "hi", 2]]));
}

#[test]
fn the_wrappers_look_like_the_browsers_functions() {
    let tab = clicked(
        "log([setTimeout.name, setTimeout.length, /native code/.test(setTimeout), new ResizeObserver(log).constructor === ResizeObserver])",
        "",
    );
    assert_eq!(tab.js("logged"), json!([["setTimeout", 1, true, true]]));
    assert_eq!(tab.js("Object.getOwnPropertyNames(window).filter(name => /tabscope/i.test(name))"), json!([]));
}

#[test]
fn a_page_may_have_globals_named_like_the_browsers() {
    let own = "class Proxy {} function WeakRef() { log('called') } function addEventListener() { log('called') }";
    let tab = clicked("new ResizeObserver(() => {}).observe(go); setTimeout(() => log('fired'), 50)", own);
    assert_eq!(tab.js("logged"), json!(["fired"]));
}

#[test]
fn a_pages_own_way_to_write_stacks_is_not_called() {
    let tab =
        clicked("setTimeout(() => {}, 50)", "Error.stackTraceLimit = 3; Error.prepareStackTrace = () => log('called')");
    assert_eq!(tab.js("[logged, Error.stackTraceLimit, typeof Error.prepareStackTrace]"), json!([[], 3, "function"]));
}

#[test]
fn no_asynchronous_stack_is_recorded_between_calls() {
    let app = Attached::to(Site::start(), "<button>Go</button>");
    app.tab.click(GO);
    app.tab.snapshot();
    app.person.call_in(&app.session, "Runtime.enable", json!({}));
    app.sees("new Promise(done => setTimeout(() => done(console.trace())))");
    let events = app.person.events();
    let traced = events.iter().find(|event| event["method"] == "Runtime.consoleAPICalled").unwrap();
    assert_eq!(traced["params"]["stackTrace"].get("parent"), None);
}

#[test]
fn an_action_and_its_positions_need_no_debugger() {
    let chrome = Chrome::start(&[]);
    let proxy = RefusingProxy::before(&chrome);
    proxy.refuse("Debugger.enable", "page");
    let tab = Tab { server: Server::bare(&["--wsEndpoint", &proxy.ws_endpoint()]), site: Site::start() };
    tab.site.route("/app.js", |_| {
        Response::script(
            "go.onclick = () => setTimeout(() => { throw new Error('No') }, 200)\n//# sourceMappingURL=app.map",
        )
    });
    tab.site
        .route("/app.map", |_| Response::json(json!({"version": 3, "sources": ["src/app.ts"], "mappings": "AAIA"})));
    tab.show("<button id=go>Go</button><script src=/app.js></script>");
    assert_has!(tab.click(GO), "Error: No at src/app.ts:5:");
}

#[test]
fn an_effect_does_not_read_a_librarys_map() {
    let tab = Tab::new(&[]);
    tab.site.route("/node_modules/kit.js", |_| {
        Response::script("function warn() { console.error('Old') }\n//# sourceMappingURL=kit.map")
    });
    tab.site.route("/app.js", |_| Response::script("warn()"));
    assert_has!(
        tab.show("<script src=/node_modules/kit.js></script><script src=/app.js></script>"),
        "Old at app.js:1:1"
    );
    assert_eq!(tab.site.hits("/node_modules/kit.map"), 0);
}

fn with_draft(script: &str) -> Tab {
    let tab = Tab::with(&format!("<div id=form><textarea aria-label=Note></textarea></div><script>{script}</script>"));
    tab.fill("textbox \"Note\"", "A draft");
    tab
}

#[test]
fn other_widths_are_refused_where_they_could_cost_a_draft() {
    for listen in [
        "onresize = rebuild",
        "matchMedia('(width < 500px)').onchange = rebuild",
        "new ResizeObserver(() => innerWidth < 500 && rebuild()).observe(form)",
    ] {
        let tab = with_draft(&format!("const rebuild = () => form.innerHTML = form.innerHTML; {listen}"));
        assert_has!(tab.err("check_layout", json!({"widths": [390]})), "could lose what was entered in", "\"Note\"");
        assert_eq!(tab.js("form.firstChild.value"), "A draft");
    }
}

#[test]
fn a_draft_does_not_stop_a_check_of_a_page_that_ignores_its_size() {
    let tab = with_draft("");
    assert_has!(tab.ok("check_layout", json!({"widths": [390]})), "No layout faults");
    assert_eq!(tab.js("form.firstChild.value"), "A draft");
}

#[test]
fn a_navigation_waits_for_modules_that_load_each_other() {
    let tab = Tab::new(&[]);
    tab.site.route("/part.js", |request| {
        let next = request.query.parse::<u32>().unwrap() + 1;
        let code = if next < 3 { format!("import('/part.js?{next}')") } else { "document.body.append('Ready')".into() };
        Response::script(code).delayed(std::time::Duration::from_millis(1300))
    });
    tab.show("<body onload=\"import('/part.js?0')\">");
    assert_has!(tab.snapshot(), "Ready");
}
