use serde_json::json;

use super::*;

#[test]
fn results_come_as_json_with_nodes_as_uids() {
    let tab = Tab::with("<button>Save</button><iframe srcdoc='<p id=inner>Inner'></iframe>");
    let uid = tab.uid(1, "Save");
    assert_eq!(tab.js("document.querySelector('button')"), json!({"uid": uid, "node": "button"}));
    let rich = "(() => { const it = {map: new Map([[1, 2]]), big: 5n, error: new TypeError('no'), half: '\\ud83d'}; it.self = it; return it })()";
    let expected = json!({"map": [[1, 2]], "big": "5n", "error": {"name": "TypeError", "message": "no"}, "half": "\u{fffd}", "self": "[Circular]"});
    assert_eq!(tab.js(rich), expected);
    let inner = tab.js("frames[0].inner")["uid"].clone();
    let run = |arguments| tab.call("evaluate_script", arguments).text;
    assert_has!(
        run(json!({"function": "el => [el.id, window === top];", "args": [inner]})),
        "```json\n[\"inner\",false]\n```"
    );
    assert_has!(run(json!({"function": "const a = 2; a * 3", "format": "script"})), "\n6\n");
    assert_has!(run(json!({"function": "() => {}"})), "\nundefined\n");
    assert_has!(run(json!({"function": "() => missing()"})), "Error: ReferenceError: missing is not defined");
    assert_has!(run(json!({"function": "() => ("})), "SyntaxError");
    assert_has!(
        run(json!({"function": "() => [confirm('Sure?'), prompt()]", "dialogAction": "Ada"})),
        "[true,\"Ada\"]",
        "Accepted a dialog (confirm: Sure?)"
    );

    let (source, result) = (tab.temp().join("source.js"), tab.temp().join("result.json"));
    std::fs::write(&source, "\u{feff}() => 'é'.repeat(50000) // long\r\n").unwrap();
    run(json!({"sourcePath": source, "filePath": result}));
    assert_eq!(std::fs::read(result).unwrap().len(), 100_002);
    assert_eq!(tab.js("Object.keys(window).filter(name => /aim|watch|tabscope/i.test(name))"), json!([]));
}

#[test]
fn slim_mode_has_three_small_tools_and_is_never_blocked_by_a_dialog() {
    let tab = Tab::new(&["--slim"]);
    assert_eq!(tab.tool_names(), ["navigate", "evaluate", "screenshot"]);
    assert!(json!(tab.tools()).to_string().len() < 800);
    let url = tab.site.page("/", "<title>Slim</title><script>alert('Hello')</script>");
    assert_has!(
        tab.ok("navigate", json!({"url": url})),
        &format!("Navigated to {url}."),
        "Dismissed a dialog (alert: Hello)"
    );
    assert_eq!(tab.ok("evaluate", json!({"script": "({title: document.title})"})), r#"{"title":"Slim"}"#);
    assert_eq!(std::fs::read(tab.ok("screenshot", json!({}))).unwrap()[1..4], *b"PNG");
    assert_has!(tab.err("take_snapshot", json!({})), "without --slim");
}
