//! `inspect_element` without a framework.

use super::*;

#[test]
fn a_listener_is_named_with_the_variables_that_it_sees() {
    let tab = scripted("", "{\n  let count = 3;\n  go.addEventListener('click', function add() { count++ });\n}");
    assert_has!(inspect(&tab, "button \"Go\""), "click: add (app.js:3), which sees count = 3");
}

#[test]
fn a_listener_on_an_ancestor_is_named_with_that() {
    let tab = scripted("<ul id=list><li>Tea</ul>", "list.onclick = function pick() {}");
    assert_has!(inspect(&tab, "css=li"), "click on <ul#list>: pick (app.js:1)");
}

#[test]
fn a_secret_that_a_handler_sees_is_masked() {
    let tab = scripted("", "{ const apiKey = 'q8Zr2LmX94hTw7Kd'; go.onclick = () => log(apiKey) }");
    assert_has!(inspect(&tab, "button \"Go\""), "apiKey = \"<redacted>\"");
}

#[test]
fn pieces_of_a_secret_that_a_handler_sees_are_masked() {
    let tab = scripted(
        "<input type=password id=field value=Tractor-91x><input type=hidden name=csrf id=held value=q8Zr2LmX94hTw7Kd5Vb3Np6Ys1Gc0FjE>",
        "{ const start = held.value.slice(0, 30), end = held.value.slice(-9), letters = [...field.value];
        go.onclick = () => log(start, end, letters) }",
    );
    let reply = inspect(&tab, "button \"Go\"");
    assert_has!(reply, "start = \"<redacted>\"", "end = \"<redacted>\"", "letters = [\"<redacted>\"");
}

#[test]
fn a_colour_in_a_state_without_a_name_is_shown() {
    let tab = Tab::new(&[]);
    tab.site.serve_dir("/lib", npm_set("react18").join("node_modules"));
    tab.show(
        "<div id=root></div><script src=/lib/react/umd/react.development.js></script>
        <script src=/lib/react-dom/umd/react-dom.development.js></script>
        <script>const useText = first => React.useState(first)[0];
        const Pick = ({color}) => React.createElement('input', {'aria-label': 'Hex', value: useText(color), readOnly: true});
        ReactDOM.createRoot(root).render(React.createElement(Pick, {color: 'ab12cd81'}))</script>",
    );
    let replies = inspect(&tab, "textbox \"Hex\"") + &tab.snapshot();
    assert_has!(replies, "value=\"ab12cd81\"");
    assert_lacks!(replies, "<redacted>");
}

fn hindered(css: &'static str, html: &str, uid: &str) -> String {
    let tab = Tab::new(&[]);
    tab.site.route("/css/app.css", move |_| Response::bytes("text/css", css));
    tab.show(&format!("<link rel=stylesheet href=/css/app.css>{html}"));
    inspect(&tab, uid)
}

#[test]
fn a_hidden_element_names_the_ancestor_and_the_line() {
    let reply = hindered("\n.panel { display: none }", "<div class=panel><p>Text</div>", "css=p");
    assert_has!(reply, "Hidden by <div.panel>: display: none (css/app.css:2)");
}

#[test]
fn a_clipped_element_names_the_ancestor_and_the_line() {
    let reply = hindered("div { overflow: hidden; height: 5px }", "<div><p>Text</div>", "css=p");
    assert_has!(reply, "Clipped by <div>: overflow: hidden (css/app.css:1); height: 5px");
}

#[test]
fn a_trapped_menu_names_its_stacking_context() {
    let css = "header { transform: scale(1) }\nmenu { position: absolute; z-index: 9 }\nmain { position: relative; height: 200px }";
    assert_has!(
        hindered(css, "<header><menu>Item</menu></header><main></main>", "css=menu"),
        "Covered by <main>: position: relative (css/app.css:3)",
        "only within <header>, a stacking context: transform: scale(1) (css/app.css:1)"
    );
}

#[test]
fn a_picked_element_comes_with_its_component_and_line() {
    let app = App::open("vue");
    let (url, chrome) = (app.js("location.href"), Chrome::start(&[]));
    let server = crate::guide::person::attached(&chrome, &["--categoryGuide"]);
    let page = server.open(url.as_str().unwrap());
    server.ok("wait_for", json!({"pageId": page, "uid": "css=button", "timeout": 60_000}));
    let (person, pending) =
        (crate::guide::person::Person::at(&chrome, "127.0.0.1"), server.begin("pick_element", json!({"pageId": page})));
    eventually("the question", || person.sees(".tip").is_some());
    person.click("document.querySelector('button')");
    assert_has!(pending.wait().text, r#""component":"Counter","source":"src/Counter.vue:2""#);
}

#[test]
fn a_listener_of_a_library_is_not_called_no_handler() {
    let tab = Tab::new(&[]);
    let library = "function dispatch(event) { this.handlers[event.type](event) } function on(node, type, handler) { node.handlers = {[type]: handler}; node.addEventListener(type, dispatch) }";
    tab.site.route("/node_modules/events/index.js", move |_| Response::script(library));
    tab.show("<button id=go>Go</button><script src=/node_modules/events/index.js></script><script>on(go, 'click', log)</script>");
    assert_has!(inspect(&tab, "button \"Go\""), "A library listens to it for click");
}
