//! How a call or a line has ended is told as it was.

use super::*;

fn call_of_f(script: &'static str) -> String {
    ask(&clicked("", script), json!({"function": "f"}))
}

fn second_line(script: &'static str) -> String {
    ask(&clicked("", script), json!({"at": "app.js:2"}))
}

#[test]
fn a_closed_generator_has_not_thrown() {
    let call = call_of_f(
        "function* f() { try { yield 1 } finally { log(2) } }\ngo.onclick = () => { for (const x of f()) break }",
    );
    assert_has!(call, "was closed at a yield");
}

#[test]
fn a_finally_that_throws_takes_the_place_of_a_return() {
    let call =
        call_of_f("function f() { try { return 1 } finally { nope() } }\ngo.onclick = () => { try { f() } catch {} }");
    assert_has!(call, "threw ReferenceError");
}

#[test]
fn a_long_finally_keeps_the_result() {
    let call = call_of_f(
        "function f() { try { return 1 } finally { for (let i = 0; i < 40; i++) log(i) } }\ngo.onclick = () => f()",
    );
    assert_has!(call, "returned 1");
}

#[test]
fn a_line_that_waits_is_said_to() {
    let line = second_line("go.onclick = async () => {\n await never() }\nconst never = () => new Promise(() => {})");
    assert_has!(line, "await never() still waits");
}

#[test]
fn a_line_that_threw_has_run() {
    let line = second_line("function f() {\n missing() }\ngo.onclick = () => { try { f() } catch {} }");
    assert_has!(line, "missing() did not finish");
}

#[test]
fn a_line_that_may_have_thrown_is_not_denied() {
    assert_lacks!(second_line("go.onclick = () => {\n missing() }"), "Not run");
}

#[test]
fn the_body_of_an_empty_loop_had_no_turn() {
    assert_has!(second_line("go.onclick = () => { for (const x of []) {\n log(x) } }"), "its loop had no turn");
}

#[test]
fn a_line_that_makes_a_function_is_not_denied() {
    let line = second_line("go.onclick = () => {\n const helper = () => 1 }");
    assert_has!(line, "\nhelper (app.js:2) was not called.");
}

#[test]
fn a_line_that_opens_a_call_has_the_operands_below_it() {
    assert_has!(second_line("go.onclick = e => {\n log({\n kind: e.type,\n }) }"), "e.type = \"click\"");
}

#[test]
fn a_count_of_unlike_calls_gives_values_only_to_the_first() {
    let tab = clicked("", "const price = i => i * 2;\ngo.onclick = () => { for (let i = 0; i < 40; i++) price(i) }");
    assert_has!(ask(&tab, json!({})), "first of 38: i = 2");
}

#[test]
fn operands_that_differ_within_one_outcome_are_no_parting() {
    let tab = clicked("", "let n = 0;\ngo.onclick = () => { if (n++ === 0 && go.hidden) log(1) }");
    go(&tab);
    assert_lacks!(ask(&tab, json!({"against": 2})), "and part at");
}
