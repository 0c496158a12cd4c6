//! Pages that trigger every insight, and the same pages fixed.

use std::time::Duration;

use serde_json::json;

use crate::support::*;

/// A public name, because some findings and all field data leave local hosts out. It resolves to loopback.
const SHOP: &str = "shop.example.com";

pub fn builder() -> Builder {
    let rules = LOOPBACK_ONLY.replace("=MAP", &format!("=MAP {SHOP} 127.0.0.1, MAP"));
    Server::builder().flags(&[&format!("--chromeArg={rules}"), "--experimentalStructuredContent"])
}

pub fn public_url(site: &Site, path: &str) -> String {
    format!("http://{SHOP}:{}{path}", site.port())
}

/// Noise, so that Chrome does not take it for a placeholder.
pub fn bitmap(width: u32, height: u32, bits: u32) -> Response {
    let size = (width * bits).div_ceil(32) * 4 * height;
    let palette: &[u32] = if bits == 1 { &[0, 0x00ff_ffff] } else { &[] };
    let start = 54 + 4 * palette.len() as u32;
    let header = [start + size, 0, start, 40, width, height, 1 | bits << 16, 0, 0, 0, 0, 0, 0];
    let words = header.iter().chain(palette).flat_map(|word| word.to_le_bytes());
    let pixels = (0..size).map(|index| (index.wrapping_mul(2_654_435_761) >> 24) as u8);
    Response::bytes("image/bmp", b"BM".iter().copied().chain(words).chain(pixels).collect::<Vec<_>>())
}

fn cached(response: Response) -> Response {
    response.header("Cache-Control", "max-age=31536000")
}

/// Without the charset that `Response::html` declares.
fn undeclared(html: impl Into<Vec<u8>>) -> Response {
    Response::bytes("text/html", html)
}

fn font() -> Response {
    Response::bytes("font/woff2", "only its timing matters").delayed(Duration::from_millis(100))
}

/// A script of two lines, each from its own module.
fn bundle(site: &Site, path: &str, library: &'static str, finish: fn(Response) -> Response) {
    let name = path.rsplit('/').next().unwrap().to_owned();
    let sources = [format!("node_modules/{library}/index.js"), format!("src/{name}")];
    let map = json!({"version": 3, "sources": sources, "names": [], "mappings": "AAAA;ACAA"});
    site.route(&format!("{path}.map"), move |_| Response::json(map.clone()));
    let code = format!("var {library} = '{}';\nvar ready = true;\n//# sourceMappingURL={name}.map", "x".repeat(3000));
    site.route(path, move |_| finish(Response::script(code.clone())));
}

/// Fails every insight that concerns loading.
pub fn slow_load(site: &Site) -> String {
    let html = include_str!("pages/slow-load.html").replace("OTHER_SITE", &format!("http://localhost:{}", site.port()));
    site.route("/slow/", move |_| undeclared(html.clone()).delayed(Duration::from_millis(700)));
    let theme = "@font-face { font-family: Brand; src: url(brand.woff2) } p { font-family: Brand }";
    site.route("/slow/theme.css", move |_| Response::bytes("text/css", theme));
    site.route("/slow/brand.woff2", |_| font());
    bundle(site, "/slow/cart.js", "dates", |response| response);
    bundle(site, "/slow/search.js", "dates", |response| response);
    let polyfills = "String.prototype.startsWith = String.prototype.startsWith; Array.from = Array.from;";
    site.route("/slow/legacy.js", move |_| Response::script(format!("{polyfills} // {}", "x".repeat(9000))));
    site.route("/slow/tracker.js", |_| Response::script("var tracked = true;"));
    site.route("/slow/logo.bmp", |_| bitmap(40, 20, 24));
    site.route("/slow/hero.bmp", |_| bitmap(600, 280, 24).delayed(Duration::from_millis(900)));
    public_url(site, "/slow/")
}

pub fn fixed_load(site: &Site) -> String {
    site.route("/fast/", |_| undeclared(include_str!("pages/fast-load.html")));
    site.route("/fast/brand.woff2", |_| cached(font()));
    bundle(site, "/fast/cart.js", "dates", cached);
    bundle(site, "/fast/search.js", "words", cached);
    site.route("/fast/hero.bmp", |_| cached(bitmap(600, 280, 1)));
    public_url(site, "/fast/")
}

/// A minified app whose buttons block, thrash the layout of a large DOM, and meet a costly selector.
pub fn slow_app(site: &Site) -> String {
    let script = [
        "function a(){for(const e=performance.now()+300;performance.now()<e;);}",
        "function b(){list.innerHTML='<div><p><span>row</span></p></div>'.repeat(2500);list.lastChild.offsetTop;measure.textContent='Measured'}",
        "sort.onclick=()=>{a();sort.textContent='Sorted'};measure.onclick=()=>setTimeout(b)",
        "//# sourceMappingURL=app.js.map",
    ];
    site.route("/app/app.js", move |_| Response::script(script.join("\n")));
    // The three lines come from lines 12, 32 and 52, and the two functions have their names.
    let map = json!({"version": 3, "sources": ["../src/orders.ts"], "names": ["sortOrders", "measureRows"],
        "mappings": "AAWA,SAASA;AAoBT,SAASC;AAoBT"});
    site.route("/app/app.js.map", move |_| Response::json(map.clone()));
    let style = "<style>[class*=z] *, div:nth-last-child(2n of :not(.a)) ~ div.x span { color: red }</style>";
    site.page("/app/", format!("{}{style}", include_str!("pages/app.html")))
}

pub fn fixed_app(site: &Site) -> String {
    let script = "sort.onclick = () => (sort.textContent = 'Sorted'); measure.onclick = () => (measure.textContent = 'Measured');";
    site.route("/lean/app.js", move |_| Response::script(script));
    site.page("/lean/", include_str!("pages/app.html"))
}
