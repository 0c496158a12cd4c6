//! Labelled screenshots, the full page, and PDF.

use image::RgbImage;
use serde_json::Value;

use super::*;

const GREEN: [u8; 3] = [0, 128, 0];
const SHELL: &str = "<style>html, body { height: 100%; margin: 0; overflow: hidden } body { display: flex; flex-direction: column }</style>
    <h1>App</h1><main id=pane style=flex:1;overflow:auto><div style=height:3000px></div><div style=height:40px;background:green></div></main>";

fn picture(tab: &Tab, mut arguments: Value) -> (String, RgbImage) {
    let file = tab.temp().join("shot.png");
    arguments["filePath"] = json!(file);
    (tab.ok("take_screenshot", arguments), image::open(file).unwrap().into_rgb8())
}

/// Four green sections, which show by the class that `on_crossing` gives them.
pub(super) fn revealed_on_scroll(on_crossing: &str) -> String {
    let sections =
        ["Intro", "Features", "Pricing", "Questions"].map(|name| format!("<section>{name}</section>")).concat();
    format!(
        "<style>body {{ margin: 0 }} section {{ height: 900px; background: green; opacity: 0; transition: opacity .3s }} .in {{ opacity: 1 }}</style>{sections}
        <script>const observer = new IntersectionObserver(all => all.forEach(({{target, isIntersecting}}) => {{ {on_crossing} }}));
        document.querySelectorAll('section').forEach(each => observer.observe(each))</script>"
    )
}

fn near_bottom(image: &RgbImage) -> [u8; 3] {
    image.get_pixel(30, image.height() - 20).0
}

#[test]
fn the_full_page_has_all_of_an_inner_scroller() {
    let (_, image) = picture(&Tab::with(SHELL), json!({"fullPage": true}));
    assert!(image.height() > 3040);
    assert_eq!(near_bottom(&image), GREEN);
}

#[test]
fn the_full_page_leaves_the_page_as_it_was() {
    let tab = Tab::with(SHELL);
    tab.js("(pane.scrollTop = 700, new MutationObserver(log).observe(document, {subtree: true, attributes: true, childList: true}))");
    let state = "[pane.scrollTop, pane.clientHeight, document.documentElement.scrollHeight, logged.length, document.getAnimations().length]";
    let before = tab.js(state);
    picture(&tab, json!({"fullPage": true}));
    assert_eq!(tab.js(state), before);
}

#[test]
fn the_full_page_has_lazy_images_far_down() {
    let tab = Tab::new(&[]);
    let svg = "<svg xmlns='http://www.w3.org/2000/svg' width='100' height='100'><rect width='100' height='100' fill='green'/></svg>";
    tab.site.route("/far.svg", move |_| Response::bytes("image/svg+xml", svg));
    tab.show("<body style=margin:0><div style=height:12000px></div><img loading=lazy src=/far.svg width=100 height=100 style=display:block>");
    assert_eq!(near_bottom(&picture(&tab, json!({"fullPage": true})).1), GREEN);
    assert_eq!(tab.js("scrollY"), 0);
}

#[test]
fn a_small_scroller_that_stays_cut_is_told() {
    let tab = Tab::with(
        "<div style=height:60px;overflow:auto><p style=height:900px>Log</div><div style=height:3000px></div>",
    );
    assert_has!(picture(&tab, json!({"fullPage": true})).0, "only a part of their content: 1");
}

#[test]
fn labels_are_drawn_on_the_image_for_the_controls_that_show() {
    let tab = Tab::with(
        "<button style=position:absolute;left:100px;top:100px>Go</button><button style=position:absolute;top:3000px>Far</button>
        <script>new MutationObserver(log).observe(document, {subtree: true, attributes: true, childList: true})</script>",
    );
    tab.js("logged = []");
    let (plain, (reply, labelled)) = (picture(&tab, json!({})).1, picture(&tab, json!({"labels": true})));
    assert_has!(reply, "uids: 1.");
    let differing =
        plain.enumerate_pixels().zip(labelled.pixels()).filter(|((.., a), b)| a != b).map(|((x, y, _), _)| (x, y));
    let differing: Vec<_> = differing.collect();
    assert!(differing.len() > 200 && differing.iter().all(|(x, y)| (95..160).contains(x) && (80..130).contains(y)));
    assert_eq!(tab.js("logged"), json!([]));
}

#[test]
fn a_path_that_ends_in_pdf_prints_the_page() {
    let tab = Tab::with("<h1>Invoice</h1>");
    let file = tab.temp().join("page.pdf");
    assert_has!(tab.ok("take_screenshot", json!({"filePath": file})), "Printed");
    assert!(std::fs::read(file).unwrap().starts_with(b"%PDF-"));
}

#[test]
fn a_pdf_from_elsewhere_is_not_replaced() {
    let tab = Tab::with("<h1>Invoice</h1>");
    let file = tab.temp().join("contract.pdf");
    std::fs::write(&file, "%PDF-1.7 signed").unwrap();
    tab.err("take_screenshot", json!({"filePath": file}));
    assert_eq!(std::fs::read_to_string(file).unwrap(), "%PDF-1.7 signed");
}

#[test]
fn the_full_page_has_all_of_a_frame_that_fills_it() {
    let inner = "<body style=margin:0><div style=height:3000px></div><div style=height:40px;background:green></div>";
    let html = format!(
        "<body style=margin:0><iframe style=display:block;border:0;width:100%;height:100vh srcdoc='{inner}'></iframe>"
    );
    assert_eq!(near_bottom(&picture(&Tab::with(&html), json!({"fullPage": true})).1), GREEN);
}

#[test]
fn a_frame_of_another_origin_that_stays_cut_is_told() {
    let tab = Tab::new(&[]);
    tab.site.page("/long", "<div style=height:3000px></div>");
    tab.show(&format!("<iframe src={}></iframe>", tab.site.cross_site_url("/long")));
    assert_has!(picture(&tab, json!({"fullPage": true})).0, "a part of their content: 1");
}

#[test]
fn the_full_page_has_what_shows_only_once_it_is_scrolled_to() {
    let tab = Tab::with(&revealed_on_scroll("if (isIntersecting) target.className = 'in'"));
    assert_eq!(near_bottom(&picture(&tab, json!({"fullPage": true})).1), GREEN);
    assert_eq!(tab.js("scrollY"), 0);
}

#[test]
fn the_full_page_has_what_hides_again_out_of_view() {
    let tab = Tab::with(&revealed_on_scroll("target.className = isIntersecting ? 'in' : ''"));
    assert_eq!(near_bottom(&picture(&tab, json!({"fullPage": true})).1), GREEN);
}

const FAR_BOX: &str = "<div style=width:2000px;height:1500px;display:flex;justify-content:end;align-items:end><p style=width:100px;height:100px;background:green></div>";

fn corners_of_box(tab: &Tab) -> [[u8; 3]; 2] {
    let (_, image) = picture(tab, json!({"uid": "css=p"}));
    [image.get_pixel(2, 2).0, image.get_pixel(image.width() - 3, image.height() - 3).0]
}

#[test]
fn an_element_of_a_page_that_runs_from_the_right_is_pictured() {
    assert_eq!(corners_of_box(&Tab::with(&format!("<html dir=rtl>{FAR_BOX}"))), [GREEN; 2]);
}

#[test]
fn an_element_is_pictured_in_a_profile_that_is_zoomed() {
    let home = Home::new();
    let level = 1.5_f64.ln() / 1.2_f64.ln();
    home.write("profile/Default/Preferences", json!({"partition": {"default_zoom_level": {"x": level}}}).to_string());
    let profile = format!("--userDataDir={}", home.work().join("profile").display());
    let tab = Tab {
        server: Server::builder().home(&home).bare().flags(&["--headless", &profile]).start(),
        site: Site::start(),
    };
    tab.show(FAR_BOX);
    assert_eq!(tab.js("devicePixelRatio"), 1.5);
    assert_eq!(corners_of_box(&tab), [GREEN; 2]);
}

#[test]
fn the_full_page_has_what_turns_to_face_the_reader() {
    let turned = "<style>section { opacity: 1; backface-visibility: hidden; transform: rotateY(100deg) } .in { transform: none }</style>";
    let tab = Tab::with(&(revealed_on_scroll("if (isIntersecting) target.className = 'in'") + turned));
    assert_eq!(near_bottom(&picture(&tab, json!({"fullPage": true})).1), GREEN);
}
