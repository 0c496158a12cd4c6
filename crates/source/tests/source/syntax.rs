//! What is read from the syntax of a script.

use tabscope_source::{Language, Text};

use crate::support::*;

fn name_in(path: &str, text: &str) -> String {
    let offset = text.find('¦').unwrap();
    let text = Text::new(text.replace('¦', ""), Language::of(path));
    text.syntax().unwrap().function_at(offset).map_or("(top)".into(), |it| it.name.clone().unwrap_or_default())
}

cases! { |text| name_in("a.js", text);
    a_declaration_has_its_name: "function save() { ¦go() }" => "save",
    an_arrow_has_the_name_of_its_variable: "const save = async () => ¦go()" => "save",
    a_function_begins_at_its_variable: "const ¦save = () => go()" => "save",
    a_function_keeps_its_own_name: "const a = function save() { ¦go() }" => "save",
    a_function_has_the_name_of_its_key: "x = {'save all': () => ¦go()}" => "save all",
    a_function_has_the_name_of_the_property_it_is_put_in: "form.onsubmit = () => ¦go()" => "onsubmit",
    a_function_has_the_name_of_its_attribute: "<a onClick={() => ¦go()} />" => "onClick",
    a_default_value_has_the_name_of_its_parameter: "function f(done = () => ¦go()) {}" => "done",
    a_method_may_begin_with_an_underscore: "class Board { _paint() { ¦go() } }" => "_paint",
    a_private_method_has_its_mark: "class Board { #paint() { ¦go() } }" => "#paint",
    a_field_names_its_arrow: "class Board { paint = () => ¦go() }" => "paint",
    a_constructor_has_the_name_of_its_class: "class Board { constructor() { ¦go() } }" => "Board",
    a_computed_key_gives_no_name: "x = {[key]() { ¦go() }}" => "",
    a_callback_does_not_take_the_name_of_the_result: "const rows = items.map(item => ¦go())" => "",
    a_constant_list_is_no_component: "const ROWS = times(() => ¦go())" => "",
    a_choice_is_no_key: "x = a ? b : () => ¦go()" => "",
    a_component_is_named_through_its_wrappers: "const Row = React.memo(forwardRef(() => ¦go()))" => "Row",
    a_component_is_named_through_any_plain_wrapper: "const Row = observer(() => ¦go())" => "Row",
    a_component_is_named_through_fast_refresh: "const Row = _s(memo(_c3 = _s(() => ¦go(), 'a')), 'a')" => "Row",
    the_loader_of_a_lazy_component_is_not_that_component: "const Page = lazy(() => ¦load())" => "",
    a_callback_is_named_through_its_hook: "const pick = (0, react.useCallback)(() => ¦go(), [])" => "pick",
    the_call_of_a_wrapper_is_in_the_outer_function: "function Shop() { const pick = ¦useCallback(() => 1) }" => "Shop",
    code_after_an_inner_function_is_in_the_outer: "function outer() { function inner() {} ¦go() }" => "outer",
    a_function_in_a_string_is_none: "const text = 'function fake() {'; ¦go()" => "(top)",
    a_return_at_the_top_is_allowed: "if (a) return; function save() { ¦go() }" => "save",
    a_module_may_await_at_the_top: "import a from 'a'; await a; function save() { ¦go() }" => "save",
    a_classic_script_may_use_with: "with (a) { var save = function () { ¦go() } }" => "save",
}

cases! { |(path, text)| name_in(path, text);
    typescript_may_cast_with_brackets: ("a.ts", "const save: Fn<A> = <Fn<A>>((a: A) => ¦go(a))") => "save",
    tsx_has_types_and_tags: ("a.tsx", "const Row = <T,>(a: T) => <p>it's {¦a}</p>") => "Row",
    a_decorated_method_has_its_name: ("a.ts", "class A { @On(() => 1) save() { ¦go() } }") => "save",
    a_components_script_is_read: ("A.vue", "<p>é'</p><script setup lang=ts>function add(a: A) { ¦go() }</script>") => "add",
    a_second_script_is_read: ("A.svelte", "<script module>a()</script><script>const add = () => ¦go()</script>") => "add",
    a_bracket_in_an_attribute_does_not_end_the_tag: ("A.vue", "<script generic='T extends A<B>'>let f = () => ¦1</script>") => "f",
    a_template_has_no_functions: ("A.vue", "<a @click='() => ¦go()' /><script>a()</script>") => "(top)",
}

#[test]
fn a_style_sheet_has_no_syntax() {
    assert!(Text::new("a {}", Language::of("look.css")).syntax().is_none());
}

#[test]
fn a_broken_script_has_no_syntax() {
    assert!(Text::new("function (", Language::of("a.js")).syntax().is_none());
}

fn names_used(text: &str) -> String {
    let (script, position) = script_at(text);
    let mut names: Vec<_> = script.names_used_at(position).into_iter().map(|(name, _)| name).collect();
    names.dedup();
    names.join(" ")
}

cases! { names_used;
    the_nearest_name_comes_first: "function f() { first(); second(); ¦third() }" => "third second first",
    a_method_is_used_where_it_is_called_or_passed: "function f¦() { a.save(this.done, b.size) }" => "save done",
    the_names_of_an_inner_function_are_its_own: "function f¦() { later(() => save()) }" => "later",
}

fn is_caught(text: &str) -> bool {
    let (script, position) = script_at(text);
    script.is_caught_at(position)
}

cases! { is_caught;
    a_try_catches: "try { if (a) { ¦go() } } catch {}" => true,
    a_brace_in_a_string_does_not_end_a_try: "try { log('}'); ¦go() } catch {}" => true,
    a_long_try_catches_at_its_end: &format!("try {{ {} ¦go() }} catch {{}}", "step();".repeat(2000)) => true,
    a_catch_block_does_not_catch: "try {} catch { ¦go() }" => false,
    a_try_with_only_finally_does_not_catch: "try { ¦go() } finally {}" => false,
    a_try_does_not_catch_for_a_callback: "try { later(() => { ¦go() }) } catch {}" => false,
    a_word_that_ends_in_try_does_not_catch: "class Entry { static { ¦go() } }" => false,
}

fn delay(text: &str) -> Option<u32> {
    let (script, position) = script_at(text);
    script.timer_delay(position)
}

cases! { delay;
    a_delay_may_be_lines_below: "¦setTimeout(() => {\n  save(a, 5);\n}, 400)" => Some(400),
    a_delay_may_have_arguments_after_it: "window.¦setTimeout(save, 400, 7)" => Some(400),
    a_minified_delay_is_read: "a(),¦setTimeout(b,2e3),c(1,5)" => Some(2000),
    a_delay_in_a_variable_is_unknown: "¦setTimeout(() => save(a, 5), wait)" => None,
    a_number_in_the_callback_is_no_delay: "¦setTimeout(() => save(a, 5))" => None,
    a_wrappers_argument_is_no_delay: "¦retry(save, 3)" => None,
}

fn statement(text: &str) -> Option<String> {
    let (script, position) = script_at(text);
    let text = Text::new(text.replace('¦', ""), None);
    let (range, _) = script.statement_at(position)?;
    Some(text.as_str()[text.offset_of(range.start)?..text.offset_of(range.end)?].into())
}

cases! { statement;
    a_line_may_go_on_with_a_statement: "go(); x = a ||\n¦  b" => Some("x = a ||\n  b".into()),
    the_head_of_an_if_is_a_statement: "if (a &&\n¦b) { go() }" => Some("if (a &&\nb".into()),
    so_is_the_body_of_an_arrow: "const f = () => a ||\n¦b" => Some("a ||\nb".into()),
    the_end_of_a_callback_is_not_in_the_statement_around_it: "go(() => {\n¦})" => None,
}

fn declaration(text: &str) -> Option<u32> {
    let map = parse_map(&map_of("a.jsx", text, &[]));
    map.files()[0].declaration_of("Row").map(|it| it.line())
}

cases! { declaration;
    a_declaration_is_not_found_in_a_comment: "// function Row\nfunction Row() {}" => Some(2),
    a_declaration_may_destructure_over_lines: "const {\n  Row,\n} = parts" => Some(2),
    a_declaration_at_the_top_comes_first: "function f() { let Row }\nclass Row {}" => Some(2),
    an_import_is_no_declaration: "import Row from './Row'" => None,
}
