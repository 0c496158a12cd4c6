use serde_json::json;

use super::*;

#[test]
fn signing_in_is_one_call_that_stops_at_the_first_failure() {
    let tab = Tab::new(&[]);
    tab.site.route("/home", |request| Response::html(format!("<h1>Hello {}</h1>", request.text())));
    let url = tab.site.page(
        "/",
        "<form method=post action=/home><label>User <input name=user></label><button>Sign in</button></form>",
    );
    let steps = json!([
        {"tool": "new_page", "arguments": json!({"url": url}).to_string()},
        {"tool": "fill", "arguments": {"uid": "textbox \"User\"", "value": "ada"}},
        {"tool": "click", "arguments": {"uid": "button \"Sign in\""}},
        {"tool": "wait_for", "arguments": {"text": ["Hello"]}},
        {"tool": "take_snapshot"},
        {"tool": "take_screenshot"},
    ]);
    let reply = tab.call("run_steps", json!({"steps": steps}));
    assert_has!(
        reply.text,
        "Ran all 6 steps.",
        "3. click: Successfully clicked",
        "/home [200]",
        "heading \"Hello user=ada\""
    );
    assert_eq!((reply.images.len(), reply.text.matches("## Latest page snapshot").count()), (1, 1));

    let title = |text: &str| json!({"tool": "evaluate_script", "arguments": {"function": format!("() => {{ document.title = '{text}' }}")}});
    let error = tab.err(
        "run_steps",
        json!({"steps": [title("one"), {"tool": "click", "arguments": {"uid": "9_9"}}, title("three")]}),
    );
    assert_has!(error, "Step 2 of 3 (click) failed; the 1 before it ran.", "not found on page 2");
    for (bad, why) in [
        (json!({"tool": "click_at"}), "--experimentalVision"),
        (json!({"tool": "click", "arguments": "{"}), "no JSON object"),
        (json!({"tool": "clik"}), "Did you mean click?"),
    ] {
        assert_has!(
            tab.err("run_steps", json!({"steps": [title("never"), bad]})),
            "No step was run, because of step 2.",
            why
        );
    }
    assert_eq!(tab.eval(2, "() => document.title"), "one");
    assert_has!(
        tab.ok("run_steps", json!({"steps": [{"tool": "close_page"}, {"tool": "list_pages"}]})),
        "Ran all 2 steps."
    );
}
