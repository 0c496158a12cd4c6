//! From a frame to where its code was written, and when a map is not believed.

use serde_json::json;
use tabscope_source::{Position, Script, locate};

use crate::support::*;

fn without_script(url: &str) -> String {
    told(&locate(&Position::from_zero_based(2, 0).frame("save", url, ""), None, ORIGIN))
}

cases! { without_script;
    a_script_of_the_page_has_its_path: "http://shop.test/js/app.js?v=1" => "save js/app.js:3",
    a_script_of_another_origin_has_its_url: "http://cdn.test/app.js" => "save http://cdn.test/app.js:3",
    a_module_that_webpack_evaluates_is_said_to_be_compiled: "webpack://shop/./src/a.js?" => "save src/a.js (compiled):3",
}

#[test]
fn a_location_is_serialized_from_one() {
    let (script, position) = script_at("a;\n ¦b");
    let fields = serde_json::to_value(location(&script, "", position)).unwrap();
    assert_eq!([&fields["line"], &fields["column"], &fields["mapped"]], [&json!(2), &json!(2), &json!(false)]);
}

#[test]
fn a_script_in_a_document_counts_from_its_start() {
    let script = Script::new(Position::from_zero_based(9, 8), "first()\nsecond()", None);
    assert_eq!(plain(&location(&script, "", Position::from_zero_based(10, 0)).source_line.unwrap()), "second()");
}

#[test]
fn what_a_map_does_not_cover_is_the_bundlers() {
    let script = mapped("go()\nhelper()", &map_by_lines("go()", "src/a.ts", "go()", &[1]));
    assert!(location(&script, "", Position::from_zero_based(1, 0)).is_library);
}

#[test]
fn a_line_of_a_template_is_found_by_its_later_mapping() {
    let pairs = [(Position::from_zero_based(0, 9), Position::from_zero_based(1, 0))];
    let script = mapped("set_text(total)", &map_of("A.svelte", "<p>\n{total}", &pairs));
    assert_eq!(told(&location(&script, "", Position::START)), "A.svelte:2");
}

/// The name of a frame that V8 calls `running`, at the marks of a script and of its original.
fn name((running, code, original): (&str, &str, &str)) -> String {
    let ((code, from), (original, to)) = (marked(code), marked(original));
    plain(&location(&mapped(&code, &map_of("a.js", &original, &[(from, to)])), running, from).function)
}

cases! { name;
    a_minified_name_gives_way: ("e", "function e(){¦t()}", "function save() { ¦go() }") => "save",
    an_inlined_function_has_its_own_name: ("e", "function e(){¦t()}", "function pay() { save() } function save() { ¦go() }") => "save",
    a_name_that_was_kept_stays_whole: ("Cart.save", "¦t()", "class Cart { save() { ¦go() } }") => "Cart.save",
    a_kept_name_outweighs_a_coarse_map: ("inner", "¦t()", "function outer() { ¦const inner = 0 || function inner() {} }") => "inner",
    a_callback_loses_the_name_that_a_compiler_gave: ("_temp", "function _temp(){¦t()}", "rows.map(() => ¦go())") => "",
    a_compiled_template_is_called_so: ("_sfc_render", "¦t()", "¦go()") => "the template",
    a_cached_handler_has_its_event: ("_createElementVNode.onClick._cache.<computed>", "¦t()", "¦go()") => "onClick",
    a_listener_of_angular_has_the_method_that_it_calls:
        ("A_Template_a_click_0_listener", "function l() { const ctx_r1 = i0.next(); ¦return i0.reset(ctx_r1.cart.add()) }", "¦go()") => "add",
}

fn is_made_up((name, original): (&str, &str)) -> bool {
    mapped("t()", &map_by_lines("t()", "a.js", original, &[1])).has_made_up(name, Position::START)
}

cases! { is_made_up;
    an_underscore_that_was_written_is_the_apps: ("_paint", "function _paint() {}") => false,
    an_underscore_that_was_not_written_is_the_compilers: ("_createClass", "class A {}") => true,
}

pub const SCRIPT: &str = "function save() {\n  document.title = 'saved';\n}\ndocument.onclick = save;";
pub const ORIGINAL: &str = "function save() {\n  document.title = 'saved';\n}\ndocument.onclick = save;\nfunction remove() {\n  note.remove();\n}\n// end";

fn told_through(lines: &[u32]) -> String {
    let script = mapped(SCRIPT, &map_by_lines(SCRIPT, "note.ts", ORIGINAL, lines));
    told(&location(&script, "save", Position::from_zero_based(1, 2)))
}

cases! { told_through;
    a_right_map_is_used: &[1, 2, 3, 4] => "save note.ts:2",
    one_stray_mapping_does_not_discredit_a_map: &[1, 2, 3, 8] => "save note.ts:2",
    a_map_that_leads_to_other_code_is_not_used: &[5, 6, 7, 8] => "save app.js:2 [its source map is wrong]",
    a_map_that_leads_past_the_end_is_not_used: &[21, 22, 23, 24] => "save app.js:2 [its source map is wrong]",
}
