//! `explain_steps` pauses the page, and the page must lose nothing by that.

use super::*;

/// Opening sets a second state while the box has its new size, and has not been drawn.
const PANEL: &str = "<div id=root></div>
<script src=/node_modules/react/umd/react.development.js></script>
<script src=/node_modules/react-dom/umd/react-dom.development.js></script>
<script>
const {createElement: make, useEffect, useLayoutEffect, useRef, useState} = React;
function Panel() {
  const [isOpen, setOpen] = useState(false), [height, setHeight] = useState(0), [, setMoving] = useState(false), box = useRef();
  useEffect(() => new ResizeObserver(() => setHeight(box.current.offsetHeight)).observe(box.current), []);
  useLayoutEffect(() => { if (isOpen) setMoving(true) }, [isOpen]);
  return make('div', null, make('button', {onClick: () => setOpen(true)}, 'Go'), make('output', null, height),
    make('div', {ref: box}, isOpen && make('div', {style: {height: 80}})));
}
ReactDOM.createRoot(root).render(make(Panel));
</script>";

fn with_react() -> Site {
    let site = Site::start();
    site.serve_dir("/node_modules", npm_set("react18").join("node_modules"));
    site
}

fn height_after_explaining(tab: &Tab) -> Value {
    tab.ok("wait_for", json!({"uid": GO}));
    tab.ok("explain_steps", json!({"steps": [click_step()]}));
    tab.js("document.querySelector('output').value")
}

#[test]
fn an_observer_hears_of_a_size_from_before_a_state_is_set() {
    let tab = Tab { server: Server::start(&[]), site: with_react() };
    tab.show(PANEL);
    assert_eq!(height_after_explaining(&tab), "80");
}

#[test]
fn so_does_one_that_was_made_before_the_server_attached() {
    assert_eq!(height_after_explaining(&Attached::to(with_react(), PANEL).tab), "80");
}

#[test]
fn an_observer_hears_once_of_a_size_from_before_an_exception() {
    let tab = Tab::with(
        "<button id=go>Go</button><div id=box></div><div id=still></div><script>
         const observer = new ResizeObserver(all => all.forEach(it => log(it.target.id + it.contentRect.height)));
         observer.observe(box); observer.observe(still);
         go.onclick = () => { logged.length = 0; box.style.height = '80px'; for (let n = 0; n < 8; n++) try { null[n] } catch {} }</script>",
    );
    assert_has!(tab.ok("explain_steps", json!({"steps": [click_step()]})), "Caught TypeError");
    assert_eq!(tab.js("logged"), json!(["box80"]));
}
