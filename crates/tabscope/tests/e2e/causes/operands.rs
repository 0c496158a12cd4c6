//! The values that a line of `at` reads.

use super::*;

fn at(tab: &Tab, line: u32) -> String {
    tab.ok("explain_steps", json!({"steps": clicks(&["Go"]), "at": [format!("app.js:{line}")]}))
}

#[test]
fn the_variables_at_a_line_are_kept() {
    let tab =
        scripted("", "go.onclick = function save() {\n  const size = 0;\n  if (size) {\n    log('saved');\n  }\n}");
    let reply = tab.ok("explain_steps", json!({"steps": clicks(&["Go"]), "at": ["app.js:3", "gone.js:1"]}));
    assert_has!(reply, "Reached \"if (size) {\" at app.js:3, where size = 0", "No variables at gone.js:1");
}

#[test]
fn a_line_in_a_branch_that_is_not_taken_did_not_run() {
    assert_has!(at(&scripted("", "go.onclick = () => {\n  if (go.hidden)\n    log(1);\n}"), 3), "No line of at ran.");
}

const SHORT_CIRCUIT: &str = "const isWindows = false, same = (a, b) => a === b;
const test = e =>
  (e.shiftKey && same(e.type, 'a')) ||
  (isWindows && same(e.type, 'click'));
go.onclick = e => { document.title = test(e); };";

#[test]
fn a_line_whose_only_call_is_skipped_has_its_operands() {
    let reply = at(&scripted("", SHORT_CIRCUIT), 4);
    assert_has!(
        reply,
        "Ran the statement with \"(isWindows &&",
        "at app.js:4, where isWindows = false, e.type = \"click\""
    );
}

#[test]
fn so_has_one_that_begins_the_body_of_an_arrow() {
    assert_has!(at(&scripted("", SHORT_CIRCUIT), 3), "Reached \"(e.shiftKey", "where e.shiftKey = false");
}

#[test]
fn so_has_one_without_any_call() {
    let tab = scripted(
        "",
        "var limits = {top: 3};\ngo.onclick = () => {\n  if (go &&\n    limits.top > 5 &&\n    go) log(1);\n}",
    );
    assert_has!(at(&tab, 4), "at app.js:4, where limits.top = 3");
}

#[test]
fn a_line_within_a_statement_is_counted_once() {
    let reply = at(&scripted("", "go.onclick = () => {\n  const n = 2;\n  return n &&\n    log(n);\n}"), 4);
    assert_has!(reply, "Reached \"log(n);\" at app.js:4, where n = 2");
}

#[test]
fn a_line_that_opens_a_method_stands_for_that_method() {
    let tab = scripted("", "go.onclick = () => {\n  go.api = {\n    save() {\n      log(1);\n    },\n  };\n}");
    assert_has!(at(&tab, 3), "No line of at ran.");
}

const ROWS: &str = "const rows = Array.from({length: 30}, (_, id) => ({id, hidden: id === 19}));
go.onclick = () => {
  for (let i = 0; i < rows.length; i++) {
    if (rows[i].hidden) continue;
  }
}";

#[test]
fn the_run_in_which_a_value_differs_is_shown() {
    assert_has!(
        at(&scripted("", ROWS), 4),
        "(run 1 of 30), where rows[i].hidden = false, i = 0",
        "(run 20 of 30), where rows[i].hidden = true, i = 19"
    );
}

#[test]
fn operands_need_no_leave_to_evaluate_scripts() {
    let tab = Tab::new(&["--javascriptEvaluation=false"]);
    tab.site.route("/app.js", |_| Response::script(ROWS));
    tab.show("<button id=go>Go</button><script src=/app.js></script>");
    assert_has!(at(&tab, 4), "rows[i].hidden = true");
}

#[test]
fn a_path_may_begin_with_this_and_go_through_a_prototype() {
    let script = "class Scale {
          options = Object.create({ticks: {reverse: true}});
          fit() {
            return this.options.ticks.reverse;
          }
        }
        go.onclick = () => new Scale().fit()";
    assert_has!(at(&scripted("", script), 4), "where this.options.ticks.reverse = true");
}

#[test]
fn a_path_may_begin_with_a_global_of_the_browsers() {
    let tab = scripted(
        "",
        "window.flags = {beta: 1};\ngo.onclick = () => {\n  return window.flags.beta && location.hash;\n}",
    );
    assert_has!(at(&tab, 3), "where window.flags.beta = 1, location.hash = \"\"");
}

#[test]
fn no_getter_and_no_trap_runs() {
    let script =
        "const traps = Object.fromEntries(['get', 'has', 'ownKeys', 'getPrototypeOf'].map(it => [it, () => log(it)]));
        const state = new Proxy({size: 4}, traps), heir = Object.create(state);
        const cart = {state, get total() { log('total') }, get [Symbol.toStringTag]() { log('tag') }};
        go.onclick = () => {
          if (go.hidden && cart.total && cart.state.size && heir.size && cart && heir && state) log('never');
        }";
    let tab = scripted("", script);
    let reply = at(&tab, 5);
    assert_has!(reply, "cart.total = (not read: a getter)", "cart.state.size (behind a proxy) = 4");
    assert_eq!(tab.js("logged"), json!([]), "{reply}");
}

#[test]
fn operands_are_masked() {
    let script = "const headers = {Authorization: 'Basic ' + 'YWRhOnMz' + 'Y3JldA'}, name = 'Authorization';
        const user = {token: 'q8Zr2LmX' + '94hTw7Kd'}, field = document.querySelector('input');
        field.value = 'tulip' + 'garden', document.cookie = 'sid=' + 'maple' + 'river';
        go.onclick = () => {
          return headers[name] + user.token + user + field.value + document.cookie;
        }";
    let reply = at(&scripted("<input type=password>", script), 5);
    assert_has!(reply, "headers[name] = ", "user.token = ");
    assert_lacks!(reply, "YWRhOnMzY3JldA", "q8Zr2LmX94hTw7Kd", "tulipgarden", "mapleriver");
}

#[test]
fn a_ref_of_vue_is_read_through_a_source_map() {
    let reply = App::open("vue").ok("explain_steps", json!({"steps": clicks(&["Add"]), "at": ["Counter.vue:17"]}));
    assert_has!(reply, "at src/Counter.vue:17, where total.value = 0");
}

#[test]
fn a_line_of_jsx_has_its_operands() {
    let reply = App::open("react").ok("explain_steps", json!({"steps": clicks(&["More"]), "at": ["Shop.jsx:24"]}));
    assert_has!(reply, "Reached \"<p className", "at src/Shop.jsx:24 (run 1 of 2), where count = 2, saved = 0");
}
