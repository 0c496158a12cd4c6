//! The wheel, where it scrolls and where the page takes it.

use super::*;

const LIST: &str = "<div id=list role=list aria-label=Rows style=height:300px;overflow:auto;position:relative><div style=height:30000px></div></div><script>
    const draw = () => list.firstChild.innerHTML = Array.from({length: 11}, (_, n) => Math.floor(list.scrollTop / 30) + n)
        .filter(n => n < 1000).map(n => `<div style='position:absolute;top:${n * 30}px'>Row ${n}</div>`).join('');
    list.onscroll = draw; draw()</script>";

#[test]
fn a_surface_that_takes_the_wheel_tells_what_it_did() {
    let tab = Tab::with(
        "<div role=region aria-label=Map style=height:200px onwheel=\"this.textContent = 'Zoom ' + event.deltaY\">Zoom 0</div>",
    );
    let reply = tab.ok("scroll", json!({"uid": "region \"Map\"", "deltaY": 120}));
    assert_has!(reply, "took it for itself", "Zoom 120");
}

#[test]
fn a_virtual_list_is_scrolled_until_the_text_shows() {
    let tab = Tab::with(LIST);
    assert_has!(tab.ok("scroll", json!({"uid": "list \"Rows\"", "untilText": "Row 140"})), "shows");
    assert_eq!(tab.js("list.scrollTop <= 140 * 30 && 140 * 30 < list.scrollTop + 300"), true);
}

#[test]
fn a_text_that_never_shows_is_an_error() {
    let tab = Tab::with("<div style=height:2000px>Top</div>");
    assert_has!(tab.err("scroll", json!({"untilText": "Bottom"})), "did not show before the end");
}
