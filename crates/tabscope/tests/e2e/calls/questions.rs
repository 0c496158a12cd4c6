//! What each question tells.

use super::*;

const CART: &str = "function parsePrice(text) {
  if (!text) return 0;
  return Number(text);
}
function total(items) {
  let sum = 0;
  for (const item of items) sum += parsePrice(item.price);
  return sum;
}
go.onclick = async function load() {
  const {items} = await (await fetch('/cart')).json();
  setTimeout(function show() { out.textContent = `Total: ${total(items)}` }, 20);
}";

fn cart() -> Tab {
    let tab = recorded("<p id=out>", CART);
    tab.site.route("/cart", |_| Response::json(json!({"items": [{"price": "2"}, {"price": "2"}, {"price": "4,10"}]})));
    go(&tab);
    tab
}

#[test]
fn the_tree_runs_from_the_handler_across_awaits_and_timers() {
    let tree = ask(&cart(), json!({}));
    assert_in_order(
        &tree,
        &[
            "On click, load (app.js:10)",
            "\n  Through setTimeout, show",
            "\n    total",
            "returned NaN",
            "wrote the text of <p#out>",
        ],
    );
}

#[test]
fn like_calls_of_a_function_are_folded_and_unlike_ones_kept() {
    let calls = ask(&cart(), json!({"function": "parsePrice"}));
    assert_has!(
        calls,
        "parsePrice (app.js:1) in total",
        "2 times: text = \"2\"; returned 2",
        "text = \"4,10\"; returned NaN",
        "!text → false"
    );
}

#[test]
fn a_file_gives_its_calls() {
    assert_has!(ask(&cart(), json!({"function": "app.js"})), "load (app.js:10)", "parsePrice");
}

#[test]
fn a_function_without_a_name_is_asked_for_by_its_line() {
    let tab = clicked("", "go.onclick = () => [3].map(\n  n => n * 2)");
    assert_has!(ask(&tab, json!({"function": "app.js:2"})), "n = 3; returned 6");
}

#[test]
fn a_value_is_traced_to_its_calculation_and_to_the_server() {
    let origin = ask(&cart(), json!({"value": "NaN"}));
    assert_has!(
        origin,
        "First in parsePrice (app.js:3): return Number(text) → NaN, where text = \"4,10\"",
        "> total (line 8)"
    );
    assert_has!(origin, "> the text of <p#out>", "items[2].price");
}

#[test]
fn a_value_may_be_given_as_a_number() {
    assert_has!(
        ask(
            &clicked("", "go.onclick = () => { go.title = 6 * go.id.length * 1.1 }"),
            json!({"value": 13.200000000000001})
        ),
        "app.js:1"
    );
}

#[test]
fn a_value_that_never_arose_says_what_to_try() {
    assert_has!(ask(&cart(), json!({"value": "12345"})), "No value that was kept", "Try a part of it");
}

const KEYS: &str = "const isWindows = false, same = (a, b) => a === b;
const isRedo = e =>
  (e.shiftKey && same(e.type, 'a')) ||
  (isWindows && same(e.type, 'click'));
function redo() {
  log('redone');
}
go.onclick = function press(e) {
  if (isRedo(e)) {
    redo();
  }
  if (!go.hidden) return;
  log('hidden');
}";

#[test]
fn a_line_gives_its_operands_and_what_was_not_called() {
    let line = ask(&clicked("", KEYS), json!({"at": "app.js:4"}));
    assert_has!(
        line,
        "isRedo (line 2) in press",
        "isWindows = false; same(e.type, 'click') was not called; returned false"
    );
}

#[test]
fn a_line_that_did_not_run_gives_its_condition() {
    assert_in_order(
        &ask(&clicked("", KEYS), json!({"at": "app.js:10"})),
        &["Not run", "press (line 9): isRedo(e) → false", "isWindows = false"],
    );
}

#[test]
fn a_line_after_an_early_return_gives_the_condition_of_that() {
    assert_has!(
        ask(&clicked("", KEYS), json!({"at": "app.js:13"})),
        "Not run",
        "!go.hidden → true",
        "(line 12): return;"
    );
}

#[test]
fn a_function_that_was_not_called_gives_the_condition_around_its_call() {
    assert_in_order(
        &ask(&clicked("", KEYS), json!({"function": "redo"})),
        &["redo (app.js:5) was not called", "Not run: app.js:10", "isRedo(e) → false"],
    );
}

#[test]
fn a_late_run_of_a_line_with_another_kind_of_value_is_on_the_first_page() {
    let script = "const rows = Array.from({length: 900}, (_, i) => ({hidden: i === 700}));
        go.onclick = () => { for (let i = 0; i < rows.length; i++)\n if (rows[i].hidden) log(1) }";
    assert_has!(ask(&clicked("", script), json!({"at": "app.js:3"})), "i = 700; rows[i].hidden = true", "Next page: 1");
}

#[test]
fn a_line_that_was_only_counted_is_not_said_never_to_have_run() {
    let tab = clicked("", "go.onclick = () => { for (let n = 0; n < 50000; n++) if (n === 40000)\n log(n) }");
    assert_has!(
        ask(&tab, json!({"at": "app.js:2"})),
        "Not run in what was kept, beside 40000 runs that were only counted"
    );
}

#[test]
fn a_file_that_is_not_recorded_is_an_error() {
    assert_has!(clicked("", KEYS).err("inspect_calls", json!({"at": "gone.js:1"})), "no recorded script has that file");
}

#[test]
fn two_actions_part_at_a_condition() {
    let script = "function normalise(format) {\n  return format === 'hex' ? 3 : 4;\n}\ngo.onclick = function onChange() { log(normalise(kind.value)) }";
    let tab = clicked("<input id=kind value=hex>", script);
    tab.fill("css=input", "hex8");
    go(&tab);
    let parting = ask(&tab, json!({"against": 2}));
    assert_in_order(
        &parting,
        &[
            "Both run onChange > normalise, and part at app.js:2",
            "action 2",
            "format = \"hex\"",
            "action 4",
            "format = \"hex8\"",
        ],
    );
}

#[test]
fn two_equal_actions_are_said_to_be_so() {
    let tab = clicked("", KEYS);
    go(&tab);
    assert_has!(ask(&tab, json!({"against": 2})), "has the same calls and values");
}

#[test]
fn a_swallowed_error_is_told_with_its_line_and_variables() {
    let tab = clicked(
        "",
        "go.onclick = function apply() {\n  const body = {share: 10};\n  try {\n    log(body.data.share);\n  } catch {}\n}",
    );
    assert_in_order(&ask(&tab, json!({})), &["line 4: log(body.data.share) did not finish", "caught TypeError"]);
}

#[test]
fn among_500_functions_the_cause_comes_first_and_the_total_is_right() {
    let helpers: String = (0..500).map(|n| format!("function label{n}(x) {{ return x ? 'on' : 'off' }}\n")).collect();
    let calls: String = (0..500).map(|n| format!("label{n}(1);")).collect();
    let rest = "function price(n) { return typeof n === 'string' ? n * 0.9 : n }";
    let script =
        format!("{helpers}{rest}\ngo.onclick = function pay() {{ {calls} const sum = price(100); go.title = sum }}");
    let tree = ask(&clicked("", script.leak()), json!({}));
    assert_has!(
        tree,
        "502 calls of 502 functions",
        "pay (app.js:502)",
        "price (line 501): n = 100",
        "typeof n === 'string'",
        "Next page: 1"
    );
    assert!(tree.len() < 3500, "{tree}");
}

#[test]
fn a_later_page_has_what_the_first_left_out() {
    let tab = clicked("", "const f = n => n;\ngo.onclick = () => { for (let n = 0; n < 200; n++) f(n) }");
    let pages = (0..8).map(|page| tab.call("inspect_calls", json!({"function": "f", "pageIdx": page})).text);
    assert_has!(pages.collect::<String>(), "n = 199; returned 199");
}

#[test]
fn what_also_runs_by_itself_comes_last() {
    let tab = recorded(
        "",
        "var frames_ = 0; (function tick() { frames_++; requestAnimationFrame(tick) })(); go.onclick = function pay() { log(1) }",
    );
    let frames = tab.js("frames_").as_u64().unwrap();
    eventually("some frames", || tab.snapshot().contains("Go") && tab.js("frames_").as_u64() > Some(frames + 30));
    go(&tab);
    assert_in_order(&ask(&tab, json!({})), &["On click, pay", "Also runs when nothing is done: tick"]);
}

#[test]
fn a_question_runs_nothing_again() {
    let tab = clicked("", "go.onclick = () => log(1)");
    ask(&tab, json!({}));
    assert_eq!(tab.js("logged"), json!([1]));
}

#[test]
fn two_questions_at_once_are_refused() {
    assert_has!(clicked("", KEYS).err("inspect_calls", json!({"at": "app.js:1", "value": "1"})), "give only one of");
}
