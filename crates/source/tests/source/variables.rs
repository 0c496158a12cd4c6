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

fn read(text: &str) -> String {
    let (script, position) = script_at(text);
    script.reads_on_line(position).into_iter().map(|(it, _)| it.name).collect::<Vec<_>>().join(" ")
}

cases! { read;
    a_line_does_not_read_what_it_declares: "far;\n¦const sum = a + this.b" => "a this",
    nor_the_variables_of_its_callbacks: "¦rows.some(row => row.size > limit)" => "rows limit",
}
