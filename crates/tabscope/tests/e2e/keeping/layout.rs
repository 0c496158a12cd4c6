//! `check_layout`.

use serde_json::json;

use crate::core::Tab;
use crate::support::*;

const LONG: &str = "A sentence that is a good deal longer than the box which is meant to hold it";

/// `css` is the file `/site.css`, with one rule to a line.
fn styled(css: &[&str], html: &str) -> Tab {
    let (tab, css) = (Tab::new(&["--viewport=1000x600"]), css.join("\n"));
    tab.site.route("/site.css", move |_| Response::bytes("text/css", css.clone()));
    tab.show(&format!("<link rel=stylesheet href=/site.css><body style='font:16px sans-serif'>{html}"));
    tab
}

fn check(tab: &Tab, widths: &[u32]) -> String {
    tab.ok("check_layout", json!({"widths": widths}))
}

#[test]
fn an_overflow_is_told_with_its_width_and_its_rule() {
    let tab =
        styled(&["p { margin: 0 }", ".chart { width: 520px; height: 9px }"], "<main><div class=chart></div></main>");
    let told = check(&tab, &[390, 1000]);
    assert_has!(told, "1. At 390 px: uid=", "<div.chart> sticks out by 138 px", "width: 520px (site.css:2)");
    assert_has!(told, "None of these faults is at 1000 px.");
}

#[test]
fn each_cause_of_an_overflow_is_named() {
    let tab = styled(
        &[
            ".row { display: flex }",
            ".row > b { width: 200px; flex: none }",
            ".line { white-space: nowrap }",
            ".grid { display: grid; grid-template-columns: 300px 300px }",
            ".full { width: 100%; padding: 0 40px }",
            ".off { position: absolute; left: 380px }",
            ".cell { min-width: 600px }",
            ".pulled { margin-right: -60px }",
        ],
        "",
    );
    let cases = [
        ("<div class=row><b>a</b><b>b</b><b>c</b></div>", "display: flex (site.css:1)"),
        ("<p class=line>LONG</p>", "white-space: nowrap (site.css:3)"),
        ("<div class=grid><i>a</i><i>b</i></div>", "grid-template-columns: 300px 300px (site.css:4)"),
        ("<div class=full>a</div>", "padding: 0 40px (site.css:5)"),
        ("<div class=off>Aside</div>", "left: 380px (site.css:6)"),
        ("<table><tr><td><div class=cell>a</div></table>", "min-width: 600px (site.css:7)"),
        ("<div class=pulled>a</div>", "margin-right: -60px (site.css:8)"),
        ("<p>Averyveryveryveryveryveryveryveryveryveryveryverylongword</p>", "does not wrap any further"),
        ("<canvas width=700 height=9></canvas>", "<canvas> sticks out by 318 px"),
    ];
    for (html, cause) in cases {
        tab.js(&format!("document.body.innerHTML = {}", json!(html.replace("LONG", LONG))));
        let told = check(&tab, &[390]);
        assert_has!(told, "1. At 390 px", cause);
        assert_lacks!(told, "2. At");
    }
}

#[test]
fn an_overflow_to_the_left_is_found_in_text_that_runs_from_the_right() {
    let tab = styled(&["html { direction: rtl }", "div { width: 520px }"], "<div>a</div>");
    assert_has!(check(&tab, &[390]), "sticks out by 138 px", "(site.css:2)");
}

#[test]
fn a_main_pane_that_was_meant_to_scroll_only_down_counts_as_the_page() {
    let css = ["main { height: 90vh; overflow-y: auto }", "div { width: 520px }"];
    assert_has!(
        check(&styled(&css, "<main><div>a</div></main>"), &[390]),
        "so <main> scrolls sideways",
        "(site.css:2)"
    );
}

#[test]
fn clipped_text_is_told_once_for_all_its_rows() {
    let css = [".name { width: 60px; overflow: hidden; white-space: nowrap }"];
    let told = check(
        &styled(&css, &format!("<div class=name>Tea</div>{}", format!("<div class=name>{LONG}</div>").repeat(5))),
        &[],
    );
    assert_has!(told, "has its text clipped", "overflow: hidden (site.css:1)", "and 2 more");
    assert_lacks!(told, "Tea", "2. At");
}

#[test]
fn text_that_is_cut_at_the_bottom_is_found() {
    let css = [".card { width: 150px; height: 28px; overflow: hidden }"];
    let told = check(&styled(&css, &format!("<div class=card><span>{LONG}</span></div>")), &[]);
    assert_has!(told, "px of its height", "Clipped by <div.card>: height: 28px (site.css:1)");
}

#[test]
fn a_centred_dialog_that_is_wider_than_the_screen_is_found() {
    for centring in ["transform: translate(-50%, -50%)", "translate: -50% -50%"] {
        let css = format!(".modal {{ position: fixed; top: 50%; left: 50%; width: 600px; {centring} }}");
        let told = check(&styled(&[&css], &format!("<div class=modal role=dialog>{LONG}</div>")), &[390, 1000]);
        assert_has!(told, "<div.modal>", "has its text clipped", "width: 600px", "None of these faults is at 1000 px.");
    }
}

#[test]
fn a_menu_in_a_stacking_context_is_told_with_that() {
    let css = [
        "header { transform: translateZ(0) }",
        "ul { position: absolute; z-index: 50; background: #fff }",
        "main { position: relative; height: 200px; background: #eee }",
    ];
    let told = check(
        &styled(&css, "<header><button>Menu</button><ul><li><a href=/a>Notes</a></ul></header><main></main>"),
        &[],
    );
    assert_has!(told, r#"<a> "Notes" is 100% covered by <main>"#, "transform: translateZ(0) (site.css:1)");
}

#[test]
fn controls_that_overlap_below_the_fold_are_found() {
    let html = "<div style='height:3000px'></div><button>Save</button><button class=late>Cancel</button>";
    let told = check(&styled(&["button { width: 80px }", ".late { margin-left: -30px }"], html), &[]);
    assert_has!(told, r#""Save" overlaps <button.late> "Cancel" by "#, "margin-left: -30px (site.css:2)");
}

#[test]
fn a_bar_counts_only_for_what_no_scrolling_frees() {
    let css = ["footer { position: fixed; inset: auto 0 0; height: 60px; background: #ccc }", "div { height: 1000px }"];
    let html = "<p style='margin-top:560px'><button>Middle</button><div></div><button>Last</button><footer></footer>";
    let told = check(&styled(&css, html), &[]);
    assert_has!(told, r#""Last" is 100% covered by <footer>"#, "position: fixed (site.css:1)");
    assert_lacks!(told, "Middle");
}

#[test]
fn a_transparent_layer_that_takes_the_clicks_is_found() {
    let css = [".shield { position: absolute; top: 0; left: 0; width: 200px; height: 80px }"];
    assert_has!(check(&styled(&css, "<button>Pay</button><div class=shield></div>"), &[]), "transparent <div.shield>");
}

#[test]
fn a_broken_image_is_told_with_its_request() {
    assert_has!(
        check(&styled(&[], "<img src=/logo.png alt=Logo>"), &[]),
        "is a broken image",
        "/logo.png [404], reqid="
    );
}

#[test]
fn faults_in_frames_and_shadow_roots_are_found() {
    let cut = |name| format!("<p style='width:40px;overflow:hidden;white-space:nowrap'>{name} {LONG}</p>");
    let tab = styled(
        &[],
        &format!("<div><template shadowrootmode=open>{}</template></div><iframe id=inner></iframe>", cut("Shadow")),
    );
    tab.site.page("/inner", cut("Frame"));
    tab.js(&format!(
        "new Promise(onload => Object.assign(inner, {{onload, src: '{}'}})).then(() => 0)",
        tab.site.cross_site_url("/inner")
    ));
    assert_has!(check(&tab, &[]), "\"Shadow A sentence", "\"Frame A sentence");
}

#[test]
fn what_is_meant_is_no_fault() {
    let tab =
        styled(&[".box { width: 120px; overflow: hidden }", ".float { position: absolute; background: #fff }"], "");
    let cases = [
        "<div style='overflow-x:auto'><table style='width:900px'><tr><td>LONG</table></div>",
        "<p class=box style='white-space:nowrap;text-overflow:ellipsis'>LONG</p>",
        "<p class=box style='display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:2'>LONG</p>",
        "<span style='position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0);white-space:nowrap'>LONG</span>",
        "<a href=#main style='position:absolute;left:-9999px'>Skip</a>",
        "<div class=box style='height:0'><p>LONG</p><button>Hidden</button></div><button>Shown</button>",
        "<details><summary>More</summary><p style='width:900px'>LONG</p></details>",
        "<div class=box><div style='display:flex;transform:translateX(-30px)'><p style='flex:none'>LONG</p></div></div>",
        "<div><p class=box style='height:30px'>LONG</p><button aria-expanded=false>Open</button></div>",
        "<button>File</button><ul class=float role=menu style='margin:0;width:200px'><li role=menuitem>Open</ul><br><button>Under</button>",
        "<div><button>File</button><div class=float style='width:200px'><a href=/a>A</a> <a href=/b>B</a></div></div><button>Under</button>",
        "<button>Under</button><div style='position:fixed;inset:0;background:#0008'></div><div class=float style='top:0;width:200px' role=dialog>Sure?</div>",
        "<span style='position:relative'><input style='width:200px'><button style='position:absolute;right:0;width:20px'>x</button></span>",
        "<span style='position:relative'><button>Inbox</button><b class=float style='top:-6px;right:-6px;background:red'>3</b></span>",
        "<label style='position:relative'><input><span class=float style='left:0'>Your full name here</span></label>",
        "<button>One</button><button style='margin-left:-1px'>Two</button>",
        "<p style='width:200px'><a href=/a>A link that wraps over lines</a> and <a href=/b>another that does too</a></p>",
        "<nav style='position:fixed;left:100%;width:300px;background:#fff'><a href=/a>Drawer</a></nav>",
        "<div style='height:40px;overflow:auto'><p><button>1</button><p><button>2</button><p><button>3</button></div><p style='margin:0;height:90px;background:#eee'>",
        "<button>Under</button><div style='position:fixed;inset:0'></div><div class=float style='top:60px'><a href=/a>Menu</a></div>",
        "<div style='overflow:auto'><table style='width:1200px'><tr><td style='position:sticky;left:0;width:220px;background:#eee'>A<td><button>Edit</button></table></div><img src onerror='this.previousSibling.scrollLeft = 100'>",
        "<img loading=lazy src=/late.png style='margin-top:9000px'><img src=/pixel.png width=1 height=1><img alt=Empty>",
    ];
    for html in cases {
        tab.js(&format!("document.body.innerHTML = {}", json!(html.replace("LONG", LONG))));
        assert!(
            check(&tab, &[390, 1000]).contains("No layout faults at 390, 1000 px."),
            "{html}\n{}",
            check(&tab, &[390, 1000])
        );
    }
}

#[test]
fn a_layout_by_script_is_checked_once_it_has_followed() {
    let script = "const fit = () => (chart.style.width = innerWidth - 30 + 'px'); let timer; fit();
        new ResizeObserver(() => { clearTimeout(timer); timer = setTimeout(fit, 300) }).observe(document.body)";
    assert_has!(
        check(&styled(&[], &format!("<div id=chart>a</div><script>{script}</script>")), &[390]),
        "No layout faults"
    );
}

#[test]
fn the_size_and_the_scroll_positions_stay() {
    let rows = format!("<p>{LONG} {LONG}</p>").repeat(100);
    let overlap = "<button>Save</button><button style='margin-left:-30px'>Cancel</button>";
    let tab =
        styled(&["#list { height: 200px; overflow: auto }"], &format!("<div id=list>{rows}</div>{rows}{overlap}"));
    tab.js("(scrollTo(0, 1500), list.scrollTop = 700)");
    assert_has!(check(&tab, &[320, 2000]), "overlaps");
    assert_eq!(tab.js("[innerWidth, innerHeight, scrollY, list.scrollTop]"), json!([1000, 600, 1500, 700]));
}

#[test]
fn a_phone_stays_a_phone() {
    let tab = styled(&["div { width: 520px }"], "<meta name=viewport content='width=device-width'><div>a</div>");
    tab.ok("emulate", json!({"viewport": "390x844x3,mobile,touch"}));
    let told = check(&tab, &[390, 600]);
    assert_has!(told, "1. At 390 px", "None of these faults is at 600 px.");
    assert_eq!(tab.js("[document.documentElement.clientWidth, devicePixelRatio]"), json!([390, 3]));
}

#[test]
fn a_uid_narrows_the_check() {
    let css = ["p { width: 40px; overflow: hidden; white-space: nowrap }"];
    let tab = styled(&css, &format!("<nav><p id=a>Nav {LONG}</p></nav><main><p id=b>Main {LONG}</p></main>"));
    let told = tab.ok("check_layout", json!({"uid": "css=main"}));
    assert_has!(told, "\"Main A");
    assert_lacks!(told, "\"Nav A");
}

#[test]
fn what_only_looks_like_a_popup_is_a_cover() {
    let layers = [
        "<div id=layer style='position:fixed;inset:0'></div>",
        "<div id=layer style='position:fixed;inset:0;background:#000;opacity:0'></div>",
        "<div id=layer style='position:fixed;inset:0;background:#000;opacity:.5'></div>",
        "<div id=layer style='position:fixed;top:0;left:0;width:300px;height:200px'><div></div></div>",
        "<nav id=layer style='position:fixed;inset:0 auto 0 0;width:220px;background:#eee'><p><p><a href=/a>A</a> <a href=/b>B</a></nav>",
        "<div style='position:relative;z-index:1'><div role=dialog style='position:fixed;top:90px;z-index:9'>Sure?</div></div>
        <div id=layer style='position:fixed;inset:0;z-index:5;background:#000;opacity:.5'></div>",
    ];
    let tab = styled(&[], "");
    for layer in layers {
        tab.js(&format!("document.body.innerHTML = {}", json!(format!("<main><button>Order</button></main>{layer}"))));
        assert_has!(format!("{layer}\n{}", check(&tab, &[1000])), "\"Order\" is 100% covered by");
    }
}

#[test]
fn what_only_looks_like_a_moving_or_folded_text_is_clipped() {
    let cases = [
        "<div class=box><a style='display:block;transition:transform .2s'>LONG</a></div>",
        "<div><div class=box>LONG</div><button aria-expanded=false>Actions</button></div>",
        "<div class=box style='position:relative;height:40px'><button aria-expanded=true>Menu</button><div style='position:absolute;transform:translateY(12px)'>Open</div></div>",
    ];
    let tab = styled(&[".box { width: 120px; overflow: hidden; white-space: nowrap }"], "");
    for html in cases {
        tab.js(&format!("document.body.innerHTML = {}", json!(html.replace("LONG", LONG))));
        assert_has!(format!("{html}\n{}", check(&tab, &[1000])), "(site.css:1)");
    }
}

#[test]
fn an_image_with_only_a_srcset_can_be_broken() {
    assert_has!(check(&styled(&[], "<img srcset='/gone.png 1x' alt=Hero width=90 height=90>"), &[1000]), "gone.png");
}
