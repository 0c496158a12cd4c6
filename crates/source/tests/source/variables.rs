//! The variables near a position, in scripts without a map.

use tabscope_source::Reach;

use crate::support::*;

fn near(text: &str, reach: Reach) -> String {
    let (script, position) = script_at(text);
    script.variables_near(position, reach).into_iter().map(|it| it.name).collect::<Vec<_>>().join(" ")
}

cases! { |text| near(text, Reach::Lines(1));
    the_nearest_line_comes_first: "far;\nbefore;\n¦here;\nafter;\nfar" => "here before after",
    properties_and_keys_are_no_variables: "¦log(a.b, {c: d, e})" => "log a d e",
    strings_and_comments_hold_no_variables: "¦a('b', `c ${d}`, /e/) // f" => "a d",
    the_middle_of_a_choice_is_no_key: "¦x = [a ? b\n: c, d]" => "x a b c d",
    a_name_may_begin_with_an_underscore: "¦_count + $el" => "_count $el",
    the_variables_of_another_function_are_left_out: "function f(a) { b }\n¦c" => "c f",
    a_minified_line_gives_only_what_is_close: &format!("far;{0}¦a(b){0}far", ";".repeat(200)) => "a b",
}

cases! { |text| near(text, Reach::Function);
    a_function_has_the_variables_of_those_within_it: "a; function f¦(b) { c(() => d) } e" => "b c d",
    the_top_level_is_no_function: "¦a" => "",
}
