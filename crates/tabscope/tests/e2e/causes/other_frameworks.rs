//! Preact, Vue's Vapor mode and React 17.

use super::*;

fn showing(html: &str) -> Tab {
    let tab = Tab::new(&[]);
    tab.site.serve_dir("/node_modules", npm_set("other-frameworks").join("node_modules"));
    tab.show(&format!("<div id=root></div>{html}"));
    tab.ok("wait_for", json!({"uid": "css=button"}));
    tab
}

/// A page with this module as `/app.js`.
fn with_module(imports: Value, script: &'static str) -> Tab {
    let tab = Tab::new(&[]);
    tab.site.serve_dir("/node_modules", npm_set("other-frameworks").join("node_modules"));
    tab.site.route("/app.js", move |_| Response::script(script));
    let map = json!({"imports": imports});
    tab.show(&format!(
        "<div id=root></div><script type=importmap>{map}</script><script type=module src=/app.js></script>"
    ));
    tab.ok("wait_for", json!({"uid": "css=button"}));
    tab
}

fn with_preact(package: &str) -> Tab {
    let imports = json!({
        "preact": format!("/node_modules/{package}/dist/preact.mjs"),
        "preact/hooks": format!("/node_modules/{package}/hooks/dist/hooks.mjs"),
    });
    let script = "import {h, render} from 'preact';
        import {useMemo, useState} from 'preact/hooks';
        function Counter({step}) {
          useMemo(() => [1, () => {}], []);
          const [count, setCount] = useState(1);
          const add = () => setCount(count + step);
          return h('p', null, h('button', {onClick: add}, 'Go'), count);
        }
        render(h(Counter, {step: 2}), root);";
    with_module(imports, script)
}

#[test]
fn preact_gives_the_components_the_handler_and_the_state() {
    for package in ["preact", "preact-10"] {
        assert_has!(
            inspect(&with_preact(package), "button \"Go\""),
            "Rendered by Counter (app.js:3)\n",
            "click: add (app.js:6), which sees count = 1",
            "Counter: props {step: 2}, state {count: 1}"
        );
    }
}

#[test]
fn preacts_renders_are_said_to_be_unseen() {
    assert_has!(
        explain(&with_preact("preact"), &["Go"]),
        "add (app.js:6)",
        "The renders and states of Preact cannot be seen"
    );
}

/// As Vue's compiler writes a component, with a handler that is delegated or not.
const VAPOR: &str = "import * as Vue from 'vue';
    const Counter = Vue.defineVaporComponent({setup() {
      const total = Vue.ref(0), button = Vue.template('<button>Go</button>')();
      function add() { total.value++ }
      Vue.delegateEvents('click');
      button.$evtclick = Vue.createInvoker(add);
      Vue.on(button, 'mouseenter', function peek() {});
      Vue.renderEffect(() => Vue.setProp(button, 'title', total.value));
      return button;
    }});
    if (location.hash) Vue.createApp({render: () => Vue.h('p', [Vue.h(Counter)])}).use(Vue.vaporInteropPlugin).mount(root);
    else Vue.createVaporApp(Counter).mount(root);";

fn with_vapor() -> Tab {
    with_module(json!({"vue": "/node_modules/vue/dist/vue.runtime-with-vapor.esm-browser.js"}), VAPOR)
}

#[test]
fn vapor_gives_the_handlers_and_says_what_it_lacks() {
    assert_has!(
        inspect(&with_vapor(), "button \"Go\""),
        "click: add (app.js:4)",
        "mouseenter: peek (app.js:7)",
        "Vapor mode does not show which component"
    );
}

#[test]
fn vapors_renders_are_said_to_be_unseen() {
    assert_has!(explain(&with_vapor(), &["Go"]), "add (app.js:4)", "of Vue's Vapor mode cannot be seen");
}

#[test]
fn a_vapor_component_among_others_is_not_said_not_to_have_rendered() {
    let tab = with_vapor();
    tab.js("location.hash = 'mixed'");
    tab.ok("navigate_page", json!({"type": "reload"}));
    tab.ok("wait_for", json!({"uid": "css=p button"}));
    let reply = explain(&tab, &["Go"]);
    assert_has!(reply, "Set the title of <button> at app.js:8", "of Vue's Vapor mode cannot be seen");
    assert_lacks!(reply, "No component");
}

#[test]
fn react_17_tells_that_a_key_has_changed() {
    let tab = showing(
        "<script src=/node_modules/react/umd/react.development.js></script>
         <script src=/node_modules/react-dom/umd/react-dom.development.js></script><script>
         const {createElement: make, useState} = React;
         function Draft() { return make('input') }
         function App() {
           const [turn, setTurn] = useState(0);
           return make('div', null, make(Draft, {key: turn}), make('button', {onClick: () => setTurn(turn + 1)}, 'Go'));
         }
         ReactDOM.render(make(App), root)</script>",
    );
    assert_has!(
        explain(&tab, &["Go", "Go"]),
        "Draft was mounted anew and lost its state (key \"0\" > \"1\")",
        "(key \"1\" > \"2\")"
    );
}
