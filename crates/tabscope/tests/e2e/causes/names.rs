//! Functions, components and states go by the names that they were written with, and a library's code is left out.

use base64::prelude::*;

use super::*;

#[test]
fn a_function_whose_name_begins_with_an_underscore_is_the_apps() {
    let tab = scripted("", "class Board {\n  _paint() {}\n}\ngo.onclick = new Board()._paint");
    assert_has!(explain(&tab, &["Go"]), "Ran: _paint (app.js:2)");
}

#[test]
fn the_delay_of_a_timer_is_read_from_a_call_of_several_lines() {
    let script =
        "go.onclick = function pay() {\n  setTimeout(function rename() {\n    go.title = 'Paid';\n  }, 150);\n}";
    assert_has!(explain(&scripted("", script), &["Go"]), "a 150 ms timer > rename");
}

fn wrapped() -> App {
    let app = App::open("react");
    app.ok("navigate_page", json!({"url": format!("{}/?wrapped", app.js("location.origin").as_str().unwrap())}));
    app.ok("wait_for", json!({"uid": "button \"Coupon\""}));
    app
}

#[test]
fn a_wrapped_component_and_the_states_of_its_hooks_have_their_names() {
    assert_has!(inspect(&wrapped(), "button \"Coupon\""), "Coupon: state {code: \"SAVE\", isOn: false, flips: 0}");
}

#[test]
fn so_they_have_in_a_render() {
    let reply = explain(&wrapped(), &["Coupon"]);
    assert_has!(reply, "Coupon rendered once: its state changed (isOn false > true, flips 0 > 1)");
}

#[test]
fn what_react_18_throws_to_find_a_components_place_is_left_out() {
    let tab = with_react_18(
        "function Bar({size}) { return make('div', {tabIndex: size}) }
         function App() {
           const [isShown, show] = useState(false);
           return make('button', {onClick: () => show(true)}, 'Go', isShown && make(Bar, {size: NaN}));
         }",
    );
    let reply = explain(&tab, &["Go"]);
    assert_has!(reply, "Mounted: Bar");
    assert_lacks!(reply, "Caught");
}

#[test]
fn a_hooks_name_for_its_state_does_not_lay_a_token_bare() {
    let tab = with_react_18(
        "function useField() { const [value, set] = useState(''); return {value, set} }
         function App() {
           const {set} = useField();
           return make('button', {onClick: () => set([...'vd5Dz4o6CIEgOPSvcrG'].reverse().join(''))}, 'Go');
         }",
    );
    let replies = explain(&tab, &["Go"]) + &inspect(&tab, "button \"Go\"");
    assert_has!(replies, "state {value: ");
    assert_lacks!(replies, "GrcvSPOgEIC6o4zD5dv");
}

#[test]
fn a_name_that_a_compiler_made_up_for_a_handler_is_not_shown() {
    let tab =
        mapped("var click_1 = () => {}; go.onclick = click_1", "Go.svelte", "<button onclick={() => {}}>", "AAAA");
    assert_has!(inspect(&tab, "button \"Go\""), "click: a callback (Go.svelte:1)");
}

/// A page with a button "Go" and this script, whose map leads to one file.
fn mapped(script: &str, path: &str, original: &str, mappings: &str) -> Tab {
    let map = json!({"version": 3, "sources": [path], "sourcesContent": [original], "names": [], "mappings": mappings});
    let script = format!(
        "{script}\n//# sourceMappingURL=data:application/json;base64,{}",
        BASE64_STANDARD.encode(map.to_string())
    );
    let tab = Tab::new(&[]);
    tab.site.route("/app.js", move |_| Response::script(script.clone()));
    tab.show("<button id=go>Go</button><script src=/app.js></script>");
    tab
}

/// Each line of the script is mapped four lines too far down.
fn wrongly_mapped() -> Tab {
    let script = "function save() {\n  document.title = 'saved';\n}\nwindow.go.onclick = save;";
    let original = format!("{script}\nfunction remove() {{\n  go.remove();\n}}\n// end\n");
    mapped(script, "note.ts", &original, "AAIA,SAAS;AACT,EAAE;AACF;AACA")
}

#[test]
fn a_wrong_map_renames_nothing_and_is_said_to_be_wrong() {
    let reply = inspect(&wrongly_mapped(), "button \"Go\"");
    assert_has!(reply, "click: save (app.js:1 [its source map is wrong])");
}

#[test]
fn a_logpoint_is_not_bound_through_a_wrong_map() {
    let reply = wrongly_mapped().err("set_logpoints", json!({"logpoints": ["note.ts:6 'here'"]}));
    assert_has!(reply, "the source map is wrong about note.ts");
}

#[test]
fn a_logpoint_in_a_loader_is_said_to_run_on_the_server() {
    let original = "export function loader() {\n  return database.read();\n}\nwindow.go.onclick = null;";
    let tab = mapped("window.go.onclick = null;", "route.ts", original, "AAGA");
    assert_has!(tab.err("set_logpoints", json!({"logpoints": ["route.ts:2 'here'"]})), "runs on the server");
}
