use serde_json::json;

use super::*;

/// Opens an entry of `tests/npm/widgets`, bundled with its real framework.
fn app(entry: &str, query: &str) -> Tab {
    let (tab, folder) = (Tab::new(&[]), npm_set("widgets"));
    let built =
        std::process::Command::new("node").args(["build.js", entry]).arg(tab.temp()).current_dir(folder).status();
    assert!(built.unwrap().success());
    tab.site.serve_dir("/built", tab.temp());
    let script = entry.replace(".jsx", ".js");
    let url = tab.site.page(
        "/",
        format!("<!doctype html><meta charset=utf-8><div id=app></div><script src=/built/{script}></script>"),
    );
    tab.ok("navigate_page", json!({"url": url + query}));
    tab
}

#[test]
fn react_state_gets_every_kind_of_value() {
    let tab = app("react.jsx", "");
    let values =
        json!({"name": "Ada 🙂", "day": "2026-03-31", "volume": "75", "tint": "#0066cc", "size": "l", "agree": true});
    for (name, value) in values.as_object().unwrap() {
        tab.fill(&format!("\"{name}\""), value.as_str().unwrap_or("true"));
        assert_eq!(&tab.js(&format!("state.{name}")), value);
    }
    assert_has!(tab.fill("\"card\"", "41111111"), "changed the value", "\"4111 1111\"");
    assert_has!(tab.err("fill", json!({"uid": "\"zip\"", "value": "AB12"})), "now holds \"12\"");
    tab.fill("\"name\"", "");
    tab.fill("\"day\"", "");
    assert_eq!(tab.js("[state.name, state.day]"), json!(["", ""]));
    assert_has!(tab.click("generic \"Start over\""), "value=\"reset\"");
}

#[test]
fn row_900_of_a_virtual_list_is_reached_and_a_recycled_row_is_refused() {
    let tab = app("react.jsx", "?list");
    let button = tab.uid(1, "Open");
    assert_has!(tab.ok("scroll", json!({"uid": button, "deltaY": 18_000})), "y=18000", "Row 900");
    assert_has!(tab.err("click", json!({"uid": button})), "relabelled");
    tab.click(&button);
    assert_eq!(tab.js("window.opened"), 900);
}

#[test]
fn vue_state_gets_a_whole_form() {
    let tab = app("vue.js", "");
    let fields = [("Name", "東京"), ("Note", "two\nlines"), ("Age", "36"), ("Pro", "true"), ("Tags", r#"["a","c"]"#)];
    let elements: Vec<_> =
        fields.iter().map(|(name, value)| json!({"uid": format!("\"{name}\""), "value": value})).collect();
    assert_lacks!(tab.ok("fill_form", json!({"elements": elements})), "changed the value");
    assert_eq!(
        tab.js("state"),
        json!({"name": "東京", "note": "two\nlines", "age": 36, "plan": "pro", "tags": ["a", "c"]})
    );
}

#[test]
fn rich_editors_get_exactly_the_text() {
    let tab = app("editors.js", "");
    let code = "if (ready) {\n    run([1, \"two\"";
    assert_lacks!(tab.fill("textbox \"Code\"", code), "changed the value");
    assert_eq!(tab.js("code.state.doc.toString()"), code);
    tab.fill("\"Prose\"", "First line\nSecond 🙂");
    assert_eq!(tab.js("prose.getText()"), "First line\nSecond 🙂\n");
    tab.fill("textbox \"Code\"", "");
    assert_eq!(tab.js("code.state.doc.length"), 0);
}
