//! The names of a React component's states.

use tabscope_source::StateName;

use crate::support::*;

fn names((body, count): (&str, usize)) -> String {
    let (script, position) = script_at(&format!("¦function Form() {{\n{body}\n}}"));
    joined(script.state_names(position, count, &[]))
}

fn joined(states: Vec<StateName>) -> String {
    states.into_iter().map(|state| state.name).collect::<Vec<_>>().join(",")
}

cases! { names;
    each_state_has_its_variable: ("const [a, setA] = useState(); const [b] = React.useReducer(f)", 2) => "a,b",
    a_bundled_hook_is_known: ("const [a] = (0, react.useState)('')", 1) => "a",
    hooks_without_a_state_take_no_place: ("useRef(); const [a] = useState(); useEffect(f)", 1) => "a",
    a_state_without_a_variable_has_no_name: ("const [, redraw] = useState(); const [a] = useState()", 2) => ",a",
    a_comment_declares_no_state: ("// const [old] = useState()\nconst [a] = useState()", 1) => "a",
    an_inner_component_keeps_its_states: ("const [a] = useState(); const In = () => { const [b] = useState() }", 1) => "a",
    the_states_of_a_library_go_by_its_hook: ("const [a] = useState(); useForm(); const [b] = useState()", 4) => "a,useForm,useForm,b",
    a_library_hook_may_have_no_state: ("useA(); const [a] = useState(); useB()", 1) => "a",
    a_state_between_two_library_hooks_is_not_guessed: ("const [a] = useState(); useA(); const [b] = useState(); useB()", 3) => "a,,",
    a_count_that_does_not_fit_gives_no_names: ("const [a] = useState()", 2) => ",",
    a_custom_hook_is_read: ("function useName() { const [first] = useState(), [last] = useState() } useName()", 2) => "first,last",
    what_a_hook_returns_does_not_name_its_state: ("function useOn() { const [on] = useState() } const [open] = useOn()", 1) => "on",
    a_hook_that_calls_itself_ends: ("function useA() { useA(); useA() } useA()", 1) => "",
}

#[test]
fn a_custom_hook_is_found_in_another_script() {
    let hook = "export function useName() { const [first] = useState(), [last] = useState() }";
    let other = mapped(hook, &map_by_lines(hook, "src/name.js", hook, &[1]));
    let (script, position) = script_at("¦function Form() { useName(); useLibrary(); const [sent] = useState() }");
    assert_eq!(joined(script.state_names(position, 4, &[&other])), "first,last,useLibrary,sent");
}

#[test]
fn a_minifiers_names_are_not_given() {
    let (script, position) = script_at(&format!("¦function F(){{const[e]=r.useState()}}{}", "a();".repeat(100)));
    assert_eq!(joined(script.state_names(position, 1, &[])), "");
}
