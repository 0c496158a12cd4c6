//! Components, handlers and renders under each framework.

use super::*;

#[test]
fn react_gives_the_owners_the_handler_and_the_state() {
    assert_has!(
        inspect(&App::open("react"), "button \"More\""),
        "Rendered by Button (src/Shop.jsx:4) in Shop (src/Shop.jsx:22)",
        "click: add (src/Shop.jsx:17), which sees count = 1",
        "Button: props {label: \"More\"}",
        "Shop: state {count: 1, saved: 0}"
    );
}

#[test]
fn a_stale_closure_shows_its_old_value() {
    let reply = explain(&App::open("react"), &["More", "Save"]);
    assert_has!(
        reply,
        "its state changed (count 1 > 2), set at src/Shop.jsx:18",
        "Set a state at src/Shop.jsx:15, where count = 1"
    );
}

#[test]
fn a_memo_that_renders_in_vain_names_its_prop() {
    let reply = explain(&App::open("react"), &["More"]);
    assert_has!(
        reply,
        "Row rendered 2 times: its props changed (first: onPick is a new function), given at src/Shop.jsx:25"
    );
}

#[test]
fn a_pause_in_a_press_does_not_lose_the_click() {
    assert_has!(explain(&App::open("react"), &["Both"]), "2 chosen, 99 saved");
}

#[test]
fn react_is_left_as_it_was() {
    let app = App::open("react");
    explain(&app, &["More"]);
    let root = "Object.entries(document.querySelector('#app')).find(([key]) => key.startsWith('__reactContainer'))[1].stateNode";
    assert_eq!(
        app.js(&format!("Object.values(Object.getOwnPropertyDescriptors({root})).filter(it => it.get).length")),
        0
    );
}

#[test]
fn vue_gives_the_components_the_handler_and_the_state() {
    assert_has!(
        inspect(&App::open("vue"), "button \"Add\""),
        "Rendered by Counter (src/Counter.vue:2) in App (src/App.vue:6)",
        "click: add (src/Counter.vue:16), which sees total = 0",
        "Counter: props {step: \"two\"}, state {total: 0, state: {bumps: 0}, bumps: 0}"
    );
}

#[test]
fn vue_tells_why_a_component_rendered() {
    let reply = explain(&App::open("vue"), &["Add"]);
    assert_has!(reply, "Counter rendered once: its state changed (total 0 > 1), set at src/Counter.vue:17");
}

#[test]
fn lost_reactivity_is_traced_to_the_copy() {
    let reply = explain(&App::open("vue"), &["Bump"]);
    assert_has!(reply, "(state.bumps 0 > 1), but it did not render. bumps is a plain copy, made at src/Counter.vue:14");
}

#[test]
fn svelte_gives_the_components_and_the_handlers() {
    assert_has!(
        inspect(&App::open("svelte"), "button \"Add\""),
        "Rendered by Counter (src/Counter.svelte:14) in App (src/App.svelte:5)",
        "click: add (src/Counter.svelte:5), which sees total = 0",
        "mouseenter: reset (src/Counter.svelte:9)"
    );
}

#[test]
fn a_write_of_svelte_is_traced_to_its_template() {
    assert_has!(
        explain(&App::open("svelte"), &["Add"]),
        "add (src/Counter.svelte:5)",
        "Set the text of <p> at src/Counter.svelte:15"
    );
}

#[test]
fn angular_gives_the_components_the_handler_and_the_state() {
    assert_has!(
        inspect(&App::open("angular"), "button \"Add\""),
        "Rendered by Counter (src/main.js:6) in App (src/main.js:16)",
        "click: add (Counter/template.html:1)",
        "Counter: props {step: 2}, state {total: 0}"
    );
}

#[test]
fn angular_tells_what_ran_and_what_state_changed() {
    assert_has!(
        explain(&App::open("angular"), &["Add"]),
        "add (src/main.js:10)",
        "The state of Counter changed (total 0 > 2)"
    );
}

#[test]
fn a_state_that_is_mutated_is_told() {
    assert_has!(explain(&App::open("react"), &["Append"]), "The state of Draft changed (length 1 > 2) by a mutation");
}

#[test]
fn a_key_that_changes_is_why_a_state_is_lost() {
    let reply = explain(&App::open("react"), &["Save"]);
    assert_has!(reply, "Draft was mounted anew and lost its state (key \"0\" > \"1\"), at src/Shop.jsx:27");
}

#[test]
fn a_secret_in_a_state_is_masked() {
    let app = App::open("react");
    assert_lacks!(explain(&app, &["Rotate"]) + &inspect(&app, "button \"Rotate\""), "k9Zq81Lm", "p4Xw27Rt");
}

#[test]
fn each_update_of_one_render_has_its_line() {
    assert_has!(explain(&App::open("react"), &["Rotate"]), "turns 0 > 1), set at src/Shop.jsx:42 and src/Shop.jsx:43");
}

/// The render of a list of long orders, after a click has set it to `next`.
fn render_after_setting(next: &str) -> String {
    let tab = Tab::new(&[]);
    tab.site.serve_dir("/node_modules", npm_set("react18").join("node_modules"));
    tab.show(&format!(
        "<div id=root></div><script src=/node_modules/react/umd/react.development.js></script>
        <script src=/node_modules/react-dom/umd/react-dom.development.js></script><script>
        const order = (id, qty) => ({{id, lines: [{{sku: 'lamp', note: 'long '.repeat(30), qty}}]}});
        function Orders() {{
            const [orders, setOrders] = React.useState([order(1, 1), order(2, 1)]);
            return React.createElement('button', {{onClick: () => setOrders({next})}}, 'Go');
        }}
        ReactDOM.createRoot(root).render(React.createElement(Orders))</script>"
    ));
    tab.ok("wait_for", json!({"uid": "css=button"}));
    explain(&tab, &["Go"])
}

#[test]
fn a_value_that_differs_deep_down_is_not_called_equal() {
    assert_has!(render_after_setting("[order(1, 1), order(2, 2)]"), "[1].lines[0].qty 1 > 2");
}

#[test]
fn a_copy_is_called_equal() {
    assert_has!(render_after_setting("structuredClone(orders)"), "new, but equal");
}
