//! `take_screenshot` with `baseFilePath`.

use serde_json::{Value, json};

use crate::core::Tab;
use crate::support::*;

fn page() -> String {
    let lines: String = (1..=12).map(|at| format!("<p id=p{at}>Paragraph number {at} of the article</p>")).collect();
    format!(
        "<body style='font:16px sans-serif;margin:0 0 0 200px'><nav style='position:fixed;left:0'><a id=home href=/>Home</a></nav>
        <h1 id=title>Orders</h1><button id=save>Save</button> <input id=field value=Oslo>{lines}<div id=extra></div>"
    )
}

/// Saves a screenshot of `html`, runs `change`, and compares.
fn compared(html: &str, change: &str, mut arguments: Value) -> Reply {
    let tab = Tab::new(&["--viewport=800x600"]);
    tab.show(html);
    let base = tab.temp().join("base.png");
    arguments["filePath"] = json!(base);
    tab.ok("take_screenshot", arguments.clone());
    tab.js(&format!("(async () => {{ {change} }})()"));
    (arguments["filePath"], arguments["baseFilePath"]) = (Value::Null, json!(base));
    tab.call("take_screenshot", arguments)
}

fn told(change: &str) -> String {
    compared(&page(), change, json!({})).text
}

#[test]
fn an_unchanged_page_has_no_difference() {
    let reply = compared(&page(), "", json!({}));
    assert_has!(reply.text, "No difference");
    assert!(reply.images.is_empty());
}

#[test]
fn each_region_names_its_element() {
    let reply =
        compared(&page(), "save.style.background = 'gold'; p7.textContent = p7.textContent.replace(7, 1)", json!({}));
    assert_has!(reply.text, "1. Changed at", r#"<button#save> "Save""#, "2. Changed at", "<p#p7>");
    assert_lacks!(reply.text, "3. ", "<p#p6>", "Shift");
    assert_eq!(reply.images.len(), 1);
}

#[test]
fn a_slight_change_of_colour_is_a_difference() {
    assert_has!(told("p3.style.color = '#222'"), "<p#p3>");
}

#[test]
fn a_full_stop_is_a_difference() {
    assert_has!(told("p3.append('.')"), "<p#p3>");
}

#[test]
fn content_that_only_moved_is_one_shift() {
    for margin in ["56px", "56.5px"] {
        let told = told(&format!("p4.style.marginTop = '{margin}'"));
        assert_has!(told, "only moved down by 4", "<p#p4>");
        assert_eq!((told.matches("Shift").count(), told.matches("Changed").count()), (1, 0), "{told}");
    }
}

#[test]
fn a_banner_is_added_and_the_rest_shifts_while_the_sidebar_stays() {
    let told = told(
        "title.insertAdjacentHTML('afterend', '<div id=banner style=\"background:gold;height:50px\">Sale</div>'); home.style.color = 'red'",
    );
    assert_has!(told, r#"<a#home> "Home""#, "Added at", r#"<div#banner> "Sale""#, "only moved down by 50 px");
    assert_lacks!(told, "<p#p");
}

#[test]
fn a_removed_line_is_told_in_pictures_of_different_sizes() {
    let told =
        compared(&format!("{}<div style='height:300px'>End</div>", page()), "p5.remove()", json!({"fullPage": true}))
            .text;
    assert_has!(told, "1. Removed at", "only moved up by 34 px", "The size has changed from 800x");
}

#[test]
fn a_caret_is_no_difference() {
    let html = format!("{}<style>input {{ outline: none; caret-animation: manual }}</style>", page());
    assert_has!(compared(&html, "field.focus(); field.setSelectionRange(4, 4)", json!({})).text, "No difference");
}

#[test]
fn a_narrow_letter_in_a_field_is_no_caret() {
    assert_has!(told("field.value += 'l'"), "<input#field>");
}

#[test]
fn smoothing_is_no_difference() {
    assert_has!(
        told("title.style.marginLeft = p2.style.marginLeft = '0.3px'; p5.style.transform = 'translateX(0.3px)'"),
        "No difference"
    );
}

#[test]
fn what_is_animated_is_left_out_and_named() {
    let html = format!(
        "{}<style>@keyframes go {{ to {{ translate: 300px }} }} #slider {{ width: 20px; height: 20px; background: red; animation: go 3s linear infinite }}</style>
        <div id=slider style='position:fixed;top:10px;left:400px'></div><canvas id=plot width=50 height=50 style='position:fixed;left:0;top:200px'></canvas>
        <div style='position:fixed;left:0;top:300px;width:150px'><div id=bar style='height:9px;background:blue'></div></div>
        <script>let n = 0; (function draw() {{ const pen = plot.getContext('2d'); pen.fillStyle = `hsl(${{n += 37}} 90% 50%)`; pen.fillRect(0, 0, 50, 50);
          bar.style.width = n % 149 + 'px'; requestAnimationFrame(draw) }})()</script>",
        page()
    );
    let told =
        compared(&html, "for (let at = 0; at < 9; at++) await new Promise(requestAnimationFrame)", json!({})).text;
    assert_has!(told, "no difference", "Left out, as they are animated", "<div#slider>");
}

#[test]
fn a_canvas_that_stands_still_is_compared() {
    let told = compared("<canvas id=plot></canvas>", "plot.getContext('2d').fillRect(9, 9, 50, 50)", json!({})).text;
    assert_has!(told, "1. Changed at 17,17 50x50", "<canvas#plot>");
}

#[test]
fn a_region_in_a_frame_names_the_element_there() {
    let html = "<h1>Top</h1><iframe id=inner srcdoc='<p>Intro</p><p id=total>Total: 3</p>'></iframe>";
    assert_has!(compared(html, "inner.contentWindow.total.textContent = 'Total: 8'", json!({})).text, "<p#total>");
}

#[test]
fn an_element_on_a_dense_screen_is_compared_in_css_pixels() {
    let tab = Tab::with(
        "<div style='height:900px'></div><div id=card style='padding:20px'><b id=dot style='display:block;width:10px;height:10px'></b></div>",
    );
    tab.ok("emulate", json!({"viewport": "400x400x2"}));
    let base = tab.temp().join("card.png");
    tab.ok("take_screenshot", json!({"uid": "css=#card", "filePath": base}));
    tab.js("dot.style.background = 'red'");
    assert_has!(
        tab.ok("take_screenshot", json!({"uid": "css=#card", "baseFilePath": base})),
        "Changed at 20,20 10x10",
        "<b#dot>"
    );
}

#[test]
fn a_jpeg_is_compared_too() {
    let tab = Tab::with(&page());
    let base = tab.temp().join("base.jpg");
    tab.ok("take_screenshot", json!({"filePath": base}));
    tab.js("title.textContent = 'Invoices'");
    assert_has!(tab.ok("take_screenshot", json!({"baseFilePath": base})), "1. Changed", "<h1#title>");
}

#[test]
fn a_base_that_is_no_whole_image_is_refused() {
    let tab = Tab::with(&page());
    let base = tab.temp().join("base.png");
    tab.ok("take_screenshot", json!({"filePath": base}));
    let whole = std::fs::read(&base).unwrap();
    for (content, why) in [(&whole[..whole.len() / 2], "it is damaged"), (b"text", "it is no PNG")] {
        std::fs::write(&base, content).unwrap();
        assert_has!(tab.err("take_screenshot", json!({"baseFilePath": base})), why);
    }
}

#[test]
fn another_digit_in_small_text_is_a_difference() {
    for (font, was, now) in [("12px Arial", "16", "18"), ("11px Arial", "15", "16"), ("11px monospace", "10", "18")] {
        let html = format!("<p id=sum style='font:{font}'>Total {was}.00 EUR");
        assert_has!(compared(&html, &format!("sum.textContent = 'Total {now}.00 EUR'"), json!({})).text, "<p#sum>");
    }
}

#[test]
fn text_beside_or_over_something_animated_is_compared() {
    let pulse = "<style>@keyframes pulse { to { opacity: .3 } } div::before { content: '•'; animation: pulse 1s infinite }</style>";
    let canvas = "<canvas id=plot style='position:fixed;inset:0;width:100%;height:100%;z-index:-1'></canvas><script>let n = 0;
        setInterval(() => Object.assign(plot.getContext('2d'), {fillStyle: `hsl(${n += 37} 90% 50%)`}).fillRect(290, 140, 3, 3), 20)</script>";
    for scenery in [pulse, canvas] {
        let html = format!("{scenery}<div><h1 id=sum>Total 30</h1></div>");
        assert_has!(compared(&html, "sum.textContent = 'Broken'", json!({})).text, "Changed at", "<h1#sum>");
    }
}
