//! What real compilers and minifiers have made of the programs in `tests/built/src`.

use std::sync::Arc;

use tabscope_source::{Position, Reach, Script, SourceMap};

use crate::support::*;

const OUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/built/out");

/// The script, and the position of a part of its text.
fn built(name: &str, part: &str) -> (Script, Position) {
    let code = std::fs::read_to_string(format!("{OUT}/{name}.txt")).unwrap();
    let map = SourceMap::parse(&std::fs::read(format!("{OUT}/{name}.map")).unwrap(), None, |_| None).unwrap();
    (Script::new(Position::START, &code, Some(Arc::new(map))), position_of(&code, part))
}

/// The location of a frame there, under the name that V8 would give it.
fn frame((name, part): (&str, &str)) -> String {
    let (script, position) = built(name, part);
    let code = std::fs::read_to_string(format!("{OUT}/{name}.txt")).unwrap();
    let bare = Script::new(Position::START, &code, None);
    told(&location(&script, bare.written_name(position).unwrap_or_default(), position))
}

fn variables(name: &str, part: &str, reach: Reach) -> Vec<String> {
    let (script, position) = built(name, part);
    script.variables_near(position, reach).into_iter().map(|it| it.name).collect()
}

macro_rules! bundles {
    ($($module:ident: $name:literal,)+) => {$(mod $module {
        use super::*;

        cases! { |part| frame(($name, part));
            a_declaration_has_its_name_and_line: "in declaration" => "totalOf src/cart.ts:20",
            an_arrow_has_its_name_and_line: "in arrow" => "checkout src/cart.ts:26",
            a_method_has_its_name_and_line: "in method" => "_recount src/cart.ts:10",
            a_callback_has_no_name: "in callback" => "src/cart.ts:28",
        }

        #[test]
        fn the_variables_of_a_line_have_their_names() {
            assert_eq!(variables($name, "in declaration", Reach::Lines(0)), ["console", "total", "discount"]);
        }

        #[test]
        fn a_delay_is_read() {
            let (script, position) = built($name, "setTimeout");
            assert_eq!(script.timer_delay(position), Some(1500));
        }
    })+};
}

bundles! {
    esbuild: "esbuild",
    esbuild_minified: "esbuild-minified",
    terser: "terser",
    vite_minified: "vite-minified",
}

cases! { frame;
    a_declaration_is_named_without_the_files_text: ("esbuild-no-content", "in declaration") => "totalOf src/cart.ts:20",
    an_arrow_is_named_without_the_files_text: ("esbuild-no-content", "in arrow") => "checkout src/cart.ts:26",
    a_function_of_vue_has_its_name_and_line: ("vue", "in add") => "add src/Counter.vue:10",
    a_function_of_svelte_has_its_name_and_line: ("svelte", "in add") => "add Counter.svelte:4",
    a_handler_in_jsx_has_its_attribute: ("fast-refresh", "in handler") => "onChange src/Shop.jsx:13",
}

#[test]
fn a_variable_that_a_minifier_hides_has_the_name_of_its_nearest_use() {
    let (script, position) = built("terser", ".price");
    let near = script.variables_near(position, Reach::Lines(6));
    assert!(near.iter().any(|it| it.name == "item") && near.iter().all(|it| it.name != "discount"), "{near:?}");
}

#[test]
fn the_variables_that_svelte_adds_are_left_out() {
    assert_eq!(variables("svelte", "in add", Reach::Function), ["console", "total"]);
}

#[test]
fn a_component_has_its_name_under_fast_refresh() {
    let (script, position) = built("fast-refresh", "({ label })");
    assert_eq!(told(&location(&script, "_c", position)), "Row src/Shop.jsx:8");
}

#[test]
fn a_component_with_hooks_has_its_name_under_fast_refresh() {
    let (script, position) = built("fast-refresh", "() => {\n\t_s2");
    assert_eq!(told(&location(&script, "", position)), "Search src/Shop.jsx:10");
}

#[test]
fn states_have_their_names_under_fast_refresh() {
    let (script, position) = built("fast-refresh", "() => {\n\t_s2");
    let names: Vec<_> = script.state_names(position, 2, &[]).into_iter().map(|state| state.name).collect();
    assert_eq!(names, ["query", "isOn"]);
}

#[test]
fn the_map_of_an_older_version_is_not_used() {
    let mut map: serde_json::Value =
        serde_json::from_slice(&std::fs::read(format!("{OUT}/terser.map")).unwrap()).unwrap();
    map["sourcesContent"][1] = format!("// New\n// lines\n{}", map["sourcesContent"][1].as_str().unwrap()).into();
    let code = std::fs::read_to_string(format!("{OUT}/terser.txt")).unwrap();
    assert!(location(&mapped(&code, &map), "", position_of(&code, "in arrow")).has_wrong_map);
}
