//! What is rewritten and what is left alone. `calls` tests that rewritten code runs as it did.

use std::sync::Arc;

use tabscope_source::rewrite::{Form, Refusal, Rewrite, inline_scripts};
use tabscope_source::{Position, Script, SourceMap, as_served, map_reference, with_shifted_map};

use crate::support::*;

fn rewrite(code: &str, map: Option<SourceMap>) -> Result<Rewrite, Refusal> {
    Rewrite::of_script(URL, code.into(), map.map(Arc::new), Arc::new(|_, _| None))
}

fn rewritten(code: &str) -> String {
    rewrite(code, None).unwrap().apply(code, 1)
}

/// The original code of each site that has a value.
fn noted(rewrite: &Rewrite) -> Vec<String> {
    let units = rewrite.units.iter();
    let sites = units.flat_map(|unit| unit.sites.iter().enumerate().map(move |(at, site)| (unit, at, site)));
    let with_value = sites.filter(|(.., site)| !matches!(site.form, Form::Function | Form::Loop | Form::Marker));
    with_value.map(|(unit, at, _)| unit.describe(at, ORIGIN).code.clone()).collect()
}

cases! { |code| noted(&rewrite(code, None).unwrap()).join(" | ");
    a_condition_is_noted_with_its_operands: "if (a.b.c > n) {}" => "a.b.c > n | a.b.c | n",
    a_key_is_noted_within_its_path: "f(rows[i].hidden)" => "f(rows[i].hidden) | rows[i].hidden | i",
    a_chain_of_one_operator_is_noted_whole: "x = a + b + c" => "a + b + c | a | b | c",
    the_receiver_of_a_method_is_peeked_at: "let row; row.name.trim()" => "row.name.trim() | row.name",
    the_operands_of_a_receiver_are_peeked_at: "let a, b; (a / b.c).toFixed()" => "(a / b.c).toFixed() | a | b.c",
    an_operand_that_a_call_may_change_is_not_peeked_at: "let a; (f() + a).trim()" => "(f() + a).trim()",
    a_global_may_be_a_getter_and_is_not_read_twice: "row.name.trim()" => "row.name.trim()",
    a_function_keeps_the_name_of_its_variable: "const f = () => {}" => "",
    a_default_parameter_is_left_alone: "function f(a = g(b)) {}" => "a",
    nothing_within_with_is_noted: "with (o) { f(a) }" => "",
}

cases! { |code| rewrite(code, None).err();
    a_syntax_error_is_refused: "let = = 1" => Some(Refusal::Unparsable),
    a_vertical_tab_is_refused: "let a =\u{b}1" => Some(Refusal::HasOurMarks),
    a_loop_that_braces_would_make_valid_is_refused: "while (a) b: c: function f() {}" => Some(Refusal::Unparsable),
    an_await_that_may_be_a_variable_is_refused: "await /a/g" => Some(Refusal::Unparsable),
}

#[test]
fn deep_nesting_is_refused() {
    let code = format!("{}f(){}", "if (a) {".repeat(2000), "}".repeat(2000));
    assert_eq!(rewrite(&code, None).err(), Some(Refusal::Unparsable));
}

#[test]
fn a_very_long_chain_is_rewritten() {
    let code = format!("x = a{}", " + a".repeat(20_000));
    assert_eq!(as_served(&rewritten(&code)), code);
}

const CODE: &str = "function total(é, n) {\n  if (é) return '😀' + price(n) * fail();\n}\n";

#[test]
fn no_line_moves() {
    assert_eq!(position_of(&rewritten(CODE), "fail").zero_based().0, 1);
}

#[test]
fn a_position_in_rewritten_code_is_told_as_it_was_served() {
    let running = rewritten(CODE);
    let script = Script::new(Position::START, &running, None);
    let location = location(&script, "total", position_of(&running, "fail"));
    assert_eq!(location.position, Some(position_of(CODE, "fail")));
    assert_eq!(plain(&location.source_line.unwrap()), "if (é) return '😀' + price(n) * fail();");
}

#[test]
fn the_libraries_in_a_bundle_are_left_alone() {
    let code = "(() => {\nfunction lib(a) { return a }\nfunction app(b) { return b }\n})()";
    let sources = ["node_modules/lib.js", "src/app.js"];
    let map = serde_json::json!({"version": 3, "sources": sources, "mappings": ";AAAA;ACAA"});
    assert_eq!(noted(&rewrite(code, Some(parse_map(&map))).unwrap()), ["b", "b"]);
}

#[test]
fn minified_code_is_told_as_it_was_written() {
    let (code, original) = ("n=e.q*t(o)", "total = row.count * priceOf(item)");
    let pairs = [("n", "total"), ("e", "row"), ("q", "count"), ("t", "priceOf"), ("o", "item")];
    let map = map_of("src/cart.js", original, &pairs.map(|(a, b)| (position_of(code, a), position_of(original, b))));
    let expected = ["row.count * priceOf(item)", "row.count", "priceOf(item)", "item"];
    assert_eq!(noted(&rewrite(code, Some(parse_map(&map))).unwrap()), expected);
}

const EVALUATED: &str = r#"eval("log(\"\u00e9\\n\" + own)\n//# sourceURL=webpack://shop/./src/a.js");
eval("log(theirs)\n//# sourceURL=webpack://shop/./node_modules/b/b.js");"#;

#[test]
fn of_evaluated_modules_only_the_apps_are_rewritten() {
    let noted = noted(&rewrite(EVALUATED, None).unwrap());
    assert_eq!(noted, [r#"log("é\n" + own)"#, r#""é\n" + own"#, "own"]);
}

#[test]
fn an_insertion_finds_its_place_behind_escapes() {
    assert!(rewritten(EVALUATED).contains("(3,\u{b}own\u{b})"), "{}", rewritten(EVALUATED));
}

cases! { |html: &'static str| inline_scripts(html).into_iter().map(|span| &html[span]).collect::<Vec<_>>();
    inline_scripts_and_modules_are_found: "<script>a()</script><SCRIPT type=module>b()</SCRIPT>" => ["a()", "b()"],
    data_is_no_script: "<script type=application/json>1</script><script type=importmap>{}</script>" => [""; 0],
    a_script_with_an_address_is_not_inline: "<script src=a.js>b()</script>" => [""; 0],
    a_script_in_a_comment_or_a_field_is_text: "<!-- <script>a()</script> --><textarea><script>b()</script></textarea>" => [""; 0],
    a_script_in_an_attribute_is_text: "<iframe srcdoc='<script>a()</script>'></iframe>" => [""; 0],
}

#[test]
fn a_shifted_map_counts_the_insertions_for_others_and_not_for_us() {
    use base64::prelude::*;
    let map = serde_json::json!({"version": 3, "sources": ["a.ts"], "mappings": "AAAA,IACA"});
    let running = with_shifted_map(rewritten("f();g()"), &map);
    let json = BASE64_STANDARD.decode(map_reference(&running).unwrap().split_once(',').unwrap().1).unwrap();
    let line_at = |json: &[u8], column: usize| {
        let map = SourceMap::parse(json, None, |_| None).unwrap();
        map.original(Position::from_zero_based(0, column as u32)).unwrap().1.one_based().0
    };
    let mut as_others_read_it: serde_json::Value = serde_json::from_slice(&json).unwrap();
    as_others_read_it.as_object_mut().unwrap().remove("x_servedMappings");
    let for_others = as_others_read_it.to_string();
    assert_eq!(["f()", "g()"].map(|it| line_at(for_others.as_bytes(), running.find(it).unwrap())), [1, 2]);
    assert_eq!([0, 4].map(|column| line_at(&json, column)), [1, 2]);
    assert_eq!(as_served(&running).trim_end(), "f();g()");
}
