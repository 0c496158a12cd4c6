//! `explain_steps` without a framework.

use super::*;

const SWALLOWS: &str = "go.onclick = async function apply() {
  try {
    const body = await (await fetch('/coupon')).json();
    log(body.data.share);
  } catch {}
}";

fn swallowing() -> Tab {
    let tab = scripted("", SWALLOWS);
    tab.site.route("/coupon", |_| Response::json(json!({"share": 10, "token": "q8Zr2LmX94hTw7Kd"})));
    tab
}

#[test]
fn a_swallowed_exception_is_told_with_its_variables() {
    let reply = explain(&swallowing(), &["Go"]);
    assert_has!(reply, "apply (app.js:3)", "/coupon [200]", "Caught TypeError", "at app.js:4, where body = {share: 10");
}

#[test]
fn variables_are_masked() {
    assert_lacks!(explain(&swallowing(), &["Go"]), "q8Zr2LmX94hTw7Kd");
}

#[test]
fn an_uncaught_exception_is_told_once() {
    let reply = explain(&scripted("", "go.onclick = () => { throw new Error('No stock') }"), &["Go"]);
    assert_has!(reply, "Uncaught Error: No stock (msgid=1) at app.js:1");
    assert_eq!(reply.matches("No stock").count(), 1, "{reply}");
}

#[test]
fn what_a_library_throws_for_itself_is_left_out() {
    let tab = Tab::new(&[]);
    tab.site.route("/node_modules/probe.js", |_| {
        Response::script("function probe() { for (let n = 0; n < 99; n++) try { null.x } catch {} }")
    });
    tab.site.route("/app.js", |_| {
        Response::script("go.onclick = () => { probe(); try { throw new Error('Own') } catch {} }")
    });
    tab.show("<button id=go>Go</button><script src=/node_modules/probe.js></script><script src=/app.js></script>");
    let reply = explain(&tab, &["Go"]);
    assert_has!(reply, "Caught Error: Own");
    assert_lacks!(reply, "TypeError", "too fast");
}

#[test]
fn the_writer_of_a_watched_node_is_traced_through_a_timer() {
    let script = "go.onclick = function pay() {\n  setTimeout(() => rename(), 200);\n}\nfunction rename() {\n  title.textContent = 'Paid';\n}";
    let reply = scripted("<h1 id=title>Shop</h1>", script)
        .ok("explain_steps", json!({"steps": clicks(&["Go"]), "watch": ["css=h1"]}));
    assert_has!(reply, "pay (app.js:2) > a 200 ms timer > rename (line 5)", "Set the text of css=h1 at app.js:5");
}

#[test]
fn a_value_that_a_script_sets_is_a_write() {
    let tab = scripted("<input id=city>", "go.onclick = () => { city.value = 'Oslo' }");
    assert_has!(
        tab.ok("explain_steps", json!({"steps": clicks(&["Go"]), "watch": ["css=input"]})),
        "Set the value of css=input at app.js:1"
    );
    assert_eq!(tab.js("[city.value, Object.hasOwn(city, 'value')]"), json!(["Oslo", false]));
}

#[test]
fn a_watched_node_that_nothing_writes_is_said_to_be_still() {
    let reply =
        scripted("<h1>Shop</h1>", "").ok("explain_steps", json!({"steps": clicks(&["Go"]), "watch": ["css=h1"]}));
    assert_has!(reply, "None of the app's own code ran.", "No script wrote to css=h1.");
}

#[test]
fn a_late_answer_is_awaited_and_named() {
    let tab = scripted(
        "",
        "let n = 0; go.onclick = () => fetch(`/list?${++n}`).then(it => it.text()).then(text => { go.title = text })",
    );
    tab.site.route("/list", |request| {
        let is_first = request.query == "1";
        Response::text("items").delayed(std::time::Duration::from_millis(if is_first { 2200 } else { 0 }))
    });
    assert_has!(explain(&tab, &["Go", "Go"]), "/list?1 [200]", "answered after the later reqid=");
}

#[test]
fn a_hot_loop_is_paused_only_a_few_times() {
    let tab = scripted(
        "",
        "go.onclick = () => {\n  for (let n = 0; n < 20000; n++) try {\n    throw n } catch {}\n  log('done') }",
    );
    let reply = tab.ok("explain_steps", json!({"steps": clicks(&["Go"]), "at": ["app.js:3"]}));
    assert_has!(reply, "Exceptions came too fast", "its later runs were not read");
    assert_eq!(tab.js("logged"), json!(["done"]));
}

#[test]
fn a_step_runs_once_and_nothing_is_reloaded() {
    let tab = scripted("", "go.onclick = () => { debugger; log(1) }");
    explain(&tab, &["Go"]);
    assert_eq!((tab.js("logged"), tab.site.hits("/app.js")), (json!([1]), 1));
}

#[test]
fn a_cancelled_call_leaves_the_page_running_and_untouched() {
    let tab = scripted(
        "<input id=city>",
        "go.onclick = () => { fetch('/begun'); setInterval(() => { try { throw log(1) } catch {} }, 5) }",
    );
    let steps = json!([clicks(&["Go"])[0], {"tool": "wait_for", "arguments": {"text": ["Never"], "timeout": 60_000}}]);
    let call = tab.begin("explain_steps", json!({"steps": steps, "watch": ["css=input"]}));
    eventually("the click", || tab.site.hits("/begun") == 1);
    call.cancel();
    eventually("the end of the probes", || tab.js("Object.hasOwn(city, 'value')") == false);
    let count = tab.js("logged.length").as_u64();
    eventually("more ticks", || tab.js("logged.length").as_u64() > count.map(|it| it + 50));
}

#[test]
fn a_dialog_does_not_hold_the_call_up() {
    assert_has!(explain(&scripted("", "go.onclick = () => confirm('Sure?')"), &["Go"]), "showed a dialog");
}

#[test]
fn a_step_that_fails_ends_the_call_with_what_came_before() {
    let reply = swallowing().err("explain_steps", json!({"steps": clicks(&["Go", "Missing"])}));
    assert_has!(reply, "Caught TypeError", "Step 2 of 2 (click) failed");
}

#[test]
fn without_scripts_allowed_it_works_but_takes_no_code() {
    let tab = Tab::new(&["--javascriptEvaluation=false"]);
    tab.show("<button onclick='try { null.x } catch {}'>Go</button>");
    assert_has!(explain(&tab, &["Go"]), "Caught TypeError");
    let steps = json!([{"tool": "evaluate_script", "arguments": {"function": "() => 1"}}]);
    assert_has!(tab.err("explain_steps", json!({"steps": steps})), "No step was run");
}

#[test]
fn no_key_is_lost_to_a_pause_that_a_timer_causes() {
    let tab = scripted(
        "<input id=city autofocus>",
        "city.oninput = () => setTimeout(() => { try { null.x } catch {} }); city.focus()",
    );
    let steps = json!([{"tool": "type_text", "arguments": {"text": "abcdefghijklmnopqrstuvwxyz"}}]);
    tab.ok("explain_steps", json!({"steps": steps}));
    assert_eq!(tab.js("city.value"), "abcdefghijklmnopqrstuvwxyz");
}

#[test]
fn a_change_of_a_text_nodes_data_is_a_write() {
    let tab =
        scripted("<p id=out>Old", "go.onclick = () => queueMicrotask(() => { out.firstChild.nodeValue = 'New' })");
    assert_has!(explain(&tab, &["Go"]), "Set the text of <p#out> at app.js:1");
}

#[test]
fn a_function_without_a_name_is_listed_too() {
    let tab =
        scripted("", "const reducers = Array.of(\n  () => 1,\n);\ngo.onclick = function send() { reducers[0]() }");
    assert_has!(explain(&tab, &["Go"]), "Ran: send (app.js:4), a callback (app.js:2)");
}

#[test]
fn the_failure_of_a_debounced_search_is_told_under_its_step() {
    let tab = scripted(
        "<input id=city aria-label=City>",
        "let timer;\ncity.oninput = () => { clearTimeout(timer); timer = setTimeout(search, 300) };
        async function search() { (await (await fetch('/search')).json()).hits.length }",
    );
    tab.site.route("/search", |_| Response::json(json!({})));
    let fill = json!({"tool": "fill", "arguments": {"uid": "textbox \"City\"", "value": "Oslo"}});
    let reply = tab.ok("explain_steps", json!({"steps": [fill, clicks(&["Go"])[0]]}));
    assert_has!(reply.split("2. click").next().unwrap(), "a 300 ms timer > search", "Uncaught TypeError");
    assert_lacks!(reply, "Earlier");
}

#[test]
fn the_http_cache_stays_in_use() {
    let tab = scripted("", "go.onclick = () => fetch('/rates').then(it => it.text()).then(log)");
    tab.site.route("/rates", |_| Response::text("1").header("Cache-Control", "max-age=600"));
    tab.click("button \"Go\"");
    eventually("the first answer", || tab.js("logged.length") == 1);
    explain(&tab, &["Go"]);
    assert_eq!((tab.js("logged.length"), tab.site.hits("/rates")), (json!(2), 1));
}

#[test]
fn a_swallowed_rejection_of_the_browser_is_told() {
    let tab = scripted("", SWALLOWS);
    tab.site.route("/coupon", |_| Response::html("<h1>Sign in</h1>"));
    assert_has!(explain(&tab, &["Go"]), "Caught SyntaxError", "at app.js:3");
}

#[test]
fn showing_a_proxy_does_not_change_it() {
    let script = "const store = {}, groups = new Proxy(store, {get: (all, key) => all[key] ??= []});
        go.onclick = () => { const held = {groups}; try { null[groups, held] } catch {} }";
    let tab = scripted("", script);
    assert_has!(explain(&tab, &["Go"]), "groups = {}");
    assert_eq!(tab.js("Reflect.ownKeys(store).length"), 0);
}

#[test]
fn a_header_in_a_list_of_pairs_is_masked() {
    let tab = scripted(
        "",
        "go.onclick = () => {\n const headers = [['Authorization', 'Basic ' + 'YWRhOnMz' + 'Y3JldA']];\n try { null[headers] } catch {} }",
    );
    assert_lacks!(explain(&tab, &["Go"]), "YWRhOnMzY3JldA");
}

#[test]
fn the_removal_of_a_watched_node_has_its_own_line() {
    let tab = scripted(
        "<p id=first>A</p><div><p id=second>B</div>",
        "go.onclick = () => {\n  first.textContent = 1;\n  second.remove();\n}",
    );
    let reply = tab.ok("explain_steps", json!({"steps": clicks(&["Go"]), "watch": ["css=#second"]}));
    assert_has!(reply, "Removed css=#second at app.js:3");
}

#[test]
fn a_step_that_leaves_the_page_is_not_said_to_have_run_nothing() {
    assert_lacks!(
        explain(&scripted("", "if (!location.search) go.onclick = () => location.search = 'next'"), &["Go"]),
        "None of"
    );
}

#[test]
fn a_function_that_has_become_hot_is_listed_in_each_step() {
    let script = "function twice(n) { return n * 2 }
        function sum() { let all = 0; for (let n = 0; n < 3e7; n++) all += twice(n & 7); return all }
        document.querySelector('button').onclick = sum;";
    let explained = explain(&scripted("", script), &["Go", "Go", "Go", "Go"]);
    assert_eq!(explained.matches("twice (app.js:1)").count(), 4, "{explained}");
}
